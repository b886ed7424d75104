package exact_test

// This file makes and fits the tables of the other tests.

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/engine/local"
	"github.com/gevreg/gevreg/internal/method/exact"
	"github.com/gevreg/gevreg/internal/method/fit"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/round/roundtest"
)

type row struct {
	y      int
	x1, x2 float64
}

var request = design.Request{Formula: "y ~ x1 + x2"}

func normalRows(rng *rand.Rand, n int) []row {
	rows := make([]row, n)
	for i := range rows {
		rows[i].x1, rows[i].x2 = rng.NormFloat64(), rng.NormFloat64()
	}
	return rows
}

// drawOutcomes returns the number of events.
func drawOutcomes(rng *rand.Rand, rows []row, chance func(x1, x2 float64) float64) (events int) {
	for i, r := range rows {
		if rows[i].y = 0; rng.Float64() < chance(r.x1, r.x2) {
			rows[i].y, events = 1, events+1
		}
	}
	return events
}

func simulate(n int, chance func(x1, x2 float64) float64) []row {
	rng := rand.New(rand.NewPCG(1, 2))
	rows := normalRows(rng, n)
	drawOutcomes(rng, rows, chance)
	return rows
}

// gev is the link as Wang and Dey write it, apart from the product's own code.
func gev(eta, xi float64) float64 { return -math.Expm1(-math.Pow(max(1-xi*eta, 0), -1/xi)) }

// walled has about 5% events, and rows beyond the support.
func walled(x1, x2 float64) float64 { return gev(-2.2+0.5*x1-0.4*x2, -0.3) }

func csv(rows []row) string {
	var text strings.Builder
	text.WriteString("y,x1,x2\n")
	for _, r := range rows {
		fmt.Fprintf(&text, "%d,%v,%v\n", r.y, r.x1, r.x2)
	}
	return text.String()
}

func localEngine(t *testing.T, rows []row) round.Engine {
	return local.New(roundtest.Open(t, csv(rows)), nil)
}

func sketchOf(rows int) fitted.Settings {
	return fitted.Settings{Method: fitted.Exact, Seed: 1, ESS: 1000, SketchRows: rows, Check: exact.CheckAuto}
}

func run(t *testing.T, engine round.Engine, family design.Family, settings fitted.Settings) *fitted.Posterior {
	t.Helper()
	result, err := fit.Run(engine, request, family, settings)
	if err != nil {
		t.Fatal(err)
	}
	return &result.Posterior
}

// reference runs chains on all the rows.
func reference(t *testing.T, rows []row) *fitted.Posterior {
	t.Helper()
	p := run(t, localEngine(t, rows), design.Family{}, fitted.Settings{Method: fitted.MCMC, Seed: 2, ESS: 2000})
	if len(p.Diagnostics.Failures) > 0 {
		t.Fatal(p.Diagnostics.Failures)
	}
	return p
}

func mustAgree(t *testing.T, got, want *fitted.Posterior) {
	t.Helper()
	if len(got.Diagnostics.Failures) > 0 {
		t.Error(got.Diagnostics.Failures)
	}
	for j, w := range want.Summary {
		if g := got.Summary[j]; !(math.Abs(g.Mean-w.Mean) <= 0.2*w.SD && math.Abs(g.SD/w.SD-1) <= 0.15) {
			t.Errorf("parameter %d is %.4f ± %.4f, want %.4f ± %.4f", j, g.Mean, g.SD, w.Mean, w.SD)
		}
	}
}
