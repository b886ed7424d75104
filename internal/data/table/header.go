package table

// This file finds the header among a file's first records, and the lines beside it that are no rows.

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
)

// heading is the search for one file's header.
type heading struct {
	*dialect
	records []sampled
	options Options
	marks   anyMarks
	line    func(record int) int64
}

// find sets the names and the header. It returns the first record that is not a title, and the first row.
func (h *heading) find(first int) (top, body int, err error) {
	records, options := h.records, h.options
	// A row is never taken for the header just because the header is ragged, or mostly unnamed.
	mayHead := func(r sampled) bool { return filled(r.cells) > 1 && !isRule(r.line) }
	if first > 0 && records[first].hasNumber() && (mayHead(records[first-1]) || options.HeaderOptional && records[first-1].hasNumber()) {
		for first--; first > 0 && records[first].hasNumber() && mayHead(records[first-1]); {
			first--
		}
	}
	if options.Skip == 0 {
		if first, err = h.chooseHeader(first); err != nil {
			return first, 0, err
		}
	}
	header, firstRow := records[first], pastRules(records, 0)
	cells, err := h.splitCells(header.line)
	switch {
	case options.Columns != nil && !h.isNamed(cells):
		h.names = options.Columns
		return firstRow, firstRow, nil
	case options.Columns == nil && options.HeaderOptional && header.hasNumber():
		h.names = []string{"y"}
		for j := 1; j < len(cells); j++ {
			h.names = append(h.names, fmt.Sprint("x", j))
		}
		return firstRow, firstRow, nil
	case len(cells) > mostColumns:
		return first, 0, errTooManyColumns
	case bytes.IndexByte(header.line, 0) >= 0 || !utf8.Valid(header.line):
		return first, 0, errNotUTF8
	case err != nil:
		return first, 0, err
	case !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" && !LooksNumeric(cell) }):
		return first, 0, errNoHeader
	}
	for i, cell := range cells {
		cells[i] = canonical(cell)
	}
	h.names, h.header = cells, bytes.Clone(header.line)
	body = h.passAsides(first)
	if options.Columns == nil && body == first+1 {
		err = h.checkNotRow(first)
	}
	return first, body, err
}

// isNamed reports whether the cells are the names that the user gave.
func (h *heading) isNamed(cells []string) bool {
	return h.options.Columns != nil && absentFrom(cells, h.options.Columns) == nil && absentFrom(h.options.Columns, cells) == nil
}

// chooseHeader returns the record that holds the names, where the one below the first is no row either.
func (h *heading) chooseHeader(first int) (int, error) {
	if first+1 == len(h.records) {
		return first, nil
	}
	upper, lower, signs := h.records[first].cells, h.records[first+1].cells, h.signsBelow(first, first+1)
	numbers := slices.DeleteFunc(slices.Clone(upper), func(cell string) bool { return !isNumber(cell) })
	switch {
	case h.isNamed(upper), len(numbers) > 0 && !areNumberedNames(numbers):
		return first, nil
	case h.isNamed(lower) && !h.records[first+1].hasNumber():
	case h.options.Columns != nil, signs.units, signs.words+signs.levels < 2:
		return first, nil
	case describes(lower, upper), distinct(lower) < distinct(upper):
		return first, nil
	case describes(upper, lower), distinct(lower) > distinct(upper), arePlaceholders(upper):
	case signs.words == 0:
		return first, nil
	default:
		return first, notice.New(TwoHeaders, "this line and line %d, %s, both look like the header; remove one", h.line(first+1), words.Quote(string(h.records[first+1].line))).
			With(fmt.Sprint(h.line(first+1) - 1))
	}
	h.asides = append(h.asides, bytes.Clone(h.records[first].line))
	return h.chooseHeader(first + 1)
}

// passAsides returns the first record below the header that is no rule, row of units or second header.
func (h *heading) passAsides(header int) (body int) {
	const most = 4
	for body = header + 1; body < min(len(h.records), header+1+most); body++ {
		var what string
		r := h.records[body]
		switch signs := h.signsBelow(header, body); {
		case h.underlines(r):
			what = "a rule"
		case signs.units:
			what = "units"
		case signs.words >= 2:
			what = "a second header"
		default:
			return body
		}
		if !isDashes(r.line) || isRule(r.line) { // further down, -,-,- is a row
			h.asides = append(h.asides, bytes.Clone(r.line))
		}
		h.assume(notice.New(BelowHeader, "Skipped line %d of %s as %s: %s.", h.line(body), h.file, what, words.Quote(string(r.line))))
	}
	return body
}

// addUnnamed explains rows that all have one cell more than the header, if they end in a
// separator, or start with the quoted, rising row names of R's write.table.
func (d *dialect) addUnnamed(rows []sampled) {
	inFooter := func(r sampled) bool { return len(r.cells) < len(d.names) || r.isAside() || remark.Match(r.line) }
	for len(rows) > 0 && inFooter(rows[len(rows)-1]) {
		rows = rows[:len(rows)-1]
	}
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
