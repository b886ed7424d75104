package gevmodel

// This file replaces a link by a polynomial, where that is as good. At one θ, a tall table asks for one function
// of η at thousands of values in a short range. So does one row, under the draws of a narrow posterior.

import (
	"math"
	"sync"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

const (
	// interpolatedTiles is the fewest tiles that repay the fitting.
	interpolatedTiles = 8
	// Terms past mostTerms would cost as much as the link. The rest of the nodes show that they are not needed.
	nodes, mostTerms = 32, 24
	// interpolationError is relative to the function's mean over the range. It changes sign, so it mostly cancels in a sum.
	interpolationError = 1e-11
)

// interpolant is a truncated Chebyshev series (Trefethen, Approximation Theory and Approximation Practice, chapter 4).
type interpolant struct {
	low, high float64
	powers    []float64 // coefficients, with the range moved to [−1, 1]
	// failed says that the range holds a wall, or is too wide.
	failed bool
}

// chebyshev holds the nodes, and the matrices, by column, from values there to a series, and from that to powers.
var chebyshev = func() (c struct {
	nodes    [nodes]float64
	toSeries [nodes * nodes]float64
	toPowers [mostTerms * mostTerms]float64
}) {
	const last = nodes - 1
	halved := func(i int) float64 { return 1 - float64(1-min(i%last, 1))/2 } // at both ends
	for i := range nodes {
		c.nodes[i] = math.Cos(math.Pi * float64(i) / last)
		for k := range nodes {
			c.toSeries[i*nodes+k] = 2 * halved(i) * halved(k) * math.Cos(math.Pi*float64(i*k%(2*last))/last) / last
		}
	}
	c.toPowers[0], c.toPowers[mostTerms+1] = 1, 1
	for k := 2; k < mostTerms; k++ { // Tₖ = 2uTₖ₋₁ − Tₖ₋₂
		own := c.toPowers[k*mostTerms:][:mostTerms]
		vec.AddScaled(own[1:], c.toPowers[(k-1)*mostTerms:], 2)
		vec.AddScaled(own, c.toPowers[(k-2)*mostTerms:], -1)
	}
	return c
}()

// setValues is respond for the values alone. The tiles must come in a fixed order, as each may widen the point's polynomial.
func (m *Model) setValues(w *terms, t *tile, eta []float64, p *point) {
	if !m.interpolate(w, t, eta, p) {
		m.respond(w, t, eta, p, valueOnly)
	}
}

func (m *Model) interpolate(w *terms, t *tile, eta []float64, p *point) bool {
	f := &p.nonEvents
	if t.event {
		f = &p.events
	}
	if f.failed || t.logExposure != nil || len(m.tiles) < interpolatedTiles || t.rows() < tileRows && f.powers == nil {
		return false
	}
	if low, high := vec.Range(eta); f.powers == nil || low < f.low || high > f.high {
		if f.powers != nil {
			low, high = min(low, f.low), max(high, f.high)
		}
		margin := (high-low)/16 + 1e-3
		f.low, f.high = low-margin, high+margin
		at := w.atNodes[:]
		f.placeNodes(at)
		if f.failed = !vec.IsFinite(margin) || m.config.Link == GEV && max(p.xi*f.low, p.xi*f.high) >= 1; f.failed {
			return false
		}
		m.respond(w, &tile{event: t.event, weight: ones[:nodes]}, at, p, valueOnly)
		if f.fit(w.value[:nodes], w.scratch[:nodes]); f.failed {
			return false
		}
	}
	f.apply(w.value[:len(eta)], eta)
	return true
}

func (f *interpolant) apply(dst, t []float64) {
	vec.Polynomial(dst, t, f.powers, 2/(f.high-f.low), -(f.high+f.low)/(f.high-f.low))
}

func (f *interpolant) placeNodes(at []float64) {
	vec.Affine(at, chebyshev.nodes[:], (f.high-f.low)/2, (f.high+f.low)/2)
}

// The patches overlap, so that any span up to widestSpan lies within one. They end at 0, short of where 1 − p needs the digits.
const patches, patchStep, widestSpan = 160, 0.125, 0.625

// eventPatches give the probability of an event under each link, from what its outcome takes.
var eventPatches = func() (all []func() []interpolant) {
	for _, own := range outcomes {
		all = append(all, sync.OnceValue(func() []interpolant {
			fitted, at, values := make([]interpolant, patches), make([]float64, nodes), make([]float64, nodes)
			for i := range fitted {
				f := &fitted[i]
				f.low, f.high = -patchStep*float64(i+1)-widestSpan, -patchStep*float64(i)
				f.placeNodes(at)
				own.event.curve.Apply(values, nil, at, own.event.sign)
				for k, logP := range values {
					values[k] = math.Exp(logP)
				}
				if f.fit(values, at); !(values[0] < 4*values[nodes-1]) { // the error would be large beside the least value
					f.failed = true
				}
			}
			return fitted
		}))
	}
	return all
}()

// interpolateEvent sets dst to the probability of an event at each t, if one patch holds them all.
func interpolateEvent(link Link, dst, t []float64) bool {
	low, high := vec.Range(t)
	if !(high <= 0 && high > -patches*patchStep) {
		return false
	}
	f := &eventPatches[link]()[int(-high/patchStep)]
	if f.failed || low < f.low {
		return false
	}
	f.apply(dst, t)
	return true
}

// fit drops the last terms for as long as their sizes, which bound the error, add up to little enough.
func (f *interpolant) fit(values, series []float64) {
	vec.Linear(series, chebyshev.toSeries[:], values, 0)
	kept, allowed := nodes, interpolationError*min(math.Abs(series[0]), 1)
	for dropped := 0.0; kept > 2; kept-- {
		if dropped += math.Abs(series[kept-1]); !(dropped <= allowed) {
			break
		}
	}
	if f.failed = kept > mostTerms; !f.failed {
		f.powers = append(f.powers[:0], make([]float64, mostTerms)...)
		vec.Linear(f.powers, chebyshev.toPowers[:], series[:kept], 0)
		f.powers = f.powers[:kept]
	}
}
