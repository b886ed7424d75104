package thin

// This file holds the curve that stands for a level's log-likelihood.

import "math"

// curve is a binomial's negated log-likelihood about its peak, with a curvature of 1 there:
//
//	F(u) = (ln(1 − p + p·eᵗ)/p − t) / ((1 − p)s²),   t = s·u.
//
// It is exact under logit for rows that are all alike, and as p falls to 0 it becomes cloglog's.
type curve struct{ p, s float64 }

// newCurve returns the curve whose third derivative at 0, s(1 − 2p), is about the given skew.
func newCurve(skew float64) curve {
	const leastP = 1e-4
	size := math.Abs(skew)
	return curve{max((1-size)/2, leastP), math.Copysign(min(max(size, 1), mostSkew), skew)}
}

func (c curve) skew() float64 { return c.s * (1 - 2*c.p) }

// at returns F and three derivatives.
func (c curve) at(u float64) (f, f1, f2, f3 float64) {
	const straight = 60 // beyond this t, F is a line to the last bit
	t := c.s * u
	grown := math.Expm1(min(t, straight))
	inverse := 1 / (1 + c.p*grown)
	f = ((math.Log1p(c.p*grown)+max(t-straight, 0))/c.p - t) / ((1 - c.p) * c.s * c.s)
	f2 = (1 + grown) * inverse * inverse
	return f, grown * inverse / c.s, f2, c.s * f2 * (1 - 2*c.p*(1+grown)*inverse)
}

// mixed is G(u) = share·F(u) + (1 − share)u²/2, a level's curve together with a normal prior's.
type mixed struct {
	curve
	share float64
}

func (m mixed) at(u float64) (g, g1, g2 float64) {
	f, f1, f2, _ := m.curve.at(u)
	rest := 1 - m.share
	return m.share*f + rest*u*u/2, m.share*f1 + rest*u, m.share*f2 + rest
}

// bend solves G(u) = y²/2 for the u with the sign of y. If u has the density exp(−wG), then y, the signed
// root of the deviance, is very nearly normal. It also returns u′(y) and the derivative of its logarithm.
func (m mixed) bend(y float64) (u, slope, logSlope float64) {
	k := m.share * m.skew()
	if math.Abs(y) < 1e-4 { // the differences below cancel
		return y * (1 - k*y/6), 1 - k*y/3, -k / 3
	}
	if u = y; math.Abs(k*y) < 2 {
		u *= 1 - k*y/6*(1-k*y/6)
	}
	for range 100 { // G is convex, so Newton's method cannot cross 0
		g, g1, g2 := m.at(u)
		step := (g - y*y/2) / g1
		if u -= step; math.Abs(step) < 1e-6*math.Abs(u) {
			slope = y / (g1 - step*g2)
			return u, slope, (1 - g2*slope*slope) / y
		}
	}
	return math.NaN(), math.NaN(), math.NaN()
}
