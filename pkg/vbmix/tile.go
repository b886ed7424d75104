package vbmix

// This file passes over the rows, a cache-sized tile at a time.

import (
	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// Sums are added up stretch by stretch, in order, so they do not depend on the number of workers.
const (
	tileRows    = 256
	stretchRows = 32 * tileRows
)

// tile is some consecutive rows, and room to work on them.
type tile struct {
	first                 int
	x                     vec.Columns // a column of ones, then the predictors
	signs, counts, offset []float64   // y = ±1; offset may be nil

	weighted            vec.Columns // shaped like x
	members, curvatures vec.Columns // a column for each component
	scratch             vec.Columns
}

const scratchColumns = 4

func (t *tile) load(p *problem, first, n int) {
	t.first = first
	t.x.Resize(n, p.d)
	t.weighted.Resize(n, p.d)
	t.members.Resize(n, p.Components)
	t.curvatures.Resize(n, p.Components)
	t.scratch.Resize(n, scratchColumns+1)
	vec.Fill(t.x.At(0), 1)
	for j, column := range p.data.Columns {
		copy(t.x.At(1+j), column[first:])
	}
	t.signs, t.counts = t.scratch.At(scratchColumns), t.x.At(0)
	for i, event := range p.data.Events[first:][:n] {
		bit := 0 // an integer, so that the compiler needs no branch
		if event {
			bit = 1
		}
		t.signs[i] = float64(2*bit - 1)
	}
	if p.data.Counts != nil {
		t.counts = p.data.Counts[first:][:n]
	}
	if p.data.Offset != nil {
		t.offset = p.data.Offset[first:][:n]
	}
}

// sum returns Σ countᵢ vᵢ.
func (t *tile) sum(v []float64) float64 { return vec.Dot(t.counts, v) }

// margins sets dst to y(w'x + offset).
func (t *tile) margins(dst, w []float64) {
	vec.Linear(dst, t.x.Data, w, 0)
	if t.offset != nil {
		vec.Add(dst, dst, t.offset)
	}
	vec.Mul(dst, dst, t.signs)
}

// addGram adds the upper triangle of Σ wᵢxᵢxᵢ' to sums.
func (t *tile) addGram(sums, w []float64) {
	vec.ScaleRows(t.weighted, t.x, w)
	vec.AddGram(sums, t.weighted, t.x)
}

// sweep shows every tile to work, which adds to sums of the given size.
func (p *problem) sweep(size int, work func(t *tile, sums []float64)) []float64 {
	n, total := len(p.data.Events), make([]float64, size)
	stretch := func(first int) ([]float64, error) {
		t, sums := <-p.idle, make([]float64, size)
		for at := first; at < min(first+stretchRows, n); at += tileRows {
			t.load(p, at, min(tileRows, n-at))
			work(t, sums)
		}
		p.idle <- t
		return sums, nil
	}
	var firsts []int
	for first := 0; first < n; first += stretchRows {
		firsts = append(firsts, first)
	}
	for sums := range parallel.Map(p.Workers, parallel.Each(firsts), stretch) { // stretch never fails
		floats.Add(total, sums)
	}
	return total
}
