package exact

// This file compares the sketch with all the rows at the draws, and corrects the draws for the difference.

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
	"github.com/gevreg/gevreg/internal/round"
)

// place is a draw's chain and its index there.
type place struct{ chain, draw int }

// places lists every draw.
func (c *checker) places() (all []place) {
	for chain, draws := range c.sample.Positions {
		for draw := range draws {
			all = append(all, place{chain, draw})
		}
	}
	return all
}

func (c *checker) at(p place) []float64 { return c.sample.Positions[p.chain][p.draw] }

// arrival returns where the chain first reached a draw's position. Rejections repeat it.
func (c *checker) arrival(p place) place {
	for p.draw > 0 && slices.Equal(c.at(p), c.at(place{p.chain, p.draw - 1})) {
		p.draw--
	}
	return p
}

// each computes a number at each place, on all cores.
func (c *checker) each(places []place, f func(phi []float64) float64) []float64 {
	values := make([]float64, len(places))
	_ = parallel.For(len(places), c.env.Workers, func(i int) error { // no draw fails
		values[i] = f(c.at(places[i]))
		return nil
	})
	return values
}

// weigh returns the draws' log weights. It makes a pass unless it has them all already.
// The first pass also finds their slope.
func (c *checker) weigh(places []place) ([]float64, error) {
	plan, arrivals := Checking{Model: c.model}, make([]place, len(places))
	if c.slope == nil {
		plan.Anchor, plan.SlopeAt = c.sketch.Anchor, meanOf(slices.Concat(c.sample.Positions...))
	}
	var fresh []place
	for i, p := range places {
		arrivals[i] = c.arrival(p)
		if _, known := c.logWeights[arrivals[i]]; !known {
			c.logWeights[arrivals[i]] = 0
			fresh, plan.Thetas = append(fresh, arrivals[i]), append(plan.Thetas, c.sketch.coordinates().Theta(c.at(p)))
		}
	}
	if fresh != nil {
		c.env.Progress.Set("Checking " + words.Count(len(places), "draw") + " on all rows")
		exact, err := round.Run(c.data, plan)
		if err != nil {
			return nil, err
		}
		for i, p := range fresh {
			c.logWeights[p] = exact[i] + c.sketch.coordinates().LogPrior(c.at(p)) - c.sample.Densities[p.chain][p.draw]
		}
		if c.slope == nil {
			c.slope = floats.SubTo(make([]float64, len(plan.SlopeAt)), exact[len(fresh):], c.sketch.gradient(plan.SlopeAt))
		}
	}
	logWeights := make([]float64, len(places))
	for i, p := range arrivals {
		logWeights[i] = c.logWeights[p]
	}
	return logWeights, nil
}

// measure describes log weights, and returns the weights, which are nil if every draw is impossible.
func (c *checker) measure(logWeights []float64) (*fitted.Check, []float64) {
	check := &fitted.Check{SketchRows: c.sketch.Rows.Len(), Sketches: c.sketches, Checked: len(logWeights)}
	check.Impossible = floats.Count(func(v float64) bool { return math.IsInf(v, -1) }, logWeights)
	if check.Impossible == len(logWeights) {
		check.Error = math.Sqrt(float64(len(logWeights))) // the most that so many weights can show
		return check, nil
	}
	weights := diagnose.Weights(logWeights)
	check.Error = diagnose.Variation(weights)
	return check, weights
}

// resample draws systematically within each chain, and keeps the order. A repeated
// draw then shows as autocorrelation, so the ESS of the result allows for both the
// weighting and the resampling.
func resample(draws diagnose.Draws, weights []float64, rng *rand.Rand) diagnose.Draws {
	resampled := make(diagnose.Draws, len(draws))
	for c, chain := range draws {
		n := len(chain)
		cumulative := floats.CumSum(make([]float64, n), weights[c*n:][:n])
		from, offset := 0, rng.Float64()
		for i := range n {
			for from < n-1 && cumulative[from] <= (float64(i)+offset)/float64(n)*cumulative[n-1] {
				from++
			}
			resampled[c] = append(resampled[c], chain[from])
		}
	}
	return resampled
}
