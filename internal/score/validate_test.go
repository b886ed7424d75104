package score_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/method/exact"
	"github.com/gevreg/gevreg/internal/method/fit"
	"github.com/gevreg/gevreg/internal/method/folds"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/round/roundtest"
	"github.com/gevreg/gevreg/internal/score"
	"github.com/gevreg/gevreg/internal/task"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

const ledgerHeader = "y,x,g,month,customer\n"

// ledger has 300 rows of each of four months, shuffled. Each month moves x, and brings a new level of g. A customer has four rows.
func ledger() (lines []string) {
	rng := rand.New(rand.NewPCG(8, 9))
	for _, i := range rng.Perm(1200) {
		month := i%4 + 1
		x := fmt.Sprintf("%.3f", rng.NormFloat64()+float64(month))
		if i%25 == 0 {
			x = ""
		}
		lines = append(lines, fmt.Sprintf("%t,%s,g%d,%d,c%d\n", rng.Float64() < 0.3, x, rng.IntN(month+1), month, i/4))
	}
	return lines
}

func fitFold(engine round.Engine, request design.Request) (*fitted.Fit, error) {
	settings := fitted.Settings{Method: fitted.Exact, Seed: 1, ESS: 100, SketchRows: exact.DefaultSketchRows, Check: exact.Checks[0]}
	return fit.Run(engine, request, design.Family{Link: gevmodel.Logit}, settings)
}

// validated also returns the folds' fits.
func validated(engine round.Engine, request design.Request, rule folds.Rule) (v *score.Validation, fits []*fitted.Fit) {
	v = check(score.Validate(engine, score.Validating{Request: request, Rule: rule, Costs: score.Costs{Miss: 2, Alarm: 1}, Fit: func(engine round.Engine, request design.Request) (*fitted.Fit, error) {
		saved, err := fitFold(engine, request)
		fits = append(fits, saved)
		return saved, err
	}}))
	return v, fits
}

var approximately = cmp.Options{
	cmp.Transformer("plain", func(f score.Figure) float64 { return float64(f) }), cmpopts.EquateApprox(1e-6, 1e-9), cmpopts.EquateNaNs(), cmpopts.IgnoreUnexported(notice.Notice{}),
}

// A fold must know no more of the other rows than a table without them would: no knot, level, median, range or prior.
func TestAFoldIsTheFitOfItsRowsAlone(t *testing.T) {
	lines, request := ledger(), design.Request{Formula: "y ~ ns(x, 3) + g", KeepMissing: true}
	v, fits := validated(engineOn(t, ledgerHeader+strings.Join(lines, "")), request, folds.Rule{Folds: 3, After: "month"})
	months := func(from, to int) round.Engine {
		return engineOn(t, ledgerHeader+strings.Join(slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
			month := int(strings.Split(line, ",")[3][0] - '0')
			return month < from || month > to
		}), ""))
	}
	var loss score.Figure
	for k, fold := range v.Folds {
		alone := check(fitFold(months(1, k+1), request))
		if got, want := check(json.Marshal(fits[k])), check(json.Marshal(alone)); string(got) != string(want) {
			t.Errorf("fold %d is not the fit of its months", k+1)
		}
		choice := score.Choice{Rules: score.Rules{Unseen: design.UnseenAverage}, Costs: score.Costs{Miss: 2, Alarm: 1}}
		want := check(score.Evaluate(months(k+2, k+2), score.Thin("", alone, score.FoldDraws), choice, "")).Figures
		if want.ROC = nil; !cmp.Equal(want, fold.Figures, approximately) || fold.From != fmt.Sprint(k+2) {
			t.Errorf("fold %d, from %s: %s", k+1, fold.From, cmp.Diff(want, fold.Figures, approximately))
		}
		loss += want.Model.LogLoss / 3
	}
	if math.Abs(float64(loss-v.Model.LogLoss)) > 1e-12 || v.Rows.Scored != 900 || v.Rows.Fitted != 300 || v.Rows.Unseen == 0 {
		t.Errorf("the pooled log loss is %v, want %v, of %+v", v.Model.LogLoss, loss, v.Rows)
	}
}

func TestFoldsKeepCustomersTogether(t *testing.T) {
	text := ledgerHeader + strings.Join(ledger(), "")
	v, _ := validated(engineOn(t, text), design.Request{Formula: "y ~ month", Where: `customer %in% c("c1", "c2", "c3", "c4", "c5", "c6", "c7", "c8", "c9")`}, folds.Rule{Folds: 3, By: "Customer"})
	for _, fold := range v.Folds {
		if fold.Scored != 12 || fold.Fitted != 24 {
			t.Errorf("fold %d fitted %d rows and scored %d", fold.Fold, fold.Fitted, fold.Scored)
		}
	}
	if v, _ = validated(engineOn(t, text), design.Request{Formula: "y ~ g"}, folds.Rule{Folds: 2, By: "g"}); v.Rows.Unseen != 1200 {
		t.Errorf("%d rows had a group that their fold had not seen, want all", v.Rows.Unseen)
	}
}

func TestSplitsChangeNoFoldAndNoDrift(t *testing.T) {
	lines, request := ledger(), design.Request{Formula: "y ~ x + g", Holdout: &design.Holdout{Share: 0.2, Seed: 1}, NonEventsKept: 0.5}
	text := ledgerHeader + strings.Join(lines, "")
	cluster := &roundtest.Engine{Source: roundtest.Open(t, text), Splits: 3, Load: task.Load}
	for _, rule := range []folds.Rule{{Folds: 2}, {Folds: 2, By: "customer"}, {Folds: 2, After: "x"}} {
		want, _ := validated(engineOn(t, text), request, rule)
		got, _ := validated(cluster, request, rule)
		if diff := cmp.Diff(want, got, approximately); diff != "" {
			t.Errorf("%+v: %.2000s", rule, diff)
		}
	}
	model := score.Thin("fit", check(fitFold(engineOn(t, ledgerHeader+strings.Join(lines[:300], "")), design.Request{Formula: "y ~ x + g", Weights: "month", Where: "month < 3"})), score.OverviewDraws)
	overview, limits := model.Overview(parallel.Env{Context: t.Context(), Workers: 1}), score.Limits{PSI: 0.25, Share: 0.05}
	want, got := check(score.FindDrift(engineOn(t, text), model, overview, "month > 1", limits)), check(score.FindDrift(cluster, model, overview, "month > 1", limits))
	if diff := cmp.Diff(want, got, approximately); diff != "" || !want.Drifted {
		t.Errorf("%s: %.2000s", want.Verdict, diff)
	}
}
