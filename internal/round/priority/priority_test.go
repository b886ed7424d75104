package priority

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/data/table"
)

type numbers []int

func (n numbers) Take(rows []int) numbers { return table.Pick(n, rows) }

// sample draws 20 of the numbers 0 to 199, of sizes 1 to 200, in the given number of splits.
func sample(seed uint64, splits int) *Sample[numbers] {
	rng, total := rand.New(rand.NewPCG(seed, 0)), &Sample[numbers]{Limit: 20}
	for split := range splits {
		own := &Sample[numbers]{Limit: 20}
		for i := split * 200 / splits; i < (split+1)*200/splits; i++ {
			own.Offer(numbers{i}, nil, []float64{float64(i + 1)}, []float64{float64(i+1) / rng.Float64()})
		}
		own.Trim()
		total.Merge(own)
	}
	total.Trim()
	return total
}

func TestSplitsGiveTheSameSample(t *testing.T) {
	same := func(a, b Batch[numbers]) bool { return slices.Equal(a.Rows, b.Rows) }
	for seed := range uint64(20) {
		if one, many := sample(seed, 1), sample(seed, 7); one.Held != 20 || one.Threshold != many.Threshold || !slices.EqualFunc(one.Batches, many.Batches, same) {
			t.Errorf("one split gives %v, and seven give %v", one, many)
		}
	}
}

func TestWeightedCountIsUnbiased(t *testing.T) {
	counts := make([]float64, 3000)
	for seed := range counts {
		s := sample(uint64(seed), 3)
		for _, b := range s.Batches {
			counts[seed] += 1 / Chance(b.Sizes[0], s.Threshold)
		}
	}
	if mean, sd := stat.MeanStdDev(counts, nil); math.Abs(mean-200) > 3*stat.StdErr(sd, float64(len(counts))) {
		t.Errorf("the mean estimate is %.1f, want 200", mean)
	}
}

func TestRankedIsWhatSortingGives(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := 1; n < 500; n++ {
		values, distinct := make([]float64, n), 1+rng.IntN(2*n)
		for i := range values {
			values[i] = float64(rng.IntN(distinct))
		}
		place := rng.IntN(n)
		if want := slices.Sorted(slices.Values(values))[place]; ranked(values, place) != want {
			t.Fatalf("place %d of %v is not %v", place, values, want)
		}
	}
}

func TestThinningChangesNoSample(t *testing.T) {
	t.Parallel()
	const splits, limit = 50, 300
	for name, c := range map[string]struct {
		rowsIn func(split int) int
		short  bool
	}{
		"shuffled":        {func(int) int { return 400 }, false},
		"few rows":        {func(int) int { return 5 }, false},
		"sorted":          {func(split int) int { return 5000 * (split / 48) }, true},
		"few, and sorted": {func(split int) int { return 100 * (split / 48) }, true},
	} {
		draw := func(share, floor float64) (total *Sample[numbers], rows []int, sent int) {
			rng := rand.New(rand.NewPCG(1, 0))
			total = &Sample[numbers]{Limit: limit}
			for split := range splits {
				own := &Sample[numbers]{Limit: limit, Threshold: floor}
				for i := range c.rowsIn(split) {
					size := float64(1 + i%3)
					own.Offer(numbers{split<<16 + i}, nil, []float64{size}, []float64{size / rng.Float64()})
				}
				own.Thin(share)
				total.Merge(own)
				sent += own.Held
			}
			total.Trim()
			for _, b := range total.Batches {
				rows = append(rows, b.Rows...)
			}
			return total, rows, sent
		}
		whole, want, _ := draw(0, 0)
		thinned, got, sent := draw(1.0/splits, 0)
		floor, short := thinned.Short()
		if short {
			thinned, got, sent = draw(0, floor)
		}
		if short != c.short || !slices.Equal(got, want) || thinned.Threshold != whole.Threshold || sent > 6*limit {
			t.Errorf("%s: short is %v; %d rows of %d, from %d sent", name, short, len(got), len(want), sent)
		}
	}
}
