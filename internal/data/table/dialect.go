package table

// This file works out a text file's layout from its first lines.

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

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
	// assumed holds a note on each guess that the user should know of.
	assumed []*notice.Notice

	// Only Parquet and Memory have these. A column is unread if it has a reason here.
	columnar bool
	unread   map[string]string
	declared map[string]Kind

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

// separators are in order of preference. The comma comes late as it also turns up inside cells.
var separators = []byte{hiveSeparator, '\t', ';', '|', ','}

const hiveSeparator = 0x01

// The layout is found from up to sampleRecords records, and from fewer than fewRecords only if there are no more to read.
const (
	sampleRecords = 1000
	fewRecords    = 20
)

type sampled struct {
	start  int
	line   []byte
	cells  []string
	broken bool // by a bad quote, which is reported with the rows
}

func (r sampled) hasNumber() bool { return slices.ContainsFunc(r.cells, LooksNumeric) }

// sample splits the first records of text. Unless text is the whole file, its last record may be cut off.
func sample(text []byte, whole bool, s syntax) (records []sampled) {
	for at, cells := 0, 0; at < len(text) && len(records) < sampleRecords && cells < 4*mostColumns; {
		end, _ := s.recordEnd(text[at:])
		if end < 0 && !whole {
			break
		}
		if end < 0 {
			end = len(text) - at
		}
		if line := s.trimRecord(text[at : at+end]); !s.isBlank(line) {
			split, err := s.splitCells(line)
			records, cells = append(records, sampled{at, line, split, err != nil}), cells+len(split)
		}
		at += end + 1
	}
	return records
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// layout finds the commonest number of cells, and the first record that has that
// many, at least half of them filled. The score counts the records from there on
// that agree, less those that do not.
func layout(records []sampled) (width, first, score int) {
	counts := map[int]int{}
	for _, r := range records {
		n := len(r.cells)
		if counts[n]++; n > 1 && (width == 0 || counts[n] > counts[width]) {
			width = n
		}
	}
	first = slices.IndexFunc(records, func(r sampled) bool {
		isTitle := filled(r.cells) == 1 && r.cells[0] != ""
		return len(r.cells) == width && 2*filled(r.cells) >= width && !isTitle
	})
	first = max(first, 0)
	for _, r := range records[first:] {
		if len(r.cells) == width {
			score++
		} else {
			score--
		}
	}
	return width, first, score
}

// chooseQuotes prefers doubled quotes, unless they fail where another rule does not.
func chooseQuotes(text []byte, whole bool, s syntax, chosen string) (syntax, []sampled) {
	s = s.withQuotes(chosen)
	records := sample(text, whole, s)
	broken := func(r sampled) bool { return r.broken }
	if chosen != "" || !slices.ContainsFunc(records, broken) {
		return s, records
	}
	other := s.withQuotes(QuotesBackslash)
	if s.separator == hiveSeparator {
		other = s.withQuotes(QuotesNone)
	}
	if retried := sample(text, whole, other); !slices.ContainsFunc(retried, broken) {
		return other, retried
	}
	return s, records
}

// chooseSyntax returns the syntax under which most records agree, their sample, and the first that does.
func chooseSyntax(text []byte, whole bool, lineEnd byte, options Options) (chosen syntax, records []sampled, first int) {
	under := func(separator byte) (syntax, []sampled) {
		return chooseQuotes(text, whole, syntax{separator: separator, lineEnd: lineEnd}, options.Quotes)
	}
	if options.Separator != "" {
		chosen, records = under(options.Separator[0])
		_, first, _ = layout(records)
		return chosen, records, first
	}
	candidates := separators
	if options.Decimal == "," && options.Columns == nil && bytes.IndexByte(text, '"') < 0 { // then every comma is a decimal mark
		candidates = separators[:len(separators)-1]
	}
	chosen, records = under(candidates[len(candidates)-1])
	best := -sampleRecords
	try := func(separator byte) {
		if bytes.IndexByte(text, separator) < 0 {
			return
		}
		s, candidate := under(separator)
		width, from, score := layout(candidate)
		if width <= 1 || score <= best {
			return
		}
		// In a table of one column, a few cells that hold a space or a pipe must not pass for the table.
		if from > 0 && separator != ',' && score < 2 || separator == spaces && score > 1 && !slices.ContainsFunc(candidate[from:], sampled.hasNumber) {
			return
		}
		chosen, records, first, best = s, candidate, from, score
	}
	for _, separator := range candidates {
		try(separator)
	}
	if best <= 0 {
		try(spaces)
	}
	return chosen, records, first
}

// sniff returns nil if text holds no complete record.
func sniff(file string, text []byte, whole bool, options Options) (*dialect, error) {
	lineEnd := byte('\n')
	if returns := bytes.Count(text, []byte{'\r'}); returns > 2*bytes.Count(text, []byte{'\n'}) && !bytes.Contains(text, []byte("\r\n")) {
		lineEnd = '\r'
	}
	rest := text
	for range options.Skip {
		_, rest, _ = bytes.Cut(rest, []byte{lineEnd})
	}
	s, records, first := chooseSyntax(rest, whole, lineEnd, options)
	if len(records) == 0 || len(records) < fewRecords && !whole && len(text) <= longestRecord {
		return nil, nil
	}
	if options.Skip > 0 {
		first = 0
	}
	d := &dialect{syntax: s, file: file}
	first, err := d.findNames(records, first, options)
	d.start = len(text) - len(rest) + records[first].start
	d.skipped = int64(bytes.Count(text[:d.start], []byte{d.lineEnd}))
	if err == nil && len(d.names) > mostColumns {
		err = errTooManyColumns
	}
	if err != nil {
		return nil, placed(d.place(d.skipped+1), err)
	}
	if first > 0 {
		d.assume(notice.New(SkippedLines, "Skipped %s above the header of %s.", words.Count(first, "line"), file))
	}
	if d.unquoted && options.Quotes == "" {
		d.assume(notice.New(PlainQuotes, "Quotes in %s are read as ordinary characters.", file))
	}
	if d.header != nil {
		d.addUnnamed(records[first+1:])
	}
	d.findDecimal(records[first:], options)
	return d, nil
}

// addUnnamed explains rows that all have one cell more than the header, if they end in a
// separator, or start with the quoted, rising row names of R's write.table.
func (d *dialect) addUnnamed(rows []sampled) {
	trailing, numbered, last := len(rows) > 0, len(rows) > 0, 0.0
	for _, r := range rows {
		if len(r.cells) != len(d.names)+1 {
			return
		}
		number, isNumber := ParseNumber(r.cells[0])
		trailing, numbered, last = trailing && r.cells[len(d.names)] == "", numbered && r.line[0] == '"' && isNumber && number > last, number
	}
	switch {
	case trailing && !numbered:
		d.names = append(d.names, "")
	case numbered && !trailing:
		d.names = append([]string{""}, d.names...)
		d.assume(notice.New(RowNames, "The first cell in each row of %s is read as a row name, as R writes them.", d.file))
	}
}

// findNames sets the names and the header, and returns the first record that is not a title.
func (d *dialect) findNames(records []sampled, first int, options Options) (int, error) {
	// A row is never taken for the header just because the header is ragged, or mostly unnamed.
	if first > 0 && records[first].hasNumber() && (filled(records[first-1].cells) > 1 || options.HeaderOptional && records[first-1].hasNumber()) {
		for first--; first > 0 && records[first].hasNumber() && filled(records[first-1].cells) > 1; {
			first--
		}
	}
	top := records[first]
	cells, err := d.splitCells(top.line)
	switch {
	case options.Columns != nil && (absentFrom(cells, options.Columns) != nil || absentFrom(options.Columns, cells) != nil):
		d.names = options.Columns
		return 0, nil
	case options.Columns == nil && options.HeaderOptional && top.hasNumber():
		d.names = []string{"y"}
		for j := 1; j < len(cells); j++ {
			d.names = append(d.names, fmt.Sprint("x", j))
		}
		return 0, nil
	case len(cells) > mostColumns:
		return first, errTooManyColumns
	case bytes.IndexByte(top.line, 0) >= 0 || !utf8.Valid(top.line):
		return first, errNotUTF8
	case err != nil:
		return first, err
	case !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" && !LooksNumeric(cell) }):
		return first, errNoHeader
	}
	for i, cell := range cells {
		cells[i] = canonical(cell)
	}
	d.names, d.header = cells, bytes.Clone(top.line)
	return first, nil
}
