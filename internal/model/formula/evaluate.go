package formula

// This file computes the arithmetic inside a term or a condition. True is 1, false
// is 0, and NaN is R's NA: it spreads, unless the other side of & or | settles the answer.

import (
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
)

// Source gives the cells of some rows.
type Source interface {
	// Numbers has NaN where a cell is missing.
	Numbers(column string) []float64
	// Cells returns a column as codes, and the type by which it was read.
	Cells(column string) (*table.Column, table.Type)
	// Reject reports a cell that cannot serve.
	Reject(row int, column string, problem *notice.Notice)
	// RoundsQuotients says that %/% and %% are to floor the quotient as it was rounded.
	RoundsQuotients() bool
}

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func comparison(holds func(a, b float64) bool) func(a, b float64) float64 {
	return func(a, b float64) float64 {
		if math.IsNaN(a) || math.IsNaN(b) {
			return math.NaN()
		}
		return truth(holds(a, b))
	}
}

func not(a float64) float64 {
	if math.IsNaN(a) {
		return a
	}
	return truth(a == 0)
}

func and(a, b float64) float64 {
	if a == 0 || b == 0 {
		return 0
	}
	return not(not(a)) * not(not(b))
}

// A unary operator gets 0 as its left side.
var operators = map[string]func(a, b float64) float64{
	"+":   func(a, b float64) float64 { return a + b },
	"-":   func(a, b float64) float64 { return a - b },
	"*":   func(a, b float64) float64 { return a * b },
	"/":   func(a, b float64) float64 { return a / b },
	"^":   math.Pow,
	"%/%": quotient,
	"%%":  func(a, b float64) float64 { return math.FMA(-quotient(a, b), b, a) },
	"==":  comparison(func(a, b float64) bool { return a == b }),
	"!=":  comparison(func(a, b float64) bool { return a != b }),
	"<":   comparison(func(a, b float64) bool { return a < b }),
	"<=":  comparison(func(a, b float64) bool { return a <= b }),
	">":   comparison(func(a, b float64) bool { return a > b }),
	">=":  comparison(func(a, b float64) bool { return a >= b }),
	"!":   func(_, b float64) float64 { return not(b) },
	"&":   and,
	"|":   func(a, b float64) float64 { return not(and(not(a), not(b))) },
}

var roundedOperators = map[string]func(a, b float64) float64{
	"%/%": func(a, b float64) float64 { return math.Floor(a / b) },
	"%%":  func(a, b float64) float64 { return a - b*math.Floor(a/b) },
}

// quotient is the floor of the exact a/b, as in R. 0.5/0.1 rounds up to 5, and the remainder shows that it is less.
func quotient(a, b float64) float64 {
	q := math.Floor(a / b)
	if left := math.FMA(-q, b, a); left/b < 0 {
		q--
	}
	return q
}

func (e *Expr) isOperator(name string) bool { return e.Kind == Operator && e.Name == name }

func (e *Expr) compares() bool {
	return e.Kind == Operator && precedence[e.Name] == comparisonPrecedence
}

// IsLogical reports whether e is true or false, which R takes for a factor.
func (e *Expr) IsLogical() bool {
	if e.Is("I") || e.Kind == Group {
		return e.Args[0].IsLogical()
	}
	return e.isOperator("%in%") || e.Kind == Operator && precedence[e.Name] <= comparisonPrecedence // ! has none
}

// Jumps reports whether e's value can jump as the column changes.
func (e *Expr) Jumps(column string) bool {
	steps := e.function().jumps || e.Kind == Operator && (e.IsLogical() || e.Name[0] == '%')
	return steps && slices.Contains(e.Columns(), column) || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Jumps(column) })
}

// CheckArithmetic refuses an expression that Evaluate cannot compute.
func (e *Expr) CheckArithmetic() error {
	f := e.function()
	switch column := e.textColumn(); {
	case column != nil && column.Kind != Column:
		return column.Mistake("only a column can be compared with text in quotes")
	case e.isOperator("%in%") && slices.ContainsFunc(e.members(), func(m *Expr) bool { return (m.Kind == Text) != (e.members()[0].Kind == Text) }):
		return e.Args[1].Mistake("%%in%% needs all numbers or all quoted text, as in x %%in%% c(1, 2)")
	case column != nil:
		return nil
	case e.isOperator("%in%"):
		if _, err := e.Args[1].Constants(); err != nil {
			return err
		}
		return e.Args[0].CheckArithmetic()
	case f.readsCell() && e.Args[0].Kind != Column:
		return e.Misuse("takes a column")
	case e.Kind == Text:
		return e.Mistake(`text in quotes can only be compared with a column, as in region == "north"; a column's name goes in backticks`)
	case e.Is("c"), e.Is("seq"):
		return e.Mistake("%s() can only list knots, breaks or the values after %%in%%", e.Name)
	case e.Is(bind), e.Is(trials), e.Is(weights):
		return e.Misuse("stands only to the left of the ~")
	case e.Kind == Dot, e.isOperator(":"), e.Kind == Call && f.one == nil && f.pair == nil && !e.Is("ifelse") && !f.readsCell():
		return e.Mistake("%s is not one number for each row, so it cannot stand here; make it a term of its own", e)
	}
	for _, arg := range e.Args {
		if err := arg.CheckArithmetic(); err != nil {
			return err
		}
	}
	return nil
}

// Evaluate computes e, which has passed CheckArithmetic, for n rows. The result may
// be a column itself, so it must not be changed, and may hold NaN or infinities.
func (e *Expr) Evaluate(n int, source Source) []float64 {
	switch {
	case e.Kind == Column:
		return source.Numbers(e.Name)
	case e.Kind == Number:
		return slices.Repeat([]float64{e.Value}, n)
	case e.Kind == Group:
		return e.Args[0].Evaluate(n, source)
	case e.textColumn() != nil:
		return eachCell(source, e.textColumn().Name, e.test)
	case e.function().readsCell():
		return eachCell(source, e.Args[0].Name, functions[e.Name].reader)
	case e.equatesColumns():
		return e.equate(source)
	case e.isOperator("%in%"):
		members, _ := e.Args[1].Constants() // checked already
		return each(e.Args[0].Evaluate(n, source), func(v float64) float64 { return truth(slices.Contains(members, v)) })
	}
	var args [][]float64
	for _, arg := range e.arguments() {
		args = append(args, arg.Evaluate(n, source))
	}
	pair := functions[e.Name].pair
	switch {
	case e.Is("ifelse"):
		return choose(args[0], args[1], args[2])
	case e.Kind == Call && len(args) == 1:
		return each(args[0], functions[e.Name].one)
	case e.Kind == Operator:
		if pair = operators[e.Name]; len(args) == 1 {
			args = [][]float64{make([]float64, n), args[0]}
		} else if e.Name[0] == '%' && source != nil && source.RoundsQuotients() {
			pair = roundedOperators[e.Name]
		}
	}
	out := slices.Clone(args[0])
	for _, arg := range args[1:] {
		for i, v := range arg {
			out[i] = pair(out[i], v)
		}
	}
	return out
}

func each(values []float64, f func(float64) float64) []float64 {
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = f(v)
	}
	return out
}

func choose(test, yes, no []float64) []float64 {
	out := slices.Clone(yes)
	for i, t := range test {
		if t == 0 {
			out[i] = no[i]
		} else if math.IsNaN(t) {
			out[i] = t
		}
	}
	return out
}

// CheckCondition refuses what is not true or false for each row. A bare column may hold either.
func (e *Expr) CheckCondition() error {
	switch {
	case e.Kind == Group:
		return e.Args[0].CheckCondition()
	case e.Kind == Column, e.Kind == Number && e.Name == "TRUE", e.Is("is.na"), e.IsLogical():
		return e.CheckArithmetic()
	}
	return e.Mistake(`%s is not a condition; write one such as age >= 18 & region != "north"`, e)
}
