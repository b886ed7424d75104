package newton

// This file turns a Hessian into a positive definite matrix that can be solved.

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/symmetric"
)

// curvature is −H = D⁻¹ C D⁻¹, with D chosen to give C a unit diagonal, so that
// the units of a coordinate do not matter.
type curvature struct {
	scale  []float64
	factor *mat.Cholesky
}

// flattest is the least eigenvalue that C is left with when it needs repair.
const flattest = 1e-10

func newCurvature(hess *mat.SymDense) curvature {
	d := hess.SymmetricDim()
	c := curvature{make([]float64, d), new(mat.Cholesky)}
	scaled := mat.NewSymDense(d, nil)
	for i := range d {
		c.scale[i] = 1 / math.Sqrt(max(math.Abs(hess.At(i, i)), 1e-300))
		for j := range i + 1 {
			scaled.SetSym(j, i, -hess.At(j, i)*c.scale[i]*c.scale[j])
		}
	}
	if c.factor.Factorize(scaled) && c.factor.Cond() < 1e15 {
		return c
	}
	// Away from a peak, directions that curve upwards are treated as if they curved
	// down as much. If even that fails, each coordinate is treated alone.
	repaired, ok := symmetric.MapEigenvalues(scaled, func(v float64) float64 { return max(math.Abs(v), flattest) })
	if !ok || !c.factor.Factorize(repaired) {
		c.factor.Factorize(symmetric.Identity(d))
	}
	return c
}

func (c curvature) solve(grad []float64) []float64 {
	v := mat.NewVecDense(len(grad), nil)
	scale := mat.NewVecDense(len(grad), c.scale)
	v.MulElemVec(mat.NewVecDense(len(grad), grad), scale)
	_ = c.factor.SolveVecTo(v, v) // it only warns of conditioning, which the line search absorbs
	v.MulElemVec(v, scale)
	return v.RawVector().Data
}

func (c curvature) logDet() float64 {
	sum := c.factor.LogDet()
	for _, s := range c.scale {
		sum -= 2 * math.Log(s)
	}
	return sum
}

func (c curvature) inverse() *mat.SymDense {
	var inverse mat.SymDense
	_ = c.factor.InverseTo(&inverse) // as in solve: the samplers adapt to a rough covariance
	for i, a := range c.scale {
		for j, b := range c.scale[:i+1] {
			inverse.SetSym(j, i, inverse.At(j, i)*a*b)
		}
	}
	return &inverse
}
