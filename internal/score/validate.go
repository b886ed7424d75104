package score

// This file cross-validates: it fits each fold, and scores the rows that the fold left out.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/method/folds"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/round"
)

// A fold's fit serves only to find mean probabilities, whose error over n draws is about 1/√n of their posterior sd.
// On a tall table that sd is itself tiny, and scoring would otherwise take as long as a fold's fit.
const (
	FoldESS                  = 400
	FoldDraws, TallFoldDraws = 400, 32
	TallRows                 = 200_000
)

// Validation pools the folds' scores.
type Validation struct {
	Formula string     `json:"formula"`
	Link    string     `json:"link"`
	Rule    folds.Rule `json:"folding"`
	Rows    Basis      `json:"rows"`
	Figures
	Grouping
	Folds []Fold `json:"folds"`
	notice.Remarks
}

// Fold is one fit, and its scores on the rows that it left out.
type Fold struct {
	// Fold counts from 1. From, where the rows are in order, is the least value that it tests.
	Fold   int    `json:"fold"`
	From   string `json:"from,omitempty"`
	Fitted int64  `json:"rows_fitted"`
	Scored int64  `json:"rows_scored"`
	Figures
}

// Validating is what Validate is to do.
type Validating struct {
	Request design.Request
	Rule    folds.Rule
	// Fit fits a request to an engine's table.
	Fit func(round.Engine, design.Request) (*fitted.Fit, error)
	// Draws is 0 for the default.
	Draws int
	Costs Costs
	By    string
}

// Validate holds one fold's fit at a time.
func Validate(engine round.Engine, plan Validating) (*Validation, error) {
	t := engine.Table()
	by, err := groupColumn(t, plan.By)
	if err != nil {
		return nil, err
	}
	division, table, err := folds.Divide(engine, plan.Request, plan.Rule)
	if err == nil && table.Used == 0 {
		_, err = plan.Fit(engine, plan.Request) // which says why
	}
	if err != nil {
		return nil, err
	}
	if table.Used > TallRows {
		plan.Draws = cmp.Or(plan.Draws, TallFoldDraws)
	}
	kept := cmp.Or(plan.Request.NonEventsKept, 1)
	v := &Validation{Formula: plan.Request.Formula, Rule: division.Rule, Remarks: notice.Remarks{Warnings: []string{}}}
	v.Rows = Basis{Table: t.Label(), Kind: CrossValidated, Fingerprint: table.Fingerprint, Weighting: Weighting{NonEventsKept: kept}}
	pooled, remarks, evaluating := newEvaluated(), foldRemarks{}, Evaluating{By: by, Costs: plan.Costs}
	for k := range division.Folds {
		saved, err := plan.fit(folds.Side{Division: division, Fold: k}.Of(engine), &remarks)
		var found Evaluated
		if err == nil {
			evaluating.Fit = Thin(fmt.Sprint("fold ", k+1), saved, cmp.Or(plan.Draws, FoldDraws))
			evaluating.Judged = saved.Model.Spec.ForTable(engine.Env().Context, t).ForTesting()
			found, err = round.Run(folds.Side{Division: division, Fold: k, Tested: true}.Of(engine), evaluating)
		}
		if err == nil {
			err = evaluating.merge(&pooled)(found)
		}
		if err != nil {
			return nil, fmt.Errorf("in fold %d of %d, %w", k+1, division.Folds, err)
		}
		sums, fold := found.Sides[unfitted], Fold{Fold: k + 1, From: division.Start(k), Fitted: saved.Data.Used}
		fold.Scored, fold.Figures = sums.Rows, sums.figures(evaluating.Fit.baseRate(), kept, plan.Costs)
		fold.ROC, v.Link = nil, saved.Model.Family.Link.String()
		v.Folds = append(v.Folds, fold)
		remarks.add(k+1, saved)
	}
	if err := cmp.Or(remarks.unknownBaseline(division.Folds), v.pool(pooled, table, plan.Costs)); err != nil {
		return nil, err
	}
	v.Grouping = pooled.Sides[unfitted].grouping(by, kept)
	v.Note(t.Notes()...)
	v.Warn(slices.Concat(division.Warnings(table), v.amiss())...)
	remarks.addTo(&v.Remarks)
	return v, nil
}

// fit does without a baseline that the fold's rows lack.
func (plan Validating) fit(engine round.Engine, remarks *foldRemarks) (*fitted.Fit, error) {
	for request := plan.Request; ; {
		saved, err := plan.Fit(engine, request)
		if err == nil || notice.Of(err).Code != design.UnknownBaseline {
			return saved, err
		}
		n := notice.Of(err)
		if _, given := request.Baselines[n.Column]; !given {
			return nil, err
		}
		request.Baselines, remarks.baselines = maps.Clone(request.Baselines), append(remarks.baselines, n)
		delete(request.Baselines, n.Column)
	}
}

// pool fills in the figures of all the folds' rows together. Each row's base rate is that of its own fold.
func (v *Validation) pool(pooled Evaluated, table folds.Scouted, costs Costs) error {
	sums, b := pooled.Sides[unfitted], &v.Rows
	if b.Scored, b.Unseen, b.New = sums.Rows, pooled.Account.Unseen, pooled.Account.New; b.Scored == 0 {
		return notice.New(NoRows, "no row that a fold left out can be scored, as each lacks a cell that none of the fitted rows did")
	}
	if v.Rule.After != "" {
		b.Fitted = v.Folds[0].Fitted
	}
	b.Dropped = table.Rows - table.HeldOut - b.Scored - b.Fitted
	v.Figures = sums.figures(0.5, b.NonEventsKept, costs)
	base := Scores{AUC: v.BaseRate.AUC, AveragePrecision: v.BaseRate.AveragePrecision}
	for _, fold := range v.Folds {
		if fold.Scored == 0 {
			continue
		}
		share := Figure(fold.Observations / v.Observations)
		base.LogLoss, base.Brier, base.Expected = base.LogLoss+share*fold.BaseRate.LogLoss, base.Brier+share*fold.BaseRate.Brier, base.Expected+fold.BaseRate.Expected
	}
	v.BaseRate = base
	return nil
}

// foldRemarks gathers the folds' diagnostics, so that each kind is told once.
type foldRemarks struct {
	first []*notice.Notice
	folds [][]string // in which each was found
	// baselines are the errors that were passed over.
	baselines []*notice.Notice
}

func (r *foldRemarks) add(fold int, saved *fitted.Fit) {
	notices := slices.DeleteFunc(slices.Clone(saved.Diagnostics.Notices), func(n *notice.Notice) bool { return n.Kind == notice.Note })
	if saved.Model.Family.XiHeld {
		notices = append(notices, &notice.Notice{Kind: notice.Note, Code: FoldShapeHeld, Text: "xi is held at 0, which is cloglog, for want of events."})
	}
	for _, n := range notices {
		i := slices.IndexFunc(r.first, func(m *notice.Notice) bool { return m.Kind == n.Kind && m.Code == n.Code && m.Column == n.Column })
		if i < 0 {
			i, r.first, r.folds = len(r.first), append(r.first, n), append(r.folds, nil)
		}
		r.folds[i] = slices.Compact(append(r.folds[i], strconv.Itoa(fold)))
	}
}

func (r *foldRemarks) addTo(remarks *notice.Remarks) {
	for i, n := range r.first {
		own, where := *n, "Fold "+r.folds[i][0]
		if others := r.folds[i][1:]; len(others) > 0 {
			where += " (and likewise " + words.List(others) + ")"
		}
		own.Text = where + ": " + n.Text
		remarks.Add(n.Kind, &own)
	}
}

// unknownBaseline returns the error of one that no fold had, which is a mistake.
func (r *foldRemarks) unknownBaseline(folds int) error {
	lacking := map[string]int{}
	for _, n := range r.baselines {
		if lacking[n.Column]++; lacking[n.Column] == folds {
			return n
		}
	}
	return nil
}
