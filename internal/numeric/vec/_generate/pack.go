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

// packingLoop passes body the selection, and lanes that address the packed array.
func packingLoop(set instructionSet, table string, packing bool, body func(l, packed lanes, t value, s selection, table reg.Register)) reg.Register {
	t, count, tableAt := array("t"), build.GP64(), build.GP64()
	if set == avx2 {
		build.LEAQ(shuffles(table, packing), tableAt)
	}
	build.XORQ(count, count)
	loop(set, 1, length("t"), func(l lanes) {
		packed, values := l, l.load(t)
		packed.index = count
		s := below(l, values)
		body(l, packed, values, s, tableAt)
		s.countInto(count)
	})
	return count
}

func pack(set instructionSet) {
	begin(set, "pack", "func(packed, t []float64, limit float64) int")
	out := array("packed")
	count := packingLoop(set, "packOrder", true, func(l, packed lanes, t value, s selection, table reg.Register) {
		if set == avx2 {
			packed.store(out, s.shuffle(l, table, t))
			return
		}
		packed.store(out, l.each(func(_ int, v reg.Register) { build.VCOMPRESSPD_Z(t[0], s.mask[0], v) }))
	})
	build.Store(count, build.ReturnIndex(0))
	end()
}

func unpack(set instructionSet) {
	begin(set, "unpack", "func(dst, packed, t []float64, limit float64)")
	dst, in := array("dst"), array("packed")
	packingLoop(set, "unpackOrder", false, func(l, packed lanes, _ value, s selection, table reg.Register) {
		values := packed.load(in)
		if set == avx2 {
			l.store(dst, l.keep(s.mask, s.shuffle(l, table, values)))
			return
		}
		l.store(dst, l.each(func(_ int, v reg.Register) { build.VEXPANDPD_Z(values[0], s.mask[0], v) }))
	})
	end()
}

func packOutside() {
	begin(avx2, "packOutside", "func(packed, t []float64, low, high float64) int")
	out, t, count, table := array("packed"), array("t"), build.GP64(), build.GP64()
	build.LEAQ(shuffles("outsideOrder", true), table)
	build.XORQ(count, count)
	one := lanes{set: avx2, count: 1}
	low, high := one.broadcast(argument("low")), one.broadcast(argument("high"))
	loop(avx2, 1, length("t"), func(l lanes) {
		packed, values := l, l.load(t)
		packed.index = count
		s := selected(l, l.or(l.compare(values, less, low), l.compare(values, greater, high)))
		packed.store(out, s.shuffle(l, table, values))
		s.countInto(count)
	})
	build.Store(count, build.ReturnIndex(0))
	end()
}

// ranks compares every pair. A true comparison is the integer −1.
func ranks() {
	begin(avx2, "ranks", "func(below []int64, t []float64)")
	out, t, n := array("below"), array("t"), length("t")
	loop(avx2, 4, n, func(l lanes) {
		own, counts, j, next := l.load(t), l.clone(l.constant(0)), build.GP64(), "other"+strconv.Itoa(l.count)
		build.XORQ(j, j)
		build.Label(next)
		for i, above := range l.compare(own, greater, l.broadcast(operand.Mem{Base: t, Index: j, Scale: 8})) {
			build.VPSUBQ(above, counts[i], counts[i])
		}
		build.INCQ(j)
		build.CMPQ(j, n)
		build.JL(operand.LabelRef(next))
		l.store(out, counts)
	})
	end()
}
