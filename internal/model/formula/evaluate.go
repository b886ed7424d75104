package formula

// This file computes the arithmetic inside a term or a condition. True is 1, false
// is 0, and NaN is R's NA: it spreads, unless the other side of & or | settles the answer.

import (
	"math"
	"slices"
	"strings"
)

// Source gives the cells of some rows.
type Source interface {
	// Numbers has NaN where a cell is missing.
	Numbers(column string) []float64
	// Texts has code 0 where a cell is missing. With byValue, 1 and 1.0 have the same text.
	Texts(column string, byValue bool) (codes []uint16, texts []string)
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
	"%/%": func(a, b float64) float64 { return math.Floor(a / b) },
	"%%":  func(a, b float64) float64 { return a - b*math.Floor(a/b) },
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

func (e *Expr) isOperator(name string) bool { return e.Kind == Operator && e.Name == name }

func (e *Expr) compares() bool {
	return e.Kind == Operator && precedence[e.Name] == comparisonPrecedence
}

// members lists the right side of %in%.
func (e *Expr) members() []*Expr {
	if right := e.Args[1]; right.Is("c") {
		return right.Args
	}
	return e.Args[1:]
}

// textColumn returns the column that e compares with quoted text, if it does.
func (e *Expr) textColumn() *Expr {
	switch {
	case e.isOperator("%in%") && e.members()[0].Kind == Text, e.compares() && e.Args[1].Kind == Text:
		return e.Args[0]
	case e.compares() && e.Args[0].Kind == Text:
		return e.Args[1]
	}
	return nil
}

// equatesColumns reports whether e is == or != between two columns, which may hold text.
func (e *Expr) equatesColumns() bool {
	return (e.isOperator("==") || e.isOperator("!=")) && e.Args[0].Kind == Column && e.Args[1].Kind == Column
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

// Jumps reports whether e's value can jump as the column changes.
func (e *Expr) Jumps(column string) bool {
	steps := e.Is(Factor) || e.Is(Cut) || e.Is(Lump) || e.Is("floor") ||
		e.Kind == Operator && (precedence[e.Name] <= comparisonPrecedence || e.Name[0] == '%')
	return steps && slices.Contains(e.Columns(), column) || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Jumps(column) })
}

// CheckArithmetic refuses an expression that Evaluate cannot compute.
func (e *Expr) CheckArithmetic() error {
	f := functions[e.Name]
	switch column := e.textColumn(); {
	case column != nil && column.Kind != Column:
		return column.Mistake("only a column can be compared with text in quotes")
	case e.isOperator("%in%") && slices.ContainsFunc(e.members(), func(m *Expr) bool { return (m.Kind == Text) != (column != nil) }):
		return e.Args[1].Mistake("%%in%% needs all numbers or all quoted text, as in x %%in%% c(1, 2)")
	case column != nil:
		return nil
	case e.isOperator("%in%"):
		if _, err := e.Args[1].Constants(); err != nil {
			return err
		}
		return e.Args[0].CheckArithmetic()
	case e.Is("is.na") && e.Args[0].Kind != Column:
		return e.Misuse("takes a column")
	case e.Kind == Text:
		return e.Mistake(`text in quotes can only be compared with a column, as in region == "north"; a column's name goes in backticks`)
	case e.Is("c"), e.Is("seq"):
		return e.Mistake("%s() can only list knots, breaks or the values after %%in%%", e.Name)
	case e.Kind == Dot, e.isOperator(":"), e.Kind == Call && f.one == nil && f.pair == nil && !e.Is("ifelse") && !e.Is("is.na"):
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
	case e.textColumn() != nil || e.Is("is.na"):
		return e.testText(source)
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

// testText answers once for each distinct cell. Text is ordered by its bytes, which suits dates such as 2013-06-01.
func (e *Expr) testText(source Source) []float64 {
	codes, texts := source.Texts(e.Columns()[0], false)
	answers := make([]float64, len(texts))
	for code, text := range texts {
		switch {
		case e.Is("is.na"):
			answers[code] = truth(code == 0)
		case e.isOperator("%in%"):
			answers[code] = truth(code > 0 && slices.ContainsFunc(e.members(), func(m *Expr) bool { return m.Name == text }))
		case code == 0:
			answers[code] = math.NaN()
		case e.Args[0].Kind == Text:
			answers[code] = operators[e.Name](float64(strings.Compare(e.Args[0].Name, text)), 0)
		default:
			answers[code] = operators[e.Name](float64(strings.Compare(text, e.Args[1].Name)), 0)
		}
	}
	out := make([]float64, len(codes))
	for i, code := range codes {
		out[i] = answers[code]
	}
	return out
}

func (e *Expr) equate(source Source) []float64 {
	left, leftTexts := source.Texts(e.Args[0].Name, true)
	right, rightTexts := source.Texts(e.Args[1].Name, true)
	out := make([]float64, len(left))
	for i := range out {
		if out[i] = truth((leftTexts[left[i]] == rightTexts[right[i]]) == (e.Name == "==")); left[i] == 0 || right[i] == 0 {
			out[i] = math.NaN()
		}
	}
	return out
}

// CheckCondition refuses what is not true or false for each row. A bare column may hold either.
func (e *Expr) CheckCondition() error {
	switch {
	case e.Kind == Group:
		return e.Args[0].CheckCondition()
	case e.Kind == Column, e.Kind == Number && e.Name == "TRUE", e.Is("is.na"), e.isOperator("%in%"),
		e.Kind == Operator && (e.Name == "!" || precedence[e.Name] <= comparisonPrecedence):
		return e.CheckArithmetic()
	}
	return e.Mistake(`%s is not a condition; write one such as age >= 18 & region != "north"`, e)
}
