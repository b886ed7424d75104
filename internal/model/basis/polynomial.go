package basis

// This file holds polynomials.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Polynomial has the columns of R's poly(). They follow the recurrence
//
//	P₀ = 1,  Pₖ₊₁ = (x − Centers[k])·Pₖ − (Norms[k]/Norms[k−1])·Pₖ₋₁,
//
// and column k is Pₖ/√Norms[k]. Without Norms they are the plain powers of x.
type Polynomial struct {
	Centers []float64 `json:"centers"`
	Norms   []float64 `json:"norms,omitempty"`
}

// Powers returns x, x², and so on up to a degree.
func Powers(degree int) *Polynomial { return &Polynomial{Centers: make([]float64, degree)} }

// Orthogonal returns the polynomials that are orthonormal over a sample, which must
// have more distinct values than the degree.
func Orthogonal(s *Sample, degree int) *Polynomial {
	p := &Polynomial{}
	previous, current := make([]float64, len(s.values)), slices.Repeat([]float64{1}, len(s.values))
	for k, squares := 0, make([]float64, len(s.values)); ; k++ {
		floats.MulTo(squares, current, current)
		floats.Mul(squares, s.weights)
		if p.Norms = append(p.Norms, floats.Sum(squares)); k == degree {
			return p
		}
		p.Centers = append(p.Centers, floats.Dot(squares, s.values)/p.Norms[k])
		p.step(k, s.values, current, previous)
		previous, current = current, previous
	}
}

// step overwrites Pₖ₋₁ with Pₖ₊₁.
func (p *Polynomial) step(k int, x, current, previous []float64) {
	ratio := 0.0
	if k > 0 && p.Norms != nil {
		ratio = p.Norms[k] / p.Norms[k-1]
	}
	for i, v := range x {
		previous[i] = (v-p.Centers[k])*current[i] - ratio*previous[i]
	}
}

// Valid reports whether the polynomials can be computed.
func (p *Polynomial) Valid() bool {
	return len(p.Centers) > 0 && (p.Norms == nil ||
		len(p.Norms) == len(p.Centers)+1 && slices.Min(p.Norms) > 0 && slices.Max(p.Norms) <= math.MaxFloat64)
}

// Width counts the columns.
func (p *Polynomial) Width() int { return len(p.Centers) }

// Columns computes the basis at each x.
func (p *Polynomial) Columns(x []float64) [][]float64 {
	out := columns(p.Width(), len(x))
	previous, current := make([]float64, len(x)), slices.Repeat([]float64{1}, len(x))
	for k := range out {
		p.step(k, x, current, previous)
		previous, current = current, previous
		if copy(out[k], current); p.Norms != nil {
			floats.Scale(1/math.Sqrt(p.Norms[k+1]), out[k])
		}
	}
	return out
}
