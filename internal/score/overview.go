package score

// This file computes what the report shows of a fit's subsample. The rows are never saved, so this is.
// Its detail is set so that it takes a small part of the time of even a quick fit.

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/model/design"
)

// OverviewDraws is the number of draws that an overview needs.
const OverviewDraws = 96

// Overview describes a fit on the rows that it was fitted to.
type Overview struct {
	// Effects are of the first few predictors. A mixture has none.
	Effects *Effects `json:"effects,omitempty"`
	// Metrics come from Rows rows, which are all of them if Whole.
	Metrics Metrics `json:"metrics"`
	Rows    int     `json:"rows"`
	Whole   bool    `json:"whole"`
	// Terms follow the formula. A mixture has none. A fit from an early release has neither them nor a Reference.
	Terms     []Importance `json:"terms,omitempty"`
	Reference *Reference   `json:"reference,omitempty"`
	// HeldOut and CrossValidated are the scores on rows that were not fitted, where there are any.
	HeldOut        *Evaluation `json:"held_out,omitempty"`
	CrossValidated *Validation `json:"cross_validated,omitempty"`
}

// Importance says how much a term moves the linear predictor: SD is that of its contribution, over the population.
type Importance struct {
	Term         string `json:"term"`
	Coefficients int    `json:"coefficients"`
	SD           Figure `json:"sd"`
}

func (f *Fit) importance(rows design.Encoded, weights []float64) (all []Importance) {
	values := make([]float64, rows.Len())
	for _, t := range f.terms() {
		t.contribute(values, rows)
		all = append(all, Importance{t.name, t.coefficients, Figure(stat.PopStdDev(values, weights))})
	}
	return all
}

// Overview needs a fit that has just been made, and so still has its subsample.
func (f *Fit) Overview(env parallel.Env) *Overview {
	const mostPredictors = 24
	sample := f.Data.Subsample
	o := &Overview{Rows: sample.Rows.Len(), Whole: sample.Whole}
	shares := []float64{0.01, 0.05, 0.1, 0.025}
	for share := 0.15; share < 1.01; share += 0.05 {
		shares = append(shares, share)
	}
	_ = parallel.For(2, env.Workers, func(part int) error { // effects that cannot be computed are left out
		if predictors := f.Model.Spec.Predictors(); part == 0 && f.HasDraws() && predictors != nil {
			o.Effects, _ = f.EffectsOn(env, sample.Raw, f.Model.Spec, f.OwnWeighting(), predictors[:min(len(predictors), mostPredictors)], Detail{Rows: 300, Points: 13, Levels: 16, CurvesOnly: true})
		} else if part == 1 {
			rows := design.Encoded{Rows: sample.Rows}
			if f.Groups != nil {
				rows, _ = f.Model.Spec.Chosen().Encode(sample.Raw.Block) // as it has been once
				rows.Rows = sample.Rows
			}
			found, weights := f.forecaster().forecast(rows, false), floats.AddScaledTo(make([]float64, rows.Len()), rows.Events, 1/f.Model.Spec.Kept(), rows.NonEvents)
			if o.Metrics, o.Reference = f.metricsOf(sample.Rows, found, shares), f.reference(found.event, weights); f.HasDraws() {
				o.Terms = f.importance(rows, weights)
			}
		}
		return nil
	})
	return o
}
