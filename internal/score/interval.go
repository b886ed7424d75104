package score

// This file finds the central 95% of some draws without sorting them all.

import (
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

const tailShare = 0.025

// interval is working space. Its quantiles are R's default, type 7.
type interval struct {
	rank           int // from 0, of the draw just below the lower end
	fraction       float64
	packed, sorted []float64
	below          []int64
	// cuts are the distances from the mean, in sds, beyond which lay just enough of the last draws. They only save time.
	cuts [2]float64
}

func newInterval(draws int) *interval {
	rank, fraction := math.Modf(tailShare * float64(draws-1))
	room := draws + vec.RankedAtOnce
	return &interval{int(rank), fraction, make([]float64, room), make([]float64, draws), make([]int64, room), [2]float64{1.7, 1.7}}
}

// of looks only among the values beyond two cuts, which it draws in until those are enough.
func (v *interval) of(values []float64, mean float64) (lower, upper float64) {
	if len(values) == 1 {
		return values[0], values[0]
	}
	sd := math.Sqrt(vec.Dot(values, values)/float64(len(values)) - mean*mean)
	if !(sd > 1e-6*mean) { // the difference has lost its digits
		deviations := v.packed[:len(values)]
		vec.Affine(deviations, values, 1, -mean)
		sd = math.Sqrt(vec.Dot(deviations, deviations) / float64(len(values)))
	}
	if sd == 0 {
		if low, high := vec.Range(values); low == high {
			return low, low
		}
	}
	// The steps are such that about one try in fifty fails.
	const in, out, farthest = 0.2, 0.002, 2
	cuts := v.cuts
	for try := 0; try < 6 && min(cuts[0], cuts[1]) > 0; try++ {
		low, high := mean-cuts[0]*sd, mean+cuts[1]*sd
		ends, enough := [4]float64{}, [2]bool{}
		if n := vec.PackOutside(v.packed, values, low, high); n >= v.rank+2 {
			ends = v.ends(n)
			enough = [2]bool{ends[1] < low, ends[2] > high}
		}
		for side := range cuts {
			if !enough[side] {
				cuts[side] -= in
			}
			v.cuts[side] = min(max(cuts[side], in)+out, farthest)
		}
		if enough[0] && enough[1] {
			return v.between(ends)
		}
	}
	return v.between(v.ends(copy(v.packed, values)))
}

func (v *interval) between(ends [4]float64) (lower, upper float64) {
	return ends[0] + v.fraction*(ends[1]-ends[0]), ends[3] - v.fraction*(ends[3]-ends[2])
}

// ends returns, in rising order, those of n packed values that have the rank and the next, and then their like from the top.
func (v *interval) ends(n int) (ends [4]float64) {
	const mostRanked = 256 // past this, sorting is faster
	values, sorted := v.packed[:n], v.packed[:n]
	if n > mostRanked {
		slices.Sort(values)
	} else {
		// Equal values go to one place, and leave NaN in those after it.
		sorted = v.sorted[:n]
		vec.Fill(sorted, math.NaN())
		padded := v.packed[:(n+vec.RankedAtOnce-1)/vec.RankedAtOnce*vec.RankedAtOnce]
		vec.Fill(padded[n:], math.Inf(1))
		vec.Ranks(v.below, padded)
		for i, place := range v.below[:n] {
			sorted[place] = values[i]
		}
	}
	for k, place := range [...]int{v.rank, v.rank + 1, n - 2 - v.rank, n - 1 - v.rank} {
		for place > 0 && math.IsNaN(sorted[place]) {
			place--
		}
		ends[k] = sorted[place]
	}
	return ends
}
