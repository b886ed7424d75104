package gevreg

// This file fits a mixture of logistic regressions.

import (
	"context"

	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/internal/method/fit"
	"github.com/gevreg/gevreg/internal/method/mixture"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/output/fitfile"
	"github.com/gevreg/gevreg/internal/round"
)

// MixOptions are those of Mix.
type MixOptions struct {
	// Design cannot have Trials, an Exposure or NonEventsKept.
	Design
	// Components is by default 2. Auto instead compares 1 to MaxComponents, by default 4, and chooses.
	Components    int
	Auto          bool
	MaxComponents int
	// Method is "fisher", the default, or "vb", whose Bound is "lower" or "upper".
	Method, Bound string
	// Membership is "constant", the default, or "features", which implies "vb".
	Membership string
	// Priors is "hazard" or "plain", which here choose only how columns are scaled.
	Priors                           string
	PriorSD                          float64
	Starts, SubsampleRows, MaxPasses int
	Run
	// Folder is as in FitOptions.
	Folder Folder
}

func (o MixOptions) settings(c *option.Check) fitted.MixtureSettings {
	const notHere = "does not apply to a mixture; "
	option.Unset(c, "Trials", o.Trials, notHere+"give each trial a row, or give each outcome a row and use <Weights>")
	option.Unset(c, "Exposure", o.Exposure, notHere+"for rare events, put offset(log(COLUMN)) in the formula")
	option.Unset(c, "NonEventsKept", o.NonEventsKept, notHere+"give it the whole table, or a random share of all its rows")
	if option.OneOf(c, "Membership", &o.Membership, fitted.Constant, fitted.Features); o.Membership == fitted.Features && o.Method == "" {
		o.Method = fitted.Variational
	}
	if option.OneOf(c, "Method", &o.Method, fitted.Fisher, fitted.Variational); o.Method == fitted.Variational {
		option.OneOf(c, "Bound", &o.Bound, fitted.LowerBound, fitted.UpperBound)
	} else if option.Unset(c, "Bound", o.Bound, "applies only to <Method> vb"); o.Membership == fitted.Features {
		c.Reject("<Membership> features needs <Method> vb; leave out <Method>")
	}
	if o.Bound == fitted.UpperBound {
		option.Unset(c, "PriorSD", o.PriorSD, "cannot go with <Bound> upper, whose prior is the paper's")
		if o.Auto || o.Membership == fitted.Features {
			c.Reject("<Bound> upper cannot go with <Auto> or <Membership> features, which need a lower bound; leave it out")
		}
	}
	if o.Auto {
		option.Unset(c, "Components", o.Components, "cannot go with <Auto>")
		option.Within(c, "MaxComponents", &o.MaxComponents, mixture.DefaultMostTried, 2, mixture.MostComponents)
	} else {
		option.Unset(c, "MaxComponents", o.MaxComponents, "applies only to <Auto>")
		option.Within(c, "Components", &o.Components, mixture.DefaultComponents, 1, mixture.MostComponents)
	}
	option.OneOf(c, "Priors", &o.Priors, design.HazardPriors, design.PlainPriors)
	option.Within(c, "PriorSD", &o.PriorSD, 0, 1e-3, 1e3)
	option.Within(c, "Starts", &o.Starts, 0, 1, 1000)
	option.Within(c, "SubsampleRows", &o.SubsampleRows, 0, 1000, 10_000_000)
	option.Within(c, "MaxPasses", &o.MaxPasses, 0, 1, fit.MostIterations)
	return mixture.Defaults(fitted.MixtureSettings{
		Method: o.Method, Bound: o.Bound, Membership: o.Membership, Components: o.Components + o.MaxComponents, Auto: o.Auto, PriorSD: o.PriorSD,
		Priors: o.Priors, Seed: o.seed(), Starts: o.Starts, SubsampleRows: o.SubsampleRows, MaxPasses: o.MaxPasses,
	}, o.Hadoop != nil)
}

// Mix fits a mixture of logistic regressions, for a table that pools unlike populations. It fails as Fit does.
func Mix(ctx context.Context, data Table, formula string, options MixOptions) (_ *Model, err error) {
	defer asNotice(&err)
	var c option.Check
	settings, request := options.settings(&c), options.request(&c, formula)
	refuseBars(&c, formula, "a mixture")
	data.check(&c)
	return build(ctx, &c, data, options.Run, options.Folder, func(engine round.Engine) (r fitfile.Result, err error) {
		r.Mixture, err = mixture.Fit(engine, request, settings)
		return r, err
	})
}
