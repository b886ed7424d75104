// Package priority draws a sample of a fixed number of rows, each with probability
// in proportion to its size, in one pass and in a form that merges across splits
// (Duffield, Lund and Thorup 2007).
//
// A row's priority is its size divided by a uniform number. The sample is the rows
// of highest priority, and its threshold is the highest priority left out. Weighting
// a row by max(1, threshold/size) then estimates any sum without bias.
package priority

import (
	"slices"

	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/data/table"
)

// Rows is a batch of rows from which some can be copied.
type Rows[T any] interface{ Take(rows []int) T }

// Batch is the sampled rows of one block.
type Batch[T Rows[T]] struct {
	Rows       T             `json:"rows"`
	Sizes      record.Floats `json:"sizes"`
	Priorities record.Floats `json:"priorities"`
}

// Sample holds, after Trim, at most Limit rows, in the order offered. A Threshold
// set at the start spares the work of holding rows that cannot last.
type Sample[T Rows[T]] struct {
	Limit     int        `json:"limit"`
	Threshold float64    `json:"threshold"`
	Batches   []Batch[T] `json:"batches"`
	Held      int        `json:"held"`
	// Octaves, once Thin has been called, counts the priorities before it by their binary exponents.
	Octaves map[int]int `json:"octaves,omitempty"`
}

// Offer considers the given rows of a block, or all of them if rows is nil.
func (s *Sample[T]) Offer(block T, rows []int, sizes, priorities []float64) {
	var above []int
	for i, p := range priorities {
		if p > s.Threshold {
			above = append(above, i)
		}
	}
	if above == nil {
		return
	}
	if rows == nil {
		rows = above
	} else {
		rows = table.Pick(rows, above)
	}
	s.hold(Batch[T]{block.Take(rows), table.Pick(sizes, above), table.Pick(priorities, above)})
}

func (s *Sample[T]) hold(b Batch[T]) {
	s.Batches = append(s.Batches, b)
	if s.Held += len(b.Priorities); s.Held > 2*s.Limit {
		s.Trim()
	}
}

// again offers a batch, and shares its rows if none is dropped.
func (s *Sample[T]) again(b Batch[T]) {
	if len(b.Priorities) > 0 && slices.Min(b.Priorities) > s.Threshold {
		s.hold(b)
	} else {
		s.Offer(b.Rows, nil, b.Sizes, b.Priorities)
	}
}

// Merge adds the sample of the rows that follow.
func (s *Sample[T]) Merge(other *Sample[T]) {
	s.Threshold = max(s.Threshold, other.Threshold)
	for octave, rows := range other.Octaves {
		s.count(octave, rows)
	}
	for _, b := range other.Batches {
		s.again(b)
	}
}

// Trim settles the threshold, and drops the rows that are not above it.
func (s *Sample[T]) Trim() {
	if s.Held > s.Limit {
		all := make([]float64, 0, s.Held)
		for _, b := range s.Batches {
			all = append(all, b.Priorities...)
		}
		s.Threshold = max(s.Threshold, ranked(all, len(all)-1-s.Limit))
	}
	batches := s.Batches
	s.Batches, s.Held = nil, 0
	for _, b := range batches {
		s.again(b)
	}
}

// ranked returns the value that sorting would put at a place. It is Hoare's selection, and reorders the values.
func ranked(values []float64, place int) float64 {
	for len(values) > 32 {
		pivot, below := values[len(values)/2], 0
		for i, v := range values { // it has no branch to mispredict
			values[i], values[below] = values[below], v
			if v < pivot {
				below++
			}
		}
		if below == 0 { // the least value was drawn, perhaps because many are equal
			break
		}
		if place < below {
			values = values[:below]
		} else {
			values, place = values[below:], place-below
		}
	}
	slices.Sort(values)
	return values[place]
}

// Chance is the probability with which a row of the given size is in a sample with the given threshold.
func Chance(size, threshold float64) float64 {
	if size >= threshold {
		return 1
	}
	return size / threshold
}
