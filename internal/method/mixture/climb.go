package mixture

// This file climbs to a mode, one evaluation at a time, so that an evaluation can be a round.
//
// The steps are Fisher scoring, which is safe far from the mode, but converges only
// linearly when the model is wrong. So each step uses the expected or the observed
// information, whichever foretold the last step's gain better, and is damped to stay
// within a radius that follows the steps' success.

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const (
	// widestStep is the most that a step may move any parameter.
	widestStep = 2
	// closeEnough, in posterior sds, ends a climb. The step that is then taken leaves far less.
	closeEnough = 0.05
	// A climb that runs out of passes has converged if it has less than tolerable left to go,
	// or if it is closing so fast that its last step should leave less than residue.
	tolerable, residue = 0.25, 0.1
)

type climb struct {
	next Theta  // where to evaluate; in the end, the estimate
	best *point // nil before the first evaluation

	step   []float64 // from best to next
	radius float64
	newton bool
	// distance is from best to the mode, in posterior sds. It is infinite unless best has a
	// positive definite observed information. roughDistance uses the expected one.
	distance, roughDistance float64
	contraction             float64 // distance over what it was a step earlier, or 1 if that is unknown
	trace                   []float64
	evaluations             int
}

func newClimb(start Theta) *climb {
	return &climb{next: start, radius: widestStep, distance: math.Inf(1), roughDistance: math.Inf(1)}
}

func (c *climb) done() bool { return c.distance < closeEnough }

// converged takes the next step to contract as the last did, though Newton's method does better.
func (c *climb) converged() bool {
	return c.distance < tolerable || c.distance < 1 && c.distance*c.contraction < residue
}

// advance takes the log posterior at next, and moves next.
func (c *climb) advance(p point) {
	c.evaluations++
	gain, length := math.Inf(1), floats.Norm(c.step, math.Inf(1))
	if b := c.best; b != nil {
		if gain = p.value - b.value; b.observed != nil {
			c.newton = math.Abs(gain-b.gain(b.observed, c.step)) < math.Abs(gain-b.gain(b.expected, c.step))
		}
	}
	if gain >= -1e-13*math.Abs(p.value) {
		c.best, c.trace, c.radius = &p, append(c.trace, p.value), min(max(c.radius, 2*length), widestStep)
		c.measure()
	} else {
		c.radius, c.contraction = length/3, 1
	}
	c.step = c.dampedStep()
	c.next = Theta{p.theta.Components, floats.AddTo(make([]float64, len(c.step)), c.best.theta.Values, c.step)}
}

func (c *climb) measure() {
	b, before := c.best, c.distance
	c.distance, c.roughDistance, c.contraction = math.Inf(1), math.Inf(1), 1
	if step, ok := b.solve(b.expected, 0); ok {
		c.roughDistance = math.Sqrt(math.Abs(floats.Dot(step, b.gradient)))
	}
	if b.observed == nil {
		return
	}
	if step, ok := b.solve(b.observed, 0); ok {
		c.distance = math.Sqrt(math.Abs(floats.Dot(step, b.gradient)))
		if c.distance < before && !math.IsInf(before, 1) {
			c.contraction = c.distance / before
		}
	}
}

// dampedStep is Levenberg and Marquardt's: it adds to the information's diagonal until the step fits the radius.
func (c *climb) dampedStep() []float64 {
	information := c.best.expected
	if c.best.observed != nil && (c.newton || c.converged()) {
		information = c.best.observed
	}
	for damping := 0.0; damping < 1e30; damping = max(3*damping, 0.01) {
		if step, ok := c.best.solve(information, damping); ok && floats.Norm(step, math.Inf(1)) <= c.radius {
			return step
		}
	}
	return make([]float64, len(c.best.gradient))
}

// estimate is the last step's end if that is a safe one to take unchecked, and otherwise the best point seen.
func (c *climb) estimate() Theta {
	if c.converged() {
		return c.next
	}
	return c.best.theta
}
