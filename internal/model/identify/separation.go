package identify

// This file finds separation, under which the likelihood rises for ever along some direction.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// convincing is how many rows of one outcome must stand alone, where the other was only sampled.
const convincing = 200

// convinces judges a stretch that holds rows of only one outcome.
func (s Sample) convinces(events, nonEvents int) bool {
	return events > 0 && s.AllNonEvents || nonEvents > 0 && s.AllEvents || events+nonEvents >= convincing
}

// settled prefers what all the rows say to what the sample does.
func (s Sample) settled(name string, inSample bool) bool {
	if inTable, counted := s.OneOutcome[name]; counted {
		return inTable
	}
	return inSample
}

// separating names the columns and levels that separate the outcomes alone, and reports whether any does so with no ties.
func (s Sample) separating() (columns, levels []string, complete bool) {
	for j, column := range s.Columns {
		if separates, strictly := s.separates(column); s.settled(s.Names[j], separates) {
			columns, complete = append(columns, s.Names[j]), complete || strictly
		}
	}
	first := len(s.Columns)
	for k, f := range s.Factors {
		events, nonEvents := make([]int, f.Levels), make([]int, f.Levels)
		for row, code := range f.Codes {
			if s.Events[row] > 0 {
				events[code]++
			}
			if s.NonEvents[row] > 0 {
				nonEvents[code]++
			}
		}
		for code, name := range append([]string{s.Baselines[k]}, s.Names[first:first+f.Levels-1]...) {
			if f.Values == nil && name != "" && s.settled(name, min(events[code], nonEvents[code]) == 0 && s.convinces(events[code], nonEvents[code])) {
				levels = append(levels, name)
			}
		}
		first += f.Levels - 1
	}
	return columns, levels, complete
}

func (s Sample) separates(column []float64) (separates, strictly bool) {
	for _, sign := range []float64{1, -1} {
		lowestEvent, highestOther := math.Inf(1), math.Inf(-1)
		for row := 0; row < len(column) && highestOther <= lowestEvent; row++ {
			if v := sign * column[row]; s.Events[row] > 0 && v < lowestEvent {
				lowestEvent = v
			}
			if v := sign * column[row]; s.NonEvents[row] > 0 && v > highestOther {
				highestOther = v
			}
		}
		if highestOther > lowestEvent {
			continue
		}
		events, nonEvents := 0, 0
		for _, v := range column {
			if sign*v > highestOther {
				events++
			} else if sign*v < lowestEvent {
				nonEvents++
			}
		}
		return s.convinces(events, nonEvents), highestOther < lowestEvent
	}
	return false, false
}

// mostTogether bounds the columns among which separation by a sum is sought, as the work grows with its cube.
const mostTogether = 60

// separatingTogether returns columns, none of them spare, of which some sum separates the outcomes with no ties.
func separatingTogether(rows *gevmodel.Rows) []int {
	if rows.Slopes() > mostTogether {
		return nil
	}
	// A sum that separates all the rows separates any few, and most tables fail on a few.
	few := signedColumns(rows, max(rows.Len()/(20*rows.Slopes()+100), 1))
	chosen := make([]int, rows.Slopes())
	for j := range chosen {
		chosen[j] = j
	}
	if !separable(few, chosen) {
		return nil
	}
	all := signedColumns(rows, 1)
	if !separable(all, chosen) {
		return nil
	}
	for j := len(chosen) - 1; j >= 0; j-- {
		if fewer := slices.Delete(slices.Clone(chosen), j, j+1); separable(few, fewer) && separable(all, fewer) {
			chosen = fewer
		}
	}
	return chosen
}

// signedColumns takes every stride-th row, once for each of its outcomes, and negates the non-events. The intercept comes last.
func signedColumns(rows *gevmodel.Rows, stride int) [][]float64 {
	var taken []int
	var signs []float64
	for row := 0; row < rows.Len(); row += stride {
		if rows.Events[row] > 0 {
			taken, signs = append(taken, row), append(signs, 1)
		}
		if rows.NonEvents[row] > 0 {
			taken, signs = append(taken, row), append(signs, -1)
		}
	}
	var columns [][]float64
	add := func(value func(row int) float64) {
		column := make([]float64, len(taken))
		for i, row := range taken {
			column[i] = value(row)
		}
		columns = append(columns, floats.MulTo(column, standardised(column), signs))
	}
	for _, column := range rows.Columns {
		add(func(row int) float64 { return column[row] })
	}
	for _, f := range rows.Factors {
		for level := 1; level < f.Levels; level++ {
			add(func(row int) float64 {
				if int(f.Codes[row]) != level {
					return 0
				}
				return f.Value(row)
			})
		}
	}
	return append(columns, signs)
}

// separable runs Newton's method on the logistic likelihood until every margin is positive, which proves separation, or until it settles.
func separable(signed [][]float64, chosen []int) bool {
	const mostSteps, ridge, settled = 40, 1e-9, 1e-4
	columns := [][]float64{signed[len(signed)-1]}
	for _, j := range chosen {
		columns = append(columns, signed[j])
	}
	n, d := len(columns[0]), len(columns)
	margins, misses, weights, weighted := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	hessian, gradient, step := mat.NewSymDense(d, nil), mat.NewVecDense(d, nil), mat.NewVecDense(d, nil)
	for range mostSteps {
		for i, margin := range margins {
			misses[i] = 1 / (1 + math.Exp(margin))
			weights[i] = misses[i] * (1 - misses[i])
		}
		for j, column := range columns {
			gradient.SetVec(j, vec.Dot(column, misses))
			vec.Mul(weighted, column, weights)
			for k, other := range columns[:j+1] {
				hessian.SetSym(k, j, vec.Dot(weighted, other))
			}
			hessian.SetSym(j, j, hessian.At(j, j)+ridge)
		}
		var factor mat.Cholesky
		if !factor.Factorize(hessian) || factor.SolveVecTo(step, gradient) != nil || mat.Dot(step, gradient) < settled {
			return false
		}
		for j, column := range columns {
			floats.AddScaled(margins, step.AtVec(j), column)
		}
		if floats.Min(margins) > settled {
			return true
		}
	}
	return false
}
