package exact

// This file adds the shards' sketches up into one of the whole table, samples it, and judges it with no pass.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/method/sampler"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/model/rowset"
	"github.com/gevreg/gevreg/internal/numeric/symmetric"
	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Joined is the sketches of all a table's shards, none of them Unfit.
type Joined struct {
	Config     gevmodel.Config // with Env's workers and context
	Parameters design.Layout
	Shards     []*ShardSketch
	Env        parallel.Env
}

// Kept returns all the kept rows, and their chances.
func (j Joined) Kept() Piece {
	all := Piece{Rows: &gevmodel.Rows{}}
	for _, shard := range j.Shards {
		rowset.Append(all.Rows, shard.Rows)
		all.Chances = append(all.Chances, shard.Chances...)
	}
	return all
}

// Sample returns at least the given number of draws, unless the chains are hopeless, or nil if the sketches have no peak in common. The posterior has no Model.
func (j Joined) Sample(from seed.Seed, draws int) (*fitted.Posterior, error) {
	kept := j.Kept()
	model, err := gevmodel.New(j.Config, rowset.Inflated(kept.Rows, kept.Chances))
	if err != nil {
		return nil, err
	}
	j.Env.Progress.Set("Finding the mode")
	modes, err := model.Modes()
	if err != nil {
		return nil, err
	}
	s, err := j.locate(kept, model, modes[0])
	if s == nil {
		return nil, err
	}
	sample, err := sampler.Start(s.target(j.Config, fitted.Sampler{}), from.Branch(seed.Chains), -1, j.Env)
	if err == nil && !sample.Hopeless {
		err = sample.Extend((draws + sampler.Chains - 1) / sampler.Chains)
	}
	if err != nil {
		return nil, err
	}
	goal := sampler.NewGoal(fitted.Settings{ESS: 1000})
	drawn, summary, err := sample.Converge(goal, j.Parameters.Values)
	if err != nil {
		return nil, err
	}
	judge := sampler.Judge{Posterior: &fitted.Posterior{}, Parameters: j.Parameters}
	judge.SetDraws(drawn, summary)
	judge.Mixing(goal.ESS, false)
	doubt := 5 + 3*(rowset.Noise(kept.Rows, kept.Chances)-1)*math.Sqrt(float64(model.Dim())) // as in a scan
	for _, mode := range modes[1:] {
		if mode.LogEvidence > modes[0].LogEvidence-doubt && judge.Rival(mode, "much of the posterior may lie") {
			break
		}
	}
	return judge.Posterior, j.check(judge, s, slices.Concat(sample.Positions...), from.Branch(seed.Foreseeing))
}

// locate expands the brackets about a mode of the kept rows, and again about each peak that follows, until that stays put.
func (j Joined) locate(kept Piece, model *gevmodel.Model, at gevmodel.Mode) (*sketch, error) {
	const mostMoves = 8
	for range mostMoves {
		kept.Anchor, kept.Center, kept.Bracket = at.Anchor, at.Phi, newQuadratic(model.Dim())
		for _, shard := range j.Shards {
			if shard.Center != nil {
				kept.Bracket.add(1, shard.bracketAbout(model, at))
			}
		}
		if !vec.IsFinite(kept.Bracket.Value + floats.Sum(kept.Bracket.Gradient) + floats.Sum(kept.Bracket.Hessian)) {
			return nil, nil
		}
		if _, ok := symmetric.Root(at.Covariance); !ok {
			return nil, nil
		}
		s, err := kept.sketch(j.Config, at.Covariance)
		if err != nil {
			return nil, err
		}
		if s.climb(j.Config); !s.found {
			return nil, nil
		}
		if at = s.peak; s.logPosterior(at.Phi, nil, nil)-s.logPosterior(s.Center, nil, nil) < 0.5 {
			return s, nil
		}
	}
	return nil, nil
}

// bracketAbout expands a shard's bracket in the coordinates of a mode. With the change of coordinates u(φ) and
// the bracket's gradient g there, the Hessian is J'HJ plus that of g'u(φ). Both come from differences over a tenth of an sd.
func (s *ShardSketch) bracketAbout(model *gevmodel.Model, at gevmodel.Mode) Quadratic {
	d, from, to := len(at.Phi), model.At(at.Anchor), model.At(s.Anchor)
	sds := make([]float64, d)
	for k := range sds {
		sds[k] = math.Sqrt(at.Covariance.At(k, k))
	}
	change := func(steps []float64) []float64 {
		phi := floats.MulTo(make([]float64, d), steps, sds)
		floats.Add(phi, at.Phi)
		return to.Phi(from.Theta(phi))
	}
	origin, jacobian := make([]float64, d), mat.NewDense(d, d, nil)
	own := change(origin)
	fd.Jacobian(jacobian, func(u, steps []float64) { copy(u, change(steps)) }, origin, &fd.JacobianSettings{Formula: fd.Central, Step: 0.1})
	var slope, gradient mat.VecDense
	slope.MulVec(s.Bracket.hessian(), mat.NewVecDense(d, floats.SubTo(make([]float64, d), own, s.Center)))
	floats.Add(slope.RawVector().Data, s.Bracket.Gradient)
	gradient.MulVec(jacobian.T(), &slope)
	hessian := symmetric.Sandwich(jacobian.T(), s.Bracket.hessian())
	if !slices.Equal(s.Anchor.X, at.Anchor.X) || s.Anchor.Offset != at.Anchor.Offset { // they are equal unless ξ is estimated
		var bent mat.SymDense
		fd.Hessian(&bent, func(steps []float64) float64 { return floats.Dot(slope.RawVector().Data, change(steps)) }, origin, &fd.Settings{Formula: fd.Central, Step: 0.05})
		hessian.AddSym(hessian, &bent)
	}
	q := newQuadratic(d)
	q.Value = s.Bracket.atEach([][]float64{own}, s.Center)[0]
	for k := range d {
		q.Gradient[k] = gradient.AtVec(k) / sds[k]
		for l := k; l < d; l++ {
			q.hessian().SetSym(k, l, hessian.At(k, l)/sds[k]/sds[l])
		}
	}
	return q
}

// check estimates the sd of the log weights that a pass would find: from random splits of each shard's kept
// rows, and from what was lost in expanding the brackets again. The pilots chose those rows, so beyond their reach the
// estimate is made to grow as a remainder does, by the cube, and at twice their reach it is given up.
func (j Joined) check(judge sampler.Judge, s *sketch, positions [][]float64, from seed.Seed) error {
	const tried, leastSplits = 200, 12
	thetas, lost := make([][]float64, tried), make([]float64, tried)
	for k := range thetas {
		phi := positions[k*len(positions)/tried]
		thetas[k], lost[k] = s.coordinates().Theta(phi), -s.addBracket(phi, nil, nil)
	}
	rng, splits := from.Rand(), (leastSplits+len(j.Shards)-1)/len(j.Shards)
	var variance, farthest float64
	for _, shard := range j.Shards {
		if shard.Center == nil {
			continue
		}
		points := make([][]float64, tried)
		for k, theta := range thetas {
			points[k] = s.model.At(shard.Anchor).Phi(theta)
		}
		floats.Add(lost, shard.Bracket.atEach(points, shard.Center))
		d := len(shard.Center)
		gap := mat.NewVecDense(d, floats.SubTo(make([]float64, d), meanOf(points), shard.Center))
		farthest = max(farthest, math.Sqrt(mat.Inner(gap, mat.NewSymDense(d, shard.Precision), gap)/float64(d)))
		for range splits {
			errors, err := shard.splitErrors(j.Config, nil, points, rng)
			if err != nil {
				return err
			}
			variance += stat.Variance(errors, nil) / float64(splits)
		}
	}
	estimate := math.Sqrt(variance+stat.Variance(lost, nil)) * math.Pow(max(1, farthest/pilotSpread), 3)
	if !(estimate < 1e6) { // a record cannot hold NaN
		estimate = 1e6
	}
	judge.Diagnostics.Correction = &fitted.Correction{SketchRows: s.Rows.Len(), Error: estimate}
	switch {
	case !(farthest <= 2*pilotSpread):
		judge.Diagnostics.Fail(notice.New(UnlikeShards, "The shards are too unlike for their sketches to be joined."))
	case estimate > correctableError:
		judge.Diagnostics.Fail(notice.New(RoughShards, "The shards' sketches are too rough: their estimated error is %.2g posterior sds.", estimate))
	}
	return nil
}
