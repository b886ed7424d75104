package main

// This file holds the kernels that keep short decimals as integers. Package vec describes the form.

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// overPairs runs body on each whole vector of an array, with the places of its two pairs of codes, and the shift of each code in its pair.
func overPairs(numbers string, body func(l lanes, first, second operand.Mem, shifts value)) (done reg.Register) {
	l := lanes{set: avx2, count: 1, index: build.GP64()}
	at, size, last := array("packed"), build.Load(build.Param("pairBytes"), build.GP64()), length(numbers)
	shifts := l.shift(build.VPSLLQ, l.broadcast(argument("pairBytes")), 2)
	build.VPSLLDQ(operand.U8(8), shifts[0], shifts[0])
	build.XORQ(l.index, l.index)
	build.SUBQ(operand.U8(avx2.width), last)
	build.Label("four")
	build.CMPQ(l.index, last)
	build.JG(operand.LabelRef("done"))
	body(l, operand.Mem{Base: at}, operand.Mem{Base: at, Index: size, Scale: 1}, shifts)
	build.LEAQ(operand.Mem{Base: at, Index: size, Scale: 2}, at)
	build.ADDQ(operand.U8(avx2.width), l.index)
	build.JMP(operand.LabelRef("four"))
	build.Label("done")
	return l.index
}

func narrow() {
	begin(avx2, "narrow", "func(packed []byte, t []float64, scale, offset float64, pairBytes int) int")
	t, one := array("t"), lanes{set: avx2, count: 1}
	scale, offset := one.broadcast(argument("scale")), one.broadcast(argument("offset"))
	nan, negativeZero, lowHalf := one.constant(math.NaN()), one.bits(signBit), one.bits(math.MaxUint32)
	done := overPairs("t", func(l lanes, first, second operand.Mem, shifts value) {
		v := l.load(t)
		whole, exact := l.mul(v, scale), build.GP32()
		build.VROUNDPD(operand.U8(8), whole[0], whole[0])
		missing, isZero := l.binary(build.VPCMPEQQ, v, nan), l.binary(build.VPCMPEQQ, v, negativeZero)
		build.VMOVMSKPD(l.or(l.compare(l.div(whole, scale), equal, v), missing)[0], exact)
		build.CMPL(exact, operand.U8(15))
		build.JNE(operand.LabelRef("done"))
		codes := l.binary(build.VANDNPD, l.or(missing, isZero), l.and(l.add(whole, offset), lowHalf))
		codes = l.binary(build.VPSLLVQ, l.binary(build.VPSUBQ, codes, isZero), shifts)
		seconds := l.each(func(_ int, out reg.Register) { build.VPSRLDQ(operand.U8(8), codes[0], out) })
		pairs := l.or(codes, seconds)[0].(reg.VecVirtual)
		build.VMOVQ(pairs.AsX(), first)
		build.VEXTRACTI128(operand.U8(1), pairs, pairs.AsX())
		build.VMOVQ(pairs.AsX(), second)
	})
	build.Store(done, build.ReturnIndex(0))
	end()
}

func widen() {
	begin(avx2, "widen", "func(dst []float64, packed []byte, scale, offset float64, pairBytes int)")
	dst, one := array("dst"), lanes{set: avx2, count: 1}
	scale, offset, unit := one.broadcast(argument("scale")), one.broadcast(argument("offset")), one.bits(1)
	nan, negativeZero, zero, integer := one.constant(math.NaN()), one.bits(signBit), one.bits(0), one.constant(1<<fractionBits)
	mask := one.binary(build.VPSLLVQ, unit, one.shift(build.VPSLLQ, one.broadcast(argument("pairBytes")), 2))
	mask = one.binary(build.VPSUBQ, mask, unit)
	overPairs("dst", func(l lanes, first, second operand.Mem, shifts value) {
		pairs := l.broadcast(first)
		build.VPBLENDD(operand.U8(0xf0), l.broadcast(second)[0], pairs[0], pairs[0])
		codes := l.and(l.binary(build.VPSRLVQ, pairs, shifts), mask)
		v := l.div(l.sub(l.or(codes, integer), offset), scale)
		v = l.choose(l.binary(build.VPCMPEQQ, codes, zero), nan, v)
		l.store(dst, l.choose(l.binary(build.VPCMPEQQ, codes, unit), negativeZero, v))
	})
	end()
}
