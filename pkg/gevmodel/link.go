package gevmodel

// This file names the links and gives their probabilities.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// Link turns the linear predictor η into the probability of an event.
type Link int

// The links. GEV is the zero value.
const (
	GEV     Link = iota // 1 − exp(−(1 − ξη)₊^(−1/ξ))
	Logit               // 1/(1 + exp(−η))
	Probit              // Φ(η)
	Cloglog             // 1 − exp(−exp(η)), the GEV link at ξ = 0
	Loglog              // exp(−exp(−η))
)

var linkNames = []string{GEV: "gev", Logit: "logit", Probit: "probit", Cloglog: "cloglog", Loglog: "loglog"}

func (l Link) valid() bool { return l >= 0 && int(l) < len(linkNames) }

func (l Link) String() string {
	if !l.valid() {
		return fmt.Sprintf("Link(%d)", int(l))
	}
	return linkNames[l]
}

// MarshalText writes the link's lower-case name.
func (l Link) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a link's name, in any case.
func (l *Link) UnmarshalText(name []byte) error {
	i := slices.Index(linkNames, strings.ToLower(string(name)))
	if i < 0 {
		return fmt.Errorf("there is no link %q; choose from %s", name, strings.Join(linkNames, ", "))
	}
	*l = Link(i)
	return nil
}

// Prob returns the probability of an event. Only GEV uses xi; beyond its
// support the probability is exactly 1 (ξ > 0) or 0 (ξ < 0).
func (l Link) Prob(eta, xi float64) float64 {
	t, logP := []float64{eta}, []float64{0}
	if l == GEV {
		vec.GEVLogHazard(t, nil, nil, []float64{eta}, xi)
	}
	event := outcomes[l].event
	event.curve.Apply(logP, nil, t, event.sign)
	return math.Exp(logP[0])
}

// outcome is the log probability of one outcome, curve(sign·t). Its argument t is
// η, or under GEV the log hazard.
type outcome struct {
	curve vec.Curve
	sign  float64
}

var outcomes = []struct{ event, nonEvent outcome }{
	GEV:     {outcome{vec.LogCloglog, 1}, outcome{vec.NegExp, 1}},
	Cloglog: {outcome{vec.LogCloglog, 1}, outcome{vec.NegExp, 1}},
	Loglog:  {outcome{vec.NegExp, -1}, outcome{vec.LogCloglog, -1}},
	Logit:   {outcome{vec.LogSigmoid, 1}, outcome{vec.LogSigmoid, -1}},
	Probit:  {outcome{vec.LogPhi, 1}, outcome{vec.LogPhi, -1}},
}

// lowest stands in for −∞, where a slope of 0 multiplies it.
var lowest = slices.Repeat([]float64{-math.MaxFloat64}, tileRows)

// curvatures sets dst to the second derivative by t, which each curve gives in
// terms of its value and its slope s by u = sign·t.
func (o outcome) curvatures(dst, t, value, slope []float64) {
	switch dst = dst[:len(t)]; o.curve {
	case vec.NegExp:
		copy(dst, value)
	case vec.LogSigmoid: // s(s − 1)
		vec.Affine(dst, slope, 1, -o.sign)
		vec.Mul(dst, dst, slope)
	case vec.LogCloglog: // s(1 − eᵘ − s)
		vec.NegExp.Apply(dst, nil, t, o.sign)
		vec.Max(dst, dst, lowest)
		vec.Affine(dst, dst, o.sign, o.sign)
		vec.Sub(dst, dst, slope)
		vec.Mul(dst, dst, slope)
	default:
		for i := range t {
			if dst[i] = 0; slope[i] != 0 {
				dst[i] = -slope[i] * (t[i] + slope[i])
			}
		}
	}
}
