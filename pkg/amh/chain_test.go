package amh

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"
)

func newRand() *rand.Rand { return rand.New(rand.NewPCG(3, 4)) }

func draw(t *testing.T, target Target, settings Settings, n int) (*mat.Dense, Stats) {
	t.Helper()
	settings.Rand = newRand()
	chain, err := New(target, settings)
	if err != nil {
		t.Fatal(err)
	}
	step := func() {
		if err := chain.Step(); err != nil {
			t.Fatal(err)
		}
	}
	for taken := 0; chain.Adapting(); taken++ {
		if step(); taken == settings.WarmUp {
			t.Fatal("the warm-up outlasts Settings.WarmUp")
		}
	}
	tuned := chain.Stats().Step
	draws := mat.NewDense(n, len(settings.Start), nil)
	for i := range n {
		step()
		draws.SetRow(i, chain.Position())
	}
	if chain.Stats().Step != tuned {
		t.Error("the step changed after the warm-up")
	}
	return draws, chain.Stats()
}

// The sds are 10, 0.1 and 1, and the first two correlate at 0.99.
var (
	ridgeMean       = []float64{5, -1, 0}
	ridgeCovariance = mat.NewSymDense(3, []float64{100, 0.99, 0, 0.99, 0.01, 0, 0, 0, 1})
)

func ridge() Target {
	normal, _ := distmv.NewNormal(ridgeMean, ridgeCovariance, nil)
	return Target{LogProb: normal.LogProb, Gradient: func(x, grad []float64) float64 {
		normal.ScoreInput(grad, x)
		return normal.LogProb(x)
	}}
}

func TestKernelsLearnACorrelatedNormal(t *testing.T) {
	var rough mat.SymDense
	rough.ScaleSym(4, ridgeCovariance)
	for name, c := range map[string]struct {
		settings Settings
		want     Kernel
	}{
		"walk":         {Settings{Kernel: Walk, WarmUp: 20_000}, Walk},
		"hamiltonian":  {Settings{Kernel: Hamiltonian, WarmUp: DefaultWarmUp(3)}, Hamiltonian},
		"independence": {Settings{Kernel: Independence, WarmUp: 2000, Covariance: &rough}, Independence},
		"auto, blind":  {Settings{WarmUp: DefaultWarmUp(3)}, Hamiltonian},
		"auto, guided": {Settings{WarmUp: DefaultWarmUp(3), Center: ridgeMean, Covariance: ridgeCovariance}, Independence},
	} {
		c.settings.Start = []float64{0, -1.05, 1}
		draws, stats := draw(t, ridge(), c.settings, 40_000)
		if stats.Kernel != c.want || stats.Accepted < stats.Proposed/6 || stats.Evaluations > 150_000 {
			t.Errorf("%s: %+v", name, stats)
		}
		for j, want := range ridgeMean {
			mean, sd := stat.MeanStdDev(mat.Col(nil, j, draws), nil)
			if wantSD := math.Sqrt(ridgeCovariance.At(j, j)); math.Abs(mean-want) > 0.07*wantSD || math.Abs(sd/wantSD-1) > 0.04 {
				t.Errorf("%s: coordinate %d has mean %v and sd %v", name, j, mean, sd)
			}
		}
		if r := stat.Correlation(mat.Col(nil, 0, draws), mat.Col(nil, 1, draws), nil); math.Abs(r-0.99) > 0.002 {
			t.Errorf("%s: correlation %v", name, r)
		}
	}
}

func TestProposalsEvaluatedTogetherFollowTheTarget(t *testing.T) {
	target, batches := ridge(), 0
	target.LogProbs = func(xs [][]float64) (values []float64) {
		batches++
		for _, x := range xs {
			values = append(values, target.LogProb(x))
		}
		return values
	}
	var rough mat.SymDense
	rough.ScaleSym(4, ridgeCovariance)
	draws, stats := draw(t, target, Settings{Kernel: Independence, Start: []float64{0, -1, 1}, WarmUp: 2000, Covariance: &rough}, 20_000)
	if alone := stats.Evaluations - batches*together; alone != 1 {
		t.Errorf("%d points were evaluated alone, want only the start", alone)
	}
	for j, want := range ridgeMean {
		mean, variance := stat.MeanVariance(mat.Col(nil, j, draws), nil)
		if math.Abs(mean-want) > 0.05*math.Sqrt(variance) || math.Abs(variance/ridgeCovariance.At(j, j)-1) > 0.07 {
			t.Errorf("coordinate %d has mean %v and variance %v", j, mean, variance)
		}
	}
}

func TestKernelsRespectAWall(t *testing.T) {
	gradient := func(x, grad []float64) float64 { // Gamma(3, 1)
		if x[0] <= 0 {
			return math.Inf(-1)
		}
		grad[0] = 2/x[0] - 1
		return 2*math.Log(x[0]) - x[0]
	}
	gamma := Target{LogProb: func(x []float64) float64 { return gradient(x, []float64{0}) }, Gradient: gradient}
	for _, kernel := range []Kernel{Walk, Independence, Hamiltonian} {
		draws, _ := draw(t, gamma, Settings{Kernel: kernel, Start: []float64{2}, WarmUp: 2000}, 200_000)
		if mean, variance := stat.MeanVariance(draws.RawMatrix().Data, nil); math.Abs(mean-3) > 0.04 || math.Abs(variance-3) > 0.15 {
			t.Errorf("%v: mean %v and variance %v, want 3 and 3", kernel, mean, variance)
		}
	}
}

func TestFixedShapeAdaptsOnlyTheSize(t *testing.T) {
	_, stats := draw(t, ridge(), Settings{Kernel: Walk, Start: ridgeMean, Step: 50, FixedShape: true, WarmUp: 3000}, 10_000)
	// An isotropic walk is held to the ridge's width, 0.014.
	if rate := float64(stats.Accepted) / float64(stats.Proposed); stats.Step > 0.2 || math.Abs(rate-walkAcceptance) > 0.05 {
		t.Errorf("%+v", stats)
	}
}

func TestAnyShortWarmUpEndsInTime(t *testing.T) {
	for kernel := range Kernel(len(kernelNames)) {
		for warmUp := range 130 {
			draw(t, ridge(), Settings{Kernel: kernel, Start: ridgeMean, WarmUp: warmUp}, 1)
		}
	}
}

func TestNaNStopsTheChain(t *testing.T) {
	chain, err := New(Target{LogProb: func(x []float64) float64 { return math.Log(x[0]) - x[0] }}, Settings{Start: []float64{1}, Rand: newRand()})
	for i := 0; err == nil && i < 1000; i++ {
		err = chain.Step()
	}
	if err == nil || !strings.Contains(err.Error(), "NaN") {
		t.Errorf("got %v", err)
	}
}
