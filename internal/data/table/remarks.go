package table

// This file tells the user how a column's cells were read, where they could have meant something else.

import (
	"maps"
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
)

// Conflict refuses a column whose numbers could be misread. A text file's first rows settle its decimal mark, and nothing settles that of text which is stored as such.
func (s Storage) Conflict(column string, c *Clues) *notice.Notice {
	if s.Declared[column] == Label && s.Decimal == "" && c.Signs[Grouped] != "" && c.Signs[Decimal] == "" && c.Signs[Hundreds] != "" {
		problem := NotNumber(c.Signs[Grouped]).In(column)
		problem.Text = "in " + column + ", " + problem.Text
		return problem
	}
	return c.Conflict(column, "")
}

// Conflict refuses a column whose numbers are not all on one scale: that of a unit, unless it is empty.
func (c *Clues) Conflict(column, unit string) *notice.Notice {
	units := slices.Sorted(maps.Keys(c.Units))
	mixes := func(a, b string) *notice.Notice {
		return notice.New(MixedUnits, "%s holds both %s and %s, which may be in different units; save the column in one", column, words.Quote(a), words.Quote(b)).In(column)
	}
	switch {
	case len(units) > 1:
		return mixes(c.Units[units[0]], c.Units[units[1]])
	case len(units) == 1 && unit != "" && units[0] != unit:
		return notice.New(MixedUnits, "%s holds %s, but was fitted in %s; convert the column", column, words.Quote(c.Units[units[0]]), unit).In(column)
	case c.Units["%"] != "" && c.Signs[Fraction] != "":
		return mixes(c.Units["%"], c.Signs[Fraction])
	case c.Signs[Dash] != "" && c.Signs[Bracketed] != "":
		return notice.New(DashForZero, `%s holds "-" beside %s, and accountants write that for zero; if so, save the column as plain numbers`, column, words.Quote(c.Signs[Bracketed])).In(column).With("-")
	}
	return nil
}

// Notes says what a column's type assumes of its cells.
func (s Storage) Notes(column string, c *Clues) (notes []*notice.Notice) {
	t := s.Type(column, c)
	note := func(code notice.Code, cell, format string, args ...any) {
		if cell != "" {
			notes = append(notes, notice.New(code, "In %s, %s "+format, append([]any{column, words.Quote(cell)}, args...)...).In(column).With(cell))
		}
	}
	note(ReadAsMissing, c.Signs[NeverValue], "is read as a missing cell.")
	if t.hasBlanks() {
		note(ReadAsMissing, c.Signs[Blank], "is read as a missing cell.")
	}
	if t.Kind == Number {
		note(Percentages, c.Units["%"], "is read as the number before its percent sign, and is not divided by 100.")
	}
	if t.Kind != Date || t.Order == Unsettled {
		return notes
	}
	if t.Order != "" {
		note(DatesRead, c.Signs[OpenDate], "is read as %s.", t.Order.Words())
	}
	note(DatesRead, c.Signs[ShortYear], "has a year of two digits, which is read as one from 1969 to 2039.")
	note(DatesRead, c.Signs[Shifted], "is converted to UTC.")
	if days := c.Orders[0].Days; s.Declared[column] == Date && days[0] != math.Trunc(days[0]) {
		note(DatesRead, c.Span(t)[0], "is in UTC, as the file stores it, so a local midnight can fall on the day before.")
	}
	return notes
}
