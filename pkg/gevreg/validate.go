package gevreg

// This file cross-validates a regression.

import (
	"cmp"
	"context"

	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/method/fit"
	"github.com/gevreg/gevreg/internal/method/folds"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/output/fitfile"
	"github.com/gevreg/gevreg/internal/output/report"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/score"
)

// ValidateOptions are those of Validate.
type ValidateOptions struct {
	// FitOptions serve every fold, whose ESS is by default 400. The rows of a Holdout are in no fold.
	FitOptions
	// Folds is by default 5.
	Folds int
	// FoldBy names a column whose equal values stay in one fold. FoldAfter names one of numbers or
	// dates, in whose order each fold fits the past and tests what comes next.
	FoldBy, FoldAfter string
	// Draws and By are as for Evaluate, but beyond 200,000 rows the default is 32 draws.
	Draws int
	By    string
	Costs
	Report Report
}

// Validation has the Figures of all the folds' rows together, and those of each of the Folds.
type Validation struct {
	*score.Validation
	// Model, if the options had a Folder, is fitted to all the rows. Once saved, its report leads with these results.
	Model *Model `json:"-"`
}

// Fold has one fold's counts of rows, and its Figures.
type Fold = score.Fold

// Validate fits a regression to each fold, as Fit would to a table of those rows alone, and scores the rows
// that the fold left out. A level that it never saw gets the average of the others.
//
// If a diagnostic fails in any fit, Validate returns both the result and an error with the code FailedDiagnostic.
func Validate(ctx context.Context, data Table, formula string, options ValidateOptions) (_ *Validation, err error) {
	defer asNotice(&err)
	var c option.Check
	data.check(&c)
	plan, whole := options.plan(&c, formula), options.method(&c, data, formula)
	if options.Report.within(options.Folder) {
		c.Reject("<Report> cannot be in the fit's folder, whose own report has these results; leave it out, or put it elsewhere")
	}
	if options.check(&c); c.Err() != nil {
		return nil, c.Err()
	}
	if err := options.Report.check(data.Paths); err != nil {
		return nil, err
	}
	v := &Validation{}
	validate := func(engine round.Engine) (*score.Validation, error) { return score.Validate(engine, plan) }
	if options.Folder.Path == "" {
		v.Validation, err = on(ctx, data.source(), options.Run, validate)
	} else {
		v.Model, err = build(ctx, &c, data, options.Run, options.Folder, func(engine round.Engine) (r fitfile.Result, err error) {
			if v.Validation, err = validate(engine); err != nil {
				return r, err
			}
			return whole(engine)
		})
	}
	if err != nil && v.Model == nil {
		return nil, err
	}
	if v.Advise(options.Hint); v.Model != nil {
		v.Model.result.Overview.CrossValidated = v.Validation
	}
	if err := options.Report.write(func() store.File { return report.ValidationPage(v.Validation, options.Command) }); err != nil {
		return nil, err
	}
	return v, cmp.Or(v.Err(), err)
}

func (o ValidateOptions) plan(c *option.Check, formula string) score.Validating {
	option.Within(c, "Folds", &o.Folds, folds.Default, 2, folds.Most)
	option.Within(c, "Draws", &o.Draws, 0, 1, fit.MostIterations)
	if o.FoldBy != "" {
		option.Unset(c, "FoldAfter", o.FoldAfter, "cannot go with <FoldBy>; choose one")
	}
	request, family, settings := o.request(c, formula), o.family(c, formula), o.settings(c, formula)
	if o.ESS == 0 {
		settings.ESS = min(settings.ESS, score.FoldESS)
	}
	return score.Validating{
		Request: request, Rule: folds.Rule{Folds: o.Folds, By: o.FoldBy, After: o.FoldAfter, Seed: o.seed()}, Draws: o.Draws, Costs: o.costs(c), By: o.By,
		Fit: func(engine round.Engine, request design.Request) (*fitted.Fit, error) {
			return fit.Run(engine, request, family, settings)
		},
	}
}
