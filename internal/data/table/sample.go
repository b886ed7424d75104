package table

// This file splits a file's first records, and finds the separator and the quotes under which most agree.

import (
	"bytes"
	"cmp"
	"slices"
)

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
	end    int  // offset of the next line
}

func (r sampled) hasNumber() bool { return slices.ContainsFunc(r.cells, LooksNumeric) }

// isAside reports whether a record says nothing of the separator.
func (r sampled) isAside() bool { return isRule(r.line) || isRowCount(r.line) }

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
			records, cells = append(records, sampled{at, line, split, err != nil, min(at+end+1, len(text))}), cells+len(split)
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
		if r.isAside() {
			continue
		}
		n := len(r.cells)
		if counts[n]++; n > 1 && (width == 0 || counts[n] > counts[width]) {
			width = n
		}
	}
	first = slices.IndexFunc(records, func(r sampled) bool {
		isTitle := filled(r.cells) == 1 && r.cells[0] != ""
		return len(r.cells) == width && 2*filled(r.cells) >= width && !isTitle && !isRule(r.line)
	})
	first = max(first, 0)
	for _, r := range records[first:] {
		switch {
		case r.isAside():
		case len(r.cells) == width:
			score++
		default:
			score--
		}
	}
	return width, first, score
}

// chooseQuotes prefers the rule of the table's first file, or else doubled quotes, unless that fails where another rule does not.
func chooseQuotes(text []byte, whole bool, s syntax, options Options) (syntax, []sampled) {
	s = s.withQuotes(cmp.Or(options.Quotes, options.firstQuotes))
	records := sample(text, whole, s)
	broken := func(r sampled) bool { return r.broken }
	if options.Quotes != "" || !slices.ContainsFunc(records, broken) {
		return s, records
	}
	other := s.withQuotes(QuotesBackslash)
	if s.separator == hiveSeparator {
		other = s.withQuotes(QuotesNone)
	} else if s.backslash {
		other = s.withQuotes(QuotesDouble)
	}
	if retried := sample(text, whole, other); !slices.ContainsFunc(retried, broken) {
		return other, retried
	}
	return s, records
}

// chooseSyntax returns the syntax under which most records agree, their sample, and the first that does.
func chooseSyntax(text []byte, whole bool, lineEnd byte, options Options) (chosen syntax, records []sampled, first int) {
	under := func(separator byte) (syntax, []sampled) {
		return chooseQuotes(text, whole, syntax{separator: separator, lineEnd: lineEnd}, options)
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
