package score

// This file averages the probability over a sample of rows, with one column changed.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/numeric/vec"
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

// weigh makes a sample stand for the population of which its table kept a share r of the non-events.
// Of a row's weight w, the part from its m non-events has variance m(1 − r)/r². That counts as would
// a further chance of 1 − m(1 − r)/(rw)² of being sampled, which is r for a single non-event.
func weigh(sample *design.Sample, drawnWith *design.Spec, kept float64) (weighted, error) {
	events, nonEvents, err := drawnWith.Counts(sample)
	if err != nil {
		return weighted{}, err
	}
	whole := weighted{block: drawnWith.Typed(sample.Block, drawnWith.Columns)}
	for i, inflation := range sample.Inflation {
		w := inPopulation([2]float64{nonEvent: nonEvents[i], event: events[i]}, kept)
		chance := max(1-nonEvents[i]/(kept*w)*(1-kept)/(kept*w), 0)
		whole.shares, whole.sampled = append(whole.shares, inflation*w), append(whole.sampled, chance/inflation)
	}
	floats.Scale(1/floats.Sum(whole.shares), whole.shares)
	return whole, nil
}

// thin draws a systematic sample from the rows in order of probability, with more of
// the probable ones, which carry most of any effect. A rough fit is enough to order them.
func (s *scenarios) thin(rough *Fit) error {
	rows, err := s.spec.EncodeFrom(s.whole.block, s.read)
	if err == nil && rows.Len() == 0 {
		err = notice.New(NoRows, "no row can be scored")
	}
	if err != nil {
		return err
	}
	p, shares := rough.forecaster().forecast(rows, false).event, table.Pick(s.whole.shares, rows.Used)
	mean, order, sizes := floats.Dot(p, shares), make([]int, len(p)), make([]float64, len(p))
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
	part := make([]float64, s.model.draws)
	s.model.each(rows, func(i int, row rowDraws) {
		p := row.Prob(true)
		vec.Affine(part, p, s.few.shares[i], 0)
		vec.Add(means.byDraw, means.byDraw, part)
		means.byRow[i] = s.model.mean(p)
	})
	return means
}

func (s *scenarios) at(column int, value table.Text) *averages {
	return s.average(column, table.Column{Codes: slices.Repeat([]uint16{1}, s.few.block.Rows), Texts: []table.Text{{}, value}})
}

// probability is the hedged estimate of a mean probability.
func (s *scenarios) probability(a *averages) Estimate {
	e, h := s.estimate(a), s.model.hedge
	return Estimate{h.of(event, e.Mean), h.of(event, max(e.Lower, 0)), h.of(event, min(e.Upper, 1))}
}

// change is the hedged estimate of a difference, divided by a step.
func (s *scenarios) change(after, before *averages, step float64) Estimate {
	e, h := s.estimate(after.minus(before, step)), s.model.hedge
	return Estimate{h.ofChange(e.Mean), h.ofChange(e.Lower), h.ofChange(e.Upper)}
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
