// Package symmetric adds to gonum the few operations on covariance matrices that
// the optimiser, the samplers and the combiners share.
package symmetric

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// Identity returns the d by d identity.
func Identity(d int) *mat.SymDense {
	identity := mat.NewSymDense(d, nil)
	for i := range d {
		identity.SetSym(i, i, 1)
	}
	return identity
}

func isFinite(a mat.Matrix) bool {
	sum := mat.Sum(a)
	return !math.IsNaN(sum) && !math.IsInf(sum, 0)
}

// Root returns the upper triangular R with R'R = a, or false if a is not positive definite.
func Root(a *mat.SymDense) (*mat.TriDense, bool) {
	var factor mat.Cholesky
	if !isFinite(a) || !factor.Factorize(a) {
		return nil, false
	}
	var root mat.TriDense
	factor.UTo(&root)
	return &root, true
}

// Sandwich returns B A B', for a square B.
func Sandwich(b mat.Matrix, a *mat.SymDense) *mat.SymDense {
	var half, product mat.Dense
	half.Mul(b, a)
	product.Mul(&half, b.T())
	return mat.NewSymDense(a.SymmetricDim(), product.RawMatrix().Data)
}

// MapEigenvalues returns the matrix with the eigenvectors of a, and f of its
// eigenvalues. It reports false if a or the result is not finite.
func MapEigenvalues(a *mat.SymDense, f func(float64) float64) (*mat.SymDense, bool) {
	var eigen mat.EigenSym
	if !isFinite(a) || !eigen.Factorize(a, true) {
		return nil, false
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	mapped := mat.NewSymDense(a.SymmetricDim(), nil)
	for i, v := range eigen.Values(nil) {
		mapped.SetSym(i, i, f(v))
	}
	mapped = Sandwich(&vectors, mapped)
	return mapped, isFinite(mapped)
}

// Normal draws from the normal distribution with mean 0 and covariance R'R.
func Normal(root *mat.TriDense, rng *rand.Rand) []float64 {
	d, _ := root.Dims()
	z := mat.NewVecDense(d, nil)
	for i := range d {
		z.SetVec(i, rng.NormFloat64())
	}
	var x mat.VecDense
	x.MulVec(root.T(), z)
	return x.RawVector().Data
}

// Inverse returns a⁻¹, or false if a is not positive definite.
func Inverse(a *mat.SymDense) (*mat.SymDense, bool) {
	var factor mat.Cholesky
	if !isFinite(a) || !factor.Factorize(a) {
		return nil, false
	}
	var inverse mat.SymDense
	_ = factor.InverseTo(&inverse) // it warns when units differ widely, which does Cholesky's method no harm
	return &inverse, true
}
