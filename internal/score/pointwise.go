package score

// This file finds the log predictive density of one observation.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/numeric/diagnose"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// point is the probability that a fit gives to an outcome that happened.
type point struct {
	// plain is the posterior mean. leftOut estimates what it would be had the observation not been fitted.
	plain, leftOut float64
	// unreliable says that leftOut cannot be trusted.
	unreliable bool
}

// evenWeights is the largest weight, in mean weights, at which importance sampling needs no
// smoothing: such weights have no tail to fit. On a tall table nearly every row is below it.
const evenWeights = 3

// paretoLimit is the k up to which a number of draws can be relied on (Vehtari et al. 2024).
func paretoLimit(draws int) float64 { return min(1-1/math.Log10(float64(draws)), diagnose.ParetoLimit) }

// leaveOut is PSIS-LOO (Vehtari, Gelman and Gabry 2017): the mean of p under weights 1/likelihood.
// A draw at which a fitted outcome is impossible, as an approximate method can give, has no weight.
func (r *regression) leaveOut(p, likelihood, weights []float64) point {
	result, least, total, weighted := point{plain: r.mean(p)}, 1.0, 0.0, 0.0
	if result.plain == 0 {
		return point{unreliable: true}
	}
	for k, v := range likelihood {
		weight := 1 / v
		if total, weighted = total+weight, weighted+weight*p[k]; v < least {
			least = v
		}
	}
	if harmonic := float64(len(p)) / total; harmonic > 0 && harmonic <= evenWeights*least {
		result.leftOut = weighted / total
		return result
	}
	if least == 0 {
		result.unreliable, least = true, 1
		for _, v := range likelihood {
			if v > 0 {
				least = min(least, v)
			}
		}
	}
	for k, v := range likelihood {
		if weights[k] = 0; v > 0 {
			weights[k] = least / v
		}
	}
	k, smoothed := diagnose.Smooth(weights)
	result.leftOut, result.unreliable = vec.Dot(weights, p)/floats.Sum(weights), result.unreliable || !smoothed || k > paretoLimit(len(p))
	return result
}

// likelihood gives the probability of an outcome in a row that was fitted, from its probability p in
// the population. If non-events were kept with chance r, that is p/(p + r(1 − p)) for an event,
// and rp/(rp + 1 − p) for a non-event. It may use dst.
func (r *regression) likelihood(dst, p []float64, outcome int) []float64 {
	if r.kept == 1 {
		return p
	}
	chances := [2]float64{nonEvent: r.kept, event: 1}
	own, other := chances[outcome], chances[1-outcome]
	for k, v := range p {
		dst[k] = own * v / (own*v + other*max(1-v, 0))
	}
	return dst
}

// points returns, for each row, the hedged point of each outcome that it has, as if the row was not fitted.
func (r *regression) points(rows judged) [][2]point {
	points := make([][2]point, rows.Len())
	r.each(rows.Encoded, func(i int, row rowDraws) {
		for outcome, count := range [2]float64{rows.NonEvents[i], rows.Events[i]} {
			if count > 0 {
				mean := r.hedge.of(outcome, r.mean(row.Prob(outcome == event)))
				points[i][outcome] = point{plain: mean, leftOut: mean}
			}
		}
	})
	return points
}

// leaveEachOut corrects the points of the rows that were fitted.
func (r *regression) leaveEachOut(rows judged, points [][2]point) {
	if !slices.Contains(rows.sides, wasFitted) {
		return
	}
	scratch, weights := make([]float64, r.draws), make([]float64, r.draws)
	r.each(rows.Encoded, func(i int, row rowDraws) {
		for outcome, count := range [2]float64{rows.NonEvents[i], rows.Events[i]} {
			if count > 0 && rows.sides[i] == wasFitted {
				p, at := row.Prob(outcome == event), &points[i][outcome]
				found := r.leaveOut(p, r.likelihood(scratch, p, outcome), weights)
				at.leftOut, at.unreliable = r.hedge.of(outcome, found.leftOut), found.unreliable
			}
		}
	})
}
