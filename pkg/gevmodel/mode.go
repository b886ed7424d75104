package gevmodel

// This file finds the posterior's peaks.

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/numeric/newton"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// Mode is a peak of the posterior, with the normal approximation there.
type Mode struct {
	Theta []float64
	// Anchor gives the coordinates of Phi and Covariance; see [Model.At].
	Anchor     Anchor
	Phi        []float64
	Covariance *mat.SymDense
	// LogEvidence is Laplace's estimate of the log of the posterior's mass round this
	// peak, up to a constant that all peaks share.
	LogEvidence float64
}

// The shapes that the scan always tries, outwards from 0. It goes on past either
// end for as long as the evidence rises.
var (
	shapesAbove = []float64{0.15, 0.35, 0.6, 0.9, 1.25, 1.65, 2.2, 3}
	shapesBelow = []float64{-0.1, -0.2, -0.35, -0.55, -0.8}
)

const (
	furthestShape = 20
	scanTolerance = 0.05 // nats
	modeTolerance = 1e-6
	mostModes     = 3
	// With manyCoefficients, a fit at a large ξ crawls along the walls, and each step is dear. It is then
	// given up if it lies far below the best, as is a rough scan's walk.
	manyCoefficients = 30
	farBelow         = 30 // nats
)

// NoMode is the code of the error that Modes and RoughMode return if they find no peak.
const NoMode notice.Code = "no-mode"

func errNoMode() error {
	return notice.New(NoMode, "gevmodel: found no parameters under which the rows are possible; check the offset and the exposure")
}

// Modes returns the posterior's peaks, the largest first. A GEV posterior can have
// several, far apart, and a sampler that starts in one sees nothing wrong. So Modes
// fits the coefficients on a grid of shapes, compares their Laplace evidence, and
// climbs from each local maximum. It then tries a few other directions of the slopes.
// At ξ = 0, and under the other links, the posterior is log-concave and has one peak.
func (m *Model) Modes() ([]Mode, error) { return m.findModes(true) }

// RoughMode returns the largest of the peaks that the grid of shapes leads to, in about half the time of Modes.
func (m *Model) RoughMode() (Mode, error) {
	modes, err := m.findModes(false)
	if err != nil {
		return Mode{}, err
	}
	return modes[0], nil
}

func (m *Model) findModes(thorough bool) (modes []Mode, err error) {
	scan := m.scanShapes(thorough)
	rival := noRival
	add := func(starts []shapeFit) {
		for _, start := range starts {
			mode, ok := m.climb(start, rival)
			if ok && !slices.ContainsFunc(modes, func(known Mode) bool { return m.coincide(known, mode) }) {
				modes, rival = append(modes, mode), max(rival, mode.LogEvidence-farBelow)
			}
		}
	}
	if add(localMaxima(scan)); modes == nil && m.stopped() == nil {
		return nil, errNoMode()
	}
	if thorough && modes != nil && m.config.HasWalls() && len(m.center) > 0 {
		add(m.otherSlopes(scan))
	}
	if err := m.stopped(); err != nil {
		return nil, err
	}
	slices.SortStableFunc(modes, func(a, b Mode) int { return cmp.Compare(b.LogEvidence, a.LogEvidence) })
	return modes, nil
}

func (m *Model) isWide() bool { return m.coefficients() >= manyCoefficients }

func (m *Model) stopped() error { return parallel.Env{Context: m.config.Context}.Err() }

// maximise finds the density undefined once the context is done, which ends every climb.
func (m *Model) maximise(f newton.Func, start []float64, tolerance, rival float64) (newton.Peak, bool) {
	if !m.isWide() {
		rival = noRival
	}
	return newton.Chase(func(x, grad []float64, hess *mat.SymDense) float64 {
		if m.stopped() != nil {
			return math.NaN()
		}
		return f(x, grad, hess)
	}, start, tolerance, rival)
}

// noRival is the evidence to beat for a climb that is wanted whatever its height.
const noRival = -math.MaxFloat64

// fitAtZero fits the coefficients at ξ = 0. It starts from no slopes and a rough intercept, which saves half of the steps.
func (m *Model) fitAtZero(tolerance float64) (shapeFit, bool) {
	var events, others float64
	for i := range m.tiles {
		if t := &m.tiles[i]; t.event {
			events += vec.Sum(t.weight)
		} else {
			others += vec.Sum(t.weight)
		}
	}
	density, start := m.withShape(0), make([]float64, m.coefficients())
	best, bestValue := 0.0, density(start, nil, nil)
	for _, share := range []float64{0.5, 1} { // of the log odds; other links, and offsets, can need less
		start[0] = share * (math.Log((events+1)/(others+1)) - m.oddsShift - m.etaShift)
		if value := density(start, nil, nil); value > bestValue {
			best, bestValue = start[0], value
		}
	}
	start[0] = best
	return m.fitShape(0, m.feasible(0, start), tolerance, noRival)
}

// scanShapes returns fits in rising order of ξ, or the one at a fixed shape.
func (m *Model) scanShapes(thorough bool) []shapeFit {
	if !m.freeXi {
		if fit, ok := m.fitFixedShape(); ok {
			return []shapeFit{fit}
		}
		return nil
	}
	cloglog, ok := m.fitAtZero(scanTolerance)
	if !ok {
		return nil
	}
	walks := make([][]shapeFit, 2)
	_ = parallel.For(2, m.config.Workers, func(i int) error { // no walk fails
		walks[i] = m.walkShapes(cloglog, [][]float64{shapesBelow, shapesAbove}[i], thorough)
		return nil
	})
	slices.Reverse(walks[0])
	return slices.Concat(walks[0], []shapeFit{cloglog}, walks[1])
}

// coincide reports whether two climbs ended within a standard deviation of ξ, and two of each slope.
func (m *Model) coincide(a, b Mode) bool {
	phi := m.At(a.Anchor).Phi(b.Theta)
	for j := 1; j < m.dim; j++ {
		gap, reach := a.Phi[j]-phi[j], 4*max(a.Covariance.At(j, j), b.Covariance.At(j, j))
		if j == m.coefficients() {
			reach = min(a.Covariance.At(j, j), b.Covariance.At(j, j))
		}
		if !(gap*gap < reach) {
			return false
		}
	}
	return true
}

// shapeFit is the best fit with ξ held fixed.
type shapeFit struct {
	xi       float64
	beta     []float64
	evidence float64 // Laplace's estimate of the log marginal posterior of ξ
	peak     newton.Peak
}

// holdingShape returns a model that shares m's rows and holds ξ fixed. The tiles fix
// the length of θ, so if m estimates ξ its place remains, idle.
func (m *Model) holdingShape(xi float64) *Model {
	fixed := *m
	fixed.freeXi, fixed.config.Xi = false, xi
	return &fixed
}

// withShape returns the log posterior of the coefficients alone.
func (m *Model) withShape(xi float64) newton.Func {
	fixed, d := m.holdingShape(xi), m.coefficients()
	whole, wholeGrad, wholeHess := make([]float64, m.dim), make([]float64, m.dim), mat.NewSymDense(m.dim, nil)
	return func(beta, grad []float64, hess *mat.SymDense) float64 {
		copy(whole, beta)
		if hess == nil {
			return fixed.LogPosterior(whole, nil, nil)
		}
		value := fixed.LogPosterior(whole, wholeGrad, wholeHess)
		copy(grad, wholeGrad)
		hess.CopySym(wholeHess.SliceSym(0, d))
		return value
	}
}

func (m *Model) fitShape(xi float64, start []float64, tolerance, rival float64) (shapeFit, bool) {
	peak, ok := m.maximise(m.withShape(xi), start, tolerance, rival)
	if !ok {
		return shapeFit{}, false
	}
	return shapeFit{xi: xi, beta: peak.X, evidence: peak.LogEvidence(), peak: peak}, true
}

// fitFixedShape reaches a fixed shape in steps from 0, as the scan would.
func (m *Model) fitFixedShape() (shapeFit, bool) {
	fit, ok := m.fitAtZero(modeTolerance)
	if m.config.Link != GEV {
		return fit, ok
	}
	target := m.config.Xi
	for _, xi := range append(slices.Concat(shapesBelow, shapesAbove), target) {
		if ok && xi/target > 0 && xi/target <= 1 {
			fit, ok = m.fitShape(xi, m.carry(fit, xi), modeTolerance, noRival)
		}
	}
	return fit, ok
}

func (m *Model) walkShapes(from shapeFit, shapes []float64, thorough bool) []shapeFit {
	var fits []shapeFit
	best := from.evidence
	for i, rising := 0, false; i < len(shapes) || rising && math.Abs(from.xi) < furthestShape; i++ {
		xi := 1.4 * from.xi
		if i < len(shapes) {
			xi = shapes[i]
		}
		fit, ok := m.fitShape(xi, m.carry(from, xi), scanTolerance, best)
		if !ok {
			break
		}
		fits, from, rising = append(fits, fit), fit, fit.evidence > from.evidence
		if best = max(best, fit.evidence); !thorough && m.isWide() && fit.evidence < best-farBelow {
			break
		}
	}
	return fits
}

// padded adds the idle place of ξ, if θ has one, to some coefficients.
func (m *Model) padded(beta []float64) []float64 { return append(slices.Clone(beta), 0)[:m.dim] }

// anchorFit returns a fit in the coordinates that suit it.
func (m *Model) anchorFit(fit shapeFit) (coordinates *Anchored, phi []float64) {
	theta := m.padded(fit.beta)
	coordinates = m.At(m.holdingShape(fit.xi).informationMean(theta))
	return coordinates, coordinates.phiAt(theta, fit.xi)
}

// carry moves a fit to another shape. It keeps the log hazard at the anchor, and
// shrinks the slopes there by whichever factor fits best, which clears the walls.
func (m *Model) carry(from shapeFit, xi float64) []float64 {
	coordinates, phi := m.anchorFit(from)
	density := m.withShape(xi)
	best, bestValue := make([]float64, len(from.beta)), math.Inf(-1)
	for _, shrink := range []float64{1, 0.85, 0.7, 0.5, 0.25, 0} {
		shrunk := slices.Clone(phi)
		floats.Scale(shrink, coordinates.slopes(shrunk))
		beta := coordinates.thetaAt(shrunk, xi)[:len(best)]
		value := density(beta, nil, nil)
		if value < bestValue {
			break
		}
		if value > bestValue {
			best, bestValue = beta, value
		}
	}
	return m.feasible(xi, best)
}

// feasible moves the intercept until every row is possible, which an offset can prevent.
func (m *Model) feasible(xi float64, beta []float64) []float64 {
	density, moved := m.withShape(xi), slices.Clone(beta)
	for step := 1.0; step < 1e12 && math.IsInf(density(moved, nil, nil), -1); step *= -2 {
		moved[0] = beta[0] - step
	}
	return moved
}

// localMaxima returns the highest few fits that beat their neighbours.
func localMaxima(scan []shapeFit) []shapeFit {
	var tops []shapeFit
	for i, fit := range scan {
		if fit.evidence >= scan[max(i-1, 0)].evidence && fit.evidence >= scan[min(i+1, len(scan)-1)].evidence {
			tops = append(tops, fit)
		}
	}
	slices.SortStableFunc(tops, func(a, b shapeFit) int { return cmp.Compare(b.evidence, a.evidence) })
	return tops[:min(len(tops), mostModes)]
}

// climb maximises over all of φ, then once more with the anchor moved to suit the peak.
// At a fixed shape the fit is the peak already. A climb that is given up on a slope, below its rival, has found no peak.
func (m *Model) climb(from shapeFit, rival float64) (mode Mode, found bool) {
	if !m.freeXi {
		return Mode{from.beta, Anchor{X: make([]float64, len(m.center))}, slices.Clone(from.beta), from.peak.Covariance(), from.evidence}, true
	}
	theta := append(slices.Clone(from.beta), from.xi)
	for _, tolerance := range []float64{scanTolerance, modeTolerance} {
		anchor := m.informationMean(theta)
		coordinates := m.At(anchor)
		peak, ok := m.maximise(coordinates.LogPosterior, coordinates.Phi(theta), tolerance, rival)
		if !ok {
			break
		}
		if m.isWide() && peak.Promise > 1 && peak.LogEvidence() < rival {
			return Mode{}, false
		}
		theta = coordinates.Theta(peak.X)
		mode, found = Mode{theta, anchor, peak.X, peak.Covariance(), peak.LogEvidence()}, true
	}
	return mode, found
}
