package main

// This file holds exp and log. The polynomials are Chebyshev fits made with
// mpmath.chebyfit; each comment gives the function, the interval and the error.

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

// (eʳ − 1 − r)/r² for |r| ≤ 0.3467, to 1e-16.
var expCoefficients = []float64{
	0.5000000000000001, 0.16666666666666669, 0.04166666666662403, 0.008333333333329997,
	0.001388888891726128, 0.00019841269863288475, 2.48015212220707e-05, 2.7557268151821757e-06,
	2.762012357888969e-07, 2.5100517067561994e-08,
}

// (2 atanh s − 2s)/s³ as a function of s² ≤ 0.0295, to 3e-16.
var logCoefficients = []float64{
	0.666666666666667, 0.3999999999989819, 0.28571428626570206, 0.2222221103781659,
	0.18182896183483085, 0.15331487235865734, 0.14619343453512615,
}

const (
	fractionBits = 52
	exponentBias = 1023
	ln2High      = 0x1.62e42fefa39efp-1 // ln 2, rounded to float64
	ln2Low       = math.Ln2 - ln2High
	// Adding 1.5·2⁵² rounds a number to an integer k, and leaves k + bias in the low bits.
	rounder = 3<<(fractionBits-1) + exponentBias
)

// expParts writes eˣ as scale·(1 + q), with scale a power of two, for x in
// [−709.1, 709.9]. At those ends scale is 0 and +Inf.
func (l lanes) expParts(x value) (scale, q value) {
	shifted := l.mulAdd(x, l.constant(math.Log2E), l.constant(rounder))
	k := l.sub(shifted, l.constant(rounder))
	r := l.mulAdd(k, l.constant(-ln2High), x)
	r = l.accumulate(r, k, l.constant(-ln2Low))
	p := l.mul(l.polynomial(r, expCoefficients), r)
	return l.shift(build.VPSLLQ, shifted, fractionBits), l.scaleAndAdd(p, r, r)
}

// negligibleExponent is where eˣ is replaced by 0, an absolute error of 4e-44.
// Cubes of anything larger stay clear of subnormals, which are slow.
const negligibleExponent = -100

// smallExp is eˣ for x ≤ 0, and 0 below negligibleExponent.
func (l lanes) smallExp(x value) value {
	scale, q := l.expParts(l.max(x, l.constant(negligibleExponent)))
	return l.keep(l.compare(x, greater, l.constant(negligibleExponent)), l.mulAdd(scale, q, scale))
}

// exp is eˣ, for x in the range of expParts.
func (l lanes) exp(x value) value {
	scale, q := l.expParts(x)
	return l.scaleAndAdd(q, scale, scale)
}

func (l lanes) clamp(x value, low, high float64) value {
	return l.min(l.max(x, l.constant(low)), l.constant(high))
}

// logarithm is ln z = k ln 2 + 2s + s·rest, for z = 2ᵏ(1 + s)/(1 − s).
type logarithm struct{ k, s, rest value }

// logParts decomposes a positive, normal z = 1 + t. Near 1 it reads t, if given, which
// keeps the digits that forming z has lost.
func (l lanes) logParts(z, t value) logarithm {
	const (
		oneBits      = exponentBias << fractionBits
		rootHalfBits = 0x3fe6a09e667f3bcd
		integerBits  = (exponentBias + fractionBits) << fractionBits // 2⁵²
	)
	// Moving the boundary between exponents to √½ puts the mantissa in [√½, √2).
	moved := l.addInt(z, l.bits(oneBits-rootHalfBits))
	k := l.or(l.shift(build.VPSRLQ, moved, fractionBits), l.bits(integerBits))
	k = l.sub(k, l.constant(1<<fractionBits+exponentBias))
	mantissa := l.addInt(l.and(moved, l.bits(1<<fractionBits-1)), l.bits(rootHalfBits))
	f := l.sub(mantissa, l.constant(1))
	if t != nil {
		f = l.choose(l.compare(k, equal, l.constant(0)), t, f)
	}
	s := l.div(f, l.add(f, l.constant(2)))
	square := l.mul(s, s)
	return logarithm{k, s, l.mul(l.polynomial(square, logCoefficients), square)}
}

func (l lanes) logOf(p logarithm) value {
	return l.accumulate(l.mul(p.s, l.add(p.rest, l.constant(2))), p.k, l.constant(math.Ln2))
}

func (l lanes) log(z, t value) value { return l.logOf(l.logParts(z, t)) }

func (l lanes) sqrt(t value) value {
	return l.each(func(i int, out reg.Register) { build.VSQRTPD(t[i], out) })
}

// elementary emits the functions as kernels of their own.
func elementary(set instructionSet) {
	unary := func(name string, count int, f func(l lanes, t value) value) {
		begin(set, name, "func(dst, t []float64)")
		dst, t := array("dst"), array("t")
		loop(set, count, length("dst"), func(l lanes) { l.store(dst, f(l, l.load(t))) })
		end()
	}
	unary("smallExp", set.interleave, lanes.smallExp)
	unary("log", set.logs, func(l lanes, z value) value { return l.log(z, nil) })
	unary("sqrt", set.interleave, lanes.sqrt)
	unary("complement", set.exps, func(l lanes, t value) value {
		scale, q := l.expParts(l.max(t, l.constant(-709.1)))
		q = l.mul(scale, q)
		return l.sub(l.sub(l.constant(1), scale), q)
	})
	unary("inverseSqrt", set.interleave, func(l lanes, t value) value { return l.div(l.constant(1), l.sqrt(t)) })
}
