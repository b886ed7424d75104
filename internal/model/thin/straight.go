package thin

// This file holds the coordinates in which a posterior with thin levels is close to normal.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Straight is a change of coordinates from y to φ. For one factor after another, it raises each thin level until its
// u is mixed.bend of what it was. That leaves the factor's other levels alone, so the Jacobian is the
// product of the bends' slopes. At the levels' centre, y is φ and has the same curvature.
type Straight struct {
	*Levels
	shares [][]float64
}

// Straight takes the precision of each element's prior. With no levels it is nil.
func (l *Levels) Straight(precisions []float64) *Straight {
	if l == nil {
		return nil
	}
	s := &Straight{Levels: l}
	for _, m := range l.factors {
		priors := slices.Concat([]float64{floats.Sum(m.own(precisions))}, m.own(precisions)) // raising level 0 moves every slope
		for k, prior := range priors {
			priors[k] = m.weights[k] / (m.weights[k] + prior/(m.jump*m.jump))
		}
		s.shares = append(s.shares, priors)
	}
	return s
}

// Bent is the φ of some y.
type Bent struct {
	Phi []float64
	// LogJacobian is added to φ's log density to give y's. It is NaN if y is absurdly far out.
	LogJacobian float64

	factors              []*means
	stretches, logSlopes [][]float64 // u′ − 1, and the derivative of ln u′
}

// Bend converts y.
func (s *Straight) Bend(y []float64) Bent {
	b := Bent{Phi: floats.SubTo(make([]float64, len(y)), y, s.center), factors: s.factors}
	for i, m := range s.factors {
		before, n := m.at(b.Phi), m.levels()
		space := make([]float64, 3*n)
		rises, stretches, logSlopes := space[:n], space[n:2*n], space[2*n:]
		for _, k := range m.thin {
			u, slope, logSlope := mixed{m.curves[k], s.shares[i][k]}.bend(before[k])
			rises[k], stretches[k], logSlopes[k] = u-before[k], slope-1, logSlope
			b.LogJacobian += math.Log(slope)
		}
		m.raise(b.Phi, rises)
		b.stretches, b.logSlopes = append(b.stretches, stretches), append(b.logSlopes, logSlopes)
	}
	floats.Add(b.Phi, s.center)
	return b
}

// PullBack turns the gradient of φ's log density into that of y's, in place.
func (b Bent) PullBack(grad []float64) {
	for i, m := range slices.Backward(b.factors) {
		weights := m.along(grad)
		floats.Mul(weights, b.stretches[i])
		floats.Add(weights, b.logSlopes[i])
		m.addGradient(grad, weights)
	}
}
