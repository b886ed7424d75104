package stray

// This file compares fits with and without a column's strays, and words the outcome.

import (
	"fmt"
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Column is a column that has strays.
type Column struct {
	Name   string  `json:"name"`
	Values []Value `json:"values"`
}

// Find returns the cell's stray value, if it is one.
func (c Column) Find(cell float64) (Value, bool) {
	if i := slices.IndexFunc(c.Values, func(v Value) bool { return v.Value == cell }); i >= 0 {
		return c.Values[i], true
	}
	return Value{}, false
}

// Describe gives the values and their counts.
func (c Column) Describe() string {
	var parts []string
	for _, v := range c.Values {
		parts = append(parts, table.FormatNumber(v.Value)+" in "+words.Count(v.Cells, "row"))
	}
	return fmt.Sprintf("%s holds %s, far from all its other values", c.Name, words.List(parts))
}

// Advice names the flag that treats the values as missing.
func (c Column) Advice() string {
	var marks []string
	for _, v := range c.Values {
		marks = append(marks, table.FormatNumber(v.Value))
	}
	return "If that stands for a missing cell, add " + table.MissingFlag(c.Name, marks...)
}

// Estimate is a coefficient that the column has a part in.
type Estimate struct {
	Name string
	// With and Without are its values with the strays' rows and without them, each with its sd.
	With, WithSD, Without, WithoutSD float64
}

// NewEstimate reads an element of θ from two fits, whose variances are too small by the factor noise.
func NewEstimate(name string, index int, with, without gevmodel.Mode, noise float64) Estimate {
	sd := func(m gevmodel.Mode) float64 { return math.Sqrt(noise * m.Covariance.At(index, index)) }
	return Estimate{name, with.Theta[index], sd(with), without.Theta[index], sd(without)}
}

const (
	// decisive is the shift, in sds, that takes an estimate out of the 95% interval that the other rows give.
	decisive = 2
	// narrowing is the ratio of sds at which an interval rests mainly on the strays.
	narrowing = 2
)

// Judge words what the strays do. They fail a fit if they move any of the estimates.
func (c Column) Judge(estimates []Estimate) (text string, fails bool) {
	var worst, narrowed *Estimate
	shift := func(e *Estimate) float64 { return math.Abs(e.With-e.Without) / e.WithoutSD }
	for i := range estimates {
		e := &estimates[i]
		if shift(e) > decisive && (worst == nil || shift(e) > shift(worst)) {
			worst = e
		}
		if e.WithoutSD > narrowing*e.WithSD {
			narrowed = e
		}
	}
	switch {
	case worst != nil:
		return fmt.Sprintf("%s, and that decides the estimate of %s: a quick fit gives %.2g with those rows, and %.2g without. %s; if it is real, cap the column with pmin() or pmax().",
			c.Describe(), worst.Name, worst.With, worst.Without, c.Advice()), true
	case narrowed != nil:
		return fmt.Sprintf("%s. The other rows give much the same estimate of %s, but with an interval %s times as wide. %s.",
			c.Describe(), narrowed.Name, words.Number(math.Round(narrowed.WithoutSD/narrowed.WithSD)), c.Advice()), false
	}
	return fmt.Sprintf("%s. That does not move its slope. %s.", c.Describe(), c.Advice()), false
}
