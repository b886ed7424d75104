package consensus

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/gevreg/gevreg/internal/numeric/diagnose"
)

// twoShards draws from N((1, 0), [2 1; 1 2]) and N((0, 2), I).
func twoShards(rng *rand.Rand, n int) diagnose.Draws {
	first, _ := distmv.NewNormal([]float64{1, 0}, mat.NewSymDense(2, []float64{2, 1, 1, 2}), rng)
	second, _ := distmv.NewNormal([]float64{0, 2}, mat.NewSymDense(2, []float64{1, 0, 0, 1}), rng)
	shards := make(diagnose.Draws, 2)
	for range n {
		shards[0], shards[1] = append(shards[0], first.Rand(nil)), append(shards[1], second.Rand(nil))
	}
	return shards
}

func mustHaveMoments(t *testing.T, draws [][]float64, means [2]float64, variance float64) {
	t.Helper()
	for j, s := range (diagnose.Draws{draws}).Summarise(1) {
		if math.Abs(s.Mean-means[j]) > 0.04 || math.Abs(s.SD*s.SD/variance-1) > 0.06 {
			t.Errorf("parameter %d has mean %.3f and variance %.3f, want %.3f and %.3f", j, s.Mean, s.SD*s.SD, means[j], variance)
		}
	}
}

func TestCombinersOnNormalShards(t *testing.T) {
	// The product of the two has precision [5 −1; −1 5]/3, so covariance [5 1; 1 5]/8 and mean (5/8, 9/8).
	for _, c := range []struct {
		combiner string
		means    [2]float64
		variance float64
	}{
		{Covariance, [2]float64{5. / 8, 9. / 8}, 5. / 8},
		{Semiparametric, [2]float64{5. / 8, 9. / 8}, 5. / 8},
		{Diagonal, [2]float64{1. / 3, 4. / 3}, 2. / 3},
		{Equal, [2]float64{0.5, 1}, 3. / 4},
	} {
		t.Run(c.combiner, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, 2))
			var draws [][]float64
			for range 25 { // a kernel estimate is noisy, so one run cannot show a small bias
				combined, err := combine(twoShards(rng, 2000), c.combiner, rng)
				if err != nil {
					t.Fatal(err)
				}
				draws = append(draws, combined.draws...)
			}
			mustHaveMoments(t, draws, c.means, c.variance)
		})
	}
}

func TestEmptyShardsKeepTheirShareOfThePrior(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	combined, err := combine(twoShards(rng, 20_000)[1:], Covariance, rng)
	if err != nil {
		t.Fatal(err)
	}
	combined.addPrior([]float64{4, 4}, 0.75, rng) // N((0, 2), I) times N(0, I/3)
	mustHaveMoments(t, combined.draws, [2]float64{0, 0.5}, 0.25)
}
