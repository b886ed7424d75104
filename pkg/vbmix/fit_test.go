package vbmix_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/method/mixture/mixturetest"
	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/pkg/vbmix"
)

func fit(t *testing.T, data vbmix.Data, settings vbmix.Settings) *vbmix.Result {
	t.Helper()
	result, err := vbmix.Fit(data, settings)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.6f, want %.6f ± %g", what, got, want, tolerance)
	}
}

func onEveryPath(t *testing.T, test func(*testing.T)) {
	defer func(active *vec.Path) { vec.Active = active }(vec.Active)
	for _, vec.Active = range vec.Paths {
		t.Run(vec.Active.Name, test)
	}
}

func fixtureStart() []vbmix.Component {
	covariance := [][]float64{{0.01, 0, 0}, {0, 0.01, 0}, {0, 0, 0.01}}
	return []vbmix.Component{
		{Concentration: 501, Mean: []float64{0, 1, 0}, Covariance: covariance},
		{Concentration: 501, Mean: []float64{0, 0, 1}, Covariance: covariance},
	}
}

func TestLowerBoundOnFixture(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		plain := fit(t, mixturetest.Fixture(), vbmix.Settings{From: fixtureStart(), Plain: true, MaxPasses: 1500, Tolerance: 1e-300})
		for pass, want := range map[int]float64{0: -668.258783, 1: -618.764362, 10: -609.531867} {
			near(t, "the bound", plain.Trace[pass], want, 1e-5)
		}
		near(t, "the last bound", plain.Bound, -598.988747, 1e-5)
		near(t, "the first share", plain.Components[0].Share, 0.690255, 1e-5)
	})
}

func TestExtrapolationReachesTheSameBoundSooner(t *testing.T) {
	settings := vbmix.Settings{From: fixtureStart(), Tolerance: 1e-7}
	fast := fit(t, mixturetest.Fixture(), settings)
	settings.Plain = true
	plain := fit(t, mixturetest.Fixture(), settings)
	near(t, "the bound", fast.Bound, -598.988747, 1e-5)
	if !fast.Converged || !plain.Converged || 3*fast.Passes > plain.Passes {
		t.Errorf("took %d passes, and plain ascent %d", fast.Passes, plain.Passes)
	}
}

func TestUpperBoundOnFixture(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		result := fit(t, mixturetest.Fixture(), vbmix.Settings{Method: vbmix.UpperBound, From: fixtureStart()})
		for pass, want := range []float64{-651.592069, -63738.991574, -262545.005094} {
			near(t, "the objective", result.Trace[pass], want, 1e-5)
		}
		if result.Converged || result.Passes != 300 {
			t.Fatalf("converged is %v after %d passes", result.Converged, result.Passes)
		}
		near(t, "the objective two passes earlier", result.Trace[298], result.Bound, 1e-6*math.Abs(result.Bound))
		if math.Abs(result.Trace[299]-result.Bound) < 1 {
			t.Errorf("the end is no cycle of two states: %v", result.Trace[297:])
		}
	})
}

// With one component the features' part of the bound is their exact evidence. The reference has a
// prior at the sample's means and variances, which is the standard prior on standardised columns.
func TestFeaturesBoundIsTheEvidenceOfOneComponent(t *testing.T) {
	data, logJacobian := mixturetest.Fixture(), 0.0
	for _, column := range data.Columns {
		mean, sd := stat.PopMeanStdDev(column, nil)
		floats.AddConst(-mean, column)
		floats.Scale(1/sd, column)
		logJacobian -= float64(len(column)) * math.Log(sd)
	}
	settings := vbmix.Settings{Components: 1, PriorSD: 1, Tolerance: 1e-9}
	outcome := fit(t, data, settings).Bound
	settings.Method = vbmix.Features
	near(t, "the features' evidence", fit(t, data, settings).Bound-outcome+logJacobian, -3549.156421, 1e-5)
}

func TestBoundNeverFalls(t *testing.T) {
	for seed := range uint64(6) {
		data := mixturetest.Simulate(300+200*int(seed), 3, seed)
		for _, method := range []vbmix.Method{vbmix.LowerBound, vbmix.Features} {
			for _, plain := range []bool{true, false} {
				settings := vbmix.Settings{Components: 2 + int(seed)%3, Method: method, Plain: plain, Seed: seed, Starts: 2, MaxPasses: 200}
				for _, run := range fit(t, data, settings).Starts {
					for i, after := range run.Trace[1:] {
						if before := run.Trace[i]; !(after >= before-1e-9*math.Abs(before)) {
							t.Fatalf("%+v: step %d takes the bound from %v to %v", settings, i, before, after)
						}
					}
				}
			}
		}
	}
}

// The evidence of an intercept alone is an integral in one dimension.
func TestBoundIsBelowTheEvidence(t *testing.T) {
	const events, nonEvents, priorSD, step = 7, 23, 5, 1e-3
	evidence := 0.0
	for w := -15.0; w < 15; w += step {
		p := 1 / (1 + math.Exp(-w))
		evidence += step * math.Pow(p, events) * math.Pow(1-p, nonEvents) * math.Exp(-w*w/(2*priorSD*priorSD)) / (priorSD * math.Sqrt(2*math.Pi))
	}
	bound := fit(t, vbmix.Data{Events: []bool{true, false}, Counts: []float64{events, nonEvents}}, vbmix.Settings{Components: 1}).Bound
	if gap := math.Log(evidence) - bound; gap < 0 || gap > 0.2 {
		t.Errorf("the bound is %v, and the log evidence %v", bound, math.Log(evidence))
	}
}

func TestFeaturesRecoverShares(t *testing.T) {
	data := mixturetest.Simulate(400, 1, 1)
	for i := range 120 {
		data.Columns[0][i] += 6
		data.Columns[1][i] *= 0.3
	}
	small := fit(t, data, vbmix.Settings{Method: vbmix.Features}).Components[1]
	near(t, "the share", small.Share, 0.3, 0.01)
	near(t, "the first feature's mean", small.FeatureMean[0], 6, 0.3)
	near(t, "the second feature's variance", small.FeatureCovariance[1][1], 0.09, 0.04)
}

func TestCountsAreCopies(t *testing.T) {
	counted, copied := mixturetest.Fixture(), vbmix.Data{Columns: make([][]float64, 2)}
	rng := rand.New(rand.NewPCG(1, 2))
	for i, event := range counted.Events {
		counted.Counts = append(counted.Counts, float64(rng.IntN(4)))
		for range int(counted.Counts[i]) {
			copied.Events = append(copied.Events, event)
			for j, column := range counted.Columns {
				copied.Columns[j] = append(copied.Columns[j], column[i])
			}
		}
	}
	start := fixtureStart()
	for k := range start {
		start[k].FeatureMean, start[k].FeatureCovariance = []float64{float64(k), 0}, [][]float64{{2, 0}, {0, 2}}
	}
	for _, method := range []vbmix.Method{vbmix.LowerBound, vbmix.Features, vbmix.UpperBound} {
		settings := vbmix.Settings{Method: method, From: start, MaxPasses: 3}
		if got, want := fit(t, counted, settings).Trace, fit(t, copied, settings).Trace; !floats.EqualApprox(got, want, 1e-9) {
			t.Errorf("method %d: counts give %v, and copies %v", method, got, want)
		}
	}
}

func TestOffsetTakesThePlaceOfASlope(t *testing.T) {
	data, settings := mixturetest.Fixture(), vbmix.Settings{From: fixtureStart(), PriorSD: 1000, Tolerance: 1e-9}
	without := fit(t, data, settings)
	data.Offset = data.Columns[0]
	for k, c := range fit(t, data, settings).Components {
		near(t, "the slope", c.Mean[1], without.Components[k].Mean[1]-1, 1e-3)
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	data := mixturetest.Simulate(20_000, 2, 1)
	settings := vbmix.Settings{Starts: 2, MaxPasses: 20, Workers: 1}
	one := fit(t, data, settings)
	if settings.Workers = 7; !reflect.DeepEqual(one, fit(t, data, settings)) {
		t.Error("the results differ")
	}
}

func TestSeparationStaysFinite(t *testing.T) {
	data := mixturetest.Fixture()
	for i, x := range data.Columns[0] {
		data.Events[i] = x > 0
	}
	for _, method := range []vbmix.Method{vbmix.LowerBound, vbmix.Features} {
		result := fit(t, data, vbmix.Settings{Method: method, Starts: 2})
		if slope := result.Components[0].Mean[1]; !result.Converged || !(slope > 0 && slope < 50) {
			t.Errorf("method %d: the slope is %v, and converged is %v", method, slope, result.Converged)
		}
	}
}

func TestRefusals(t *testing.T) {
	events, x := []bool{true, false, true}, [][]float64{{1, 2, 3}}
	for want, c := range map[string]struct {
		vbmix.Data
		vbmix.Settings
	}{
		"0 rows cannot support":    {},
		"3 rows cannot support 4":  {vbmix.Data{Events: events}, vbmix.Settings{Components: 4}},
		"Columns[0] has 1 values":  {Data: vbmix.Data{Events: events, Columns: [][]float64{{1}}}},
		"Columns[0][1] is NaN":     {Data: vbmix.Data{Events: events, Columns: [][]float64{{1, math.NaN(), 1}}}},
		"Counts[2] is -1":          {Data: vbmix.Data{Events: events, Counts: []float64{1, 1, -1}}},
		"every count is 0":         {Data: vbmix.Data{Events: events, Counts: make([]float64, 3)}},
		"Offset[0] is +Inf":        {Data: vbmix.Data{Events: events, Offset: slices.Repeat([]float64{math.Inf(1)}, 3)}},
		"needs a predictor":        {vbmix.Data{Events: events}, vbmix.Settings{Method: vbmix.Features}},
		"no method 9":              {vbmix.Data{Events: events}, vbmix.Settings{Method: 9}},
		"negative or not finite":   {vbmix.Data{Events: events}, vbmix.Settings{PriorSD: -1}},
		"that match the columns":   {vbmix.Data{Events: events, Columns: x}, vbmix.Settings{From: fixtureStart()}},
		"a positive concentration": {vbmix.Data{Events: events}, vbmix.Settings{From: []vbmix.Component{{Mean: []float64{0}, Covariance: [][]float64{{1}}}}}},
	} {
		if _, err := vbmix.Fit(c.Data, c.Settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
