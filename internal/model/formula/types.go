package formula

// This file refuses what a column's type would make meaningless.

import (
	"regexp"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/calendar"
	"github.com/gevreg/gevreg/internal/data/table"
)

// CheckTypes is for an expression that is wanted as a number, and has passed CheckArithmetic.
// A date is a number only in as.numeric(), or beside another date.
func (e *Expr) CheckTypes(types map[string]table.Type) error {
	isDate := func(side *Expr) bool { return side.Kind == Column && types[side.Name].Kind == table.Date }
	switch {
	case isDate(e):
		name := Quote(e.Name)
		return notice.New(DateAsNumber, `%s holds dates; for a number write year(%[1]s), month(%[1]s), weekday(%[1]s) or as.numeric(%[1]s), which counts days, `+
			`and compare it with a date in quotes, as in %[1]s < "2024-07-01"`, name).In(e.Name)
	case e.textColumn() != nil:
		for _, member := range e.members() {
			if problem := member.suits(types[e.textColumn().Name], e.seeksEqual()); problem != "" {
				return notice.New(Unsuited, "%s is compared with %s, %s", Quote(e.textColumn().Name), words.Quote(member.Name), problem).In(e.textColumn().Name)
			}
		}
		return nil
	case e.function().readsCell(), e.Is(AsNumeric) && isDate(e.Args[0]), e.equatesColumns(),
		(e.compares() || e.isOperator("-")) && len(e.Args) == 2 && isDate(e.Args[0]) && isDate(e.Args[1]):
		return nil
	}
	for _, arg := range e.Args {
		if err := arg.CheckTypes(types); err != nil {
			return err
		}
	}
	return nil
}

var yearOrMonth = regexp.MustCompile(`^\d{4}(-\d\d)?$`)

// suits says what is wrong with a constant that a column is compared with, if anything.
func (e *Expr) suits(t table.Type, onlyEquality bool) string {
	_, isSpelling := calendar.Parse(e.Name)
	_, isClock := calendar.ParseClock(e.Name)
	_, isPlain := table.ParseNumber(e.Name)
	cell := table.Cell(e.Name)
	switch date, notDate := t.Date(cell); {
	case t.Kind == table.Number && cell.IsNumber && (!isPlain || table.CouldBeThousands(e.Name)):
		return "whose marks could mean more than one number; write it plainly and without quotes, as in 20000 or 8.9"
	case t.Kind == "", onlyEquality, t.Kind == table.Date && yearOrMonth.MatchString(e.Name):
	case isSpelling && notDate != nil && !cell.IsNumber:
		return `which could be more than one date; write it as "2024-01-31"`
	case t.Kind == table.Date && notDate != nil:
		return `which is not a date; write one such as "2024-01-31"`
	case t.Kind == table.Time && !isClock:
		return `which is not a time of day; write one such as "20:30"`
	case t.Kind == table.Number && !cell.IsNumber && (notDate != nil || date.MonthOnly):
		return "which is not a number, as the column's cells are"
	}
	return ""
}

// Divided lists the columns of which e takes a remainder, for which every digit counts.
func (e *Expr) Divided() (names []string) {
	if e.isOperator("%%") {
		return e.Args[0].Columns()
	}
	for _, arg := range e.Args {
		names = append(names, arg.Divided()...)
	}
	return names
}

// TakesPartOf reports whether e reads a column as dates.
func (e *Expr) TakesPartOf(column string) bool {
	return e.function().readsCell() && !e.Is("is.na") && e.Args[0].Name == column || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.TakesPartOf(column) })
}
