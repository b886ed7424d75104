package exact

// This file guesses a sketch's error before it is sampled. With many parameters, sampling
// costs far more than a pass, so a sketch that is bound to fail is replaced at once.

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/model/rowset"
	"github.com/gevreg/gevreg/internal/model/thin"
	"github.com/gevreg/gevreg/internal/numeric/symmetric"
	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

const (
	manyParameters = 100
	// These leave room below correctableError for the guess to be low.
	promisingError, aimedError = 0.22, 0.17
	// And these below negligibleError, where a quick check is enough.
	promisingQuickError, aimedQuickError = 0.042, 0.033
)

// offCentre reports whether a sketch of many parameters was made farther from its peak than the draws lie.
// The subsample's error in each of them adds up, and a better centre then does more than many rows.
func (s *sketch) offCentre() bool {
	d := len(s.Center)
	return s.found && d >= manyParameters && s.logPosterior(s.peak.Phi, nil, nil)-s.logPosterior(s.Center, nil, nil) > float64(d)/2
}

// wantedRows returns the size of a sketch that is worth sampling, given the present one's foreseen error. If a
// quarter of the table would do to spare the full check, which costs about as much as sampling all of it, that is chosen.
// With walls it is not, as the chains may need several gradients for each draw.
func (f *fitter) wantedRows(foreseen float64) int {
	rows := float64(f.sketchRows)
	excess := foreseen / aimedQuickError
	forQuick := rows * excess * excess
	quickPays := f.settings.Check != CheckFull && !f.model.Family.HasWalls() && forQuick < min(float64(f.survey.Census.Used)/4, largestGrowth)
	switch {
	case foreseen > promisingQuickError && quickPays:
		rows = forQuick
	case foreseen > promisingError:
		rows *= min(math.Pow(foreseen/aimedError, 1.5), 4)
	}
	return min(int(rows), largestGrowth)
}

// promising returns the sketch of the largest mode, once it is worth sampling. It leaves one sketch in hand for a failed check.
func (f *fitter) promising() (*sketch, error) {
	for {
		s, err := f.best()
		if err != nil || !s.found || len(s.Center) < manyParameters || f.sketches >= mostSketches-1 || f.sketchRows >= largestGrowth {
			return s, err
		}
		foreseen, err := s.foreseenError(f.config(), f.seed.Branch(seed.Foreseeing).Rand())
		if err != nil || f.wantedRows(foreseen) == f.sketchRows {
			return s, err
		}
		f.peaks, f.sketchRows = f.peaks[1:], f.wantedRows(foreseen)
		larger, _, err := f.sketchAt(s.peak)
		if err != nil {
			return nil, err
		}
		// The search for modes stands, unless the larger sketch moves the peak.
		if f.adopt(larger); !larger.found || f.farApart(larger.peak, s.peak) {
			if err := f.locate(s.peak); err != nil {
				return nil, err
			}
		}
	}
}

// foreseenError estimates the sd of the log weights, or gives NaN if a wall is too near to tell. The
// splitErrors are tried at draws from the normal approximation, and their quartiles give the sd.
func (s *sketch) foreseenError(config gevmodel.Config, rng *rand.Rand) (float64, error) {
	const draws = 200
	root, _ := symmetric.Root(s.peak.Covariance) // climb has factored it
	points := make([][]float64, draws)
	for k := range points {
		points[k] = symmetric.Normal(root, rng)
		floats.Add(points[k], s.peak.Phi)
	}
	errors, err := s.splitErrors(config, s.levels, points, rng)
	if err != nil || !vec.IsFinite(floats.Sum(errors)) {
		return math.NaN(), err
	}
	floats.Add(errors, s.cappedBracket().atEach(points, s.Center))
	floats.Sub(errors, s.Bracket.atEach(points, s.Center))
	slices.Sort(errors)
	return (errors[3*draws/4] - errors[draws/4]) / 1.35, nil
}

// splitErrors splits the kept rows at random. With rᵢ = ℓᵢ − qᵢ and random signs,
// Σ_kept ±√(1 − πᵢ)rᵢ/πᵢ is distributed about as the sketch's error is, at each φ.
func (p Piece) splitErrors(config gevmodel.Config, levels *thin.Levels, points [][]float64, rng *rand.Rand) ([]float64, error) {
	halves := [2][]float64{}
	for _, chance := range p.Chances {
		own := rng.IntN(2)
		halves[own], halves[1-own] = append(halves[own], chance/math.Sqrt(1-chance)), append(halves[1-own], math.Inf(1))
	}
	errors := make([]float64, len(points))
	for half, sign := range []float64{1, -1} {
		model, err := gevmodel.New(config, rowset.Inflated(p.Rows, halves[half]))
		if err != nil {
			return nil, err
		}
		rows := model.At(p.Anchor)
		q := quadraticAt(rows, p.Center)
		exact, quadratic, excess := rows.LogLikelihoods(points), q.atEach(points, p.Center), levels.Excess(q.hessian())
		for k, phi := range points {
			errors[k] += sign * (exact[k] - quadratic[k] - excess.Add(phi, nil, nil))
		}
		model.Release()
	}
	return errors, nil
}
