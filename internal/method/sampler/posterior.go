// Package sampler runs the chains of package amh on a model of package gevmodel.
package sampler

// This file chooses the coordinates and the starting point.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/model/thin"
	"github.com/gevreg/gevreg/internal/numeric/newton"
	"github.com/gevreg/gevreg/internal/numeric/symmetric"
	"github.com/gevreg/gevreg/pkg/amh"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// ErrCollinear says that the covariance at the mode cannot be factored.
func ErrCollinear() error {
	return notice.New(NearlyCollinear, "the predictors are too close to collinear to fit; remove one of a near-identical pair")
}

// Posterior is a density in the coordinates in which it is sampled.
type Posterior struct {
	Density newton.Func
	// Densities is Density at several positions. The paper's walk has none.
	Densities func(positions [][]float64) []float64
	// Straight, unless it is nil, gives the coordinates in which Start runs the chains.
	Straight *thin.Straight
	// Theta converts a position to the model's θ.
	Theta func(position []float64) []float64
	// Center and Covariance are the normal approximation. The paper's walk has none.
	Center     []float64
	Covariance *mat.SymDense
	// Zero is the position at which every parameter is 0.
	Zero []float64
	// Shape is ξ at the centre.
	Shape   float64
	Options fitted.Sampler
	Modes   []gevmodel.Mode
}

// Prepare finds the mode on all of the model's workers. Each of the given number
// of chains then evaluates the density on its share of them.
func Prepare(config gevmodel.Config, rows []*gevmodel.Rows, options fitted.Sampler, chains int) (*Posterior, error) {
	model, err := gevmodel.New(config, rows...)
	if err != nil {
		return nil, err
	}
	p := &Posterior{Options: options, Zero: make([]float64, model.Dim())}
	if options.Step == 0 || !options.FromZero {
		if p.Modes, err = model.Modes(); err != nil {
			return nil, err
		}
	}
	model = model.WithWorkers((config.Workers + chains - 1) / chains)
	if options.Step > 0 {
		p.useRawCoordinates(config, model)
		return p, nil
	}
	anchored := model.At(p.Modes[0].Anchor)
	p.Density, p.Theta, p.Zero = anchored.LogPosterior, anchored.Theta, anchored.Phi(p.Zero)
	p.Center, p.Covariance, p.Shape = p.Modes[0].Phi, p.Modes[0].Covariance, model.Shape(p.Modes[0].Theta)
	p.Densities = anchored.LogPosteriors
	p.Straight = thin.Find(thin.Factors(config.Prior.Center, rows...), model, p.Modes[0].Anchor, p.Center, nil).Straight(config.Precisions())
	return p, nil
}

// useRawCoordinates samples (β₀, β, ξ), as the paper does. Only a walk uses them, so there is no gradient.
func (p *Posterior) useRawCoordinates(config gevmodel.Config, model *gevmodel.Model) {
	p.Theta = func(raw []float64) []float64 {
		theta := slices.Clone(raw)
		theta[0] += raw[0] - config.Intercept(raw)
		return theta
	}
	p.Density = func(raw, _ []float64, _ *mat.SymDense) float64 { return model.LogPosterior(p.Theta(raw), nil, nil) }
	if p.Modes != nil {
		p.Center = slices.Clone(p.Modes[0].Theta)
		p.Center[0] = config.Intercept(p.Center)
	}
}

// NewChain starts a chain from zero if asked, and otherwise at a draw from the
// normal approximation, so that R-hat compares chains that began apart.
func (p *Posterior) NewChain(from seed.Seed, warmUp int) (*amh.Chain, error) {
	settings := amh.Settings{
		Kernel: p.Options.Kernel, Start: p.Center, Center: p.Center, Covariance: p.Covariance,
		WarmUp: warmUp, Step: p.Options.Step, FixedShape: p.Options.Step > 0, Rand: from.Rand(),
	}
	target := amh.Target{
		LogProb:  func(x []float64) float64 { return p.Density(x, nil, nil) },
		Gradient: func(x, grad []float64) float64 { return p.Density(x, grad, nil) },
		LogProbs: p.Densities,
	}
	if p.Options.FromZero {
		if settings.Start = p.Zero; math.IsInf(target.LogProb(p.Zero), -1) {
			return nil, notice.New(ImpossibleStart, "some rows are impossible when every parameter is 0")
		}
	} else if p.Covariance != nil {
		root, ok := symmetric.Root(p.Covariance)
		if !ok {
			return nil, ErrCollinear()
		}
		settings.Start = p.scatter(symmetric.Normal(root, settings.Rand))
	}
	return amh.New(target, settings)
}

// scatter moves from the centre by a shift, halved until the density there is as
// high as at a typical draw. A wall can make the approximation far too wide.
func (p *Posterior) scatter(shift []float64) []float64 {
	floor := p.Density(p.Center, nil, nil) - float64(len(shift)) - 5
	start := make([]float64, len(shift))
	for size := 1.0; size > 1e-3; size /= 2 {
		if p.Density(floats.AddScaledTo(start, p.Center, size, shift), nil, nil) > floor {
			return start
		}
	}
	return p.Center
}

// BurnIn is the number of a chain's first iterations that are dropped, round((1 − α)G).
func BurnIn(iterations int, keep float64) int {
	return int(math.Round((1 - keep) * float64(iterations)))
}

// Describe summarises how a chain ran.
func Describe(chain *amh.Chain) fitted.Chain {
	s := chain.Stats()
	return fitted.Chain{Kernel: s.Kernel, Step: s.Step, Acceptance: float64(s.Accepted) / float64(max(s.Proposed, 1)), Evaluations: s.Evaluations}
}
