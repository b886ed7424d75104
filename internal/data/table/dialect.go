package table

// This file works out a text file's layout from its first lines.

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
)

// dialect is how one file is written.
type dialect struct {
	syntax
	file    string
	packing string
	sheet   string // of a workbook
	decimal byte
	names   []string
	header  []byte // nil if there is none
	start   int    // offset of the header, or of the first row
	skipped int64  // lines before start
	split   int    // for Place.Split
	// asides are the lines next to the header that are no rows: rules, units or a second header.
	asides [][]byte
	// body is the offset at which reading starts, past any asides, and above counts the lines before it.
	body  int
	above int64
	usual Usual
	// unsure says that the first rows do not show how a quote is escaped.
	unsure bool
	// assumed holds a note on each guess that the user should know of.
	assumed []*notice.Notice

	// Only Parquet and Memory have these. A column is unread if it has a reason here.
	columnar bool
	unread   map[string]string
	declared map[string]Kind
	frame    Frame

	wanted, verbatim []int // for each cell, the request of that kind that wants it, or -1
	constants        []constant
}

// constant answers a request with the value in a partition folder's name.
type constant struct {
	request int
	cell    []byte
}

func (d *dialect) wants(verbatim bool) []int {
	if verbatim {
		return d.verbatim
	}
	return d.wanted
}

var separatorNames = map[byte]string{',': "comma", ';': "semicolon", '\t': "tab", '|': "pipe", spaces: "spaces", hiveSeparator: `\x01`}

func (d *dialect) format() string {
	format := "text"
	if d.columnar {
		return "Parquet"
	}
	if d.packing != Plain {
		format += ", " + d.packing
	}
	format += "; separator " + cmp.Or(separatorNames[d.separator], words.Quote(string(d.separator)))
	if d.backslash {
		format += `; quotes written as \"`
	}
	if d.decimal == ',' {
		format += "; decimal comma"
	}
	if d.sheet != "" {
		format = "xlsx; sheet " + words.Quote(d.sheet)
	}
	if d.header == nil {
		return format + "; no header"
	}
	return fmt.Sprintf("%s; header on line %d", format, d.skipped+1)
}

func (d *dialect) place(line int64) notice.Place {
	return notice.Place{File: d.file, Line: line, Split: d.split, IsRow: d.columnar}
}

// assume records a guess. Its text names the file, since a diagnostic is printed without its place.
func (d *dialect) assume(note *notice.Notice) {
	d.assumed = append(d.assumed, note.At(notice.Place{File: d.file}))
}

// placed gives an error a place. It leaves the original alone, as that may be a sentinel.
func placed(place notice.Place, err error) *notice.Notice {
	n := notice.Of(err)
	return notice.New(n.Code, "%w", err).At(place).With(n.Values...)
}

func inFile(file string, err error) error { return placed(notice.Place{File: file}, err) }

// sniff returns nil if text holds no complete record.
func sniff(file string, text []byte, whole bool, options Options) (*dialect, error) {
	lineEnd := byte('\n')
	if returns := bytes.Count(text, []byte{'\r'}); returns > 2*bytes.Count(text, []byte{'\n'}) && !bytes.Contains(text, []byte("\r\n")) {
		lineEnd = '\r'
	}
	rest, separator, opening := skipOpening(text, lineEnd, options.Skip)
	options.Separator = cmp.Or(options.Separator, separator)
	s, records, first := chooseSyntax(rest, whole, lineEnd, options)
	if len(records) == 0 || len(records) < fewRecords && !whole && len(text) <= LongestRecord {
		return nil, nil
	}
	if s.boxed = s.isBox(records, first); s.boxed {
		records = sample(rest, whole, s)
		_, first, _ = layout(records)
	}
	if len(records) == 0 {
		return nil, nil
	}
	if options.Skip > 0 {
		first = pastRules(records, 0)
	}
	d := &dialect{syntax: s, file: file}
	offset := len(text) - len(rest)
	linesBefore := func(at int) int64 { return int64(bytes.Count(text[:at], []byte{lineEnd})) }
	h := &heading{dialect: d, records: records, options: options, marks: options.allMarks(), line: func(i int) int64 { return linesBefore(offset+records[i].start) + 1 }}
	first, body, err := h.find(first)
	d.start = offset + records[first].start
	d.skipped = linesBefore(d.start)
	if err == nil && len(d.names) > mostColumns {
		err = errTooManyColumns
	}
	if err != nil {
		return nil, placed(d.place(d.skipped+1), err)
	}
	if d.body = d.start; body > first+1 {
		d.body = offset + records[body-1].end
	}
	d.above = linesBefore(d.body)
	if above := opening + first; above > 0 && d.header == nil {
		d.assume(notice.New(SkippedLines, "Skipped %s above the rows of %s.", words.Count(above, "line"), file))
	} else if above > 0 {
		d.assume(notice.New(SkippedLines, "Skipped %s above the header of %s.", words.Count(above, "line"), file))
	}
	if d.unquoted && options.Quotes == "" {
		d.assume(notice.New(PlainQuotes, "Quotes in %s are read as ordinary characters.", file))
	}
	rows := records[body:]
	d.unsure = options.Quotes == "" && !d.backslash && !d.unquoted && !slices.ContainsFunc(records, sampled.escapesQuote)
	if d.header != nil {
		d.addUnnamed(rows)
	}
	d.findDecimal(slices.Concat(records[first:min(first+1, body)], rows), options)
	d.usual = d.findUsual(rows, h.marks)
	return d, nil
}
