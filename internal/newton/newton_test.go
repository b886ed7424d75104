package newton

import (
	"math"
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

func TestRefusesAnImpossibleStart(t *testing.T) {
	if _, ok := Maximise(awkward, []float64{0, -1}, 1e-9); ok {
		t.Error("climbed from outside the support")
	}
}
