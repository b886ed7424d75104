package mixture

// This file standardises the design's columns, since that is the scale of the prior.

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Basis subtracts a centre from each of the design's columns, and multiplies by a scale.
type Basis struct {
	Center []float64 `json:"center"`
	Scale  []float64 `json:"scale"`
}

func basisOf(model *design.Model) Basis {
	prior := model.Config().Prior
	return Basis{prior.Center, floats.ScaleTo(make([]float64, len(prior.Center)), 1/model.Family.SlopeSD, prior.SD[1:])}
}

// identityBasis leaves the columns in the user's units.
func identityBasis(width int) Basis {
	return Basis{make([]float64, width-1), slices.Repeat([]float64{1}, width-1)}
}

// width counts a component's coefficients.
func (b Basis) width() int { return 1 + len(b.Center) }

// standardise fills column(j), for each slope j, from the rows that begin at first.
func (b Basis) standardise(column func(j int) []float64, rows *gevmodel.Rows, first int) {
	for j, values := range rows.Columns {
		vec.Affine(column(j), values[first:], 1, -b.Center[j]) // in two steps, to keep the digits of a column far from 0
		vec.Affine(column(j), column(j), b.Scale[j], 0)
	}
	at := len(rows.Columns)
	for _, f := range rows.Factors {
		for j := at; j < at+f.Levels-1; j++ {
			vec.Fill(column(j), -b.Center[j]*b.Scale[j])
		}
		for i, code := range f.Codes[first:][:len(column(at))] {
			if j := at + int(code) - 1; code > 0 {
				column(j)[i] = (f.Value(first+i) - b.Center[j]) * b.Scale[j]
			}
		}
		at += f.Levels - 1
	}
}

// change returns the matrix that takes parameters in b to those in another basis: the
// coefficients of each component, and then extra parameters that stay as they are.
func (b Basis) change(to Basis, components, extra int) *mat.Dense {
	d := b.width()
	size := components*d + extra
	m := mat.NewDense(size, size, nil)
	for i := range size {
		m.Set(i, i, 1)
	}
	for at := 0; at < components*d; at += d {
		for j, scale := range b.Scale {
			m.Set(at, at+1+j, scale*(to.Center[j]-b.Center[j]))
			m.Set(at+1+j, at+1+j, scale/to.Scale[j])
		}
	}
	return m
}

func apply(m mat.Matrix, v []float64) []float64 {
	var product mat.VecDense
	product.MulVec(m, mat.NewVecDense(len(v), v))
	return product.RawVector().Data
}

// tileRows keeps a tile's columns in the processor's cache.
const tileRows = 256

// load sets x to a column of ones and the standardised columns, for a tile of rows from first.
func (b Basis) load(x *vec.Columns, rows *gevmodel.Rows, first int) {
	x.Resize(min(tileRows, rows.Len()-first), b.width())
	vec.Fill(x.At(0), 1)
	b.standardise(x.From(1).At, rows, first)
}

// predictor sets eta to w'x + offset.
func predictor(eta []float64, x vec.Columns, w []float64, rows *gevmodel.Rows, first int) {
	vec.Linear(eta, x.Data, w, 0)
	if rows.Offset != nil {
		vec.Add(eta, eta, rows.Offset[first:])
	}
}
