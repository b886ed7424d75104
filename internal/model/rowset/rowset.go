// Package rowset gathers, selects and tallies encoded rows.
package rowset

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// predictors lists every slice of numbers but the outcome's counts.
func predictors(r *gevmodel.Rows) []*[]float64 {
	all := []*[]float64{&r.Offset, &r.Exposure}
	for j := range r.Columns {
		all = append(all, &r.Columns[j])
	}
	for j := range r.Factors {
		all = append(all, &r.Factors[j].Values)
	}
	return all
}

func numbers(r *gevmodel.Rows) []*[]float64 { return append(predictors(r), &r.Events, &r.NonEvents) }

// Append adds the rows of from to those of to, which may be the zero value.
func Append(to, from *gevmodel.Rows) {
	if from.Len() == 0 {
		return
	}
	if to.Len() == 0 {
		to.Columns, to.Factors = make([][]float64, len(from.Columns)), make([]gevmodel.Factor, len(from.Factors))
	}
	into := numbers(to)
	for k, values := range numbers(from) {
		*into[k] = append(*into[k], *values...)
	}
	for j, f := range from.Factors {
		to.Factors[j].Levels, to.Factors[j].Codes = f.Levels, append(to.Factors[j].Codes, f.Codes...)
	}
}

// Take returns a copy of the given rows.
func Take(from *gevmodel.Rows, rows []int) *gevmodel.Rows {
	to := &gevmodel.Rows{Columns: make([][]float64, len(from.Columns)), Factors: make([]gevmodel.Factor, len(from.Factors))}
	into := numbers(to)
	for k, values := range numbers(from) {
		*into[k] = table.Pick(*values, rows)
	}
	for j, f := range from.Factors {
		to.Factors[j].Levels, to.Factors[j].Codes = f.Levels, table.Pick(f.Codes, rows)
	}
	return to
}

// Slice returns a run of the rows, which shares their memory.
func Slice(from *gevmodel.Rows, start, end int) *gevmodel.Rows {
	to := *from
	to.Columns, to.Factors = slices.Clone(from.Columns), slices.Clone(from.Factors)
	for _, values := range numbers(&to) {
		if *values != nil {
			*values = (*values)[start:end]
		}
	}
	for j := range to.Factors {
		to.Factors[j].Codes = to.Factors[j].Codes[start:end]
	}
	return &to
}

// Set gives rows the method that a priority sample needs.
type Set struct{ *gevmodel.Rows }

// Take returns a copy of the given rows.
func (s Set) Take(rows []int) Set { return Set{Take(s.Rows, rows)} }

// Inflated returns the rows, sharing their predictors, with each row's counts divided
// by its chance of having been sampled. An infinite chance leaves a row out.
func Inflated(rows *gevmodel.Rows, chances []float64) *gevmodel.Rows {
	inflated := *rows
	inflated.Events = floats.DivTo(make([]float64, len(chances)), rows.Events, chances)
	inflated.NonEvents = floats.DivTo(make([]float64, len(chances)), rows.NonEvents, chances)
	return &inflated
}

// Noise compares the variance of the intercept's score in the Inflated rows with its information. It is 1 if every chance is.
func Noise(rows *gevmodel.Rows, chances []float64) float64 {
	inflated := Inflated(rows, chances)
	rate := floats.Sum(inflated.Events) / (floats.Sum(inflated.Events) + floats.Sum(inflated.NonEvents))
	var information, variance float64
	for i, chance := range chances {
		events, nonEvents := rows.Events[i], rows.NonEvents[i]
		square := (events*(1-rate)*(1-rate) + nonEvents*rate*rate) / chance
		// A row of frequency c stands for c observations, but the sampling takes or leaves them together.
		information, variance = information+square, variance+square*(1+(events+nonEvents)*(1/chance-1))
	}
	return variance / information
}
