package exact

// This file turns a sketch round's result into a density, and finds its peak.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/method/sampler"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/model/rowset"
	"github.com/gevreg/gevreg/internal/model/thin"
	"github.com/gevreg/gevreg/internal/numeric/newton"
	"github.com/gevreg/gevreg/internal/numeric/symmetric"
	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/internal/round/priority"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Piece is a sketch as it travels: the kept rows, and the bracket in the coordinates of an anchor.
type Piece struct {
	Rows    *gevmodel.Rows `json:"rows"` // with their own counts
	Chances record.Floats  `json:"chances"`
	// Center is nil if every row is kept, so that there is no bracket.
	Anchor  gevmodel.Anchor `json:"anchor,omitzero"`
	Center  []float64       `json:"center,omitempty"`
	Bracket Quadratic       `json:"bracket,omitzero"`
}

// sketch stands in for the log-likelihood of the whole table. With qᵢ the quadratics,
// and πᵢ the chance that row i is kept, it is
//
//	Σ_kept ℓᵢ/πᵢ + [Σ_all qᵢ − Σ_kept qᵢ/πᵢ].
type sketch struct {
	Piece
	model     *gevmodel.Model // of the rows, inflated
	curvature []float64       // the bracket's Hessian, in full
	// With thin levels, the qᵢ follow the levels' curves, which adds an excess to the bracket.
	levels *thin.Levels
	excess *thin.Excess

	// peak is valid if found.
	peak  gevmodel.Mode
	found bool
}

// mostConvexity caps the bracket's positive eigenvalues, in units of the posterior's
// precision. A convex bracket outgrows the kept rows, and the sampler runs away.
const mostConvexity = 0.5

// newSketch builds the sketch that a plan made about a mode, under the priors of the whole table. Those may have other
// centres than the plan's, which came from the subsample. The anchor is measured from them, so it moves to stay in place.
func newSketch(plan Sketching, result *Sketched, covariance *mat.SymDense, config gevmodel.Config) (*sketch, error) {
	e := plan.expansion(config.Workers)
	piece, err := e.piece(result)
	if err != nil {
		return nil, err
	}
	piece.Anchor.X = floats.SubTo(make([]float64, len(plan.Anchor.X)), plan.Anchor.X, config.Prior.Center)
	floats.Add(piece.Anchor.X, e.config.Prior.Center)
	s, err := piece.sketch(config, covariance)
	if err != nil {
		return nil, err
	}
	s.levels = s.thinLevels(config, s.Center, s.bracketHessian())
	s.excess = s.levels.Excess(s.bracketHessian())
	s.climb(config)
	return s, nil
}

func (s *sketch) cappedBracket() *Quadratic {
	return &Quadratic{s.Bracket.Value, s.Bracket.Gradient, s.curvature}
}

func (s *sketch) bracketHessian() *mat.SymDense { return s.cappedBracket().hessian() }

func (s *sketch) thinLevels(config gevmodel.Config, center []float64, bracket *mat.SymDense) *thin.Levels {
	return thin.Find(thin.Factors(config.Prior.Center, s.Rows), s.model, s.Anchor, center, bracket)
}

func (e expansion) piece(result *Sketched) (Piece, error) {
	p := Piece{Rows: &gevmodel.Rows{}, Anchor: e.Anchor, Center: e.Center, Bracket: result.Tame}
	for _, batch := range result.Sampled.Batches {
		rowset.Append(p.Rows, batch.Rows.Rows)
		for _, size := range batch.Sizes {
			p.Chances = append(p.Chances, priority.Chance(size, result.Sampled.Threshold))
		}
	}
	sampled, err := gevmodel.New(e.config, rowset.Inflated(p.Rows, p.Chances))
	if err != nil {
		return p, err
	}
	p.Bracket.add(-1, quadraticAt(sampled.At(e.Anchor), e.Center))
	for _, batch := range result.Wild.Batches {
		rowset.Append(p.Rows, batch.Rows.Rows)
		p.Chances = append(p.Chances, slices.Repeat([]float64{1}, len(batch.Sizes))...)
	}
	return p, nil
}

// sketch adds the prior, and has yet to climb. The covariance is roughly the posterior's.
func (p Piece) sketch(config gevmodel.Config, covariance *mat.SymDense) (s *sketch, err error) {
	s = &sketch{Piece: p, curvature: mat.DenseCopyOf(capConvexity(p.Bracket.hessian(), covariance)).RawMatrix().Data}
	config.Workers = 1 // the chains run side by side, and a sketch is small
	s.model, err = gevmodel.New(config, rowset.Inflated(p.Rows, p.Chances))
	return s, err
}

func (s *sketch) target(config gevmodel.Config, options fitted.Sampler) *sampler.Posterior {
	bracket := mat.NewSymDense(len(s.Center), nil)
	s.addBracket(s.peak.Phi, nil, bracket)
	return &sampler.Posterior{
		Straight: s.thinLevels(config, s.peak.Phi, bracket).Straight(config.Precisions()),
		Density:  s.logPosterior, Densities: s.logPosteriors, Theta: s.coordinates().Theta, Center: s.peak.Phi, Covariance: s.peak.Covariance,
		Zero: make([]float64, len(s.Center)), Options: options, Shape: s.model.Shape(s.peak.Phi),
	}
}

// plainSketch is the last resort: the weighted subsample, with no quadratics.
func plainSketch(sub *design.Subsample, config gevmodel.Config, mode gevmodel.Mode) (*sketch, error) {
	d := len(mode.Phi)
	config.Workers = 1
	model, err := gevmodel.New(config, sub.Rows)
	return &sketch{Piece: Piece{Rows: sub.Own, Anchor: mode.Anchor, Center: mode.Phi, Bracket: newQuadratic(d)}, model: model, curvature: make([]float64, d*d), peak: mode}, err
}

// capConvexity subtracts the excess, so that a Hessian with none keeps every digit.
func capConvexity(hessian, covariance *mat.SymDense) *mat.SymDense {
	room, _ := symmetric.Inverse(covariance) // the plan has already factored it
	room.ScaleSym(-mostConvexity, room)
	room.AddSym(room, hessian)
	room.ScaleSym(-1, room)
	if _, ok := symmetric.Root(room); ok { // which is far quicker to find than eigenvalues
		return hessian
	}
	root, _ := symmetric.Root(covariance)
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

func (s *sketch) coordinates() *gevmodel.Anchored { return s.model.At(s.Anchor) }

// addBracket returns the bracket at φ, and adds its derivatives to those that are not nil.
func (s *sketch) addBracket(phi, grad []float64, hess *mat.SymDense) float64 {
	d := len(phi)
	space := make([]float64, 2*d)
	step, bent := floats.SubTo(space[:d], phi, s.Center), space[d:]
	vec.Linear(bent, s.curvature, step, 0)
	if grad != nil {
		floats.Add(grad, s.Bracket.Gradient)
		floats.Add(grad, bent)
	}
	if hess != nil {
		hess.AddSym(hess, s.bracketHessian())
	}
	return s.Bracket.Value + floats.Dot(step, s.Bracket.Gradient) + floats.Dot(step, bent)/2 + s.excess.Add(phi, grad, hess)
}

func (s *sketch) logPosterior(phi, grad []float64, hess *mat.SymDense) float64 {
	value := s.coordinates().LogPosterior(phi, grad, hess)
	if value += s.addBracket(phi, grad, hess); !(value < math.Inf(1)) { // only an overflow, far from the centre
		return math.Inf(-1)
	}
	return value
}

func (s *sketch) logPosteriors(phis [][]float64) []float64 {
	values := s.coordinates().LogPosteriors(phis)
	for k, bracket := range s.cappedBracket().atEach(phis, s.Center) {
		if values[k] += bracket + s.excess.Add(phis[k], nil, nil); !(values[k] < math.Inf(1)) {
			values[k] = math.Inf(-1)
		}
	}
	return values
}

func (s *sketch) gradient(phi []float64) []float64 {
	grad := make([]float64, len(phi))
	s.coordinates().LogLikelihood(phi, grad, nil)
	s.addBracket(phi, grad, nil)
	return grad
}

// climb starts from the centre. If a kept row is impossible there, it first backs away
// from the walls: by shrinking ξ or, if that is fixed, the slopes.
func (s *sketch) climb(config gevmodel.Config) {
	start := slices.Clone(s.Center)
	shrunk := start[1:]
	if shape, estimated := config.ShapeIndex(); estimated {
		shrunk = start[shape : shape+1]
	}
	for tries := 0; tries < 200 && math.IsInf(s.logPosterior(start, nil, nil), -1); tries++ {
		floats.Scale(0.95, shrunk)
	}
	if peak, ok := newton.Maximise(s.logPosterior, start, 1e-4); ok {
		s.peak = gevmodel.Mode{Theta: s.coordinates().Theta(peak.X), Anchor: s.Anchor, Phi: peak.X, Covariance: peak.Covariance(), LogEvidence: peak.LogEvidence()}
		_, s.found = symmetric.Root(s.peak.Covariance)
		s.found = s.found && peak.Promise < 1 // a nat from the top is near enough to start from
	}
}
