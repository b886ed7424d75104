// Package fit takes a table through the survey and a method, to a fit that can be saved.
package fit

import (
	"fmt"
	"slices"

	"github.com/gevreg/gevreg/internal/consensus"
	"github.com/gevreg/gevreg/internal/design"
	"github.com/gevreg/gevreg/internal/exact"
	"github.com/gevreg/gevreg/internal/fitfile"
	"github.com/gevreg/gevreg/internal/mcmc"
	"github.com/gevreg/gevreg/internal/progress"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/survey"
)

// Methods lists the values of --method, with the default first.
var Methods = []string{fitfile.Exact, fitfile.MCMC, fitfile.Consensus}

// Run fits a model to the engine's table.
func Run(engine round.Engine, request design.Request, family design.Family, settings fitfile.Settings, board *progress.Board) (*fitfile.Fit, error) {
	surveyed, err := survey.Run(engine, request, survey.Sampling{Seed: settings.Seed, RowsPerOutcome: exact.SubsampleRows / 2})
	if err != nil {
		return nil, err
	}
	var posterior *fitfile.Posterior
	switch settings.Method {
	case fitfile.Exact:
		posterior, err = exact.Fit(engine, surveyed, family, settings, board)
	case fitfile.MCMC:
		posterior, err = mcmc.Fit(engine, surveyed.Spec, family, settings)
	case fitfile.Consensus:
		posterior, err = consensus.Fit(engine, surveyed.Spec, family, settings)
	default:
		err = fmt.Errorf("there is no method %q", settings.Method)
	}
	if err != nil {
		return nil, err
	}
	d := &posterior.Diagnostics
	d.Passes = engine.Passes()
	d.Notes = slices.Concat(surveyed.Notes, d.Notes)
	d.Warnings = slices.Concat(surveyed.Warnings, surveyed.Spec.OffsetWarnings(family), d.Warnings)
	if len(d.Failures) > 0 {
		d.Verdict = "Do not trust this fit yet: a diagnostic failed."
	} else if len(d.Warnings) > 0 {
		d.Verdict += " That is about the computation; read the warnings too."
	}
	sample := &design.Subsample{Raw: surveyed.Raw.Joined(), Rows: surveyed.Subsample.Weighted(), Whole: surveyed.Subsample.Whole()}
	return &fitfile.Fit{Data: fitfile.Data{Census: surveyed.Census, Subsample: sample}, Settings: settings, Posterior: *posterior}, nil
}
