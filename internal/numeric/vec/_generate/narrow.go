package main

// This file holds the kernels of vec.Narrow. They wait on memory, so AVX2 serves AVX-512 too.

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const narrowRows, narrowBytes = 32, 4 * 32

func fourZeros() (sums [4]reg.VecVirtual) {
	for k := range sums {
		sums[k] = build.YMM()
		build.VXORPS(sums[k], sums[k], sums[k])
	}
	return sums
}

func narrowLinear() {
	begin(avx2, "narrowLinear", "func(eta []float64, x, beta []float32, intercept float64)")
	eta, x, beta, columns, intercept := array("eta"), array("x"), array("beta"), length("beta"), build.YMM()
	build.VBROADCASTSD(argument("intercept"), intercept)
	countTo("rows", length("eta"), narrowRows, func(i reg.Register) {
		sums := fourZeros()
		countTo("columns", columns, 1, func(j reg.Register) {
			b := build.YMM()
			build.VBROADCASTSS(operand.Mem{Base: beta, Index: j, Scale: 4}, b)
			for k, sum := range sums {
				build.VFMADD231PS(operand.Mem{Base: x, Disp: 32 * k}, b, sum)
			}
			build.ADDQ(operand.U32(narrowBytes), x)
		})
		for k, sum := range sums {
			high := build.XMM()
			build.VEXTRACTF128(operand.U8(1), sum, high)
			for h, half := range []reg.Register{sum.AsX(), high} {
				wide := build.YMM()
				build.VCVTPS2PD(half, wide)
				build.VADDPD(intercept, wide, wide)
				build.VMOVUPD(wide, operand.Mem{Base: eta, Index: i, Scale: 8, Disp: 64*k + 32*h})
			}
		}
	})
	end()
}

// narrowDots finds x in the cache, and so meanwhile fetches as much again from beyond it, where the next rows are likely to be.
func narrowDots() {
	begin(avx2, "narrowDots", "func(sums, w []float64, x, scratch []float32)")
	out, w, x, scratch, rows, size := array("sums"), array("w"), array("x"), array("scratch"), length("w"), length("x")
	countTo("narrowing", rows, 4, func(i reg.Register) {
		narrow := build.XMM()
		build.VCVTPD2PSY(operand.Mem{Base: w, Index: i, Scale: 8}, narrow)
		build.VMOVUPS(narrow, operand.Mem{Base: scratch, Index: i, Scale: 4})
	})
	columns, stride, ahead := length("sums"), build.GP64(), build.GP64()
	build.IMUL3Q(operand.U32(narrowBytes), columns, stride)
	build.LEAQ(operand.Mem{Base: x, Index: size, Scale: 4}, ahead)
	countTo("columns", columns, 1, func(j reg.Register) {
		sums, at := fourZeros(), build.GP64()
		build.MOVQ(x, at)
		countTo("rows", rows, narrowRows, func(i reg.Register) {
			for k, sum := range sums {
				v := build.YMM()
				build.VMOVUPS(operand.Mem{Base: at, Disp: 32 * k}, v)
				build.VFMADD231PS(operand.Mem{Base: scratch, Index: i, Scale: 4, Disp: 32 * k}, v, sum)
			}
			build.PREFETCHT1(operand.Mem{Base: ahead})
			build.PREFETCHT1(operand.Mem{Base: ahead, Disp: 64})
			build.ADDQ(operand.U32(narrowBytes), ahead)
			build.ADDQ(stride, at)
		})
		for _, other := range sums[1:] {
			build.VADDPS(other, sums[0], sums[0])
		}
		half, wide := build.XMM(), build.YMM()
		build.VEXTRACTF128(operand.U8(1), sums[0], half)
		build.VADDPS(sums[0].AsX(), half, half)
		build.VCVTPS2PD(half, wide)
		total, place := across(avx2, wide, build.VADDPD), operand.Mem{Base: out, Index: j, Scale: 8}
		build.VADDSD(place, total, total)
		build.VMOVSD(total, place)
		build.ADDQ(operand.U32(narrowBytes), x)
	})
	end()
}
