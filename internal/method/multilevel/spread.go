package multilevel

// This file holds a block's covariance Σ = LL', and its prior. The coordinates are the log sds, and the
// inverse tanh of the canonical partial correlations (Lewandowski, Kurowicka and Joe 2009).

import "math"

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

// spread is a covariance. Its matrices are k by k, by row.
type spread struct {
	*block
	sd                       []float64
	root, inverse, precision []float64 // L, L⁻¹ and Λ = Σ⁻¹
	partial, left            []float64 // each pair's c, and what row i of L had left before it
	work, byRoot             []float64
	// logDensity is the log prior of the coordinates, and the constant of all the levels' normal densities.
	logDensity float64
}

func newSpread(b *block) *spread {
	square := func() []float64 { return make([]float64, b.k*b.k) }
	return &spread{
		block: b, sd: make([]float64, b.k), root: square(), inverse: square(), precision: square(),
		partial: make([]float64, len(b.pairs)), left: make([]float64, len(b.pairs)), work: square(), byRoot: square(),
	}
}

// set moves to the coordinates t.
func (s *spread) set(t []float64) {
	k, levels := s.k, float64(s.levels)
	s.logDensity = 0
	for i := range k {
		s.sd[i] = math.Exp(t[i])
		s.root[i*k+i] = s.sd[i]
		ratio := s.sd[i] / s.scales[i]
		s.logDensity += (1-levels)*t[i] - ratio*ratio/2
	}
	for n, p := range s.pairs {
		cosh := math.Cosh(t[k+n])
		s.partial[n], s.left[n] = math.Tanh(t[k+n]), s.root[p.i*k+p.i]
		s.root[p.i*k+p.j], s.root[p.i*k+p.i] = s.left[n]*s.partial[n], s.left[n]/cosh
		s.logDensity += (levels - 2*p.power) * math.Log(cosh)
	}
	for i := range k {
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
		dst[i] = dot(s.byRoot[i*k:][:i+1], s.root[i*k:]) + 1 - levels - ratio*ratio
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
