package gevreg

// This file watches new rows for a change from the fitted ones, and gives what is needed to fit them afresh.

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/output/fitfile"
	"github.com/gevreg/gevreg/internal/output/report"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/score"
)

type (
	// Drift says whether the rows have Drifted, and has the Shift of the Prediction and of each of the Predictors, worst first.
	Drift = score.Drift
	// Shift has a column's PSI, its shares of Missing, Unseen and OutOfRange cells, the limits that it is Past, and its Bins.
	Shift = score.Shift
)

// DriftOptions are those of Drift.
type DriftOptions struct {
	// Where chooses the rows. The fit's own condition does not apply.
	Where string
	// MaxPSI, by default 0.25, limits the population stability index. MaxShare, by default 0.05, limits a column's
	// shares of unseen and of out-of-range cells, and the rise in its share of missing ones.
	MaxPSI, MaxShare float64
	Report           Report
	Run
}

// Drift compares a table's predictors and probabilities with those of the fitted rows. It needs no outcome. That they have Drifted is no error.
func (m *Model) Drift(ctx context.Context, data Table, options DriftOptions) (_ *Drift, err error) {
	defer asNotice(&err)
	var c option.Check
	option.Within(&c, "MaxPSI", &options.MaxPSI, score.DefaultMaxPSI, 0, 1000)
	option.Within(&c, "MaxShare", &options.MaxShare, score.DefaultMaxShare, 0, 1)
	data.check(&c)
	options.check(&c)
	scoring, overview := m.scoring(score.OverviewDraws), cmp.Or(m.result.Overview, &score.Overview{})
	if err := cmp.Or(c.Err(), scoring.Watchable(overview.Reference), options.Report.check(data.Paths, m)); err != nil {
		return nil, err
	}
	source := data.source()
	source.once = !scoring.Model.Spec.HasDates() && options.Where == "" // or the types take a look at the table first
	source.options.MissingLike(m.data().Options)
	d, err := on(ctx, source, options.Run, func(engine round.Engine) (*Drift, error) {
		return score.FindDrift(engine, scoring.For(ctx, engine.Table()), overview, options.Where, score.Limits{PSI: options.MaxPSI, Share: options.MaxShare})
	})
	if err != nil {
		return nil, err
	}
	d.Warn(m.caution()...)
	d.Advise(options.Hint)
	if err := options.Report.write(func() store.File { return report.DriftPage(d, options.Command) }); err != nil {
		return nil, err
	}
	return d, nil
}

// Settings are what Fit was given, but for the rows and the Run. What was left to a default is still zero, so it is found afresh from new rows.
type Settings struct {
	Formula string
	// Table says how the files were read. It has no Paths or Columns.
	Table    Table
	Design   Design
	Family   Family
	Sampling Sampling
}

// Options returns those with which to Fit again.
func (s Settings) Options() FitOptions {
	return FitOptions{Design: s.Design, Family: s.Family, Sampling: s.Sampling}
}

// Settings returns a copy of those with which a regression was fitted.
func (m *Model) Settings() (s Settings, err error) {
	defer asNotice(&err)
	switch {
	case m.IsMixture():
		return s, needDraws(m)
	case m.result.Fit.Options == nil:
		return s, notice.New(NotSaved, "%s was saved without the settings that it was given, so they cannot be used again; give them once more, and the new fit will keep them", m.name)
	}
	if err := json.Unmarshal(m.result.Fit.Options, &s); err != nil {
		return s, notice.New(fitfile.Damaged, "the settings saved in %s are damaged (%v); copy it again, or make it again", m.name, err)
	}
	return s, nil
}
