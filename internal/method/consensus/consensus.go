// Package consensus is consensus Monte Carlo (Scott et al. 2016), as Wu and Qian
// (2017) apply it to GEV regression. The rows are dealt to S shards; each samples its
// likelihood times the prior to the power 1/S; and the draws are averaged across
// shards, iteration by iteration. That is exact only if every shard's posterior is normal, so
// each shard also sends a sketch of its rows, from which the reducer corrects the result.
package consensus

// This file runs the rounds in order.

import (
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/round"
)

// The paper's settings.
const (
	DefaultShards     = 12
	DefaultIterations = 1250
	DefaultKeep       = 0.8
)

// Fit deals the rows, samples the shards and combines their draws.
func Fit(data round.Data, model *design.Model, settings fitted.Settings) (*fitted.Posterior, error) {
	moments, shards, err := round.Make(data, Deal{survey.Measure{Spec: model.Spec}, settings.Shards, settings.Seed})
	if err != nil {
		return nil, err
	}
	if model, err = model.Measured(moments); err != nil {
		return nil, err
	}
	result, err := round.Run(shards, Shards{Model: model, Settings: settings, Dealt: true, Named: true, Env: data.Env()})
	if err != nil {
		return nil, err
	}
	p := &fitted.Posterior{Model: model, Diagnostics: result.Diagnostics}
	p.SetDraws(result.Draws, result.Summary)
	return p, nil
}
