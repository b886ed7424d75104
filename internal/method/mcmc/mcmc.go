// Package mcmc is the single-machine baseline: four chains on all the rows.
package mcmc

import (
	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/method/sampler"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/model/rowset"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/pkg/amh"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Fit samples the posterior. It needs the rows in this process.
func Fit(data round.Data, model *design.Model, settings fitted.Settings) (*fitted.Posterior, error) {
	batches, model, err := survey.Collect(data, model)
	if err != nil {
		return nil, err
	}
	return Sample(model, rowset.Compact(batches...), settings, data.Env())
}

// Short gives rough draws, at a fixed cost, for a fit that is known to fail. They are not judged.
func Short(model *design.Model, sample *gevmodel.Rows, seed uint64, env parallel.Env) (*fitted.Posterior, error) {
	settings := fitted.Settings{Seed: seed, Sampler: fitted.Sampler{Kernel: amh.Independence}, Iterations: 500, Keep: 0.5}
	p, err := Sample(model, []*gevmodel.Rows{sample}, settings, env)
	if err == nil {
		p.Diagnostics.Remarks, p.Diagnostics.ShortRunRows = notice.Remarks{}, sample.Len()
	}
	return p, err
}

// leastESS is what a run of a set length must reach: 100 for each chain (Vehtari et al. 2021).
const leastESS = 100 * sampler.Chains

// Sample runs the chains on rows in memory, and judges them.
func Sample(model *design.Model, rows []*gevmodel.Rows, settings fitted.Settings, env parallel.Env) (*fitted.Posterior, error) {
	env.Progress.Set("Finding the mode")
	target, err := sampler.Prepare(model.ConfigIn(env), rows, settings.Sampler, sampler.Chains)
	if err != nil {
		return nil, err
	}
	burnIn := -1
	if settings.Iterations > 0 {
		burnIn = sampler.BurnIn(settings.Iterations, settings.Keep)
	}
	sample, err := sampler.Start(target, seed.Seed(settings.Seed).Branch(seed.Chains), burnIn, env)
	if err != nil {
		return nil, err
	}
	p, layout := &fitted.Posterior{Model: model}, model.Parameters()
	judge, values := sampler.Judge{Posterior: p, Parameters: layout}, layout.Values
	if settings.Iterations > 0 {
		if err := sample.Extend(settings.Iterations - burnIn); err != nil {
			return nil, err
		}
		draws := sample.Draws(values)
		p.SetDraws(draws, draws.Summarise(env.Workers))
		judge.Mixing(leastESS, true)
	} else {
		draws, summary, err := sample.Converge(sampler.NewGoal(settings), values)
		if err != nil {
			return nil, err
		}
		p.SetDraws(draws, summary)
		judge.Mixing(settings.ESS, false)
	}
	judge.Modes(target.Modes)
	d := &p.Diagnostics
	d.Samplers = sample.Describe()
	d.Verdict = fitted.Passed("on all the rows, " + sampler.Agreement(d))
	return p, nil
}
