// Package basis turns one number into several columns, or into an interval, as R's
// ns(), poly() and cut() do. What each learns from the training rows is stored with the fit.
package basis

// This file holds the weighted values from which knots are chosen.

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
)

// Sample is some values in ascending order, each standing for a number of copies.
type Sample struct {
	values, weights, cumulative []float64
}

// NewSample needs at least one value, and positive weights.
func NewSample(values, weights []float64) *Sample {
	s := &Sample{values: make([]float64, len(values)), weights: make([]float64, len(values))}
	for i, from := range ascendingOrder(values) {
		s.values[i], s.weights[i] = values[from], weights[from]
	}
	s.cumulative = floats.CumSum(make([]float64, len(values)), s.weights)
	return s
}

// ascendingOrder is a radix sort of the values' places. On a subsample it is several times as fast as comparing.
func ascendingOrder(values []float64) []int {
	keys, order, next := make([]uint64, len(values)), make([]int, len(values)), make([]int, len(values))
	for i, v := range values {
		bits := math.Float64bits(v)
		keys[i], order[i] = bits^(uint64(int64(bits)>>63)|1<<63), i // these ascend as the values do
	}
	for shift := 0; shift < 64; shift += 8 {
		var starts [257]int
		for _, key := range keys {
			starts[1+key>>shift&255]++
		}
		for digit := range 256 {
			starts[digit+1] += starts[digit]
		}
		for _, i := range order {
			digit := keys[i] >> shift & 255
			next[starts[digit]] = i
			starts[digit]++
		}
		order, next = next, order
	}
	return order
}

// Quantile is R's default, type 7, of the values with their copies. Weights that
// add up to less than the number of values are scaled up to it.
func (s *Sample) Quantile(p float64) float64 {
	total := s.cumulative[len(s.values)-1]
	n := max(total, float64(len(s.values)))
	ranked := func(rank float64) float64 {
		return s.values[min(sort.SearchFloat64s(s.cumulative, (rank+0.5)*total/n), len(s.values)-1)]
	}
	below, fraction := math.Modf(p * (n - 1))
	low, high := ranked(below), ranked(below+1)
	return low + fraction*(high-low)
}

// Observed is the least value at or below which a share p of the weight lies.
func (s *Sample) Observed(p float64) float64 {
	last := len(s.values) - 1
	return s.values[min(sort.SearchFloat64s(s.cumulative, p*s.cumulative[last]), last)]
}

// Distinct lists the different values.
func (s *Sample) Distinct() []float64 { return slices.Compact(slices.Clone(s.values)) }

// within keeps the values in a closed range. It returns nil if there are none.
func (s *Sample) within(low, high float64) *Sample {
	from := sort.SearchFloat64s(s.values, low)
	to := sort.Search(len(s.values), func(i int) bool { return s.values[i] > high })
	if from >= to {
		return nil
	}
	return NewSample(s.values[from:to], s.weights[from:to])
}

func ascending(values []float64) bool {
	return slices.IsSorted(values) && len(slices.Compact(slices.Clone(values))) == len(values) && !floats.HasNaN(values)
}

func columns(k, rows int) [][]float64 {
	all := make([][]float64, k)
	for j := range all {
		all[j] = make([]float64, rows)
	}
	return all
}
