package main

// This file is a small expression language over avo. A kernel is written once,
// and each of its operations is emitted for several independent vectors in
// turn, which hides the latency of the long polynomial chains.

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type instructionSet struct {
	name       string
	width      int // float64 values in a register
	interleave int // vectors in flight; a link kernel needs 7 registers for each
	// An exponential alone needs only 3, and a logarithm 4. More in flight hide more latency, and five
	// AVX-512 vectors divide both a tile's 480 rows and the 400 draws that scoring takes.
	exps, logs int
}

var (
	avx2   = instructionSet{"AVX2", 4, 2, 4, 3}
	avx512 = instructionSet{"AVX512", 8, 4, 5, 5}
)

func (s instructionSet) register() reg.Register {
	if s == avx512 {
		return build.ZMM()
	}
	return build.YMM()
}

// value holds one register for each interleaved vector. A mask is a value too:
// opmask registers under AVX-512, all-ones elements under AVX2.
type value []reg.Register

// lanes emits the body of one loop iteration.
type lanes struct {
	set   instructionSet
	count int          // interleaved vectors
	index reg.Register // first element of this iteration
	tail  reg.Register // which elements exist; nil when all do
}

func (l lanes) each(emit func(i int, out reg.Register)) value {
	out := make(value, l.count)
	for i := range out {
		out[i] = l.set.register()
		emit(i, out[i])
	}
	return out
}

// broadcast shares one register among the lanes, so it must not be overwritten.
func (l lanes) broadcast(from operand.Mem) value {
	shared := l.set.register()
	build.VBROADCASTSD(from, shared)
	out := make(value, l.count)
	for i := range out {
		out[i] = shared
	}
	return out
}

var constants = map[uint64]operand.Mem{}

func constantAt(bits uint64) operand.Mem {
	if _, ok := constants[bits]; !ok {
		constants[bits] = build.ConstData(fmt.Sprintf("c%016x", bits), operand.U64(bits))
	}
	return constants[bits]
}

func (l lanes) bits(b uint64) value      { return l.broadcast(constantAt(b)) }
func (l lanes) constant(c float64) value { return l.bits(math.Float64bits(c)) }

// binary emits a three-operand instruction. Go's operand order is Intel's reversed.
func (l lanes) binary(instruction func(...operand.Op), a, b value) value {
	return l.each(func(i int, out reg.Register) { instruction(b[i], a[i], out) })
}

func (l lanes) add(a, b value) value    { return l.binary(build.VADDPD, a, b) }
func (l lanes) sub(a, b value) value    { return l.binary(build.VSUBPD, a, b) }
func (l lanes) mul(a, b value) value    { return l.binary(build.VMULPD, a, b) }
func (l lanes) div(a, b value) value    { return l.binary(build.VDIVPD, a, b) }
func (l lanes) min(a, b value) value    { return l.binary(build.VMINPD, a, b) }
func (l lanes) max(a, b value) value    { return l.binary(build.VMAXPD, a, b) }
func (l lanes) and(a, b value) value    { return l.binary(build.VANDPD, a, b) }
func (l lanes) or(a, b value) value     { return l.binary(build.VORPD, a, b) }
func (l lanes) xor(a, b value) value    { return l.binary(build.VXORPD, a, b) }
func (l lanes) addInt(a, b value) value { return l.binary(build.VPADDQ, a, b) }

const signBit = 1 << 63

func (l lanes) neg(a value) value { return l.xor(a, l.bits(signBit)) }
func (l lanes) abs(a value) value { return l.and(a, l.bits(signBit-1)) }

func (l lanes) shift(instruction func(...operand.Op), a value, by uint8) value {
	return l.each(func(i int, out reg.Register) { instruction(operand.U8(by), a[i], out) })
}

func (l lanes) clone(a value) value {
	return l.each(func(i int, out reg.Register) { build.VMOVAPD(a[i], out) })
}

// mulAdd is a·b + c with one rounding.
func (l lanes) mulAdd(a, b, c value) value { return l.accumulate(l.clone(c), a, b) }

// accumulate adds a·b to sum, in place.
func (l lanes) accumulate(sum, a, b value) value {
	for i := range sum {
		build.VFMADD231PD(b[i], a[i], sum[i])
	}
	return sum
}

// scaleAndAdd sets a to a·b + c, in place.
func (l lanes) scaleAndAdd(a, b, c value) value {
	for i := range a {
		build.VFMADD213PD(c[i], b[i], a[i])
	}
	return a
}

// polynomial evaluates coefficients, lowest degree first, by Horner's rule.
func (l lanes) polynomial(x value, coefficients []float64) value {
	last := len(coefficients) - 1
	p := l.clone(l.constant(coefficients[last]))
	for k := last - 1; k >= 0; k-- {
		l.scaleAndAdd(p, x, l.constant(coefficients[k]))
	}
	return p
}

// Ordered, quiet predicates of VCMPPD.
const (
	equal   = 0x00
	less    = 0x11
	greater = 0x1e
)

func (l lanes) compare(a value, predicate uint8, b value) value {
	mask := make(value, l.count)
	for i := range mask {
		if l.set == avx512 {
			mask[i] = build.K()
		} else {
			mask[i] = build.YMM()
		}
		build.VCMPPD(operand.U8(predicate), b[i], a[i], mask[i])
	}
	return mask
}

// choose is mask ? yes : no.
func (l lanes) choose(mask, yes, no value) value {
	return l.each(func(i int, out reg.Register) {
		if l.set == avx512 {
			build.VMOVAPD(no[i], out)
			build.VMOVAPD(yes[i], mask[i], out)
		} else {
			build.VBLENDVPD(mask[i], yes[i], no[i], out)
		}
	})
}

// keep is mask ? a : 0.
func (l lanes) keep(mask, a value) value {
	if l.set == avx2 {
		return l.and(a, mask)
	}
	return l.each(func(i int, out reg.Register) { build.VMOVAPD_Z(a[i], mask[i], out) })
}

func (l lanes) address(base reg.Register, lane int) operand.Mem {
	return operand.Mem{Base: base, Index: l.index, Scale: 8, Disp: 8 * l.set.width * lane}
}

// load reads this iteration's elements of an array; those past its end read as 0.
func (l lanes) load(base reg.Register) value {
	return l.each(func(i int, out reg.Register) {
		switch {
		case l.tail == nil:
			build.VMOVUPD(l.address(base, i), out)
		case l.set == avx512:
			build.VMOVUPD_Z(l.address(base, i), l.tail, out)
		default:
			build.VMASKMOVPD(l.address(base, i), l.tail, out)
		}
	})
}

func (l lanes) store(base reg.Register, v value) {
	for i := range v {
		switch {
		case l.tail == nil:
			build.VMOVUPD(v[i], l.address(base, i))
		case l.set == avx512:
			build.VMOVUPD(v[i], l.tail, l.address(base, i))
		default:
			build.VMASKMOVPD(v[i], l.tail, l.address(base, i))
		}
	}
}
