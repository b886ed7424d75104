package multilevel

// This file holds the moves that only the priors bear on, which need no pass over the rows.

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// gibbs is their working space.
type gibbs struct{ pull, precision []float64 }

func zeroed(space *[]float64, n int) []float64 {
	*space = slices.Grow((*space)[:0], n)[:n]
	clear(*space)
	return *space
}

// shuffle makes the Gibbs moves. The sd of a term with few levels wanders slowly under them, but such
// terms are cheap, so they are repeated while that costs little beside a path of so many steps.
func (c *chain) shuffle(steps int) {
	const mostRounds = 8
	for _, f := range c.frames {
		f.set(f.block.spread(c.here.natural))
	}
	for range min(1+steps*c.rows*(2+len(c.blocks))/(2*c.shifts.work), mostRounds) {
		for _, s := range c.shifts.swaps {
			c.swap(s)
		}
		for _, t := range c.shifts.trades {
			c.trade(t)
		}
		for _, f := range c.frames {
			c.respread(f)
		}
	}
}

// respread draws a block's covariance given its effects, a coordinate at a time.
func (c *chain) respread(f *frame) {
	t := f.block.spread(c.here.natural)
	scatter(f.byPrecision, f.effects(c.here.natural))
	for i := range t {
		width := 2.0
		if i >= f.k || f.typical != nil && i != f.intercept {
			width = 3 / math.Sqrt(float64(f.levels))
		}
		slice(c.rng, t[i], width, func(v float64) float64 {
			t[i] = v
			f.set(t)
			return f.logDensity - dot(f.precision, f.byPrecision)/2
		})
	}
}

// slice takes one step of slice sampling, with stepping out (Neal 2003). Its last call of logDensity is at the result.
func slice(rng *rand.Rand, x, width float64, logDensity func(float64) float64) float64 {
	const mostWidths = 20
	floor := logDensity(x) - rng.ExpFloat64()
	if !vec.IsFinite(floor) {
		return x
	}
	low, down := x-width*rng.Float64(), rng.IntN(mostWidths)
	high, up := low+width, mostWidths-1-down
	for ; down > 0 && logDensity(low) >= floor; down-- {
		low -= width
	}
	for ; up > 0 && logDensity(high) >= floor; up-- {
		high += width
	}
	for {
		switch v := low + (high-low)*rng.Float64(); {
		case logDensity(v) >= floor || v == x:
			return v
		case v < x:
			low = v
		default:
			high = v
		}
	}
}

// pull returns Λu for one coefficient, which is how hard the prior draws each level's effect towards 0.
func (f *frame) pull(natural []float64, k int) []float64 {
	vec.Linear(f.scratch, f.effects(natural).Data, f.precision[k*f.k:][:f.k], 0)
	return f.scratch
}

func (c *chain) swap(s swap) {
	space := zeroed(&c.gibbs.pull, 2*s.components)
	pulls := [2][]float64{space[:s.components], space[s.components:]}
	var precisions [2]float64
	for i, side := range s.sides {
		f, k := c.frames[side.block], side.coefficient
		precisions[i] = f.precision[k*f.k+k]
		if s.components == 1 {
			pulls[i][0] = vec.Sum(f.pull(c.here.natural, k))
		} else {
			side.component.AddScattered(pulls[i], f.pull(c.here.natural, k), 0)
		}
	}
	for j := range s.components {
		sd := 1 / math.Sqrt(precisions[0]*s.sides[0].sizes[j]+precisions[1]*s.sides[1].sizes[j])
		shift := sd * (sd*(pulls[1][j]-pulls[0][j]) + c.rng.NormFloat64())
		pulls[0][j], pulls[1][j] = shift, -shift
	}
	for i, side := range s.sides {
		if u := c.blocks[side.block].effects(c.here.natural).At(side.coefficient); s.components == 1 {
			vec.Affine(u, u, 1, pulls[i][0])
		} else {
			side.component.AddGathered(u, pulls[i], 0)
		}
	}
}

// trade draws how far to go in all of a trade's directions at once.
func (c *chain) trade(t trade) {
	f, d, phi := c.frames[t.block], len(t.directions), c.here.natural[:c.fixed]
	shift, precision := zeroed(&c.gibbs.pull, d), zeroed(&c.gibbs.precision, d*d)
	for i, a := range t.directions {
		if i == 0 || a.coefficient != t.directions[i-1].coefficient {
			f.pull(c.here.natural, a.coefficient)
		}
		shift[i] = vec.Dot(t.amounts.At(i), f.scratch)
		for j, b := range t.directions {
			precision[i*d+j] = t.gram[i*d+j] * f.precision[a.coefficient*f.k+b.coefficient]
		}
	}
	if c.shifts.precisions == nil {
		shift[0] = c.drawHazard(shift[0], precision[0])
	} else if !c.drawNormal(t, shift, precision) {
		return
	}
	for i, a := range t.directions {
		phi[a.fixed] += shift[i]
		phi[0] += shift[i] * a.lift
		vec.AddScaled(f.effects(c.here.natural).At(a.coefficient), t.amounts.At(i), -shift[i])
	}
}

// drawNormal adds φ's prior to the levels' pull and precision, and replaces the pull by a draw.
func (c *chain) drawNormal(t trade, pull, precision []float64) bool {
	d, phi, prior := len(pull), c.here.natural, c.shifts.precisions
	intercept := func(a direction) float64 { // how far it moves φ[0]
		if a.fixed == 0 {
			return 1
		}
		return a.lift
	}
	for i, a := range t.directions {
		if pull[i] -= prior[0] * phi[0] * intercept(a); a.fixed > 0 {
			pull[i] -= prior[a.fixed] * phi[a.fixed]
			precision[i*d+i] += prior[a.fixed]
		}
		for j, b := range t.directions {
			precision[i*d+j] += prior[0] * intercept(a) * intercept(b)
		}
	}
	root, ok := lapack64.Potrf(blas64.Symmetric{N: d, Stride: d, Data: precision, Uplo: blas.Upper})
	if !ok {
		return false
	}
	draw := blas64.Vector{N: d, Inc: 1, Data: pull}
	blas64.Trsv(blas.Trans, root, draw)
	for i := range pull {
		pull[i] += c.rng.NormFloat64()
	}
	blas64.Trsv(blas.NoTrans, root, draw)
	return vec.AllFinite(pull)
}

// drawHazard draws a shift of the GEV link's log hazard, given the levels' pull and precision.
func (c *chain) drawHazard(pull, precision float64) float64 {
	phi := c.moved[:c.fixed]
	copy(phi, c.here.natural)
	return slice(c.rng, 0, 3/math.Sqrt(precision), func(shift float64) float64 {
		phi[0] = c.here.natural[0] + shift
		return c.pooled.LogPrior(phi, nil) + shift*(pull-precision*shift/2)
	})
}
