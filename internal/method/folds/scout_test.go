package folds

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// Each fold's share must be right on average, and no further out in one table than the hashes alone would leave it.
func TestBalanceFavoursNoFold(t *testing.T) {
	const folds, tables = 5, 20
	for _, c := range []struct{ groups, size int }{{1500, 1}, {5000, 2}, {30_000, 1}, {8000, 4}, {3000, 20}} {
		rng, mean := rand.New(rand.NewPCG(1, 2)), make([]float64, folds)
		chance := math.Sqrt(0.2 * 0.8 / float64(c.groups))
		for range tables {
			keys, sampled := make([]float64, c.groups), map[float64]float64{}
			for i := range keys {
				keys[i] = rng.Float64()
			}
			rows := rng.Perm(c.groups * c.size)
			for _, row := range rows[:min(len(rows), sampledKeys)] {
				sampled[keys[row/c.size]]++
			}
			d, shares := Division{Rule: Rule{Folds: folds}}, make([]float64, folds)
			d.balance(sampled)
			for _, key := range keys {
				part, _ := d.byHash(key)
				if i, found := slices.BinarySearch(d.Keys, key); found {
					part = d.Parts[i]
				}
				shares[part] += 1 / float64(c.groups)
			}
			limit := 4 * chance
			if len(rows) <= sampledKeys { // every group's size is known
				limit = 1 / float64(c.groups)
			}
			for part, share := range shares {
				if mean[part] += share / tables; math.Abs(share-0.2) > limit {
					t.Fatalf("%+v: the shares are %.4f", c, shares)
				}
			}
		}
		if slices.ContainsFunc(mean, func(share float64) bool { return math.Abs(share-0.2) > 3*chance/math.Sqrt(tables) }) {
			t.Errorf("%+v: the mean shares are %.4f", c, mean)
		}
	}
}
