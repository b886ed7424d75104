package fit_test

// These tests give the slopes two peaks. A fit must sample both in proportion, or fail.

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/engine/local"
	"github.com/gevreg/gevreg/internal/method/exact"
	"github.com/gevreg/gevreg/internal/method/fit"
	"github.com/gevreg/gevreg/internal/method/sampler"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/round/roundtest"
)

func run(t *testing.T, text string, request design.Request, family design.Family, method string) *fitted.Fit {
	t.Helper()
	settings := fitted.Settings{Method: method, Seed: 1, ESS: 400, SketchRows: 1000, Check: exact.CheckAuto}
	result, err := fit.Run(local.New(roundtest.Open(t, text), nil), request, family, settings)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// rightOrFailed wants the first slope to be positive with a chance, and reports whether the fit failed instead.
func rightOrFailed(t *testing.T, f *fitted.Fit, chance float64) (failed bool) {
	t.Helper()
	if failures := f.Diagnostics.Failures; len(failures) > 0 {
		if !slices.ContainsFunc(f.Diagnostics.Notices, func(n *notice.Notice) bool { return n.Code == sampler.RivalSlopes || n.Code == sampler.PoorMixing }) {
			t.Errorf("the failures are of another kind: %v", failures)
		}
		return true
	}
	draws := slices.Concat(f.Draws.Parameter(1)...)
	all := float64(len(draws))
	if got := float64(len(slices.DeleteFunc(draws, func(v float64) bool { return v <= 0 }))) / all; math.Abs(got-chance) > 0.1 {
		t.Errorf("the slope is positive in %.2f of the draws, want %.2f", got, chance)
	}
	return false
}

// Each row comes with its mirror image in x, so the slope of x is as likely to be positive as negative.
func TestAUShape(t *testing.T) {
	t.Parallel()
	rng, text := rand.New(rand.NewPCG(1, 2)), []byte("y,x,a,b\n")
	for range 1000 {
		x, a, b := 4*rng.Float64()-2, rng.NormFloat64(), rng.NormFloat64()
		event := rng.Float64() < 1/(1+math.Exp(5-1.5*x*x-0.3*a))
		text = fmt.Appendf(text, "%t,%v,%v,%v\n%t,%v,%v,%v\n", event, x, a, b, event, -x, a, b)
	}
	for _, c := range []struct {
		name, formula, method string
		family                design.Family
	}{
		{"one column", "y ~ x", fitted.Exact, design.Family{}},
		{"on all the rows", "y ~ x", fitted.MCMC, design.Family{}},
		{"several columns", "y ~ x + a + b", fitted.Exact, design.Family{}},
		{"a fixed shape", "y ~ x + a", fitted.Exact, design.Family{Xi: new(1.5)}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f := run(t, string(text), design.Request{Formula: c.formula}, c.family, c.method)
			if rightOrFailed(t, f, 0.5) && !strings.Contains(fmt.Sprint(f.Diagnostics.Failures), "spline") {
				t.Errorf("no failure advises a spline: %v", f.Diagnostics.Failures)
			}
		})
	}
	t.Run("the advice", func(t *testing.T) {
		t.Parallel()
		if failures := run(t, string(text), design.Request{Formula: "y ~ ns(x, 4)"}, design.Family{}, fitted.Exact).Diagnostics.Failures; len(failures) > 0 {
			t.Error(failures)
		}
	})
}

// The rows favour a positive slope, but for one event far to the left. The answer comes from summing the posterior on a grid.
func TestOneOutlyingEvent(t *testing.T) {
	t.Parallel()
	const xi, interceptSD, slopeSD = 0.5, 10, 2.5
	type group struct{ x, events, trials float64 }
	contested := 0
	for _, rise := range []float64{0, 1, 2, 3, 5, 9} {
		groups, text := []group{{-19, 1, 1}}, "events,trials,x\n1,1,-19\n"
		for x := -2.0; x <= 2; x++ {
			groups = append(groups, group{x, 20 + rise*x, 1000})
			text += fmt.Sprintf("%v,1000,%v\n", 20+rise*x, x)
		}
		family := design.Family{Xi: new(xi), Priors: design.PlainPriors, InterceptSD: interceptSD, SlopeSD: slopeSD}
		f := run(t, text, design.Request{Formula: "events ~ x", Trials: "trials"}, family, fitted.Exact)
		column := f.Model.Slopes[0]
		var positive, total float64
		for level := -18.0; level < -8; level += 0.05 {
			for slope := -1.9975; slope < 5; slope += 0.005 {
				u, v := level/interceptSD, slope/column.PriorSD
				sum := 500 - (u*u+v*v)/2 // the 500 prevents underflow
				for _, g := range groups {
					base := max(1-xi*(level+slope*(g.x-column.Center)), 1e-100)
					hazard := 1 / (base * base)
					sum += g.events*math.Log(-math.Expm1(-hazard)) - (g.trials-g.events)*hazard
				}
				if total += math.Exp(sum); slope > 0 {
					positive += math.Exp(sum)
				}
			}
		}
		chance := positive / total
		failed := rightOrFailed(t, f, chance)
		if t.Logf("rise %v: the slope is positive with chance %.3f; failed: %v", rise, chance, failed); chance > 0.15 && chance < 0.85 {
			contested++
		}
		if failed && chance > 0.999 {
			t.Errorf("rise %v: the fit failed, though one peak holds all the posterior", rise)
		}
	}
	if contested == 0 {
		t.Error("no table left the slope's sign in doubt")
	}
}
