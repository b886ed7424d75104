package stray

// This file compares fits with and without a column's strays, and words the outcome.

import (
	"fmt"
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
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

// Notice gives the values and their counts, and then what is said of them.
func (c Column) Notice(format string, args ...any) *notice.Notice {
	var marks, parts []string
	for _, v := range c.Values {
		mark := table.FormatNumber(v.Value)
		marks, parts = append(marks, mark), append(parts, mark+" in "+words.Count(v.Cells, "row"))
	}
	return notice.New(Found, "%s holds %s, far from all its other values%s", c.Name, words.List(parts), fmt.Sprintf(format, args...)).In(c.Name).With(marks...)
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
func (c Column) Judge(estimates []Estimate) (notice.Kind, *notice.Notice) {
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
		return notice.Failure, c.Notice(", and that decides the estimate of %s: a quick fit gives %.2g with those rows, and %.2g without. If the value is real, cap the column with pmin() or pmax().",
			worst.Name, worst.With, worst.Without)
	case narrowed != nil:
		return notice.Note, c.Notice(". The other rows give much the same estimate of %s, but with an interval %s times as wide.",
			narrowed.Name, words.Number(math.Round(narrowed.WithoutSD/narrowed.WithSD)))
	}
	return notice.Note, c.Notice(". That does not move its slope.")
}
