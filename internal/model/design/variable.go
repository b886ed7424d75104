package design

// This file defines a variable, and reads the calls that shape it.

import (
	"fmt"
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/model/basis"
	"github.com/gevreg/gevreg/internal/model/formula"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// Variable is a column, or something computed from columns.
type Variable struct {
	Expr *formula.Expr `json:"expression"`
	// Levels, with the baseline first, make the variable categorical.
	Levels []string `json:"levels,omitempty"`
	// Shares gives each level's part of the fitted observations, or of the population's under down-sampling.
	// A fit of format version 2 lacks them for a variable that stands only in products.
	Shares []float64 `json:"shares,omitempty"`
	// ByValue says that the levels are numbers, so 1 and 1.0 are the same one.
	ByValue bool `json:"by_value,omitempty"`
	// Logical says that it is a comparison, with the levels FALSE and TRUE.
	Logical bool `json:"logical,omitempty"`
	// Other is the level of every value that lump() did not keep.
	Other string `json:"other,omitempty"`
	// Fill, or FillLevel, stands in for a missing value if the spec KeepsMissing.
	Fill      *float64 `json:"fill,omitempty"`
	FillLevel string   `json:"fill_level,omitempty"`

	// What cut(), ns(), poly() or scale() learnt from the rows that were fitted.
	Intervals  *basis.Intervals  `json:"intervals,omitempty"`
	Spline     *basis.Spline     `json:"spline,omitempty"`
	Polynomial *basis.Polynomial `json:"polynomial,omitempty"`
	Scaling    *basis.Scaling    `json:"scaling,omitempty"`
}

// shaping lists the calls around a variable's source, from the outside in.
func (v Variable) shaping() (calls []*formula.Expr, source *formula.Expr) {
	source = v.Expr
	for source.Is(formula.Factor) || source.Is(formula.Relevel) || source.Is(formula.Lump) || source.Is(formula.Cut) {
		calls, source = append(calls, source), source.Arg("x")
		if calls[len(calls)-1].Is(formula.Cut) {
			return calls, source
		}
	}
	if calls == nil && (source.Is(formula.Spline) || source.Is(formula.Poly) || source.Is(formula.Scale)) {
		return []*formula.Expr{source}, source.Arg("x")
	}
	return calls, source
}

// source is the expression that gives each row's value, before any shaping.
func (v Variable) source() *formula.Expr {
	_, source := v.shaping()
	return source
}

// call returns the shaping call of a function, or nil.
func (v Variable) call(function string) *formula.Expr {
	calls, _ := v.shaping()
	if i := slices.IndexFunc(calls, func(e *formula.Expr) bool { return e.Is(function) }); i >= 0 {
		return calls[i]
	}
	return nil
}

// needsNumbers reports whether the variable is a cut(), an ns(), a poly() or a scale().
func (v Variable) needsNumbers() bool {
	return v.Expr.Is(formula.Spline) || v.Expr.Is(formula.Poly) || v.Expr.Is(formula.Scale) || v.call(formula.Cut) != nil
}

// groupsCells reports whether the formula makes a level of each distinct value, even of numbers.
func (v Variable) groupsCells() bool {
	return (v.Logical || v.Expr.Is(formula.Factor) || v.Expr.Is(formula.Relevel) || v.Expr.Is(formula.Lump)) && !v.needsNumbers()
}

// LevelName names a level's indicator, as in region[north].
func (v Variable) LevelName(level string) string { return v.source().Label() + "[" + level + "]" }

// parts counts the columns of a numeric variable.
func (v Variable) parts() int {
	switch {
	case v.Spline != nil:
		return v.Spline.Width()
	case v.Polynomial != nil:
		return v.Polynomial.Width()
	}
	return 1
}

func (v Variable) partName(part int) string {
	if v.Spline == nil && v.Polynomial == nil {
		return v.Expr.Label()
	}
	return fmt.Sprintf("%s[%d]", v.Expr.Label(), part+1)
}

func (v Variable) columns(values []float64) [][]float64 {
	switch {
	case v.Spline != nil:
		return v.Spline.Columns(values)
	case v.Polynomial != nil:
		return v.Polynomial.Columns(values)
	case v.Scaling != nil:
		return [][]float64{v.Scaling.Column(values)}
	}
	return [][]float64{values}
}

// valid reports whether a stored variable can be encoded.
func (v Variable) valid() bool {
	return v.Expr != nil && (v.Levels == nil || len(v.Levels) > 0 && len(v.Levels) <= MostLevels+1) && (v.FillLevel == "" || slices.Contains(v.Levels, v.FillLevel)) &&
		(v.Other == "" || slices.Contains(v.Levels, v.Other)) && (v.Shares == nil || len(v.Shares) == len(v.Levels)) &&
		(v.Intervals != nil) == (v.call(formula.Cut) != nil) && (v.Intervals == nil || v.Intervals.Valid() && v.Levels != nil) &&
		(v.Spline != nil) == v.Expr.Is(formula.Spline) && (v.Spline == nil || v.Spline.Valid() && v.Spline.Width() <= mostKnots+1) &&
		(v.Polynomial != nil) == v.Expr.Is(formula.Poly) && (v.Polynomial == nil || v.Polynomial.Valid()) &&
		(v.Scaling != nil) == v.Expr.Is(formula.Scale) && (v.Scaling == nil || v.Scaling.Valid())
}

// Limits on the shaping calls.
const (
	mostKnots  = 99
	mostDegree = 10
)

// options holds the arguments of a variable's shaping calls, by their names in R.
type options map[string][]float64

func (o options) flag(name string, usual bool) bool {
	if o[name] == nil {
		return usual
	}
	return o[name][0] != 0
}

func whole(values []float64, low, high float64) bool {
	return len(values) == 1 && values[0] == math.Trunc(values[0]) && values[0] >= low && values[0] <= high
}

// options computes the arguments, and checks all that can be known without the rows.
func (v Variable) options() (options, error) {
	o := options{}
	calls, _ := v.shaping()
	for _, call := range calls {
		if !call.Is(formula.Factor) && v.call(call.Name) != call {
			return nil, call.Mistake("%s() cannot stand inside another", call.Name)
		}
		for name, arg := range call.Options() {
			if arg.Kind == formula.Text && call.Is(formula.Relevel) {
				continue
			}
			var err error
			if o[name], err = arg.Constants(); err != nil {
				return nil, err
			}
		}
		if problem := o.problem(call); problem != "" {
			return nil, call.Misuse(problem)
		}
	}
	return o, nil
}

func (o options) problem(call *formula.Expr) string {
	breaks, ends := o["breaks"], o["Boundary.knots"]
	switch call.Name {
	case formula.Poly:
		if !whole(o["degree"], 1, mostDegree) {
			return fmt.Sprintf("needs a degree from 1 to %d", mostDegree)
		}
	case formula.Spline:
		switch {
		case (o["df"] == nil) == (o["knots"] == nil):
			return "needs either df or knots"
		case o["df"] != nil && !whole(o["df"], 1, mostKnots+1):
			return fmt.Sprintf("needs a df from 1 to %d", mostKnots+1)
		case len(o["knots"]) > mostKnots || !vec.AllFinite(o["knots"]):
			return fmt.Sprintf("takes up to %d finite knots", mostKnots)
		case ends != nil && (len(ends) != 2 || !vec.AllFinite(ends) || ends[0] >= ends[1]):
			return "needs a low and a high number for Boundary.knots, or none"
		}
	case formula.Cut:
		if !whole(breaks, 2, MostLevels) && (len(breaks) > MostLevels+1 || !(&basis.Intervals{Breaks: basis.GivenBreaks(breaks)}).Valid()) {
			return fmt.Sprintf("needs from 2 to %d intervals, or their breaks with none repeated", MostLevels)
		}
	case formula.Relevel:
		if o["ref"] != nil && !whole(o["ref"], 1, MostLevels) {
			return "needs a level in quotes, or its place among the levels"
		}
	case formula.Scale:
		if len(o["center"]) > 1 || len(o["scale"]) > 1 {
			return "takes TRUE, FALSE or one number for each of center and scale"
		}
	case formula.Lump:
		prop, least := o["prop"], o["min"]
		if len(call.Args) != 2 || !whole(o["n"], 1, MostLevels-1) && (len(prop) != 1 || prop[0] <= 0 || prop[0] >= 1) && (len(least) != 1 || least[0] <= 0) {
			return fmt.Sprintf("needs a number of levels to keep, up to %d, or their least share or count", MostLevels-1)
		}
	}
	return ""
}
