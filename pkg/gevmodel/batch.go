package gevmodel

// This file evaluates many points in one pass over the rows, on one goroutine.
// Each tile is used for every point while it is in the cache.

import (
	"math"

	"github.com/gevreg/gevreg/internal/vec"
)

// pointSet is many points, with their numeric coefficients arranged for vec.LinearFour.
type pointSet struct {
	points []*point
	fours  [][]float64
}

func (m *Model) pointSet(thetas [][]float64) (set pointSet) {
	for k, theta := range thetas {
		m.orderOf(theta, nil, nil)
		p := m.point(theta)
		if k%4 == 0 {
			set.fours = append(set.fours, make([]float64, 4*(1+len(p.dense))))
		}
		for j, v := range append([]float64{p.intercept}, p.dense...) {
			set.fours[k/4][4*j+k%4] = v
		}
		set.points = append(set.points, p)
	}
	return set
}

// eachPoint calls use with the predictor at each point in turn.
func (set pointSet) eachPoint(w *terms, t *tile, use func(k int, eta []float64)) {
	n := t.rows()
	for k, p := range set.points {
		if k%4 == 0 {
			vec.LinearFour(w.fourEtas[:4*n], t.x, set.fours[k/4])
		}
		eta := w.fourEtas[k%4*n:][:n]
		t.addFactors(eta, p.padded)
		use(k, eta)
	}
}

// sumTile returns a tile's log-likelihood, given its predictor.
func (m *Model) sumTile(w *terms, t *tile, eta []float64, p *point) float64 {
	if m.config.Link == Logit && t.logExposure == nil && &t.weight[0] == &ones[0] {
		if sum, ok := sumLogSigmoids(w.value[:len(eta)], eta, m.outcomeOf(t).sign); ok {
			return sum
		}
	}
	m.respond(w, t, eta, p, valueOnly)
	return vec.Dot(t.weight, w.value[:])
}

// sumLogSigmoids returns −Σ ln(1 + exp(−sign·ηᵢ)), to about 1e-16 a row. Logarithms are half
// of the cost, so it takes one for each product of up to 16 rows. It fails if a product overflows.
func sumLogSigmoids(scratch, eta []float64, sign float64) (sum float64, ok bool) {
	vec.NegExp.Apply(scratch, nil, eta, -sign)
	vec.Affine(scratch, scratch, -1, 1)
	for range 4 {
		half := len(scratch) / 2
		rest := len(scratch) - half
		vec.Mul(scratch[:half], scratch, scratch[rest:])
		scratch = scratch[:rest]
	}
	if !(vec.Dot(scratch, ones[:]) <= math.MaxFloat64) {
		return 0, false
	}
	vec.Log(scratch, scratch)
	return -vec.Dot(scratch, ones[:]), true
}

// LogLikelihoods returns the log-likelihood at each θ.
func (m *Model) LogLikelihoods(thetas [][]float64) []float64 {
	w := termsPool.Get().(*terms)
	defer termsPool.Put(w)
	values, set := make([]float64, len(thetas)), m.pointSet(thetas)
	for i := range m.tiles {
		t := &m.tiles[i]
		set.eachPoint(w, t, func(k int, eta []float64) { values[k] += m.sumTile(w, t, eta, set.points[k]) })
	}
	for k, v := range values {
		if math.IsNaN(v) || !allFinite(thetas[k]) {
			values[k] = math.Inf(-1)
		}
	}
	return values
}

// Clearance returns the least 1 − ξη among the rows that must lie inside the
// support: the non-events if ξ > 0, and otherwise the events. At 0 the likelihood vanishes.
func (m *Model) Clearance(theta []float64) float64 {
	w := termsPool.Get().(*terms)
	defer termsPool.Put(w)
	p, nearest := m.point(theta), math.Inf(-1)
	for i := range m.tiles {
		if t := &m.tiles[i]; m.config.Link == GEV && t.event == (p.xi < 0) {
			t.predict(w.eta[:t.rows()], p)
			for _, eta := range w.eta[:t.rows()] {
				if v := p.xi * eta; v > nearest {
					nearest = v
				}
			}
		}
	}
	return 1 - nearest
}

// ray follows the predictor along the straight line in φ from a centre to a point.
// There η = η* + (o − o*) + z·u, where u = (x − x*)'γ is linear and η* and z are not.
type ray struct {
	endEta     float64 // η* at the point
	endInverse float64 // 1/z at the point
	xi         float64 // the change in ξ
	eta1, eta2 float64 // derivatives of η* along the line, at the centre
	z1, z2     float64 // and of z
}

// atAnchor returns η* and z.
func (c *Anchored) atAnchor(phi []float64) (eta, z float64) {
	w := c.bend(phi) * phi[0]
	e, _, _ := decay(w)
	return phi[0] * e, math.Exp(-w)
}

func (c *Anchored) ray(center, to []float64) ray {
	a, xi := center[0], c.bend(center)
	da, dxi := to[0]-a, c.bend(to)-xi
	_, z := c.atAnchor(center)
	endEta, endZ := c.atAnchor(to)
	_, e1, e2 := decay(xi * a)
	w1, w2 := xi*da+a*dxi, 2*da*dxi
	return ray{
		endEta: endEta, endInverse: 1 / endZ, xi: dxi,
		eta1: z*da + a*a*e1*dxi, eta2: -xi*z*da*da - 2*a*z*da*dxi + a*a*a*e2*dxi*dxi,
		z1: -w1 * z, z2: (w1*w1 - w2) * z,
	}
}

// largestSquare caps a squared remainder, so that infinite ones can be counted.
const largestSquare = 1e100

// Remainders says how badly a quadratic describes each row. For each of the rows
// given to New, it returns the root mean square difference, over the points, between
// the row's log-likelihood and its second-order Taylor expansion in φ about center.
// A point at which the row is impossible counts as a difference of 1e50; if center is
// one, all do.
func (c *Anchored) Remainders(center []float64, points [][]float64) []float64 {
	m := c.model
	base, w := termsPool.Get().(*terms), termsPool.Get().(*terms)
	defer termsPool.Put(base)
	defer termsPool.Put(w)
	rays, thetas := make([]ray, len(points)), make([][]float64, len(points))
	for k, to := range points {
		rays[k], thetas[k] = c.ray(center, to), c.Theta(to)
	}
	ends := m.pointSet(thetas)
	origin, remainders := m.point(c.Theta(center)), make([]float64, m.rows)
	anchorEta, z := c.atAnchor(center)
	var shift, u, squares buffer // o − o*, and u at the centre
	for i := range m.tiles {
		t := &m.tiles[i]
		n := t.rows()
		m.evaluate(base, t, origin, withHessian)
		for j := range n {
			if shift[j] = -c.anchor.Offset; m.hasOffset {
				shift[j] += t.column(m.columns)[j]
			}
			u[j], squares[j] = (base.eta[j]-anchorEta-shift[j])/z, 0
		}
		ends.eachPoint(w, t, func(k int, eta []float64) {
			if m.respond(w, t, eta, ends.points[k], valueOnly); m.freeXi {
				rays[k].addCurved(squares[:n], eta, w, base, &shift, &u, z)
			} else {
				addStraight(squares[:n], eta, w, base)
			}
		})
		for j, row := range t.source {
			remainders[row] += t.weight[j] * math.Sqrt(squares[j]/float64(len(points)))
		}
	}
	return remainders
}

func cappedSquare(r float64) float64 {
	if square := r * r; square < largestSquare {
		return square
	}
	return largestSquare
}

// addStraight adds each row's squared remainder when η is linear in φ.
func addStraight(squares, eta []float64, w, base *terms) {
	for j := range min(len(squares), len(eta), tileRows) { // the bound spares the checks on each index
		step := eta[j] - base.eta[j]
		squares[j] += cappedSquare(w.value[j] - base.value[j] - step*(base.byEta[j]+0.5*step*base.byEtaEta[j]))
	}
}

func (r *ray) addCurved(squares, eta []float64, w, base *terms, shift, u *buffer, z float64) {
	for j := range min(len(squares), len(eta), tileRows) {
		du := (eta[j]-r.endEta-shift[j])*r.endInverse - u[j]
		first, second := r.eta1+r.z1*u[j]+z*du, r.eta2+r.z2*u[j]+2*r.z1*du
		quadratic := base.byEta[j]*(first+0.5*second) + first*(0.5*first*base.byEtaEta[j]+r.xi*base.byEtaXi[j]) +
			r.xi*(base.byXi[j]+0.5*r.xi*base.byXiXi[j])
		squares[j] += cappedSquare(w.value[j] - base.value[j] - quadratic)
	}
}
