package score_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/engine/local"
	"github.com/gevreg/gevreg/internal/method/exact"
	"github.com/gevreg/gevreg/internal/method/fit"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/round/roundtest"
	"github.com/gevreg/gevreg/internal/score"
	"github.com/gevreg/gevreg/internal/task"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

func check[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// simulated has a column y, a standard normal x, and a group g of a or b.
func simulated(seed uint64, rows int, probability func(x float64, inB bool) float64) string {
	rng := rand.New(rand.NewPCG(seed, 7))
	var text strings.Builder
	text.WriteString("y,x,g\n")
	for range rows {
		x, g := math.Round(1e4*rng.NormFloat64())/1e4, rng.IntN(2)
		fmt.Fprintf(&text, "%t,%v,%c\n", rng.Float64() < probability(x, g == 1), x, 'a'+g)
	}
	return text.String()
}

func engineOn(t *testing.T, text string) round.Engine { return local.New(roundtest.Open(t, text), nil) }

func fitTo(t *testing.T, text string, request design.Request, link gevmodel.Link) *score.Fit {
	family := design.Family{}
	family.Link = link
	settings := fitted.Settings{Method: fitted.Exact, Seed: 1, ESS: 400, SketchRows: exact.DefaultSketchRows, Check: exact.Checks[0]}
	return score.Thin(link.String(), check(fit.Run(engineOn(t, text), request, family, settings)), score.LeaveOutDraws)
}

func curved(x float64, inB bool) float64 {
	if inB {
		return gevmodel.Logit.Prob(-1.5-0.5*x+0.3*x*x, 0)
	}
	return gevmodel.Logit.Prob(-2.5+x+0.3*x*x, 0)
}

var anyRow = score.Choice{Rules: score.Rules{Unseen: design.UnseenError}}

func TestSplitsChangeNothing(t *testing.T) {
	text := simulated(1, 3000, curved)
	request := design.Request{Formula: "y ~ ns(x, 3) * g", NonEventsKept: 0.5}
	fits := []*score.Fit{fitTo(t, text, request, gevmodel.Logit), fitTo(t, text, request, gevmodel.Probit)}
	type results struct {
		Lines      string
		Evaluation *score.Evaluation
		Comparison *score.Comparison
		Effects    *score.Effects
	}
	all := func(engine round.Engine) results {
		var lines strings.Builder
		check(round.Write(engine, check(score.NewPredict(fits[0], engine.Table(), []string{"x"}, anyRow.Rules, false)), round.Output{Stream: &lines}))
		return results{
			lines.String(), check(score.Evaluate(engine, fits[0], anyRow, "g")), check(score.Compare(engine, fits, anyRow)),
			check(score.FindEffects(engine, fits[0], anyRow, nil, score.Detail{Rows: 4000, Points: 3})),
		}
	}
	want, got := all(engineOn(t, text)), all(&roundtest.Engine{Source: roundtest.Open(t, text), Splits: 3, Load: task.Load})
	if want.Evaluation.Rows.NonEventsKept != 0.5 || want.Comparison.Rows.NonEventsKept != 0.5 || want.Effects.NonEventsKept != 0.5 {
		t.Error("the fitted table was not weighted")
	}
	plain := cmp.Transformer("plain", func(f score.Figure) float64 { return float64(f) })
	inReport := fits[0].Overview(parallel.Env{Context: t.Context(), Workers: 2}).Metrics
	inReport.Top = inReport.Top[:3]
	if diff := cmp.Diff(want.Evaluation.Metrics, inReport, plain, cmpopts.EquateApprox(1e-7, 0)); diff != "" {
		t.Errorf("the report's scores are not those of evaluate: %s", diff)
	}
	if diff := cmp.Diff(want, got, plain, cmpopts.EquateApprox(1e-7, 0), cmpopts.IgnoreUnexported(score.Standing{}, notice.Notice{})); diff != "" || want.Comparison.Method != score.PSISLOO {
		t.Errorf("%s: %.2000s", want.Comparison.Method, diff)
	}
}

// The truth is integrated over x by the midpoint rule. The estimates must be within about three sds of it.
func TestEffectsFindTheTruthThroughASplineAndAProduct(t *testing.T) {
	text := simulated(2, 40_000, curved)
	model := fitTo(t, text, design.Request{Formula: "y ~ poly(x, 2) + ns(x, 3):g + g"}, gevmodel.Logit)
	for _, rows := range []int{1000, 20_000} {
		checkEffects(t, check(score.FindEffects(engineOn(t, text), model, anyRow, nil, score.Detail{Rows: rows, Points: 5})).Predictors)
	}
}

func checkEffects(t *testing.T, found []score.Effect) {
	both := func(x float64) float64 { return (curved(x, false) + curved(x, true)) / 2 }
	var slope, change float64
	for x := -6.005; x < 6; x += 0.01 {
		density := 0.01 * math.Exp(-x*x/2) / math.Sqrt(2*math.Pi)
		slope, change = slope+density*(both(x+1e-5)-both(x-1e-5))/2e-5, change+density*(curved(x, true)-curved(x, false))
	}
	near := func(what string, got score.Estimate, want float64) {
		if width := got.Upper - got.Lower; math.Abs(got.Mean-want) > 0.75*width || width > 0.06 {
			t.Errorf("%s is %+v, want %v", what, got, want)
		}
	}
	near("the slope", *found[0].Slope, slope)
	near("the change between quartiles", found[0].Changes[0].Estimate, both(0.6745)-both(-0.6745))
	near("the change of level", found[1].Changes[0].Estimate, change)
	for _, point := range found[0].Curve {
		near("the curve at "+point.Value, point.Estimate, both(check(strconv.ParseFloat(point.Value, 64))))
	}
}

func TestCompareFindsTheLinkThatMadeTheTable(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes 80 fits")
	}
	for xi, want := range map[float64]string{0.5: "gev", 0: ""} {
		right := 0
		for seed := range uint64(20) {
			text := simulated(seed, 5000, func(x float64, _ bool) float64 { return gevmodel.GEV.Prob(-2+1.2*x, xi) })
			request := design.Request{Formula: "y ~ x"}
			fits := []*score.Fit{fitTo(t, text, request, gevmodel.Cloglog), fitTo(t, text, request, gevmodel.GEV)}
			if check(score.Compare(engineOn(t, text), fits, anyRow)).Best == want {
				right++
			}
		}
		if t.Logf("xi = %v: %d of 20", xi, right); right < 17 {
			t.Errorf("at xi = %v the best fit is %q in only %d of 20 tables", xi, want, right)
		}
	}
}
