// Command generate writes the AVX2 and AVX-512 kernels of package vec. It is a
// module of its own so that building gevreg never needs avo.
package main

import (
	"github.com/mmcloughlin/avo/build"
)

func main() {
	for _, set := range []instructionSet{avx2, avx512} {
		linear(set)
		linearFour(set)
		dot(set)
		sum(set)
		dotBlock(set)
		extremes(set)
		arithmetic(set)
		elementary(set)
		pack(set)
		unpack(set)
		gevLogHazard(set)
		gevLogHazardSlopes(set)
		logisticSlope(set)
		for _, slopes := range []bool{false, true} {
			response(set, "logCloglog", slopes, logCloglog)
			response(set, "logSigmoid", slopes, logSigmoid)
			response(set, "logPhi", slopes, logPhi)
			response(set, "negExp", slopes, negExp)
		}
	}
	shortCells()
	gather()
	scatter()
	narrowLinear()
	narrowDots()
	build.Generate()
}
