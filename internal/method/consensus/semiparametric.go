package consensus

// This file holds the semiparametric combiner of Neiswanger, Wang and Xing (2014).

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/numeric/symmetric"
)

// sweepsPerDraw thins the chain over mixture components, which moves slowly.
const sweepsPerDraw = 25

// multiplyKernels estimates shard s's density as its normal fit N(μₛ, Σₛ), corrected by
// a kernel N(θₛₜ, h²Σₛ) at each draw t. The product over shards is a mixture with one
// component for each choice of draws, which is sampled by Metropolis within Gibbs.
//
// Write Σ = R'R for the pooled covariance, measure θ from the pooled mean, and let
// y = Σₛ R Wₛ θₛₜ. The component is N(R'y/(1 + h²), h²Σ/(1 + h²)), and its log weight is
//
//	|y|²/(2h²(1 + h²)) + Σₛ [(θₛₜ − μₛ)'Wₛ(θₛₜ − μₛ) − θₛₜ'Wₛθₛₜ/h²]/2.
func (p *pool) multiplyKernels(rng *rand.Rand) {
	n, d := p.sources[0].draws.Dims()
	h2 := math.Pow(float64(n), -2/float64(4+d))
	root, ok := symmetric.Root(p.covariance)
	if !ok {
		p.average(false)
		return
	}
	pulls, own := make([]mat.Dense, len(p.sources)), make([][]float64, len(p.sources))
	chosen, y, proposed := make([]int, len(p.sources)), make([]float64, d), make([]float64, d)
	for i, s := range p.sources {
		var weighted mat.Dense
		var offset mat.VecDense
		theta := p.deviations(s)
		weighted.Mul(theta, s.precision)
		pulls[i].Mul(&weighted, root.T())
		offset.SubVec(s.mean, p.mean)
		for t := range n { // the bracket, less what does not depend on t
			row := weighted.RawRowView(t)
			own[i] = append(own[i], floats.Dot(row, theta.RawRowView(t))*(1-1/h2)/2-floats.Dot(row, offset.RawVector().Data))
		}
		chosen[i] = rng.IntN(n)
		floats.Add(y, pulls[i].RawRowView(chosen[i]))
	}
	sweep := func() {
		for i, current := range chosen {
			t := rng.IntN(n)
			floats.Add(floats.SubTo(proposed, y, pulls[i].RawRowView(current)), pulls[i].RawRowView(t))
			gain := (floats.Dot(proposed, proposed)-floats.Dot(y, y))/(2*h2*(1+h2)) + own[i][t] - own[i][current]
			if gain > -rng.ExpFloat64() {
				chosen[i], y, proposed = t, proposed, y
			}
		}
	}
	for range n { // burn-in
		sweep()
	}
	draws := mat.NewDense(n, d, nil)
	for g := range n {
		for range sweepsPerDraw {
			sweep()
		}
		for j, v := range y {
			draws.Set(g, j, v/(1+h2)+math.Sqrt(h2/(1+h2))*rng.NormFloat64())
		}
	}
	draws.Mul(draws, root)
	p.setDraws(draws)
}
