package gevmodel

// This file lays rows out for the vector kernels.

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// tileRows keeps a tile's working arrays in the first-level cache. It is a
// multiple of every kernel's stride, and no power of two, so columns do not share cache sets.
const tileRows = 480

// tile holds rows of one outcome, so that one kernel serves them all. A row with
// both outcomes is in two tiles.
type tile struct {
	event       bool
	source      []int     // each row's place among all the rows given to New
	weight      []float64 // times the exposure, where that only multiplies: ln (1 − p)^E = E ln(1 − p)
	logExposure []float64 // nil without exposure, or if it is in weight
	x           []float64 // centred numeric columns, then the offset, one after another
	factors     []tileFactor
}

type tileFactor struct {
	slots  []uint16 // index in θ of each row's slope; a baseline points at a spare zero past its end
	values []float64
}

func (t *tile) rows() int { return len(t.weight) }

func (t *tile) column(j int) []float64 { return t.x[j*t.rows():][:t.rows()] }

// tileSpace holds the sources and the numeric columns of all a model's tiles.
type tileSpace struct {
	source []int
	x      []float64
}

var spareSpace = sync.Pool{New: func() any { return new(tileSpace) }}

func (m *Model) reserveTiles(batches []*Rows) {
	rows := 0
	for _, batch := range batches {
		for _, counts := range [][]float64{batch.Events, batch.NonEvents} {
			rows += floats.Count(func(count float64) bool { return count > 0 }, counts)
		}
	}
	m.space = spareSpace.Get().(*tileSpace)
	m.space.source, m.space.x = slices.Grow(m.space.source[:0], rows), slices.Grow(m.space.x[:0], rows*m.denseColumns())
}

// carve returns the next n elements of reserved space.
func carve[T any](space *[]T, n int) []T {
	used := len(*space)
	*space = (*space)[:used+n]
	return (*space)[used : used+n : used+n]
}

// addTiles appends the tiles of one outcome. A batch's first row is row number first.
func (m *Model) addTiles(batch *Rows, first int, event bool) {
	counts := batch.NonEvents
	if event {
		counts = batch.Events
	}
	picked := make([]int, 0, tileRows)
	for i, count := range counts {
		if count > 0 && (batch.Exposure == nil || batch.Exposure[i] > 0) {
			picked = append(picked, i)
		}
		if len(picked) == tileRows || len(picked) > 0 && i == len(counts)-1 {
			m.tiles = append(m.tiles, m.newTile(batch, picked, counts, first, event))
			picked = picked[:0]
		}
	}
}

func (m *Model) newTile(batch *Rows, picked []int, counts []float64, first int, event bool) tile {
	n := len(picked)
	var runs []int // where stretches of consecutive rows end
	for k := 1; k <= n; k++ {
		if k == n || picked[k] != picked[k-1]+1 {
			runs = append(runs, k)
		}
	}
	pick := func(dst, from []float64, center float64) []float64 {
		if len(runs) > n/8 {
			for k, i := range picked {
				dst[k] = from[i] - center
			}
			return dst
		}
		start := 0
		for _, end := range runs {
			vec.Linear(dst[start:end], from[picked[start]:], ones[:1], -center)
			start = end
		}
		return dst
	}
	t := tile{event: event, source: carve(&m.space.source, n), weight: ones[:n], x: carve(&m.space.x, n*m.denseColumns())}
	exposureMultiplies := !event && m.oddsShift == 0
	if batch.Exposure != nil && exposureMultiplies || slices.ContainsFunc(picked, func(i int) bool { return counts[i] != 1 }) {
		t.weight = pick(make([]float64, n), counts, 0)
	}
	for k, i := range picked {
		t.source[k] = first + i
	}
	for j, values := range batch.Columns {
		pick(t.column(j), values, m.center[j])
	}
	if m.hasOffset {
		pick(t.column(m.columns), batch.Offset, 0)
	}
	if batch.Exposure != nil {
		exposure := pick(make([]float64, n), batch.Exposure, 0)
		if !exposureMultiplies {
			for k, e := range exposure {
				exposure[k] = math.Log(e)
			}
			t.logExposure = exposure
		} else {
			vec.Mul(t.weight, t.weight, exposure)
		}
	}
	before := m.columns // level k of a factor is θ[before + k]
	for _, f := range batch.Factors {
		coded := tileFactor{slots: make([]uint16, n)}
		for k, i := range picked {
			coded.slots[k] = uint16(before) + f.Codes[i]
			if f.Codes[i] == 0 {
				coded.slots[k] = uint16(m.dim)
			}
		}
		if f.Values != nil {
			coded.values = pick(make([]float64, n), f.Values, 0)
		}
		t.factors = append(t.factors, coded)
		before += f.Levels - 1
	}
	return t
}

// point is θ, arranged for tiles.
type point struct {
	intercept float64   // with the factors' centring, and any etaShift, folded in
	dense     []float64 // the numeric slopes, then 1 for the offset
	padded    []float64 // θ and the spare zero
	xi        float64
}

func (m *Model) point(theta []float64) *point {
	p := &point{intercept: theta[0] + m.etaShift, padded: append(theta[:m.dim:m.dim], 0), xi: m.Shape(theta)}
	p.dense = theta[1 : 1+m.columns : 1+m.columns]
	if m.hasOffset {
		p.dense = append(p.dense, 1)
	}
	p.intercept -= vec.Dot(m.center[m.columns:], theta[1+m.columns:])
	return p
}

// predict sets eta to the linear predictor.
func (t *tile) predict(eta []float64, p *point) {
	vec.Linear(eta, t.x, p.dense, p.intercept)
	t.addFactors(eta, p.padded)
}

func (t *tile) addFactors(eta, slopes []float64) {
	for _, f := range t.factors {
		eta := eta[:len(f.slots)]
		if f.values == nil {
			for i, slot := range f.slots {
				eta[i] += slopes[slot]
			}
			continue
		}
		for i, slot := range f.slots {
			eta[i] += slopes[slot] * f.values[i]
		}
	}
}

// ones are unit weights, which tiles share so that they stay in the cache.
var ones = func() (v [tileRows]float64) {
	for i := range v {
		v[i] = 1
	}
	return v
}()

// project adds X'r to sum, which is laid out as θ and the spare slot. X has the
// intercept, the given number of numeric columns, and the factors, uncentred.
func (t *tile) project(sum, r []float64, columns int) {
	sum[0] += vec.Dot(r, ones[:])
	for j := range columns {
		sum[1+j] += vec.Dot(r, t.column(j))
	}
	for _, f := range t.factors {
		r := r[:len(f.slots)]
		if f.values == nil {
			for i, slot := range f.slots {
				sum[slot] += r[i]
			}
			continue
		}
		for i, slot := range f.slots {
			sum[slot] += r[i] * f.values[i]
		}
	}
}
