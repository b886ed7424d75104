package vbmix

// This file climbs the lower bound, extrapolating by SQUAREM (Varadhan and Roland 2008).

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// point is a state, its bound, and the state that one pass makes of it.
type point struct {
	at, next state
	bound    float64
}

// reachFactor is the first limit on an extrapolation's length, and the factor by which the limit grows and shrinks.
const reachFactor = 4

type ascent struct {
	*problem
	run   Run
	here  point
	reach float64
}

func (p *problem) ascend(start state) (Run, error) {
	a := &ascent{problem: p, run: Run{Passes: -1}, reach: reachFactor} // the first pass only measures the start
	err := a.moveTo(start)
	// Two calm cycles in a row are needed, as a short extrapolation gains little wherever it is.
	for calm := 0; err == nil && p.Context.Err() == nil && !a.run.Converged && a.run.Passes < p.MaxPasses; {
		before := a.here.bound
		if p.Plain || p.MaxPasses-a.run.Passes < 4 {
			err = a.moveTo(a.here.next)
		} else {
			err = a.cycle()
		}
		if calm++; !p.settled(before, a.here.bound) {
			calm = 0
		}
		a.run.Converged = calm == 2
	}
	if err != nil {
		return a.run, err
	}
	a.run.Bound = a.here.bound
	a.run.Components, err = a.here.at.export()
	return a.run, err
}

// settled allows for the rounding error of a sum over many rows.
func (p *problem) settled(before, after float64) bool {
	return math.Abs(after-before) < p.Tolerance*max(1, 1e-8*math.Abs(after))
}

func (a *ascent) measure(s state) (point, error) {
	a.run.Passes++
	bound, next, err := a.pass(s, nil)
	return point{s, next, bound}, err
}

func (a *ascent) keep(p point) { a.here, a.run.Trace = p, append(a.run.Trace, p.bound) }

func (a *ascent) moveTo(s state) error {
	p, err := a.measure(s)
	a.keep(p)
	return err
}

// cycle takes two plain steps t₀ → t₁ → t₂, tries t₀ + 2hu + h²v for u = t₁ − t₀ and
// v = t₂ − 2t₁ + t₀, falls back on t₂ if that is worse than t₁, and ends with a plain step.
func (a *ascent) cycle() error {
	t0 := a.here.at.values
	if err := a.moveTo(a.here.next); err != nil {
		return err
	}
	t1, t2 := a.here.at.values, a.here.next.values
	u, v := floats.SubTo(make([]float64, len(t0)), t1, t0), floats.SubTo(make([]float64, len(t0)), t2, t1)
	floats.Sub(v, u)
	h := min(max(floats.Norm(u, 2)/max(floats.Norm(v, 2), math.SmallestNonzeroFloat64), 1), a.reach)
	far := a.newState()
	floats.AddScaled(floats.AddScaledTo(far.values, t0, 2*h, u), h*h, v)
	if tried, err := a.try(far); err == nil && tried.bound >= a.here.bound {
		if a.keep(tried); h == a.reach {
			a.reach *= reachFactor
		}
	} else {
		a.reach = max(a.reach/reachFactor, reachFactor)
		if err := a.moveTo(a.here.next); err != nil {
			return err
		}
	}
	return a.moveTo(a.here.next)
}

// try measures an extrapolated state. It refuses one that holds far more rows than
// there are, where the bound would be a difference of huge numbers.
func (a *ascent) try(s state) (point, error) {
	if !(s.totalAlpha() < 100*(a.total+float64(a.Components))) {
		return point{}, errBreakdown
	}
	return a.measure(s)
}
