package vec

// This file holds the portable twin of every arithmetic kernel.

import "math"

var portable = Path{
	Name:            "portable",
	linear:          linear,
	linearFour:      linearFour,
	dot:             dot,
	add:             add,
	mul:             mul,
	extremes:        extremes,
	dotBlock:        dotBlock,
	sub:             sub,
	div:             div,
	max:             larger,
	addProduct:      addProduct,
	affine:          affine,
	addScaled:       addScaled,
	sum:             sum,
	inverseSqrt:     inverseSqrt,
	logisticSlope:   logisticSlope,
	smallExp:        smallExp,
	log:             log,
	sqrt:            sqrt,
	pack:            pack,
	unpack:          unpack,
	narrowLinear:    narrowLinear,
	narrowDots:      narrowDots,
	gather:          gather,
	scatter:         scatter,
	shortCells:      shortCells,
	logHazard:       gevLogHazard,
	logHazardSlopes: gevLogHazardSlopes,
	value: [curveCount]func(value, t []float64, sign float64){
		NegExp: negExp, LogCloglog: logCloglog, LogSigmoid: logSigmoid, LogPhi: logPhi,
	},
	slope: [curveCount]func(value, slope, t []float64, sign float64){
		NegExp: negExpSlope, LogCloglog: logCloglogSlope, LogSigmoid: logSigmoidSlope, LogPhi: logPhiSlope,
	},
}

func linear(eta, x, beta []float64, intercept float64) {
	for i := range eta {
		eta[i] = intercept
	}
	for j, b := range beta {
		for i, v := range x[j*len(eta):][:len(eta)] {
			eta[i] += b * v
		}
	}
}

func extremes(t []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, v := range t {
		if v < low {
			low = v
		}
		if v > high {
			high = v
		}
	}
	return low, high
}

func linearFour(etas, x, betas []float64, rows, columns int) {
	beta := make([]float64, columns)
	for k := range 4 {
		for j := range beta {
			beta[j] = betas[4*(j+1)+k]
		}
		linear(etas[k*rows:][:rows], x, beta, betas[k])
	}
}

func dot(a, b []float64) float64 {
	sum := 0.0
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}

func add(dst, a, b []float64) {
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

func mul(dst, a, b []float64) {
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

func dotBlock(sums *[8]float64, a, b []float64, rows int) {
	for k := range sums {
		sums[k] = dot(a[k/2*rows:][:rows], b[k%2*rows:])
	}
}

func sub(dst, a, b []float64) {
	for i := range dst {
		dst[i] = a[i] - b[i]
	}
}

func div(dst, a, b []float64) {
	for i := range dst {
		dst[i] = a[i] / b[i]
	}
}

func larger(dst, a, b []float64) {
	for i := range dst {
		dst[i] = max(a[i], b[i])
	}
}

func addProduct(dst, a, b []float64) {
	for i := range dst {
		dst[i] += a[i] * b[i]
	}
}

func affine(dst, t []float64, scale, shift float64) {
	for i, v := range t {
		dst[i] = scale*v + shift
	}
}

func addScaled(dst, t []float64, scale float64) {
	for i, v := range t {
		dst[i] += scale * v
	}
}

func sum(t []float64) (total float64) {
	for _, v := range t {
		total += v
	}
	return total
}

func inverseSqrt(dst, t []float64) {
	for i, v := range t {
		dst[i] = 1 / math.Sqrt(v)
	}
}

func logisticSlope(dst, t []float64, sign float64) {
	for i, v := range t {
		dst[i] = sign / (1 + math.Exp(sign*v))
	}
}

func smallExp(dst, t []float64) {
	for i, v := range t {
		if dst[i] = 0; v > -100 {
			dst[i] = math.Exp(v)
		}
	}
}

func log(dst, t []float64) {
	for i, v := range t {
		dst[i] = math.Log(v)
	}
}

func sqrt(dst, t []float64) {
	for i, v := range t {
		dst[i] = math.Sqrt(v)
	}
}

func pack(packed, t []float64, limit float64) int {
	n := 0
	for _, v := range t {
		if v < limit {
			packed[n] = v
			n++
		}
	}
	return n
}

func unpack(dst, packed, t []float64, limit float64) {
	for i, v := range t {
		dst[i] = 0
		if v < limit {
			dst[i], packed = packed[0], packed[1:]
		}
	}
}

func gevLogHazard(h, eta []float64, negXi, negInverseXi, beyond float64) {
	for i, e := range eta {
		if t := negXi * e; t > -1 {
			h[i] = negInverseXi * math.Log1p(t)
		} else {
			h[i] = beyond
		}
	}
}

func gevLogHazardSlopes(h, byEta, byXi, eta []float64, negXi, negInverseXi, beyond float64) {
	for i, e := range eta {
		t := float64(negXi * e) // the conversion forbids fusing this product into 1 + t
		if t <= -1 {
			h[i], byEta[i], byXi[i] = beyond, 0, 0
			continue
		}
		logZ, inverse := math.Log1p(t), 1/(1+t)
		gap := logZ - t*inverse
		if math.Abs(t) < 0.01 { // the difference cancels; use its series
			gap = t * t * (1./2 - t*(2./3-t*(3./4-t*(4./5-t*(5./6-t*(6./7-t*(7./8-t*8./9)))))))
		}
		h[i], byEta[i], byXi[i] = negInverseXi*logZ, inverse, gap*negInverseXi*negInverseXi
	}
}

func negExp(value, t []float64, sign float64) {
	for i, v := range t {
		value[i] = -math.Exp(sign * v)
	}
}

func negExpSlope(value, slope, t []float64, sign float64) {
	negExp(value, t, sign)
	for i, v := range value {
		slope[i] = sign * v
	}
}

// cloglogParts returns ln p and its derivative, for p = 1 − exp(−eᵘ).
func cloglogParts(u float64) (logP, slope float64) {
	switch {
	case u < -40:
		return u, 1
	case u > 7:
		return 0, 0
	}
	hazard := math.Exp(u)
	if hazard < math.Ln2 {
		p := -math.Expm1(-hazard)
		return math.Log(p), hazard * (1 - p) / p
	}
	survival := math.Exp(-hazard)
	return math.Log1p(-survival), hazard * survival / (1 - survival)
}

func logCloglog(value, t []float64, sign float64) {
	for i, v := range t {
		value[i], _ = cloglogParts(sign * v)
	}
}

func logCloglogSlope(value, slope, t []float64, sign float64) {
	for i, v := range t {
		logP, derivative := cloglogParts(sign * v)
		value[i], slope[i] = logP, sign*derivative
	}
}

func logSigmoid(value, t []float64, sign float64) {
	for i, v := range t {
		value[i] = min(sign*v, 0) - math.Log1p(math.Exp(-math.Abs(v)))
	}
}

func logSigmoidSlope(value, slope, t []float64, sign float64) {
	for i, v := range t {
		e := math.Exp(-math.Abs(v))
		value[i], slope[i] = min(sign*v, 0)-math.Log1p(e), sign/(1+e)
		if sign*v >= 0 {
			slope[i] *= e
		}
	}
}

const logRootTwoPi = 0.918938533204672741780329736406

// farTail is where erfc nears underflow and the continued fraction takes over.
const farTail = -30

// inverseMills is φ(a)/Φ(−a) for large a, by Laplace's continued fraction.
func inverseMills(a float64) float64 {
	r := a
	for k := 10.0; k > 0; k-- {
		r = a + k/r
	}
	return r
}

func logNormalCDF(u float64) float64 {
	switch {
	case u < farTail:
		return -u*u/2 - logRootTwoPi - math.Log(inverseMills(-u))
	case u < 0:
		return math.Log(math.Erfc(-u/math.Sqrt2) / 2)
	default:
		return math.Log1p(-math.Erfc(u/math.Sqrt2) / 2)
	}
}

func logPhi(value, t []float64, sign float64) {
	for i, v := range t {
		value[i] = logNormalCDF(sign * v)
	}
}

func logPhiSlope(value, slope, t []float64, sign float64) {
	logPhi(value, t, sign)
	for i, v := range t {
		if u := sign * v; u < farTail {
			slope[i] = sign * inverseMills(-u)
		} else {
			slope[i] = sign * math.Exp(-u*u/2-logRootTwoPi-value[i])
		}
	}
}
