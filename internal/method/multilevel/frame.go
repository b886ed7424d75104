package multilevel

// This file standardises each level's effects u. If its rows' log-likelihood were b'u − u'Wu/2, then given the
// covariance u would be normal with precision W + Λ = CC', and z = C'u − C⁻¹b a standard normal. So z is the
// centred form for a level with much data, the non-centred one for a level with none, and the right blend
// between, whatever the sd. W and b are learnt while warming up; errors in them cost only time.

import (
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// triangle holds a lower triangular or symmetric matrix for each level, an element at a time.
type triangle struct{ vec.Columns }

func newTriangle(b *block) (t triangle) {
	t.Resize(b.levels, b.k*(b.k+1)/2)
	return t
}

func (t triangle) at(i, j int) []float64 {
	i, j = max(i, j), min(i, j)
	return t.At(i*(i+1)/2 + j)
}

// parabola is W and b for each of a block's levels.
type parabola struct {
	w triangle
	b vec.Columns
}

// frame is one block's change of coordinates, at one covariance.
type frame struct {
	*spread
	parabola
	r, other    triangle    // C⁻¹, and working space
	middle      vec.Columns // C⁻¹b
	scratch     []float64
	byPrecision []float64
}

func newFrame(b *block) *frame {
	f := &frame{spread: newSpread(b), r: newTriangle(b), other: newTriangle(b), scratch: make([]float64, b.levels), byPrecision: make([]float64, b.k*b.k)}
	f.middle.Resize(b.levels, b.k)
	return f
}

// moveTo takes the covariance from a vector of parameters.
func (f *frame) moveTo(v []float64) {
	f.set(f.block.spread(v))
	f.factor()
}

func (f *frame) factor() {
	c, sum := f.other, f.scratch
	for i := range f.k {
		for j := range i + 1 {
			entry := c.at(i, j)
			vec.Affine(entry, f.w.at(i, j), 1, f.precision[i*f.k+j])
			for m := range j {
				vec.Mul(sum, c.at(i, m), c.at(j, m))
				vec.Sub(entry, entry, sum)
			}
			if j < i {
				vec.Mul(entry, entry, f.r.at(j, j))
			}
		}
		vec.InverseSqrt(f.r.at(i, i), c.at(i, i))
		for j := range i {
			clear(sum)
			for m := j; m < i; m++ {
				vec.AddProduct(sum, c.at(i, m), f.r.at(m, j))
			}
			vec.Affine(sum, sum, -1, 0)
			vec.Mul(f.r.at(i, j), sum, f.r.at(i, i))
		}
	}
	f.lower(f.middle, f.b)
}

// lower sets dst, which may be v, to C⁻¹v.
func (f *frame) lower(dst, v vec.Columns) {
	for i := f.k - 1; i >= 0; i-- {
		vec.Mul(dst.At(i), f.r.at(i, i), v.At(i))
		for m := range i {
			vec.AddProduct(dst.At(i), f.r.at(i, m), v.At(m))
		}
	}
}

// upper sets dst, which may be v, to C⁻ᵀv.
func (f *frame) upper(dst, v vec.Columns) {
	for m := range f.k {
		vec.Mul(dst.At(m), f.r.at(m, m), v.At(m))
		for i := m + 1; i < f.k; i++ {
			vec.AddProduct(dst.At(m), f.r.at(i, m), v.At(i))
		}
	}
}

// unupper reverses upper.
func (f *frame) unupper(dst, v vec.Columns) {
	copy(dst.Data, v.Data)
	for m := f.k - 1; m >= 0; m-- {
		for i := m + 1; i < f.k; i++ {
			vec.Mul(f.scratch, f.r.at(i, m), dst.At(i))
			vec.Sub(dst.At(m), dst.At(m), f.scratch)
		}
		vec.Div(dst.At(m), dst.At(m), f.r.at(m, m))
	}
}

// restore sets the block's effects in natural to those that standard stands for.
func (f *frame) restore(natural, standard []float64) {
	u := f.effects(natural)
	vec.Add(u.Data, f.effects(standard).Data, f.middle.Data)
	f.upper(u, u)
}

// standardise reverses restore.
func (f *frame) standardise(standard, natural []float64) {
	z := f.effects(standard)
	f.unupper(z, f.effects(natural))
	vec.Sub(z.Data, z.Data, f.middle.Data)
}

// scatter sets dst to Σ uu' over the levels.
func scatter(dst []float64, u vec.Columns) {
	k := u.Len()
	for i := range k {
		for j := range i + 1 {
			dst[i*k+j] = vec.Dot(u.At(i), u.At(j))
			dst[j*k+i] = dst[i*k+j]
		}
	}
}

// logPrior returns the block's share of the log density of the standard coordinates.
func (f *frame) logPrior(natural []float64) float64 {
	scatter(f.byPrecision, f.effects(natural))
	value := f.logDensity - dot(f.precision, f.byPrecision)/2
	for i := range f.k {
		vec.Log(f.scratch, f.r.at(i, i))
		value += vec.Sum(f.scratch)
	}
	return value
}

// differentiate sets the block's parts of grad to the log posterior's derivatives by the standard
// coordinates, given score, which holds the log-likelihood's by the effects.
func (f *frame) differentiate(grad, standard, natural, score []float64) {
	k, g, z, u := f.k, f.effects(grad), f.effects(standard), f.effects(natural)
	for i := range k {
		vec.Linear(g.At(i), u.Data, f.precision[i*k:][:k], 0)
	}
	vec.Sub(g.Data, f.effects(score).Data, g.Data)
	f.lower(g, g)
	// At a fixed z, Λ moves u and the Jacobian through C. By the derivative of Cholesky's factor (Murray 2016) that
	// adds Σ C⁻ᵀMC⁻¹ to −2 ∂/∂Λ, where with y = C⁻¹b the symmetric M has Mᵢⱼ = (zᵢ + yᵢ)gⱼ + gᵢyⱼ + δᵢⱼ for i ≥ j.
	m := f.other
	for i := range k {
		vec.Add(f.scratch, z.At(i), f.middle.At(i))
		for j := range i + 1 {
			vec.Mul(m.at(i, j), f.scratch, g.At(j))
			vec.AddProduct(m.at(i, j), g.At(i), f.middle.At(j))
		}
		vec.Affine(m.at(i, i), m.at(i, i), 1, 1)
	}
	scatter(f.byPrecision, u)
	for j := range k {
		for a := j; a < k; a++ {
			vec.Mul(f.scratch, m.at(a, j), f.r.at(j, j))
			for b := j + 1; b < k; b++ {
				vec.AddProduct(f.scratch, m.at(a, b), f.r.at(b, j))
			}
			for i := j; i <= a; i++ {
				f.byPrecision[i*k+j] += vec.Dot(f.r.at(a, i), f.scratch)
				f.byPrecision[j*k+i] = f.byPrecision[i*k+j]
			}
		}
	}
	f.gradient(f.block.spread(grad), f.byPrecision)
}
