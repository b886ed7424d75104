// Package stray finds the values of a numeric column that lie far from all the rest, such as −999 or
// 9999999, and judges whether they decide a slope. They are nearly always codes for a missing cell.
package stray

// This file gathers a column's extremes, and picks the strays among them.

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// Value counts the cells that hold one number.
type Value struct {
	Value float64 `json:"value"`
	Cells int64   `json:"cells"`
}

// Extremes holds a column's least and greatest distinct values, tailLength of each, in rising order.
type Extremes []Value

const tailLength = 16

// Of returns the extremes of some cells, of which NaN are missing.
func Of(cells []float64) Extremes { return Extremes(nil).Beyond(cells) }

// Beyond is Of, less the values that would be lost in a merge with e. Far down a table that is nearly all of them.
func (e Extremes) Beyond(cells []float64) (found Extremes) {
	low, high := e.gap()
	packed := make([]float64, min(len(cells), 256))
	for some := range slices.Chunk(cells, 256) {
		for _, v := range packed[:vec.PackOutside(packed, some, math.Nextafter(low, math.Inf(1)), math.Nextafter(high, math.Inf(-1)))] {
			found = found.with(Value{v, 1})
		}
		ownLow, ownHigh := found.gap()
		low, high = min(low, ownLow), max(high, ownHigh)
	}
	return found
}

// gap returns the values between which nothing can enter.
func (e Extremes) gap() (low, high float64) {
	if len(e) < 2*tailLength {
		return math.Inf(1), math.Inf(-1)
	}
	return e[tailLength-1].Value, e[tailLength].Value
}

// Merge adds other cells' extremes.
func (e *Extremes) Merge(other Extremes) {
	for _, v := range other {
		*e = e.with(v)
	}
}

func (e Extremes) with(v Value) Extremes {
	at, end := 0, len(e)
	for at < end { // slices.BinarySearchFunc would cost a call at each step
		if middle := (at + end) / 2; e[middle].Value < v.Value {
			at = middle + 1
		} else {
			end = middle
		}
	}
	if at < len(e) && e[at].Value == v.Value {
		e[at].Cells += v.Cells
		return e
	}
	if e = slices.Insert(e, at, v); len(e) > 2*tailLength {
		return slices.Delete(e, tailLength, tailLength+1)
	}
	return e
}

const (
	// Among fewer than fewestOthers values, as in a rating or a count, only a code can be stray.
	mostStrays, fewestOthers = 3, 10
	// A value is stray at farGap times the range of the rest from it, or at codeGap if it is spelt like a code.
	farGap, codeGap = 10, 2
	// A heavy tail's last step seldom exceeds tailSteps of its mean steps.
	tailSteps = 6
	// repeatedCells is more cells of one value than a continuous tail gives.
	repeatedCells = 3
)

// code matches 99, -999, 9998, 999.9 and their like.
var code = regexp.MustCompile(`^-?9+[789](\.9+)?$|^-9$`)

// IsCode reports whether a value is spelt as codes for a missing cell are.
func IsCode(value float64) bool { return code.MatchString(strconv.FormatFloat(value, 'f', -1, 64)) }

// Strays returns the most values, up to three, that all lie far from the rest.
func (e Extremes) Strays() []Value {
	for count := min(mostStrays, len(e)-2); count > 0; count-- {
		for below := range count + 1 {
			rest := e[below : len(e)-count+below]
			strays := slices.Concat(e[:below], e[len(e)-count+below:])
			if !slices.ContainsFunc(strays, rest.admits) {
				return strays
			}
		}
	}
	return nil
}

// admits reports whether a value beyond these could belong with them. A column that is otherwise never negative does not admit −99.
func (e Extremes) admits(v Value) bool {
	low, high := e[0].Value, e[len(e)-1].Value
	gap := max(low-v.Value, v.Value-high) / (high - low)
	switch {
	case len(e) < fewestOthers && (!IsCode(v.Value) || v.Value > 0 && v.Value < low):
		return true
	case IsCode(v.Value):
		return gap <= codeGap && (v.Value > -99 || low < 0)
	case gap <= farGap:
		return true
	}
	return v.Cells < repeatedCells && e.continuesTail(v.Value)
}

// continuesTail reports whether a tail as heavy as this one reaches so far by itself. In a Pareto tail,
// k·ln(dₖ/dₖ₊₁) is exponential with one mean, for dₖ the k-th greatest distance from the middle (Hill 1975).
func (e Extremes) continuesTail(value float64) bool {
	const half = tailLength - mostStrays
	if len(e) < 2*half {
		return false
	}
	middle, tail := (e[half-1].Value+e[len(e)-half].Value)/2, e[:half]
	if value > middle {
		tail = e[len(e)-half:]
	}
	var logs []float64
	for _, v := range tail {
		logs = append(logs, math.Log(math.Abs(v.Value-middle)))
	}
	slices.SortFunc(logs, func(a, b float64) int { return cmp.Compare(b, a) })
	mean := 0.0
	for k := 1; k < half; k++ {
		mean += float64(k+1) * (logs[k-1] - logs[k]) / (half - 1)
	}
	return math.Log(math.Abs(value-middle))-logs[0] < tailSteps*mean
}
