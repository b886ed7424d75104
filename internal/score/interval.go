package score

// This file finds the ends of a 95% interval without sorting the draws.

import (
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

const tailShare = 0.025

// interval is working space. Its quantiles are R's default, type 7.
type interval struct {
	rank     int // from 0, of the draw just below the lower end
	fraction float64
	// outer holds both tails, and tails each alone.
	outer, sorted []float64
	tails         [2][]float64
	below         []int64
	// cuts are the distances from the mean, in sds, beyond which lay just enough of the last draws. They only save time.
	cuts [2]float64
}

func newInterval(draws int) *interval {
	rank, fraction := math.Modf(tailShare * float64(draws-1))
	room := func() []float64 { return make([]float64, draws+vec.RankedAtOnce) }
	return &interval{int(rank), fraction, room(), room(), [2][]float64{room(), room()}, make([]int64, draws+vec.RankedAtOnce), [2]float64{1.7, 1.7}}
}

func (v *interval) of(values []float64, mean float64) (lower, upper float64) {
	if len(values) == 1 {
		return values[0], values[0]
	}
	sd := math.Sqrt(vec.Dot(values, values)/float64(len(values)) - mean*mean)
	if !(sd > 1e-6*mean) { // the difference has lost its digits
		if low, high := vec.Range(values); low == high {
			return values[0], values[0]
		}
		deviations := v.outer[:len(values)]
		vec.Affine(deviations, values, 1, -mean)
		sd = math.Sqrt(vec.Dot(deviations, deviations) / float64(len(values)))
	}
	counts := v.gather(values, mean, sd)
	least, next := v.pair(v.tails[0][:counts[0]], v.rank)
	before, most := v.pair(v.tails[1][:counts[1]], counts[1]-2-v.rank)
	return least + v.fraction*(next-least), most - v.fraction*(most-before)
}

// gather fills each tail with the values beyond a cut, which it draws in until those are enough, or else with them all.
func (v *interval) gather(values []float64, mean, sd float64) (counts [2]int) {
	// The steps are such that a cut fails about one time in twenty.
	const in, out, farthest = 0.15, 0.007, 2
	cuts, need := v.cuts, v.rank+2
	for try := 0; try < 8 && min(counts[0], counts[1]) < need && min(cuts[0], cuts[1]) > 0; try++ {
		low, high := mean-cuts[0]*sd, mean+cuts[1]*sd
		outer := v.outer[:vec.PackOutside(v.outer, values, low, high)]
		counts = [2]int{vec.Pack(v.tails[0], outer, low), vec.PackOutside(v.tails[1], outer, math.Inf(-1), high)}
		for side, count := range counts {
			if count < need {
				cuts[side] -= in
			}
			v.cuts[side] = min(max(cuts[side], in)+out, farthest)
		}
	}
	for side, count := range counts {
		if count < need {
			counts[side] = copy(v.tails[side], values)
		}
	}
	return counts
}

// pair returns the values that sorting would put at a place and at the next. It may reorder the tail, and writes past its length.
func (v *interval) pair(tail []float64, place int) (float64, float64) {
	const mostRanked = 256 // past this, sorting is faster
	n := len(tail)
	if n > mostRanked {
		slices.Sort(tail)
		return tail[place], tail[place+1]
	}
	padded := tail[:(n+vec.RankedAtOnce-1)/vec.RankedAtOnce*vec.RankedAtOnce]
	vec.Fill(padded[n:], math.Inf(1))
	vec.Ranks(v.below, padded)
	// Equal values go to one place, and leave NaN in those after it.
	sorted := v.sorted[:len(padded)]
	vec.Fill(sorted, math.NaN())
	for i, own := range v.below[:n] {
		sorted[own] = tail[i]
	}
	at := func(place int) float64 {
		for place > 0 && math.IsNaN(sorted[place]) {
			place--
		}
		return sorted[place]
	}
	return at(place), at(place + 1)
}
