package basis

// This file cuts the number line into intervals.

import (
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// Intervals are those of R's cut().
type Intervals struct {
	// Breaks ascend. The largest float64 stands for infinity, which JSON lacks.
	Breaks []float64 `json:"breaks"`
	// ClosedLeft makes them [a,b) and not (a,b]. ClosedEnds closes both outer ends.
	ClosedLeft bool `json:"closed_left,omitempty"`
	ClosedEnds bool `json:"closed_ends,omitempty"`
	// Stretch puts whatever lies outside the breaks in the nearest interval.
	Stretch bool `json:"stretch,omitempty"`
}

// EqualBreaks divides a range into n, and like R widens it by a thousandth at each end.
func EqualBreaks(n int, low, high float64) []float64 {
	breaks := make([]float64, n+1)
	for i := range breaks {
		breaks[i] = low + float64(i)*((high-low)/float64(n))
	}
	breaks[0], breaks[n] = low-(high-low)/1000, high+(high-low)/1000
	return breaks
}

// GivenBreaks sorts breaks, which may be infinite, for storing.
func GivenBreaks(breaks []float64) []float64 {
	breaks = slices.Sorted(slices.Values(breaks))
	for i, b := range breaks {
		breaks[i] = max(-math.MaxFloat64, min(b, math.MaxFloat64))
	}
	return breaks
}

// Valid reports whether there are intervals.
func (v *Intervals) Valid() bool { return len(v.Breaks) >= 2 && ascending(v.Breaks) }

// Find returns the index of the interval that holds x, or -1.
func (v *Intervals) Find(x float64) int {
	last := len(v.Breaks) - 1
	i := sort.SearchFloat64s(v.Breaks, x) - 1
	if v.ClosedLeft && i < last && v.Breaks[i+1] == x {
		i++
	}
	if v.Stretch || v.ClosedEnds && (x == v.Breaks[0] || x == v.Breaks[last]) {
		return max(0, min(i, last-1))
	}
	if i == last {
		return -1
	}
	return i
}

// Labels names the intervals, as in (20,40]. Breaks that were given keep all their
// digits; others get three, or as many as tell them apart.
func (v *Intervals) Labels() []string {
	digits := 15
	if v.Stretch {
		digits = 3
	}
	ends := v.spell(digits)
	for ; len(slices.Compact(slices.Clone(ends))) < len(ends); ends = v.spell(digits) {
		digits++
	}
	labels := make([]string, len(ends)-1)
	for i := range labels {
		opening, closing := "(", "]"
		if v.ClosedLeft || v.ClosedEnds && i == 0 {
			opening = "["
		}
		if v.ClosedLeft && (!v.ClosedEnds || i < len(labels)-1) {
			closing = ")"
		}
		labels[i] = opening + ends[i] + "," + ends[i+1] + closing
	}
	return labels
}

func (v *Intervals) spell(digits int) []string {
	ends := make([]string, len(v.Breaks))
	for i, b := range v.Breaks {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(b, 'g', digits, 64), 64) // it was just written
		switch size := math.Abs(b); {
		case size == math.MaxFloat64:
			ends[i] = strings.TrimPrefix(strconv.FormatFloat(math.Inf(int(math.Copysign(1, b))), 'f', 0, 64), "+")
		case size >= 1e15 || size > 0 && size < 1e-6:
			ends[i] = strconv.FormatFloat(rounded, 'g', -1, 64)
		default:
			ends[i] = strconv.FormatFloat(rounded+0, 'f', -1, 64)
		}
	}
	return ends
}
