// Package fit takes a table through the survey and a method, to a fit that can be saved.
package fit

import (
	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/method/consensus"
	"github.com/gevreg/gevreg/internal/method/exact"
	"github.com/gevreg/gevreg/internal/method/groups"
	"github.com/gevreg/gevreg/internal/method/mcmc"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/round"
)

// Methods lists the methods, with the default first.
var Methods = []string{fitted.Exact, fitted.MCMC, fitted.Consensus}

// Run fits a model to the engine's table.
func Run(engine round.Engine, request design.Request, family design.Family, settings fitted.Settings) (*fitted.Fit, error) {
	before := engine.Passes()
	surveyed, err := survey.Run(engine, request, family, survey.Sampling{Seed: settings.Seed, RowsPerOutcome: survey.RowsPerOutcome})
	if err != nil {
		return nil, err
	}
	posterior, err := sample(engine, surveyed, settings)
	if err != nil {
		return nil, err
	}
	d := &posterior.Diagnostics
	d.Passes = engine.Passes() - before
	d.Remarks = notice.Join(surveyed.Remarks, d.Remarks)
	if len(d.Failures) > 0 {
		d.Verdict = fitted.FailedVerdict
	}
	return &fitted.Fit{Data: surveyed.Data(), Settings: settings, Posterior: *posterior}, nil
}

func sample(engine round.Engine, surveyed *survey.Survey, settings fitted.Settings) (*fitted.Posterior, error) {
	switch {
	case settings.Method == fitted.Groups:
		return groups.Fit(engine, surveyed, settings)
	case surveyed.Failures != nil:
		model, err := survey.Measured(engine, surveyed.Model)
		if err != nil {
			return nil, err
		}
		return mcmc.Short(model, surveyed.WithStrays, settings.Seed, engine.Env())
	case settings.Method == fitted.Exact:
		return exact.Fit(engine, surveyed, settings)
	case settings.Method == fitted.MCMC:
		return mcmc.Fit(engine, surveyed.Model, settings)
	case settings.Method == fitted.Consensus:
		return consensus.Fit(engine, surveyed.Model, settings)
	}
	return nil, notice.New(UnknownMethod, "there is no method %q", settings.Method)
}
