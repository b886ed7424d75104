package newton

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// A Cauchy in x/1e9, convex at the start, times a Gamma(5, 1) with a wall at 0.
func awkward(x, grad []float64, hess *mat.SymDense) float64 {
	u, y := x[0]/1e9, x[1]
	if y <= 0 {
		return math.Inf(-1)
	}
	if grad != nil {
		grad[0], grad[1] = -2*u/(1+u*u)/1e9, 4/y-1
		hess.SetSym(0, 0, -2*(1-u*u)/(1+u*u)/(1+u*u)/1e18)
		hess.SetSym(1, 1, -4/y/y)
	}
	return -math.Log1p(u*u) + 4*math.Log(y) - y
}

func TestClimbsPastConvexityWallsAndUnits(t *testing.T) {
	peak, ok := Maximise(awkward, []float64{5e9, 40}, 1e-14)
	if !ok || peak.Promise > 1e-14 || math.Abs(peak.X[0]) > 1e3 || math.Abs(peak.X[1]-4) > 1e-6 {
		t.Fatalf("ended at %+v", peak)
	}
	covariance := peak.Covariance()
	if math.Abs(covariance.At(0, 0)/5e17-1) > 1e-6 || math.Abs(covariance.At(1, 1)-4) > 1e-5 {
		t.Errorf("covariance %v", mat.Formatted(covariance))
	}
	want := 4*math.Log(4) - 4 + math.Log(2*math.Pi*math.Sqrt(5e17*4))
	if math.Abs(peak.LogEvidence()-want) > 1e-5 {
		t.Errorf("log evidence %v, want %v", peak.LogEvidence(), want)
	}
}

// Each step up −eˣ takes 1 off x, so the gains soon dwindle.
func TestAChaseEndsOnlyIfTheRivalIsOutOfReach(t *testing.T) {
	slow := func(x, grad []float64, hess *mat.SymDense) float64 {
		value := -math.Exp(x[0])
		if grad != nil {
			grad[0] = value
			hess.SetSym(0, 0, value)
		}
		return value
	}
	whole, _ := Maximise(slow, []float64{5}, 1e-9)
	if near, _ := Chase(slow, []float64{5}, 1e-9, 0); near.X[0] != whole.X[0] {
		t.Errorf("with a rival in reach it ended at %v, want %v", near.X, whole.X)
	}
	if far, ok := Chase(slow, []float64{5}, 1e-9, 1e6); !ok || math.Abs(far.X[0]-(5-paceSteps)) > 1e-9 {
		t.Errorf("with a rival out of reach it ended at %v", far.X)
	}
}

func TestRefusesAnImpossibleStart(t *testing.T) {
	if _, ok := Maximise(awkward, []float64{0, -1}, 1e-9); ok {
		t.Error("climbed from outside the support")
	}
}

// A sum of Cauchy log densities curves upwards far from its peak.
func TestManyCoordinatesClimbFromWhereTheCurvatureIsWrong(t *testing.T) {
	const d = 2 * mostEigenvalues
	cauchy := func(x, grad []float64, hess *mat.SymDense) (sum float64) {
		if hess != nil {
			clear(grad)
			hess.Zero()
		}
		for j := range x {
			u := x[j] - float64(j%7) + x[0]/10
			if sum -= math.Log1p(u * u); hess == nil {
				continue
			}
			slope, bend := -2*u/(1+u*u), -2*(1-u*u)/((1+u*u)*(1+u*u))
			if j == 0 {
				grad[0] += 1.1 * slope
				hess.SetSym(0, 0, 1.21*bend)
				continue
			}
			grad[0], grad[j] = grad[0]+slope/10, slope
			hess.SetSym(0, 0, hess.At(0, 0)+bend/100)
			hess.SetSym(0, j, bend/10)
			hess.SetSym(j, j, bend)
		}
		return sum
	}
	if peak, ok := Maximise(cauchy, slices.Repeat([]float64{0.3}, d), 1e-9); !ok || peak.Value < -1e-6 {
		t.Errorf("the climb ended at %v, want 0", peak.Value)
	}
}
