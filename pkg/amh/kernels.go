package amh

// This file holds the three proposals. Each fills c.proposal and returns the log
// of the Metropolis-Hastings ratio.

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// usualStep suits a normal target whose covariance is known. For the walk it is
// from Roberts, Gelman and Gilks (1997); leapfrog error grows as the fourth root of d.
func usualStep(kernel Kernel, d int) float64 {
	switch kernel {
	case Walk:
		return 2.38 / math.Sqrt(float64(d))
	case Hamiltonian:
		return 1.2 / math.Pow(float64(d), 0.25)
	default:
		return 1
	}
}

func (c *Chain) normals(dst []float64) []float64 {
	for i := range dst {
		dst[i] = c.rng.NormFloat64()
	}
	return dst
}

func (c *Chain) between(low, high float64) float64 { return low + (high-low)*c.rng.Float64() }

func (c *Chain) proposeWalk() float64 {
	floats.AddScaledTo(c.proposal.x, c.current.x, c.stats.Step, c.frame.color(c.normals(c.u)))
	c.evaluate(&c.proposal)
	return c.proposal.logProb - c.current.logProb
}

// freedom gives the Independence kernel's t tails that cover a skewed target. In many dimensions those cost
// acceptance, as a t's radius varies more than a normal's; at 8d the log ratios' sd from that is under 0.1.
func freedom(d float64) float64 { return max(8, d*min(d/2, 8)) }

func (c *Chain) proposeIndependently() float64 {
	if len(c.ahead) == 0 {
		c.drawAhead()
	}
	next := c.ahead[0]
	c.ahead, c.proposal.x, c.proposal.logProb, c.proposal.radius = c.ahead[1:], next.x, next.logProb, next.radius
	d, step := float64(len(c.u)), c.stats.Step
	logWeight := func(s state) float64 { return s.logProb + (freedom(d)+d)/2*math.Log1p(s.radius/(step*step*freedom(d))) }
	return logWeight(c.proposal) - logWeight(c.current)
}

// together is how many proposals Target.LogProbs is given.
const together = 32

func (c *Chain) drawAhead() {
	xs, nu := make([][]float64, together), freedom(float64(len(c.u)))
	if c.target.LogProbs == nil {
		xs = xs[:1]
	}
	c.ahead = make([]state, len(xs))
	for k := range xs {
		floats.Scale(c.stats.Step*math.Sqrt(nu/distuv.ChiSquared{K: nu, Src: c.rng}.Rand()), c.normals(c.u))
		radius := vec.Dot(c.u, c.u)
		xs[k] = floats.AddTo(make([]float64, len(c.u)), c.frame.center, c.frame.color(c.u))
		c.ahead[k] = state{x: xs[k], radius: radius}
	}
	if c.target.LogProbs == nil {
		c.evaluate(&c.ahead[0])
		return
	}
	for k, logProb := range c.target.LogProbs(xs) {
		c.ahead[k].logProb = logProb
		c.count(&c.ahead[k])
	}
}

const (
	// pathLength is about a quarter of a normal target's period, after which the
	// position is independent of where it began.
	pathLength    = 1.6
	mostLeapfrogs = 128
)

// proposeHamiltonian jitters both the path and the step, which breaks cycles and lets
// the chain into narrow places. A path that meets a wall is rejected.
func (c *Chain) proposeHamiltonian() float64 {
	step := c.stats.Step * c.between(0.5, 1.3)
	leapfrogs := max(1, min(math.Round(pathLength*c.between(0.5, 1.5)/step), mostLeapfrogs))
	momentum, at := c.normals(c.u), &c.proposal
	before := c.current.logProb - floats.Dot(momentum, momentum)/2
	copy(at.x, c.current.x)
	force := c.frame.whitenGradient(c.v, c.current.grad)
	for range int(leapfrogs) {
		floats.AddScaled(momentum, step/2, force)
		copy(c.v, momentum)
		floats.AddScaled(at.x, step, c.frame.color(c.v))
		if !vec.IsFinite(floats.Sum(at.x)) {
			return math.Inf(-1)
		}
		if c.evaluate(at); math.IsInf(at.logProb, -1) {
			return math.Inf(-1)
		}
		force = c.frame.whitenGradient(c.v, at.grad)
		floats.AddScaled(momentum, step/2, force)
	}
	return at.logProb - floats.Dot(momentum, momentum)/2 - before
}
