package newton

// This file turns a Hessian into a positive definite matrix that can be solved.

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/numeric/symmetric"
	"github.com/gevreg/gevreg/internal/numeric/vec"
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
	if repaired, ok := repair(scaled); !ok || !c.factor.Factorize(repaired) {
		c.factor.Factorize(symmetric.Identity(d)) // each coordinate is treated alone
	}
	return c
}

// mostEigenvalues is the size above which finding them would take most of a fit's time.
const mostEigenvalues = 150

// repair treats directions that curve upwards, as they can away from a peak, as if they curved down as much.
func repair(c *mat.SymDense) (*mat.SymDense, bool) {
	d := c.SymmetricDim()
	if d <= mostEigenvalues {
		return symmetric.MapEigenvalues(c, func(v float64) float64 { return max(math.Abs(v), flattest) })
	}
	// The modified Cholesky factorisation of Gill, Murray and Wright (1981) raises the diagonal. It starts
	// from the last coordinate, since a factor's levels come last and hardly bear on one another.
	root, column := mat.NewDense(d, d, nil), make([]float64, d)
	for j := d - 1; j >= 0; j-- {
		largest := 0.0
		for i := range j + 1 {
			if column[i] = c.At(i, j) - vec.Dot(root.RawRowView(i)[j+1:], root.RawRowView(j)[j+1:]); i < j {
				largest = max(largest, column[i]*column[i])
			}
		}
		pivot := max(math.Abs(column[j]), largest, flattest)
		c.SetSym(j, j, c.At(j, j)+pivot-column[j])
		for i := range j {
			root.Set(i, j, column[i]/math.Sqrt(pivot))
		}
	}
	return c, vec.IsFinite(mat.Trace(c))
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
