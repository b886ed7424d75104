// Package rowset gathers, selects and tallies encoded rows.
package rowset

import (
	"encoding/binary"
	"math"

	"github.com/gevreg/gevreg/internal/table"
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

// mostDistinct bounds the memory and time that Collapse can waste.
const mostDistinct = 1 << 16

// Collapse merges rows with equal predictors into one, adding their counts. It
// reports false when too many rows are distinct for that to pay.
func Collapse(batches ...*gevmodel.Rows) (*gevmodel.Rows, bool) {
	var (
		distinct          gevmodel.Rows
		events, nonEvents []float64
		key               []byte
		seen              int
	)
	index := map[string]int{}
	for _, batch := range batches {
		var fresh []int
		columns := predictors(batch)
		for i := range batch.Len() {
			key = key[:0]
			for _, values := range columns {
				if *values != nil {
					key = binary.LittleEndian.AppendUint64(key, math.Float64bits((*values)[i]))
				}
			}
			for _, f := range batch.Factors {
				key = binary.LittleEndian.AppendUint16(key, f.Codes[i])
			}
			at, found := index[string(key)]
			if !found {
				at = len(index)
				index[string(key)], fresh, events, nonEvents = at, append(fresh, i), append(events, 0), append(nonEvents, 0)
			}
			events[at] += batch.Events[i]
			nonEvents[at] += batch.NonEvents[i]
			// With no more than mostDistinct patterns, 4,096 rows would hold over a hundred repeats.
			if seen++; len(index) > mostDistinct || seen == 4096 && seen-len(index) < 10 {
				return nil, false
			}
		}
		Append(&distinct, Take(batch, fresh))
	}
	distinct.Events, distinct.NonEvents = events, nonEvents
	return &distinct, true
}

// Compact returns the batches collapsed, if that pays, and otherwise as they are.
func Compact(batches ...*gevmodel.Rows) []*gevmodel.Rows {
	if collapsed, ok := Collapse(batches...); ok {
		return []*gevmodel.Rows{collapsed}
	}
	return batches
}
