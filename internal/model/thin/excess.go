package thin

// This file bends a sum of rows' quadratics to follow the levels' curves.

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// Excess is what the levels add to a sum of rows' quadratics. A row's predictor moves by its level's u and
// by some small v of its own, and a level's rows add
//
//	−(F(u) − u²/2)·Σw − (F′(u) − u)·Σwv,   w = −ℓ″.
//
// The quadratics' Hessian holds both sums. So no row is needed, and weights may be negative.
type Excess struct {
	center []float64
	parts  []excessPart
}

type excessPart struct {
	*means
	sum   []float64 // Σw
	apart byOthers  // Σwv
}

// Excess takes the Hessian of quadratics about the levels' centre. With no levels it is nil, which adds nothing.
func (l *Levels) Excess(hess *mat.SymDense) *Excess {
	if l == nil {
		return nil
	}
	e := &Excess{center: l.center}
	for _, m := range l.factors {
		part := excessPart{means: m}
		part.sum, part.apart = m.information(hess)
		negated := floats.ScaleTo(make([]float64, m.levels()), -1, part.sum)
		for j := range m.rows.slopes.Len() {
			vec.AddProduct(part.apart.slopes.At(j), m.rows.slopes.At(j), negated)
		}
		e.parts = append(e.parts, part)
	}
	return e
}

// Add returns the excess at φ, and adds its derivatives to those that are not nil.
func (e *Excess) Add(phi, grad []float64, hess *mat.SymDense) (value float64) {
	if e == nil {
		return 0
	}
	step := floats.SubTo(make([]float64, len(phi)), phi, e.center)
	for _, p := range e.parts {
		u, v, n := p.at(step), p.apart.at(step), p.levels()
		space := make([]float64, 4*n)
		byU, byV, byUU, byUV := space[:n], space[n:2*n], space[2*n:3*n], space[3*n:]
		for _, k := range p.thin {
			f, f1, f2, f3 := p.curves[k].at(u[k])
			byV[k], byUV[k] = u[k]-f1, 1-f2
			byU[k], byUU[k] = p.sum[k]*byV[k]+v[k]*byUV[k], p.sum[k]*byUV[k]-v[k]*f3
			value += p.sum[k]*(u[k]*u[k]/2-f) + v[k]*byV[k]
		}
		if grad != nil {
			p.addGradient(grad, byU)
			p.apart.addGradient(grad, byV)
		}
		if hess != nil {
			p.addHessian(hess, byUU, byUV)
		}
	}
	return value
}

// addHessian follows the gradient along each axis in turn.
func (p excessPart) addHessian(hess *mat.SymDense, byUU, byUV []float64) {
	raw := hess.RawSymmetric()
	axis, row := make([]float64, raw.N), make([]float64, raw.N)
	for j := range axis {
		clear(axis)
		clear(row)
		axis[j] = 1
		u, v := p.at(axis), p.apart.at(axis)
		vec.Mul(v, v, byUV)
		vec.AddProduct(v, u, byUU)
		vec.Mul(u, u, byUV)
		p.addGradient(row, v)
		p.apart.addGradient(row, u)
		floats.Add(raw.Data[j*raw.Stride:][j:raw.N], row[j:])
	}
}
