package multilevel

// This file lays a problem out for the chains, which share it.

import (
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/model/rowset"
	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// model places all the parameters in one vector: φ, then each block's spread, then each block's effects.
// The first two parts are the globals.
type model struct {
	config gevmodel.Config
	pooled gevmodel.Pooled
	start  []float64 // φ at the mode without effects
	blocks []*block
	terms  []termPlace
	shifts shifts

	distinct, rows      int // before and after the two outcomes of a row are parted
	fixed, globals, dim int
}

// block is the terms that share their levels. Those of different terms are uncorrelated, but the data
// can tie them together, as they do the intercept and the slope of a column far from 0.
type block struct {
	levels, k int
	level     vec.Levels  // in the order of evaluation
	columns   [][]float64 // likewise; nil for an intercept
	scales    []float64
	warps     []warp // see chart, which also sets the next two
	intercept int
	typical   []float64
	pairs     []pair
	// spreadAt is the place of the k sds and the pairs, and effectsAt that of one coefficient's effects after another.
	spreadAt, effectsAt int
}

// termPlace says that a term's coefficients are k of a block's, from first on.
type termPlace struct{ block, first, k int }

func (b *block) spread(v []float64) []float64 { return v[b.spreadAt:][:b.k+len(b.pairs)] }

func (b *block) effects(v []float64) vec.Columns {
	return vec.Columns{Rows: b.levels, Data: v[b.effectsAt:][:b.k*b.levels]}
}

func newModel(problem Problem, env parallel.Env) (*model, error) {
	config := problem.Config
	config.Workers, config.Context = env.Workers, env.Context
	if _, err := gevmodel.New(config); err != nil {
		return nil, err
	}
	problem = problem.merged()
	fixed, err := gevmodel.New(config, problem.Rows...)
	if err != nil {
		return nil, err
	}
	m := &model{config: config, distinct: problem.rows(), fixed: fixed.Dim()}
	if m.pooled, m.start, err = fixed.Pooled(); err != nil {
		return nil, err
	}
	m.rows = len(m.pooled.Order())
	m.addBlocks(problem.Terms)
	m.shifts = findShifts(m, problem)
	return m, nil
}

func (m *model) addBlocks(terms []Term) {
	var given [][]int32
	for _, term := range terms {
		at := slices.IndexFunc(given, func(level []int32) bool { return slices.Equal(level, term.Level) })
		if at < 0 || m.blocks[at].levels != term.Levels {
			at, given = len(given), append(given, term.Level)
			m.blocks = append(m.blocks, &block{levels: term.Levels, level: vec.NewLevels(pick(term.Level, m.pooled.Order()), term.Levels)})
		}
		b := m.blocks[at]
		m.terms = append(m.terms, termPlace{at, b.k, len(term.Coefficients)})
		b.pairs = append(b.pairs, pairsOf(b.k, len(term.Coefficients))...)
		for _, c := range term.Coefficients {
			b.k, b.columns, b.scales = b.k+1, append(b.columns, pick(c.Values, m.pooled.Order())), append(b.scales, c.Scale)
		}
	}
	m.globals = m.fixed
	for _, b := range m.blocks {
		b.spreadAt, m.globals = m.globals, m.globals+b.k+len(b.pairs)
	}
	m.dim = m.globals
	for _, b := range m.blocks {
		b.effectsAt, m.dim = m.dim, m.dim+b.k*b.levels
	}
}

func pick[T int32 | float64](values []T, rows []int) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}

// merged returns the problem with each distinct row once, if that saves a fifth of a short table or three quarters of a long one.
func (p Problem) merged() Problem {
	n := p.rows()
	tally, first := rowset.NewTally(min(n*4/5, max(1<<17, n/4))), 0
	for _, batch := range p.Rows {
		if batch.Len() == 0 {
			continue
		}
		wide := *batch // the terms ride along as columns
		wide.Columns = slices.Clone(batch.Columns)
		for _, term := range p.Terms {
			level := make([]float64, batch.Len())
			for i := range level {
				level[i] = float64(term.Level[first+i])
			}
			wide.Columns = append(wide.Columns, level)
			for _, c := range term.Coefficients {
				if c.Values != nil {
					wide.Columns = append(wide.Columns, c.Values[first:][:batch.Len()])
				}
			}
		}
		if tally.Add(&wide); tally.Rows() == nil {
			return p
		}
		first += batch.Len()
	}
	rows, terms := tally.Rows(), slices.Clone(p.Terms)
	last := func() (column []float64) {
		rows.Columns, column = rows.Columns[:len(rows.Columns)-1], rows.Columns[len(rows.Columns)-1]
		return column
	}
	for t := len(terms) - 1; t >= 0; t-- {
		term := &terms[t]
		term.Coefficients, term.Level = slices.Clone(term.Coefficients), make([]int32, rows.Len())
		for k, c := range slices.Backward(term.Coefficients) {
			if c.Values != nil {
				term.Coefficients[k].Values = last()
			}
		}
		for i, level := range last() {
			term.Level[i] = int32(level)
		}
	}
	return Problem{p.Config, []*gevmodel.Rows{rows}, terms}
}

// traffic carries effects to the rows, and sums by level back. Both vectors are laid out as the parameters are.
type traffic struct {
	blocks        []*block
	effects, sums []float64
	scratch       []float64
}

func (t *traffic) room(n int) []float64 {
	t.scratch = slices.Grow(t.scratch[:0], n)
	return t.scratch[:n]
}

// Add implements gevmodel.Effects.
func (t *traffic) Add(dst []float64, first int) {
	for _, b := range t.blocks {
		for k, column := range b.columns {
			if column == nil {
				b.level.AddGathered(dst, b.effects(t.effects).At(k), first)
				continue
			}
			gathered := t.room(len(dst))
			clear(gathered)
			b.level.AddGathered(gathered, b.effects(t.effects).At(k), first)
			vec.AddProduct(dst, gathered, column[first:])
		}
	}
}

// Collect implements gevmodel.Effects.
func (t *traffic) Collect(slopes []float64, first int) {
	for _, b := range t.blocks {
		for k, column := range b.columns {
			r := slopes
			if column != nil {
				r = t.room(len(slopes))
				vec.Mul(r, slopes, column[first:])
			}
			b.level.AddScattered(b.effects(t.sums).At(k), r, first)
		}
	}
}

// value is what a coefficient multiplies in a row.
func (b *block) value(k, row int) float64 {
	if b.columns[k] == nil {
		return 1
	}
	return b.columns[k][row]
}

// firstSD is where a coefficient's sd starts: a moderate effect on a typical row, unless its prior is tighter.
func (b *block) firstSD(k int) float64 {
	const moderate = 0.7
	size := 1.0
	if column := b.columns[k]; len(column) > 0 {
		size = math.Sqrt(vec.Dot(column, column) / float64(len(column)))
	}
	return min(moderate/size, b.scales[k])
}
