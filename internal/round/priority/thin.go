package priority

// This file keeps the samples of many splits, all told, to a few times the size of their merger.

import (
	"maps"
	"math"
	"slices"
)

// Thin trims a split's sample to about twice what its share of the rows should give to the merger. That
// is then the same as with no thinning, or is Short. A share of 0 or 1 only trims.
func (s *Sample[T]) Thin(share float64) {
	if s.Trim(); share <= 0 || share >= 1 {
		return
	}
	for _, b := range s.Batches {
		for _, p := range b.Priorities {
			s.count(math.Ilogb(p), 1)
		}
	}
	if s.Threshold > 0 {
		s.count(math.Ilogb(s.Threshold), 1)
	}
	// In a shuffled table a split's part is about Poisson, and passes this less than once in 10⁹.
	limit, expected := s.Limit, share*float64(s.Limit)
	s.Limit = min(limit, int(2*expected+4*math.Sqrt(expected))+12)
	s.Trim()
	s.Limit = limit
}

func (s *Sample[T]) count(octave, rows int) {
	if s.Octaves == nil {
		s.Octaves = map[int]int{}
	}
	s.Octaves[octave] += rows
}

// Short reports whether thinning cost a trimmed merger any row, as it does when a table is sorted. The whole sample
// comes from offering the same priorities again, with no thinning, to samples whose Threshold starts at floor.
func (s *Sample[T]) Short() (floor float64, short bool) {
	above := 0
	for _, octave := range slices.Backward(slices.Sorted(maps.Keys(s.Octaves))) {
		if above += s.Octaves[octave]; above > s.Limit {
			floor = math.Nextafter(math.Ldexp(1, octave), 0)
			break
		}
	}
	return floor, s.Octaves != nil && s.Threshold > 0 && s.Held < s.Limit
}
