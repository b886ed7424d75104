package main

// This file holds the kernels that index by level. They take a multiple of 8 rows, and use plain
// loads, as the gather instructions are slower than those on many processors.

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// twoLevels returns the addresses in table of two neighbouring rows' levels, which it reads in one load.
func twoLevels(table reg.Register, levels operand.Mem) (first, second operand.Mem) {
	low, high := build.GP64(), build.GP64()
	build.MOVQ(levels, high)
	build.MOVL(high.As32(), low.As32())
	build.SHRQ(operand.U8(32), high)
	return operand.Mem{Base: table, Index: low, Scale: 8}, operand.Mem{Base: table, Index: high, Scale: 8}
}

func countTo(label string, n reg.Register, step uint8, body func(i reg.Register)) {
	i := build.GP64()
	build.XORQ(i, i)
	build.Label(label)
	build.CMPQ(i, n)
	build.JGE(operand.LabelRef(label + "Done"))
	body(i)
	build.ADDQ(operand.U8(step), i)
	build.JMP(operand.LabelRef(label))
	build.Label(label + "Done")
}

func gather() {
	begin(avx2, "gather", "func(dst, values []float64, levels []int32)")
	dst, values, levels := array("dst"), array("values"), array("levels")
	countTo("rows", length("dst"), 8, func(i reg.Register) {
		build.PREFETCHT1(operand.Mem{Base: levels, Index: i, Scale: 4, Disp: 2048})
		for row := 0; row < 8; row += 4 {
			halves := []reg.VecVirtual{build.YMM(), build.YMM()}
			for k, half := range halves {
				first, second := twoLevels(values, operand.Mem{Base: levels, Index: i, Scale: 4, Disp: 4 * (row + 2*k)})
				build.VMOVSD(first, half.AsX())
				build.VMOVHPD(second, half.AsX(), half.AsX())
			}
			at, all := operand.Mem{Base: dst, Index: i, Scale: 8, Disp: 8 * row}, build.YMM()
			build.VINSERTF128(operand.U8(1), halves[1].AsX(), halves[0], all)
			build.VADDPD(at, all, all)
			build.VMOVUPD(all, at)
		}
	})
	end()
}

// scatter lets four stretches of the rows take turns, since neighbours often share a level, and each would wait for the other's sum.
func scatter() {
	begin(avx2, "scatter", "func(sums, t []float64, levels []int32)")
	sums, quarter := array("sums"), length("t")
	build.SHRQ(operand.U8(2), quarter)
	// stretches returns the place in each quarter of an array, and a function that moves them all on by two rows.
	stretches := func(name string, size uint8) ([4]operand.Mem, func()) {
		first, third := array(name), build.GP64()
		build.LEAQ(operand.Mem{Base: first, Index: quarter, Scale: size}, third)
		build.LEAQ(operand.Mem{Base: third, Index: quarter, Scale: size}, third)
		places := [4]operand.Mem{{Base: first}, {Base: first, Index: quarter, Scale: size}, {Base: third}, {Base: third, Index: quarter, Scale: size}}
		return places, func() {
			build.ADDQ(operand.U8(2*size), first)
			build.ADDQ(operand.U8(2*size), third)
		}
	}
	ts, nextTs := stretches("t", 8)
	levels, nextLevels := stretches("levels", 4)
	countTo("rows", quarter, 2, func(reg.Register) {
		// The levels are read first. Where loads may not pass stores of unknown address, each would wait for the one before.
		var pairs [4]reg.GPVirtual
		for k := range pairs {
			pairs[k] = build.GP64()
			build.MOVQ(levels[k], pairs[k])
		}
		for row := range 2 {
			for k, pair := range pairs {
				sum := build.XMM()
				build.VMOVSD(ts[k].Offset(8*row), sum)
				level := pair
				if row == 0 {
					level = build.GP64()
					build.MOVL(pair.As32(), level.As32())
					build.SHRQ(operand.U8(32), pair)
				}
				at := operand.Mem{Base: sums, Index: level, Scale: 8}
				build.VADDSD(at, sum, sum)
				build.VMOVSD(sum, at)
			}
		}
		nextTs()
		nextLevels()
	})
	end()
}
