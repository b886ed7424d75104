package mixture

// This file runs package vbmix: the starts on the subsample, and the best of them on all the rows.

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/pkg/gevmodel"
	"github.com/gevreg/gevreg/pkg/vbmix"
)

func (f *fitter) variational() ([]*candidate, error) {
	var all *vbmix.Data
	if !f.survey.Subsample.Whole && !f.settings.SubsampleOnly {
		batches, model, err := survey.Collect(f.engine, f.model)
		if err != nil {
			return nil, err
		}
		f.setModel(model)
		all = new(f.basis.dense(batches...))
	}
	var candidates []*candidate
	subsample := f.basis.dense(f.subsample)
	for _, components := range f.counts {
		f.env.Progress.Set("Fitting " + words.Count(components, "component"))
		c, err := f.ascend(components, subsample, all)
		if stopped := f.env.Err(); stopped != nil {
			return nil, stopped
		}
		if err != nil {
			return nil, notice.New(Breakdown, "the variational fit broke down (%w); remove one of any near-identical pair of predictors", err)
		}
		candidates = append(candidates, c)
	}
	return candidates, nil
}

func (f *fitter) ascend(components int, subsample vbmix.Data, all *vbmix.Data) (*candidate, error) {
	settings := vbmix.Settings{
		Components: components, PriorSD: f.settings.PriorSD, Starts: f.settings.Starts,
		Seed: uint64(f.seed.Branch(components)), MaxPasses: f.settings.MaxPasses, Workers: f.env.Workers, Context: f.env.Context,
	}
	switch {
	case f.settings.Membership == fitted.Features:
		settings.Method = vbmix.Features
	case f.settings.Bound == fitted.UpperBound:
		if settings.Method = vbmix.UpperBound; all != nil { // no start would be a warm one
			subsample, all = *all, nil
		}
	}
	if components == 1 {
		settings.Starts = 1
	}
	result, err := vbmix.Fit(subsample, settings)
	if err != nil {
		return nil, err
	}
	c := &candidate{}
	for _, run := range result.Starts {
		start := fitted.Start{Objective: run.Bound, Converged: run.Converged}
		for _, component := range run.Components {
			start.Weights = append(start.Weights, component.Share)
		}
		c.starts = append(c.starts, start)
	}
	if settings.From = result.Components; all != nil {
		if result, err = vbmix.Fit(*all, settings); err != nil {
			return nil, err
		}
	}
	// The approximation covers one of the posterior's K! mirror images.
	mirrors, _ := math.Lgamma(float64(components + 1))
	c.Candidate = fitted.Candidate{Components: components, Value: result.Bound, Score: result.Bound + mirrors, Converged: result.Converged}
	c.trace, c.iterations = result.Trace, result.Passes
	c.posterior = func() (*posterior, error) { return approximation(result.Components), nil }
	return c, nil
}

func approximation(components []vbmix.Component) *posterior {
	d := len(components[0].Mean)
	odds := len(components) * d
	p := &posterior{covariance: mat.NewSymDense(odds+len(components), nil)}
	for k, c := range components {
		p.components = append(p.components, fitted.Component{
			Weight: fitted.Estimate{Mean: c.Share}, Standardised: c.Mean, FeatureMean: c.FeatureMean, FeatureCovariance: c.FeatureCovariance,
		})
		for i, row := range c.Covariance {
			for j, v := range row {
				p.covariance.SetSym(k*d+i, k*d+j, v)
			}
		}
		for j, other := range components { // of the Dirichlet distribution
			p.covariance.SetSym(odds+k, odds+j, c.Share*(delta(j, k)-other.Share)/(c.Concentration/c.Share+1))
		}
	}
	return p
}

// dense copies rows into standardised columns.
func (b Basis) dense(batches ...*gevmodel.Rows) vbmix.Data {
	n := 0
	for _, rows := range batches {
		n += rows.Len()
	}
	data := vbmix.Data{Events: make([]bool, 0, n), Counts: make([]float64, 0, n)}
	for range b.Center {
		data.Columns = append(data.Columns, make([]float64, n))
	}
	for _, rows := range batches {
		at := len(data.Events)
		b.standardise(func(j int) []float64 { return data.Columns[j][at:][:rows.Len()] }, rows, 0)
		for i, events := range rows.Events {
			data.Events, data.Counts = append(data.Events, events > 0), append(data.Counts, events+rows.NonEvents[i])
		}
		data.Offset = append(data.Offset, rows.Offset...)
	}
	return data
}
