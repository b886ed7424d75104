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

func TestAWideSketchGrowsBeforeItIsSampled(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it has 121 parameters")
	}
	rng := rand.New(rand.NewPCG(1, 2))
	rows := normalRows(rng, 100_000)
	for i := range rows {
		rows[i].x2 = float64(i % 120)
	}
	drawOutcomes(rng, rows, func(x1, level float64) float64 { return 1 / (1 + math.Exp(3.5-x1-math.Sin(level)/2)) })
	settings := sketchOf(exact.DefaultSketchRows)
	settings.Check = exact.CheckFull
	result, err := fit.Run(localEngine(t, rows), design.Request{Formula: "y ~ x1 + factor(x2)"}, logit(), settings)
	if err != nil {
		t.Fatal(err)
	}
	if d := result.Diagnostics; d.Check.Sketches < 2 || d.Passes != 1+d.Check.Sketches+1 || d.Failures != nil {
		t.Errorf("want several sketches and one check, got %d passes, %+v and %v", d.Passes, d.Check, d.Failures)
	}
}
