package gevmodel

// These tests have manyCoefficients, so the search gives up on fits that crawl. It must still find every peak that matters.

import (
	"math"
	"slices"
	"testing"
)

func wideModes(t *testing.T, rows *Rows) []Mode {
	t.Helper()
	m := mustNew(t, Config{Prior: Prior{SD: slices.Repeat([]float64{10}, 1+rows.Slopes()), ShapeSD: 1, LogHazard: -1}}, rows)
	modes, err := m.Modes()
	if err != nil {
		t.Fatal(err)
	}
	return modes
}

func TestAWideModelHasOneModeAtItsShape(t *testing.T) {
	t.Parallel()
	for _, xi := range []float64{-0.3, 0, 0.8} {
		coef := append([]float64{-2, 1, -0.7}, make([]float64, manyCoefficients)...)
		modes := wideModes(t, Simulate(newRand(2), GEV, xi, coef, 12_000))
		top, last := modes[0], len(coef)
		if off := (top.Theta[last] - xi) / math.Sqrt(top.Covariance.At(last, last)); !(math.Abs(off) < 4) {
			t.Errorf("ξ = %v: found %v, %.1f sds off", xi, top.Theta[last], off)
		}
		if len(modes) > 1 && modes[1].LogEvidence > top.LogEvidence-10 {
			t.Errorf("ξ = %v: a second mode is at %v", xi, modes[1].Theta[last])
		}
	}
}

// Each row comes with its mirror image in the first column, so each peak does too.
func TestAWideModelFindsBothArmsOfAU(t *testing.T) {
	t.Parallel()
	rng, rows := newRand(3), &Rows{Columns: make([][]float64, manyCoefficients)}
	for range 4000 {
		x, event := 4*rng.Float64()-2, 0.0
		if rng.Float64() < 1/(1+math.Exp(5-1.5*x*x)) {
			event = 1
		}
		rows.Events, rows.NonEvents = append(rows.Events, event, event), append(rows.NonEvents, 1-event, 1-event)
		rows.Columns[0] = append(rows.Columns[0], x, -x)
		for j := 1; j < manyCoefficients; j++ {
			noise := rng.NormFloat64()
			rows.Columns[j] = append(rows.Columns[j], noise, noise)
		}
	}
	modes := wideModes(t, rows)
	if len(modes) < 2 || modes[0].Theta[1]*modes[1].Theta[1] >= 0 {
		t.Fatalf("found %d modes, the first with the slope %v", len(modes), modes[0].Theta[1])
	}
	if slope, sd := modes[0].Phi[1], math.Sqrt(modes[0].Covariance.At(1, 1)); math.Abs(slope) < 4*sd {
		t.Errorf("the largest mode is the saddle, with a slope of %v ± %v", slope, sd)
	}
}
