// Package diagnose says how far a set of draws can be trusted.
package diagnose

// This file holds R-hat and the effective sample sizes of Vehtari, Gelman, Simpson,
// Carpenter and Bürkner (2021), with the details that ArviZ gives them.

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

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

// chains holds equally long chains of one quantity, end to end.
type chains struct {
	values []float64
	length int
}

// split halves each chain, so that drift within one looks like disagreement between two.
func split(whole [][]float64) chains {
	halves := chains{length: len(whole[0]) / 2}
	for _, chain := range whole {
		halves.values = append(append(halves.values, chain[:halves.length]...), chain[len(chain)-halves.length:]...)
	}
	return halves
}

func (c chains) mapped(f func(float64) float64) chains {
	out := chains{make([]float64, len(c.values)), c.length}
	for i, v := range c.values {
		out.values[i] = f(v)
	}
	return out
}

// normalised replaces values by the normal scores of their ranks, with ties averaged.
func (c chains) normalised() chains {
	n := len(c.values)
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(c.values[a], c.values[b]) })
	out := chains{make([]float64, n), c.length}
	for first := 0; first < n; {
		end := first + 1
		for end < n && c.values[order[end]] == c.values[order[first]] {
			end++
		}
		rank := float64(first+end+1) / 2
		score := distuv.UnitNormal.Quantile((rank - 3./8) / (float64(n) + 1./4))
		for _, i := range order[first:end] {
			out.values[i] = score
		}
		first = end
	}
	return out
}

// variances returns the mean variance within chains, and the estimate of the
// target's variance that adds the variance between them.
func (c chains) variances() (within, total float64) {
	var means []float64
	for chain := range slices.Chunk(c.values, c.length) {
		mean, variance := stat.MeanVariance(chain, nil)
		means, within = append(means, mean), within+variance
	}
	within /= float64(len(means))
	n := float64(c.length)
	return within, within*(n-1)/n + stat.Variance(means, nil)
}

func (c chains) rhat() float64 {
	within, total := c.variances()
	if !(within*stuckRhat*stuckRhat > total) {
		return stuckRhat
	}
	return math.Sqrt(total / within)
}

// ess sums autocorrelations by Geyer's initial monotone sequence.
func (c chains) ess() float64 {
	if slices.Min(c.values) == slices.Max(c.values) {
		return 1
	}
	within, total := c.variances()
	centered := slices.Clone(c.values)
	for chain := range slices.Chunk(centered, c.length) {
		floats.AddConst(-stat.Mean(chain, nil), chain)
	}
	size := float64(len(centered))
	correlation := func(lag int) float64 {
		sum := 0.0
		for chain := range slices.Chunk(centered, c.length) {
			sum += vec.Dot(chain[lag:], chain)
		}
		return 1 - (within-sum/size)/total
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

// Summary describes the draws of one parameter.
type Summary struct {
	Mean    float64 `json:"mean"`
	SD      float64 `json:"sd"`
	Lower   float64 `json:"q2.5"`
	Median  float64 `json:"q50"`
	Upper   float64 `json:"q97.5"`
	ESSBulk float64 `json:"ess_bulk"`
	ESSTail float64 `json:"ess_tail"`
	Rhat    float64 `json:"rhat"`
}

// Summarise describes equally long chains of at least FewestDraws draws.
func Summarise(draws [][]float64) Summary {
	sorted := slices.Concat(draws...)
	slices.Sort(sorted)
	s := Summary{Lower: Quantile(sorted, 0.025), Median: Quantile(sorted, 0.5), Upper: Quantile(sorted, 0.975)}
	s.Mean, s.SD = stat.MeanStdDev(sorted, nil)

	halves := split(draws)
	bulk := halves.normalised()
	median := Quantile(slices.Sorted(slices.Values(halves.values)), 0.5)
	folded := halves.mapped(func(v float64) float64 { return math.Abs(v - median) }).normalised()
	s.ESSBulk, s.Rhat = bulk.ess(), max(bulk.rhat(), folded.rhat())
	quantileESS := func(p float64) float64 {
		cut := Quantile(sorted, p)
		return halves.mapped(func(v float64) float64 {
			if v <= cut {
				return 1
			}
			return 0
		}).ess()
	}
	s.ESSTail = min(quantileESS(0.05), quantileESS(0.95))
	return s
}
