package formula

// This file decides how a column is compared with a constant, and shows an expression's parts to whatever translates it.

import (
	"time"

	"github.com/gevreg/gevreg/internal/data/calendar"
	"github.com/gevreg/gevreg/internal/data/table"
)

// Ordering is what a comparison goes by.
type Ordering int

// The orderings. A period is a year or a month, which every date within it equals.
const (
	ByBytes Ordering = iota
	ByDate
	ByPeriod
	ByClock
	ByNumber
)

// Comparand is a constant, as a column's type reads it. Date serves ByDate, and Clock ByClock.
type Comparand struct {
	By    Ordering
	Cell  table.Text
	Date  calendar.Date
	Clock time.Duration
}

func (e *Expr) comparand(t table.Type, onlyEquality bool) Comparand {
	c := Comparand{Cell: t.Read(table.Cell(e.Name))}
	if e.Kind == Number {
		c.Cell, t.Kind = table.Cell(e.String()), table.Number
	}
	date, notDate := t.Date(c.Cell)
	clock, isClock := calendar.ParseClock(c.Cell.Text)
	switch c.Date, c.Clock = date, clock; {
	case t.Kind == "":
	case notDate == nil && !c.Cell.IsNumber && !date.MonthOnly && (t.Kind != table.Label || !onlyEquality):
		c.By = ByDate
	case t.Kind == table.Date && yearOrMonth.MatchString(c.Cell.Text):
		c.By = ByPeriod
	case isClock && t.Kind == table.Time:
		c.By = ByClock
	case c.Cell.IsNumber && (t.Kind == table.Number || t.ByValue || !onlyEquality):
		c.By = ByNumber
	}
	return c
}

// CellTest compares a Column with constants that a float64 cannot stand for. Reversed says that the column is on the right.
type CellTest struct {
	Column     string
	Comparands []Comparand
	Reversed   bool
}

// CellTest is nil for any other expression.
func (e *Expr) CellTest(types map[string]table.Type) *CellTest {
	column := e.textColumn()
	if column == nil {
		return nil
	}
	test := &CellTest{Column: column.Name, Reversed: column != e.Args[0]}
	for _, member := range e.members() {
		test.Comparands = append(test.Comparands, member.comparand(types[column.Name], e.seeksEqual()))
	}
	return test
}

// EquatesColumns reports whether e is == or != between two columns, which may hold text.
func (e *Expr) EquatesColumns() bool { return e.equatesColumns() }

// Operands lists a call's arguments in the order of its parameters, or an operator's sides.
func (e *Expr) Operands() []*Expr { return e.arguments() }

// Functions names those that Evaluate computes.
func Functions() (names []string) {
	for name, f := range functions {
		if f.one != nil || f.pair != nil || f.readsCell() {
			names = append(names, name)
		}
	}
	return append(names, "ifelse")
}
