package score_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/score"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// madeUp is a fit of 30 events and 70 non-events, with random draws. The columns in shares are
// text, with levels "l0", "l1" and so on. The column n holds trials.
func madeUp(link gevmodel.Link, formula string, columns []string, shares map[string][]float64, draws int) *score.Fit {
	spec := check(design.Draft(design.Request{Formula: formula, Trials: "n"}, slices.Concat(columns, []string{"n"})))
	for i := range spec.Variables {
		v := &spec.Variables[i]
		v.Shares = shares[v.Expr.Name]
		for level := range v.Shares {
			v.Levels = append(v.Levels, fmt.Sprint("l", level))
		}
	}
	fit, rng := &score.Fit{Model: design.RawModel(spec, design.Family{Link: link})}, rand.New(rand.NewPCG(5, 6))
	fit.Data.Events, fit.Data.NonEvents = 30, 70
	for range fit.Model.Parameters().Names {
		values, center := make(record.Floats, draws), 0.4*rng.NormFloat64()
		for k := range values {
			values[k] = center + 0.2*rng.NormFloat64()
		}
		fit.Draws = append(fit.Draws, values)
	}
	return fit
}

// oneRow takes the cells by their columns' names.
func oneRow(s *score.Scorer, cells map[string]string) *table.Block {
	block := &table.Block{Rows: 1, Runs: []table.Run{{}}}
	for _, request := range s.Columns() {
		column := table.Column{Codes: []uint16{1}, Texts: []table.Text{{}, {Text: cells[request.Name]}}}
		if number, ok := table.ParseNumber(cells[request.Name]); ok {
			column = table.Column{Numbers: []float64{number}}
		}
		block.Columns = append(block.Columns, column)
	}
	return block
}

func scoreRow(fit *score.Fit, unseen string, cells map[string]string) score.Predictions {
	s := fit.Scorer(score.Rules{Unseen: unseen}, false)
	return check(s.Score(oneRow(s, cells)))
}

var sharesOfAB = map[string][]float64{"a": {0.7, 0.2, 0.1}, "b": {0.4, 0.6}}

func TestUnseenLevelsAreAveragedWithinEachDraw(t *testing.T) {
	const draws, x, offset = 41, 1.5, -0.25 // the interval then runs from the second draw to the last but one
	fit := madeUp(gevmodel.Logit, "y ~ a * b + x + a:x + offset(o)", []string{"y", "a", "b", "x", "o"}, sharesOfAB, draws)
	parameters := fit.Model.Parameters()
	byHand := func(sharesA, sharesB []float64) []float64 {
		p := make([]float64, draws)
		for k := range p {
			slope := func(name string) float64 {
				if j := slices.Index(parameters.Names, name); j >= 0 {
					return fit.Draws[parameters.Indexes[j]][k]
				}
				return 0
			}
			for a, shareA := range sharesA {
				for b, shareB := range sharesB {
					nameA, nameB := fmt.Sprintf("a[l%d]", a), fmt.Sprintf("b[l%d]", b)
					eta := offset + slope("Intercept") + slope(nameA) + slope(nameB) + slope(nameA+":"+nameB) + x*(slope("x")+slope(nameA+":x"))
					p[k] += shareA * shareB * (100/(1+math.Exp(-eta)) + 0.3) / 101
				}
			}
		}
		slices.Sort(p)
		return []float64{stat.Mean(p, nil), p[1], p[draws-2]}
	}
	for cells, want := range map[[2]string][]float64{
		{"l2", "l1"}: byHand([]float64{0, 0, 1}, []float64{0, 1}), {"new", "l1"}: byHand(sharesOfAB["a"], []float64{0, 1}),
		{"l1", "new"}: byHand([]float64{0, 1}, sharesOfAB["b"]), {"new", "new"}: byHand(sharesOfAB["a"], sharesOfAB["b"]),
	} {
		found := scoreRow(fit, design.UnseenAverage, map[string]string{"a": cells[0], "b": cells[1], "x": fmt.Sprint(x), "o": fmt.Sprint(offset)})
		if got := slices.Concat(found.P, found.Lower, found.Upper); !floats.EqualApprox(got, want, 1e-12) {
			t.Errorf("at %v got %v, want %v", cells, got, want)
		}
	}
}

func TestVeryManyCombinationsAreApproximated(t *testing.T) {
	const levels = 40
	shares := floats.Span(make([]float64, levels), 1, 20)
	floats.Scale(1/floats.Sum(shares), shares)
	fit := madeUp(gevmodel.Logit, "y ~ a + b + c", []string{"y", "a", "b", "c"}, map[string][]float64{"a": shares, "b": shares, "c": shares}, 1)
	want := 0.0
	for level, share := range shares { // two variables are few enough to be exact
		want += share * scoreRow(fit, design.UnseenAverage, map[string]string{"a": fmt.Sprint("l", level), "b": "new", "c": "new"}).P[0]
	}
	if got := scoreRow(fit, design.UnseenAverage, map[string]string{"a": "new", "b": "new", "c": "new"}).P[0]; math.Abs(got/want-1) > 0.002 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAveragingNeedsTheLevelsShares(t *testing.T) {
	fit := madeUp(gevmodel.Logit, "y ~ a", []string{"y", "a"}, sharesOfAB, 1)
	for _, shares := range []string{"shares", "no-shares"} {
		s := fit.Scorer(score.Rules{Unseen: design.UnseenError}, false)
		if _, err := s.Score(oneRow(s, map[string]string{"a": "new"})); err == nil || !slices.Equal(notice.Of(err).Values, []string{"new", shares}) {
			t.Errorf("got %v, want %q", err, shares)
		}
		fit.Model.Spec.Variables[0].Shares = nil
	}
	s := fit.Scorer(score.Rules{Unseen: design.UnseenAverage}, false)
	if _, err := s.Score(oneRow(s, map[string]string{"a": "new"})); err == nil || !slices.Contains(notice.Of(err).Values, "no-shares") {
		t.Errorf("got %v", err)
	}
}

// A row with an unseen level counts as much as rows at each level, in their shares.
func TestEveryCommandAveragesUnseenLevels(t *testing.T) {
	columns, average := []string{"y", "a", "x"}, score.Choice{Rules: score.Rules{Unseen: design.UnseenAverage}}
	fits := []*score.Fit{madeUp(gevmodel.GEV, "y ~ a * x", columns, sharesOfAB, 100), madeUp(gevmodel.Probit, "y ~ a + x", columns, sharesOfAB, 100)}
	fits[0].Name = "gev"
	const unseen, spelt = "y,a,x,n\n0,,5,1\n10,new,0,10\n0,l1,1,10\n", "y,a,x,n\n7,l0,0,7\n2,l1,0,2\n1,l2,0,1\n0,l1,1,10\n"
	at := func(level, x string) float64 {
		return scoreRow(fits[0], design.UnseenError, map[string]string{"a": level, "x": x}).P[0]
	}
	want := 10 * (math.Log(0.7*at("l0", "0")+0.2*at("l1", "0")+0.1*at("l2", "0")) + math.Log1p(-at("l1", "1")))
	evaluation, comparison := check(score.Evaluate(engineOn(t, unseen), fits[0], average, "")), check(score.Compare(engineOn(t, unseen), fits, average))
	elpd := comparison.Fits[slices.IndexFunc(comparison.Fits, func(s score.Standing) bool { return s.Fit == "gev" })].ELPD
	if got := []float64{-20 * float64(evaluation.Model.LogLoss), float64(elpd)}; !floats.EqualApprox(got, []float64{want, want}, 1e-12) {
		t.Errorf("the log densities are %v, want %v", got, want)
	}
	effects := func(text string) []score.Effect {
		return check(score.FindEffects(engineOn(t, text), fits[0], average, nil, score.Detail{Rows: 100, Points: 3})).Predictors
	}
	if diff := cmp.Diff(effects(spelt), effects(unseen), cmpopts.EquateApprox(1e-10, 0)); diff != "" {
		t.Error(diff)
	}
}

// Over a whole table, an effect is a difference between hedged probabilities.
func TestEffectsAreHedgedAndAverageOverThePopulation(t *testing.T) {
	fit := madeUp(gevmodel.Logit, "y ~ b + x", []string{"y", "b", "x"}, sharesOfAB, 8)
	choice := anyRow
	choice.NonEventsKept = 0.25
	found := check(score.FindEffects(engineOn(t, "y,b,x,n\n2,l0,3,3\n0,l1,-1,1\n"), fit, choice, []string{"b"}, score.Detail{Rows: 100})).Predictors[0]
	mean := func(level string) float64 { // the rows stand for 2 + 1/0.25 and 1/0.25
		at := func(x string) float64 {
			return scoreRow(fit, design.UnseenError, map[string]string{"b": level, "x": x}).P[0]
		}
		return 0.6*at("3") + 0.4*at("-1")
	}
	got, want := []float64{found.Curve[0].Mean, found.Curve[1].Mean, found.Changes[0].Mean}, []float64{mean("l0"), mean("l1"), mean("l1") - mean("l0")}
	if !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// twentyPredictors has 16 numbers, and 4 columns of text with 10 levels each.
func twentyPredictors() (*score.Scorer, *table.Block) {
	columns, shares, cells := []string{"y"}, map[string][]float64{}, map[string]string{}
	for j := range 20 {
		name := fmt.Sprint("x", j)
		if columns, cells[name] = append(columns, name), "0.1"; j%5 == 0 {
			shares[name], cells[name] = slices.Repeat([]float64{0.1}, 10), "l7"
		}
	}
	s := madeUp(gevmodel.GEV, "y ~ .", columns, shares, score.DefaultDraws).Scorer(score.Rules{Unseen: design.UnseenAverage}, false)
	return s, oneRow(s, cells)
}

func TestAScorerIsSafeForConcurrentUse(t *testing.T) {
	s, block := twentyPredictors()
	want := check(s.Score(block))
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 200 {
				if got := check(s.Score(block)); !cmp.Equal(got, want) {
					t.Errorf("got %+v, want %+v", got, want)
					return
				}
			}
		})
	}
	group.Wait()
}

func BenchmarkScoreOneRow(b *testing.B) {
	s, block := twentyPredictors()
	b.ReportAllocs()
	for b.Loop() {
		check(s.Score(block))
	}
}
