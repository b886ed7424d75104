package gevmodel

// This file holds the prior, and adds it to the likelihood.

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Prior is a set of independent distributions with mean 0, one for each element of ψ; see
// [Config.Psi]. Unless LogHazard is set, ψ is θ.
type Prior struct {
	// Center is the point, one value for each slope, at which θ[0] is the
	// predictor. The columns' medians or means are the usual choice. Nil means 0.
	Center []float64
	// SD is the standard deviation of the normal priors of ψ[0] and of each slope.
	SD []float64
	// ShapeSD is the standard deviation of ξ. Zero means 1.
	ShapeSD float64
	// LogisticShape gives ξ a logistic distribution, whose tails yield to the data sooner than a normal's.
	LogisticShape bool
	// LogHazard, h₀, is where the GEV link's coefficients get their priors. The data fix the slopes of the
	// log hazard h, which are β·exp(ξh), so priors on β itself pull ξ up wherever events are rare.
	// At [Model.TypicalLogHazard] they do not.
	LogHazard float64
	// Power raises the density of ψ to a power: 1/S for one of S shards. Zero means 1.
	Power float64
}

// Precisions returns the inverse variance of the prior, times its power, for each element of ψ.
func (c Config) Precisions() []float64 {
	sds := append(slices.Clone(c.Prior.SD), cmp.Or(c.Prior.ShapeSD, 1))[:c.Dim()]
	for j, sd := range sds {
		sds[j] = cmp.Or(c.Prior.Power, 1) / (sd * sd)
	}
	return sds
}

// ShapeLogDensity returns the log of the prior's density of ξ, without its power, and two derivatives.
func (p Prior) ShapeLogDensity(xi float64) (value, slope, curvature float64) {
	sd := cmp.Or(p.ShapeSD, 1)
	if !p.LogisticShape {
		return -xi*xi/(2*sd*sd) - math.Log(sd*math.Sqrt(2*math.Pi)), -xi / (sd * sd), -1 / (sd * sd)
	}
	scale := sd * math.Sqrt(3) / math.Pi
	u, tanh := math.Abs(xi)/scale, math.Tanh(xi/(2*scale))
	return -u - 2*math.Log1p(math.Exp(-u)) - math.Log(scale), -tanh / scale, (tanh*tanh - 1) / (2 * scale * scale)
}

// tangent is the line that touches the log hazard, as a function of η, at h₀: h ≈ level + slope·η.
type tangent struct {
	h0, slope, level float64
	level1, level2   float64 // the level's derivatives by ξ
}

func (c Config) tangent(xi float64) tangent {
	if c.Link != GEV {
		return tangent{slope: 1}
	}
	h0 := c.Prior.LogHazard
	e, e1, e2 := decay(-xi * h0)
	return tangent{h0, math.Exp(xi * h0), h0 * (1 - e), h0 * h0 * e1, -h0 * h0 * h0 * e2}
}

func (c Config) shapeIn(parameters []float64) float64 {
	if c.EstimatesXi() {
		return parameters[len(parameters)-1]
	}
	return c.Xi
}

// Psi returns the coordinates in which the prior is stated. With s = exp(ξh₀), they are
//
//	ψ = (h₀ + s·θ[0] + (1 − s)/ξ, s·β, ξ):
//
// the coefficients of the log hazard's tangent at h₀. At ξ = 0, and under other links, they are θ.
func (c Config) Psi(theta []float64) []float64 {
	t, psi := c.tangent(c.shapeIn(theta)), slices.Clone(theta)
	floats.Scale(t.slope, psi[:len(c.Prior.SD)])
	psi[0] += t.level
	return psi
}

// ThetaOfPsi reverses Psi.
func (c Config) ThetaOfPsi(psi []float64) []float64 {
	t, theta := c.tangent(c.shapeIn(psi)), slices.Clone(psi)
	theta[0] -= t.level
	floats.Scale(1/t.slope, theta[:len(c.Prior.SD)])
	return theta
}

// LogPosterior is LogLikelihood plus the log prior, up to a constant. That includes the log
// Jacobian of ψ, dξh₀ for d coefficients, which Prior.Power does not touch.
func (m *Model) LogPosterior(theta, grad []float64, hess *mat.SymDense) float64 {
	value := m.LogLikelihood(theta, grad, hess)
	if math.IsInf(value, -1) {
		return value
	}
	if value += m.addPrior(theta, grad, hess); !(value > math.Inf(-1)) { // NaN comes only from an s that overflows
		return math.Inf(-1)
	}
	return value
}

// addPrior returns the log prior, and adds its derivatives to those that are not nil.
func (m *Model) addPrior(theta, grad []float64, hess *mat.SymDense) (value float64) {
	xi, d := m.Shape(theta), m.coefficients()
	t := m.config.tangent(xi)
	var byXi, byXiXi float64
	for j, precision := range m.precisions[:d] {
		psi := t.slope * theta[j]
		psi1, psi2 := t.h0*psi, t.h0*t.h0*psi // by ξ
		if j == 0 {
			psi, psi1, psi2 = psi+t.level, psi1+t.level1, psi2+t.level2
		}
		value -= precision * psi * psi / 2
		byXi, byXiXi = byXi-precision*psi*psi1, byXiXi-precision*(psi1*psi1+psi*psi2)
		if grad != nil {
			grad[j] -= precision * psi * t.slope
		}
		if hess != nil {
			hess.SetSym(j, j, hess.At(j, j)-precision*t.slope*t.slope)
		}
		if hess != nil && m.freeXi {
			hess.SetSym(j, d, hess.At(j, d)-precision*t.slope*(psi1+t.h0*psi))
		}
	}
	if !m.config.EstimatesXi() {
		return value
	}
	power, jacobian := cmp.Or(m.config.Prior.Power, 1), float64(d)*t.h0
	density, slope, curvature := m.config.Prior.ShapeLogDensity(xi)
	if grad != nil && m.freeXi {
		grad[d] += byXi + power*slope + jacobian
	}
	if hess != nil && m.freeXi {
		hess.SetSym(d, d, hess.At(d, d)+byXiXi+power*curvature)
	}
	peak, _, _ := m.config.Prior.ShapeLogDensity(0)
	return value + power*(density-peak) + jacobian*xi
}

// TypicalLogHazard returns the mean of the rows' η at a mode of a cloglog model, weighted by their
// leverages wᵢxᵢ'Σxᵢ. With that as Prior.LogHazard, the coefficients' priors have no pull on ξ, to first order.
func (m *Model) TypicalLogHazard(at Mode) float64 {
	w := termsPool.Get().(*terms)
	defer termsPool.Put(w)
	p, plain, weighted := m.point(at.Theta), m.newSums(withHessian), m.newSums(withHessian)
	for i := range m.tiles {
		t := &m.tiles[i]
		m.evaluate(w, t, p, withHessian)
		m.addTileHessian(plain.hess, w, t)
		floats.Mul(w.byEtaEta[:t.rows()], w.eta[:t.rows()])
		m.addTileHessian(weighted.hess, w, t)
	}
	// Σᵢ vᵢxᵢ'Σxᵢ is the trace of ΣX'VX.
	covariance, hess := mat.DenseCopyOf(at.Covariance).RawMatrix().Data, mat.NewSymDense(m.dim, nil)
	trace := func(s sums) float64 {
		m.finishHessian(hess, s.hess)
		return floats.Dot(covariance, mat.DenseCopyOf(hess).RawMatrix().Data)
	}
	return trace(weighted) / trace(plain)
}
