package multilevel

// This file holds a block's covariance Σ = LL', and its prior. The coordinates are the warped sds, and the
// inverse tanh of the canonical partial correlations (Lewandowski, Kurowicka and Joe 2009).

import (
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/numeric/vec"
	"gonum.org/v1/gonum/floats"
)

// pair is the partial correlation c of coefficients i > j. Under LKJ(1), atanh c has the density (1 − c²)^power.
type pair struct {
	i, j  int
	power float64
}

// pairsOf lists the pairs of a term whose k coefficients begin at first, by column.
func pairsOf(first, k int) (pairs []pair) {
	for j := range k {
		for i := j + 1; i < k; i++ {
			pairs = append(pairs, pair{first + i, first + j, float64(k-j) / 2})
		}
	}
	return pairs
}

// warp gives an sd a coordinate t in which its posterior is about as wide wherever it lies: σ = (knee/α)((1 + eᵗ)^α − 1).
// In ln σ, an sd that may be 0 has a long tail on one side and, if levels are many, a cliff on the other.
type warp struct{ knee, alpha float64 }

// newWarp takes each level's information w. The data cannot tell from 0 a variance below about 2/|w|.
func newWarp(w []float64, scale float64) warp {
	return warp{min(math.Sqrt(2/floats.Norm(w, 2)), 2*scale) / 3, min(1.5/math.Sqrt(float64(len(w))), 1)}
}

// at returns σ, the slope of ln σ, and that of the logarithm of dσ/dt.
func (w warp) at(t float64) (sd, slope, bend float64) {
	e := math.Exp(-math.Abs(t))
	grown, rise := math.Expm1(w.alpha*(max(t, 0)+math.Log1p(e))), 1/(1+e)
	if t < 0 {
		rise *= e
	}
	return w.knee / w.alpha * grown, w.alpha * rise * (1 + 1/grown), w.alpha*rise + 1 - rise
}

// of returns the coordinate of an sd.
func (w warp) of(sd float64) float64 {
	soft := math.Log1p(sd*w.alpha/w.knee) / w.alpha
	return soft + math.Log(-math.Expm1(-soft))
}

// chart chooses the coordinates of a block's sds, given each level's information, and sets t to their start.
//
// If a slope's column is far from 0, the data fix the sd of the effect at a typical row, and leave the coefficients' sds on
// a thin, curved sheet. So the intercept's coordinate is then of that sd, and the others are the logs of ratios to its own.
func (b *block) chart(w triangle, t []float64) {
	b.intercept = slices.IndexFunc(b.columns, func(column []float64) bool { return column == nil })
	typical, far := make([]float64, b.k), false
	for k := range b.k {
		b.warps = append(b.warps, newWarp(w.at(k, k), b.scales[k]))
		if t[k] = b.warps[k].of(b.firstSD(k)); b.intercept >= 0 {
			total := vec.Sum(w.at(b.intercept, b.intercept))
			typical[k] = vec.Sum(w.at(k, b.intercept)) / total
			far = far || k != b.intercept && typical[k]*typical[k] > farShare*vec.Sum(w.at(k, k))/total
		}
	}
	for k := 0; k < b.k && far; k++ {
		if b.typical = typical; k != b.intercept {
			b.warps[k], t[k] = warp{b.firstSD(k), 1}, 0
		}
	}
}

// farShare of a column's mean square is its squared mean when that is three sds from 0.
const farShare = 0.9

// spread is a covariance. Its matrices are k by k, by row.
type spread struct {
	*block
	sd, slope, bend          []float64 // as warp.at gives them
	root, inverse, precision []float64 // L, L⁻¹ and Λ = Σ⁻¹
	partial, left            []float64 // each pair's c, and what row i of L had left before it
	atTypical                []float64 // L'c for the typical row c, if there is one
	work, byRoot             []float64
	// logDensity is the log prior of the coordinates, and the constant of all the levels' normal densities.
	logDensity float64
}

func newSpread(b *block) *spread {
	square := func() []float64 { return make([]float64, b.k*b.k) }
	return &spread{
		block: b, sd: make([]float64, b.k), slope: make([]float64, b.k), bend: make([]float64, b.k),
		root: square(), inverse: square(), precision: square(),
		partial: make([]float64, len(b.pairs)), left: make([]float64, len(b.pairs)), work: square(), atTypical: make([]float64, b.k), byRoot: square(),
	}
}

// set moves to the coordinates t.
func (s *spread) set(t []float64) {
	k, levels := s.k, float64(s.levels)
	s.logDensity = 0
	for i := range k {
		s.sd[i], s.slope[i], s.bend[i] = s.warps[i].at(t[i])
		if s.root[i*k+i] = s.sd[i]; s.typical != nil && i == s.intercept {
			s.root[i*k+i] = 1
		}
	}
	for n, p := range s.pairs {
		cosh := math.Cosh(t[k+n])
		s.partial[n], s.left[n] = math.Tanh(t[k+n]), s.root[p.i*k+p.i]
		s.root[p.i*k+p.j], s.root[p.i*k+p.i] = s.left[n]*s.partial[n], s.left[n]/cosh
		s.logDensity += (levels - 2*p.power) * math.Log(cosh)
	}
	if s.typical != nil {
		s.rescale()
	}
	for i := range k {
		ratio := s.sd[i] / s.scales[i]
		s.logDensity += (1-levels)*math.Log(s.sd[i]) + math.Log(s.slope[i]) - ratio*ratio/2
		s.inverse[i*k+i] = 1 / s.root[i*k+i]
		for j := range i {
			sum := 0.0
			for m := j; m < i; m++ {
				sum += s.root[i*k+m] * s.inverse[m*k+j]
			}
			s.inverse[i*k+j] = -sum * s.inverse[i*k+i]
		}
	}
	for i := range k {
		for j := range i + 1 {
			sum := 0.0
			for m := i; m < k; m++ {
				sum += s.inverse[m*k+i] * s.inverse[m*k+j]
			}
			s.precision[i*k+j], s.precision[j*k+i] = sum, sum
		}
	}
}

// rescale gives the typical row the sd that the intercept's coordinate stands for.
func (s *spread) rescale() {
	clear(s.atTypical)
	for i, c := range s.typical {
		floats.AddScaled(s.atTypical, c, s.root[i*s.k:][:s.k])
	}
	factor := s.sd[s.intercept] / floats.Norm(s.atTypical, 2)
	s.sd[s.intercept] = 1
	for _, v := range [][]float64{s.sd, s.root, s.left, s.atTypical} {
		floats.Scale(factor, v)
	}
}

// gradient sets dst to the derivatives by the coordinates of logDensity + f(Λ), given −2 ∂f/∂Λ.
func (s *spread) gradient(dst, byPrecision []float64) {
	k, levels := s.k, float64(s.levels)
	// ∂f/∂L = −2Λ(∂f/∂Λ)L⁻ᵀ
	for i := range k {
		for j := range k {
			s.work[i*k+j] = dot(byPrecision[i*k:][:k], s.inverse[j*k:])
		}
	}
	for i := range k {
		for j := range i + 1 {
			s.byRoot[i*k+j] = 0
			for m := range k {
				s.byRoot[i*k+j] += s.precision[i*k+m] * s.work[m*k+j]
			}
		}
		ratio := s.sd[i] / s.scales[i]
		dst[i] = dot(s.byRoot[i*k:][:i+1], s.root[i*k:]) + 1 - levels - ratio*ratio // by ln σ
	}
	if s.typical != nil {
		byFactor := floats.Sum(dst[:k])
		for i, c := range s.typical {
			size := -byFactor * c / dot(s.atTypical, s.atTypical)
			floats.AddScaled(s.byRoot[i*k:][:i+1], size, s.atTypical[:i+1])
			dst[i] += size * dot(s.atTypical, s.root[i*k:])
		}
		dst[s.intercept] = byFactor
	}
	for i := range k {
		dst[i] = s.slope[i]*(dst[i]-1) + s.bend[i]
	}
	for n, p := range s.pairs {
		c, at := s.partial[n], p.i*k+p.j
		later := dot(s.byRoot[at+1:p.i*k+p.i+1], s.root[at+1:])
		dst[k+n] = s.byRoot[at]*s.left[n]*(1-c*c) - c*later + (levels-2*p.power)*c
	}
}

// appendTerm appends a term's sds and correlations.
func (s *spread) appendTerm(values []float64, term termPlace) []float64 {
	values = append(values, s.sd[term.first:][:term.k]...)
	for _, p := range pairsOf(term.first, term.k) {
		values = append(values, dot(s.root[p.i*s.k:][:s.k], s.root[p.j*s.k:])/(s.sd[p.i]*s.sd[p.j]))
	}
	return values
}

// dot is for slices too short to repay a kernel's call.
func dot(a, b []float64) (sum float64) {
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}
