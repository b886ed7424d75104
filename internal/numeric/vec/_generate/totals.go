package main

// This file holds the kernels for a link's total over rows, or its probabilities, with no derivatives.

import (
	"strconv"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

func totals(set instructionSet) {
	scaledExp := func(l lanes, t value, name string) value {
		return l.exp(l.clamp(l.mul(t, l.broadcast(argument(name))), -708, 709))
	}
	// folding passes each exponential to add, with 0 past the end.
	folding := func(name, factor string, start float64, add func(l lanes, total, e value), combine func(...operand.Op)) {
		begin(set, name, "func(t []float64, "+factor+" float64) float64")
		t, one := array("t"), lanes{set: set, count: 1}
		total := one.clone(one.constant(start))
		loop(set, set.exps, length("t"), func(l lanes) {
			e := scaledExp(l, l.load(t), factor)
			if l.tail != nil {
				e = l.keep(value{l.tail}, e)
			}
			for i := range e {
				add(one, total, e[i:i+1])
			}
		})
		result := across(set, total[0], combine)
		build.VZEROUPPER()
		build.Store(result, build.ReturnIndex(0))
		build.RET()
	}
	folding("sumExp", "scale", 0, func(_ lanes, sum, e value) { build.VADDPD(e[0], sum[0], sum[0]) }, build.VADDPD)
	folding("productOnePlusExp", "scale", 1, func(l lanes, product, e value) { l.accumulate(product, product, e) }, build.VMULPD)

	polynomial(set)

	begin(set, "logistic", "func(dst, t []float64, negSign float64)")
	dst, t := array("dst"), array("t")
	loop(set, set.exps, length("dst"), func(l lanes) {
		l.store(dst, l.div(l.constant(1), l.add(scaledExp(l, l.load(t), "negSign"), l.constant(1))))
	})
	end()
}

func polynomial(set instructionSet) {
	begin(set, "polynomial", "func(dst, t, coefficients []float64, scale, shift float64)")
	dst, t, coefficients, terms := array("dst"), array("t"), array("coefficients"), length("coefficients")
	loop(set, 2*set.logs, length("dst"), func(l lanes) {
		u, k, next := l.scaleAndAdd(l.load(t), l.broadcast(argument("scale")), l.broadcast(argument("shift"))), build.GP64(), "term"+strconv.Itoa(l.count)
		coefficient := func() value { return l.broadcast(operand.Mem{Base: coefficients, Index: k, Scale: 8, Disp: -8}) }
		build.MOVQ(terms, k)
		sum := l.clone(coefficient())
		build.DECQ(k)
		build.Label(next)
		l.scaleAndAdd(sum, u, coefficient())
		build.DECQ(k)
		build.JG(operand.LabelRef(next))
		l.store(dst, sum)
	})
	end()
}
