package score

// This file applies a regression's draws to encoded rows.

import (
	"slices"

	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

type regression struct {
	predictor *gevmodel.Predictor
	pooling   *pooling // nil without group-level effects
	hedge     hedge
	// kept is the share of the population's non-events that was fitted.
	kept  float64
	draws int
}

func newRegression(f *Fit) *regression {
	draws, family := len(f.Draws[0]), f.Model.Family
	coefficients, shapes := f.Model.Parameters().Split(f.Draws)
	if family.Xi != nil {
		shapes = slices.Repeat([]float64{*family.Xi}, draws)
	}
	return &regression{gevmodel.NewPredictor(family.Link, coefficients, shapes), newPooling(f), f.hedge(), f.Model.Spec.Kept(), draws}
}

// The outcomes, as indexes.
const (
	nonEvent = iota
	event
)

// rowDraws gives one row's probability of an event, or of a non-event, under each draw. It is not hedged.
type rowDraws interface{ Prob(event bool) []float64 }

// each visits the rows in order.
func (r *regression) each(rows design.Encoded, visit func(i int, row rowDraws)) {
	pooled := r.pooling.on(rows)
	r.predictor.Each(rows.Rows, func(i int, row *gevmodel.RowDraws) {
		pooled.moveTo(i)
		if blend := rows.Blend(i); blend != nil {
			visit(i, blendDraws{r, blend, pooled})
		} else {
			visit(i, pooled.apply(row))
		}
	})
}

// blendDraws averages within each draw, so that the spread of the draws is that of the average.
type blendDraws struct {
	model  *regression
	blend  *design.Blend
	pooled *pooledRows
}

func (b blendDraws) average(of func(rowDraws) []float64) []float64 {
	mean, part := make([]float64, b.model.draws), make([]float64, b.model.draws)
	b.model.predictor.Each(b.blend.Rows, func(k int, row *gevmodel.RowDraws) {
		vec.Affine(part, of(b.pooled.apply(row)), b.blend.Shares[k], 0)
		vec.Add(mean, mean, part)
	})
	return mean
}

func (b blendDraws) Prob(event bool) []float64 {
	return b.average(func(row rowDraws) []float64 { return row.Prob(event) })
}

// spreadOf returns the draws from which a row's interval comes, given its probabilities.
func spreadOf(row rowDraws, p []float64) []float64 {
	switch row := row.(type) {
	case *pooledRows:
		return row.scattered()
	case blendDraws:
		if row.pooled != nil && row.pooled.hasNew {
			return row.average(func(rowDraws) []float64 { return row.pooled.scattered() })
		}
	}
	return p
}

func (r *regression) mean(values []float64) float64 {
	return vec.Sum(values) / float64(r.draws)
}

func (r *regression) forecast(rows design.Encoded, withIntervals bool) forecast {
	n := rows.Len()
	f := forecast{event: make([]float64, n), nonEvent: make([]float64, n)}
	var ends *interval
	if withIntervals {
		f.lower, f.upper, ends = make([]float64, n), make([]float64, n), newInterval(r.draws)
	}
	r.each(rows, func(i int, row rowDraws) {
		p := row.Prob(true)
		if f.event[i] = r.mean(p); withIntervals {
			f.lower[i], f.upper[i] = ends.of(spreadOf(row, p), f.event[i])
		}
		if f.nonEvent[i] = 1 - f.event[i]; f.nonEvent[i] < 1e-4 {
			f.nonEvent[i] = r.mean(row.Prob(false))
		}
	})
	r.hedge.apply(f)
	return f
}
