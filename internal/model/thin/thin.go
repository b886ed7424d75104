// Package thin describes the skew that thin levels give a likelihood. A level with a dozen events is far from
// normal, and hundreds of them defeat both a quadratic and a normal proposal. But nearly all of that skew lies
// along one number for each level, u: the change in its rows' mean predictor.
//
// Everything here is an approximation that its users correct for. A poor one costs time, and not accuracy.
package thin

// This file finds the thin levels, and the linear maps between φ and their u.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// largestShare of a table's information makes a level thick. Every u includes the change in the whole
// table's mean predictor, whose skew thick levels would count over and over.
const largestShare = 1. / 8

// mostSkew caps a curve's. Under the GEV link, a level with an event's worth of weight has more only if one of its rows is at a wall.
// The derivatives at the centre then describe that row and not the levels, and curves that follow them are far worse than none.
const mostSkew = 3

// Factor is a factor's place in φ, or that of a numeric column with two values.
type Factor struct {
	first int       // the index of level 1's slope
	base  []float64 // the centred columns at level 0, one for each slope
	jump  float64   // what level k adds to its column
}

// Factors lists those of some batches of rows, given the centre of the priors.
func Factors(center []float64, batches ...*gevmodel.Rows) (all []Factor) {
	batches = slices.DeleteFunc(slices.Clone(batches), func(b *gevmodel.Rows) bool { return b.Len() == 0 })
	if len(batches) == 0 {
		return nil
	}
	add := func(first, slopes int, low, high float64) {
		f := Factor{first, slices.Repeat([]float64{low}, slopes), high - low}
		if center != nil {
			floats.Sub(f.base, center[first-1:][:slopes])
		}
		all = append(all, f)
	}
	for j := range batches[0].Columns {
		if values := distinct(batches, j); len(values) == 2 {
			add(1+j, 1, values[0], values[1])
		}
	}
	first := 1 + len(batches[0].Columns)
	for _, f := range batches[0].Factors {
		if f.Values == nil && f.Levels > 1 {
			add(first, f.Levels-1, 0, 1)
		}
		first += f.Levels - 1
	}
	return all
}

// distinct returns up to three of a column's values.
func distinct(batches []*gevmodel.Rows, column int) (values []float64) {
	for _, batch := range batches {
		for _, v := range batch.Columns[column] {
			if slices.Contains(values, v) {
				continue
			}
			if values = append(values, v); len(values) == 3 {
				return values
			}
		}
	}
	return values
}

func (f Factor) levels() int { return len(f.base) + 1 }

func (f Factor) own(v []float64) []float64 { return v[f.first:][:len(f.base)] }

// others returns the elements of v that are neither the intercept's nor the factor's.
func (f Factor) others(v []float64) []float64 {
	return slices.Concat(v[1:f.first], v[f.first+len(f.base):])
}

// raise moves φ so that each level's predictor rises by its amount. It adds Ea, which defines E.
func (f Factor) raise(phi, amounts []float64) {
	phi[0] += amounts[0]
	for k, base := range f.base {
		slope := (amounts[1+k] - amounts[0]) / f.jump
		phi[0], phi[f.first+k] = phi[0]-base*slope, phi[f.first+k]+slope
	}
}

// along returns E'g: the part of a gradient that comes from each level's rows.
func (f Factor) along(grad []float64) []float64 {
	parts := make([]float64, f.levels())
	parts[0] = grad[0]
	for k, base := range f.base {
		parts[1+k] = (grad[f.first+k] - base*grad[0]) / f.jump
		parts[0] -= parts[1+k]
	}
	return parts
}

// byOthers is a linear function, for each level, of the elements of φ that Factor.others returns.
type byOthers struct {
	Factor
	slopes vec.Columns
}

func (b byOthers) at(step []float64) []float64 {
	values := make([]float64, b.levels())
	vec.Linear(values, b.slopes.Data, b.others(step), 0)
	return values
}

// addGradient adds the gradient of the functions' weighted sum.
func (b byOthers) addGradient(grad, weights []float64) {
	before := vec.Columns{Rows: b.slopes.Rows, Data: b.slopes.Data[:(b.first-1)*b.slopes.Rows]}
	vec.AddDots(grad[1:], before, weights)
	vec.AddDots(grad[b.first+len(b.base):], b.slopes.From(b.first-1), weights)
}

// information returns each level's weight, −Σℓ″, and that times its rows' mean in the other columns.
func (f Factor) information(hess *mat.SymDense) (weights []float64, sums byOthers) {
	d := hess.SymmetricDim()
	sums = byOthers{f, vec.Columns{Rows: f.levels()}}
	row := make([]float64, d)
	along := func(j int) []float64 {
		parts := f.along(mat.Row(row, j, hess))
		floats.Scale(-1, parts)
		return parts
	}
	for j := 1; j < d; j++ {
		if j < f.first || j >= f.first+len(f.base) {
			sums.slopes.Data = append(sums.slopes.Data, along(j)...)
		}
	}
	return along(0), sums
}

// means is a factor, with a mean row and a curve for each level.
type means struct {
	Factor
	rows    byOthers
	weights []float64
	curves  []curve
	thin    []int
}

// at returns each level's u, for a step in φ. Whatever the mean rows are, raise adds exactly its amounts to these.
func (m *means) at(step []float64) []float64 {
	u, own := m.rows.at(step), m.own(step)
	vec.Affine(u, u, 1, step[0]+vec.Dot(m.base, own))
	vec.AddScaled(u[1:], own, m.jump)
	return u
}

// addGradient adds the gradient of Σ wₖuₖ.
func (m *means) addGradient(grad, weights []float64) {
	total := vec.Sum(weights)
	grad[0] += total
	vec.AddScaled(m.own(grad), m.base, total)
	vec.AddScaled(m.own(grad), weights[1:], m.jump)
	m.rows.addGradient(grad, weights)
}

// Levels is a likelihood's thin levels, about a centre.
type Levels struct {
	center  []float64
	factors []*means
}

// Find returns the thin levels of a likelihood about a φ, or nil if it has none or a wall hides them. The model's rows, which may be a weighted
// sample, give the shape of each level's curve. rest, unless it is nil, is added to their Hessian to make the likelihood's.
func Find(factors []Factor, model *gevmodel.Model, anchor gevmodel.Anchor, center []float64, rest *mat.SymDense) *Levels {
	if len(factors) == 0 {
		return nil
	}
	hess := mat.NewSymDense(len(center), nil)
	if !vec.IsFinite(model.At(anchor).LogLikelihood(center, nil, hess)) {
		return nil
	}
	if rest != nil {
		hess.AddSym(hess, rest)
	}
	second, third, ok := derivatives(model, anchor, center)
	if !ok {
		return nil
	}
	l, walled := &Levels{center: center}, model.Clearance(model.At(anchor).Theta(center)) < 1
	for _, f := range factors {
		f.base = floats.SubTo(make([]float64, len(f.base)), f.base, anchor.X[f.first-1:][:len(f.base)])
		m, seconds, thirds := &means{Factor: f, curves: make([]curve, f.levels())}, f.along(second), f.along(third)
		m.weights, m.rows = f.information(hess)
		inverses := make([]float64, f.levels())
		for k, weight := range m.weights {
			// What rounding leaves of a level with no rows is no weight.
			if share := weight / -hess.At(0, 0); !(weight > 0 && share > 1e-9 && share < largestShare) {
				continue
			}
			skew := third[0] / second[0]
			if -seconds[k] > weight/100 {
				skew = thirds[k] / seconds[k]
			}
			if walled && weight > 1 && !(math.Abs(skew) < mostSkew) {
				return nil
			}
			m.thin, m.curves[k], inverses[k] = append(m.thin, k), newCurve(skew), 1/weight
		}
		if vec.ScaleRows(m.rows.slopes, m.rows.slopes, inverses); m.thin != nil {
			l.factors = append(l.factors, m)
		}
	}
	if l.factors == nil {
		return nil
	}
	return l
}

// derivatives returns Σℓ″x and Σℓ‴x, in the units of φ, from differences of the gradient along θ's intercept.
func derivatives(model *gevmodel.Model, anchor gevmodel.Anchor, center []float64) (second, third []float64, ok bool) {
	const step = 1e-3
	d, unit := len(center), 1.0
	if d > 1+len(anchor.X) {
		unit = math.Exp(-center[0] * center[d-1]) // β/γ
	}
	second, third = make([]float64, d), make([]float64, d)
	grad := make([]float64, d)
	for _, side := range []float64{-1, 0, 1} {
		theta := model.At(anchor).Theta(center)
		if theta[0] += side * step * unit; !vec.IsFinite(model.LogLikelihood(theta, grad, nil)) {
			return nil, nil, false
		}
		floats.AddScaled(grad[1:1+len(anchor.X)], -grad[0], anchor.X)
		floats.AddScaled(second, unit*side/(2*step), grad)
		floats.AddScaled(third, unit*(3*side*side-2)/(step*step), grad)
	}
	return second, third, second[0] < 0 && vec.AllFinite(third)
}
