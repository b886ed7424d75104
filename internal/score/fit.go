// Package score applies saved fits to rows: it predicts, evaluates, compares and finds effects.
package score

// This file holds what a round needs of a saved fit.

import (
	"context"
	"slices"

	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
)

// DefaultDraws is the number of draws that a probability is averaged over.
const DefaultDraws = 400

// Fit is a saved fit, as it travels in a plan.
type Fit struct {
	Name  string        `json:"name"`
	Model *design.Model `json:"model"`
	Data  fitted.Data   `json:"data"`
	// Draws has one list for each element of θ, in the user's units: θ[0] is the predictor where every column is 0.
	Draws []record.Floats `json:"draws,omitempty"`
	// Means are those of all the draws, likewise.
	Means record.Floats `json:"means,omitempty"`
	// Groups follows the spec's.
	Groups  []GroupDraws `json:"groups,omitempty"`
	Mixture *Mixture     `json:"mixture,omitempty"`
	// Finer, unless it is nil, is the same fit with more draws. Compare leaves rows out with it.
	Finer *Fit `json:"finer,omitempty"`
	// Failures are the fit's own failed diagnostics, and Remarks its notes and warnings.
	Failures, Remarks []string `json:"-"`
}

// Thin keeps up to the given number of a fit's draws, evenly spaced over all its chains. With
// group-level effects it chooses among the draws for which those were kept.
func Thin(name string, saved *fitted.Fit, draws int) *Fit {
	all, layout := slices.Concat(saved.Draws...), saved.Model.Parameters()
	f := &Fit{Name: name, Model: saved.Model, Data: saved.Data, Draws: make([]record.Floats, len(layout.Names)), Failures: saved.Diagnostics.Failures}
	if f.Remarks = slices.Concat(saved.Diagnostics.Notes, saved.Diagnostics.Warnings); saved.Pooling != nil {
		all = table.Pick(all, saved.Pooling.Kept)
	}
	places := make([]int, min(draws, len(all)))
	for k := range places {
		places[k] = (2*k + 1) * len(all) / (2 * len(places))
		layout.AddDraw(f.Draws, all[places[k]])
	}
	if saved.Pooling != nil {
		for _, levels := range saved.Pooling.Groups {
			f.Groups = append(f.Groups, groupOf(levels).thinned(places))
		}
	}
	f.Means = make(record.Floats, len(layout.Names))
	for j, s := range saved.Summary {
		f.Means[layout.Indexes[j]] = s.Mean
	}
	return f
}

// HasDraws tells a regression from a mixture.
func (f *Fit) HasDraws() bool { return f.Draws != nil }

// thinned returns a rougher copy.
func (f *Fit) thinned(draws int) *Fit {
	rough, places := *f, make([]int, draws)
	for k := range places {
		places[k] = k * len(f.Draws[0]) / draws
	}
	rough.Draws, rough.Groups = nil, nil
	for _, values := range f.Draws {
		rough.Draws = append(rough.Draws, table.Pick(values, places))
	}
	for _, g := range f.Groups {
		rough.Groups = append(rough.Groups, g.thinned(places))
	}
	return &rough
}

// forecast holds one value of each kind for each row. Its probabilities are hedged.
type forecast struct {
	// event and nonEvent are posterior mean probabilities. Each is exact where the other is near 1.
	event, nonEvent []float64
	// lower and upper bound the central 95% of the event's probability.
	lower, upper []float64
	// components, for a fit that has them, numbers each row's most probable one from 1.
	components  []int
	memberships [][]float64 // each component's probability
}

// forecaster is safe for concurrent use. The rows' counts are 0 where the outcome is not known.
type forecaster interface {
	forecast(rows design.Encoded, withIntervals bool) forecast
}

func (f *Fit) forecaster() forecaster {
	if f.Mixture != nil {
		return newMixtureForecaster(f)
	}
	return newRegression(f)
}

// For returns the fit as it reads a table, whose dates may be spelt otherwise than the fitted ones were.
func (f *Fit) For(ctx context.Context, source table.Source) *Fit {
	own, model := *f, *f.Model
	own.Model, model.Spec = &model, model.Spec.ForTable(ctx, source)
	return &own
}
