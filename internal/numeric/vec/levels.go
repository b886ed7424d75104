package vec

import "slices"

// This file moves values between rows and the levels that they belong to.

// Levels is each row's level. They are checked once, so that the kernels need no check for each row.
type Levels struct {
	of    []int32
	count int
	ends  []int // of the runs of one level, if those are long
}

// longRun is the mean length from which it is quicker to sum each run by itself.
const longRun = 100

// NewLevels takes the slice over. It panics unless every level is from 0 to count − 1.
func NewLevels(of []int32, count int) Levels {
	var ends []int
	for i, level := range of {
		if (i+1 == len(of) || of[i+1] != level) && len(ends) <= len(of)/longRun {
			ends = append(ends, i+1)
		}
		if level < 0 || int(level) >= count {
			panic("vec: a level is out of range")
		}
	}
	if len(ends) > len(of)/longRun {
		ends = nil
	}
	return Levels{of, count, ends}
}

// Of returns each row's level. The caller must not change them.
func (l Levels) Of() []int32 { return l.of }

// AddGathered adds to dstᵢ the value of the level of row first + i.
func (l Levels) AddGathered(dst, values []float64, first int) {
	whole, of := len(dst)&^7, l.of[first:][:len(dst)]
	Active.gather(dst[:whole], values[:l.count], of)
	gather(dst[whole:], values, of[whole:])
}

// AddScattered adds tᵢ to the sum of the level of row first + i.
func (l Levels) AddScattered(sums, t []float64, first int) {
	if l.ends != nil {
		for run, _ := slices.BinarySearch(l.ends, first+1); len(t) > 0; run++ {
			n := min(l.ends[run]-first, len(t))
			sums[l.of[first]] += Sum(t[:n])
			t, first = t[n:], first+n
		}
		return
	}
	whole, of := len(t)&^7, l.of[first:][:len(t)]
	Active.scatter(sums[:l.count], t[:whole], of)
	scatter(sums, t[whole:], of[whole:])
}

func gather(dst, values []float64, levels []int32) {
	for i, at := range levels[:len(dst)] {
		dst[i] += values[at]
	}
}

func scatter(sums, t []float64, levels []int32) {
	for i, at := range levels[:len(t)] {
		sums[at] += t[i]
	}
}
