package sampler

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/numeric/symmetric"
)

// Given the others, x₀ is normal about −Σxⱼ²/100. So its mode is 0, and under a standard normal the others put it at −2.
func TestRecentringFindsWhereTheMeanGradientVanishes(t *testing.T) {
	t.Parallel()
	const others, pull = 200, 0.01
	density := func(x, grad []float64, _ *mat.SymDense) float64 {
		squares := 0.0
		for _, v := range x[1:] {
			squares += v * v
		}
		gap := x[0] + pull*squares
		for j, v := range x {
			grad[j] = -v * (1 + 2*pull*gap)
		}
		grad[0] = -gap
		return -(gap*gap + squares) / 2
	}
	for _, variance := range []float64{1, 1.9} { // with the second, moves that learnt nothing would swing to and fro
		p := &Posterior{Density: density, Center: make([]float64, 1+others), Covariance: symmetric.Identity(1 + others)}
		p.Covariance.SetSym(0, 0, variance)
		if err := p.recentre(rand.New(rand.NewPCG(1, 2)), parallel.Env{Context: t.Context(), Workers: 1}); err != nil {
			t.Fatal(err)
		}
		if got := p.Covariance.At(0, 0); math.Abs(p.Center[0]+pull*others) > 0.2 || math.Abs(got-1) > 0.05 {
			t.Errorf("from a variance of %v, the centre is %v and the variance %v", variance, p.Center[0], got)
		}
	}
}
