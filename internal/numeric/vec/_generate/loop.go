package main

// This file frames a kernel: its signature, its arguments and its loop.

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// stage ends the labels of a kernel's loop, so that it can have another.
var stage string

func begin(set instructionSet, name, signature string) {
	stage = ""
	build.TEXT(name+set.name, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

func end() {
	build.VZEROUPPER()
	build.RET()
}

func array(name string) reg.Register  { return build.Load(build.Param(name).Base(), build.GP64()) }
func length(name string) reg.Register { return build.Load(build.Param(name).Len(), build.GP64()) }

// argument is where a scalar parameter lives, to be broadcast at each use.
func argument(name string) operand.Mem {
	basic, err := build.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

// loop runs body over n elements: count vectors at a time, then one masked vector at a time.
func loop(set instructionSet, count int, n reg.Register, body func(lanes)) {
	index, left := build.GP64(), build.GP64()
	build.XORQ(index, index)
	build.MOVQ(n, left)
	advance := func(elements int, label operand.LabelRef) {
		build.ADDQ(operand.U8(elements), index)
		build.SUBQ(operand.U8(elements), left)
		build.JMP(label + operand.LabelRef(stage))
	}

	build.Label("whole" + stage)
	build.CMPQ(left, operand.U8(count*set.width))
	build.JL(operand.LabelRef("tail" + stage))
	body(lanes{set: set, count: count, index: index})
	advance(count*set.width, "whole")

	build.Label("tail" + stage)
	build.TESTQ(left, left)
	build.JLE(operand.LabelRef("done" + stage))
	body(lanes{set: set, count: 1, index: index, tail: firstElements(set, left)})
	advance(set.width, "tail")

	build.Label("done" + stage)
	stage += "Next"
}

var positions *operand.Mem // the integers 0 to 7

// firstElements is the mask of the elements whose position is below n.
func firstElements(set instructionSet, n reg.Register) reg.Register {
	if positions == nil {
		table := build.GLOBL("positions", build.RODATA|build.NOPTR)
		for i := range avx512.width {
			build.DATA(8*i, operand.U64(i))
		}
		positions = &table
	}
	low, all := build.XMM(), set.register()
	build.VMOVQ(n, low)
	build.VPBROADCASTQ(low, all)
	var mask reg.Register = build.YMM()
	if set == avx512 {
		mask = build.K()
	}
	build.VPCMPGTQ(*positions, all, mask)
	return mask
}
