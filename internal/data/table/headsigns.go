package table

// This file holds a line near the header against the rows below it, to tell names and units from a row.

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
)

// unit matches units of measure, anything in brackets, and the names of types.
var unit = regexp.MustCompile(`(?i)^(?:[(\[<].*[)\]>]|(?:in |per )?(?:[km]|mio\.? |'?000s? ?)?(?:` +
	`[%‰#]|\p{Sc}|°[cf]?|deg ?[cf]?|percent|pct|bps?|ppm|ratio|share|rate|count|number|no\.|units?|points|score|index|persons|people|pcs|thousands|millions|` +
	`eur|usd|gbp|chf|jpy|cny|cad|aud|inr|brl|sek|nok|dkk|pln|dm|euros?|dollars?|pounds|` +
	`y|yrs?|years?|jahre|ans|años|months?|monate|weeks?|d|days?|tage|h|hrs?|hours?|min|minutes|s|sec|seconds|` +
	`[cdµμn]?[mgl]|t|mi|miles|ft|in|lbs?|oz|ha|mol|mmhg|bpm|h?pa|bar|wh?|v|hz|cal|mph|0/1|1/0|y/n|yes/no|` +
	`flag|binary|bool(?:ean)?|u?int(?:eger)?\d*|bigint|float\d*|double|real|decimal|num(?:eric)?|continuous|discrete|` +
	`text|str(?:ing)?|(?:var)?char|object|factor|categor(?:y|ical)|label|name|code|id|date|yyyy-mm-dd` +
	`)[23²³]?(?: ?/ ?\pL+[23²³]?| per \pL+| p\.a\.)?)$`)

// signs are those that a line is no row.
type signs struct {
	words  int // different words, in columns of numbers
	levels int // values that no row has, in columns of few values
	units  bool
}

// column is what the sampled rows hold in one column.
type column struct {
	numbers, words int
	values         map[string]bool
}

func (c column) isNumeric() bool { return c.numbers > c.words }

// hasLevels reports whether the rows have probably shown all of the column's words.
func (c column) hasLevels() bool { return c.words >= fewRecords && 4*len(c.values) <= c.words }

// columnBelow describes a column from the given record on.
func (h *heading) columnBelow(from, j, width int) column {
	c := column{values: map[string]bool{}}
	for _, r := range h.records[from:] {
		switch {
		case len(r.cells) != width || h.marks.has(r.cells[j]) || bytes.Equal(r.line, h.records[from-1].line) || isDashes(r.line):
		case isNumber(r.cells[j]):
			c.numbers++
		default:
			c.words, c.values[r.cells[j]] = c.words+1, true
		}
	}
	return c
}

// isNumber reports whether a cell reads as a number, or looks like one.
func isNumber(cell string) bool {
	if _, ok := parseNumber([]byte(cell), '.'); ok {
		return true
	}
	return strings.ContainsAny(cell, "0123456789") && LooksNumeric(cell)
}

// signsBelow finds none in a line that shares a number or a value with the rows.
func (h *heading) signsBelow(header, at int) (found signs) {
	cells := h.records[at].cells
	if len(cells) != len(h.records[header].cells) || slices.ContainsFunc(cells, isNumber) || bytes.Equal(h.records[at].line, h.records[header].line) {
		return signs{}
	}
	inNumbers, units, others := map[string]bool{}, map[string]bool{}, 0
	for j, cell := range cells {
		if h.marks.has(cell) || isDashes([]byte(cell)) {
			continue
		}
		c, isUnit := h.columnBelow(at+1, j, len(cells)), unit.MatchString(cell)
		switch {
		case c.values[cell]:
			return signs{}
		case c.isNumeric():
			if inNumbers[cell] = true; isUnit {
				units[cell] = true
			}
		case c.hasLevels():
			found.levels++
		}
		if !isUnit {
			others++
		}
	}
	found.words, found.units = len(inNumbers), len(units) > 0 && others == 0 || len(units) >= 2 && len(units) > others
	return found
}

// distinct counts the different cells that are filled.
func distinct(cells []string) int { return filled(slices.Compact(slices.Sorted(slices.Values(cells)))) }

// describes reports whether most of one line's cells are phrases, and none of the other's is.
func describes(phrases, names []string) bool {
	isPhrase := func(cell string) bool { return strings.Contains(cell, " ") }
	return !slices.ContainsFunc(names, isPhrase) && 2*len(slices.DeleteFunc(slices.Clone(phrases), isPhrase)) < len(phrases)
}

var placeholder = regexp.MustCompile(`(?i)^(?:[xvfc]|_c|var|col|column|field|feature|attribute|unnamed:)?[ _]?\d+$`)

// arePlaceholders reports whether the names are such as X1, X2 and Y.
func arePlaceholders(names []string) bool {
	others := slices.DeleteFunc(slices.Clone(names), placeholder.MatchString)
	return len(names)-len(others) >= 2 && !slices.ContainsFunc(others, func(name string) bool { return len(name) > len("ID") })
}

var year = regexp.MustCompile(`^(?:19|20)\d\d$`)

// checkNotRow refuses a header that has a number over every column of numbers, and a level of its own column
// elsewhere. With the numbers alone it may be a header still, and gets a note.
func (h *heading) checkNotRow(header int) error {
	cells := h.records[header].cells
	var numbers []string
	levels := 0
	for j, cell := range cells {
		if h.marks.has(cell) {
			continue
		}
		switch c := h.columnBelow(header+1, j, len(cells)); {
		case c.isNumeric() && !isNumber(cell):
			return nil
		case c.isNumeric():
			numbers = append(numbers, cell)
		case c.values[cell] && len(c.values) > 1:
			levels++
		}
	}
	quoted := words.Quote(string(h.header))
	switch {
	case len(numbers) > 0 && levels > 0, levels >= 3 && 2*levels > len(cells):
		return notice.New(RowAsHeader, "%s looks like a row, so there is no header; add one", quoted)
	case len(numbers) > 0 && !areNumberedNames(numbers), levels >= 2 && 2*levels > len(cells):
		h.assume(notice.New(MaybeRow, "Line %d of %s is read as the header, but looks like a row: %s.", h.line(header), h.file, quoted))
	}
	return nil
}

// areNumberedNames reports whether the numbers are years, or a count such as 0, 1, 2.
func areNumberedNames(numbers []string) bool {
	years, counting := true, len(numbers) >= 3
	first, _ := ParseNumber(numbers[0])
	for i, number := range numbers {
		years, counting = years && year.MatchString(number), counting && number == FormatNumber(first+float64(i))
	}
	return years || counting
}

// anyMarks are the cells that may be missing in some column.
type anyMarks map[string]bool

func (m anyMarks) has(cell string) bool { return m[cell] || neverValues[cell] || isBlank(cell) }

func (o *Options) allMarks() anyMarks {
	list := slices.Concat(DefaultMissing, o.Missing)
	for _, in := range []map[string][]string{o.MissingIn, o.savedMissingIn} {
		for _, own := range in {
			list = append(list, own...)
		}
	}
	return newMarks(slices.DeleteFunc(list, isNumber)).words
}
