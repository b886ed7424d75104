package basis

// This file holds the natural cubic spline.

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
)

// Spline has the columns of R's splines::ns(): cubic between the knots, and straight beyond the outer two.
type Spline struct {
	// Knots ascend, and include the two boundary knots.
	Knots []float64 `json:"knots"`

	prepare sync.Once
	// pieces[i][j] is column j as a cubic in x − origin(i), where i counts the knots at or below x.
	pieces [][][4]float64
}

// QuantileKnots returns the interior knots for df columns.
func QuantileKnots(s *Sample, df int, low, high float64) (knots []float64) {
	if s = s.within(low, high); s == nil {
		return nil
	}
	for k := 1; k < df; k++ {
		knots = append(knots, s.Quantile(float64(k)/float64(df)))
	}
	return knots
}

// NewSpline passes over interior knots that repeat, or are not strictly between the boundary knots.
func NewSpline(interior []float64, low, high float64) *Spline {
	interior = slices.DeleteFunc(slices.Sorted(slices.Values(interior)), func(k float64) bool { return k <= low || k >= high })
	return &Spline{Knots: slices.Concat([]float64{low}, slices.Compact(interior), []float64{high})}
}

// Valid reports whether a stored spline can be computed.
func (s *Spline) Valid() bool { return len(s.Knots) >= 2 && ascending(s.Knots) }

// Width counts the columns.
func (s *Spline) Width() int { return len(s.Knots) - 1 }

// Columns computes the basis at each x.
func (s *Spline) Columns(x []float64) [][]float64 {
	s.prepare.Do(s.findPieces)
	out, span := columns(s.Width(), len(x)), s.span()
	for i, v := range x {
		piece := 0
		for _, knot := range s.Knots {
			if v >= knot {
				piece++
			}
		}
		t := (v - s.Knots[max(piece-1, 0)]) / span
		for j := range out {
			c := &s.pieces[piece][j]
			out[j][i] = c[0] + t*(c[1]+t*(c[2]+t*c[3]))
		}
	}
	return out
}

func (s *Spline) span() float64 { return s.Knots[len(s.Knots)-1] - s.Knots[0] }

// findPieces works on knots scaled to [0, 1], which leaves the basis as it is. Like R, it
// drops the first cubic B-spline, and rotates the rest by the QR decomposition of their
// second derivatives at the two ends. All but the first two results are then straight there.
func (s *Spline) findPieces() {
	last := len(s.Knots) - 1
	t := []float64{0, 0, 0}
	for _, knot := range s.Knots {
		t = append(t, (knot-s.Knots[0])/s.span())
	}
	t = append(t, 1, 1, 1)
	// splines gives a derivative of each at a knot, from the right except at the last.
	splines := func(knot, derivative int) []float64 {
		values := make([]float64, len(t)-4)
		for j := range values {
			values[j] = bSpline(t, j, 3, derivative, 3+min(knot, last-1), t[3+knot])
		}
		return values[1:]
	}
	first, second := householder(splines(0, 2)), splines(last, 2)
	first(second)
	rest := householder(second[1:])
	s.pieces = make([][][4]float64, len(s.Knots)+1)
	for piece := range s.pieces {
		s.pieces[piece] = make([][4]float64, s.Width())
		for derivative, factorial := range []float64{1, 1, 2, 6} {
			if derivative == 2 && (piece == 0 || piece == len(s.Knots)) {
				break
			}
			values := splines(max(piece-1, 0), derivative)
			first(values)
			rest(values[1:])
			for j, v := range values[2:] {
				s.pieces[piece][j][derivative] = v / factorial
			}
		}
	}
}

// bSpline is a derivative of the jth B-spline of some degree on the knots t, by the
// recursion of Cox and de Boor, at an x in the interval that starts at t[interval].
func bSpline(t []float64, j, degree, derivative, interval int, x float64) (sum float64) {
	switch {
	case interval < j || interval > j+degree:
		return 0
	case degree == 0:
		return 1
	}
	left, right := x-t[j], t[j+degree+1]-x
	if derivative > 0 {
		left, right = float64(degree), -float64(degree)
	}
	for k, factor := range []float64{left, right} {
		if width := t[j+k+degree] - t[j+k]; width > 0 {
			sum += factor / width * bSpline(t, j+k, degree-1, max(derivative-1, 0), interval, x)
		}
	}
	return sum
}

// householder returns the reflection that sends x to its first axis, with LINPACK's choice of sign.
func householder(x []float64) func(y []float64) {
	norm := floats.Norm(x, 2)
	if x[0] != 0 {
		norm = math.Copysign(norm, x[0])
	}
	v := floats.ScaleTo(make([]float64, len(x)), 1/norm, x)
	v[0]++
	return func(y []float64) { floats.AddScaled(y, -floats.Dot(v, y)/v[0], v) }
}
