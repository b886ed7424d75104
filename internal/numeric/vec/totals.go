package vec

// This file holds what a link needs where no derivative is wanted, and the means to find quantiles, each with its portable twin.

import "math"

// SumExp returns Σ exp(scale·tᵢ). Here and in the next two, an exponent is held between −708 and 709.
func SumExp(t []float64, scale float64) float64 { return Active.sumExp(t, scale) }

// ProductOnePlusExp returns Π (1 + exp(scale·tᵢ)), which can overflow.
func ProductOnePlusExp(t []float64, scale float64) float64 { return Active.productOnePlusExp(t, scale) }

// Logistic sets dstᵢ to 1/(1 + exp(−sign·tᵢ)).
func Logistic(dst, t []float64, sign float64) { Active.logistic(dst, t[:len(dst)], -sign) }

// Complement sets dstᵢ to 1 − exp(tᵢ), for tᵢ ≤ 0. It keeps its digits near 0.
func Complement(dst, t []float64) { Active.complement(dst, t[:len(dst)]) }

// Polynomial sets dstᵢ to Σₖ coefficientsₖ·(scale·tᵢ + shift)ᵏ. It needs at least two coefficients.
func Polynomial(dst, t, coefficients []float64, scale, shift float64) {
	_ = coefficients[1]
	Active.polynomial(dst, t[:len(dst)], coefficients, scale, shift)
}

// PackOutside is Pack for the elements that are below low or above high.
func PackOutside(packed, t []float64, low, high float64) int {
	return Active.packOutside(packed[:len(t)], t, low, high)
}

// RankedAtOnce is the length at whose multiples Ranks is quickest.
const RankedAtOnce = 24

// Ranks sets belowᵢ to the number of elements that are less than tᵢ. It compares every pair, with no branch to mispredict.
func Ranks(below []int64, t []float64) { Active.ranks(below[:len(t)], t) }

func heldExp(v float64) float64 { return math.Exp(min(max(v, -708), 709)) }

func sumExp(t []float64, scale float64) (sum float64) {
	for _, v := range t {
		sum += heldExp(scale * v)
	}
	return sum
}

func productOnePlusExp(t []float64, scale float64) float64 {
	product := 1.0
	for _, v := range t {
		product += product * heldExp(scale*v)
	}
	return product
}

func logistic(dst, t []float64, negSign float64) {
	for i, v := range t {
		dst[i] = 1 / (1 + heldExp(negSign*v))
	}
}

func complement(dst, t []float64) {
	for i, v := range t {
		dst[i] = 0 - math.Expm1(v)
	}
}

func polynomial(dst, t, coefficients []float64, scale, shift float64) {
	for i, v := range t {
		u, sum := scale*v+shift, 0.0
		for k := len(coefficients) - 1; k >= 0; k-- {
			sum = sum*u + coefficients[k]
		}
		dst[i] = sum
	}
}

func packOutside(packed, t []float64, low, high float64) (count int) {
	for _, v := range t {
		if v < low || v > high {
			packed[count] = v
			count++
		}
	}
	return count
}

func ranks(below []int64, t []float64) {
	for i, own := range t {
		count := int64(0)
		for _, v := range t {
			if v < own {
				count++
			}
		}
		below[i] = count
	}
}
