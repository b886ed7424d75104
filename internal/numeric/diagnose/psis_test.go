package diagnose

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func TestSmoothingAgainstArviZ(t *testing.T) {
	// From arviz.psislw, version 0.23.4: k, the largest normalised weight, and the weighted mean of the log weights.
	for i, c := range []struct {
		draws                   [][]float64
		power, k, largest, mean float64
	}{
		{series(1, 1000, 0, 0, 0, 1), 1, -0.78529355379, 0.00173980974882, 1.13787567265},
		{series(1, 2000, 0.9, 0, 0, 1), 2, 1.49162123364, 0.593234577389, 13.2700755845},
		{series(1, 4000, 0.5, 0, 0, 1), 0.05, -0.211854463874, 0.000266474183234, 0.0534367824517},
		{series(1, 100, 0.95, 0, 0, 1), 3, 1.13735844413, 0.520507057818, 12.4759187675},
	} {
		logWeights := c.draws[0]
		floats.Scale(c.power, logWeights)
		weights := Weights(logWeights)
		k, fitted := Smooth(weights)
		got := []float64{k, slices.Max(weights) / floats.Sum(weights), stat.Mean(logWeights, weights)}
		if !fitted || !floats.EqualApprox(got, []float64{c.k, c.largest, c.mean}, 1e-9) {
			t.Errorf("case %d: got %v", i, got)
		}
	}
}

func TestEqualAndImpossibleWeights(t *testing.T) {
	logWeights := append(make([]float64, 90), slices.Repeat([]float64{math.Inf(-1)}, 10)...)
	weights := Weights(logWeights)
	if _, fitted := Smooth(weights); fitted || math.Abs(Variation(weights)-1./3) > 1e-12 {
		t.Errorf("fitted %v, variation %v", fitted, Variation(weights))
	}
}
