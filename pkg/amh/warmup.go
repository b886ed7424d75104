package amh

// This file holds the warm-up: the choice of kernel, the step size, and the
// windows after which the frame is estimated again.

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// DefaultWarmUp is enough for the Auto, Independence and Hamiltonian kernels, from
// a start near the mode. A random walk needs about d times as long.
func DefaultWarmUp(d int) int { return 400 + 3*d }

const (
	firstWindow = 50
	lastWindow  = 100 // tunes the step alone
	trialSteps  = 100

	goodIndependence = 0.7 // acceptance at which Auto keeps the independence kernel
)

// goodStep is a leapfrog step at which a path takes two or three evaluations, or about as few
// as on a normal target. More windows could not save what they would cost.
func goodStep(d int) float64 { return min(0.6, 1.2*usualStep(Hamiltonian, d)) }

// Acceptance rates to aim for. The walk's is from Roberts, Gelman and Gilks (1997).
const (
	walkAcceptance        = 0.234
	hamiltonianAcceptance = 0.8
)

type warmUp struct {
	left       int     // steps
	scale      float64 // below 1, shrinks the windows to fit a short warm-up
	fixedShape bool
	firstStep  float64

	length, taken, accepted int // of this window
	windows                 int // finished
	chances                 float64
	positions, gradients    []float64 // whitened, by rows
	tuner                   stepTuner
}

func (c *Chain) beginWarmUp(s Settings) {
	w := &warmUp{left: s.WarmUp, fixedShape: s.FixedShape, firstStep: s.Step}
	w.scale = min(1, float64(s.WarmUp)/float64(DefaultWarmUp(len(c.u))))
	c.warmUp = w
	switch trial := min(trialSteps, s.WarmUp/3); {
	case s.Kernel != Auto:
		c.settleOn(s.Kernel)
	case trial < 10:
		c.settleOn(c.fallback())
	default:
		c.use(Auto, 0)
		w.open(trial)
	}
}

func (c *Chain) fallback() Kernel {
	if c.target.Gradient == nil {
		return Walk
	}
	return Hamiltonian
}

func (c *Chain) settleOn(kernel Kernel) {
	w := c.warmUp
	c.use(kernel, w.firstStep)
	w.openNext(w.scaled(firstWindow))
	if w.left == 0 {
		c.warmUp = nil
	}
}

func (w *warmUp) scaled(steps int) int { return max(10, int(w.scale*float64(steps))) }

func (w *warmUp) open(length int) {
	w.length, w.taken, w.accepted, w.chances = length, 0, 0, 0
	w.positions, w.gradients, w.tuner = w.positions[:0], w.gradients[:0], stepTuner{}
}

// openNext opens a window of the given length. It stretches that window if there
// is no room for a longer one after it, and leaves room for the last.
func (w *warmUp) openNext(length int) {
	switch room := w.left - w.scaled(lastWindow); {
	case w.fixedShape || room < length:
		w.open(w.left)
	case room < 3*length:
		w.open(room)
	default:
		w.open(length)
	}
}

func (c *Chain) adapt(chance float64, accepted bool) {
	w := c.warmUp
	w.left, w.taken, w.chances = w.left-1, w.taken+1, w.chances+chance
	indicator := 0.0
	if accepted {
		w.accepted, indicator = w.accepted+1, 1
	}
	switch c.stats.Kernel {
	case Auto:
		c.judgeTrial()
		return
	case Walk:
		c.stats.Step = w.tuner.next(c.stats.Step, indicator-walkAcceptance, w.taken, w.length)
	case Hamiltonian:
		c.stats.Step = w.tuner.next(c.stats.Step, chance-hamiltonianAcceptance, w.taken, w.length)
		w.gradients = append(w.gradients, c.frame.whitenGradient(c.v, c.current.grad)...)
	case Independence:
	}
	w.positions = append(w.positions, c.frame.whiten(c.v, c.current.x)...)
	switch {
	case w.left == 0:
		c.warmUp = nil
	case w.taken == w.length:
		c.closeWindow()
	}
}

func (c *Chain) judgeTrial() {
	w := c.warmUp
	rate := w.chances / float64(w.taken)
	hopeless := rate < goodIndependence-1/math.Sqrt(float64(w.taken)) // by at least two standard errors
	switch {
	case w.taken == w.length && rate >= goodIndependence:
		c.stats.Kernel, c.warmUp = Independence, nil
	case w.taken == w.length || hopeless:
		c.settleOn(c.fallback())
	}
}

// closeWindow estimates the frame again. Each estimate is blended with the one
// before, which counts for more when the window holds few distinct draws.
func (c *Chain) closeWindow() {
	w, d := c.warmUp, len(c.u)
	positions, distinct := mat.NewDense(w.taken, d, w.positions), float64(w.accepted)
	switch c.stats.Kernel {
	case Hamiltonian:
		weight := distinct / (distinct + 1)
		if metric, ok := matchGradients(blend(positions, weight, 1), blend(mat.NewDense(w.taken, d, w.gradients), weight, 1)); ok {
			c.frame.reshape(metric)
		}
	case Walk:
		usual := usualStep(Walk, d)
		stretch := c.stats.Step / usual
		c.frame.reshape(blend(positions, distinct/(distinct+float64(d*d)), stretch*stretch))
		c.stats.Step = usual
	default:
		weight := distinct / (distinct + float64(d*d))
		clear(c.v)
		for i := range w.taken {
			floats.AddScaled(c.v, weight/float64(w.taken), positions.RawRowView(i))
		}
		floats.Add(c.frame.center, c.frame.color(c.v))
		c.frame.reshape(blend(positions, weight, 1))
		c.reframed()
	}
	if w.windows++; c.stats.Kernel == Hamiltonian && w.windows >= 2 && c.stats.Step >= goodStep(d) {
		w.left = min(w.left, w.scaled(lastWindow)/2)
	}
	w.openNext(2 * w.length)
}

// stepTuner is a Robbins-Monro search on the log of the step. Its gain falls only
// when the error changes sign (Kesten's rule), so a step that is far off is soon mended.
type stepTuner struct {
	turns, lastError float64
	logSum, count    float64
}

// next returns the step to use after the taken-th of a window's steps. The window
// ends on the geometric mean over its second half.
func (t *stepTuner) next(step, acceptanceError float64, taken, length int) float64 {
	if acceptanceError*t.lastError < 0 {
		t.turns++
	}
	t.lastError = acceptanceError
	step *= math.Exp(acceptanceError / math.Pow(t.turns+2, 0.7))
	step = min(max(step, 1e-100), 1e100)
	if 2*taken > length {
		t.logSum, t.count = t.logSum+math.Log(step), t.count+1
	}
	if taken == length {
		return math.Exp(t.logSum / t.count)
	}
	return step
}
