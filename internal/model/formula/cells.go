package formula

// This file computes what goes by a cell's type and spelling, and not only by its number:
// comparisons with quoted text or with long whole numbers, and the parts of a date.

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/calendar"
	"github.com/gevreg/gevreg/internal/data/table"
)

// members lists the right side of %in%, or else the side of a comparison that is no column.
func (e *Expr) members() []*Expr {
	switch right := e.Args[1]; {
	case right.Is("c") && e.isOperator("%in%"):
		return right.Args
	case e.compares() && e.Args[0].isSpelt():
		return e.Args[:1]
	}
	return e.Args[1:]
}

// isSpelt reports whether e is a constant that a float64 cannot stand for.
func (e *Expr) isSpelt() bool { return e.Kind == Text || e.Kind == Number && table.IsLong(e.Name) }

// textColumn returns the side of e that is compared with such constants, if one is.
func (e *Expr) textColumn() *Expr {
	if !e.compares() && !e.isOperator("%in%") || !slices.ContainsFunc(e.members(), (*Expr).isSpelt) {
		return nil
	}
	column := e.Args[0]
	if column == e.members()[0] {
		column = e.Args[1]
	}
	if e.members()[0].Kind != Text && (column.Kind != Column || slices.ContainsFunc(e.members(), func(m *Expr) bool { return m.Kind != Number })) {
		return nil // it is arithmetic
	}
	return column
}

func (e *Expr) seeksEqual() bool {
	return e.isOperator("==") || e.isOperator("!=") || e.isOperator("%in%")
}

// equatesColumns reports whether e is == or != between two columns, which may hold text.
func (e *Expr) equatesColumns() bool {
	return e.compares() && e.seeksEqual() && e.Args[0].Kind == Column && e.Args[1].Kind == Column
}

// TextColumns lists the columns that e compares with quoted text, whose spelling must therefore be kept.
func (e *Expr) TextColumns() (names []string) {
	if column := e.textColumn(); column != nil {
		return column.Columns()
	}
	for _, arg := range e.Args {
		names = append(names, arg.TextColumns()...)
	}
	return names
}

// cellReader answers for one cell. The zero Text is a missing one.
type cellReader func(table.Text) (float64, *notice.Notice)

// eachCell asks once for each distinct cell.
func eachCell(source Source, name string, readerFor func(table.Type) cellReader) []float64 {
	column, kind := source.Cells(name)
	read, answers, problems := readerFor(kind), make([]float64, len(column.Texts)), make([]*notice.Notice, len(column.Texts))
	for code, cell := range column.Texts {
		answers[code], problems[code] = read(cell)
	}
	out := make([]float64, len(column.Codes))
	for row, code := range column.Codes {
		if out[row] = answers[code]; problems[code] != nil {
			source.Reject(row, name, problems[code])
			break
		}
	}
	return out
}

func isMissing(table.Type) cellReader {
	return func(cell table.Text) (float64, *notice.Notice) { return truth(cell.Text == ""), nil }
}

func datePart(part func(calendar.Date) (value int, known bool)) func(table.Type) cellReader {
	return func(t table.Type) cellReader {
		return func(cell table.Text) (float64, *notice.Notice) {
			if cell.Text == "" {
				return math.NaN(), nil
			}
			date, problem := t.Date(cell)
			value, known := part(date)
			if problem == nil && !known {
				problem = notice.New(table.NotADate, "%s is a month, and has no day of the week", words.Quote(cell.Text))
			}
			return float64(value), problem
		}
	}
}

// test answers a comparison with constants.
func (e *Expr) test(t table.Type) cellReader {
	var orders []cellOrder
	for _, member := range e.members() {
		orders = append(orders, member.orderIn(t, e.seeksEqual()))
	}
	return func(cell table.Text) (float64, *notice.Notice) {
		switch {
		case cell.Text == "" && e.compares():
			return math.NaN(), nil
		case cell.Text == "":
			return 0, nil
		case e.compares():
			sign, problem := orders[0](cell)
			if e.members()[0] == e.Args[0] {
				sign = -sign
			}
			return operators[e.Name](float64(sign), 0), problem
		}
		for _, order := range orders {
			if sign, problem := order(cell); sign == 0 || problem != nil {
				return 1, problem
			}
		}
		return 0, nil
	}
}

// cellOrder is negative for a cell that comes before some constant, and 0 for one that equals it.
type cellOrder func(table.Text) (int, *notice.Notice)

// orderIn compares dates, times and numbers by their values, and labels by their bytes. If only equality matters, any cell can be unequal.
func (e *Expr) orderIn(t table.Type, onlyEquality bool) cellOrder {
	constant := e.comparand(t, onlyEquality)
	given, date, clock := constant.Cell, constant.Date, constant.Clock
	if e.Kind == Number {
		t.Kind = table.Number
	}
	byBytes := func(cell table.Text) int { return strings.Compare(cell.Text, given.Text) }
	unsuited := func(cell table.Text, problem *notice.Notice) (int, *notice.Notice) {
		if onlyEquality && problem.Code != table.UnclearDate && problem.Code != table.OtherDateOrder && !cell.IsNumber {
			return byBytes(cell), nil
		}
		return 0, problem
	}
	switch constant.By {
	case ByDate:
		return func(cell table.Text) (int, *notice.Notice) {
			own, problem := t.Date(cell)
			if problem != nil {
				return unsuited(cell, problem)
			}
			return own.Compare(date.Time), nil
		}
	case ByPeriod:
		return func(cell table.Text) (int, *notice.Notice) {
			own, problem := t.Date(cell)
			if problem != nil {
				return unsuited(cell, problem)
			}
			return strings.Compare(own.String()[:len(given.Text)], given.Text), nil
		}
	case ByClock:
		return func(cell table.Text) (int, *notice.Notice) {
			if own, ok := calendar.ParseClock(cell.Text); ok {
				return cmp.Compare(own, clock), nil
			}
			return unsuited(cell, notice.New(table.NotADate, "%s is not a time of day; write it as 20:30", words.Quote(cell.Text)).With(cell.Text))
		}
	case ByNumber:
		return func(cell table.Text) (int, *notice.Notice) {
			switch {
			case cell.IsNumber:
				return compareNumbers(cell, given), nil
			case t.Kind == table.Number:
				return unsuited(cell, table.NotNumber(cell.Text))
			}
			return byBytes(cell), nil
		}
	}
	return func(cell table.Text) (int, *notice.Notice) { return byBytes(cell), nil }
}

func compareNumbers(a, b table.Text) int {
	if a.Number == b.Number && table.IsLong(a.Text) && table.IsLong(b.Text) {
		x, _ := new(big.Int).SetString(a.Text, 10) // both are digits
		y, _ := new(big.Int).SetString(b.Text, 10)
		return x.Cmp(y)
	}
	return cmp.Compare(a.Number, b.Number)
}

// equate takes 1 and 1.0 for the same, unless both columns hold labels.
func (e *Expr) equate(source Source) []float64 {
	left, leftType := source.Cells(e.Args[0].Name)
	right, rightType := source.Cells(e.Args[1].Name)
	labels, flags := leftType.IsSpelt() && rightType.IsSpelt(), leftType.Kind == table.Flag || rightType.Kind == table.Flag
	keys := func(column *table.Column) []string {
		keys := make([]string, len(column.Texts))
		for code, cell := range column.Texts {
			keys[code] = cell.Text
			if value, isFlag := table.Truth(cell); flags && isFlag {
				keys[code] = table.FormatNumber(truth(value))
			} else if !labels {
				keys[code] = cell.ByValue()
			}
		}
		return keys
	}
	leftKeys, rightKeys, out := keys(left), keys(right), make([]float64, len(left.Codes))
	for i := range out {
		if out[i] = truth((leftKeys[left.Codes[i]] == rightKeys[right.Codes[i]]) == (e.Name == "==")); left.Codes[i] == 0 || right.Codes[i] == 0 {
			out[i] = math.NaN()
		}
	}
	return out
}

// Label is some text that a condition seeks in a column.
type Label struct{ Column, Text string }

// Labels lists the texts that columns are tested for, with ==, != or %in%.
func (e *Expr) Labels() (labels []Label) {
	if column := e.textColumn(); column != nil && e.seeksEqual() {
		for _, member := range e.members() {
			if member.Kind == Text {
				labels = append(labels, Label{column.Name, member.Name})
			}
		}
	}
	for _, arg := range e.Args {
		labels = append(labels, arg.Labels()...)
	}
	return labels
}

// HeldBy reports whether any of a column's cells equals the label.
func (l Label) HeldBy(column *table.Column, t table.Type) bool {
	order := (&Expr{Kind: Text, Name: l.Text}).orderIn(t, true)
	return slices.ContainsFunc(column.Texts[1:], func(cell table.Text) bool { sign, _ := order(cell); return sign == 0 })
}
