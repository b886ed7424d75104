// Package vec holds the loops over rows in which a fit spends its time. Each
// runs in AVX-512, in AVX2 or in portable Go, chosen at start-up from the
// processor's flags; GODEBUG=cpu.avx512f=off and GODEBUG=cpu.all=off narrow the
// choice. The paths agree to rounding error, but not bit for bit.
//
// Inputs must not be NaN unless a kernel says so. An output may be the same slice as an input only in
// the kernels whose output is named dst, Unpack excepted.
package vec

//go:generate go run -C _generate . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg vec

import "math"

// Curve names a log probability as a function of one variable.
type Curve int

// The curves from which every link's likelihood is built.
const (
	NegExp     Curve = iota // −eᵘ
	LogCloglog              // ln(1 − exp(−eᵘ))
	LogSigmoid              // −ln(1 + e⁻ᵘ)
	LogPhi                  // ln Φ(u)
	curveCount
)

// Path is one implementation of all the kernels.
type Path struct {
	Name string

	linear              func(eta, x, beta []float64, intercept float64)
	linearFour          func(etas, x, betas []float64, rows, columns int)
	dot                 func(a, b []float64) float64
	extremes            func(t []float64) (low, high float64)
	dotBlock            func(sums *[8]float64, a, b []float64, rows int)
	add, sub, mul, div  func(dst, a, b []float64)
	max, addProduct     func(dst, a, b []float64)
	affine              func(dst, t []float64, scale, shift float64)
	addScaled           func(dst, t []float64, scale float64)
	sum                 func(t []float64) float64
	inverseSqrt         func(dst, t []float64)
	logisticSlope       func(dst, t []float64, sign float64)
	smallExp, log, sqrt func(dst, t []float64)
	pack                func(packed, t []float64, limit float64) int
	unpack              func(dst, packed, t []float64, limit float64)
	logHazard           func(h, eta []float64, negXi, negInverseXi, beyond float64)
	logHazardSlopes     func(h, byEta, byXi, eta []float64, negXi, negInverseXi, beyond float64)
	narrowLinear        func(eta []float64, x, beta []float32, intercept float64)
	narrowDots          func(sums, w []float64, x, scratch []float32)
	gather, scatter     func(dst, from []float64, levels []int32)
	shortCells          func(columns [][]float64, row int, line []byte, at int, separator, decimal byte) (cells, next int)
	value               [curveCount]func(value, t []float64, sign float64)
	slope               [curveCount]func(value, slope, t []float64, sign float64)
}

// Paths lists what this processor can run, from the portable path to the fastest.
var Paths = append([]*Path{&portable}, vectorPaths()...)

// Active is the path in use. Only tests and benchmarks change it.
var Active = Paths[len(Paths)-1]

// Linear sets eta to intercept + Xβ. x holds one column of len(eta) values after another.
func Linear(eta, x, beta []float64, intercept float64) {
	Active.linear(eta, x[:len(eta)*len(beta)], beta, intercept)
}

// LinearFour is Linear for four sets of coefficients at once, which reads x only once.
// betas holds the four intercepts, then the four slopes of each column; etas gets one
// predictor after another.
func LinearFour(etas, x, betas []float64) {
	rows, columns := len(etas)/4, len(betas)/4-1
	Active.linearFour(etas, x[:rows*columns], betas[:4*(columns+1)], rows, columns)
}

// Dot returns Σ aᵢbᵢ.
func Dot(a, b []float64) float64 { return Active.dot(a, b[:len(a)]) }

// Range returns the least and the greatest element that is not NaN, or +Inf and −Inf if there is none.
func Range(t []float64) (low, high float64) { return Active.extremes(t) }

// Add sets dstᵢ to aᵢ + bᵢ.
func Add(dst, a, b []float64) { Active.add(dst, a[:len(dst)], b[:len(dst)]) }

// Mul sets dstᵢ to aᵢbᵢ.
func Mul(dst, a, b []float64) { Active.mul(dst, a[:len(dst)], b[:len(dst)]) }

// Sub sets dstᵢ to aᵢ − bᵢ.
func Sub(dst, a, b []float64) { Active.sub(dst, a[:len(dst)], b[:len(dst)]) }

// Div sets dstᵢ to aᵢ/bᵢ.
func Div(dst, a, b []float64) { Active.div(dst, a[:len(dst)], b[:len(dst)]) }

// Max sets dstᵢ to the larger of aᵢ and bᵢ.
func Max(dst, a, b []float64) { Active.max(dst, a[:len(dst)], b[:len(dst)]) }

// AddProduct adds aᵢbᵢ to dstᵢ.
func AddProduct(dst, a, b []float64) { Active.addProduct(dst, a[:len(dst)], b[:len(dst)]) }

// Affine sets dstᵢ to scale·tᵢ + shift.
func Affine(dst, t []float64, scale, shift float64) { Active.affine(dst, t[:len(dst)], scale, shift) }

// AddScaled adds scale·tᵢ to dstᵢ.
func AddScaled(dst, t []float64, scale float64) { Active.addScaled(dst, t[:len(dst)], scale) }

// Sum returns Σ tᵢ.
func Sum(t []float64) float64 { return Active.sum(t) }

// InverseSqrt sets dstᵢ to 1/√tᵢ.
func InverseSqrt(dst, t []float64) { Active.inverseSqrt(dst, t[:len(dst)]) }

// RoughLogisticSlope sets dstᵢ to the slope that LogSigmoid.Apply gives, to a relative 1e-5 or an absolute 1e-40, in a third of the time.
func RoughLogisticSlope(dst, t []float64, sign float64) {
	Active.logisticSlope(dst, t[:len(dst)], sign)
}

// SmallExp sets dstᵢ to exp(tᵢ), for tᵢ ≤ 0. From −100 down it gives 0, which keeps subnormals out of later products.
func SmallExp(dst, t []float64) { Active.smallExp(dst, t[:len(dst)]) }

// Log sets dstᵢ to ln tᵢ, for tᵢ positive, finite and not subnormal.
func Log(dst, t []float64) { Active.log(dst, t[:len(dst)]) }

// Sqrt sets dstᵢ to √tᵢ.
func Sqrt(dst, t []float64) { Active.sqrt(dst, t[:len(dst)]) }

// Pack copies the elements of t that are below limit to the front of packed, which
// must be as long as t, and counts them. The rest of packed is left undefined.
func Pack(packed, t []float64, limit float64) int { return Active.pack(packed[:len(t)], t, limit) }

// Unpack reverses Pack: it spreads packed over the places where t is below limit, with 0 between.
func Unpack(dst, packed, t []float64, limit float64) {
	Active.unpack(dst[:len(t)], packed[:len(t)], t, limit)
}

// Apply sets valueᵢ to f(sign·tᵢ), with sign ±1, and slopeᵢ, unless slope is nil,
// to its derivative by tᵢ. t may be infinite for NegExp and LogCloglog.
func (f Curve) Apply(value, slope, t []float64, sign float64) {
	if slope == nil {
		Active.value[f](value[:len(t)], t, sign)
		return
	}
	Active.slope[f](value[:len(t)], slope[:len(t)], t, sign)
}

// smallestXi stands in for a shape nearer to 0, which spares the kernels a
// special case: the log hazard then differs from η by 1e-30·η²/2.
const smallestXi = 1e-30

// GEVLogHazard sets hᵢ to −ln(1 − ξηᵢ)/ξ and, unless they are nil, byEta and byXi to
// its derivatives. Beyond the support h is +Inf (ξ > 0) or −Inf, with derivatives 0.
func GEVLogHazard(h, byEta, byXi, eta []float64, xi float64) {
	if math.Abs(xi) < smallestXi {
		xi = smallestXi
	}
	n, beyond := len(eta), math.Copysign(math.Inf(1), xi)
	if byEta == nil {
		Active.logHazard(h[:n], eta, -xi, -1/xi, beyond)
		return
	}
	Active.logHazardSlopes(h[:n], byEta[:n], byXi[:n], eta, -xi, -1/xi, beyond)
}
