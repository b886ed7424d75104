// Package consensus is consensus Monte Carlo (Scott et al. 2016), as Wu and Qian
// (2017) apply it to GEV regression. The rows are dealt to S shards; each samples its
// likelihood times the prior to the power 1/S; and the draws are averaged across
// shards, iteration by iteration. That is exact only if every shard's posterior is normal.
package consensus

// This file runs the rounds in order.

import (
	"fmt"

	"github.com/gevreg/gevreg/internal/design"
	"github.com/gevreg/gevreg/internal/fitfile"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/sampler"
	"github.com/gevreg/gevreg/internal/survey"
	"github.com/gevreg/gevreg/internal/words"
)

// The paper's settings.
const (
	DefaultShards     = 12
	DefaultIterations = 1250
	DefaultKeep       = 0.8
)

// Fit deals the rows, samples the shards and combines their draws.
func Fit(data round.Data, spec *design.Spec, family design.Family, settings fitfile.Settings) (*fitfile.Posterior, error) {
	moments, shards, err := round.Make(data, Deal{survey.Measure{Spec: spec}, settings.Shards, settings.Seed})
	if err != nil {
		return nil, err
	}
	model, err := design.NewModel(spec, family, moments)
	if err != nil {
		return nil, err
	}
	result, err := round.Run(shards, Shards{Model: model, Settings: settings, Dealt: true, Named: true})
	if err != nil {
		return nil, err
	}
	p := &fitfile.Posterior{Model: model, Diagnostics: fitfile.Diagnostics{Warnings: result.Warnings, Shards: result.Shards, Samplers: result.Samplers}}
	p.SetDraws(result.Draws, result.Summary)
	sampler.NoteWeakShape(p)
	p.Diagnostics.Verdict = Verdict(settings.Shards, result.Warnings)
	return p, nil
}

// Verdict says that the method is approximate.
func Verdict(shards int, warnings []string) string {
	verdict := fmt.Sprintf("This fit is approximate: consensus of %s can be a posterior sd or more from the full-data answer, and it cannot tell by how much.", words.Count(shards, "shard"))
	if shards == 1 {
		verdict = "One shard held all the rows, so this is a single chain on the full-data posterior, with no other to check it against."
	}
	if len(warnings) > 0 {
		verdict += " The warnings are reasons to expect worse."
	}
	return verdict
}
