package main

// This file holds the kernels of the links. Package vec documents what each computes.

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

// gevArgument loads t = −ξη, and z = 1 + t. Loading them again is cheaper than holding their registers.
func gevArgument(l lanes, eta reg.Register) (z, t value) {
	t = l.mul(l.load(eta), l.broadcast(argument("negXi")))
	return l.add(t, l.constant(1)), t
}

func insideSupport(l lanes, eta reg.Register) value {
	z, _ := gevArgument(l, eta)
	return l.compare(z, greater, l.constant(0))
}

func logHazard(l lanes, logZ, inside value) value {
	h := l.mul(logZ, l.broadcast(argument("negInverseXi")))
	return l.choose(inside, h, l.broadcast(argument("beyond")))
}

func gevLogHazard(set instructionSet) {
	begin(set, "gevLogHazard", "func(h, eta []float64, negXi, negInverseXi, beyond float64)")
	h, eta := array("h"), array("eta")
	loop(set, set.logs, length("eta"), func(l lanes) {
		l.store(h, logHazard(l, l.log(gevArgument(l, eta)), insideSupport(l, eta)))
	})
	end()
}

func gevLogHazardSlopes(set instructionSet) {
	begin(set, "gevLogHazardSlopes", "func(h, byEta, byXi, eta []float64, negXi, negInverseXi, beyond float64)")
	h, byEta, byXi, eta := array("h"), array("byEta"), array("byXi"), array("eta")
	loop(set, set.interleave, length("eta"), func(l lanes) {
		parts := l.logParts(gevArgument(l, eta))
		z, t := gevArgument(l, eta)
		inverse := l.div(l.constant(1), z)
		l.store(byEta, l.keep(l.compare(z, greater, l.constant(0)), inverse))
		ratio := l.mul(t, inverse)
		logZ := l.logOf(parts)
		// ln z − t/z cancels near z = 1, where it equals s·(t/z + rest).
		near := l.mul(parts.s, l.add(ratio, parts.rest))
		far := l.sub(logZ, ratio)
		gap := l.choose(l.compare(parts.k, equal, l.constant(0)), near, far)
		inside := insideSupport(l, eta)
		l.store(h, logHazard(l, logZ, inside))
		factor := l.broadcast(argument("negInverseXi"))
		l.store(byXi, l.keep(inside, l.mul(l.mul(gap, factor), factor)))
	})
	end()
}

// A curve emits f(u). If slope is not nil it first passes f′(u) to it. It gets u
// by calling input, which reloads it and so frees a register in between.
type curve func(l lanes, input func() value, slope func(value)) value

// An opening emits the exponential with which a curve starts. It has a loop of its own, as two
// short chains of dependent instructions overlap far better than a long one.
type opening func(l lanes, input func() value) value

// response frames a curve as value = f(sign·t) and slope = sign·f′(sign·t). The curve, with count vectors
// in flight, is made from a function that loads the result of the opening, if there is one.
func response(set instructionSet, name string, slopes bool, first opening, count int, rest func(opened func(lanes) value) curve) {
	if slopes {
		begin(set, name+"Slope", "func(value, slope, t []float64, sign float64)")
	} else {
		begin(set, name, "func(value, t []float64, sign float64)")
	}
	values, t := array("value"), array("t")
	signed := func(l lanes, v value) value { return l.mul(v, l.broadcast(argument("sign"))) }
	input := func(l lanes) func() value { return func() value { return signed(l, l.load(t)) } }
	storeSlope := func(lanes) func(value) { return nil }
	if slopes {
		out := array("slope")
		storeSlope = func(l lanes) func(value) { return func(v value) { l.store(out, signed(l, v)) } }
	}
	if first != nil {
		loop(set, set.exps, length("t"), func(l lanes) { l.store(values, first(l, input(l))) })
	}
	f := rest(func(l lanes) value { return l.load(values) })
	loop(set, count, length("t"), func(l lanes) { l.store(values, f(l, input(l), storeSlope(l))) })
	end()
}

func whole(f curve) func(func(lanes) value) curve { return func(func(lanes) value) curve { return f } }

func negExp(l lanes, input func() value, slope func(value)) value {
	scale, q := l.expParts(l.clamp(input(), -709.1, 709.9))
	f := l.mul(scale, l.sub(l.constant(-1), q))
	if slope != nil {
		slope(f)
	}
	return f
}

// Below cloglogFloor, ln(1 − exp(−eᵘ)) is u to the last bit.
const cloglogFloor = -40

var cloglogCeiling = math.Log(-negligibleExponent)

func hazardOf(l lanes, input func() value) value {
	return l.exp(l.clamp(input(), cloglogFloor, cloglogCeiling))
}

func logCloglog(hazard func(lanes) value) curve {
	return func(l lanes, input func() value, slope func(value)) value {
		scale, q := l.expParts(l.neg(hazard(l)))
		negScale := l.neg(scale)
		negScale = l.keep(l.compare(input(), less, l.constant(cloglogCeiling)), negScale)
		p := l.accumulate(l.add(negScale, l.constant(1)), negScale, q)
		negSurvival := l.scaleAndAdd(q, negScale, negScale)
		if slope != nil {
			slope(l.div(l.mul(hazard(l), l.neg(negSurvival)), p))
		}
		logP := l.log(p, negSurvival)
		return l.add(logP, l.min(l.sub(input(), l.constant(cloglogFloor)), l.constant(0)))
	}
}

// lesserOdds is smallExp(−|u|).
func lesserOdds(l lanes, input func() value) value {
	negative := func() value { return l.or(input(), l.bits(signBit)) }
	e := l.exp(l.max(negative(), l.constant(negligibleExponent)))
	return l.keep(l.compare(negative(), greater, l.constant(negligibleExponent)), e)
}

func logSigmoid(odds func(lanes) value) curve {
	return func(l lanes, input func() value, slope func(value)) value {
		e := odds(l)
		z := l.add(e, l.constant(1))
		if slope != nil {
			negative := l.compare(input(), less, l.constant(0))
			slope(l.div(l.choose(negative, l.constant(1), e), z))
		}
		logZ := l.log(z, e)
		return l.sub(l.min(input(), l.constant(0)), logZ)
	}
}

// (a + 5)·Φ(−a)·exp(a²/2) as a function of (a − 5)/(a + 5), for all a ≥ 0, to 2e-17.
var millsCoefficients = []float64{
	0.769193049750063, -0.6653825028900568, 0.49530561596998063, -0.31353315667128584,
	0.16502036617018967, -0.06911863870695671, 0.02079506680331947, -0.002993376760347635,
	-0.0007978694284287862, 0.0005448989774454366, -5.9375585163440916e-05, -4.976236467507681e-05,
	1.6680843519640492e-05, 3.979457180792049e-06, -2.768861633372941e-06, -3.337060350835977e-07,
	4.334561019475754e-07, 3.87533092243584e-08, -6.740161179772032e-08, -7.068045653980906e-09,
	9.268659037027118e-09, 1.322102962781694e-09, -7.842796363635921e-10, -1.4191921893580604e-10,
}

func logPhi(l lanes, input func() value, slope func(value)) value {
	negHalfSquare := func(u value) value { return l.mul(l.mul(u, l.constant(-0.5)), u) }
	gauss := l.smallExp(negHalfSquare(input()))
	a := l.abs(input())
	inverse := l.div(l.constant(1), l.add(a, l.constant(5)))
	mills := l.mul(l.polynomial(l.mul(l.sub(a, l.constant(5)), inverse), millsCoefficients), inverse)
	// Φ(u) is mills·gauss below 0, where gauss is taken out of the logarithm, and 1 − mills·gauss above.
	negTail := l.mul(mills, l.neg(gauss))
	negative := l.compare(input(), less, l.constant(0))
	z := l.choose(negative, mills, l.add(negTail, l.constant(1)))
	if slope != nil {
		density := l.mul(l.choose(negative, l.constant(1), gauss), l.constant(1/math.Sqrt(2*math.Pi)))
		slope(l.div(density, z))
	}
	logZ := l.log(z, negTail)
	return l.add(logZ, negHalfSquare(l.min(input(), l.constant(0))))
}

// 2ʳ for |r| ≤ ½, to a relative 4e-6.
var roughPowerCoefficients = []float64{1, 0.6931210452034274, 0.24022349038021354, 0.05592197584225338, 0.009666368515338686}

func logisticSlope(set instructionSet) {
	begin(set, "logisticSlope", "func(dst, t []float64, sign float64)")
	dst, t := array("dst"), array("t")
	loop(set, 3, length("dst"), func(l lanes) {
		const limit = -negligibleExponent * math.Log2E
		x := l.mul(l.mul(l.load(t), l.broadcast(argument("sign"))), l.constant(math.Log2E))
		x = l.min(l.max(x, l.constant(-limit)), l.constant(limit))
		shifted := l.add(x, l.constant(rounder))
		power := l.polynomial(l.sub(x, l.sub(shifted, l.constant(rounder))), roughPowerCoefficients)
		z := l.mulAdd(power, l.shift(build.VPSLLQ, shifted, fractionBits), l.constant(1))
		l.store(dst, l.div(l.broadcast(argument("sign")), z))
	})
	end()
}
