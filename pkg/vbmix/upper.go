package vbmix

// This file holds the method of Gong, Zhao and Zheng. With q(wₖ) = N(vₖ, I), a prior
// N(μ, I) and μ the mean of x, one pass is, in this order,
//
//	rₖ = softmax(E ln πₖ + ξ y vₖ'x),   αₖ = 1 + Σ rₖ,   vₖ = μ + Σ rₖ ξ y x,   ξ = σ(−z̄)
//
// where z̄ = Σₖ rₖ y vₖ'x. At that ξ the paper's ξz̄ − H(ξ) is ln σ(z̄), so the objective is
//
//	Σ [ln σ(z̄) + Σₖ rₖ(E ln πₖ − ln rₖ)] − KL(π) − Σₖ |vₖ − μ|²/2

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// upper holds what the method keeps for each row.
type upper struct {
	*problem
	state
	mu, xi  []float64
	members vec.Columns
}

func (p *problem) iterateUpper(start state) (run Run, err error) {
	n, d := len(p.data.Events), p.d
	u := upper{problem: p, state: start, xi: make([]float64, n)}
	u.members = vec.Columns{Rows: n, Data: slices.Repeat([]float64{1 / float64(p.Components)}, n*p.Components)}
	u.mu = p.sweep(d, func(t *tile, sums []float64) { vec.AddDots(sums, t.x, t.counts) })
	floats.Scale(1/p.total, u.mu)
	for k := range p.Components {
		root := start.component(k).root
		clear(root)
		for j := range d {
			root[j*d+j] = 1
		}
	}
	run.Trace = []float64{u.tighten()}
	for ; p.Context.Err() == nil && !run.Converged && run.Passes < p.MaxPasses; run.Passes++ {
		u.assign()
		run.Trace = append(run.Trace, u.tighten())
		run.Converged = p.settled(run.Trace[run.Passes], run.Trace[run.Passes+1])
	}
	if run.Bound = run.Trace[run.Passes]; !vec.IsFinite(run.Bound) {
		return run, errBreakdown
	}
	run.Components, err = u.export()
	return run, err
}

// assign updates r, α and v.
func (u *upper) assign() {
	logShares, _ := u.dirichlet()
	d := len(u.mu)
	sums := u.sweep(u.Components*(1+d), func(t *tile, sums []float64) {
		xi, pull := u.xi[t.first:][:t.x.Rows], t.scratch.At(0)
		for k, logShare := range logShares {
			logs := t.members.At(k)
			t.margins(logs, u.component(k).mean)
			vec.Mul(logs, logs, xi)
			vec.Affine(logs, logs, 1, logShare)
		}
		vec.Softmax(t.scratch.At(0), t.scratch.At(1), t.members)
		for k := range logShares {
			r, own := t.members.At(k), sums[k*(1+d):]
			copy(u.members.At(k)[t.first:], r)
			own[0] += t.sum(r)
			vec.Mul(pull, r, t.counts)
			vec.Mul(pull, pull, xi)
			vec.Mul(pull, pull, t.signs)
			vec.AddDots(own[1:], t.x, pull)
		}
	})
	for k := range logShares {
		c, own := u.component(k), sums[k*(1+d):]
		*c.logAlpha = math.Log1p(own[0])
		floats.AddTo(c.mean, u.mu, own[1:1+d])
	}
}

// tighten updates ξ, and returns the objective.
func (u *upper) tighten() float64 {
	logShares, divergence := u.dirichlet()
	for k := range logShares {
		divergence += math.Pow(floats.Distance(u.component(k).mean, u.mu, 2), 2) / 2
	}
	return u.sweep(1, func(t *tile, sums []float64) {
		margin, spare, terms := t.scratch.At(0), t.scratch.At(1), t.scratch.At(2)
		clear(margin)
		clear(terms)
		for k, logShare := range logShares {
			r := u.members.At(k)[t.first:][:t.x.Rows]
			t.margins(spare, u.component(k).mean)
			vec.AddProduct(margin, r, spare)
			vec.Affine(spare, r, 1, 1e-300) // so that 0 ln 0 is 0
			vec.Log(spare, spare)
			vec.Affine(spare, spare, -1, logShare)
			vec.AddProduct(terms, r, spare)
		}
		vec.LogSigmoid.Apply(spare, u.xi[t.first:], margin, 1)
		sums[0] += t.sum(spare) + t.sum(terms)
	})[0] - divergence
}
