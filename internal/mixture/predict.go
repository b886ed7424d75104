package mixture

// This file applies a fitted mixture to rows. With gₖ the chance of component k before the outcome
// is seen, p = Σ gₖpₖ at the estimates. Its interval comes from the delta method, with
//
//	∂p/∂wₖ = gₖpₖ(1 − pₖ)x,   ∂p/∂πₖ = gₖ(pₖ − p)/πₖ
//
// Draws from the normal approximation would do worse: where the shares are barely
// identified the posterior is a bent ridge, which they leave, while p hardly changes along it.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/design"
	"github.com/gevreg/gevreg/internal/fitfile"
	"github.com/gevreg/gevreg/internal/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Predictor is safe for concurrent use.
type Predictor struct {
	basis      Basis
	components []fitfile.Component
	gates      []gate
	// form holds the covariance's upper triangle, by row, with the entries off the diagonal doubled.
	form [][]float64
}

// gate gives ln gₖ, up to a term that the components share, as constant − |root(z − mean)|²/2.
type gate struct {
	constant   float64
	root, mean []float64 // nil under constant membership
}

// NewPredictor takes the parts of a mixture that fitfile has checked.
func NewPredictor(model *design.Model, components []fitfile.Component, covariance [][]float64) *Predictor {
	p := &Predictor{basis: basisOf(model), components: components}
	for i, row := range covariance {
		p.form = append(p.form, slices.Clone(row[i:]))
		floats.Scale(2, p.form[i][1:])
	}
	for _, c := range components {
		g := gate{constant: math.Log(c.Weight.Mean), mean: c.FeatureMean}
		if root, ok := c.FeaturePrecisionRoot(); ok {
			g.root = root.RawTriangular().Data
			for j := range g.mean {
				g.constant += math.Log(root.At(j, j))
			}
		}
		p.gates = append(p.gates, g)
	}
	return p
}

// Prediction holds one value of each kind for each row.
type Prediction struct {
	// Event and NonEvent are probabilities, each of which is exact where the other is near 1. They never use the outcome.
	Event, NonEvent []float64
	// Lower and Upper bound a 95% interval for Event.
	Lower, Upper []float64
	// Membership has a column of probabilities for each component, given the outcome where a row has a count.
	Membership vec.Columns
}

// Component returns a row's most probable component, numbered from 1.
func (p Prediction) Component(row int) int {
	best := 0
	for k := range p.Membership.Len() {
		if p.Membership.At(k)[row] > p.Membership.At(best)[row] {
			best = k
		}
	}
	return best + 1
}

// predictionTile has a column for each component in all but x, gradient and scratch.
type predictionTile struct{ x, gates, members, events, nonEvents, gradient, scratch vec.Columns }

// Predict applies the mixture. Without intervals, Lower and Upper are nil.
func (p *Predictor) Predict(rows *gevmodel.Rows, withIntervals bool) Prediction {
	n, t := rows.Len(), &predictionTile{}
	out := Prediction{Event: make([]float64, n), NonEvent: make([]float64, n)}
	out.Membership.Resize(n, len(p.components))
	if withIntervals {
		out.Lower, out.Upper = make([]float64, n), make([]float64, n)
	}
	for first := 0; first < n; first += tileRows {
		p.evaluate(t, rows, first)
		event, nonEvent := out.Event[first:][:t.x.Rows], out.NonEvent[first:][:t.x.Rows]
		for k := range p.components {
			vec.AddProduct(event, t.gates.At(k), t.events.At(k))
			vec.AddProduct(nonEvent, t.gates.At(k), t.nonEvents.At(k))
			copy(out.Membership.At(k)[first:], t.members.At(k))
		}
		for i := range event { // the gates can add up to a little over 1
			event[i], nonEvent[i] = min(event[i], 1), min(nonEvent[i], 1)
		}
		if withIntervals {
			for i, variance := range p.variances(t, event, nonEvent) {
				lower, upper := logitInterval(event[i], nonEvent[i], math.Sqrt(max(variance, 0)))
				out.Lower[first+i], out.Upper[first+i] = min(lower, event[i]), max(upper, event[i])
			}
		}
	}
	return out
}

// farthest, in sds, keeps the squares of standardised values finite. Every probability has saturated long before.
const farthest = 1e50

// evaluate fills the tile that begins at first, but for its gradient.
func (p *Predictor) evaluate(t *predictionTile, rows *gevmodel.Rows, first int) {
	p.basis.load(&t.x, rows, first)
	for i, v := range t.x.Data {
		t.x.Data[i] = min(max(v, -farthest), farthest)
	}
	for _, columns := range []*vec.Columns{&t.gates, &t.members, &t.events, &t.nonEvents} {
		columns.Resize(t.x.Rows, len(p.components))
	}
	t.scratch.Resize(t.x.Rows, 2)
	eta, spare := t.scratch.At(0), t.scratch.At(1)
	for k, g := range p.gates {
		logGate, logMember := t.gates.At(k), t.members.At(k)
		if clear(logGate); g.root != nil {
			vec.AddSquaredNorms(logGate, spare, t.x.From(1), g.root, g.mean)
		}
		vec.Affine(logGate, logGate, -0.5, g.constant)
		copy(logMember, logGate)
		predictor(eta, t.x, p.components[k].Standardised, rows, first)
		// The slope of ln σ(±η) is ± the other outcome's probability.
		vec.LogSigmoid.Apply(spare, t.nonEvents.At(k), eta, 1)
		vec.AddProduct(logMember, spare, rows.Events[first:])
		vec.LogSigmoid.Apply(spare, t.events.At(k), eta, -1)
		vec.AddProduct(logMember, spare, rows.NonEvents[first:])
		vec.Affine(t.events.At(k), t.events.At(k), -1, 0)
	}
	vec.Softmax(eta, spare, t.gates)
	vec.Softmax(eta, spare, t.members)
}

// variances returns the variance of each row's p, in the tile's memory.
func (p *Predictor) variances(t *predictionTile, event, nonEvent []float64) []float64 {
	t.gradient.Resize(t.x.Rows, len(p.form))
	d, variances, spare := t.x.Len(), t.scratch.At(0), t.scratch.At(1)
	for k, c := range p.components {
		vec.Mul(spare, t.events.At(k), t.nonEvents.At(k))
		vec.Mul(spare, spare, t.gates.At(k))
		vec.ScaleRows(t.gradient.From(k*d), t.x, spare)
		byWeight := t.gradient.At(len(p.components)*d + k)
		vec.Mul(byWeight, t.events.At(k), nonEvent) // pₖ − p = pₖ(1 − p) − (1 − pₖ)p keeps its digits near 1
		vec.Mul(spare, t.nonEvents.At(k), event)
		vec.Sub(byWeight, byWeight, spare)
		vec.Mul(byWeight, byWeight, t.gates.At(k))
		vec.Affine(byWeight, byWeight, 1/c.Weight.Mean, 0)
	}
	clear(variances)
	for j, row := range p.form {
		vec.Linear(spare, t.gradient.From(j).Data, row, 0)
		vec.AddProduct(variances, spare, t.gradient.At(j))
	}
	return variances
}
