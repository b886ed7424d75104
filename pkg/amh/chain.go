package amh

// This file holds a chain's state, and takes its steps.

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// state is a position, with what is known there.
type state struct {
	x, grad []float64 // grad is kept only under the Hamiltonian kernel
	logProb float64
	// radius is the squared length of x in whitened coordinates. It is kept only under the Independence kernel.
	radius float64
}

// Chain is one Markov chain. It is not safe for concurrent use.
type Chain struct {
	target            Target
	rng               *rand.Rand
	current, proposal state
	ahead             []state // independent proposals that have yet to be used
	frame             frame
	warmUp            *warmUp // nil once it is over
	stats             Stats
	u, v              []float64 // working space, in whitened coordinates
	failure           error
}

// New returns a chain at settings.Start.
func New(target Target, settings Settings) (*Chain, error) {
	d := len(settings.Start)
	switch {
	case d == 0 || settings.Rand == nil || target.LogProb == nil:
		return nil, errors.New("amh: Start, Rand and LogProb are required")
	case !settings.Kernel.valid():
		return nil, fmt.Errorf("amh: unknown %v", settings.Kernel)
	case settings.Kernel == Hamiltonian && target.Gradient == nil:
		return nil, errors.New("amh: the Hamiltonian kernel needs a Gradient")
	case !(settings.Step >= 0) || settings.WarmUp < 0:
		return nil, errors.New("amh: Step and WarmUp cannot be negative")
	}
	frame, err := newFrame(settings)
	if err != nil {
		return nil, err
	}
	c := &Chain{
		target: target, rng: settings.Rand, frame: frame, u: make([]float64, d), v: make([]float64, d),
		current:  state{x: slices.Clone(settings.Start), grad: make([]float64, d)},
		proposal: state{x: make([]float64, d), grad: make([]float64, d)},
	}
	c.beginWarmUp(settings)
	if c.failure == nil && math.IsInf(c.current.logProb, -1) {
		return nil, errors.New("amh: the density is 0 at Start")
	}
	return c, c.failure
}

// use switches to a kernel, with its usual first step unless one is given.
func (c *Chain) use(kernel Kernel, step float64) {
	if step == 0 {
		step = usualStep(kernel, len(c.u))
	}
	c.stats.Kernel, c.stats.Step = kernel, step
	c.evaluate(&c.current)
	c.reframed()
}

// reframed drops what was measured in an earlier frame.
func (c *Chain) reframed() {
	u := c.frame.whiten(c.v, c.current.x)
	c.ahead, c.current.radius = nil, vec.Dot(u, u)
}

func (c *Chain) evaluate(s *state) {
	if c.stats.Kernel == Hamiltonian {
		s.logProb = c.target.Gradient(s.x, s.grad)
	} else {
		s.logProb = c.target.LogProb(s.x)
	}
	c.count(s)
}

func (c *Chain) count(s *state) {
	if c.stats.Evaluations++; !(s.logProb < math.Inf(1)) {
		c.failure = fmt.Errorf("amh: the log density is %v at %v", s.logProb, s.x)
		s.logProb = math.Inf(-1)
	}
}

// Step proposes one move, and takes it or stays. After an error the chain is unusable.
func (c *Chain) Step() error {
	var logRatio float64
	switch c.stats.Kernel {
	case Walk:
		logRatio = c.proposeWalk()
	case Hamiltonian:
		logRatio = c.proposeHamiltonian()
	case Independence, Auto:
		logRatio = c.proposeIndependently()
	}
	chance := 0.0
	if !math.IsNaN(logRatio) {
		chance = math.Exp(min(logRatio, 0))
	}
	accepted := c.rng.Float64() < chance
	if accepted {
		c.current, c.proposal = c.proposal, c.current
	}
	if c.warmUp != nil {
		c.adapt(chance, accepted)
		return c.failure
	}
	c.stats.Proposed++
	if accepted {
		c.stats.Accepted++
	}
	return c.failure
}

// Position returns a copy of the current position.
func (c *Chain) Position() []float64 { return slices.Clone(c.current.x) }

// LogProb returns the log density at the current position.
func (c *Chain) LogProb() float64 { return c.current.logProb }

// Adapting reports whether the warm-up is still going on. Its positions are not draws from the target.
func (c *Chain) Adapting() bool { return c.warmUp != nil }

// Stats returns the counters so far.
func (c *Chain) Stats() Stats { return c.stats }
