package vec

import "golang.org/x/sys/cpu"

func vectorPaths() []*Path {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !cpu.X86.HasBMI1 || !cpu.X86.HasBMI2:
		return nil
	case !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ:
		return []*Path{&avx2}
	default:
		return []*Path{&avx2, &avx512}
	}
}

var avx2 = Path{
	Name: "AVX2", linear: linearAVX2, linearFour: linearFourAVX2,
	dot: dotAVX2, extremes: extremesAVX2, add: addAVX2, mul: mulAVX2, pack: packAVX2, unpack: unpackAVX2,
	dotBlock: dotBlockAVX2, sub: subAVX2, div: divAVX2, max: maxAVX2, addProduct: addProductAVX2,
	affine: affineAVX2, smallExp: smallExpAVX2, log: logAVX2, sqrt: sqrtAVX2, shortCells: shortCellsAVX2,
	addScaled: addScaledAVX2, sum: sumAVX2, inverseSqrt: inverseSqrtAVX2, logisticSlope: logisticSlopeAVX2,
	gather: gatherAVX2, scatter: scatterAVX2, narrowLinear: narrowLinearAVX2, narrowDots: narrowDotsAVX2,
	logHazard: gevLogHazardAVX2, logHazardSlopes: gevLogHazardSlopesAVX2,
	value: [curveCount]func(value, t []float64, sign float64){
		NegExp: negExpAVX2, LogCloglog: logCloglogAVX2, LogSigmoid: logSigmoidAVX2, LogPhi: logPhiAVX2,
	},
	slope: [curveCount]func(value, slope, t []float64, sign float64){
		NegExp: negExpSlopeAVX2, LogCloglog: logCloglogSlopeAVX2, LogSigmoid: logSigmoidSlopeAVX2, LogPhi: logPhiSlopeAVX2,
	},
}

var avx512 = Path{
	Name: "AVX-512", linear: linearAVX512, linearFour: linearFourAVX512,
	dot: dotAVX512, extremes: extremesAVX512, add: addAVX512, mul: mulAVX512, pack: packAVX512, unpack: unpackAVX512,
	dotBlock: dotBlockAVX512, sub: subAVX512, div: divAVX512, max: maxAVX512, addProduct: addProductAVX512,
	affine: affineAVX512, smallExp: smallExpAVX512, log: logAVX512, sqrt: sqrtAVX512, shortCells: shortCellsAVX2,
	addScaled: addScaledAVX512, sum: sumAVX512, inverseSqrt: inverseSqrtAVX512, logisticSlope: logisticSlopeAVX512,
	gather: gatherAVX2, scatter: scatterAVX2, narrowLinear: narrowLinearAVX2, narrowDots: narrowDotsAVX2,
	logHazard: gevLogHazardAVX512, logHazardSlopes: gevLogHazardSlopesAVX512,
	value: [curveCount]func(value, t []float64, sign float64){
		NegExp: negExpAVX512, LogCloglog: logCloglogAVX512, LogSigmoid: logSigmoidAVX512, LogPhi: logPhiAVX512,
	},
	slope: [curveCount]func(value, slope, t []float64, sign float64){
		NegExp: negExpSlopeAVX512, LogCloglog: logCloglogSlopeAVX512, LogSigmoid: logSigmoidSlopeAVX512, LogPhi: logPhiSlopeAVX512,
	},
}
