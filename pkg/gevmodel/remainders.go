package gevmodel

// This file measures how far each row's log-likelihood is from a quadratic.

import (
	"math"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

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
	e := &expansion{base: base}
	anchorEta, z := c.atAnchor(center)
	for i := range m.tiles {
		t := &m.tiles[i]
		m.evaluate(base, t, origin, withHessian)
		if e.begin(t.rows()); m.freeXi {
			e.beginCurved(c, t, anchorEta, z)
		}
		ends.eachPoint(w, t, func(k int, eta []float64) {
			if m.freeXi {
				e.curved(eta, &rays[k], z)
			} else {
				e.straight(eta)
			}
			m.setValues(w, t, eta, ends.points[k])
			e.addSquares(w.value[:])
		})
		squares := e.squares[:e.n]
		vec.Affine(squares, squares, 1/float64(len(points)), 0)
		vec.Sqrt(squares, squares)
		for j, row := range t.source {
			remainders[row] += t.weight[j] * squares[j]
		}
	}
	return remainders
}

// expansion evaluates the quadratics of a tile's n rows at one point after another.
type expansion struct {
	n                        int
	base                     *terms // at the centre
	quadratic, squares       buffer
	first, bent, second      buffer
	predictors, byShapeAlone [3 * tileRows]float64
}

func (e *expansion) begin(n int) {
	e.n = n
	clear(e.squares[:n])
}

// straight serves when η is linear in φ.
func (e *expansion) straight(eta []float64) {
	step, bent := e.first[:e.n], e.bent[:e.n]
	vec.Sub(step, eta, e.base.eta[:])
	vec.Mul(bent, step, e.base.byEtaEta[:])
	vec.Affine(bent, bent, 0.5, 0)
	vec.Add(bent, bent, e.base.byEta[:])
	copy(e.quadratic[:e.n], e.base.value[:])
	vec.AddProduct(e.quadratic[:e.n], step, bent)
}

// beginCurved lays out the columns that curved combines: room for η, then o − o* and u at
// the centre; and the value with its two derivatives by ξ.
func (e *expansion) beginCurved(c *Anchored, t *tile, anchorEta, z float64) {
	n := e.n
	shift, u := e.predictors[n:2*n], e.predictors[2*n:3*n]
	if vec.Fill(shift, -c.anchor.Offset); c.model.hasOffset {
		vec.Add(shift, shift, t.column(c.model.columns))
	}
	vec.Sub(u, e.base.eta[:], shift)
	vec.Affine(u, u, 1/z, -anchorEta/z)
	for j, column := range []*buffer{&e.base.value, &e.base.byXi, &e.base.byXiXi} {
		copy(e.byShapeAlone[j*n:], column[:n])
	}
}

// curved follows a ray. With du = (η − η* − (o − o*))/z − u at its end, the derivatives of η along it are
// η′ = η*′ + z′u + z·du and η″ = η*″ + z″u + 2z′du. The quadratic is the terms in ξ alone, plus
// ℓ_η(η′ + η″/2) + η′(ℓ_ηη η′/2 + ℓ_ηξ ξ′).
func (e *expansion) curved(eta []float64, r *ray, z float64) {
	first, second, bent, quadratic := e.first[:e.n], e.second[:e.n], e.bent[:e.n], e.quadratic[:e.n]
	copy(e.predictors[:], eta)
	combine := func(dst []float64, constant, byU, byDu float64) {
		byEta := byDu * r.endInverse
		vec.Linear(dst, e.predictors[:], []float64{byEta, -byEta, byU - byDu}, constant-byEta*r.endEta)
	}
	combine(first, r.eta1, r.z1, z)
	combine(second, r.eta1+r.eta2/2, r.z1+r.z2/2, z+r.z1)
	vec.Linear(quadratic, e.byShapeAlone[:], []float64{1, r.xi, r.xi * r.xi / 2}, 0)
	vec.AddProduct(quadratic, second, e.base.byEta[:])
	vec.Affine(bent, e.base.byEtaXi[:], r.xi, 0)
	vec.Affine(second, first, 0.5, 0)
	vec.AddProduct(bent, second, e.base.byEtaEta[:])
	vec.AddProduct(quadratic, first, bent)
}

func (e *expansion) addSquares(values []float64) {
	r := e.quadratic[:e.n]
	if vec.Sub(r, values, r); vec.Dot(r, r) < largestSquare {
		vec.AddProduct(e.squares[:e.n], r, r)
		return
	}
	for j, v := range r {
		if square := v * v; square < largestSquare {
			e.squares[j] += square
		} else { // NaN too
			e.squares[j] += largestSquare
		}
	}
}
