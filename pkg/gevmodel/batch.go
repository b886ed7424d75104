package gevmodel

// This file evaluates many points in one pass over the rows.
// Each tile is used for every point while it is in the cache.

import (
	"math"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/numeric/vec"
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
	// These two take a single exponential for each row, which no polynomial would beat.
	if own := m.outcomeOf(t); t.logExposure == nil && m.oddsShift == 0 && &t.weight[0] == &ones[0] && m.config.Link != GEV {
		sum := math.Inf(-1)
		switch own.curve {
		case vec.LogSigmoid: // one logarithm serves the tile, to about 1e-16 a row
			sum = -math.Log(vec.ProductOnePlusExp(eta, -own.sign))
		case vec.NegExp:
			sum = -vec.SumExp(eta, own.sign)
		}
		if sum > -1e300 {
			return sum
		}
	}
	m.setValues(w, t, eta, p)
	return vec.Dot(t.weight, w.value[:])
}

// LogLikelihoods returns the log-likelihood at each θ.
func (m *Model) LogLikelihoods(thetas [][]float64) []float64 {
	const mostTogether = 200 // points whose coefficients a worker holds at once
	values, together := make([]float64, len(thetas)), min(4*(1+(len(thetas)-1)/(4*m.config.Workers)), mostTogether)
	_ = parallel.For((len(thetas)+together-1)/together, m.config.Workers, func(share int) error { // no point fails
		w, first := termsPool.Get().(*terms), share*together
		defer termsPool.Put(w)
		set := m.pointSet(thetas[first:min(first+together, len(thetas))])
		for i := range m.tiles {
			t := &m.tiles[i]
			set.eachPoint(w, t, func(k int, eta []float64) { values[first+k] += m.sumTile(w, t, eta, set.points[k]) })
		}
		return nil
	})
	for k, v := range values {
		if math.IsNaN(v) || !vec.AllFinite(thetas[k]) {
			values[k] = math.Inf(-1)
		}
	}
	return values
}

// LogLikelihoods returns [Anchored.LogLikelihood] at each φ.
func (c *Anchored) LogLikelihoods(phis [][]float64) []float64 {
	thetas := make([][]float64, len(phis))
	for k, phi := range phis {
		thetas[k] = c.Theta(phi)
	}
	return c.model.LogLikelihoods(thetas)
}

// LogPosteriors returns [Anchored.LogPosterior] at each φ.
func (c *Anchored) LogPosteriors(phis [][]float64) []float64 {
	values := c.LogLikelihoods(phis)
	for k, phi := range phis {
		if values[k] += c.LogPrior(phi); math.IsNaN(values[k]) {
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
			low, high := vec.Range(w.eta[:t.rows()])
			for _, v := range [...]float64{p.xi * low, p.xi * high} {
				if v > nearest && low <= high { // a NaN is passed over
					nearest = v
				}
			}
		}
	}
	return 1 - nearest
}
