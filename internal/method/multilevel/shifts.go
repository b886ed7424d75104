package multilevel

// This file finds the directions in which the likelihood is flat. Without moves along them, crossed and
// nested terms mix ever more slowly as the table grows (Papaspiliopoulos, Roberts and Zanella 2020).

import (
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

type shifts struct {
	trades []trade
	swaps  []swap
	// precisions are those of φ's normal prior. Under GEV that is not normal, and they are nil.
	precisions []float64
	work       int // roughly, the operations in one round of all the Gibbs moves
}

// trade lists the fixed effects that a block can stand in for.
type trade struct {
	block      int
	directions []direction
	amounts    vec.Columns // for each direction, what each level gives up
	gram       []float64   // their products, by row
}

// direction adds 1 to φ[fixed] and lift to φ[0], and takes its amounts from one coefficient's effects.
type direction struct {
	fixed, coefficient int
	lift               float64
}

// swap is between two blocks' coefficients of the same column. Rows join their levels into components, each of which
// can move a constant from one block to the other. If the terms are nested, a component is a parent and its children.
type swap struct {
	sides      [2]side
	components int
}

type side struct {
	block, coefficient int
	component          vec.Levels // each level's
	sizes              []float64
}

// A trade's draw takes the cube of its directions, and it holds an amount for each at each level.
const mostDirections, mostAmounts = 150, 1 << 22

func findShifts(m *model, problem Problem) (s shifts) {
	walls := problem.Config.HasWalls()
	if !walls {
		s.precisions = problem.Config.Precisions()
	}
	columns := fixedColumns{rows: problem.Rows, order: m.pooled.Order()}
	trades := make([]trade, len(m.blocks))
	center := make([]float64, len(problem.Config.Prior.SD))
	copy(center[1:], problem.Config.Prior.Center)
	for j := range center {
		if walls && (j > 0 || columns.hasOffset()) { // only the intercept adds to the log hazard
			break
		}
		x := columns.at(j)
		for i, b := range m.blocks {
			trades[i].consider(b, j, x, center[j])
		}
	}
	for i, b := range m.blocks {
		s.work += b.levels*b.k*b.k + 1000*(b.k+len(b.pairs))
		if t, d := trades[i], len(trades[i].directions); d > 0 {
			t.block, t.gram = i, make([]float64, d*d)
			scatter(t.gram, t.amounts)
			s.trades, s.work = append(s.trades, t), s.work+d*(b.levels+d*d)+1000
		}
		for j, other := range m.blocks[:i] {
			for k, column := range b.columns {
				if l := slices.IndexFunc(other.columns, func(v []float64) bool { return slices.Equal(v, column) }); l >= 0 {
					found := newSwap(m, [2]side{{block: i, coefficient: k}, {block: j, coefficient: l}})
					s.swaps, s.work = append(s.swaps, found), s.work+8*(b.levels+other.levels)+50*found.components
				}
			}
		}
	}
	return s
}

// fixedColumns spells out one column of the design at a time, uncentred and in the order of evaluation.
type fixedColumns struct {
	rows          []*gevmodel.Rows
	order         []int
	given, picked []float64
}

func (f *fixedColumns) hasOffset() bool {
	return slices.ContainsFunc(f.rows, func(batch *gevmodel.Rows) bool { return batch.Offset != nil })
}

func (f *fixedColumns) at(j int) []float64 {
	f.picked, f.given = slices.Grow(f.picked[:0], len(f.order))[:len(f.order)], f.given[:0]
	if j == 0 {
		vec.Fill(f.picked, 1)
		return f.picked
	}
	for _, batch := range f.rows {
		level := j - len(batch.Columns)
		if level <= 0 {
			f.given = append(f.given, batch.Columns[j-1]...)
		}
		for _, factor := range batch.Factors {
			for i := 0; level > 0 && level < factor.Levels && i < batch.Len(); i++ {
				if f.given = append(f.given, 0); int(factor.Codes[i]) == level {
					f.given[len(f.given)-1] = factor.Value(i)
				}
			}
			level -= factor.Levels - 1
		}
	}
	for i, row := range f.order {
		f.picked[i] = f.given[row]
	}
	return f.picked
}

// consider adds a direction if, within each level, column x is a multiple of one of the block's. That is so of a
// column that is constant within levels, of a slope's own column, and of their product.
func (t *trade) consider(b *block, fixed int, x []float64, center float64) {
	if d := len(t.directions); d >= mostDirections || d > 0 && d*b.levels >= mostAmounts {
		return
	}
	for k, column := range b.columns {
		amounts := b.multiples(k, x)
		if amounts == nil {
			continue
		}
		lift := center // the model centres the column
		if column == nil {
			vec.Affine(amounts, amounts, 1, -center)
			lift = 0
		}
		t.directions = append(t.directions, direction{fixed, k, lift})
		t.amounts = vec.Columns{Rows: b.levels, Data: append(t.amounts.Data, amounts...)}
		return
	}
}

// multiples returns each level's ratio of x to a coefficient's column, or nil if there is none.
func (b *block) multiples(k int, x []float64) []float64 {
	const rounding = 1e-14
	ratios := make([]float64, b.levels)
	known := make([]bool, b.levels)
	for i, level := range b.level.Of() {
		z := b.value(k, i)
		if z != 0 && !known[level] {
			ratios[level], known[level] = x[i]/z, true
		}
		if !(math.Abs(ratios[level]*z-x[i]) <= rounding*math.Abs(x[i])) {
			return nil
		}
	}
	return ratios
}

func newSwap(m *model, sides [2]side) swap {
	a, b := m.blocks[sides[0].block], m.blocks[sides[1].block]
	parent := make([]int32, a.levels+b.levels) // a forest of a's levels and then b's
	for i := range parent {
		parent[i] = int32(i)
	}
	root := func(i int32) int32 {
		for ; parent[i] != i; i = parent[i] {
			parent[i] = parent[parent[i]]
		}
		return i
	}
	for i, level := range a.level.Of() {
		if a.value(sides[0].coefficient, i) != 0 {
			p, q := root(level), root(int32(a.levels)+b.level.Of()[i])
			parent[max(p, q)] = min(p, q)
		}
	}
	s, component := swap{sides: sides}, make([]int32, len(parent))
	for i := range int32(len(parent)) {
		if component[i] = component[root(i)]; parent[i] == i {
			component[i] = int32(s.components)
			s.components++
		}
	}
	s.sides[0].component, s.sides[1].component = vec.NewLevels(component[:a.levels], s.components), vec.NewLevels(component[a.levels:], s.components)
	for i := range s.sides {
		s.sides[i].sizes = make([]float64, s.components)
		for _, at := range s.sides[i].component.Of() {
			s.sides[i].sizes[at]++
		}
	}
	return s
}
