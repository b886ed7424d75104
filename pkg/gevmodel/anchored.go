package gevmodel

// This file holds the coordinates in which a GEV posterior is close to normal.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// Anchor is a point x*, with offset o*, inside the link's support. With
// z = 1 − ξη(x*) it defines the coordinates
//
//	φ = (a, γ, ξ),   a = −ln(z)/ξ,   γ = β/z:
//
// the log hazard at the anchor, and its slopes there. The data fix these almost
// independently of ξ, whereas β and ξ lie along a thin, curved ridge.
type Anchor struct {
	X      []float64 // x* − Prior.Center
	Offset float64
}

// Anchored is a model in the coordinates φ of an anchor. Unless ξ is estimated
// these are only a shift: a = η(x*) and γ = β.
type Anchored struct {
	model  *Model
	anchor Anchor
	heldXi float64 // bends the coordinates although ξ is fixed
}

// At returns the model in the coordinates of an anchor.
func (m *Model) At(anchor Anchor) *Anchored {
	if len(anchor.X) != len(m.center) {
		panic("gevmodel: the anchor needs one value for each slope")
	}
	return &Anchored{model: m, anchor: anchor}
}

// bend is the ξ of the change of coordinates.
func (c *Anchored) bend(phi []float64) float64 {
	if c.model.freeXi {
		return phi[len(phi)-1]
	}
	return c.heldXi
}

func (c *Anchored) slopes(v []float64) []float64 { return v[1:c.model.coefficients()] }

// Theta converts φ to θ.
func (c *Anchored) Theta(phi []float64) []float64 { return c.thetaAt(phi, c.bend(phi)) }

func (c *Anchored) thetaAt(phi []float64, xi float64) []float64 {
	theta, a := slices.Clone(phi), phi[0]
	floats.Scale(math.Exp(-xi*a), c.slopes(theta))
	e, _, _ := decay(xi * a)
	theta[0] = a*e - c.anchor.Offset - floats.Dot(c.anchor.X, c.slopes(theta))
	return theta
}

// Phi converts θ to φ. The result is not finite if θ puts the anchor beyond the support.
func (c *Anchored) Phi(theta []float64) []float64 { return c.phiAt(theta, c.bend(theta)) }

func (c *Anchored) phiAt(theta []float64, xi float64) []float64 {
	phi := slices.Clone(theta)
	eta := theta[0] + c.anchor.Offset + floats.Dot(c.anchor.X, c.slopes(theta))
	vec.GEVLogHazard(phi, nil, nil, []float64{eta}, xi)
	floats.Scale(1/(1-xi*eta), c.slopes(phi))
	return phi
}

// decay returns E(w) = (1 − e⁻ʷ)/w and its first two derivatives. η(x*) is a·E(ξa).
func decay(w float64) (e, slope, curvature float64) {
	if math.Abs(w) > 0.5 {
		z := math.Exp(-w)
		e = (1 - z) / w
		slope = (z - e) / w
		return e, slope, (-z - 2*slope) / w
	}
	// E and its derivatives are ∫ (−t)ⁿ exp(−wt) dt over [0, 1].
	for k, term := 0.0, 1.0; k < 16; k++ {
		e, slope, curvature = e+term/(k+1), slope-term/(k+2), curvature+term/(k+3)
		term *= -w / (k + 1)
	}
	return e, slope, curvature
}

// LogLikelihood is [Model.LogLikelihood] at Theta(φ), with derivatives by φ.
func (c *Anchored) LogLikelihood(phi, grad []float64, hess *mat.SymDense) float64 {
	return c.pullBack(c.model.LogLikelihood, phi, grad, hess)
}

// LogPosterior is the log density of φ, up to a constant. It includes the log
// Jacobian, −dξa for d coefficients, which Prior.Power does not touch.
func (c *Anchored) LogPosterior(phi, grad []float64, hess *mat.SymDense) float64 {
	value := c.pullBack(c.model.LogPosterior, phi, grad, hess)
	if !c.model.freeXi || math.IsInf(value, -1) {
		return value
	}
	last := c.model.coefficients()
	d, a, xi := float64(last), phi[0], phi[last]
	if grad != nil {
		grad[0] -= d * xi
		grad[last] -= d * a
	}
	if hess != nil {
		hess.SetSym(0, last, hess.At(0, last)-d)
	}
	return value + c.logJacobian(phi)
}

// LogPrior is LogPosterior less LogLikelihood.
func (c *Anchored) LogPrior(phi []float64) float64 {
	return c.model.addPrior(c.Theta(phi), nil, nil) + c.logJacobian(phi)
}

func (c *Anchored) logJacobian(phi []float64) float64 {
	if last := c.model.coefficients(); c.model.freeXi {
		return -float64(last) * phi[last] * phi[0]
	}
	return 0
}

// pullBack evaluates f at Theta(φ) and applies the chain rule.
func (c *Anchored) pullBack(f func(theta, grad []float64, hess *mat.SymDense) float64, phi, grad []float64, hess *mat.SymDense) float64 {
	if c.model.orderOf(phi, grad, hess) == withHessian && grad == nil {
		grad = make([]float64, len(phi))
	}
	theta := c.Theta(phi)
	value := f(theta, grad, hess)
	if grad == nil || math.IsInf(value, -1) {
		return value
	}
	a, xi := phi[0], c.bend(phi)
	z := math.Exp(-xi * a)
	_, e1, e2 := decay(xi * a)
	last, beta := len(phi)-1, c.slopes(theta)

	// transpose multiplies v by J', for J = ∂θ/∂φ, in place. It goes by way of
	// (η(x*), β, ξ), and returns v's component along β there.
	transpose := func(v []float64) float64 {
		byEta, byBeta := v[0], c.slopes(v)
		floats.AddScaled(byBeta, -byEta, c.anchor.X)
		along := floats.Dot(byBeta, beta)
		floats.Scale(z, byBeta)
		v[0] = byEta*z - xi*along
		if c.model.freeXi {
			v[last] += byEta*a*a*e1 - a*along
		}
		return along
	}
	byEta := grad[0]
	along := transpose(grad)
	if hess == nil {
		return value
	}
	if c.model.freeXi || xi != 0 || slices.ContainsFunc(c.anchor.X, func(x float64) bool { return x != 0 }) { // or else J is the identity
		sandwich(hess, func(v []float64) { transpose(v) })
	}
	if c.model.freeXi { // add the gradient times the second derivatives of θ(φ)
		add := func(j, k int, v float64) { hess.SetSym(j, k, hess.At(j, k)+v) }
		add(0, 0, -byEta*xi*z+xi*xi*along)
		add(0, last, -byEta*a*z+(xi*a-1)*along)
		add(last, last, byEta*a*a*a*e2+a*a*along)
		for j := 1; j < last; j++ {
			add(0, j, -xi*grad[j])
			add(j, last, -a*grad[j])
		}
	}
	return value
}

// sandwich replaces H with AHA', given a function that multiplies a vector by A.
func sandwich(hess *mat.SymDense, multiply func(v []float64)) {
	raw := hess.RawSymmetric()
	d := raw.N
	half, row := make([]float64, d*d), make([]float64, d) // AH, by rows
	for j := range d {
		for k := range j {
			row[k] = raw.Data[k*raw.Stride+j]
		}
		copy(row[j:], raw.Data[j*raw.Stride+j:])
		multiply(row)
		for k, v := range row {
			half[k*d+j] = v
		}
	}
	for j := range d {
		multiply(half[j*d:][:d])
		copy(raw.Data[j*raw.Stride+j:], half[j*d:][j:d])
	}
}

// informationMean returns the mean of the rows, each weighted by its Fisher information
// about the log hazard. That vanishes towards a wall, so the mean is well inside the
// support. Information about η does not, and would draw the anchor onto the wall,
// cutting off the part of the posterior that puts it beyond.
func (m *Model) informationMean(theta []float64) Anchor {
	p := m.point(theta)
	return m.weightedMean(func(w *terms, t *tile) []float64 {
		m.evaluate(w, t, p, withGradient)
		r := w.scratch[:t.rows()]
		// The information about the log hazard is the product of the two outcomes' slopes.
		h := w.hazard[:len(r)]
		vec.LogCloglog.Apply(w.value[:], w.slope[:], h, 1)
		vec.NegExp.Apply(w.value[:], nil, h, 1)
		for k := range r {
			r[k] = 0
			if w.slope[k] > 0 {
				r[k] = -w.value[k] * w.slope[k] * t.weight[k]
			}
		}
		return r
	})
}

// weightedMean asks for the weights of each tile's rows in turn.
func (m *Model) weightedMean(weights func(w *terms, t *tile) []float64) Anchor {
	w := termsPool.Get().(*terms)
	defer termsPool.Put(w)
	sum, offset := make([]float64, m.dim+1), 0.0
	for i := range m.tiles {
		t := &m.tiles[i]
		r := weights(w, t)
		t.project(sum, r, m.columns)
		if m.hasOffset {
			offset += vec.Dot(r, t.column(m.columns))
		}
	}
	total := sum[0]
	anchor := Anchor{X: m.centered(sum)[1:m.coefficients()], Offset: offset / total}
	floats.Scale(1/total, anchor.X)
	if !(total > 0) || !vec.AllFinite(anchor.X) {
		return Anchor{X: make([]float64, len(m.center))}
	}
	return anchor
}
