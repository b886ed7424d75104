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

// curvatures sets dst to the second derivative by t, which each curve gives in
// terms of its value and slope.
func (o outcome) curvatures(dst, t, value, slope []float64) {
	switch dst = dst[:len(t)]; o.curve {
	case vec.NegExp:
		copy(dst, value)
		return
	case vec.LogSigmoid:
		vec.Affine(dst, slope, 1, -o.sign)
		vec.Mul(dst, dst, slope)
		return
	case vec.LogCloglog:
		vec.NegExp.Apply(dst, nil, t, o.sign)
	}
	for i := range t {
		u, s := o.sign*t[i], o.sign*slope[i]
		switch {
		case s == 0:
			dst[i] = 0
		case o.curve == vec.LogCloglog:
			dst[i] = s * (1 + dst[i] - s)
		default:
			dst[i] = -s * (u + s)
		}
	}
}
