package query

// This file turns a linear predictor into a probability. PostgreSQL fails where exp() underflows, and not every
// engine has expm1, log1p or erf, so each tail has a branch of its own. Small probabilities keep about 8 digits.

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// logHazard is −ln(1 − ξη)/ξ. Beyond a wall it is too large for any effect to bring back.
func (b *builder) logHazard(eta, xi string) string {
	return b.let("CASE WHEN $1 * $2 >= 1 THEN CASE WHEN $2 > 0 THEN #1e300 ELSE #-1e300 END WHEN abs($1 * $2) < #1e-6 THEN $1 * (1 + $1 * $2 / 2) ELSE -ln(1 - $1 * $2) / $2 END", eta, xi)
}

// probability is the SQL for that of an event. t is η or, under GEV, the log hazard. With an exposure, which is given as
// its log, every link has a log hazard h = ln(−ln(1 − p)), and 1 − (1 − p)^E = 1 − exp(−exp(h + ln E)).
func (b *builder) probability(link gevmodel.Link, t, logExposure string) string {
	const cloglog = "CASE WHEN $1 > 4 THEN #1 WHEN $1 < -400 THEN #0 WHEN $1 < -18 THEN exp($1) ELSE 1 - exp(-exp($1)) END"
	if link == gevmodel.GEV || link == gevmodel.Cloglog {
		if logExposure != "" {
			t = b.let("$1 + $2", t, logExposure)
		}
		return b.fill(cloglog, t)
	}
	var h string
	switch {
	case link == gevmodel.Logit && logExposure == "":
		return b.fill("CASE WHEN $1 > 400 THEN #1 WHEN $1 < -400 THEN #0 ELSE 1 / (1 + exp(-$1)) END", t)
	case link == gevmodel.Logit:
		h = b.fill("CASE WHEN $1 < -18 THEN $1 WHEN $1 > 40 THEN ln($1) ELSE ln(ln(1 + exp($1))) END", t)
	case link == gevmodel.Loglog && logExposure == "":
		return b.fill("CASE WHEN $1 > 400 THEN #1 WHEN $1 < -6 THEN #0 ELSE exp(-exp(-$1)) END", t)
	case link == gevmodel.Loglog:
		h = b.fill("CASE WHEN $1 < -400 THEN #-1e200 WHEN $1 < #-2.9 THEN -exp(-$1) WHEN $1 > 18 THEN ln($1) ELSE ln(-ln(1 - exp(-exp(-$1)))) END", t)
	case logExposure == "":
		return b.fill("CASE WHEN $1 > 28 THEN #1 WHEN $1 < -28 THEN #0 WHEN $1 > 0 THEN 1 - exp($2) ELSE exp($2) END", t, b.logTail(t))
	default:
		h = b.fill("CASE WHEN $1 > 0 THEN ln(-$2) WHEN $2 < -18 THEN $2 ELSE ln(-ln(1 - exp($2))) END", t, b.logTail(t))
	}
	return b.fill(cloglog, b.let("$1 + $2", h, logExposure))
}

// logTail is ln Φ(−|t|) = ln u − t²/2 + g(2u − 1), for u = 1/(1 + |t|/3). The function g is smooth enough for a polynomial.
func (b *builder) logTail(t string) string {
	size := b.let("CASE WHEN abs($1) < #1e-20 THEN #0 WHEN abs($1) > #1e100 THEN #1e100 ELSE abs($1) END", t)
	y, g := b.let("(3 - $1) / (3 + $1)", size), ""
	for _, c := range tailCoefficients() {
		if g != "" {
			g = "(" + g + ") * " + y + " + "
		}
		g += b.number(c)
	}
	return b.let("$2 - ln(1 + $1 / 3) - $1 * $1 / 2", size, g)
}

// tailCoefficients, from the highest power down, interpolate g at Chebyshev's points, as far out as Erfc reaches.
func tailCoefficients() []float64 {
	const n, farthest = 16, 37.0
	powers, values, least := mat.NewDense(n, n, nil), mat.NewVecDense(n, nil), (3-farthest)/(3+farthest)
	for i := range n {
		y := least + (1-least)*(1+math.Cos(math.Pi*(float64(i)+0.5)/n))/2
		t := 3 * (1 - y) / (1 + y)
		values.SetVec(i, math.Log(math.Erfc(t/math.Sqrt2)/2)+t*t/2+math.Log1p(t/3))
		for j := range n {
			powers.Set(i, j, math.Pow(y, float64(n-1-j)))
		}
	}
	_ = values.SolveVec(powers, values) // the points are distinct
	return values.RawVector().Data
}
