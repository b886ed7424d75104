package sampler_test

import (
	"math"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/mathext"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/method/sampler"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
	"github.com/gevreg/gevreg/pkg/amh"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// logOdds samples the log odds of 3 events in 10 under a flat prior, which is that of a Beta(3, 7).
func logOdds(t *testing.T, options fitted.Sampler, workers int, goal sampler.Goal) (*sampler.Sample, diagnose.Summary) {
	t.Helper()
	config := gevmodel.Config{Link: gevmodel.Logit, Prior: gevmodel.Prior{SD: []float64{1000}}, Workers: workers}
	p, err := sampler.Prepare(config, []*gevmodel.Rows{{Events: []float64{3}, NonEvents: []float64{7}}}, options, sampler.Chains)
	if err != nil {
		t.Fatal(err)
	}
	s, err := sampler.Start(p, 1, -1, parallel.Env{Context: t.Context(), Workers: workers})
	if err != nil {
		t.Fatal(err)
	}
	_, summary, err := s.Converge(goal, func(theta []float64) []float64 { return theta })
	if err != nil {
		t.Fatal(err)
	}
	return s, summary[0]
}

func TestEveryKernelReachesItsGoalAndTheRightAnswer(t *testing.T) {
	t.Parallel()
	const ess, sd = 4000, 0.74059 // √(trigamma(3) + trigamma(7))
	mean := mathext.Digamma(3) - mathext.Digamma(7)
	for _, options := range []fitted.Sampler{{}, {Kernel: amh.Walk}, {Kernel: amh.Independence}, {Kernel: amh.Hamiltonian}, {Kernel: amh.Walk, FromZero: true, Step: 0.1}} {
		_, got := logOdds(t, options, 2, sampler.NewGoal(fitted.Settings{ESS: ess, Sampler: options}))
		if !(got.ESSBulk >= ess && got.Rhat <= diagnose.RhatLimit && math.Abs(got.Mean-mean) < 4*sd/math.Sqrt(ess) && math.Abs(got.SD/sd-1) < 0.05) {
			t.Errorf("%+v: got %+v, want %.3f ± %.3f", options, got, mean, sd)
		}
	}
}

func TestChainsDifferFromEachOtherButNotByWorkers(t *testing.T) {
	t.Parallel()
	goal := sampler.NewGoal(fitted.Settings{ESS: 400})
	one, _ := logOdds(t, fitted.Sampler{}, 1, goal)
	three, _ := logOdds(t, fitted.Sampler{}, 3, goal)
	if !reflect.DeepEqual(one.Positions, three.Positions) {
		t.Error("the number of workers changed the draws")
	}
	if reflect.DeepEqual(one.Positions[0], one.Positions[1]) {
		t.Error("two chains are the same")
	}
}

func TestChainsGiveUpAtEitherCap(t *testing.T) {
	t.Parallel()
	for _, goal := range []sampler.Goal{{ESS: 2000, Margin: 1, Most: 600, Work: math.MaxInt}, {ESS: 2000, Margin: 1, Most: 100_000, Work: 1}} {
		if s, got := logOdds(t, fitted.Sampler{Kernel: amh.Walk}, 2, goal); !s.Spent(goal) || s.Length() > 600 || got.ESSBulk >= goal.ESS {
			t.Errorf("%+v: %d draws, with an ESS of %v", goal, s.Length(), got.ESSBulk)
		}
	}
}
