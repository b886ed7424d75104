package score

// This file finds the log predictive density of one observation.

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/diagnose"
	"github.com/gevreg/gevreg/internal/vec"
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

// leaveOut is PSIS-LOO (Vehtari, Gelman and Gabry 2017): the mean of p under weights 1/p.
// A draw at which a fitted outcome is impossible, as an approximate method can give, has no weight.
func (r *regression) leaveOut(p, weights []float64) point {
	result, least, total := point{plain: r.mean(p)}, 1.0, 0.0
	for _, v := range p {
		if total += 1 / v; v < least {
			least = v
		}
	}
	if result.leftOut = float64(len(p)) / total; result.plain == 0 || result.leftOut > 0 && result.leftOut <= evenWeights*least {
		return result
	}
	if least == 0 {
		result.unreliable, least = true, 1
		for _, v := range p {
			if v > 0 {
				least = min(least, v)
			}
		}
	}
	for k, v := range p {
		if weights[k] = 0; v > 0 {
			weights[k] = least / v
		}
	}
	k, smoothed := diagnose.Smooth(weights)
	result.leftOut, result.unreliable = vec.Dot(weights, p)/floats.Sum(weights), result.unreliable || !smoothed || k > paretoLimit(len(p))
	return result
}

// points returns, for each row, the point of each outcome that it has.
func (r *regression) points(rows judged) [][2]point {
	points, weights := make([][2]point, rows.Len()), make([]float64, r.draws)
	r.each(rows.Rows, func(i int, row *rowDraws) {
		for outcome, count := range [2]float64{rows.NonEvents[i], rows.Events[i]} {
			switch {
			case count > 0 && rows.sides[i] == fitted:
				points[i][outcome] = r.leaveOut(row.probabilities(outcome), weights)
			case count > 0:
				p := r.mean(row.probabilities(outcome))
				points[i][outcome] = point{plain: p, leftOut: p}
			}
		}
	})
	return points
}
