package formula

// This file lists the functions, and matches a call's arguments to their parameters.

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/data/calendar"
	"github.com/gevreg/gevreg/internal/data/table"
)

// The functions that make a whole term, and that Evaluate does not compute.
const (
	Factor  = "factor"
	Relevel = "relevel"
	Offset  = "offset"
	Cut     = "cut"
	Lump    = "lump"
	Poly    = "poly"
	Spline  = "ns"
	Scale   = "scale"
)

// AsNumeric takes a label's digits, or a date's days since 1970, as a number.
const AsNumeric = "as.numeric"

// The functions that stand only to the left of the ~.
const (
	bind    = "cbind"
	trials  = "trials"
	weights = "weights"
)

type function struct {
	// parameters are in R's order. Those of a variadic function are all like its last.
	parameters []string
	required   int
	variadic   bool
	example    string
	// jumps says that it is not continuous.
	jumps bool
	// one computes a function of one number; pair folds two or more; reader takes a column's cells.
	one    func(float64) float64
	pair   func(a, b float64) float64
	reader func(table.Type) cellReader
}

// function is the zero value for anything but a call, as a column can have a function's name.
func (e *Expr) function() function {
	if e.Kind != Call {
		return function{}
	}
	return functions[e.Name]
}

func (f function) readsCell() bool { return f.reader != nil }

func unary(name string, f func(float64) float64) function {
	return function{parameters: []string{"x"}, required: 1, example: name + "(x)", one: f}
}

func stepped(name string, f func(float64) float64) function {
	steps := unary(name, f)
	steps.jumps = true
	return steps
}

func ofCell(name string, reader func(table.Type) cellReader) function {
	f := stepped(name, nil)
	f.reader = reader
	return f
}

func same(v float64) float64 { return v }

func sign(v float64) float64 {
	if v == 0 || math.IsNaN(v) {
		return v
	}
	return math.Copysign(1, v)
}

var functions = map[string]function{
	Factor: stepped(Factor, nil), Offset: unary(Offset, nil), trials: unary(trials, nil), weights: unary(weights, nil),
	"I": unary("I", same), AsNumeric: unary(AsNumeric, same), "abs": unary("abs", math.Abs), "exp": unary("exp", math.Exp),
	"log1p": unary("log1p", math.Log1p), "log2": unary("log2", math.Log2), "log10": unary("log10", math.Log10),
	"sqrt": unary("sqrt", math.Sqrt), "sin": unary("sin", math.Sin), "cos": unary("cos", math.Cos),
	"floor": stepped("floor", math.Floor), "ceiling": stepped("ceiling", math.Ceil), "round": stepped("round", math.RoundToEven),
	"as.integer": stepped("as.integer", math.Trunc), "sign": stepped("sign", sign),

	"is.na":   ofCell("is.na", isMissing),
	"year":    ofCell("year", datePart(func(d calendar.Date) (int, bool) { return d.Year(), true })),
	"month":   ofCell("month", datePart(func(d calendar.Date) (int, bool) { return int(d.Month()), true })),
	"weekday": ofCell("weekday", datePart(func(d calendar.Date) (int, bool) { return 1 + (int(d.Weekday())+6)%7, !d.MonthOnly })), // from Monday, as in ISO 8601
	"log": {
		parameters: []string{"x", "base"}, required: 1, example: "log(x)",
		one: math.Log, pair: func(x, base float64) float64 { return math.Log(x) / math.Log(base) },
	},
	"pmin":   {required: 2, variadic: true, example: "pmin(x, 100)", pair: math.Min},
	"pmax":   {required: 2, variadic: true, example: "pmax(x, 0)", pair: math.Max},
	"ifelse": {parameters: []string{"test", "yes", "no"}, required: 3, example: "ifelse(x < 0, 0, x)"},
	"c":      {required: 1, variadic: true, example: "c(10, 20, 50)"},
	"seq":    {parameters: []string{"from", "to", "by"}, required: 3, example: "seq(0, 100, 10)"},
	bind:     {parameters: []string{"events", "others"}, required: 2, example: "cbind(events, trials - events) ~ x"},
	Cut:      {parameters: []string{"x", "breaks", "include.lowest", "right"}, required: 2, jumps: true, example: "cut(x, 5) or cut(x, c(-Inf, 30, 60, Inf))"},
	Lump:     {parameters: []string{"x", "n", "prop", "min"}, required: 1, jumps: true, example: "lump(x, 10), lump(x, prop = 0.01) or lump(x, min = 50)"},
	Relevel:  {parameters: []string{"x", "ref"}, required: 2, jumps: true, example: `relevel(region, ref = "north")`},
	Poly:     {parameters: []string{"x", "degree", "raw"}, required: 2, example: "poly(x, 2)"},
	Spline:   {parameters: []string{"x", "df", "knots", "Boundary.knots"}, required: 1, example: "ns(x, 4) or ns(x, knots = c(30, 60))"},
	Scale:    {parameters: []string{"x", "center", "scale"}, required: 1, example: "scale(x) or scale(x, scale = FALSE)"},
}

func functionNames() string {
	return strings.Join(slices.Sorted(maps.Keys(functions)), "(), ") + "()"
}

// Misuse returns a mistake in a call's arguments, with an example of the right form.
func (e *Expr) Misuse(problem string) error { return e.Mistake("%s", e.misuse(problem)) }

func (e *Expr) misuse(problem string) string {
	return fmt.Sprintf("%s() %s, as in %s", e.Name, problem, functions[e.Name].example)
}

// checkArguments returns what is wrong with a call, if anything.
func (e *Expr) checkArguments() string {
	f, seen := functions[e.Name], map[string]bool{}
	for _, arg := range e.Args {
		switch {
		case arg.Key == "":
		case otherArguments[e.Name+" "+arg.Key] != "":
			return e.equivalent(fmt.Sprintf("%s() has no argument %s", e.Name, arg.Key), otherArguments[e.Name+" "+arg.Key])
		case !slices.Contains(f.parameters, arg.Key) && len(f.parameters) > 1:
			return fmt.Sprintf("%s() has no argument %s; it has %s. To compare, write ==", e.Name, arg.Key, strings.Join(f.parameters, ", "))
		case len(f.parameters) <= 1:
			return "write == to compare two values"
		case seen[arg.Key]:
			return fmt.Sprintf("%s() is given %s twice", e.Name, arg.Key)
		}
		seen[arg.Key] = true
	}
	switch {
	case len(e.Args) > len(f.parameters) && !f.variadic:
		return e.misuse("takes fewer arguments")
	case len(e.Args) < f.required, !f.variadic && slices.ContainsFunc(f.parameters[:f.required], func(p string) bool { return e.Arg(p) == nil }):
		return e.misuse("needs more arguments")
	}
	return ""
}

// Arg returns a call's argument for a parameter, or nil. As in R, names are matched first, and then places.
func (e *Expr) Arg(parameter string) *Expr {
	unnamed := slices.DeleteFunc(slices.Clone(e.Args), func(arg *Expr) bool { return arg.Key != "" })
	for _, p := range functions[e.Name].parameters {
		var arg *Expr
		if i := slices.IndexFunc(e.Args, func(arg *Expr) bool { return arg.Key == p }); i >= 0 {
			arg = e.Args[i]
		} else if len(unnamed) > 0 {
			arg, unnamed = unnamed[0], unnamed[1:]
		}
		if p == parameter {
			return arg
		}
	}
	return nil
}

// arguments lists a call's arguments in the order of its parameters, or an operator's sides.
func (e *Expr) arguments() (args []*Expr) {
	if e.Kind != Call || functions[e.Name].variadic {
		return e.Args
	}
	for _, p := range functions[e.Name].parameters[:len(e.Args)] {
		args = append(args, e.Arg(p))
	}
	return args
}

// longestList bounds what seq() can make.
const longestList = 1000

// Constants computes a number, a c(), a seq() or a range such as 1:5, which must use no column.
func (e *Expr) Constants() (values []float64, err error) {
	if len(e.Columns()) > 0 {
		return nil, e.Mistake("%s must be numbers, not columns", e)
	}
	if e.isOperator(":") {
		return (&Expr{Kind: Call, Name: "seq", At: e.At, Args: append(e.Args[:2:2], &Expr{Kind: Number, Value: 1})}).Constants()
	}
	if !e.Is("c") && !e.Is("seq") {
		if err := e.CheckArithmetic(); err != nil {
			return nil, err
		}
		if values = e.Evaluate(1, nil); math.IsNaN(values[0]) {
			return nil, e.Mistake("%s is not a number", e)
		}
		return values, nil
	}
	for _, arg := range e.arguments() {
		more, err := arg.Constants()
		if err != nil {
			return nil, err
		}
		values = append(values, more...)
	}
	if e.Is("c") {
		return values, nil
	}
	from, by := values[0], values[2]
	steps := math.Floor((values[1]-from)/by + 1e-10)
	if len(values) != 3 || !(steps >= 0 && steps < longestList) || math.IsInf(by, 0) {
		return nil, e.Misuse(fmt.Sprintf("must give 1 to %d numbers", longestList))
	}
	values = make([]float64, int(steps)+1)
	for i := range values {
		values[i] = from + float64(i)*by
	}
	return values, nil
}

// Options yields the arguments that a call was given besides its first, by parameter.
func (e *Expr) Options() iter.Seq2[string, *Expr] {
	return func(yield func(string, *Expr) bool) {
		for _, p := range functions[e.Name].parameters[1:] {
			if arg := e.Arg(p); arg != nil && !yield(p, arg) {
				return
			}
		}
	}
}
