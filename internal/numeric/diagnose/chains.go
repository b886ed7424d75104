// Package diagnose says how far a set of draws can be trusted.
package diagnose

// This file holds R-hat and the effective sample sizes of Vehtari, Gelman, Simpson,
// Carpenter and Bürkner (2021), with the details that ArviZ gives them.

import (
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

const (
	// RhatLimit is the largest R-hat at which those authors use a sample.
	RhatLimit = 1.01
	// FewestDraws is the shortest chain that can be diagnosed.
	FewestDraws = 4
	// stuckRhat stands in for infinity, when chains never move.
	stuckRhat = 100
)

// chains holds equally long chains of one quantity, end to end, each less its mean.
type chains struct {
	centered []float64
	length   int
	// within is the mean variance within chains, and total the estimate
	// of the target's variance that adds the variance between them.
	within, total float64
}

// center subtracts the values' mean from them.
func center(values []float64) (mean, variance float64) {
	n := float64(len(values))
	mean = vec.Sum(values) / n
	vec.Affine(values, values, 1, -mean)
	left := vec.Sum(values) // by rounding
	return mean, max(vec.Dot(values, values)-left*left/n, 0) / (n - 1)
}

// newChains takes the values over.
func newChains(values []float64, length int) chains {
	c, means := chains{centered: values, length: length}, make([]float64, len(values)/length)
	for i := range means {
		mean, variance := center(values[i*length:][:length])
		means[i], c.within = mean, c.within+variance/float64(len(means))
	}
	_, between := center(means)
	c.total = c.within*float64(length-1)/float64(length) + between
	return c
}

func (c chains) rhat() float64 {
	if !(c.within*stuckRhat*stuckRhat > c.total) {
		return stuckRhat
	}
	return math.Sqrt(c.total / c.within)
}

// ess sums autocorrelations by Geyer's initial monotone sequence.
func (c chains) ess() float64 {
	if c.total == 0 {
		return 1
	}
	size := float64(len(c.centered))
	correlation := func(lag int) float64 {
		sum := 0.0
		for chain := range slices.Chunk(c.centered, c.length) {
			sum += vec.Dot(chain[lag:], chain)
		}
		return 1 - (c.within-sum/size)/c.total
	}
	time, ceiling := -1.0, math.Inf(1)
	even, odd := 1.0, correlation(1)
	for lag := 2; lag < c.length-2 && even+odd > 0; lag += 2 {
		ceiling = min(ceiling, even+odd)
		time += 2 * ceiling
		even, odd = correlation(lag), correlation(lag+1)
	}
	if even > 0 || even+odd >= 0 {
		time += even
	}
	return size / max(time, 1/math.Log10(size))
}

// Quantile interpolates between the order statistics of sorted, as R and NumPy do by default.
func Quantile(sorted []float64, p float64) float64 {
	whole, fraction := math.Modf(p * float64(len(sorted)-1))
	low, high := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
	return low + fraction*(high-low)
}
