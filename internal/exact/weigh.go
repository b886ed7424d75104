package exact

// This file compares the sketch with all the rows at the draws, and corrects the draws for the difference.

import (
	"cmp"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/diagnose"
	"github.com/gevreg/gevreg/internal/fitfile"
	"github.com/gevreg/gevreg/internal/parallel"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/symmetric"
	"github.com/gevreg/gevreg/internal/words"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Limits on sd(w)/mean(w), for the weights w = exp(exact − sketch).
const (
	// negligibleError lets a quick check end with the draws unweighted.
	negligibleError = 0.05
	// correctableError is the most that weighting is trusted to correct.
	correctableError = 0.3
	// heavyWeight, as a multiple of the mean, is where Pareto k starts to mean something.
	heavyWeight = 3
)

// place is a draw's chain and its index there.
type place struct{ chain, draw int }

// checker remembers the log weights of one sample's draws.
type checker struct {
	*fitter
	sketch     *sketch
	positions  diagnose.Draws
	logWeights map[place]float64
}

// places lists every draw.
func (c *checker) places() (all []place) {
	for chain, draws := range c.positions {
		for draw := range draws {
			all = append(all, place{chain, draw})
		}
	}
	return all
}

func (c *checker) at(p place) []float64 { return c.positions[p.chain][p.draw] }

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
	_ = parallel.For(len(places), runtime.GOMAXPROCS(0), func(i int) error { // no draw fails
		values[i] = f(c.at(places[i]))
		return nil
	})
	return values
}

// weigh returns the draws' log weights. It makes a pass unless it has them all already.
func (c *checker) weigh(places []place) ([]float64, error) {
	plan, arrivals := Checking{Model: c.model}, make([]place, len(places))
	var fresh []place
	for i, p := range places {
		arrivals[i] = c.arrival(p)
		if _, known := c.logWeights[arrivals[i]]; !known {
			c.logWeights[arrivals[i]] = 0
			fresh, plan.Thetas = append(fresh, arrivals[i]), append(plan.Thetas, c.sketch.coordinates().Theta(c.at(p)))
		}
	}
	if fresh != nil {
		c.board.Set("Checking " + words.Count(len(places), "draw") + " on all rows")
		exact, err := round.Run(c.data, plan)
		if err != nil {
			return nil, err
		}
		for i, sketched := range c.each(fresh, c.sketch.logLikelihood) {
			c.logWeights[fresh[i]] = exact[i] - sketched
		}
	}
	logWeights := make([]float64, len(places))
	for i, p := range arrivals {
		logWeights[i] = c.logWeights[p]
	}
	return logWeights, nil
}

// measure describes log weights, and returns the weights, which are nil if every draw is impossible.
func (c *checker) measure(logWeights []float64) (*fitfile.Check, []float64) {
	check := &fitfile.Check{SketchRows: c.sketch.rows.Len(), Sketches: c.sketches, Checked: len(logWeights)}
	check.Impossible = floats.Count(func(v float64) bool { return math.IsInf(v, -1) }, logWeights)
	if check.Impossible == len(logWeights) {
		check.Error = math.Sqrt(float64(len(logWeights))) // the most that so many weights can show
		return check, nil
	}
	weights := diagnose.Weights(logWeights)
	check.Error = diagnose.Variation(weights)
	return check, weights
}

// The draws of a quick check. Of draws taken at random, 200 once gave an error of
// 0.002 where all gave 0.94, so most are sought where a sketch fails first.
const (
	quickDraws   = 200
	farthest     = 40 // by Mahalanobis distance
	mostLopsided = 30 // by their largest single coordinate
	nearestWalls = 40
)

// extremes chooses the draws of a quick check, and fills up with evenly spaced ones.
func (c *checker) extremes() []place {
	all := slices.DeleteFunc(c.places(), func(p place) bool { return p.draw > 0 && slices.Equal(c.at(p), c.at(place{p.chain, p.draw - 1})) })
	if len(all) <= quickDraws {
		return all
	}
	var chosen []place
	take := func(n int, score func(phi []float64) float64) {
		order := make([]int, len(all))
		floats.ArgsortStable(c.each(all, score), order)
		slices.Reverse(order)
		for _, i := range slices.Backward(slices.Sorted(slices.Values(order[:n]))) {
			chosen, all = append(chosen, all[i]), slices.Delete(all, i, i+1)
		}
	}
	mean, covariance := moments(c.positions, c.sketch.peak.Covariance)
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
	if c.model.Family.Link == gevmodel.GEV {
		take(nearestWalls, func(phi []float64) float64 { return -c.sketch.model.Clearance(c.sketch.coordinates().Theta(phi)) })
	}
	for i, left := 0, quickDraws-len(chosen); i < left; i++ {
		chosen = append(chosen, all[i*len(all)/left])
	}
	slices.SortFunc(chosen, func(a, b place) int { return cmp.Or(a.chain-b.chain, a.draw-b.draw) })
	return chosen
}

// moments returns the draws' mean and covariance, or the fallback if they have none.
func moments(draws diagnose.Draws, fallback *mat.SymDense) ([]float64, *mat.SymDense) {
	all := slices.Concat(draws...)
	matrix, mean := mat.NewDense(len(all), len(all[0]), slices.Concat(all...)), make([]float64, len(all[0]))
	for _, draw := range all {
		floats.AddScaled(mean, 1/float64(len(all)), draw)
	}
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, matrix, nil)
	if _, ok := symmetric.Root(&covariance); !ok {
		return mean, fallback
	}
	return mean, &covariance
}

// correctable smooths the weights, records Pareto k, and reports whether weighting can be trusted.
func correctable(check *fitfile.Check, weights []float64) bool {
	if weights == nil {
		return false
	}
	heavy := 1/stat.Mean(weights, nil) > heavyWeight
	k, fitted := diagnose.Smooth(weights)
	if fitted {
		check.ParetoK = &k
	}
	return check.Error <= correctableError && !(heavy && k > diagnose.ParetoLimit)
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
