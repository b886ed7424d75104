package multilevel

// This file brings the chains to the posterior, and tunes them together.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// run is a set of chains that share a metric and a pace.
type run struct {
	*model
	settings Settings
	env      parallel.Env
	chains   []*chain
	pace     pace
	warmed   int // sweeps by each chain
}

// climb takes the first chain from the mode without effects to near the mode with them, at the first sds.
func (r *run) climb(s *stretch) (mt *metric, err error) {
	const mostClimbs, mostHalvings = 12, 30
	c := r.chains[0]
	copy(c.here.natural, r.start)
	c.evaluate(&c.here, true)
	s.record(c)
	for _, b := range r.blocks {
		b.chart(s.parabola(b).w, b.spread(c.here.natural))
	}
	for climbs, gain := 0, math.Inf(1); ; climbs++ {
		s.reset()
		s.record(c)
		if mt, err = newMetric(r.model, s, false, r.env); err != nil {
			return nil, err
		}
		if c.use(mt); climbs == mostClimbs || gain < float64(r.dim)/10 || r.env.Err() != nil {
			return mt, r.env.Err()
		}
		c.standardise()
		before := c.logDensity(&c.here)
		c.differentiate(&c.here)
		clear(c.momentum)
		c.kick(1)
		clear(c.momentum[len(r.config.Prior.SD):r.globals]) // which holds ξ and the spreads
		gain = c.advance(before, mostHalvings) - before
	}
}

// advance drifts by the momentum, halved until the density is above a floor, and returns the density where it ends.
func (c *chain) advance(floor float64, mostHalvings int) float64 {
	for halving := range mostHalvings {
		c.standardise()
		c.drift(math.Ldexp(1, -halving))
		c.visit(true)
		if value := c.logDensity(&c.there); value > floor && c.differentiate(&c.there) {
			c.here, c.there = c.there, c.here
			return value
		}
	}
	return floor
}

// scatter starts a chain apart from the others, so that R-hat can tell whether they have forgotten their starts.
func (c *chain) scatter() {
	const apart, mostHalvings = 0.5, 10
	for _, b := range c.blocks {
		for k := range b.spread(c.here.natural) {
			b.spread(c.here.natural)[k] += apart * (2*c.rng.Float64() - 1)
		}
	}
	c.drawMomentum()
	c.standardise()
	c.advance(c.logDensity(&c.here)-2*float64(c.dim)-5, mostHalvings)
}

// windows are the sweeps between changes of the metric. The effects follow the globals after the first few.
var windows = []int{4, 4, 6, 10, 20}

const (
	unledWindows = 2
	lastWindow   = 15 // tunes only the step
	mostRepeats  = 12 // of a window, while the chains still drift

	wantedChance = 0.8
	longestStep  = 1.0
	// Paths past π/2 overshoot, which suits means and harms tails. They grow only if some global turns by less than wantedAngle.
	usualLength, longestPath, wantedAngle = 2.1, 6, 1.2
)

// warmUp sets the chains up. A small problem gets longer windows, as it can afford them and its posterior is further from normal.
func (r *run) warmUp() error {
	var stretches []*stretch
	for i := range r.settings.Chains {
		r.chains, stretches = append(r.chains, newChain(r.model, r.settings.Seed.Branch(i).Rand(), r.env)), append(stretches, newStretch(r.model))
	}
	mt, err := r.climb(stretches[0])
	if err != nil {
		return err
	}
	for _, c := range slices.Backward(r.chains) {
		c.use(mt)
		copy(c.here.natural, r.chains[0].here.natural)
		c.evaluate(&c.here, true)
		c.scatter()
	}
	r.pace = pace{step: 0.25, length: shortestPath}
	scale := min(max(20_000/max(r.rows, 1), 1), 4)
	var before []float64
	count := r.env.Progress.Counter("Warming up", len(windows)+1)
	for w, repeats := 0, 0; w < len(windows); w++ {
		if err := r.tune(scale*windows[w], stretches); err != nil {
			return err
		}
		if w > unledWindows {
			r.lengthen(stretches)
		}
		mean := average(stretches)
		if w == len(windows)-2 && repeats < mostRepeats && drifted(before, mean.globals) {
			w, repeats = w-1, repeats+1
		} else {
			count(1)
		}
		r.reanchor(mean)
		if mt, err = newMetric(r.model, mean, w >= unledWindows, r.env); err != nil {
			return err
		}
		for _, c := range r.chains {
			c.use(mt)
		}
		before = slices.Clone(mean.natural[:r.globals])
		if w >= unledWindows {
			r.pace.length = max(r.pace.length, usualLength)
		}
	}
	return r.tune(scale*lastWindow, nil)
}

// reanchor keeps the GEV link's anchor among the rows that are informative, as ξ moves.
func (r *run) reanchor(mean *stretch) {
	if !r.config.HasWalls() {
		return
	}
	pooled, points := r.pooled.Reanchored(mean.information), [][]float64{mean.natural}
	for _, c := range r.chains {
		points = append(points, c.here.natural)
	}
	moved := diagnose.Draws{points}.Map(func(v []float64) []float64 { return pooled.Phi(r.pooled.Theta(v[:r.fixed])) })[0]
	if !vec.AllFinite(slices.Concat(moved...)) {
		return
	}
	for i, phi := range moved {
		copy(points[i], phi)
	}
	r.pooled = pooled
	for _, c := range r.chains {
		c.evaluate(&c.here, true)
	}
}

// lengthen suits the paths to the slowest of the globals that can be slow. A normal
// that turns by an angle in each accepted path has the angle's cosine as its autocorrelation.
func (r *run) lengthen(stretches []*stretch) {
	slowest := 2.0
	for k := range r.globals {
		if k > 0 && k < r.fixed-1 {
			continue
		}
		var all []float64
		jumps, count := 0.0, 0.0
		for _, s := range stretches {
			chain := diagnose.Draws{s.globals}.Parameter(k)[0]
			all, jumps, count = append(all, chain...), jumps+math.Pow(floats.Distance(chain[1:], chain[:len(chain)-1], 2), 2), count+float64(len(chain)-1)
		}
		if gap := jumps / count / (2 * stat.Variance(all, nil)) / wantedChance; gap < slowest {
			slowest = gap
		}
	}
	angle := math.Acos(1 - slowest)
	r.pace.length = min(max(r.pace.length*min(wantedAngle/angle, 2), usualLength), longestPath)
}

// drifted reports whether the draws of some global have left its earlier mean behind.
func drifted(before []float64, globals [][]float64) bool {
	for k, earlier := range before {
		if mean, sd := stat.MeanStdDev(diagnose.Draws{globals}.Parameter(k)[0], nil); math.Abs(mean-earlier) > 2*sd {
			return true
		}
	}
	return false
}

// tune sweeps the chains in step, and moves their step towards the wanted chance (Robbins and Monro 1951).
func (r *run) tune(sweeps int, stretches []*stretch) error {
	for _, s := range stretches {
		s.reset()
	}
	chances, logSteps := make([]float64, len(r.chains)), make([]float64, sweeps)
	for i := range sweeps {
		if err := r.env.For(len(r.chains), func(c int) error {
			if chances[c] = r.chains[c].sweep(r.pace); stretches != nil && i >= sweeps/4 {
				stretches[c].record(r.chains[c])
			}
			return nil
		}); err != nil {
			return err
		}
		miss := floats.Sum(chances)/float64(len(chances)) - wantedChance
		r.pace.step = min(r.pace.step*math.Exp(1.2*miss/math.Sqrt(float64(1+i))), longestStep)
		logSteps[i] = math.Log(r.pace.step)
	}
	r.warmed += sweeps
	r.pace.step = math.Exp(vec.Sum(logSteps[sweeps/2:]) / float64(sweeps-sweeps/2))
	return r.env.Err()
}
