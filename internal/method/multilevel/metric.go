package multilevel

// This file learns, from a stretch of the chains, the coordinates in which their paths run.
//
// Given the effects, a global parameter is often pinned far more tightly than it is in the posterior: an intercept
// by the effects' mean, or an sd by their sizes. So a path that moves a global takes the effects along, by their
// regression on it. That comes from the rows' mean information, and not from the draws, which are far too few.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/method/sampler"
	"github.com/gevreg/gevreg/internal/numeric/symmetric"
	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// metric turns a standard normal momentum p into a velocity: v = root·p for the globals,
// and widths∘p + Σ followingₙ·v[leadersₙ] for the standardised effects, with the ties on top.
type metric struct {
	parabolas []parabola
	root      *mat.Dense
	widths    []float64
	ties      []tie
	leaders   []int
	following vec.Columns
	// carried is how far φ moves with each of the spreads' coordinates; root includes it.
	carried *mat.Dense
}

// newMetric learns from the mean of some stretches. Unless lead is set, no effect follows a global.
func newMetric(m *model, mean *stretch, lead bool, env parallel.Env) (*metric, error) {
	d, spreads := m.fixed, m.globals-m.fixed
	mt := &metric{root: mat.NewDense(m.globals, m.globals, nil), carried: mat.NewDense(d, spreads, nil)}
	for _, b := range m.blocks {
		mt.parabolas = append(mt.parabolas, mean.parabola(b))
	}
	mt.widths = make([]float64, m.dim)
	vec.Fill(mt.widths, 1)
	linearised := m.pooled.Linearise(mean.natural[:d], mean.information)
	precision, coupling := linearised.Precision(), mat.NewDense(d, spreads, nil)
	if lead {
		if err := newSurrogate(m, mean, mt, linearised).lead(mt, precision, coupling, env); err != nil {
			return nil, err
		}
	}
	upper, ok := symmetric.Root(precision)
	if !ok && lead {
		return newMetric(m, mean, false, env)
	} else if !ok {
		return nil, sampler.ErrCollinear()
	}
	var inverse mat.TriDense
	_ = inverse.InverseTri(upper) // it warns when units differ widely, which does a triangle no harm
	mt.carried.Product(&inverse, inverse.T(), coupling)
	own := spreadRoot(m, mean)
	part := func(i, k, j, l int) *mat.Dense { return mt.root.Slice(i, k, j, l).(*mat.Dense) }
	part(0, d, 0, d).Copy(&inverse)
	part(0, d, d, m.globals).Mul(mt.carried, own)
	part(d, m.globals, d, m.globals).Copy(own)
	return mt, nil
}

// covarianceOf returns that of the rows' elements from first on, without correlations if the rows are too few.
func covarianceOf(rows [][]float64, first int) *mat.SymDense {
	var all mat.SymDense
	n, width := len(rows), len(rows[0])
	stat.CovarianceMatrix(&all, mat.NewDense(n, width, slices.Concat(rows...)).Slice(0, n, first, width), nil)
	for i := 0; i < width-first && n < 4*(width-first); i++ {
		for j := range i {
			all.SetSym(i, j, 0)
		}
	}
	return &all
}

// spreadRoot returns a root of the metric of the spreads' coordinates: the geometric mean of their covariance and of
// the inverse of their forces'. For a normal posterior that is right even before the chains have crossed it.
func spreadRoot(m *model, mean *stretch) mat.Matrix {
	if len(mean.globals) > 2 {
		forces := covarianceOf(mean.forces, 0)
		power := func(p float64) func(float64) float64 { return func(v float64) float64 { return math.Pow(v, p) } }
		up, upOK := symmetric.MapEigenvalues(forces, power(0.5))
		down, downOK := symmetric.MapEigenvalues(forces, power(-0.5))
		if upOK && downOK {
			// No posterior is narrower than its forces imply.
			ratio, ok := symmetric.MapEigenvalues(symmetric.Sandwich(up, covarianceOf(mean.globals, m.fixed)), func(v float64) float64 { return math.Pow(max(v, 1), 0.25) })
			if ok {
				return symmetric.Product(down, ratio)
			}
		}
	}
	root := make([]float64, m.globals) // as narrow as known effects would make it
	for _, b := range m.blocks {
		vec.Fill(b.spread(root), 1/math.Sqrt(2*float64(b.levels)))
		for k, w := range b.warps {
			_, slope, _ := w.at(b.spread(mean.natural)[k])
			b.spread(root)[k] /= slope
		}
	}
	return mat.NewDiagDense(m.globals-m.fixed, root[m.fixed:])
}

// surrogate is the normal approximation of the standardised effects, given the globals. Its
// precision H is the identity, but for the rows that levels of different blocks share.
type surrogate struct {
	*model
	mean       *stretch
	linearised gevmodel.Linearised
	frames     []*frame
	// drifts holds, for each coordinate of a spread, how the frame moves the block's effects with it, standardised.
	drifts    [][]float64
	owners    []*block
	variances *mat.SymDense // of those coordinates
}

// settledVariance is the most that a spread's coordinate can have if the effects are to be near linear in it.
const settledVariance = 0.1

func (s *surrogate) settled(k int) bool {
	b, slope := s.owners[k-s.fixed], 1.0
	if k-b.spreadAt < b.k {
		_, slope, _ = b.warps[k-b.spreadAt].at(s.mean.natural[k])
	}
	return slope*slope*s.variances.At(k-s.fixed, k-s.fixed) < settledVariance
}

// newSurrogate also corrects the metric's parabolas for skewness.
func newSurrogate(m *model, mean *stretch, mt *metric, linearised gevmodel.Linearised) *surrogate {
	const nudge = 1e-4
	s := &surrogate{model: m, mean: mean, linearised: linearised, variances: covarianceOf(mean.globals, m.fixed)}
	natural, standard := slices.Clone(mean.natural), slices.Clone(mean.natural)
	for i, b := range m.blocks {
		plain := mt.parabolas[i]
		s.owners = append(s.owners, slices.Repeat([]*block{b}, b.k+len(b.pairs))...)
		if b.k == 1 && s.settled(b.spreadAt) {
			mt.parabolas[i] = mean.skewed(b, plain, mt.widths, natural)
		}
		f := newFrame(b)
		f.parabola = mt.parabolas[i]
		f.moveTo(standard)
		f.standardise(standard, natural)
		nudged := func(k int, by float64) []float64 {
			standard[k] += by
			f.moveTo(standard)
			f.restore(natural, standard)
			standard[k] = natural[k]
			return b.effects(natural).Data
		}
		first := len(s.drifts)
		for n := range b.spread(natural) {
			drift := slices.Clone(nudged(b.spreadAt+n, nudge))
			floats.Sub(drift, nudged(b.spreadAt+n, -nudge))
			floats.Scale(1/(2*nudge), drift)
			s.drifts = append(s.drifts, drift)
		}
		f.parabola = plain
		// The mean of Λ is large if an sd can be near 0, and the metric then does not lean on effects that may vanish.
		precision := make([]float64, b.k*b.k)
		for _, globals := range mean.globals {
			f.set(b.spread(globals))
			floats.AddScaled(precision, 1/float64(len(mean.globals)), f.precision)
		}
		copy(f.precision, precision)
		f.factor()
		for _, drift := range s.drifts[first:] {
			f.unupper(vec.Columns{Rows: b.levels, Data: drift}, vec.Columns{Rows: b.levels, Data: drift})
		}
		s.frames = append(s.frames, f)
	}
	return s
}

// shared returns (H − I)v.
func (s *surrogate) shared(v []float64) []float64 {
	t := traffic{blocks: s.blocks, effects: make([]float64, s.dim), sums: make([]float64, s.dim)}
	if len(s.blocks) == 1 {
		return t.sums
	}
	for _, f := range s.frames {
		f.upper(f.effects(t.effects), f.effects(v))
	}
	var space [512]float64
	for first := 0; first < s.rows; first += len(space) {
		index := space[:min(len(space), s.rows-first)]
		clear(index)
		t.Add(index, first)
		for i, w := range s.mean.information[first:][:len(index)] {
			index[i] *= float64(w)
		}
		t.Collect(index, first)
	}
	for _, f := range s.frames {
		sums, u := f.effects(t.sums), f.effects(t.effects)
		floats.Scale(-1, u.Data)
		for i := range f.k {
			for j := range f.k {
				vec.AddProduct(sums.At(i), f.w.at(i, j), u.At(j))
			}
		}
		f.lower(sums, sums)
	}
	return t.sums
}

// drift returns how the frames move the effects with a coordinate of a spread.
func (s *surrogate) drift(k int) []float64 {
	v := make([]float64, s.dim)
	copy(s.owners[k-s.fixed].effects(v).Data, s.drifts[k-s.fixed])
	return v
}

// push returns the force on the effects when global k grows by 1.
func (s *surrogate) push(k int) []float64 {
	t := traffic{blocks: s.blocks}
	if k >= s.fixed {
		t.sums = s.shared(s.drift(k))
	} else {
		t.sums = make([]float64, s.dim)
		s.linearised.Couple(k, &t)
		for _, f := range s.frames {
			f.lower(f.effects(t.sums), f.effects(t.sums))
		}
	}
	floats.Scale(-1, t.sums)
	return t.sums
}

// follow solves Hx = push by conjugate gradients, until what is left is small beside the precision that the global keeps.
// That is precision, less x'Hx if relieved is set. It returns nil if the effects would hardly move.
func (s *surrogate) follow(push []float64, precision float64, relieved bool, env parallel.Env) []float64 {
	const mostIterations, tolerance, worthwhile = 40, 0.02, 0.1
	x, residual, direction := make([]float64, s.dim), push, slices.Clone(push)
	left := vec.Dot(residual, residual)
	for i := 0; i < mostIterations && left > tolerance*precision && precision > 0 && env.Err() == nil; i++ {
		product := s.shared(direction)
		floats.Add(product, direction)
		size, before := left/vec.Dot(direction, product), left
		floats.AddScaled(x, size, direction)
		floats.AddScaled(residual, -size, product)
		if left = vec.Dot(residual, residual); relieved {
			precision -= size * before
		}
		floats.AddScaledTo(direction, residual, left/before, direction)
	}
	if !(vec.Dot(x, x) > worthwhile*precision) || !vec.AllFinite(x) {
		return nil
	}
	return x[s.globals:]
}

// mostFollowing bounds the numbers that say how effects follow globals.
const mostFollowing = 1 << 24

// lead chooses the metric's leaders. It turns φ's precision into that along the paths, and
// sets coupling to the force on φ, along them, when each coordinate of a spread grows by 1.
func (s *surrogate) lead(mt *metric, precision *mat.SymDense, coupling *mat.Dense, env parallel.Env) error {
	effects := s.dim - s.globals
	candidates := []int{0}
	for k := s.globals - 1; k > 0; k-- {
		if k < s.fixed || s.settled(k) {
			candidates = append(candidates, k)
		}
	}
	mt.following.Rows = effects
	following := make([][]float64, s.globals)
	n := 0
	for x, err := range parallel.Map(env.Workers, parallel.Each(candidates), func(k int) ([]float64, error) {
		if k < s.fixed {
			return s.follow(s.push(k), precision.At(k, k), true, env), env.Err()
		}
		return s.follow(s.push(k), 1/s.variances.At(k-s.fixed, k-s.fixed), false, env), env.Err()
	}) {
		if err != nil {
			return err
		}
		if x != nil {
			mt.leaders, mt.following.Data = append(mt.leaders, candidates[n]), append(mt.following.Data, x...)
		}
		if n++; len(mt.following.Data) >= mostFollowing {
			break
		}
	}
	for n, k := range mt.leaders {
		following[k] = mt.following.At(n)
	}
	// With X the following, the precision along the paths is that given the effects, less X'push + push'X − X'HX.
	relief := mat.NewDense(s.fixed, s.globals, nil)
	others := mat.NewDense(s.fixed, s.globals, nil)
	if err := env.For(s.globals, func(k int) error {
		if k >= s.fixed && !s.settled(k) {
			return nil
		}
		push := s.push(k)
		if k < s.fixed {
			for l, x := range following {
				if x != nil {
					relief.Set(k, l, vec.Dot(x, push[s.globals:]))
				}
				if l >= s.fixed && s.settled(l) {
					relief.Set(k, l, relief.At(k, l)+vec.Dot(s.drifts[l-s.fixed], s.owners[l-s.fixed].effects(push).Data))
				}
			}
		}
		if following[k] != nil {
			x := append(make([]float64, s.globals, s.dim), following[k]...)
			floats.Sub(push, x)
			floats.Sub(push, s.shared(x))
		}
		for l, x := range following[:s.fixed] {
			if x != nil {
				others.Set(l, k, vec.Dot(x, push[s.globals:]))
			}
		}
		return nil
	}); err != nil {
		return err
	}
	vec.ScaleRows(mt.following, mt.following, mt.widths[s.globals:])
	mt.ties = newWeb(s).ties(mt.widths)
	relief.Add(relief, others)
	for k := range s.fixed {
		for l := range k + 1 {
			precision.SetSym(l, k, precision.At(l, k)-relief.At(l, k))
		}
	}
	coupling.Copy(relief.Slice(0, s.fixed, s.fixed, s.globals))
	return nil
}
