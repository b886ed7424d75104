package main

// This file holds the kernels of linear algebra.

import (
	"math"

	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// overColumns calls body with each column of x, and a register that counts them.
func overColumns(l lanes, x, rows, columns reg.Register, body func(column value, j reg.Register)) {
	next, finished := fmt.Sprint("column", l.count), fmt.Sprint("summed", l.count)
	column, j := build.GP64(), build.GP64()
	build.MOVQ(x, column)
	build.XORQ(j, j)
	build.Label(next)
	build.CMPQ(j, columns)
	build.JGE(operand.LabelRef(finished))
	body(l.load(column), j)
	build.LEAQ(operand.Mem{Base: column, Index: rows, Scale: 8}, column)
	build.INCQ(j)
	build.JMP(operand.LabelRef(next))
	build.Label(finished)
}

func linear(set instructionSet) {
	begin(set, "linear", "func(eta, x, beta []float64, intercept float64)")
	eta, x, beta, rows, columns := array("eta"), array("x"), array("beta"), length("eta"), length("beta")
	loop(set, 4, rows, func(l lanes) {
		sum := l.clone(l.broadcast(argument("intercept")))
		overColumns(l, x, rows, columns, func(column value, j reg.Register) {
			l.accumulate(sum, column, l.broadcast(operand.Mem{Base: beta, Index: j, Scale: 8}))
		})
		l.store(eta, sum)
	})
	end()
}

func linearFour(set instructionSet) {
	begin(set, "linearFour", "func(etas, x, betas []float64, rows, columns int)")
	etas, x, betas := array("etas"), array("x"), array("betas")
	rows, columns := build.Load(build.Param("rows"), build.GP64()), build.Load(build.Param("columns"), build.GP64())
	loop(set, set.logs, rows, func(l lanes) { // with two vectors, a multiplier would often wait for a sum
		var sums [4]value
		for k := range sums {
			sums[k] = l.clone(l.broadcast(operand.Mem{Base: betas, Disp: 8 * k}))
		}
		at := build.GP64()
		build.MOVQ(betas, at)
		overColumns(l, x, rows, columns, func(column value, _ reg.Register) {
			build.ADDQ(operand.U8(8*len(sums)), at)
			for k, sum := range sums {
				l.accumulate(sum, column, l.broadcast(operand.Mem{Base: at, Disp: 8 * k}))
			}
		})
		build.MOVQ(etas, at)
		for _, sum := range sums {
			l.store(at, sum)
			build.LEAQ(operand.Mem{Base: at, Index: rows, Scale: 8}, at)
		}
	})
	end()
}

func dot(set instructionSet) {
	begin(set, "dot", "func(a, b []float64) float64")
	a, b := array("a"), array("b")
	all := lanes{set: set, count: 4}
	sums := all.clone(all.constant(0))
	loop(set, all.count, length("a"), func(l lanes) { l.accumulate(sums[:l.count], l.load(a), l.load(b)) })
	returnTotal(set, sums)
}

func sum(set instructionSet) {
	begin(set, "sum", "func(t []float64) float64")
	t, all := array("t"), lanes{set: set, count: 4}
	sums := all.clone(all.constant(0))
	loop(set, all.count, length("t"), func(l lanes) {
		for i, v := range l.load(t) {
			build.VADDPD(v, sums[i], sums[i])
		}
	})
	returnTotal(set, sums)
}

func returnTotal(set instructionSet, sums value) {
	for _, other := range sums[1:] {
		build.VADDPD(other, sums[0], sums[0])
	}
	total := across(set, sums[0], build.VADDPD)
	build.VZEROUPPER()
	build.Store(total, build.ReturnIndex(0))
	build.RET()
}

func arithmetic(set instructionSet) {
	elementwise := func(name string, operation func(l lanes, a, b value) value) {
		begin(set, name, "func(dst, a, b []float64)")
		dst, a, b := array("dst"), array("a"), array("b")
		loop(set, 4, length("dst"), func(l lanes) { l.store(dst, operation(l, l.load(a), l.load(b))) })
		end()
	}
	elementwise("mul", lanes.mul)
	elementwise("add", lanes.add)
	elementwise("sub", lanes.sub)
	elementwise("div", lanes.div)
	elementwise("max", lanes.max)

	begin(set, "addProduct", "func(dst, a, b []float64)")
	dst, a, b := array("dst"), array("a"), array("b")
	loop(set, 4, length("dst"), func(l lanes) { l.store(dst, l.accumulate(l.load(dst), l.load(a), l.load(b))) })
	end()

	begin(set, "affine", "func(dst, t []float64, scale, shift float64)")
	dst, t := array("dst"), array("t")
	loop(set, 4, length("dst"), func(l lanes) {
		l.store(dst, l.mulAdd(l.load(t), l.broadcast(argument("scale")), l.broadcast(argument("shift"))))
	})
	end()

	begin(set, "addScaled", "func(dst, t []float64, scale float64)")
	dst, t = array("dst"), array("t")
	loop(set, 4, length("dst"), func(l lanes) { l.store(dst, l.accumulate(l.load(dst), l.load(t), l.broadcast(argument("scale")))) })
	end()
}

// dotBlock takes the dot products of four columns of a with two of b, which loads
// six vectors for eight multiplications where dot loads sixteen.
func dotBlock(set instructionSet) {
	begin(set, "dotBlock", "func(sums *[8]float64, a, b []float64, rows int)")
	rows := build.Load(build.Param("rows"), build.GP64())
	columns := func(name string, n int) []reg.Register {
		all := []reg.Register{array(name)}
		for j := range n - 1 {
			all = append(all, build.GP64())
			build.LEAQ(operand.Mem{Base: all[j], Index: rows, Scale: 8}, all[j+1])
		}
		return all
	}
	a, b := columns("a", 4), columns("b", 2)
	all := lanes{set: set, count: 8}
	sums := all.clone(all.constant(0))
	loop(set, 1, rows, func(l lanes) {
		first, second := l.load(b[0]), l.load(b[1])
		for j, column := range a {
			v := l.load(column)
			l.accumulate(sums[2*j:2*j+1], v, first)
			l.accumulate(sums[2*j+1:2*j+2], v, second)
		}
	})
	out := build.Load(build.Param("sums"), build.GP64())
	for k, sum := range sums {
		build.VMOVSD(across(set, sum, build.VADDPD), operand.Mem{Base: out, Disp: 8 * k})
	}
	end()
}

// extremes relies on VMINPD and VMAXPD giving their second operand when the first is NaN.
func extremes(set instructionSet) {
	begin(set, "extremes", "func(t []float64) (low, high float64)")
	t, all := array("t"), lanes{set: set, count: 4}
	lows, highs := all.clone(all.constant(math.Inf(1))), all.clone(all.constant(math.Inf(-1)))
	loop(set, all.count, length("t"), func(l lanes) {
		v := l.load(t)
		if l.tail != nil {
			v = l.choose(value{l.tail}, v, l.constant(math.NaN()))
		}
		for i := range v {
			build.VMINPD(lows[i], v[i], lows[i])
			build.VMAXPD(highs[i], v[i], highs[i])
		}
	})
	for i := 1; i < all.count; i++ {
		build.VMINPD(lows[i], lows[0], lows[0])
		build.VMAXPD(highs[i], highs[0], highs[0])
	}
	low, high := across(set, lows[0], build.VMINPD), across(set, highs[0], build.VMAXPD)
	build.VZEROUPPER()
	build.Store(low, build.Return("low"))
	build.Store(high, build.Return("high"))
	build.RET()
}

// across combines a register's elements, into the first.
func across(set instructionSet, v reg.Register, combine func(...operand.Op)) reg.Register {
	total, high := v.(reg.VecVirtual), build.YMM()
	if set == avx512 {
		build.VEXTRACTF64X4(operand.U8(1), total, high)
		combine(high, total.AsY(), total.AsY())
	}
	build.VEXTRACTF128(operand.U8(1), total.AsY(), high.AsX())
	combine(high.AsX(), total.AsX(), total.AsX())
	build.VUNPCKHPD(total.AsX(), total.AsX(), high.AsX())
	combine(high.AsX(), total.AsX(), total.AsX())
	return total.AsX()
}
