package survey_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/engine/local"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/round/roundtest"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// rows makes a table of y and x.
func rows(n int, row func(i int, rng *rand.Rand) (event bool, x float64)) string {
	rng, text := rand.New(rand.NewPCG(1, 2)), []byte("y,x\n")
	for i := range n {
		event, x := row(i, rng)
		text = fmt.Appendf(text, "%t,%v\n", event, x)
	}
	return string(text)
}

// counted has a normal x, which has no bearing on its events.
func counted(n, events int) string {
	return rows(n, func(i int, rng *rand.Rand) (bool, float64) { return i < events, rng.NormFloat64() })
}

func run(t *testing.T, text string, request design.Request, family design.Family, perOutcome int) *survey.Survey {
	t.Helper()
	request.Formula = "y ~ x"
	s, err := survey.Run(local.New(roundtest.Open(t, text), nil), request, family, survey.Sampling{Seed: 1, RowsPerOutcome: perOutcome})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func model(t *testing.T, text string, family design.Family) *design.Model {
	t.Helper()
	return run(t, text, design.Request{}, family, survey.RowsPerOutcome).Model
}

func TestTheSubsampleStandsForTheTable(t *testing.T) {
	t.Parallel()
	text := counted(20_000, 300)
	for perOutcome, size := range map[int]int{1000: 1300, 20_000: 20_000} {
		s := run(t, text, design.Request{}, design.Family{}, perOutcome)
		if s.Census.Events != 300 || s.Census.NonEvents != 19_700 || s.Subsample.Rows.Len() != size || s.Subsample.Whole != (size == 20_000) {
			t.Errorf("%d for each outcome: %d rows of %+v", perOutcome, s.Subsample.Rows.Len(), s.Census)
		}
		weighted := s.Subsample.Rows
		if events, others := floats.Sum(weighted.Events), floats.Sum(weighted.NonEvents); events != 300 || math.Abs(others/19_700-1) > 3/math.Sqrt(1000) {
			t.Errorf("%d for each outcome: it stands for %v events and %v non-events", perOutcome, events, others)
		}
	}
}

func TestXiIsHeldUnderTwentyEventsForEachCoefficient(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		events          int
		family          design.Family
		held, estimated bool
	}{
		{39, design.Family{}, true, false},
		{40, design.Family{}, false, true},
		{961, design.Family{}, true, false},
		{39, design.Family{ShapeSD: 0.25}, false, true},
		{39, design.Family{Priors: design.PlainPriors}, false, true},
		{39, design.Family{Xi: new(0.3)}, false, false},
		{39, design.Family{Link: gevmodel.Logit}, false, false},
	} {
		got := model(t, counted(1000, c.events), c.family).Family
		if got.XiHeld != c.held || got.EstimatesXi() != c.estimated || c.held && *got.Xi != 0 {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

// Where x has no bearing, every row has the log hazard of the base rate.
func TestTheTypicalLogHazardIsThePopulations(t *testing.T) {
	t.Parallel()
	for kept, rate := range map[float64]float64{0: 0.2, 0.05: 1000.0 / 81_000} {
		got := *run(t, counted(5000, 1000), design.Request{NonEventsKept: kept}, design.Family{}, survey.RowsPerOutcome).Model.Family.LogHazard
		if want := math.Log(-math.Log1p(-rate)); !(math.Abs(got-want) < 0.01) {
			t.Errorf("with %v kept it is %v, want %v", kept, got, want)
		}
	}
}

func TestNoTailMovesACentreOrAScale(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		x             func(i int) float64
		center, scale float64
	}{
		"0 to 1,000, whose sd is the smaller": {func(i int) float64 { return float64(i) }, 500, math.Sqrt((1001*1001 - 1) / 12.0)},
		"with a tail":                         {func(i int) float64 { return float64(i + i/900*i*i) }, 500, 1.4826 * 250},
		"with a far longer tail":              {func(i int) float64 { return float64(i + i/900*i*i*i*i) }, 500, 1.4826 * 250},
		"mostly 0":                            {func(i int) float64 { return float64(max(i-900, 0) + i/990*i*i) }, 0, 1.4826 * 50},
	} {
		got := model(t, rows(1001, func(i int, _ *rand.Rand) (bool, float64) { return i%4 == 0, c.x(i) }), design.Family{Link: gevmodel.Logit}).Slopes[0]
		if !floats.EqualApprox([]float64{got.Center, got.Scale, got.PriorSD * got.Scale}, []float64{c.center, c.scale, 2.5}, 1e-9) {
			t.Errorf("%s: got %+v, want a centre of %v and a scale of %v", name, got, c.center, c.scale)
		}
	}
}

func TestOnlyADeterminedSlopeWidensItsPrior(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		chance  func(x float64) float64
		slopeSD float64
		widened bool
	}{
		"a sliver":               {func(x float64) float64 { return 1 / (1 + math.Exp(2*x-3)) }, 0, true},
		"a sliver, with a prior": {func(x float64) float64 { return 1 / (1 + math.Exp(2*x-3)) }, 2.5, false},
		"a gentle slope":         {func(x float64) float64 { return 1 / (1 + math.Exp(x/30)) }, 0, false},
		"separation":             {func(x float64) float64 { return float64(int(x / 50)) }, 0, false},
		"separation of a sliver": {func(x float64) float64 { return 1 - min(1, math.Floor(x/2)) }, 0, false},
	} {
		got := model(t, rows(10_000, func(_ int, rng *rand.Rand) (bool, float64) {
			x := 100 * rng.Float64()
			return rng.Float64() < c.chance(x), x
		}), design.Family{Link: gevmodel.Logit, SlopeSD: c.slopeSD}).Slopes[0]
		if usual := math.Abs(got.PriorSD*got.Scale-2.5) < 1e-9; usual == c.widened || c.widened && got.PriorSD < 2 {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAStrayRowIsJudgedThoughTheSubsampleMissesIt(t *testing.T) {
	t.Parallel()
	text := rows(20_000, func(_ int, rng *rand.Rand) (bool, float64) {
		x := rng.NormFloat64()
		return rng.Float64() < 1/(1+math.Exp(2-x)), x
	})
	for row, fails := range map[string]bool{"false,99999\n": true, "true,99999\n": false} {
		s := run(t, text+row, design.Request{}, design.Family{}, 500)
		if slices.Contains(s.Subsample.Rows.Columns[0], 99999) {
			t.Fatal("the subsample holds the row")
		}
		if (len(s.Failures) > 0) != fails || !strings.Contains(fmt.Sprint(s.Failures, s.Notes), "99999 in 1 row") {
			t.Errorf("%q: failures %v, notes %v", row, s.Failures, s.Notes)
		}
	}
}
