package table

// This file reads 32-bit floats as the decimals that they stand for.

import (
	"math"
	"slices"
	"strconv"
)

var singlePowers = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13}

// Widen returns the shortest decimal that rounds to v, so that a 32-bit 0.1 is 0.1. Between 1e-4 and 1e6
// its product with the power of ten is exact, and the nearest decimal of each length can be tried.
func Widen(v float32) float64 {
	exact := float64(v)
	if size := math.Abs(exact); size >= 1e-4 && size < 1e6 {
		decimals := 0
		for size*singlePowers[decimals] < 1e5 {
			decimals++
		}
		lengths := 4
		if math.Float32bits(v)<<9 == 0 { // at a power of two, the numbers that round to v lie to one side
			lengths = 1
		}
		for _, power := range singlePowers[decimals : decimals+lengths] {
			if rounded := math.RoundToEven(exact*power) / power; float32(rounded) == v {
				return rounded
			}
		}
	}
	if v == 0 || math.IsNaN(exact) {
		return exact
	}
	var text [24]byte
	shortest, _ := strconv.ParseFloat(string(strconv.AppendFloat(text[:0], exact, 'e', -1, 32)), 64) // it reads what it wrote
	return shortest
}

// WidenedWithin is how near, relatively, a number must be to a 32-bit float to be taken for it. SQLite's text keeps only 15 digits.
const WidenedWithin = 1e-14

// shortened undoes another program's widening, which makes a 32-bit 0.1 into 0.10000000149011612. It leaves other numbers alone.
func shortened(v float64) float64 {
	if single := float32(v); math.Abs(float64(single)-v) <= WidenedWithin*math.Abs(v) {
		return Widen(single)
	}
	return v
}

// allShortened copies the numbers only if one changes.
func allShortened(numbers []float64) []float64 {
	first := slices.IndexFunc(numbers, func(v float64) bool { return shortened(v) != v && !math.IsNaN(v) })
	if first < 0 {
		return numbers
	}
	numbers = slices.Clone(numbers)
	for i := first; i < len(numbers); i++ {
		numbers[i] = shortened(numbers[i])
	}
	return numbers
}
