package gevmodel

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

func TestPsiIsTheTangentOfTheLogHazard(t *testing.T) {
	rng := newRand(1)
	for range 500 {
		xi, h0 := rng.NormFloat64()*math.Pow(10, -3*rng.Float64()), -6+7*rng.Float64()
		config := Config{Prior: Prior{SD: []float64{1, 1, 1}, LogHazard: h0}}
		theta := []float64{3 * rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64(), xi}
		logHazard := func(eta float64) float64 { return -math.Log1p(-xi*eta) / xi }
		eta0 := -math.Expm1(-xi*h0) / xi // where the log hazard is h₀
		slope := fd.Derivative(logHazard, eta0, &fd.Settings{Formula: fd.Central, Step: 1e-5 * (1 - xi*eta0)})
		want := []float64{h0 + slope*(theta[0]-eta0), slope * theta[1], slope * theta[2], xi}
		psi := config.Psi(theta)
		if !floats.EqualApprox(psi, want, 1e-5) {
			t.Fatalf("h₀ %v, θ %v: ψ is %v, want %v", h0, theta, psi, want)
		}
		if back := config.ThetaOfPsi(psi); !floats.EqualApprox(back, theta, 1e-9) {
			t.Fatalf("h₀ %v: θ %v came back as %v", h0, theta, back)
		}
		if config.FixedXi, config.Xi = true, xi; !slices.Equal(config.Psi(theta[:3]), psi[:3]) {
			t.Fatalf("fixing ξ at %v changed ψ", xi)
		}
	}
}

func TestPsiIsThetaWithoutAShape(t *testing.T) {
	theta, prior := []float64{-3, 2, 0}, Prior{SD: []float64{1, 1}, LogHazard: -4}
	for _, config := range []Config{{Prior: prior}, {Prior: prior, FixedXi: true}, {Prior: prior, Link: Logit, Xi: 0.5}} {
		if psi := config.Psi(theta[:config.Dim()]); !floats.EqualApprox(psi, theta[:config.Dim()], 1e-15) {
			t.Errorf("%+v: ψ is %v", config, psi)
		}
	}
}

// A shard takes a power of the density of ψ, and the whole Jacobian.
func TestHazardPriorIsADensityOfPsiTimesItsJacobian(t *testing.T) {
	rng := newRand(2)
	for _, power := range []float64{1, 1.0 / 12} {
		config := Config{Prior: Prior{SD: []float64{10, 2.5, 0.7}, ShapeSD: 0.25, LogisticShape: true, LogHazard: -4, Power: power}}
		m := mustNew(t, config)
		density := func(theta []float64) float64 {
			psi, jacobian := config.Psi(theta), mat.NewDense(4, 4, nil)
			sum := math.Log(distuv.Logistic{S: 0.25 * math.Sqrt(3) / math.Pi}.Prob(psi[3]))
			for j, sd := range config.Prior.SD {
				sum += distuv.Normal{Sigma: sd}.LogProb(psi[j])
			}
			fd.Jacobian(jacobian, func(y, x []float64) { copy(y, config.Psi(x)) }, theta, &fd.JacobianSettings{Formula: fd.Central})
			logDet, _ := mat.LogDet(jacobian)
			return power*sum + logDet
		}
		zero := make([]float64, 4)
		for range 50 {
			theta := []float64{5 * rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64(), 0.3 * rng.NormFloat64()}
			if got, want := m.LogPosterior(theta, nil, nil)-m.LogPosterior(zero, nil, nil), density(theta)-density(zero); !(math.Abs(got-want) < 1e-6) {
				t.Fatalf("power %v, θ %v: the log prior is %v, want %v", power, theta, got, want)
			}
		}
		for _, xi := range []float64{-1000, 1000} { // s overflows, or vanishes
			if got := m.LogPosterior([]float64{0, 0, 1, xi}, nil, nil); !(got < -500) {
				t.Errorf("at ξ = %v the log prior is %v", xi, got)
			}
		}
	}
}

func TestTheShapesPriorHasItsSD(t *testing.T) {
	for _, prior := range []Prior{{ShapeSD: 0.25, LogisticShape: true}, {ShapeSD: 0.25}} {
		for power, want := range map[float64]float64{0: 1, 1: 0, 2: 0.25 * 0.25} {
			got := quad.Fixed(func(xi float64) float64 {
				density, _, _ := prior.ShapeLogDensity(xi)
				return math.Pow(xi, power) * math.Exp(density)
			}, -5, 5, 400, nil, 0)
			if !(math.Abs(got-want) < 1e-9) {
				t.Errorf("%+v: moment %v is %v, want %v", prior, power, got, want)
			}
		}
	}
}

func TestTypicalLogHazardWeighsRowsByLeverage(t *testing.T) {
	rows := Simulate(newRand(3), Cloglog, 0, []float64{-3, 1, -0.5}, 1500)
	config := Config{Link: Cloglog, Prior: Prior{Center: []float64{0.3, -0.2}, SD: []float64{10, 2.5, 2.5}}}
	m := mustNew(t, config, rows)
	mode, err := m.RoughMode()
	if err != nil {
		t.Fatal(err)
	}
	xs, weights, information := make([]*mat.VecDense, rows.Len()), make([]float64, rows.Len()), mat.NewSymDense(3, nil)
	for j, sd := range config.Prior.SD {
		information.SetSym(j, j, 1/(sd*sd))
	}
	for i := range xs {
		xs[i] = mat.NewVecDense(3, []float64{1, rows.Columns[0][i] - 0.3, rows.Columns[1][i] + 0.2})
		weights[i] = -fd.Derivative(func(eta float64) float64 {
			return rows.Events[i]*math.Log(-math.Expm1(-math.Exp(eta))) - rows.NonEvents[i]*math.Exp(eta)
		}, floats.Dot(xs[i].RawVector().Data, mode.Theta), &fd.Settings{Formula: fd.Central2nd})
		information.SymRankOne(information, weights[i], xs[i])
	}
	var covariance mat.Dense
	if err := covariance.Inverse(information); err != nil {
		t.Fatal(err)
	}
	var sum, total float64
	for i, x := range xs {
		leverage := weights[i] * mat.Inner(x, &covariance, x)
		sum, total = sum+leverage*floats.Dot(x.RawVector().Data, mode.Theta), total+leverage
	}
	if got := m.TypicalLogHazard(mode); !(math.Abs(got-sum/total) < 1e-3) {
		t.Errorf("got %v, want %v", got, sum/total)
	}
}

// Past a wall the outcome is certain, however few non-events were kept.
func TestDownSamplingBeyondTheWalls(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for _, c := range []struct{ xi, eta, events, want float64 }{
			{0.5, 3, 1, 0}, {0.5, 3, 0, math.Inf(-1)}, {-0.5, -3, 0, 0}, {-0.5, -3, 1, math.Inf(-1)},
		} {
			for _, exposure := range [][]float64{nil, {0.5}} {
				rows := &Rows{Events: []float64{c.events}, NonEvents: []float64{1 - c.events}, Exposure: exposure}
				m := mustNew(t, Config{Prior: Prior{SD: []float64{1}}, NonEventsKept: 0.05}, rows)
				grad := make([]float64, 2)
				got := m.LogLikelihood([]float64{c.eta, c.xi}, grad, nil)
				if got != c.want && !(math.Abs(got-c.want) < 1e-12) || c.want == 0 && !(floats.Norm(grad, 1) < 1e-12) {
					t.Errorf("%+v, exposure %v: log-likelihood %v, gradient %v", c, exposure, got, grad)
				}
			}
		}
	})
}
