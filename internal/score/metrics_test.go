package score

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/stat"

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

func metricsOf(p, y, w []float64, floor, kept float64, shares ...float64) Metrics {
	sums := newSums()
	for i := range p {
		rows := &gevmodel.Rows{Events: []float64{y[i] * w[i]}, NonEvents: []float64{(1 - y[i]) * w[i]}}
		sums.addRow(rows, forecast{event: p[i : i+1], nonEvent: []float64{1 - p[i]}}, 0, floor)
	}
	return sums.metrics(0.25, kept, shares)
}

var nearly = cmp.Options{cmp.Transformer("plain", func(f Figure) float64 { return float64(f) }), cmpopts.EquateApprox(1e-12, 0)}

// The fixture is written by testdata/metrics.py.
func TestScoresAreThoseOfScikitLearn(t *testing.T) {
	f := fixture[struct {
		P, Y, W []float64
		Scores  Scores
	}](t, "metrics.json")
	if diff := cmp.Diff(f.Scores, metricsOf(f.P, f.Y, f.W, 0, 1).Model, nearly); diff != "" {
		t.Error(diff)
	}
}

func TestASmallTableByHand(t *testing.T) {
	p, y, w := []float64{0.9, 0.5, 0.5, 0.1}, []float64{1, 1, 0, 1}, []float64{1, 2, 6, 1}
	// The top five of ten are the first row and half of the tie, so they hold two of the four events.
	want := Metrics{
		Observations: 10, Observed: 4, Top: []Top{{0.5, 0.4, 0.5, 1}},
		Model:       Scores{Figure(-math.Log(0.9*0.1/256) / 10), 0.282, 0.5, (1 + 2./3 + 0.4) / 4, 5},
		BaseRate:    Scores{Figure(-0.4*math.Log(0.25) - 0.6*math.Log(0.75)), 0.2625, 0.5, 0.4, 2.5},
		Calibration: []Counts{{1, 1, 0.1}, {8, 2, 4}, {1, 1, 0.9}},
	}
	if diff := cmp.Diff(want, metricsOf(p, y, w, 0, 1, 0.5), nearly); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(want, metricsOf(p, y, []float64{1, 2, 1.5, 1}, 0, 0.25, 0.5), nearly); diff != "" {
		t.Errorf("with a quarter of the non-events: %s", diff)
	}
	if got, want := metricsOf(p, y, w, 0.2, 1).Model.LogLoss, -math.Log(0.8*0.2/256)/10; math.Abs(float64(got)-want) > 1e-12 {
		t.Errorf("with a floor the log loss is %v, want %v", got, want)
	}
}

// The fixture is written by testdata/loo.R. The first cases have weights too even to smooth.
func TestLeavingOutAgreesWithPackageLoo(t *testing.T) {
	for _, c := range fixture[[]struct {
		ELPD, K float64
		P       []float64
	}](t, "loo.json") {
		r := &regression{draws: len(c.P)}
		got, tolerance := r.leaveOut(c.P, c.P, make([]float64, len(c.P))), 1e-6
		if got.leftOut <= evenWeights*slices.Min(c.P) {
			tolerance = 5e-4
		}
		if math.Abs(math.Log(got.leftOut)-c.ELPD) > tolerance || got.unreliable != (c.K > 2./3) {
			t.Errorf("got %v, %v; want %v with k = %v", math.Log(got.leftOut), got.unreliable, c.ELPD, c.K)
		}
	}
}

// With p = 0.1 or 0.2 and half the non-events kept, an event's likelihood is 2/11 or 1/3, and a non-event's 9/11 or 2/3.
func TestLeavingOutWeightsByTheKeptRowsLikelihood(t *testing.T) {
	r := &regression{kept: 0.5, draws: 2}
	for outcome, c := range [2]struct {
		p    []float64
		want float64
	}{nonEvent: {[]float64{0.9, 0.8}, (0.9*11/9 + 0.8*1.5) / (11./9 + 1.5)}, event: {[]float64{0.1, 0.2}, (0.1*5.5 + 0.2*3) / 8.5}} {
		got := r.leaveOut(c.p, r.likelihood(make([]float64, 2), c.p, outcome), make([]float64, 2))
		if math.Abs(got.leftOut-c.want) > 1e-15 {
			t.Errorf("outcome %d: got %v, want %v", outcome, got.leftOut, c.want)
		}
	}
}

// A difference's standard error must match its spread over populations that are drawn, and then down-sampled.
func TestStandardErrorsAreHonestUnderDownSampling(t *testing.T) {
	const tables, population, kept = 1000, 2000, 0.1
	rng, fits := rand.New(rand.NewPCG(3, 4)), []*Fit{{Name: "true"}, {Name: "flat"}}
	var differences, variances []float64
	for range tables {
		found, logs := newDensities(2), make([]float64, 2)
		for range population {
			p, counts := []float64{0.005, 0.005, 0.005, 0.185}[rng.IntN(4)], [2]float64{event: 1}
			if rng.Float64() >= p {
				if counts = [2]float64{nonEvent: 1}; rng.Float64() >= kept {
					continue
				}
			}
			found.addRow(counts, [][2]point{{{plain: 1 - p}, {plain: p}}, {{plain: 0.95}, {plain: 0.05}}}, false, 0, logs)
		}
		c := &Comparison{Rows: Basis{Weighting: Weighting{NonEventsKept: kept}}}
		c.rank(fits, found)
		differences, variances = append(differences, float64(c.Fits[1].Difference)), append(variances, float64(c.Fits[1].SE*c.Fits[1].SE))
	}
	divergence := func(p float64) float64 { return p*math.Log(p/0.05) + (1-p)*math.Log((1-p)/0.95) }
	mean, sd := stat.MeanStdDev(differences, nil)
	if want := -population * (3*divergence(0.005) + divergence(0.185)) / 4; math.Abs(mean-want) > 3*sd/math.Sqrt(tables) {
		t.Errorf("the mean difference is %v, want %v", mean, want)
	}
	if se := math.Sqrt(stat.Mean(variances, nil)); math.Abs(se/sd-1) > 0.07 { // three times the error of an sd from 1,000 values
		t.Errorf("the standard error is %v, and the spread %v", se, sd)
	}
}
