package exact

// This file chooses the draws of a quick check.

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/numeric/diagnose"
	"github.com/gevreg/gevreg/internal/numeric/symmetric"
)

// Of draws taken at random, 200 once gave an error of 0.002 where all gave 0.94, so
// a quick check seeks many of its draws where a sketch fails first. These are percentages.
const (
	farthest     = 20 // by Mahalanobis distance
	mostLopsided = 15 // by their largest single coordinate
	nearestWalls = 20
)

// quickDraws is smaller for a link with no walls, whose sketch errs smoothly.
func (c *checker) quickDraws() int {
	if c.model.Family.HasWalls() {
		return 200
	}
	return min(max(3*len(c.sketch.Center), 64), 200)
}

// extremes chooses the draws of a quick check, and fills up with evenly spaced ones.
func (c *checker) extremes() []place {
	all := slices.DeleteFunc(c.places(), func(p place) bool { return p.draw > 0 && slices.Equal(c.at(p), c.at(place{p.chain, p.draw - 1})) })
	quickDraws := c.quickDraws()
	if len(all) <= quickDraws {
		return all
	}
	var chosen []place
	take := func(percent int, score func(phi []float64) float64) {
		order := make([]int, len(all))
		floats.ArgsortStable(c.each(all, score), order)
		slices.Reverse(order)
		for _, i := range slices.Backward(slices.Sorted(slices.Values(order[:quickDraws*percent/100]))) {
			chosen, all = append(chosen, all[i]), slices.Delete(all, i, i+1)
		}
	}
	mean, covariance := moments(c.sample.Positions, c.sketch.peak.Covariance)
	precision, _ := symmetric.Inverse(covariance) // moments made it positive definite
	take(farthest, func(phi []float64) float64 {
		step := mat.NewVecDense(len(phi), floats.SubTo(make([]float64, len(phi)), phi, mean))
		return mat.Inner(step, precision, step)
	})
	take(mostLopsided, func(phi []float64) (most float64) {
		for j, v := range phi {
			most = max(most, (v-mean[j])*(v-mean[j])/covariance.At(j, j))
		}
		return most
	})
	if c.model.Family.HasWalls() {
		take(nearestWalls, func(phi []float64) float64 { return -c.sketch.model.Clearance(c.sketch.coordinates().Theta(phi)) })
	}
	for i, left := 0, quickDraws-len(chosen); i < left; i++ {
		chosen = append(chosen, all[i*len(all)/left])
	}
	slices.SortFunc(chosen, func(a, b place) int { return cmp.Or(a.chain-b.chain, a.draw-b.draw) })
	return chosen
}

func meanOf(draws [][]float64) []float64 {
	mean := make([]float64, len(draws[0]))
	for _, draw := range draws {
		floats.AddScaled(mean, 1/float64(len(draws)), draw)
	}
	return mean
}

// moments returns the draws' mean and covariance, or the fallback if they have none.
func moments(draws diagnose.Draws, fallback *mat.SymDense) ([]float64, *mat.SymDense) {
	all := slices.Concat(draws...)
	matrix, mean := mat.NewDense(len(all), len(all[0]), slices.Concat(all...)), meanOf(all)
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, matrix, nil)
	if _, ok := symmetric.Root(&covariance); !ok {
		return mean, fallback
	}
	return mean, &covariance
}
