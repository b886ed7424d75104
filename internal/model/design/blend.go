package design

// This file holds UnseenAverage, under which a row with an unseen level stands for a
// blend of rows, one at each level that was fitted.

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Blend is copies of one row at different levels. Their Shares add up to 1.
type Blend struct {
	Rows   *gevmodel.Rows
	Shares []float64
}

// mostBlended bounds the work that one row takes. It is several times MostLevels, so one variable is always exact.
const mostBlended = 2048

// blender keeps a block's variables, so that each blend can be made when it is needed, and then let go.
type blender struct {
	spec *Spec
	// unseen lists, by row of the block, the variables that have an unseen level.
	unseen [][]int
	// numbers and levels have a value for each of the rows used.
	used    []int
	numbers [][][]float64
	levels  [][]uint16
}

// hasShares reports whether a variable's levels can be averaged.
func (v *Variable) hasShares() bool {
	return len(v.Shares) == len(v.Levels) && slices.Min(v.Shares) >= 0 && floats.Sum(v.Shares) > 0
}

// Blend returns what row i stands for, or nil if it stands for itself. In Rows such a row is at the baseline.
func (e *Encoded) Blend(i int) *Blend {
	b := e.blender
	if b == nil || b.unseen[e.Used[i]] == nil {
		return nil
	}
	unseen := b.unseen[e.Used[i]]
	own, _ := slices.BinarySearch(b.used, e.Used[i]) // a caller may have taken rows out of e
	chosen, shares := b.spec.combinations(unseen)
	copies := func(values []float64, at int) []float64 {
		if values == nil {
			return nil
		}
		return slices.Repeat(values[at:at+1], len(shares))
	}
	numbers, levels := make([][][]float64, len(b.numbers)), make([][]uint16, len(b.levels))
	for v := range b.spec.Variables {
		for _, column := range b.numbers[v] {
			numbers[v] = append(numbers[v], copies(column, own))
		}
		if k := slices.Index(unseen, v); k >= 0 {
			levels[v] = chosen[k]
		} else if b.levels[v] != nil {
			levels[v] = slices.Repeat(b.levels[v][own:own+1], len(shares))
		}
	}
	rows := &gevmodel.Rows{Events: copies(e.Events, i), NonEvents: copies(e.NonEvents, i), Offset: copies(e.Offset, i), Exposure: copies(e.Exposure, i)}
	b.spec.addTerms(rows, numbers, levels)
	return &Blend{rows, shares}
}

// combinations lists each variable's level in every combination, whose share is the product of its levels'.
func (s *Spec) combinations(variables []int) (levels [][]uint16, shares []float64) {
	count := 1
	for _, v := range variables {
		if count *= len(s.Variables[v].Levels); count > mostBlended {
			return s.someCombinations(variables)
		}
	}
	shares, stride := slices.Repeat([]float64{1}, count), 1
	for _, v := range variables {
		own, column := s.Variables[v].Shares, make([]uint16, count)
		for k := range column {
			level := k / stride % len(own)
			column[k], shares[k] = uint16(level), shares[k]*own[level]
		}
		levels, stride = append(levels, column), stride*len(own)
	}
	floats.Scale(1/floats.Sum(shares), shares)
	return levels, shares
}

// someCombinations stands in for too many by a rank-1 lattice of Korobov's form. Point k is at the
// quantile (k·aʲ mod N + ½)/N of variable j's levels. As a is odd and N a power of 2, each variable
// visits every quantile once, and so has its levels in their shares to within 1/N.
func (s *Spec) someCombinations(variables []int) (levels [][]uint16, shares []float64) {
	step := 1
	for _, v := range variables {
		own, column := s.Variables[v].Shares, make([]uint16, mostBlended)
		reached := floats.CumSum(make([]float64, len(own)), own)
		for k := range column {
			quantile := (float64(k*step%mostBlended) + 0.5) / mostBlended
			level, _ := slices.BinarySearch(reached, quantile*reached[len(own)-1])
			column[k] = uint16(level)
		}
		levels, step = append(levels, column), step*LatticeStep%mostBlended
	}
	return levels, slices.Repeat([]float64{1.0 / mostBlended}, mostBlended)
}
