package multilevel

// This file holds a chain, and its Hamiltonian move (Neal 2011).

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// state is a point, with the likelihood there. The Gibbs moves change only the point.
type state struct {
	natural, score []float64 // the parameters, and the log-likelihood's derivatives by them
	logLikelihood  float64
}

type chain struct {
	*model
	rng         *rand.Rand
	env         parallel.Env
	metric      *metric
	frames      []*frame
	traffic     traffic
	here, there state

	standard, grad, momentum []float64
	led, moved               []float64 // working space for the globals
	force                    []float64 // on the globals, where the last path began
	gibbs                    gibbs

	passes   int
	accepted float64
}

func newChain(m *model, rng *rand.Rand, env parallel.Env) *chain {
	whole, globals := func() []float64 { return make([]float64, m.dim) }, func() []float64 { return make([]float64, m.globals) }
	c := &chain{
		model: m, rng: rng, env: env, traffic: traffic{blocks: m.blocks},
		here: state{natural: whole(), score: whole()}, there: state{natural: whole(), score: whole()},
		standard: whole(), grad: whole(), momentum: whole(), led: globals(), moved: globals(), force: globals(),
	}
	for _, b := range m.blocks {
		c.frames = append(c.frames, newFrame(b))
	}
	return c
}

func (c *chain) use(metric *metric) {
	c.metric = metric
	for i, f := range c.frames {
		f.parabola = metric.parabolas[i]
	}
}

// evaluate passes over the rows. Unless whole is set, it finds only the score and whether the likelihood is positive.
func (c *chain) evaluate(s *state, whole bool) {
	c.passes++
	clear(s.score)
	c.traffic.effects, c.traffic.sums = s.natural, s.score
	if phi, byPhi := s.natural[:c.fixed], s.score[:c.fixed]; whole {
		s.logLikelihood = c.pooled.LogLikelihood(phi, byPhi, &c.traffic)
	} else if s.logLikelihood = 0; !c.pooled.Score(phi, byPhi, &c.traffic) {
		s.logLikelihood = math.Inf(-1)
	}
}

// standardise puts the standard coordinates at c.here.
func (c *chain) standardise() {
	copy(c.standard[:c.globals], c.here.natural)
	for _, f := range c.frames {
		f.moveTo(c.standard)
		f.standardise(c.standard, c.here.natural)
	}
}

// visit puts c.there at the standard coordinates.
func (c *chain) visit(whole bool) {
	copy(c.there.natural[:c.globals], c.standard)
	for _, f := range c.frames {
		f.moveTo(c.standard)
		f.restore(c.there.natural, c.standard)
	}
	c.evaluate(&c.there, whole)
}

// logDensity is that of the standard coordinates, which must stand for s.
func (c *chain) logDensity(s *state) float64 {
	value := s.logLikelihood + c.pooled.LogPrior(s.natural[:c.fixed], nil)
	for _, f := range c.frames {
		value += f.logPrior(s.natural)
	}
	return value
}

// differentiate sets c.grad to the derivatives of logDensity, and reports whether they are finite.
func (c *chain) differentiate(s *state) bool {
	c.pooled.LogPrior(s.natural[:c.fixed], c.grad[:c.fixed])
	floats.Add(c.grad[:c.fixed], s.score[:c.fixed])
	for _, f := range c.frames {
		f.differentiate(c.grad, c.standard, s.natural, s.score)
	}
	// Every effect's derivative is in that of its spread.
	return vec.IsFinite(s.logLikelihood + floats.Sum(c.grad[:c.globals]))
}

// kick adds size times the force to the momentum, and leaves the force on the globals in c.led. It overwrites c.grad.
func (c *chain) kick(size float64) {
	g, metric := c.globals, c.metric
	copy(c.led, c.grad)
	for n, k := range metric.leaders {
		c.led[k] += vec.Dot(metric.following.At(n), c.grad[g:])
	}
	for k, force := range c.led {
		floats.AddScaled(c.momentum[:g], size*force, metric.root.RawRowView(k))
	}
	for _, t := range metric.ties {
		force := 0.0
		for i, j := range t.followers {
			force += t.weights[i] * c.grad[j]
		}
		c.momentum[t.leader] += size * force
	}
	vec.Mul(c.grad[g:], c.grad[g:], metric.widths[g:])
	vec.AddScaled(c.momentum[g:], c.grad[g:], size)
}

// drift moves the standard coordinates by size times the velocity. It overwrites c.grad.
func (c *chain) drift(size float64) {
	g, metric := c.globals, c.metric
	for k := range g {
		c.moved[k] = vec.Dot(metric.root.RawRowView(k), c.momentum)
	}
	floats.AddScaled(c.standard[:g], size, c.moved)
	for n, k := range metric.leaders {
		c.led[n] = c.moved[k]
	}
	velocity := c.grad
	vec.Linear(velocity[g:], metric.following.Data, c.led[:len(metric.leaders)], 0)
	vec.AddProduct(velocity[g:], c.momentum[g:], metric.widths[g:])
	for _, t := range metric.ties {
		by, weights := c.momentum[t.leader], t.weights[:len(t.followers)]
		for i, j := range t.followers {
			velocity[j] += by * weights[i]
		}
	}
	vec.AddScaled(c.standard[g:], velocity[g:], size)
}

func (c *chain) drawMomentum() {
	for i := range c.momentum {
		c.momentum[i] = c.rng.NormFloat64()
	}
}

// travel proposes the end of a path, and returns the chance that it had of being accepted.
//
// Drifts of sin ε between kicks of tan(ε/2) are three shears that turn a standard normal's phase space
// by exactly ε. So the energy changes only as far as the posterior departs from one, unlike under leapfrog.
func (c *chain) travel(step float64, steps int) (chance float64) {
	c.drawMomentum()
	c.standardise()
	before := c.logDensity(&c.here) - vec.Dot(c.momentum, c.momentum)/2
	if !c.differentiate(&c.here) {
		return 0
	}
	half, drift := math.Tan(step/2), math.Sin(step)
	c.kick(half)
	copy(c.force, c.led)
	for left := steps - 1; left >= 0; left-- {
		c.drift(drift)
		if c.visit(left == 0); !c.differentiate(&c.there) || c.env.Err() != nil {
			return 0
		}
		c.kick(half * float64(1+min(left, 1)))
	}
	gain := c.logDensity(&c.there) - vec.Dot(c.momentum, c.momentum)/2 - before
	if !vec.IsFinite(gain) {
		return 0
	}
	if -c.rng.ExpFloat64() < gain {
		c.here, c.there = c.there, c.here
	}
	return math.Exp(min(gain, 0))
}

// pace is the longest step, and the length of a typical path. Both are angles: a path of π/2 gives a standard normal a fresh draw.
type pace struct{ step, length float64 }

const (
	mostSteps, shortestPath = 200, 1.75
	// carefulShare of the paths take a third of the step, to get in and out of tails that are too steep for the others.
	carefulShare = 1. / 16
)

// sweep returns the chance that its path had.
func (c *chain) sweep(p pace) float64 {
	length := shortestPath + 2*(p.length-shortestPath)*c.rng.Float64()
	if c.rng.Float64() < carefulShare {
		p.step /= 3
	}
	steps := min(int(math.Ceil(length/p.step)), mostSteps)
	chance := c.travel(min(length/float64(steps), p.step), steps)
	c.shuffle(steps)
	return chance
}
