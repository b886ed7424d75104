package vbmix

// This file holds one pass of coordinate ascent on the lower bound. It rests on
//
//	ln σ(z) ≥ ln σ(ξ) + (z − ξ)/2 − λ(z² − ξ²),   λ = tanh(ξ/2)/(4ξ)
//
// (Jaakkola and Jordan 2000), with one ξ for each row and component, at its best value √E[z²].

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/numeric/symmetric"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// smallestXi keeps λ clear of 0/0.
const smallestXi = 1e-6

// statistics is a view of one component's sums over the rows, with r its responsibility for a row.
type statistics struct {
	rows      *float64  // Σ r
	pull      []float64 // Σ r (y/2 − 2λ offset) x
	curvature []float64 // Σ 2rλ xx'
	moments   []float64 // Σ r xx', under Features
}

func (p *problem) statisticsSize() int { return 1 + p.d + 2*p.d*p.d }

// statistics skips sums[0], which holds the rows' part of the bound.
func (p *problem) statistics(sums []float64, k int) statistics {
	own, d := sums[1+k*p.statisticsSize():], p.d
	return statistics{&own[0], own[1:][:d], own[1+d:][:d*d], own[1+d+d*d:][:d*d]}
}

// pass returns the bound at s, and the next state. Labels, unless nil, replace the
// responsibilities; the bound then means nothing.
func (p *problem) pass(s state, labels func(row int) int) (bound float64, next state, err error) {
	constants, divergence := s.dirichlet()
	variance := p.PriorSD * p.PriorSD
	for k := range constants {
		c, d := s.component(k), float64(p.d)
		divergence += ((floats.Dot(c.root, c.root)+floats.Dot(c.mean, c.mean))/variance - d + d*math.Log(variance) - logDeterminant(c.root, p.d)) / 2
		if s.features > 0 && labels == nil {
			constant, own := c.normalWishart()
			constants[k], divergence = constants[k]+constant, divergence+own
		}
	}
	sums := p.sweep(1+p.Components*p.statisticsSize(), func(t *tile, sums []float64) {
		for k, constant := range constants {
			t.bound(s.component(k), k, constant)
		}
		vec.Softmax(t.scratch.At(0), t.scratch.At(1), t.members)
		sums[0] += t.sum(t.scratch.At(0))
		if labels != nil {
			clear(t.members.Data)
			for i := range t.x.Rows {
				t.members.At(labels(t.first + i))[i] = 1
			}
		}
		for k := range constants {
			t.addStatistics(p.statistics(sums, k), k, s.features > 0)
		}
	})
	next = p.newState()
	for k := range constants {
		if !next.component(k).update(p.statistics(sums, k), variance) {
			return 0, next, errBreakdown
		}
	}
	if bound = sums[0] - divergence; !vec.IsFinite(bound) || !vec.AllFinite(next.values) {
		return 0, next, errBreakdown
	}
	return bound, next, nil
}

// bound sets column k of members to the rows' log responsibilities, up to a constant, and of curvatures to 2λ.
func (t *tile) bound(c part, k int, constant float64) {
	logs, curvature := t.members.At(k), t.curvatures.At(k)
	z, xi, spare := t.scratch.At(0), t.scratch.At(1), t.scratch.At(2)
	t.margins(z, c.mean)
	vec.Fill(xi, smallestXi*smallestXi)
	vec.AddProduct(xi, z, z)
	vec.AddSquaredNorms(xi, spare, t.x, c.root, nil)
	vec.Sqrt(xi, xi)
	vec.LogSigmoid.Apply(logs, curvature, xi, 1)
	vec.Affine(curvature, curvature, -1, 0.5) // 2λ = (1/2 − σ(−ξ))/ξ
	vec.Div(curvature, curvature, xi)
	if len(c.center) > 0 {
		vec.AddSquaredNorms(xi, spare, t.x.From(1), c.precisionRoot, c.center)
	}
	vec.Sub(z, z, xi)
	vec.Affine(z, z, 0.5, constant)
	vec.Add(logs, logs, z)
}

func (t *tile) addStatistics(sums statistics, k int, features bool) {
	r, curvature, pull, spare := t.members.At(k), t.curvatures.At(k), t.scratch.At(0), t.scratch.At(1)
	*sums.rows += t.sum(r)
	vec.Mul(r, r, t.counts)
	vec.Mul(curvature, curvature, r)
	t.addGram(sums.curvature, curvature)
	vec.Affine(pull, t.signs, 0.5, 0)
	vec.Mul(pull, pull, r)
	if t.offset != nil {
		vec.Mul(spare, curvature, t.offset)
		vec.Sub(pull, pull, spare)
	}
	vec.AddDots(sums.pull, t.x, pull)
	if features {
		t.addGram(sums.moments, r)
	}
}

// update sets α = 1 + Σ r, S = (I/s² + Σ 2rλ xx')⁻¹ and m = S·pull.
func (c part) update(sums statistics, priorVariance float64) (ok bool) {
	d := len(c.mean)
	*c.logAlpha = math.Log1p(*sums.rows)
	for j := range d {
		sums.curvature[j*d+j] += 1 / priorVariance
	}
	covariance, ok := symmetric.Inverse(mat.NewSymDense(d, sums.curvature))
	if !ok {
		return false
	}
	mat.NewVecDense(d, c.mean).MulVec(covariance, mat.NewVecDense(d, sums.pull))
	return setRoot(c.root, covariance) && (len(c.center) == 0 || c.updateFeatures(sums))
}
