package mixture

// This file turns sums over rows into the log posterior and its curvature.

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/numeric/symmetric"
)

// point is the log-likelihood near one θ, or once withPrior has been applied, the log posterior.
type point struct {
	theta                Theta
	value, logLikelihood float64
	gradient             []float64
	// The two kinds of information. The second is minus the Hessian, and may be nil.
	expected, observed *mat.SymDense
}

func addAt(m *mat.SymDense, i, j int, v float64) { m.SetSym(i, j, m.At(i, j)+v) }

// point completes the observed information, Σ [uu' − Σₖ rₖ(cₖcₖ' − Bₖ)], where cₖ and −Bₖ are
// the gradient and Hessian of ln πₖpₖ. Outside the blocks in Within, the inner sum depends
// on the rows only through the score.
func (s Sums) point(theta Theta) point {
	size, d, odds := len(theta.Values), theta.width(), theta.odds()
	p := point{theta: theta, value: s.LogLikelihood[0], logLikelihood: s.LogLikelihood[0], gradient: s.Score, expected: mat.NewSymDense(size, s.Expected)}
	if s.Outer == nil {
		return p
	}
	p.observed = mat.NewSymDense(size, s.Outer)
	shares, oddsScore := theta.shares(), s.Score[odds:]
	for k := range shares {
		for i := range d {
			for j := i; j < d; j++ {
				addAt(p.observed, k*d+i, k*d+j, -s.Within[(k*d+i)*d+j])
			}
			for j := range oddsScore {
				addAt(p.observed, k*d+i, odds+j, -s.Score[k*d+i]*(delta(j, k)-shares[j]))
			}
		}
	}
	for i, g := range oddsScore {
		for j := i; j < len(oddsScore); j++ {
			addAt(p.observed, odds+i, odds+j, shares[i]*oddsScore[j]+shares[j]*g-delta(i, j)*g)
		}
	}
	return p
}

func delta(i, j int) float64 {
	if i == j {
		return 1
	}
	return 0
}

// rebased expresses a point of the likelihood in another basis.
func (p point) rebased(from, to Basis) point {
	k := p.theta.Components
	back := to.change(from, k, k-1).T()
	p.theta.Values, p.gradient = apply(from.change(to, k, k-1), p.theta.Values), apply(back, p.gradient)
	p.expected, p.observed = symmetric.Sandwich(back, p.expected), symmetric.Sandwich(back, p.observed)
	return p
}

// withPrior adds −Σ wₖ'wₖ/2s² + Σ ln πₖ, which is the flat Dirichlet prior with the Jacobian of a. It changes p's memory.
func (p point) withPrior(priorSD float64) point {
	odds, shares, precision := p.theta.odds(), p.theta.shares(), 1/(priorSD*priorSD)
	w, k := p.theta.Values[:odds], float64(len(shares))
	p.value += floats.Sum(p.theta.logShares()) - precision*floats.Dot(w, w)/2
	floats.AddScaled(p.gradient[:odds], -precision, w)
	free := shares[:len(shares)-1]
	for i, share := range free {
		p.gradient[odds+i] += 1 - k*share
	}
	for _, information := range slices.DeleteFunc([]*mat.SymDense{p.expected, p.observed}, func(m *mat.SymDense) bool { return m == nil }) {
		for i := range odds {
			addAt(information, i, i, precision)
		}
		for i, share := range free {
			for j := i; j < len(free); j++ {
				addAt(information, odds+i, odds+j, k*share*(delta(i, j)-shares[j]))
			}
		}
	}
	return p
}

// solve returns (information + damping·I)⁻¹ gradient, or false if that matrix is not positive definite.
func (p point) solve(information *mat.SymDense, damping float64) ([]float64, bool) {
	size := len(p.gradient)
	damped := mat.NewSymDense(size, nil)
	damped.CopySym(information)
	for i := range size {
		addAt(damped, i, i, damping)
	}
	var factor mat.Cholesky
	if !factor.Factorize(damped) {
		return nil, false
	}
	step := mat.NewVecDense(size, nil)
	_ = factor.SolveVecTo(step, mat.NewVecDense(size, p.gradient)) // it only warns of a large condition number
	return step.RawVector().Data, !floats.HasNaN(step.RawVector().Data)
}

// gain is the rise that a quadratic with the given information expects of a step.
func (p point) gain(information *mat.SymDense, step []float64) float64 {
	v := mat.NewVecDense(len(step), step)
	return floats.Dot(p.gradient, step) - mat.Inner(v, information, v)/2
}
