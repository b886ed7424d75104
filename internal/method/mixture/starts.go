package mixture

// This file searches the subsample for the mode, from several starts.

import (
	"cmp"
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/model/fitted"
)

const (
	startPasses = 40
	// scoringPasses open a start. They go without the observed information, which costs more than all the rest.
	scoringPasses = 8
	polishPasses  = 100
)

// search returns the best climb on the subsample, and where each start ended.
func (f *fitter) search(components int) (*climb, []fitted.Start, error) {
	climbs := make([]*climb, f.settings.Starts)
	if components == 1 { // the posterior is log-concave
		climbs = climbs[:1]
	}
	err := f.env.For(len(climbs), func(i int) error {
		climbs[i] = newClimb(f.start(components, i))
		return f.climbSubsample(climbs[i], startPasses)
	})
	if err != nil {
		return nil, nil, err
	}
	best := slices.MaxFunc(climbs, func(a, b *climb) int { return cmp.Compare(a.best.value, b.best.value) })
	err = f.climbSubsample(best, max(polishPasses, f.settings.MaxPasses)) // which is all the climbing that a small table gets
	var starts []fitted.Start
	for _, c := range climbs {
		weights := c.best.theta.shares()
		slices.SortFunc(weights, func(a, b float64) int { return cmp.Compare(b, a) })
		starts = append(starts, fitted.Start{Objective: c.best.value, Weights: weights, Converged: c.converged()})
	}
	return best, starts, err
}

func (f *fitter) climbSubsample(c *climb, passes int) error {
	for ; passes > 0 && f.env.Err() == nil && !c.done(); passes-- {
		observed := c.evaluations >= scoringPasses || c.roughDistance < 1
		c.advance(sumsOver(c.next, f.basis, f.subsample, observed).point(c.next).withPrior(f.settings.PriorSD))
	}
	return f.env.Err()
}

// start scatters the coefficients about the table's log odds, so that the sd of w'x is near 2 however wide x is.
func (f *fitter) start(components, index int) Theta {
	d, census := f.basis.width(), f.survey.Census
	theta := Theta{components, make([]float64, components*(d+1)-1)}
	if components > 1 {
		rng := f.seed.Branch(components).Branch(index).Rand()
		for i := range theta.odds() {
			theta.Values[i] = rng.NormFloat64() * min(1, 2/math.Sqrt(float64(d)))
		}
	}
	intercept := math.Log(census.Events/census.NonEvents) - meanOffset(f.subsample)
	for k := range components {
		theta.coefficients(k)[0] += intercept
	}
	return theta
}
