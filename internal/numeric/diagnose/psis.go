package diagnose

// This file holds Pareto-smoothed importance sampling (Vehtari, Simpson, Gelman, Yao
// and Gabry 2024), with the details that ArviZ gives it.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// ParetoLimit is the k above which importance sampling cannot be relied on.
const ParetoLimit = 0.7

// Weights returns exp(logWeights), scaled so that the largest is 1. At least one must be finite.
func Weights(logWeights []float64) []float64 {
	top, weights := slices.Max(logWeights), make([]float64, len(logWeights))
	for i, v := range logWeights {
		weights[i] = math.Exp(v - top)
	}
	return weights
}

// Variation is sd(w)/mean(w). By the Cauchy-Schwarz inequality it bounds how far
// weighting moves any mean, in that quantity's sds.
func Variation(weights []float64) float64 {
	mean, sd := stat.PopMeanStdDev(weights, nil)
	return sd / mean
}

// Smooth replaces the largest of some Weights by the quantiles of a generalised Pareto
// distribution fitted to them, and returns its shape k. If they are too few or too
// alike to fit, it changes nothing and reports false.
func Smooth(weights []float64) (k float64, fitted bool) {
	n := float64(len(weights))
	sorted, order := slices.Clone(weights), make([]int, len(weights))
	floats.ArgsortStable(sorted, order)
	first := max(1, len(weights)-int(math.Ceil(min(n/5, 3*math.Sqrt(n)))))
	cutoff := sorted[first-1]
	for first < len(sorted) && sorted[first] == cutoff {
		first++
	}
	tail := sorted[first:]
	if len(tail) < 5 {
		return 0, false
	}
	floats.AddConst(-cutoff, tail)
	k, scale := fitPareto(tail)
	if !(scale > 0) || !vec.IsFinite(k) {
		return 0, false
	}
	for rank, i := range order[first:] {
		p := (float64(rank) + 0.5) / float64(len(tail))
		weights[i] = min(1, cutoff+scale*math.Expm1(-k*math.Log1p(-p))/k)
	}
	return k, true
}

// fitPareto is the estimate of Zhang and Stephens (2009) from ascending values: a
// posterior mean over a grid. k is then drawn towards 0.5, as if by ten more values.
func fitPareto(x []float64) (k, scale float64) {
	n := float64(len(x))
	shapeAt := func(b float64) (sum float64) {
		for _, v := range x {
			sum += math.Log1p(-b * v)
		}
		return sum / n
	}
	grid := make([]float64, 30+int(math.Sqrt(n)))
	logLikelihood, quartile := make([]float64, len(grid)), x[int(n/4+0.5)-1]
	for j := range grid {
		grid[j] = 1/x[len(x)-1] + (1-math.Sqrt(float64(len(grid))/(float64(j)+0.5)))/(3*quartile)
		shape := shapeAt(grid[j])
		logLikelihood[j] = n * (math.Log(-grid[j]/shape) - shape - 1)
	}
	b := stat.Mean(grid, Weights(logLikelihood))
	k = shapeAt(b)
	return (n*k + 10*0.5) / (n + 10), -k / b
}
