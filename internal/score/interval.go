package score

// This file finds the central 95% of some draws without sorting them all.

import (
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

const tailShare = 0.025

var minusOne = []float64{-1}

// interval is working space. Its quantiles are R's default, type 7.
type interval struct {
	rank           int // from 0, of the draw just below the lower end
	fraction       float64
	signed, packed []float64
}

func newInterval(draws int) *interval {
	rank, fraction := math.Modf(tailShare * float64(draws-1))
	return &interval{rank: int(rank), fraction: fraction, signed: make([]float64, draws), packed: make([]float64, draws)}
}

func (v *interval) of(values []float64, mean float64) (lower, upper float64) {
	if len(values) == 1 {
		return values[0], values[0]
	}
	vec.Linear(v.signed, values, minusOne, mean)
	sd := math.Sqrt(vec.Dot(v.signed, v.signed) / float64(len(values)))
	vec.Linear(v.signed, values, minusOne, 0)
	return v.lowerEnd(values, mean, sd), 0 - v.lowerEnd(v.signed, -mean, sd)
}

// lowerEnd looks only among the values below a cut, which it raises until they are enough.
func (v *interval) lowerEnd(values []float64, mean, sd float64) float64 {
	need, tail := v.rank+2, v.packed[:0]
	for _, sds := range [...]float64{1.7, 1.4, 1, 0.5, 0} {
		if tail = v.packed[:vec.Pack(v.packed, values, mean-sds*sd)]; len(tail) >= need {
			break
		}
	}
	if len(tail) < need {
		tail = append(tail[:0], values...)
	}
	below, above := orderPair(tail, v.rank)
	return below + v.fraction*(above-below)
}

// orderPair returns the values of a rank and of the next. It may reorder them.
func orderPair(values []float64, rank int) (float64, float64) {
	const short = 48
	if len(values) > short {
		slices.Sort(values)
		return values[rank], values[rank+1]
	}
	// An insertion sort by min and max has no branch to mispredict. It compares the values'
	// bits, which is cheaper, after making them ascend as the values do.
	var least [short]int64
	kept := least[:rank+2]
	for k := range kept {
		kept[k] = math.MaxInt64
	}
	for _, value := range values {
		key := ascending(int64(math.Float64bits(value)))
		for k, held := range kept {
			kept[k], key = min(held, key), max(held, key)
		}
	}
	return math.Float64frombits(uint64(ascending(kept[rank]))), math.Float64frombits(uint64(ascending(kept[rank+1])))
}

// ascending turns a float's bits into an integer of the same order, and back.
func ascending(bits int64) int64 { return bits ^ int64(uint64(bits>>63)>>1) }
