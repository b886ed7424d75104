package exact_test

// These tests cover the shortcuts for tall tables and for wide ones.

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gevreg/gevreg/internal/method/exact"
	"github.com/gevreg/gevreg/internal/method/fit"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/pkg/amh"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

func logit() design.Family {
	family := design.Family{}
	family.Link = gevmodel.Logit
	return family
}

// A centre many sds off is what a subsample gives on a very tall table.
func TestTheSlopeCorrectsAQuickCheck(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it needs long chains")
	}
	rows := simulate(30_000, func(x1, x2 float64) float64 { return 1 / (1 + math.Exp(1-x1+x2)) })
	engine, settings := localEngine(t, rows), sketchOf(500)
	settings.Check, settings.ESS = exact.CheckQuick, 20_000
	surveyed, err := survey.Run(engine, request, logit(), survey.Sampling{Seed: 1, RowsPerOutcome: survey.RowsPerOutcome})
	if err != nil {
		t.Fatal(err)
	}
	got, err := exact.FitFrom(engine, surveyed, settings, func(modes []gevmodel.Mode) gevmodel.Mode {
		modes[0].Phi[1] += 12 * math.Sqrt(modes[0].Covariance.At(1, 1))
		return modes[0]
	})
	if err != nil {
		t.Fatal(err)
	}
	if check := got.Diagnostics.Check; !check.Weighted || check.Checked != 64 || check.Error < 0.09 {
		t.Fatalf("the slope had no large error to correct: %+v", check)
	}
	want := run(t, localEngine(t, rows), logit(), fitted.Settings{Method: fitted.MCMC, Seed: 2, ESS: 20_000})
	for j, w := range want.Summary {
		if gap := (got.Summary[j].Mean - w.Mean) / w.SD; math.Abs(gap) > 0.03 { // three standard errors
			t.Errorf("parameter %d is %.3f sds off", j, gap)
		}
	}
}

var withLevels = design.Request{Formula: "y ~ x1 + factor(x2)"}

// levelsEngine holds a slope and a factor of 120 levels, with about 15 events each.
func levelsEngine(t *testing.T) round.Engine {
	t.Helper()
	if testing.Short() {
		t.Skip("it has 121 parameters")
	}
	rng := rand.New(rand.NewPCG(1, 2))
	rows := normalRows(rng, 40_000)
	for i := range rows {
		rows[i].x2 = float64(i % 120)
	}
	drawOutcomes(rng, rows, func(x1, level float64) float64 { return 1 / (1 + math.Exp(3.5-x1-math.Sin(level)/2)) })
	return localEngine(t, rows)
}

func fitLevels(t *testing.T, settings fitted.Settings) *fitted.Posterior {
	t.Helper()
	result, err := fit.Run(levelsEngine(t), withLevels, logit(), settings)
	if err != nil {
		t.Fatal(err)
	}
	return &result.Posterior
}

func TestAWideSketchGrowsBeforeItIsSampled(t *testing.T) {
	t.Parallel()
	settings := sketchOf(2000)
	settings.Check = exact.CheckFull
	if d := fitLevels(t, settings).Diagnostics; d.Check.SketchRows <= 2000 || d.Passes != 1+d.Check.Sketches+1 || d.Failures != nil {
		t.Errorf("want a larger sketch and one check, got %d passes, %+v and %v", d.Passes, d.Check, d.Failures)
	}
}

// The subsample has only a few non-events of each level, as a tall table's has of hundreds of levels.
func TestTheFirstCentreIsNotAShapeThatOnlyTheSubsampleLikes(t *testing.T) {
	t.Parallel()
	engine, family := levelsEngine(t), design.Family{}
	family.ShapeSD = 0.5
	surveyed, err := survey.Run(engine, withLevels, family, survey.Sampling{Seed: 1, RowsPerOutcome: 1000})
	if err != nil {
		t.Fatal(err)
	}
	model, err := gevmodel.New(surveyed.Model.Config(), surveyed.Subsample.Rows)
	if err != nil {
		t.Fatal(err)
	}
	shape := model.Dim() - 1
	if own, err := model.RoughMode(); err != nil || own.Phi[shape] < 0.5 {
		t.Fatalf("the subsample is not misled: %v, %v", own.Phi[shape:], err)
	}
	if got, err := exact.FirstCentre(engine, surveyed, sketchOf(exact.DefaultSketchRows)); err != nil || math.Abs(got.Phi[shape]) > 0.1 {
		t.Errorf("got %v, %v", got.Phi[shape:], err)
	}
}

// Chains that start from zero run in the model's own coordinates, so the reference owes nothing to the levels' curves.
func TestThinLevelsNeedOneSketchAndNoGradients(t *testing.T) {
	t.Parallel()
	got := fitLevels(t, sketchOf(exact.DefaultSketchRows))
	if check := got.Diagnostics.Check; check.Sketches != 1 || check.Error > 0.1 {
		t.Errorf("the check was %+v", check)
	}
	for _, chain := range got.Diagnostics.Samplers {
		if chain.Kernel != amh.Independence || chain.Acceptance < 0.85 {
			t.Errorf("a chain ran as %+v", chain)
		}
	}
	plain := fitted.Sampler{Kernel: amh.Hamiltonian, FromZero: true}
	mustAgree(t, got, fitLevels(t, fitted.Settings{Method: fitted.MCMC, Seed: 2, ESS: 2000, Sampler: plain}))
}
