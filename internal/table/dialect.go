package table

// This file works out a text file's layout from its first lines.

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gevreg/gevreg/internal/words"
)

// dialect is how one file is written.
type dialect struct {
	file                        string
	separator, lineEnd, decimal byte
	names                       []string
	header                      []byte // nil if there is none
	start                       int    // offset of the header, or of the first row
	skipped                     int64  // lines before start
	titles                      int    // those of them that are not blank
	wanted, verbatim            []int  // for each cell, the request of that kind that wants it, or -1
	split                       int    // for Place.Split
}

func (d *dialect) wants(verbatim bool) []int {
	if verbatim {
		return d.verbatim
	}
	return d.wanted
}

func (d *dialect) notes() (notes []string) {
	if d.titles > 0 {
		notes = append(notes, fmt.Sprintf("Skipped %s above the header of %s.", words.Count(d.titles, "line"), d.file))
	}
	if d.decimal == ',' {
		notes = append(notes, fmt.Sprintf("Commas in the numbers of %s are read as decimal marks (--decimal).", d.file))
	}
	return notes
}

// separators are in order of preference. The comma comes late as it also turns up inside cells.
var separators = []byte{0x01, '\t', ';', '|', ','}

const sampleRecords = 1000

type sampled struct {
	start int
	line  []byte
	cells []string
}

// sample splits the first records of text. Unless text is the whole file, its last record may be cut off.
func sample(text []byte, whole bool, separator, lineEnd byte) (records []sampled) {
	for at := 0; at < len(text) && len(records) < sampleRecords; {
		end, _ := recordEnd(text[at:], separator, lineEnd)
		if end < 0 && !whole {
			break
		}
		if end < 0 {
			end = len(text) - at
		}
		if line := trimRecord(text[at:at+end], separator); !isBlank(line, separator) {
			cells, _ := splitCells(line, separator) // a bad quote is reported with the rows
			records = append(records, sampled{at, line, cells})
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

// sniff returns nil if text holds no complete record.
func sniff(file string, text []byte, whole bool, options Options) (*dialect, error) {
	d := &dialect{file: file, lineEnd: '\n', separator: ','}
	if returns := bytes.Count(text, []byte{'\r'}); returns > 2*bytes.Count(text, []byte{'\n'}) && !bytes.Contains(text, []byte("\r\n")) {
		d.lineEnd = '\r'
	}
	records, first, best := sample(text, whole, ',', d.lineEnd), 0, -sampleRecords
	try := func(separator byte) {
		if bytes.IndexByte(text, separator) < 0 {
			return
		}
		candidate := sample(text, whole, separator, d.lineEnd)
		if width, from, score := layout(candidate); width > 1 && score > best {
			d.separator, records, first, best = separator, candidate, from, score
		}
	}
	for _, separator := range separators {
		try(separator)
	}
	if best <= 0 {
		try(spaces)
	}
	if len(records) == 0 {
		return nil, nil
	}
	first, err := d.findNames(records, first, options)
	d.start, d.titles = records[first].start, first
	d.skipped = int64(bytes.Count(text[:d.start], []byte{d.lineEnd}))
	if err != nil {
		return nil, &Fault{Place: Place{File: file, Line: d.skipped + 1}, Problem: err.Error()}
	}
	d.decimal = decimalMark(records[first:], d.separator, options.Decimal)
	return d, nil
}

// findNames sets the names and the header, and returns the first record that is not a title.
func (d *dialect) findNames(records []sampled, first int, options Options) (int, error) {
	hasNumber := func(r sampled) bool { return slices.ContainsFunc(r.cells, LooksNumeric) }
	// A row is never taken for the header just because the header is ragged, or mostly unnamed.
	if first > 0 && hasNumber(records[first]) && (filled(records[first-1].cells) > 1 || options.HeaderOptional && hasNumber(records[first-1])) {
		for first--; first > 0 && hasNumber(records[first]) && filled(records[first-1].cells) > 1; {
			first--
		}
	}
	top := records[first]
	cells, err := splitCells(top.line, d.separator)
	switch {
	case options.Columns != nil && (absentFrom(cells, options.Columns) != nil || absentFrom(options.Columns, cells) != nil):
		d.names = options.Columns
		return 0, nil
	case options.Columns == nil && options.HeaderOptional && hasNumber(top):
		d.names = []string{"y"}
		for j := 1; j < len(cells); j++ {
			d.names = append(d.names, fmt.Sprint("x", j))
		}
		return 0, nil
	case bytes.IndexByte(top.line, 0) >= 0 || !utf8.Valid(top.line):
		return first, errNotUTF8
	case err != nil:
		return first, err
	case !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" && !LooksNumeric(cell) }):
		return first, errNoHeader
	}
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "\r\n", "\n")
	}
	d.names, d.header = cells, bytes.Clone(top.line)
	return first, nil
}

var (
	withMark = regexp.MustCompile(`^[-+]?\d*([.,])\d+([eE][-+]?\d+)?$`)
	grouped  = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
)

// decimalMark goes by the cells that cannot be thousands, such as 1,5. Failing
// those, 1,234 is a decimal only where semicolons separate the cells.
func decimalMark(records []sampled, separator byte, chosen string) byte {
	if chosen != "" {
		return chosen[0]
	}
	if separator == ',' && !slices.ContainsFunc(records, func(r sampled) bool { return bytes.IndexByte(r.line, '"') >= 0 }) {
		return '.'
	}
	certain, possible := map[string]int{}, map[string]int{}
	for _, r := range records {
		for _, cell := range r.cells {
			if !strings.ContainsAny(cell, ".,") {
				continue
			}
			if match := withMark.FindStringSubmatch(cell); match != nil {
				if possible[match[1]]++; !grouped.MatchString(cell) {
					certain[match[1]]++
				}
			}
		}
	}
	if certain[","] > certain["."] || certain["."] == 0 && separator == ';' && possible[","] > 0 {
		return ','
	}
	return '.'
}
