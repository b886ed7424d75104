package exact

// This file turns a sketch round's result into a density, and finds its peak.

import (
	"math"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/newton"
	"github.com/gevreg/gevreg/internal/priority"
	"github.com/gevreg/gevreg/internal/rowset"
	"github.com/gevreg/gevreg/internal/survey"
	"github.com/gevreg/gevreg/internal/symmetric"
	"github.com/gevreg/gevreg/internal/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// sketch stands in for the log-likelihood of the whole table. With qᵢ the quadratics,
// and πᵢ the chance that row i is kept, it is
//
//	Σ_kept ℓᵢ/πᵢ + [Σ_all qᵢ − Σ_kept qᵢ/πᵢ].
type sketch struct {
	rows    *gevmodel.Rows // with their own counts
	chances []float64
	model   *gevmodel.Model // of the rows, inflated
	anchor  gevmodel.Anchor

	center    []float64
	bracket   Quadratic
	curvature []float64 // the bracket's Hessian, in full

	// peak is valid if found.
	peak  gevmodel.Mode
	found bool
}

// mostConvexity caps the bracket's positive eigenvalues, in units of the posterior's
// precision. A convex bracket outgrows the kept rows, and the sampler runs away.
const mostConvexity = 0.5

// newSketch builds the sketch that a plan made about a mode. config and anchor describe
// the same coordinates φ as the plan's, under the priors of the whole table.
func newSketch(plan Sketching, result *Sketched, covariance *mat.SymDense, config gevmodel.Config, anchor gevmodel.Anchor) (*sketch, error) {
	s := &sketch{rows: &gevmodel.Rows{}, anchor: anchor, center: plan.Center, bracket: result.Tame}
	for _, batch := range result.Sampled.Batches {
		rowset.Append(s.rows, batch.Rows.Rows)
		for _, size := range batch.Sizes {
			s.chances = append(s.chances, priority.Chance(size, result.Sampled.Threshold))
		}
	}
	e := plan.expansion(runtime.GOMAXPROCS(0))
	sampled, err := gevmodel.New(e.config, rowset.Inflated(s.rows, s.chances))
	if err != nil {
		return nil, err
	}
	s.bracket.add(-1, quadraticAt(sampled.At(e.Anchor), e.Center))
	s.curvature = mat.DenseCopyOf(capConvexity(s.bracket.hessian(), covariance)).RawMatrix().Data
	for _, batch := range result.Wild.Batches {
		rowset.Append(s.rows, batch.Rows.Rows)
		s.chances = append(s.chances, slices.Repeat([]float64{1}, len(batch.Sizes))...)
	}
	config.Workers = 1 // the chains run side by side, and a sketch is small
	if s.model, err = gevmodel.New(config, rowset.Inflated(s.rows, s.chances)); err != nil {
		return nil, err
	}
	s.climb(config.EstimatesXi())
	return s, nil
}

// plainSketch is the last resort: the weighted subsample, with no quadratics.
func plainSketch(sub *survey.Subsample, config gevmodel.Config, mode gevmodel.Mode) (*sketch, error) {
	d := len(mode.Phi)
	config.Workers = 1
	model, err := gevmodel.New(config, sub.Weighted())
	return &sketch{rows: sub.Rows, model: model, anchor: mode.Anchor, center: mode.Phi, bracket: newQuadratic(d), curvature: make([]float64, d*d), peak: mode}, err
}

// capConvexity subtracts the excess, so that a Hessian with none keeps every digit.
func capConvexity(hessian, covariance *mat.SymDense) *mat.SymDense {
	root, _ := symmetric.Root(covariance) // the plan has already factored it
	excess, ok := symmetric.MapEigenvalues(symmetric.Sandwich(root, hessian), func(v float64) float64 { return min(mostConvexity-v, 0) })
	if !ok {
		return hessian
	}
	var inverse mat.TriDense
	_ = inverse.InverseTri(root) // it warns when units differ widely, which does a triangular solve no harm
	capped := symmetric.Sandwich(&inverse, excess)
	capped.AddSym(capped, hessian)
	return capped
}

func (s *sketch) coordinates() *gevmodel.Anchored { return s.model.At(s.anchor) }

// addBracket returns the bracket at φ, and adds its derivatives to those that are not nil.
func (s *sketch) addBracket(phi, grad []float64, hess *mat.SymDense) float64 {
	d := len(phi)
	space := make([]float64, 2*d)
	step, bent := floats.SubTo(space[:d], phi, s.center), space[d:]
	vec.Linear(bent, s.curvature, step, 0)
	if grad != nil {
		floats.Add(grad, s.bracket.Gradient)
		floats.Add(grad, bent)
	}
	if hess != nil {
		hess.AddSym(hess, mat.NewSymDense(d, s.curvature))
	}
	return s.bracket.Value + floats.Dot(step, s.bracket.Gradient) + floats.Dot(step, bent)/2
}

func (s *sketch) logPosterior(phi, grad []float64, hess *mat.SymDense) float64 {
	value := s.coordinates().LogPosterior(phi, grad, hess)
	if value += s.addBracket(phi, grad, hess); !(value < math.Inf(1)) { // only an overflow, far from the centre
		return math.Inf(-1)
	}
	return value
}

func (s *sketch) logLikelihood(phi []float64) float64 {
	return s.coordinates().LogLikelihood(phi, nil, nil) + s.addBracket(phi, nil, nil)
}

func (s *sketch) gradient(phi []float64) []float64 {
	grad := make([]float64, len(phi))
	s.coordinates().LogLikelihood(phi, grad, nil)
	s.addBracket(phi, grad, nil)
	return grad
}

// climb starts from the centre. If a kept row is impossible there, it first backs away
// from the walls: by shrinking ξ or, if that is fixed, the slopes.
func (s *sketch) climb(estimatesXi bool) {
	start := slices.Clone(s.center)
	shrunk := start[1:]
	if estimatesXi {
		shrunk = start[len(start)-1:]
	}
	for tries := 0; tries < 200 && math.IsInf(s.logPosterior(start, nil, nil), -1); tries++ {
		floats.Scale(0.95, shrunk)
	}
	if peak, ok := newton.Maximise(s.logPosterior, start, 1e-4); ok {
		s.peak = gevmodel.Mode{Theta: s.coordinates().Theta(peak.X), Anchor: s.anchor, Phi: peak.X, Covariance: peak.Covariance(), LogEvidence: peak.LogEvidence()}
		_, s.found = symmetric.Root(s.peak.Covariance)
		s.found = s.found && peak.Promise < 1 // a nat from the top is near enough to start from
	}
}
