package gevmodel

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

type noEffects struct{}

func (noEffects) Add([]float64, int)     {}
func (noEffects) Collect([]float64, int) {}

// The shortcuts depend on the number of tiles, on weights, and on whether a tile's product overflows, as one of rare events does.
func TestPooledWithNoEffectsIsThePlainModel(t *testing.T) {
	t.Parallel()
	for _, n := range []int{300, 30_000} {
		for _, weight := range []float64{1, 2} {
			rng, rows := newRand(1), &Rows{Columns: make([][]float64, 1)}
			for range n {
				x, y := rng.NormFloat64(), 0.0
				if rng.Float64() < textbookProb(Logit, -3+x/2, 0) {
					y = weight
				}
				rows.Columns[0], rows.Events, rows.NonEvents = append(rows.Columns[0], x), append(rows.Events, y), append(rows.NonEvents, weight-y)
			}
			for _, link := range []Link{Logit, Probit, Cloglog, Loglog, GEV} {
				config := Config{Link: link, FixedXi: true, Prior: Prior{Center: []float64{0}, SD: []float64{10, 10}}}
				pooled, phi, err := mustNew(t, config, rows).Pooled()
				if err != nil {
					t.Fatal(err)
				}
				phi[1] += 0.1
				grad, score := make([]float64, 2), make([]float64, 2)
				got, want, theta := pooled.LogLikelihood(phi, grad, noEffects{}), 0.0, pooled.Theta(phi)
				for i, x := range rows.Columns[0] {
					p := textbookProb(link, config.Intercept(theta)+theta[1]*x, 0)
					want += rows.Events[i]*math.Log(p) + rows.NonEvents[i]*math.Log1p(-p)
				}
				if pooled.Score(phi, score, noEffects{}); math.Abs(got-want) > 1e-6 || !floats.EqualApprox(grad, score, 1e-3) {
					t.Errorf("%v, %d rows of weight %v: %v, want %v; gradients %v and %v", link, n, weight, got, want, grad, score)
				}
			}
		}
	}
}
