package gevreg

// This file judges models on rows whose outcomes are known, and finds their effects.

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/method/fit"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/output/report"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/score"
)

// The results have the fields that the command prints as JSON, in Go's spelling.
type (
	// Evaluation has the rows scored; the Model's LogLoss, Brier, AUC and AveragePrecision beside the
	// BaseRate's; the Observed events; the Top shares; the Calibration; and the rest of the Figures.
	Evaluation = score.Evaluation
	// Comparison ranks the Fits by ELPD, and names the Best unless they tie.
	Comparison = score.Comparison
	// Effects has, for each of the Predictors, its Slope, Changes and Curve on the scale of the probability.
	Effects = score.Effects
)

// The parts of those results.
type (
	// Figure is a float64 that is NaN, and in JSON null, where it is undefined.
	Figure = score.Figure
	// Figures has the Model's Scores; an Interval for each of AUC, Gini, KS, the calibration Slope and Intercept, and ObservedOverExpected; and any Decision.
	Figures = score.Figures
	// Interval is a Value, with the Lower and Upper ends of its 95% confidence interval.
	Interval = score.Interval
	// Decision has the Threshold that Costs imply, the counts on each side of it, and the savings.
	Decision = score.Decision
	// Basis has the Table, the Kind of its rows that were scored, and counts of those Scored and Dropped.
	Basis = score.Basis
	// Scores are a LogLoss, a Brier score, an AUC and an AveragePrecision.
	Scores = score.Scores
	// Top describes a share of the most probable rows.
	Top = score.Top
	// Group has the expected and observed events for one value of EvaluateOptions.By.
	Group = score.Group
	// Standing is one fit's place in a Comparison.
	Standing = score.Standing
	// Effect has one Predictor's mean Slope, its Changes between quartiles or levels, and its Curve.
	Effect = score.Effect
)

// Judging chooses the rows of Evaluate, Compare and Effects. Each of those reads the files that were
// fitted if it is given the zero Table, and knows the fitted table under any name.
type Judging struct {
	// Where replaces the fit's condition. "TRUE" takes every row.
	Where string
	// NonEventsKept says that the table is down-sampled. By default only the fitted one is, if it was then.
	NonEventsKept float64
	Scoring
	// Costs and Report do not apply to Effects.
	Costs
	Report Report
	Run
}

// Costs are those of not acting on an event, and of acting on a non-event. Giving both adds a Decision.
type Costs struct{ CostMiss, CostAlarm float64 }

func (k Costs) costs(c *option.Check) score.Costs {
	option.Within(c, "CostMiss", &k.CostMiss, 0, 1e-9, 1e15)
	option.Within(c, "CostAlarm", &k.CostAlarm, 0, 1e-9, 1e15)
	if (k.CostMiss == 0) != (k.CostAlarm == 0) {
		c.Reject("<CostMiss> and <CostAlarm> go together; give both")
	}
	return score.Costs{Miss: k.CostMiss, Alarm: k.CostAlarm}
}

// advised is a result that has Remarks.
type advised interface {
	Note(...*Notice)
	Warn(...*Notice)
	Advise(func(*Notice) string)
}

// judge opens the table for work on some models, which it is given as the rounds need them. page makes any Report.
func judge[R advised](ctx context.Context, c *option.Check, models []*Model, data Table, j Judging, work func(round.Engine, []*score.Fit, score.Choice) (R, error), page func(R) store.File) (result R, err error) {
	fits, choice := make([]*score.Fit, len(models)), score.Choice{Where: j.Where, OwnTable: data.isEmpty(), NonEventsKept: j.NonEventsKept, Costs: j.costs(c)}
	for i, m := range models {
		fits[i], choice.Rules = j.of(c, m)
	}
	design.CheckNonEventsKept(c, j.NonEventsKept)
	option.Unset(c, "Reasons", j.Reasons, "applies only to predictions")
	if j.check(c); !choice.OwnTable {
		data.check(c)
	} else if data.Header != nil || data.Missing != nil || data.MissingIn != nil || data.Decimal != "" {
		c.Reject("<Header>, <Missing> and <Decimal> need <Paths>; the fit's own table is read as it was then")
	}
	if c.Err() != nil {
		return result, c.Err()
	}
	if len(fits) > 1 && choice.OwnTable && j.Where == "" {
		if err := score.Comparable(fits); err != nil {
			return result, err
		}
	}
	source, own, name := data.source(), models[0].data(), models[0].name
	if choice.OwnTable {
		if own.Paths == nil || slices.Contains(own.Paths, store.StandardInput) {
			return result, notice.New(NoOwnTable, "%s was not fitted to a file; name the table", name)
		}
		source.paths, source.options, source.lost = own.Paths, own.Options, func(err error) error {
			return notice.New(NoOwnTable, "%w. That is where %s found its table; if it has moved, name it", err, name)
		}
		source.options.MissingIn = nil // MissingLike restores those that the table still has
	}
	source.options.DurationCounts = !slices.ContainsFunc(fits, func(f *score.Fit) bool { return !f.Model.Spec.PredatesTypes() })
	source.options.MissingLike(own.Options)
	if err := j.Report.check(source.paths, models...); err != nil {
		return result, err
	}
	return on(ctx, source, j.Run, func(engine round.Engine) (R, error) {
		for i, f := range fits {
			fits[i] = f.For(ctx, engine.Table())
		}
		result, err := work(engine, fits, choice)
		if err == nil {
			for i, m := range models {
				result.Warn(m.caution()...)
				result.Warn(fits[i].Model.Spec.DurationWarnings(engine.Table().Storage())...)
			}
			result.Note(engine.Table().Notes()...)
			result.Warn(fits[0].Model.Spec.ZoneWarnings(engine.Table().Storage().Frame)...)
			result.Advise(j.Hint)
			err = j.Report.write(func() store.File { return page(result) })
		}
		return result, err
	})
}

func needDraws(models ...*Model) error {
	if i := slices.IndexFunc(models, (*Model).IsMixture); i >= 0 {
		return notice.New(NeedsDraws, "%s holds a mixture, and this takes only a regression", models[i].name)
	}
	return nil
}

// EvaluateOptions are those of Evaluate.
type EvaluateOptions struct {
	Judging
	// By names a column, for each of whose values the expected and observed events are given too.
	By string
}

// Evaluate says how well the model predicts a table. Of the fitted table it scores the held-out rows.
func (m *Model) Evaluate(ctx context.Context, data Table, options EvaluateOptions) (_ *Evaluation, err error) {
	defer asNotice(&err)
	return judge(ctx, &option.Check{}, []*Model{m}, data, options.Judging, func(engine round.Engine, fits []*score.Fit, choice score.Choice) (*Evaluation, error) {
		return score.Evaluate(engine, fits[0], choice, options.By)
	}, func(e *Evaluation) store.File {
		return report.EvaluationPage(e, m.scoring(1).Model.Spec.Formula, options.Command)
	})
}

// Compare says which of two or more regressions predicts best, on the rows that none was fitted to. If there are none, all must
// be fits of the same rows. They are named by the folders that they were loaded from, or else by their places: "fit 1", "fit 2".
func Compare(ctx context.Context, models []*Model, data Table, options Judging) (_ *Comparison, err error) {
	defer asNotice(&err)
	var c option.Check
	if len(models) < 2 || slices.Contains(models, nil) {
		c.Reject("a comparison needs two or more <Models>")
	}
	option.Within(&c, "Draws", &options.Draws, 0, 100, fit.MostIterations)
	if c.Err() != nil {
		return nil, c.Err()
	}
	if err := needDraws(models...); err != nil {
		return nil, err
	}
	named, facts := make([]*Model, len(models)), make([]report.Fact, len(models))
	for i, m := range models {
		named[i] = &Model{name: cmp.Or(m.path, fmt.Sprint("fit ", i+1)), path: m.path, result: m.result}
		facts[i] = report.FitFact(named[i].name, m.result.Fit)
	}
	compare := func(engine round.Engine, fits []*score.Fit, choice score.Choice) (*Comparison, error) {
		if options.Draws == 0 {
			for i, m := range named {
				fits[i].Finer = m.scoring(score.LeaveOutDraws)
			}
		}
		return score.Compare(engine, fits, choice)
	}
	return judge(ctx, &c, named, data, options, compare, func(found *Comparison) store.File { return report.ComparisonPage(found, facts, options.Command) })
}

// EffectsOptions are those of Effects.
type EffectsOptions struct {
	Judging
	// Curve names the predictors to describe. The default is all.
	Curve []string
	// Rows is the most to average over, by default 10,000. Points is the length of a curve, by default 21.
	Rows, Points int
	// NoCurves saves the time of the numeric predictors' curves.
	NoCurves bool
}

// Effects gives what each predictor of a regression does to the probability, on average over a table.
func (m *Model) Effects(ctx context.Context, data Table, options EffectsOptions) (_ *Effects, err error) {
	defer asNotice(&err)
	var c option.Check
	option.Within(&c, "Rows", &options.Rows, survey.RowsPerOutcome, 100, 2*survey.RowsPerOutcome)
	option.Unset(&c, "Costs", options.Costs, "do not apply to effects")
	option.Unset(&c, "Report", options.Report, "does not apply to effects")
	option.Within(&c, "Points", &options.Points, 21, 2, 1000)
	if err := cmp.Or(c.Err(), needDraws(m)); err != nil {
		return nil, err
	}
	return judge(ctx, &c, []*Model{m}, data, options.Judging, func(engine round.Engine, fits []*score.Fit, choice score.Choice) (*Effects, error) {
		return score.FindEffects(engine, fits[0], choice, options.Curve, score.Detail{Rows: options.Rows, Points: options.Points, NoCurves: options.NoCurves})
	}, nil)
}
