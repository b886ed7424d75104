package multilevel

// This file finds levels that smaller ones of other terms can stand in for, as managers can for their department even
// if some work in two. Alone, such a level can hardly move. So it takes them along, by their regression on it: a
// factorised sparse approximate inverse (Kolotilina and Yeremin 1993). It serves the blocks that are an intercept alone.

import (
	"math"
	"slices"
)

// tie moves some standardised effects by their weights times the momentum of another. All are places among the parameters.
type tie struct {
	leader    int
	followers []int32
	weights   []float64
}

// web is the levels of the blocks of intercepts, with their rows.
type web struct {
	blocks      []*block
	information []float32
	// These are indexed as the parameters are.
	rows             [][]int32
	prior, precision []float64
	shared           []float64 // 0 between uses
	rowMove          []float64 // likewise
}

func newWeb(s *surrogate) *web {
	w := &web{information: s.mean.information}
	intercepts := slices.DeleteFunc(slices.Clone(s.frames), func(f *frame) bool { return f.k > 1 || f.columns[0] != nil })
	if len(intercepts) < 2 {
		return w
	}
	whole := func() []float64 { return make([]float64, s.dim) }
	w.rows, w.prior, w.precision, w.shared, w.rowMove = make([][]int32, s.dim), whole(), whole(), whole(), make([]float64, s.rows)
	for _, f := range intercepts {
		w.blocks = append(w.blocks, f.block)
		counts, space, rows := make([]int, f.levels), make([]int32, s.rows), w.rows[f.effectsAt:]
		for _, level := range f.level.Of() {
			counts[level]++
		}
		for j, count := range counts {
			rows[j], space = space[:0], space[count:]
			w.prior[f.effectsAt+j], w.precision[f.effectsAt+j] = f.precision[0], f.precision[0]+f.w.Data[j]
		}
		for row, level := range f.level.Of() {
			rows[level] = append(rows[level], int32(row))
		}
	}
	return w
}

// A level follows a larger one if this share of its precision is from rows that they have
// in common, and the tie is kept if it lets the leader's steps be this much longer.
const leastShare, leastReach = 0.1, 1.2

// ties returns them all, and multiplies each leader's width by its reach.
func (w *web) ties(widths []float64) (ties []tie) {
	units := slices.Clone(widths)
	for _, b := range w.blocks {
		for leader := b.effectsAt; leader < b.effectsAt+b.levels; leader++ {
			followers := w.followers(b, leader)
			if len(followers) == 0 {
				continue
			}
			moves, precision := w.regress(leader, followers)
			if reach := math.Sqrt(w.precision[leader] / precision); reach > leastReach {
				for i, j := range followers {
					moves[i] *= units[j] * math.Sqrt(w.precision[j]/precision)
				}
				ties, widths[leader] = append(ties, tie{leader, followers, moves}), units[leader]*reach
			}
		}
	}
	return ties
}

func (w *web) followers(own *block, leader int) (followers []int32) {
	explained := 0.0
	for _, b := range w.blocks {
		if b == own {
			continue
		}
		for _, row := range w.rows[leader] {
			w.shared[b.effectsAt+int(b.level.Of()[row])] += float64(w.information[row])
		}
		for _, row := range w.rows[leader] {
			j := b.effectsAt + int(b.level.Of()[row])
			smaller := w.precision[j] < w.precision[leader] || w.precision[j] == w.precision[leader] && j < leader
			if w.shared[j] > leastShare*w.precision[j] && smaller {
				followers, explained = append(followers, int32(j)), explained+w.shared[j]*w.shared[j]/w.precision[j]
			}
			w.shared[j] = 0
		}
	}
	if explained < w.precision[leader]*(1-1/(leastReach*leastReach)) {
		return nil
	}
	return followers
}

// regress returns how the followers best move when the leader moves by 1, by Gauss–Seidel, and the precision along that.
func (w *web) regress(leader int, followers []int32) (moves []float64, precision float64) {
	const mostRounds, tolerance = 20, 0.01
	for _, row := range w.rows[leader] {
		w.rowMove[row] = 1
	}
	moves, precision = make([]float64, len(followers)), w.precision[leader]
	for round, before := 0, math.Inf(1); round < mostRounds && before-precision > tolerance*precision; round++ {
		before = precision
		for i, j := range followers {
			force := w.prior[j] * moves[i]
			for _, row := range w.rows[j] {
				force += float64(w.information[row]) * w.rowMove[row]
			}
			step := -force / w.precision[j]
			for _, row := range w.rows[j] {
				w.rowMove[row] += step
			}
			moves[i], precision = moves[i]+step, precision+step*force
		}
	}
	for _, j := range append(followers[:len(followers):len(followers)], int32(leader)) {
		for _, row := range w.rows[j] {
			w.rowMove[row] = 0
		}
	}
	return moves, max(precision, w.prior[leader])
}
