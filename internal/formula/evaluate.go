package formula

// This file computes the arithmetic inside a term.

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// The functions that mark a whole term, and compute nothing.
const (
	Factor = "factor"
	Offset = "offset"
)

type function struct {
	arguments int
	apply     func(a, b float64) float64 // nil for a mark
}

func unary(f func(float64) float64) function {
	return function{1, func(a, _ float64) float64 { return f(a) }}
}

var functions = map[string]function{
	Factor: {arguments: 1}, Offset: {arguments: 1},
	"I":   unary(func(v float64) float64 { return v }),
	"log": unary(math.Log), "log1p": unary(math.Log1p), "sqrt": unary(math.Sqrt),
	"pmin": {2, math.Min}, "pmax": {2, math.Max},
}

func functionNames() string {
	return strings.Join(slices.Sorted(maps.Keys(functions)), "(), ") + "()"
}

var operators = map[string]func(a, b float64) float64{
	"+": func(a, b float64) float64 { return a + b },
	"-": func(a, b float64) float64 { return a - b },
	"*": func(a, b float64) float64 { return a * b },
	"/": func(a, b float64) float64 { return a / b },
	"^": math.Pow,
}

// CheckArithmetic refuses an expression that Evaluate cannot compute.
func (e *Expr) CheckArithmetic() error {
	return e.Walk(func(part *Expr) error {
		if part.Kind == Dot || part.Kind == Operator && operators[part.Name] == nil || part.Kind == Call && functions[part.Name].apply == nil {
			return fmt.Errorf("in the formula, %s cannot stand inside a function or as the outcome; make it a term of its own", part)
		}
		return nil
	})
}

// Evaluate computes e for n rows, given the values of each column. The result may
// be a column itself, so it must not be changed, and may hold NaN or infinities.
func (e *Expr) Evaluate(n int, column func(name string) []float64) []float64 {
	switch e.Kind {
	case Column:
		return column(e.Name)
	case Number:
		return slices.Repeat([]float64{e.Value}, n)
	case Group:
		return e.Args[0].Evaluate(n, column)
	default:
	}
	a := e.Args[0].Evaluate(n, column)
	b := a
	if len(e.Args) == 2 {
		b = e.Args[1].Evaluate(n, column)
	}
	apply := functions[e.Name].apply
	if e.Kind == Operator {
		if apply = operators[e.Name]; len(e.Args) == 1 {
			a = make([]float64, n)
		}
	}
	out := make([]float64, n)
	for i := range out {
		out[i] = apply(a[i], b[i])
	}
	return out
}
