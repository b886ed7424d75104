package exact_test

// These tests spoil the sketch on purpose. A fit must then recover or, from a tiny sketch, may say that it failed.

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/progress"
	"github.com/gevreg/gevreg/internal/engine/local"
	"github.com/gevreg/gevreg/internal/method/exact"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/round/roundtest"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

func fitFrom(t *testing.T, rows []row, settings fitted.Settings, choose func([]gevmodel.Mode) gevmodel.Mode) *fitted.Posterior {
	t.Helper()
	engine := localEngine(t, rows)
	surveyed, err := survey.Run(engine, request, design.Family{}, survey.Sampling{Seed: settings.Seed, RowsPerOutcome: survey.RowsPerOutcome})
	if err != nil {
		t.Fatal(err)
	}
	p, err := exact.FitFrom(engine, surveyed, settings, choose)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestSpoiledSketches(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it makes many fits")
	}
	rows := simulate(30_000, walled)
	want := reference(t, rows)
	for _, check := range []string{exact.CheckQuick, exact.CheckFull} {
		for _, c := range []struct {
			sketchRows int
			sdsOff     float64
			mayFail    bool
		}{{1500, 10, false}, {1500, -40, false}, {100, 20, true}, {10, 0, true}, {40, 0, true}} {
			t.Run(fmt.Sprintf("%s %+v", check, c), func(t *testing.T) {
				t.Parallel()
				settings := sketchOf(c.sketchRows)
				settings.Check = check
				got := fitFrom(t, rows, settings, func(modes []gevmodel.Mode) gevmodel.Mode {
					for j := range modes[0].Phi {
						modes[0].Phi[j] += c.sdsOff * math.Sqrt(modes[0].Covariance.At(j, j))
					}
					return modes[0]
				})
				if t.Logf("%+v %v", got.Diagnostics.Check, got.Diagnostics.Failures); !c.mayFail || len(got.Diagnostics.Failures) == 0 {
					mustAgree(t, got, want)
				}
			})
		}
	}
}

func TestProgressSaysThatItStartsAgain(t *testing.T) {
	t.Parallel()
	var starts []string
	board := &progress.Board{Notify: func(status string) {
		if strings.HasSuffix(status, "Warming up") {
			starts = append(starts, status)
		}
	}}
	engine := local.New(roundtest.Open(t, csv(simulate(3000, walled))), &parallel.Env{Context: t.Context(), Workers: 1, Progress: board})
	run(t, engine, design.Family{}, sketchOf(10))
	if len(starts) < 2 || starts[0] != "Warming up" || starts[1] != "Starting again with more rows (try 2). Warming up" {
		t.Errorf("the chains started with %q", starts)
	}
}

// stepped has one mode in ξ that follows the step in x1, and one that follows the slope in x2.
func stepped(cut float64) func(x1, x2 float64) float64 {
	return func(x1, x2 float64) float64 {
		if x1 > cut {
			return 1
		}
		return min(0.1*math.Exp(2*x2), 0.6)
	}
}

func TestAStartInTheLesserModeRecovers(t *testing.T) {
	t.Parallel()
	rows := simulate(5000, stepped(1.5))
	got := fitFrom(t, rows, sketchOf(1500), func(modes []gevmodel.Mode) gevmodel.Mode {
		if len(modes) < 2 || modes[1].LogEvidence > modes[0].LogEvidence-20 {
			t.Fatalf("the table has no lesser mode: %v", modes)
		}
		return modes[1]
	})
	mustAgree(t, got, reference(t, rows))
}

// As the prior on ξ tightens, the answer jumps from one mode to the other. Near the jump, fits must fail.
func TestCompetingShapesFail(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it makes many fits")
	}
	rows, family := simulate(3000, stepped(1.2)), design.Family{}
	for tight, loose := 0.1, 10.0; loose > 1.001*tight; {
		family.ShapeSD = math.Sqrt(tight * loose)
		p := run(t, localEngine(t, rows), family, sketchOf(1000))
		if slices.ContainsFunc(p.Diagnostics.Failures, func(s string) bool { return strings.HasPrefix(s, "Two shapes compete") }) {
			return
		}
		if t.Log(family.ShapeSD, p.Diagnostics.Modes); p.Summary[3].Mean > 0.5 {
			loose = family.ShapeSD
		} else {
			tight = family.ShapeSD
		}
	}
	t.Error("the answer jumped with no warning")
}
