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

	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Predictor is safe for concurrent use.
type Predictor struct {
	basis      Basis
	components []fitted.Component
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
func NewPredictor(model *design.Model, components []fitted.Component, covariance [][]float64) *Predictor {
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

func (p *Predictor) newPrediction(n int, withIntervals bool) Prediction {
	out := Prediction{Event: make([]float64, n), NonEvent: make([]float64, n)}
	out.Membership.Resize(n, len(p.components))
	if withIntervals {
		out.Lower, out.Upper = make([]float64, n), make([]float64, n)
	}
	return out
}

// Predict applies the mixture. Without intervals, Lower and Upper are nil.
func (p *Predictor) Predict(rows *gevmodel.Rows, withIntervals bool) Prediction {
	out, t := p.newPrediction(rows.Len(), withIntervals), &predictionTile{}
	for first := 0; first < rows.Len(); first += tileRows {
		p.fill(out, t, rows, first)
		if withIntervals {
			p.differentiate(t, out.Event[first:], out.NonEvent[first:])
			p.bound(out, first, t.gradient, t.scratch)
		}
	}
	return out
}

// Average replaces row i of a Prediction by the mean over a blend. The gradient of
// that mean, from which its interval comes, is the mean of the gradients.
func (p *Predictor) Average(out Prediction, i int, blend *design.Blend) {
	n, t := blend.Rows.Len(), &predictionTile{}
	each, gradient := p.newPrediction(n, false), make([]float64, len(p.form))
	for first := 0; first < n; first += tileRows {
		p.fill(each, t, blend.Rows, first)
		if out.Lower != nil {
			p.differentiate(t, each.Event[first:], each.NonEvent[first:])
			vec.AddDots(gradient, t.gradient, blend.Shares[first:][:t.x.Rows])
		}
	}
	out.Event[i], out.NonEvent[i] = min(vec.Dot(each.Event, blend.Shares), 1), min(vec.Dot(each.NonEvent, blend.Shares), 1)
	for k := range p.components {
		out.Membership.At(k)[i] = vec.Dot(each.Membership.At(k), blend.Shares)
	}
	if out.Lower != nil {
		t.scratch.Resize(1, 2)
		p.bound(out, i, vec.Columns{Rows: 1, Data: gradient}, t.scratch)
	}
}

// fill sets the probabilities of the tile of rows that begins at first.
func (p *Predictor) fill(out Prediction, t *predictionTile, rows *gevmodel.Rows, first int) {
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

// differentiate fills the tile's gradient.
func (p *Predictor) differentiate(t *predictionTile, event, nonEvent []float64) {
	t.gradient.Resize(t.x.Rows, len(p.form))
	d, spare := t.x.Len(), t.scratch.At(1)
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
}

// bound sets the intervals of the rows that begin at first, from their gradients.
func (p *Predictor) bound(out Prediction, first int, gradient, scratch vec.Columns) {
	variances, spare := scratch.At(0), scratch.At(1)
	clear(variances)
	for j, row := range p.form {
		vec.Linear(spare, gradient.From(j).Data, row, 0)
		vec.AddProduct(variances, spare, gradient.At(j))
	}
	for k, variance := range variances {
		i := first + k
		lower, upper := logitInterval(out.Event[i], out.NonEvent[i], math.Sqrt(max(variance, 0)))
		out.Lower[i], out.Upper[i] = min(lower, out.Event[i]), max(upper, out.Event[i])
	}
}
