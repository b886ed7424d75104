package gevmodel

// This file lets a caller add effects of its own, such as a group's, to each row.

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/numeric/symmetric"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// Effects are added to each row's index, which is the log hazard under the GEV link and otherwise η.
// Each call concerns the rows of [Pooled.Order] from first on.
type Effects interface {
	// Add adds the rows' effects to dst.
	Add(dst []float64, first int)
	// Collect receives the derivatives of the log-likelihood by them.
	Collect(slopes []float64, first int)
}

// Pooled is a model with effects. Under the GEV link its coordinates φ are those of an [Anchor], even at
// a fixed ξ, so that without an offset φ[0] adds to every row's index. Under the others they are θ.
// It is safe for concurrent use, and each call runs on one goroutine.
type Pooled struct {
	at     *Anchored
	narrow narrowTiles
}

// Pooled returns the model with effects, and the mode without them as a start. An estimated ξ is
// held at 0 for that, as it can go far astray in making up for the effects.
func (m *Model) Pooled() (p Pooled, phi []float64, err error) {
	held := m
	if m.freeXi {
		held = m.holdingShape(0)
	}
	scan := held.scanShapes(true)
	if err := m.stopped(); err != nil {
		return p, nil, err
	}
	if scan == nil {
		return p, nil, errNoMode()
	}
	theta, anchor := m.padded(scan[0].beta), Anchor{X: make([]float64, len(m.center))}
	if m.config.Link == GEV {
		anchor = held.informationMean(theta)
	}
	p = Pooled{m.At(anchor), m.narrowed()}
	if m.config.Link == GEV && !m.freeXi {
		p.at.heldXi = m.config.Xi
	}
	return p, p.Phi(theta), nil
}

// Reanchored moves the GEV link's anchor to the mean of the rows of Order, weighted by their information.
func (p Pooled) Reanchored(information []float32) Pooled {
	m, at := p.at.model, *p.at
	if m.config.Link == GEV {
		first := 0
		at.anchor = m.weightedMean(func(w *terms, t *tile) []float64 {
			first += t.rows()
			return widen(w.scratch[:t.rows()], information[first-t.rows():])
		})
	}
	return Pooled{&at, p.narrow}
}

func widen(dst []float64, from []float32) []float64 {
	for i := range dst {
		dst[i] = float64(from[i])
	}
	return dst
}

// Theta converts φ to θ.
func (p Pooled) Theta(phi []float64) []float64 { return p.at.Theta(phi) }

// Phi converts θ to φ. The result is not finite if θ puts the anchor beyond the support.
func (p Pooled) Phi(theta []float64) []float64 { return p.at.Phi(theta) }

// Order lists the rows as they are evaluated, by their places among all those given to New. A row
// is there once for each outcome that it has. The caller must not change the list.
func (p Pooled) Order() []int { return p.at.model.space.source }

// eachTile calls use with working space, and each tile with its place in Order.
func (p Pooled) eachTile(use func(w *terms, t *tile, first int)) {
	w := termsPool.Get().(*terms)
	defer termsPool.Put(w)
	m, first := p.at.model, 0
	for i := range m.tiles {
		use(w, &m.tiles[i], first)
		first += m.tiles[i].rows()
	}
}

// respondWith is respond with effects, to the predictor in w.eta. It returns the two derivatives by the index.
func (m *Model) respondWith(w *terms, t *tile, p *point, effects Effects, first int, upTo order) (slope, curvature []float64) {
	eta := w.eta[:t.rows()]
	if m.config.Link != GEV {
		effects.Add(eta, first)
		m.respond(w, t, eta, p, upTo)
		return w.byEta[:len(eta)], w.byEtaEta[:len(eta)]
	}
	w.gevHazard(eta, p.xi, upTo)
	effects.Add(w.hazard[:len(eta)], first)
	m.respondToHazard(w, t, p, upTo)
	return w.slope[:len(eta)], w.curvature[:len(eta)]
}

// LogLikelihood returns the log-likelihood, sets grad to its derivatives by φ, and hands the effects theirs.
// The derivatives are good to about five digits, which is enough to steer a sampler's proposals.
// Where an outcome is impossible the result is not finite, and they mean nothing.
func (p Pooled) LogLikelihood(phi, grad []float64, effects Effects) float64 {
	return p.sum(phi, grad, effects, false)
}

// Score is LogLikelihood for the derivatives alone. If it reports false they mean nothing.
func (p Pooled) Score(phi, grad []float64, effects Effects) bool {
	return vec.IsFinite(p.sum(phi, grad, effects, true))
}

func (p Pooled) sum(phi, grad []float64, effects Effects, scoreOnly bool) float64 {
	m := p.at.model
	return p.at.pullBack(func(theta, grad []float64, _ *mat.SymDense) float64 {
		if !vec.AllFinite(theta) {
			return math.Inf(-1)
		}
		at, s := m.point(theta), m.newSums(withGradient)
		var slopes []float32
		if scoreOnly {
			slopes = p.narrow.slopes(at)
		}
		narrowSums := make([]float64, len(slopes))
		p.eachTile(func(w *terms, t *tile, first int) {
			slope := w.eta[:t.rows()]
			narrow, rough := p.narrow.tiles[t]
			if rough = rough && slopes != nil; rough {
				narrow.Linear(slope, slopes, at.intercept)
				t.addFactors(slope, at.padded)
			} else {
				t.predict(slope, at)
			}
			if m.config.Link == Logit && t.logExposure == nil && m.oddsShift == 0 {
				if effects.Add(slope, first); !scoreOnly {
					s.value += m.sumTile(w, t, slope, at)
				}
				vec.RoughLogisticSlope(slope, slope, m.outcomeOf(t).sign)
			} else {
				slope, _ = m.respondWith(w, t, at, effects, first, withGradient)
				s.value += vec.Dot(t.weight, w.value[:])
			}
			r := t.weighted(w.scratch[:], slope)
			effects.Collect(r, first)
			if m.config.Link == GEV {
				r = t.weighted(w.scratch[:], w.byEta[:])
			}
			if rough {
				narrow.AddDots(narrowSums, r, w.narrow[:])
				t.project(s.grad, r, 0)
			} else {
				t.project(s.grad, r, m.columns)
			}
			if m.freeXi {
				s.grad[m.dim-1] += vec.Dot(t.weight, w.byXi[:])
			}
		})
		for j := range min(len(slopes), m.columns) {
			s.grad[1+j] += narrowSums[j] * p.narrow.scales[j]
		}
		copy(grad, m.centered(s.grad))
		return s.value
	}, phi, grad, nil)
}

// weighted returns v times the rows' weights, in scratch unless they are all 1.
func (t *tile) weighted(scratch, v []float64) []float64 {
	if &t.weight[0] == &ones[0] {
		return v[:t.rows()]
	}
	vec.Mul(scratch[:t.rows()], t.weight, v)
	return scratch[:t.rows()]
}

// LogPrior returns the log density of φ, up to a constant, and sets grad to its derivatives unless it is nil.
func (p Pooled) LogPrior(phi, grad []float64) float64 {
	m := p.at.model
	clear(grad)
	value := p.at.pullBack(m.addPrior, phi, grad, nil)
	d, a, xi := float64(m.coefficients()), phi[0], p.at.bend(phi)
	if grad != nil {
		if grad[0] -= d * xi; m.freeXi {
			grad[m.dim-1] -= d * a
		}
	}
	return value - d*xi*a
}

// Information hands the effects each row's negated second derivative by its index, or 0 where that is not positive.
func (p Pooled) Information(phi []float64, effects Effects) {
	m := p.at.model
	at := m.point(p.Theta(phi))
	p.eachTile(func(w *terms, t *tile, first int) {
		t.predict(w.eta[:t.rows()], at)
		_, curvature := m.respondWith(w, t, at, effects, first, withHessian)
		information := t.weighted(w.scratch[:], curvature)
		for i, c := range information {
			if information[i] = 0; c < 0 && c > -math.MaxFloat32 {
				information[i] = -c
			}
		}
		effects.Collect(information, first)
	})
}

// jacobian returns ∂θ/∂φ, with a row for each element of φ.
func (p Pooled) jacobian(phi []float64) *mat.Dense {
	m := p.at.model
	j := mat.NewDense(m.dim, m.dim, nil)
	column := make([]float64, m.dim)
	for k := range m.dim {
		p.at.pullBack(func(_, grad []float64, _ *mat.SymDense) float64 {
			clear(grad)
			grad[k] = 1
			return 0
		}, phi, column, nil)
		j.SetCol(k, column)
	}
	return j
}

// Linearised is a model whose index is taken to be linear in φ, and each row's log-likelihood a parabola in that.
type Linearised struct {
	pooled      Pooled
	theta       []float64
	jacobian    *mat.Dense
	information []float32
}

// Linearise takes the index's tangent at φ, and the rows' information in the order of [Pooled.Order].
func (p Pooled) Linearise(phi []float64, information []float32) Linearised {
	return Linearised{p, p.Theta(phi), p.jacobian(phi), information}
}

// eachTile gives use the rows' information, after setting the index's slopes by η and ξ under the GEV link.
func (l Linearised) eachTile(use func(w *terms, t *tile, first int, information []float64)) {
	m := l.pooled.at.model
	at := m.point(l.theta)
	l.pooled.eachTile(func(w *terms, t *tile, first int) {
		if m.config.Link == GEV {
			t.predict(w.eta[:t.rows()], at)
			w.gevHazard(w.eta[:t.rows()], at.xi, withGradient)
		}
		use(w, t, first, widen(w.curvature[:t.rows()], l.information[first:]))
	})
}

// Precision returns the Gauss–Newton precision of φ, given the effects. It includes the prior's.
func (l Linearised) Precision() *mat.SymDense {
	m := l.pooled.at.model
	sum := m.newSums(withHessian)
	l.eachTile(func(w *terms, t *tile, _ int, information []float64) {
		n, unweighted := t.rows(), *t
		unweighted.weight = ones[:n]
		if copy(w.byEtaEta[:], information); m.config.Link == GEV {
			vec.Mul(w.byEtaEta[:n], information, w.hazardEta[:])
			vec.Mul(w.byEtaXi[:n], w.byEtaEta[:], w.hazardXi[:])
			vec.Mul(w.byEtaEta[:n], w.byEtaEta[:], w.hazardEta[:])
			vec.Mul(w.byXiXi[:n], information, w.hazardXi[:])
			vec.Mul(w.byXiXi[:n], w.byXiXi[:], w.hazardXi[:])
		}
		m.addTileHessian(sum.hess, w, &unweighted)
	})
	precision := mat.NewSymDense(m.dim, nil)
	m.finishHessian(precision, sum.hess)
	add := func(j, k int, v float64) { precision.SetSym(j, k, precision.At(j, k)+v) }
	line, d := m.config.tangent(m.Shape(l.theta)), m.coefficients()
	for j, prior := range m.precisions[:d] {
		byXi := line.h0 * line.slope * l.theta[j] // ∂ψⱼ/∂ξ
		if j == 0 {
			byXi += line.level1
		}
		if add(j, j, prior*line.slope*line.slope); m.freeXi {
			add(j, d, prior*line.slope*byXi)
			add(d, d, prior*byXi*byXi)
		}
	}
	if m.freeXi {
		add(d, d, m.precisions[d])
	}
	return symmetric.Sandwich(l.jacobian, precision)
}

// Couple hands the effects each row's information times the slope of its index by φ[k].
func (l Linearised) Couple(k int, effects Effects) {
	m := l.pooled.at.model
	along := l.jacobian.RawRowView(k)
	direction := m.point(along)
	direction.intercept = along[0] - floats.Dot(m.center[m.columns:], along[1+m.columns:m.coefficients()])
	direction.dense = direction.dense[:m.columns] // an offset does not move
	l.eachTile(func(w *terms, t *tile, first int, information []float64) {
		slope := w.scratch[:t.rows()]
		if t.predict(slope, direction); m.config.Link == GEV {
			vec.Mul(slope, slope, w.hazardEta[:])
		}
		if m.freeXi {
			floats.AddScaled(slope, along[m.dim-1], w.hazardXi[:len(slope)])
		}
		vec.Mul(slope, slope, information)
		effects.Collect(slope, first)
	})
}
