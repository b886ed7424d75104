package gevmodel

// This file gives each row's log-likelihood, and its derivatives by η and ξ.

import (
	"math"
	"sync"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// order is the highest derivative wanted.
type order int

const (
	valueOnly order = iota
	withGradient
	withHessian
)

type buffer = [tileRows]float64

// terms is working space for one tile. Nothing in it is weighted.
type terms struct {
	eta, value                  buffer
	byEta, byXi                 buffer
	byEtaEta, byEtaXi, byXiXi   buffer
	hazard, hazardEta, hazardXi buffer // the log hazard h and its slopes
	hazardEtaEta                buffer
	slope, curvature            buffer // of the value, by h
	scratch, spare              buffer
	atNodes                     [nodes]float64 // an interpolant's own, as the predictor may be in any other
	narrow                      [tileRows]float32
	fourEtas                    [4 * tileRows]float64
	weighted                    vec.Columns // WX, for the Hessian
	gram                        []float64
}

var termsPool = sync.Pool{New: func() any { return new(terms) }}

// evaluate fills w up to the given order.
func (m *Model) evaluate(w *terms, t *tile, p *point, upTo order) {
	t.predict(w.eta[:t.rows()], p)
	m.respond(w, t, w.eta[:t.rows()], p, upTo)
}

func (m *Model) outcomeOf(t *tile) outcome {
	if t.event {
		return outcomes[m.config.Link].event
	}
	return outcomes[m.config.Link].nonEvent
}

// respond is evaluate, given the predictor. For a Hessian, that must be w.eta.
func (m *Model) respond(w *terms, t *tile, eta []float64, p *point, upTo order) {
	link, own := m.config.Link, m.outcomeOf(t)
	switch {
	case link == GEV:
		w.gevHazard(eta, p.xi, upTo)
	case t.logExposure != nil || m.oddsShift != 0:
		w.anyHazard(eta, link)
	default:
		own.evaluate(w.value[:], w.byEta[:], w.byEtaEta[:], eta, upTo)
		return
	}
	m.respondToHazard(w, t, p, upTo)
}

// respondToHazard is the rest of respond, given the log hazard and its slopes.
func (m *Model) respondToHazard(w *terms, t *tile, p *point, upTo order) {
	h := w.hazard[:t.rows()]
	if t.logExposure != nil {
		vec.Add(h, h, t.logExposure)
	}
	switch {
	case m.oddsShift != 0:
		w.keptGivenHazard(h, m.oddsShift, t.event, upTo)
	case t.event:
		w.eventGivenHazard(h, upTo)
	default:
		m.outcomeOf(t).evaluate(w.value[:], w.slope[:], w.curvature[:], h, upTo)
	}
	if upTo >= withGradient {
		vec.Mul(w.byEta[:len(h)], w.slope[:], w.hazardEta[:])
		if m.freeXi {
			vec.Mul(w.byXi[:len(h)], w.slope[:], w.hazardXi[:])
		}
	}
	if upTo == withHessian {
		w.chainSecondDerivatives(len(h), p.xi, m.freeXi)
	}
}

func (o outcome) evaluate(value, slope, curvature, t []float64, upTo order) {
	if upTo == valueOnly {
		slope = nil
	}
	o.curve.Apply(value, slope, t, o.sign)
	if upTo == withHessian {
		o.curvatures(curvature, t, value, slope)
	}
}

// certainHazard is the log hazard above which an event's log probability is 0 in float64.
const certainHazard = 7

// eventGivenHazard spends the costly kernel only on events that are not certain.
// When ξ > 0, most can be beyond the support.
func (w *terms) eventGivenHazard(h []float64, upTo order) {
	event := outcomes[Cloglog].event
	n := vec.Pack(w.scratch[:], h, certainHazard)
	if n == len(h) {
		event.evaluate(w.value[:], w.slope[:], w.curvature[:], h, upTo)
		return
	}
	packedValue, packedSlope := w.spare[:], w.byEta[:]
	event.evaluate(packedValue, packedSlope, nil, w.scratch[:n], min(upTo, withGradient))
	vec.Unpack(w.value[:], packedValue, h, certainHazard)
	if upTo >= withGradient {
		vec.Unpack(w.slope[:], packedSlope, h, certainHazard)
	}
	if upTo == withHessian {
		event.curvatures(w.curvature[:], h, w.value[:], w.slope[:])
	}
}

// keptGivenHazard serves a down-sampled table, in which a row's log odds are λ = ln p − ln(1 − p) + shift.
// As −ln(1 − p) is exp(h), so are its derivatives by h.
func (w *terms) keptGivenHazard(h []float64, shift float64, event bool, upTo order) {
	n := len(h)
	odds, odds1, odds2, negated := w.scratch[:n], w.byEta[:n], w.byEtaEta[:n], w.spare[:n]
	outcomes[Cloglog].event.evaluate(odds, odds1, odds2, h, upTo)
	vec.NegExp.Apply(negated, nil, h, 1)
	const largest = 1e300 // stands in for infinity, which the logit's kernel does not take
	for i, logP := range odds {
		odds[i] = max(-largest, min(logP-negated[i]+shift, largest))
	}
	own := outcomes[Logit].nonEvent
	if event {
		own = outcomes[Logit].event
	}
	own.evaluate(w.value[:], w.slope[:], w.curvature[:], odds, upTo)
	for i, slope := range w.slope[:n] {
		switch {
		case w.value[i] <= -largest:
			w.value[i] = math.Inf(-1)
		case upTo == valueOnly:
		case math.Abs(odds[i]) > 700 && w.value[i] > -1: // the outcome is certain, and λ's slope may be infinite
			w.value[i], w.slope[i], w.curvature[i] = 0, 0, 0
		default:
			first := odds1[i] - negated[i]
			w.slope[i], w.curvature[i] = slope*first, w.curvature[i]*first*first+slope*(odds2[i]-negated[i])
		}
	}
}

func (w *terms) gevHazard(eta []float64, xi float64, upTo order) {
	if upTo == valueOnly {
		vec.GEVLogHazard(w.hazard[:], nil, nil, eta, xi)
		return
	}
	vec.GEVLogHazard(w.hazard[:], w.hazardEta[:], w.hazardXi[:], eta, xi)
	if upTo == withHessian {
		second := w.hazardEtaEta[:len(eta)]
		vec.Affine(second, w.hazardEta[:], xi, 0)
		vec.Mul(second, second, w.hazardEta[:])
	}
}

// anyHazard gives the log hazard h = ln(−ln(1 − p)) of a link other than GEV,
// which an event with an exposure needs, and any row of a down-sampled table.
func (w *terms) anyHazard(eta []float64, link Link) {
	if link == Cloglog {
		copy(w.hazard[:], eta)
		copy(w.hazardEta[:], ones[:len(eta)])
		clear(w.hazardEtaEta[:len(eta)])
		return
	}
	// Where p is below 1e-16, h is ln p; ln(1 − p) would underflow.
	const rare = -37
	outcomes[link].event.evaluate(w.hazard[:], w.hazardEta[:], w.hazardEtaEta[:], eta, withHessian)
	outcomes[link].nonEvent.evaluate(w.value[:], w.slope[:], w.curvature[:], eta, withHessian)
	for i, logQ := range w.value[:len(eta)] {
		switch {
		case math.IsInf(logQ, -1):
			w.hazard[i], w.hazardEta[i], w.hazardEtaEta[i] = math.Inf(1), 0, 0
		case w.hazard[i] > rare:
			slope := w.slope[i] / logQ
			w.hazard[i], w.hazardEta[i], w.hazardEtaEta[i] = math.Log(-logQ), slope, w.curvature[i]/logQ-slope*slope
		}
	}
}

// chainSecondDerivatives applies the chain rule through h. For the GEV link
// h_ηξ = η·h_η², and h_ξξ = (η²h_η² − 2h_ξ)/ξ.
func (w *terms) chainSecondDerivatives(n int, xi float64, freeXi bool) {
	bent := w.scratch[:n] // c·h_η
	vec.Mul(bent, w.curvature[:], w.hazardEta[:])
	vec.Mul(w.byEtaEta[:n], bent, w.hazardEta[:])
	if vec.AddProduct(w.byEtaEta[:n], w.slope[:], w.hazardEtaEta[:]); !freeXi {
		return
	}
	lever, second := w.spare[:n], w.scratch[:n] // η·h_η; h_ηξ and then h_ξξ
	vec.Mul(w.byEtaXi[:n], bent, w.hazardXi[:])
	vec.Mul(lever, w.eta[:], w.hazardEta[:])
	vec.Mul(second, lever, w.hazardEta[:])
	vec.AddProduct(w.byEtaXi[:n], w.slope[:], second)

	vec.Mul(second, lever, lever)
	vec.AddScaled(second, w.hazardXi[:], -2)
	vec.Affine(second, second, 1/xi, 0)
	for i, eta := range w.eta[:n] {
		if u := xi * eta; math.Abs(u) < 1e-3 { // the difference cancels; use its series
			second[i] = eta * eta * eta * (2./3 + u*(3./2+u*(12./5+u*10./3)))
		}
	}
	vec.Mul(w.byXiXi[:n], w.curvature[:], w.hazardXi[:])
	vec.Mul(w.byXiXi[:n], w.byXiXi[:], w.hazardXi[:])
	vec.AddProduct(w.byXiXi[:n], w.slope[:], second)
}
