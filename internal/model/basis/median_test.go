package basis

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMedianIsTheLeastValueWithHalfTheWeight(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		n, distinct := 1+rng.IntN(40), 1+rng.IntN(50)
		values, weights, total := make([]float64, n), make([]float64, n), 0.0
		for i := range values {
			values[i], weights[i] = float64(rng.IntN(distinct)-10), float64(rng.IntN(4))
			if i == 0 {
				weights[i] += float64(1 + rng.IntN(20))
			}
			total += weights[i]
		}
		sorted := slices.Sorted(slices.Values(values))
		want := sorted[slices.IndexFunc(sorted, func(limit float64) bool {
			below := 0.0
			for i, v := range values {
				if v <= limit {
					below += weights[i]
				}
			}
			return 2*below >= total
		})]
		before := slices.Concat(values, weights)
		if got := Median(values, weights); got != want || !slices.Equal(before, slices.Concat(values, weights)) {
			t.Fatalf("values and weights %v: got %v, want %v; they are now %v and %v", before, got, want, values, weights)
		}
	}
}

func TestAscendingOrderSorts(t *testing.T) {
	rng, values := rand.New(rand.NewPCG(1, 2)), []float64{0, 0, math.Inf(1), math.Inf(-1), 5e-324, -5e-324}
	for range 1000 {
		values = append(values, math.Round(rng.NormFloat64()*9)*math.Pow10(rng.IntN(40)-20))
	}
	order := ascendingOrder(values)
	for k, want := range slices.Sorted(slices.Values(values)) {
		if values[order[k]] != want {
			t.Fatalf("place %d has %v, want %v", k, values[order[k]], want)
		}
	}
}
