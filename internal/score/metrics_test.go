package score

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gevreg/gevreg/pkg/gevmodel"
)

func fixture[T any](t *testing.T, name string) (value T) {
	text, err := os.ReadFile("testdata/" + name)
	if err == nil {
		err = json.Unmarshal(text, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func metricsOf(p, y, w []float64, floor float64, shares ...float64) Metrics {
	sums := newSums()
	for i := range p {
		rows := &gevmodel.Rows{Events: []float64{y[i] * w[i]}, NonEvents: []float64{(1 - y[i]) * w[i]}}
		sums.addRow(rows, forecast{event: p[i : i+1], nonEvent: []float64{1 - p[i]}}, 0, floor)
	}
	return sums.metrics(0.25, floor, shares)
}

var nearly = cmp.Options{cmp.Transformer("plain", func(f Figure) float64 { return float64(f) }), cmpopts.EquateApprox(1e-12, 0)}

// The fixture is written by testdata/metrics.py.
func TestScoresAreThoseOfScikitLearn(t *testing.T) {
	f := fixture[struct {
		P, Y, W []float64
		Scores  Scores
	}](t, "metrics.json")
	if diff := cmp.Diff(f.Scores, metricsOf(f.P, f.Y, f.W, 0).Model, nearly); diff != "" {
		t.Error(diff)
	}
}

func TestASmallTableByHand(t *testing.T) {
	p, y, w := []float64{0.9, 0.5, 0.5, 0}, []float64{1, 1, 0, 1}, []float64{1, 2, 6, 1}
	m := metricsOf(p, y, w, 0, 0.5)
	// The top five of ten are the first row and half of the tie, so they hold two of the four events.
	want := Metrics{
		Observations: 10, Observed: 4, Impossible: 1, Top: []Top{{0.5, 0.4, 0.5, 1}},
		Model:       Scores{Figure(math.Inf(1)), 0.301, 0.5, (1 + 2./3 + 0.4) / 4, 4.9},
		BaseRate:    Scores{Figure(-0.4*math.Log(0.25) - 0.6*math.Log(0.75)), 0.2625, 0.5, 0.4, 2.5},
		Calibration: []Counts{{1, 1, 0}, {8, 2, 4}, {1, 1, 0.9}},
	}
	if diff := cmp.Diff(want, m, nearly); diff != "" {
		t.Error(diff)
	}
	if got, want := metricsOf(p, y, w, 0.01).Model.LogLoss, -math.Log(0.9*0.01/256)/10; math.Abs(float64(got)-want) > 1e-12 {
		t.Errorf("with a floor the log loss is %v, want %v", got, want)
	}
}

// The fixture is written by testdata/loo.R. The first cases have weights too even to smooth.
func TestLeavingOutAgreesWithPackageLoo(t *testing.T) {
	for _, c := range fixture[[]struct {
		ELPD, K float64
		P       []float64
	}](t, "loo.json") {
		r := &regression{draws: len(c.P), ones: slices.Repeat([]float64{1}, len(c.P))}
		got, tolerance := r.leaveOut(c.P, make([]float64, len(c.P))), 1e-6
		if got.leftOut <= evenWeights*slices.Min(c.P) {
			tolerance = 5e-4
		}
		if math.Abs(math.Log(got.leftOut)-c.ELPD) > tolerance || got.unreliable != (c.K > 2./3) {
			t.Errorf("got %v, %v; want %v with k = %v", math.Log(got.leftOut), got.unreliable, c.ELPD, c.K)
		}
	}
}
