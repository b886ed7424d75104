package gevmodel

// This file defines a table of observations and checks it.

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// Rows is a batch of observations, by column. Every slice that is not nil has one
// element for each row.
type Rows struct {
	// Events and NonEvents count the outcomes seen at each row. A single
	// observation has 1 in one of them, grouped trials have both, and a frequency
	// weight multiplies both. They need not be whole numbers.
	Events, NonEvents []float64

	Columns [][]float64 // numeric predictors
	Factors []Factor    // categorical predictors

	Offset   []float64 // added to η; may be nil
	Exposure []float64 // multiplies the hazard, so that P = 1 − (1 − p)^E; may be nil
}

// Factor is a categorical predictor. It stands for one column for each level
// after the first, without the memory or the time that those would cost.
type Factor struct {
	Levels int
	Codes  []uint16  // each row's level; level 0 is the baseline, with no slope
	Values []float64 // what multiplies the level's slope; nil means 1
}

// Value returns what a row holds in its level's column.
func (f Factor) Value(row int) float64 {
	if f.Values == nil {
		return 1
	}
	return f.Values[row]
}

// Len returns the number of rows.
func (r *Rows) Len() int { return len(r.Events) }

// Slopes returns the number of coefficients besides the intercept.
func (r *Rows) Slopes() int {
	n := len(r.Columns)
	for _, f := range r.Factors {
		n += f.Levels - 1
	}
	return n
}

func (r *Rows) sameLayout(other *Rows) bool {
	return len(r.Columns) == len(other.Columns) &&
		(r.Offset == nil) == (other.Offset == nil) && (r.Exposure == nil) == (other.Exposure == nil) &&
		slices.EqualFunc(r.Factors, other.Factors, func(a, b Factor) bool {
			return a.Levels == b.Levels && (a.Values == nil) == (b.Values == nil)
		})
}

func (r *Rows) check() error {
	var failure error
	column := func(name string, values []float64, least float64) {
		if len(values) != r.Len() {
			failure = fmt.Errorf("%s has %d values for %d rows", name, len(values), r.Len())
		}
		if vec.Dot(values, values) <= math.MaxFloat64 { // then all are finite
			if least == -math.MaxFloat64 {
				return
			} else if low, _ := vec.Range(values); low >= least {
				return
			}
		}
		if i := slices.IndexFunc(values, func(v float64) bool { return !(v >= least && v <= math.MaxFloat64) }); i >= 0 {
			failure = fmt.Errorf("%s[%d] is %v", name, i, values[i])
		}
	}
	optional := func(name string, values []float64, least float64) {
		if values != nil {
			column(name, values, least)
		}
	}
	column("Events", r.Events, 0)
	column("NonEvents", r.NonEvents, 0)
	optional("Offset", r.Offset, -math.MaxFloat64)
	optional("Exposure", r.Exposure, 0)
	for j, values := range r.Columns {
		column(fmt.Sprintf("Columns[%d]", j), values, -math.MaxFloat64)
	}
	for j, f := range r.Factors {
		optional(fmt.Sprintf("Factors[%d].Values", j), f.Values, -math.MaxFloat64)
		if f.Levels < 1 || len(f.Codes) != r.Len() || r.Len() > 0 && int(slices.Max(f.Codes)) >= f.Levels {
			failure = fmt.Errorf("factor %d needs one code below %d for each row", j, f.Levels)
		}
	}
	if failure != nil {
		return failure
	}
	for i, exposure := range r.Exposure {
		if exposure == 0 && r.Events[i] > 0 {
			return errors.New("a row with no exposure has an event")
		}
	}
	return nil
}
