package mixture

// This file holds the default method: the posterior mode, found on the subsample and
// finished on all the rows, with the Laplace approximation around it. Every candidate
// number of components rides on the same rounds.

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/method/sampler"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/numeric/symmetric"
	"github.com/gevreg/gevreg/internal/round"
)

func (f *fitter) fisher() ([]*candidate, error) {
	climbs, candidates := make([]*climb, len(f.counts)), make([]*candidate, len(f.counts))
	for i, components := range f.counts {
		f.env.Progress.Set("Searching for " + words.Count(components, "component"))
		best, starts, err := f.search(components)
		if err != nil {
			return nil, err
		}
		climbs[i], candidates[i] = best, &candidate{starts: starts}
	}
	if !f.survey.Subsample.Whole {
		for i, c := range climbs {
			climbs[i] = newClimb(c.estimate())
		}
		if err := f.finish(climbs); err != nil {
			return nil, err
		}
	}
	for i, c := range climbs {
		candidates[i].Candidate = fitted.Candidate{
			Components: f.counts[i], Value: c.best.logLikelihood, Score: f.bic(c), Converged: c.converged(),
		}
		candidates[i].trace, candidates[i].iterations, candidates[i].posterior = c.trace, c.evaluations, c.laplace
	}
	return candidates, nil
}

// bic is Schwarz's criterion, on the scale of the log-likelihood.
func (f *fitter) bic(c *climb) float64 {
	return c.best.logLikelihood - float64(len(c.next.Values))*math.Log(f.total())/2
}

// finish runs rounds until no climb that matters has anywhere left to go.
func (f *fitter) finish(climbs []*climb) error {
	for pass := range f.settings.MaxPasses {
		if pass > 0 && !slices.ContainsFunc(climbs, func(c *climb) bool { return f.needsRound(c, climbs) }) {
			break
		}
		f.env.Progress.Set(fmt.Sprintf("Fisher scoring on all rows: round %d", pass+1))
		plan, riders := Scoring{Spec: f.model.Spec, Basis: f.basis, Measure: pass == 0}, slices.DeleteFunc(slices.Clone(climbs), (*climb).done)
		for _, c := range riders {
			plan.Thetas = append(plan.Thetas, c.next)
		}
		scored, err := round.Run(f.engine, plan)
		if err != nil {
			return err
		}
		if plan.Measure {
			model, err := f.model.Measured(scored.Moments)
			if err != nil {
				return err
			}
			f.setModel(model)
		}
		for i, c := range riders {
			p := scored.Sums[i].point(c.next)
			if plan.Measure {
				p = p.rebased(plan.Basis, f.basis)
			}
			c.advance(p.withPrior(f.settings.PriorSD))
		}
	}
	return nil
}

// ridgePasses is how long to follow a mixture with more components than the data can
// identify. Its posterior is a bent ridge, along which there is little to gain.
const ridgePasses = 12

// needsRound is false of a climb that is done, and of one whose remaining gain cannot change the result.
func (f *fitter) needsRound(c *climb, all []*climb) bool {
	if c.done() {
		return false
	}
	reported := !f.settings.Auto && c == all[len(all)-1]
	// The quadratic expects a gain of distance²/2. Allow eight times that, and some more.
	reach := f.bic(c) + 4*c.roughDistance*c.roughDistance + 5
	beaten := slices.ContainsFunc(all, func(other *climb) bool { return f.bic(other) > reach })
	return !beaten || reported && c.evaluations < ridgePasses
}

// laplace falls back on the expected information where the observed one is not that of a peak.
func (c *climb) laplace() (*posterior, error) {
	covariance, ok := symmetric.Inverse(c.best.expected)
	if c.converged() {
		covariance, ok = symmetric.Inverse(c.best.observed)
	}
	if !ok {
		return nil, sampler.ErrCollinear()
	}
	theta := c.estimate()
	shares, odds, d := theta.shares(), theta.odds(), theta.width()
	order := fallingOrder(shares)
	// The Jacobian of the sorted coefficients and shares, by θ. It is square, with a last column of zeros.
	size := odds + len(shares)
	jacobian, p := mat.NewDense(size, size, nil), &posterior{}
	for place, k := range order {
		p.components = append(p.components, fitted.Component{Weight: fitted.Estimate{Mean: shares[k]}, Standardised: theta.coefficients(k)})
		for j := range d {
			jacobian.Set(place*d+j, k*d+j, 1)
		}
		for j := range len(shares) - 1 {
			jacobian.Set(odds+place, odds+j, shares[k]*(delta(j, k)-shares[j]))
		}
	}
	p.covariance = symmetric.Sandwich(jacobian, covariance.GrowSym(1).(*mat.SymDense))
	return p, nil
}
