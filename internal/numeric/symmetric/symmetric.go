// Package symmetric adds to gonum the few operations on covariance matrices that
// the optimiser, the samplers and the combiners share.
package symmetric

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// Identity returns the d by d identity.
func Identity(d int) *mat.SymDense {
	identity := mat.NewSymDense(d, nil)
	for i := range d {
		identity.SetSym(i, i, 1)
	}
	return identity
}

// Root returns the upper triangular R with R'R = a, or false if a is not positive definite.
func Root(a *mat.SymDense) (*mat.TriDense, bool) {
	var factor mat.Cholesky
	if !vec.IsFinite(mat.Sum(a)) || !factor.Factorize(a) {
		return nil, false
	}
	var root mat.TriDense
	factor.UTo(&root)
	return &root, true
}

// Sandwich returns B A B', for a square B.
func Sandwich(b mat.Matrix, a *mat.SymDense) *mat.SymDense {
	return mat.NewSymDense(a.SymmetricDim(), Product(Product(b, a), b.T()).RawMatrix().Data)
}

// Product multiplies square matrices on the vector kernels. With mixed types, gonum's reads them an element at a time.
func Product(a, b mat.Matrix) *mat.Dense {
	d, _ := a.Dims()
	right, fourRows, product := mat.DenseCopyOf(b).RawMatrix().Data, make([]float64, 4*(d+1)), make([]float64, (d+3)*d)
	for i := 0; i < d; i += 4 {
		for k := range min(4, d-i) {
			for j := range d {
				fourRows[4*(j+1)+k] = a.At(i+k, j)
			}
		}
		vec.LinearFour(product[i*d:][:4*d], right, fourRows)
	}
	return mat.NewDense(d, d, product[:d*d])
}

// MapEigenvalues returns the matrix with the eigenvectors of a, and f of its
// eigenvalues. It reports false if a or the result is not finite.
func MapEigenvalues(a *mat.SymDense, f func(float64) float64) (*mat.SymDense, bool) {
	var eigen mat.EigenSym
	if !vec.IsFinite(mat.Sum(a)) || !eigen.Factorize(a, true) {
		return nil, false
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	mapped := mat.NewSymDense(a.SymmetricDim(), nil)
	for i, v := range eigen.Values(nil) {
		mapped.SetSym(i, i, f(v))
	}
	mapped = Sandwich(&vectors, mapped)
	return mapped, vec.IsFinite(mat.Sum(mapped))
}

// Normal draws from the normal distribution with mean 0 and covariance R'R.
func Normal(root *mat.TriDense, rng *rand.Rand) []float64 { return Draw(root, rng.NormFloat64) }

// Draw returns R'z, where next gives each element of z.
func Draw(root *mat.TriDense, next func() float64) []float64 {
	r := root.RawTriangular()
	x := make([]float64, r.N)
	for i := range x {
		vec.AddScaled(x[i:], r.Data[i*r.Stride+i:], next())
	}
	return x
}

// Inverse returns a⁻¹, or false if a is not positive definite.
func Inverse(a *mat.SymDense) (*mat.SymDense, bool) {
	var factor mat.Cholesky
	if !vec.IsFinite(mat.Sum(a)) || !factor.Factorize(a) {
		return nil, false
	}
	var inverse mat.SymDense
	_ = factor.InverseTo(&inverse) // it warns when units differ widely, which does Cholesky's method no harm
	return &inverse, true
}
