package sampler_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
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

// Under a flat prior the levels' log odds are independent, each that of a Beta(events, non-events).
func TestThinLevelsHaveTheirExactSkewedPosteriors(t *testing.T) {
	t.Parallel()
	const levels, nonEvents, ess = 40, 200, 4000
	rows := &gevmodel.Rows{NonEvents: slices.Repeat([]float64{nonEvents}, levels), Factors: []gevmodel.Factor{{Levels: levels}}}
	for k := range levels {
		rows.Events, rows.Factors[0].Codes = append(rows.Events, float64(2+k%5)), append(rows.Factors[0].Codes, uint16(k))
	}
	config := gevmodel.Config{Link: gevmodel.Logit, Prior: gevmodel.Prior{SD: slices.Repeat([]float64{1000}, levels)}, Workers: 1}
	for kernel, want := range map[amh.Kernel]amh.Kernel{amh.Auto: amh.Independence, amh.Hamiltonian: amh.Hamiltonian} {
		p, err := sampler.Prepare(config, []*gevmodel.Rows{rows}, fitted.Sampler{Kernel: kernel}, sampler.Chains)
		if err != nil {
			t.Fatal(err)
		}
		s, err := sampler.Start(p, 1, -1, parallel.Env{Context: t.Context(), Workers: 1})
		if err != nil {
			t.Fatal(err)
		}
		_, summary, err := s.Converge(sampler.NewGoal(fitted.Settings{ESS: ess}), func(theta []float64) []float64 {
			logOdds := slices.Clone(theta)
			floats.AddConst(theta[0], logOdds[1:])
			return logOdds
		})
		if err != nil || s.Describe()[0].Kernel != want {
			t.Fatalf("%v: got %v and %+v", kernel, err, s.Describe())
		}
		for k, got := range summary {
			mean := mathext.Digamma(rows.Events[k]) - mathext.Digamma(nonEvents)
			sd := math.Sqrt(mathext.Zeta(2, rows.Events[k]) + mathext.Zeta(2, nonEvents))
			if !(math.Abs(got.Mean-mean) < 4*sd/math.Sqrt(ess) && math.Abs(got.SD/sd-1) < 0.06) {
				t.Errorf("%v: level %d is %+v, want %.3f ± %.3f", kernel, k, got, mean, sd)
			}
		}
		if got, want := s.Densities[1][7], p.Density(s.Positions[1][7], nil, nil); math.Abs(got-want) > 1e-8 {
			t.Errorf("%v: a draw's density is recorded as %v, want %v", kernel, got, want)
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
