package score

// This file averages the probability over a sample of rows, with one column changed.

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/design"
	"github.com/gevreg/gevreg/internal/table"
	"github.com/gevreg/gevreg/internal/vec"
)

// scenarios averages probabilities over a sample.
type scenarios struct {
	Detail
	model *regression
	spec  *design.Spec
	read  []table.Request
	// whole is the sample, from which ranges come. few is the part of it that is averaged over.
	whole, few weighted
}

// weighted is rows, with shares that add up to 1.
type weighted struct {
	block  *table.Block
	shares []float64
	// sampled is each row's chance of being in the whole sample, and thinned its chance of then being among the few.
	sampled, thinned []float64
}

// thin draws a systematic sample from the rows in order of probability, with more of
// the probable ones, which carry most of any effect. A rough fit is enough to order them.
func (s *scenarios) thin(rough *Fit) error {
	rows, err := s.spec.EncodeFrom(s.whole.block, s.read)
	if err == nil && rows.Len() == 0 {
		err = errors.New("no row can be scored")
	}
	if err != nil {
		return err
	}
	p, shares := rough.forecaster().forecast(rows.Rows, false).event, table.Pick(s.whole.shares, rows.Used)
	mean, order, sizes := max(floats.Dot(p, shares), 1e-300), make([]int, len(p)), make([]float64, len(p))
	for i := range p {
		sizes[i] = shares[i] * (p[i] + mean)
	}
	floats.Argsort(p, order)
	var taken []int
	var weights, chances []float64
	step, reached := floats.Sum(sizes)/float64(s.Rows), 0.5
	for _, i := range order {
		chance := min(1, sizes[i]/step)
		if len(p) <= s.Rows {
			chance = 1
		}
		if reached += chance; reached >= 1 {
			reached, taken, weights = reached-1, append(taken, rows.Used[i]), append(weights, shares[i]/chance)
			chances = append(chances, chance)
		}
	}
	floats.Scale(1/floats.Sum(weights), weights)
	s.few = weighted{s.whole.block.Take(taken), weights, table.Pick(s.whole.sampled, taken), chances}
	return nil
}

// averages holds the two margins of a table of rows by draws.
type averages struct{ byDraw, byRow []float64 }

// minus returns a difference, divided by a step.
func (a *averages) minus(b *averages, step float64) *averages {
	d := &averages{make([]float64, len(a.byDraw)), make([]float64, len(a.byRow))}
	floats.Scale(1/step, floats.SubTo(d.byDraw, a.byDraw, b.byDraw))
	floats.Scale(1/step, floats.SubTo(d.byRow, a.byRow, b.byRow))
	return d
}

// average gives the probabilities with one column replaced. It is nil if some row cannot be encoded.
func (s *scenarios) average(column int, cells table.Column) *averages {
	block := *s.few.block
	block.Columns = slices.Clone(block.Columns)
	block.Columns[column] = cells
	rows, err := s.spec.EncodeFrom(&block, s.read)
	if err != nil || rows.Dropped > 0 {
		return nil
	}
	means := &averages{make([]float64, s.model.draws), make([]float64, rows.Len())}
	s.model.each(rows.Rows, func(i int, row *rowDraws) {
		p := row.probabilities(event)
		vec.Linear(row.b, p, s.few.shares[i:i+1], 0)
		vec.Add(means.byDraw, means.byDraw, row.b)
		means.byRow[i] = s.model.mean(p)
	})
	return means
}

func (s *scenarios) at(column int, value table.Text) *averages {
	return s.average(column, table.Column{Codes: slices.Repeat([]uint16{1}, s.few.block.Rows), Texts: []table.Text{{}, value}})
}

// estimate widens the posterior interval by the error of averaging over a sample, which on a
// tall table is the larger part. The variance of the first sampling is estimated as by Horvitz
// and Thompson, and that of the systematic thinning from successive differences.
func (s *scenarios) estimate(a *averages) Estimate {
	mean, variance, previous := s.model.mean(a.byDraw), 0.0, 0.0
	for i, v := range a.byRow {
		z, thinned := s.few.shares[i]*(v-mean), s.few.thinned[i]
		if variance += z * z * thinned * (1 - s.few.sampled[i]); i > 0 {
			variance += (z - previous) * (z - previous) / 2 * (1 - thinned)
		}
		previous = z
	}
	lower, upper := newInterval(len(a.byDraw)).of(a.byDraw, mean)
	margin := 1.96 * math.Sqrt(variance)
	return Estimate{mean, mean - math.Hypot(mean-lower, margin), mean + math.Hypot(upper-mean, margin)}
}
