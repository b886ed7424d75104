package score_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/score"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Every draw is the same, so a row's probability has a closed form, or is one integral over its new levels.
func TestGroupEffectsAgainstIntegrals(t *testing.T) {
	t.Parallel()
	const draws, intercept, slope, xi, x = 400, -2.5, 0.3, -0.2, 1.5
	const sd, slopeSD, correlation, otherSD = 1.2, 0.7, -0.6, 2.0
	same := func(v float64) record.Floats { return slices.Repeat([]float64{v}, draws) }
	level := func(effects ...float64) (g score.GroupDraws) {
		for _, effect := range effects {
			g.Draws, g.Means = append(g.Draws, slices.Repeat([]float32{float32(effect)}, draws)), append(g.Means, []float64{effect})
		}
		g.Keys = []string{"known"}
		return g
	}
	for link := gevmodel.GEV; link <= gevmodel.Loglog; link++ {
		spec := check(design.Draft(design.Request{Formula: "y ~ x + (x | a) + (1 | b)"}, []string{"y", "x", "a", "b"}))
		fit := &score.Fit{
			Model: design.RawModel(spec, design.Family{Link: link}), Groups: []score.GroupDraws{level(0.5, -0.25), level(0.75)},
			Draws: []record.Floats{same(intercept), same(slope), same(sd), same(slopeSD), same(correlation), same(otherSD)}, Means: []float64{intercept, slope},
		}
		prob := func(effect float64) float64 { return link.Prob(intercept+slope*x+effect, 0) }
		if link == gevmodel.GEV {
			fit.Model.Family.Xi = new(xi)
			prob = func(effect float64) float64 {
				return -math.Expm1(-math.Exp(effect) * math.Pow(1-xi*(intercept+slope*x), -1/xi))
			}
		}
		fit.Data.Events, fit.Data.NonEvents = 1e15, 1e15
		inA := sd*sd + x*x*slopeSD*slopeSD + 2*x*correlation*sd*slopeSD
		for _, row := range []struct {
			a, b, flags      string
			effect, variance float64
		}{
			{"known", "known", "", 0.5 - 0.25*x + 0.75, 0},
			{"new", "known", "new-level:a", 0.75, inA},
			{"known", "", "missing:b|new-level:b", 0.5 - 0.25*x, otherSD * otherSD},
			{"new", "new", "new-level:a|new-level:b", 0, inA + otherSD*otherSD},
		} {
			scorer := fit.Scorer(score.Rules{Unseen: design.UnseenError, Reasons: 3}, false)
			block, _ := check(table.NewRowReader(scorer.Columns(), table.Options{})).Block(map[string]float64{"x": x}, map[string]string{"a": row.a, "b": row.b})
			got, spread := check(scorer.Score(block)), math.Sqrt(row.variance)
			want := quad.Fixed(func(z float64) float64 { return distuv.UnitNormal.Prob(z) * prob(row.effect+spread*z) }, -9, 9, 500, nil, 0)
			if math.Abs(got.P[0]/want-1) > 1e-4 || got.Flags[0] != row.flags {
				t.Errorf("%v, %+v: p is %v with flags %q, want %v", link, row, got.P[0], got.Flags[0], want)
			}
			if got.Upper[0] < prob(row.effect+1.93*spread)-1e-9 || got.Upper[0] > prob(row.effect+1.99*spread)+1e-9 {
				t.Errorf("%v, %+v: the interval ends at %v, want about %v", link, row, got.Upper[0], prob(row.effect+1.96*spread))
			}
			if eta := got.Explanations[0].Eta; math.Abs(link.Prob(eta, xi)/prob(row.effect)-1) > 1e-9 {
				t.Errorf("%v, %+v: the reasons add up to %v, which does not give %v", link, row, eta, prob(row.effect))
			}
		}
	}
}
