// Package newton climbs a log density that may be neither concave nor finite
// everywhere, and returns the Laplace approximation at the top.
package newton

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// Func returns a log density at x, −Inf outside its support, and fills in the
// derivatives that are not nil.
type Func func(x, grad []float64, hess *mat.SymDense) float64

// Peak is where the climb ended.
type Peak struct {
	X     []float64
	Value float64
	// Promise is what the quadratic model expects from one more step. It is below
	// the tolerance unless the climb stalled, as it can at a cusp.
	Promise   float64
	curvature curvature
}

const (
	maxIterations = 60
	maxHalvings   = 40
	paceSteps     = 3
	// sufficient is the share of the linear gain that a step must deliver (Armijo's rule).
	sufficient = 1e-4
)

// Maximise runs Newton's method with backtracking (Nocedal and Wright 2006,
// section 3.4) until it expects to gain less than tolerance. It reports false if
// the density or its derivatives are not finite at start.
func Maximise(f Func, start []float64, tolerance float64) (Peak, bool) {
	return Chase(f, start, tolerance, math.Inf(-1))
}

// Chase is Maximise for a peak that matters only if its LogEvidence comes near a rival's.
// It gives up, and returns where it is, if at its recent pace it would run out of steps before it got there.
func Chase(f Func, start []float64, tolerance, rival float64) (Peak, bool) {
	d := len(start)
	grad, hess := make([]float64, d), mat.NewSymDense(d, nil)
	var peak Peak
	var values []float64
	for iteration, x := 0, slices.Clone(start); ; iteration++ {
		value := f(x, grad, hess)
		if !vec.IsFinite(value + floats.Sum(grad) + mat.Sum(hess)) {
			return peak, iteration > 0
		}
		stalled := iteration > 0 && value-peak.Value < tolerance/10
		peak = Peak{X: x, Value: value, curvature: newCurvature(hess)}
		if values = append(values, value); iteration >= paceSteps {
			pace := (value - values[iteration-paceSteps]) / paceSteps
			stalled = stalled || peak.LogEvidence()+pace*float64(maxIterations-iteration) < rival
		}
		step := peak.curvature.solve(grad)
		gain := floats.Dot(step, grad)
		if peak.Promise = gain / 2; peak.Promise < tolerance || stalled || iteration == maxIterations {
			return peak, true
		}
		if x = backtrack(f, peak, step, gain); x == nil {
			return peak, true
		}
	}
}

func backtrack(f Func, from Peak, step []float64, gain float64) []float64 {
	x := make([]float64, len(step))
	for halving := range maxHalvings {
		size := math.Ldexp(1, -halving)
		if f(floats.AddScaledTo(x, from.X, size, step), nil, nil) >= from.Value+sufficient*size*gain {
			return x
		}
	}
	return nil
}

// LogEvidence is Laplace's estimate of the log of the density's integral.
func (p Peak) LogEvidence() float64 {
	return p.Value + (float64(len(p.X))*math.Log(2*math.Pi)-p.curvature.logDet())/2
}

// Covariance is the inverse of the curvature, and always positive definite.
func (p Peak) Covariance() *mat.SymDense { return p.curvature.inverse() }
