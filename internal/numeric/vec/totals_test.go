package vec

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestTotalsMatchTheirTwins(t *testing.T) {
	compareWithTwin(t, 4, 1e-13, 0, func(rng *rand.Rand, n int) func([][]float64) {
		u, sign := spread(rng, n), float64(1-2*rng.IntN(2))
		negative := make([]float64, n)
		for i, v := range u {
			negative[i] = -v * v
		}
		if n > 0 {
			negative[0] = math.Inf(-1)
		}
		return func(out [][]float64) {
			Logistic(out[0], u, sign)
			Complement(out[1], negative)
			Fill(out[2], SumExp(u, 3*sign))
			Fill(out[3], ProductOnePlusExp(u, sign/20))
		}
	})
	compareWithTwin(t, 1, 1e-12, 1e-12, func(rng *rand.Rand, n int) func([][]float64) {
		u, coefficients := spread(rng, n), spread(rng, 2+n%20)
		return func(out [][]float64) { Polynomial(out[0], u, coefficients, 1e-3, 0.2) }
	})
}

func TestTailsAndRanksMatchTheirTwins(t *testing.T) {
	compareWithTwin(t, 2, 0, 0, func(rng *rand.Rand, n int) func([][]float64) {
		u := spread(rng, n)
		for i := range n / 4 {
			u[rng.IntN(n)] = u[i] // ties
		}
		return func(out [][]float64) {
			clear(out[0][PackOutside(out[0], u, 0.5, 2):])
			below := make([]int64, n)
			Ranks(below, u)
			for i, count := range below {
				out[1][i] = float64(count)
			}
		}
	})
}
