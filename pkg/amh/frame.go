package amh

// This file holds the chain's estimate of the target's centre and covariance.

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/numeric/symmetric"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// frame defines whitened coordinates u by x = center + R'u, for covariance R'R.
type frame struct {
	center []float64
	root   *mat.TriDense // R, upper triangular
}

func newFrame(s Settings) (frame, error) {
	d := len(s.Start)
	f := frame{center: slices.Clone(s.Center)}
	if s.Center == nil {
		f.center = slices.Clone(s.Start)
	}
	covariance := s.Covariance
	if covariance == nil {
		covariance = symmetric.Identity(d)
	}
	if len(f.center) != d || covariance.SymmetricDim() != d {
		return f, errors.New("amh: Start, Center and Covariance differ in dimension")
	}
	var ok bool
	if f.root, ok = symmetric.Root(covariance); !ok {
		return f, errors.New("amh: Covariance is not positive definite")
	}
	return f, nil
}

func vector(v []float64) blas64.Vector { return blas64.Vector{N: len(v), Data: v, Inc: 1} }

// color turns a whitened displacement into a real one, in place.
func (f *frame) color(u []float64) []float64 {
	root := f.root.RawTriangular()
	for i, weight := range slices.Backward(u) {
		u[i] = 0
		vec.AddScaled(u[i:], root.Data[i*root.Stride+i:], weight)
	}
	return u
}

func (f *frame) whiten(dst, x []float64) []float64 {
	blas64.Trsv(blas.Trans, f.root.RawTriangular(), vector(floats.SubTo(dst, x, f.center)))
	return dst
}

func (f *frame) whitenGradient(dst, grad []float64) []float64 {
	root := f.root.RawTriangular()
	for i := range dst {
		dst[i] = vec.Dot(grad[i:], root.Data[i*root.Stride+i:])
	}
	return dst
}

// reshape adopts a covariance given in whitened coordinates, unless it is degenerate.
func (f *frame) reshape(covariance *mat.SymDense) {
	if root, ok := symmetric.Root(covariance); ok {
		f.root = mat.NewTriDense(len(f.center), mat.Upper, symmetric.Product(root, f.root).RawMatrix().Data)
	}
}

// blend returns weight times the covariance of the rows, plus the rest of variance·I.
func blend(rows *mat.Dense, weight, variance float64) *mat.SymDense {
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, rows, nil)
	covariance.ScaleSym(weight, &covariance)
	for i := range covariance.SymmetricDim() {
		covariance.SetSym(i, i, covariance.At(i, i)+(1-weight)*variance)
	}
	return &covariance
}

// matchGradients solves M Cov(gradients) M = Cov(positions). For a normal target M
// is its covariance, however few or correlated the draws.
func matchGradients(positions, gradients *mat.SymDense) (*mat.SymDense, bool) {
	root, ok := symmetric.Root(positions)
	if !ok {
		return nil, false
	}
	// With Cov(positions) = R'R, M = R'(R Cov(gradients) R')^(−1/2) R.
	middle, ok := symmetric.MapEigenvalues(symmetric.Sandwich(root, gradients), func(v float64) float64 { return 1 / math.Sqrt(v) })
	if !ok {
		return nil, false
	}
	return symmetric.Sandwich(root.T(), middle), true
}
