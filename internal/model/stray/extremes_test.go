package stray

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func column(n int, draw func() float64) []float64 {
	cells := make([]float64, n)
	for i := range cells {
		cells[i] = draw()
	}
	return cells
}

func TestMergedExtremesAreThoseOfTheWhole(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		distinct, counts := 1+rng.IntN(150), map[float64]int64{}
		cells := column(1+rng.IntN(400), func() float64 {
			if rng.IntN(10) == 0 {
				return math.NaN()
			}
			v := float64(rng.IntN(distinct) - 20)
			counts[v]++
			return v
		})
		var want, merged, informed Extremes
		for i, v := range slices.Sorted(maps.Keys(counts)) {
			if i < tailLength || i >= len(counts)-tailLength {
				want = append(want, Value{v, counts[v]})
			}
		}
		for part := range slices.Chunk(cells, 1+rng.IntN(100)) {
			merged.Merge(Of(part))
			informed.Merge(informed.Beyond(part))
		}
		if whole := Of(cells); !slices.Equal(whole, want) || !slices.Equal(merged, want) || !slices.Equal(informed, want) {
			t.Fatalf("the whole gives %v, and the parts %v or %v; want %v", whole, merged, informed, want)
		}
	}
}

func TestCodesAreFound(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 2))
	normal, ages := column(5000, rng.NormFloat64), column(5000, func() float64 { return float64(18 + rng.IntN(70)) })
	amounts := column(5000, func() float64 { return math.Exp(7 + rng.NormFloat64()) })
	for name, c := range map[string]struct {
		rest  []float64
		added []Value
		found bool
	}{
		"a common code":                {normal, []Value{{-999, 350}}, true},
		"a single cell":                {normal, []Value{{99999, 1}}, true},
		"a slip that is no code":       {normal, []Value{{12345, 1}}, true},
		"codes at both ends":           {normal, []Value{{-999, 2}, {9998, 1}, {9999, 5}}, true},
		"999 among ages":               {ages, []Value{{999, 4}}, true},
		"a negative code for a size":   {amounts, []Value{{-999, 40}}, true},
		"a code beyond a heavy tail":   {amounts, []Value{{9999999, 1}}, true},
		"an age of 99":                 {ages, []Value{{99, 4}}, false},
		"an outlier within ten ranges": {normal, []Value{{40, 1}}, false},
		"under ten other values":       {[]float64{1, 2, 3, 4, 5, 6, 7, 8, 9}, []Value{{360, 5}}, false},
		"a code in a rating":           {[]float64{1, 2, 3, 4, 5}, []Value{{99, 1}}, true},
		"a code in a flag":             {[]float64{0, 1}, []Value{{-999, 7}}, true},
		"the least of three prices":    {[]float64{499, 599}, []Value{{99, 7}}, false},
	} {
		cells, want := slices.Clone(c.rest), c.added
		for _, v := range c.added {
			cells = append(cells, slices.Repeat([]float64{v.Value}, int(v.Cells))...)
		}
		if !c.found {
			want = nil
		}
		if got := Of(cells).Strays(); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

// Ten times the range alone would take the greatest value of one Pareto column in eleven for a stray.
func TestHeavyTailsSeldomRaiseAnAlarm(t *testing.T) {
	t.Parallel()
	const columns = 1000
	rng := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		name string
		draw func() float64
	}{
		{"lognormal", func() float64 { return math.Exp(2 * rng.NormFloat64()) }},
		{"Pareto", func() float64 { return 1 / rng.Float64() }},
		{"Cauchy", func() float64 { return rng.NormFloat64() / rng.NormFloat64() }},
	} {
		alarms := 0
		for range columns {
			if Of(column(1000, c.draw)).Strays() != nil {
				alarms++
			}
		}
		if t.Logf("%s: %d alarms in %d columns", c.name, alarms, columns); alarms > columns/50 {
			t.Errorf("over 2%% of %s columns raise an alarm", c.name)
		}
	}
}
