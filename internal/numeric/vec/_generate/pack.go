package main

// This file holds the kernels that move chosen elements together, and apart again.

import (
	"strconv"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// selection is some elements of one vector.
type selection struct {
	mask value
	bits reg.GPVirtual
}

func below(l lanes, t value) selection {
	return selected(l, l.compare(t, less, l.broadcast(argument("limit"))))
}

func selected(l lanes, mask value) selection {
	s := selection{mask, build.GP64()}
	switch {
	case l.tail != nil && l.set == avx512:
		build.KANDB(l.tail, s.mask[0], s.mask[0])
	case l.tail != nil:
		s.mask = l.and(s.mask, value{l.tail})
	}
	if l.set == avx512 {
		build.KMOVB(s.mask[0], s.bits.As32())
	} else {
		build.VMOVMSKPD(s.mask[0], s.bits.As32())
	}
	return s
}

func (s selection) countInto(total reg.Register) {
	count := build.GP64()
	build.POPCNTQ(s.bits, count)
	build.ADDQ(count, total)
}

// shuffles lays out, for each of AVX2's 16 selections, the VPERMPS indexes that pack
// it or unpack it. AVX-512 has instructions for both.
func shuffles(name string, packing bool) operand.Mem {
	table := build.GLOBL(name, build.RODATA|build.NOPTR)
	for bits := range 1 << avx2.width {
		from, rank := make([]int, avx2.width), 0
		for place := range from {
			if bits>>place&1 == 0 {
				continue
			}
			if packing {
				from[rank] = place
			} else {
				from[place] = rank
			}
			rank++
		}
		for place, source := range from { // a float64 is two float32 elements
			build.DATA(8*(bits*avx2.width+place), operand.U64(uint64(2*source+1)<<32|uint64(2*source)))
		}
	}
	return table
}

func (s selection) shuffle(l lanes, table reg.Register, v value) value {
	row, indexes := build.GP64(), build.YMM()
	build.IMUL3Q(operand.U8(8*avx2.width), s.bits, row)
	build.VMOVUPD(operand.Mem{Base: table, Index: row, Scale: 1}, indexes)
	return l.binary(build.VPERMPS, value{indexes}, v)
}

// mover gets a vector with its selection, and lanes that address the packed array.
type mover func(l, packed lanes, t value, s selection, table reg.Register)

func packingLoop(set instructionSet, table string, packing bool, choose func(lanes, value) selection, body mover) reg.Register {
	t, count, tableAt := array("t"), build.GP64(), build.GP64()
	if set == avx2 {
		build.LEAQ(shuffles(table, packing), tableAt)
	}
	build.XORQ(count, count)
	loop(set, 1, length("t"), func(l lanes) {
		packed, values := l, l.load(t)
		packed.index = count
		s := choose(l, values)
		body(l, packed, values, s, tableAt)
		s.countInto(count)
	})
	return count
}

func packInto(out reg.Register) mover {
	return func(l, packed lanes, t value, s selection, table reg.Register) {
		if l.set == avx2 {
			packed.store(out, s.shuffle(l, table, t))
			return
		}
		packed.store(out, l.each(func(_ int, v reg.Register) { build.VCOMPRESSPD_Z(t[0], s.mask[0], v) }))
	}
}

func pack(set instructionSet) {
	begin(set, "pack", "func(packed, t []float64, limit float64) int")
	build.Store(packingLoop(set, "packOrder", true, below, packInto(array("packed"))), build.ReturnIndex(0))
	end()
}

func unpack(set instructionSet) {
	begin(set, "unpack", "func(dst, packed, t []float64, limit float64)")
	dst, in := array("dst"), array("packed")
	packingLoop(set, "unpackOrder", false, below, func(l, packed lanes, _ value, s selection, table reg.Register) {
		values := packed.load(in)
		if set == avx2 {
			l.store(dst, l.keep(s.mask, s.shuffle(l, table, values)))
			return
		}
		l.store(dst, l.each(func(_ int, v reg.Register) { build.VEXPANDPD_Z(values[0], s.mask[0], v) }))
	})
	end()
}

func packOutside(set instructionSet) {
	begin(set, "packOutside", "func(packed, t []float64, low, high float64) int")
	out, one := array("packed"), lanes{set: set, count: 1}
	low, high := one.broadcast(argument("low")), one.broadcast(argument("high"))
	outside := func(l lanes, t value) selection {
		under, over := l.compare(t, less, low), l.compare(t, greater, high)
		if set == avx2 {
			return selected(l, l.or(under, over))
		}
		build.KORB(under[0], over[0], over[0])
		return selected(l, over)
	}
	build.Store(packingLoop(set, "outsideOrder", true, outside, packInto(out)), build.ReturnIndex(0))
	end()
}

// ranks compares every pair. Under AVX2 a true comparison is the integer −1.
func ranks(set instructionSet) {
	begin(set, "ranks", "func(below []int64, t []float64)")
	out, t, n := array("below"), array("t"), length("t")
	loop(set, 3, n, func(l lanes) {
		own, counts, j, next := l.load(t), l.clone(l.constant(0)), build.GP64(), "other"+strconv.Itoa(l.count)
		one := l.bits(1)
		build.XORQ(j, j)
		build.Label(next)
		other := l.broadcast(operand.Mem{Base: t, Index: j, Scale: 8})
		for i := range own {
			if above := (lanes{set: set, count: 1}).compare(own[i:], greater, other)[0]; set == avx2 {
				build.VPSUBQ(above, counts[i], counts[i])
			} else {
				build.VPADDQ(one[i], counts[i], above, counts[i])
			}
		}
		build.INCQ(j)
		build.CMPQ(j, n)
		build.JL(operand.LabelRef(next))
		l.store(out, counts)
	})
	end()
}
