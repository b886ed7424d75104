package gevreg

// This file fits a regression.

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/internal/method/fit"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/model/formula"
	"github.com/gevreg/gevreg/internal/output/fitfile"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/score"
	"github.com/gevreg/gevreg/pkg/amh"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Design says which rows and columns a model takes, and how.
type Design struct {
	// Event is the outcome's value that is the event. By default that is 1, true or yes.
	Event string
	// Trials, Weights and Exposure name columns.
	Trials, Weights, Exposure string
	// Where is a condition that the rows must meet, such as `age >= 18`.
	Where string
	// KeepMissing keeps the rows that lack a predictor, and gives them an indicator.
	KeepMissing bool
	// Baselines gives, by column, the level that the others are compared with.
	Baselines map[string]string
	// NonEventsKept is the share of its population's non-events that a down-sampled table holds.
	NonEventsKept float64
	// Holdout is the share of the rows to keep out of the fit, for Evaluate and Compare.
	Holdout float64
	// Seed fixes every random choice. The default is 1.
	Seed *uint64
}

func (d Design) seed() uint64 {
	if d.Seed == nil {
		return fit.DefaultSeed
	}
	return *d.Seed
}

func (d Design) request(c *option.Check, formula string) design.Request {
	r := design.Request{
		Formula: formula, Event: strings.TrimSpace(d.Event), Trials: d.Trials, Weights: d.Weights, Exposure: d.Exposure,
		Where: d.Where, KeepMissing: d.KeepMissing, Baselines: d.Baselines, NonEventsKept: d.NonEventsKept,
	}
	if option.Within(c, "Holdout", &d.Holdout, 0, 0, 0.99); d.Holdout > 0 {
		r.Holdout = &design.Holdout{Share: d.Holdout, Seed: d.seed()}
	}
	if design.CheckNonEventsKept(c, d.NonEventsKept); d.Trials != "" {
		option.Unset(c, "Event", d.Event, "cannot go with <Trials>, under which the outcome counts events")
	}
	return r
}

// Family is the link and the priors.
type Family struct {
	Link gevmodel.Link
	// Xi fixes the GEV link's shape. By default it is estimated, or held at 0 if events are few.
	Xi *float64
	// Priors is "hazard", the default, or "plain".
	Priors string
	// The priors' sds are by default 10, 2.5 and 0.25. Giving ShapeSD estimates the shape however few the events.
	InterceptSD, PriorSD, ShapeSD float64
	// GroupSD, by default 2.5, is the scale of the half-normal prior on each sd of group-level effects.
	GroupSD float64
}

func (f Family) family(c *option.Check, text string) design.Family {
	if !formula.HasBars(text) {
		option.Unset(c, "GroupSD", f.GroupSD, "applies only to a formula with a bar, such as y ~ x + (1 | branch)")
	}
	family := design.Family{Link: f.Link, Priors: f.Priors, InterceptSD: f.InterceptSD, SlopeSD: f.PriorSD, ShapeSD: f.ShapeSD, GroupSD: f.GroupSD}
	if f.Xi != nil {
		family.Xi = new(*f.Xi)
	}
	family.Check(c)
	return family
}

func refuseBars(c *option.Check, text, by string) {
	if formula.HasBars(text) {
		c.Reject("group-level effects, such as (1 | branch), cannot be fitted by %s; fit a regression, or write lump(branch, 20)", by)
	}
}

// Sampling chooses how the posterior is drawn.
type Sampling struct {
	// Method is "exact", the default; "mcmc", which holds every row in memory; or "consensus".
	// A formula with a bar has its own, and needs none.
	Method string
	// ESS is the effective sample size that every parameter must reach, by default 1,000.
	ESS int
	// SketchRows and Check ("auto", "quick" or "full") tune the exact method.
	SketchRows int
	Check      string
	// Shards, Combine and NoCorrection tune consensus.
	Shards       int
	Combine      string
	NoCorrection bool
	// Iterations fixes the length of the chains of mcmc and consensus, and Keep the share that is not warm-up.
	Iterations int
	Keep       float64
	// Kernel, FromZero and Step choose how a chain starts and moves.
	Kernel   amh.Kernel
	FromZero bool
	Step     float64
}

// FitOptions are those of Fit.
type FitOptions struct {
	Design
	Family
	Sampling
	Run
	// Folder, if it has a Path, is checked before the work starts, so that Save is unlikely to fail after it.
	Folder Folder
}

func (o FitOptions) settings(c *option.Check, text string) fitted.Settings {
	s := fitted.Settings{
		Method: o.Method, Seed: o.seed(), Sampler: fitted.Sampler{Kernel: o.Kernel, FromZero: o.FromZero, Step: o.Step}, ESS: float64(o.ESS),
		Iterations: o.Iterations, Keep: o.Keep, Shards: o.Shards, Combine: o.Combine, Uncorrected: o.NoCorrection, SketchRows: o.SketchRows, Check: o.Check,
	}
	if fit.Complete(c, &s, formula.HasBars(text)); o.Hadoop != nil && s.Method == fitted.MCMC {
		c.Reject("<Method> mcmc reads every row at every step, so it runs only on the local engine; choose another <Method>")
	}
	return s
}

// Fit finds the posterior of a regression. The formula follows R, as in "default ~ log(income) + region".
//
// If a diagnostic fails, Fit returns both the Model and an error with the code FailedDiagnostic.
// Such a Model can be saved and looked at, but its numbers may be wrong.
func Fit(ctx context.Context, data Table, formula string, options FitOptions) (_ *Model, err error) {
	defer asNotice(&err)
	var c option.Check
	data.check(&c)
	return build(ctx, &c, data, options.Run, options.Folder, options.method(&c, data, formula))
}

// method checks the options, and returns what fits a table with them.
func (o FitOptions) method(c *option.Check, data Table, formula string) func(round.Engine) (fitfile.Result, error) {
	request, family, settings := o.request(c, formula), o.family(c, formula), o.settings(c, formula)
	data.Paths, data.Columns = nil, nil
	return func(engine round.Engine) (r fitfile.Result, err error) {
		if r.Fit, err = fit.Run(engine, request, family, settings); err == nil {
			r.Fit.Options, err = json.Marshal(Settings{formula, data, o.Design, o.Family, o.Sampling})
		}
		return r, err
	}
}

// build is what Fit, Mix and Validate share.
func build(ctx context.Context, c *option.Check, data Table, run Run, folder Folder, method func(round.Engine) (fitfile.Result, error)) (*Model, error) {
	if run.check(c); c.Err() != nil {
		return nil, c.Err()
	}
	if folder.Path != "" {
		if err := folder.store().Check(); err != nil {
			return nil, err
		}
	}
	source := data.source()
	m, err := on(ctx, source, run, func(engine round.Engine) (*Model, error) {
		result, err := method(engine)
		if err != nil {
			return nil, err
		}
		// Where NA was a value, it must be one in whatever is scored.
		source.options.Missing = engine.Table().Storage().Frame.Marks(source.options.Missing)
		m := &Model{name: "the fit", result: result}
		m.result.Overview = m.scoring(score.OverviewDraws).Overview(engine.Env())
		m.scoreHeldOut(engine, run)
		return m, ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	own := m.data()
	own.Paths, own.Options, own.Subsample = source.paths, source.options, nil
	m.origin().Command = run.Command
	m.remarks().Advise(run.Hint)
	return m, m.remarks().Err()
}

// scoreHeldOut makes one more pass, for the report. The fit is worth keeping even if that fails.
func (m *Model) scoreHeldOut(engine round.Engine, run Run) {
	if m.data().HeldOut == 0 {
		return
	}
	engine.Env().Progress.Set("Scoring the held-out rows")
	e, err := score.Evaluate(engine, m.scoring(score.DefaultDraws), score.Choice{Rules: score.Rules{Unseen: design.UnseenAverage}, OwnTable: true}, "")
	if err != nil {
		m.remarks().Warn(notice.New(NotTested, "The held-out rows could not be scored for the report: %v.", err))
	} else if e.Advise(run.Hint); e.Rows.Kind == score.HeldOut {
		m.result.Overview.HeldOut = e
	}
}
