package design

// This file holds samples of a table, raw and encoded.

import (
	"slices"

	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/rowset"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Sample is some of the rows that a spec uses, as one block.
type Sample struct {
	Block *table.Block
	// Inflation is how many rows of the table each stands for.
	Inflation []float64
}

// Subsample is rows drawn from each outcome, in proportion to their counts.
type Subsample struct {
	Raw *Sample
	// Own has the encoded rows with their own counts, and Rows has them weighted to stand for the table.
	Own, Rows *gevmodel.Rows
	// Whole says that they are all of it.
	Whole bool
	// A row whose count reaches its outcome's threshold is sure to be drawn.
	EventThreshold, NonEventThreshold float64
}

// Chances returns the probability with which each of any rows of the table is in the subsample.
func (s *Subsample) Chances(rows *gevmodel.Rows) []float64 {
	chances := slices.Repeat([]float64{1}, rows.Len())
	for i, events := range rows.Events {
		threshold := s.NonEventThreshold
		if events > 0 {
			threshold = s.EventThreshold
		}
		if size := events + rows.NonEvents[i]; size < threshold {
			chances[i] = size / threshold
		}
	}
	return chances
}

// Noise is the variance of an estimate from the weighted Rows, as a multiple of what their likelihood claims.
func (s *Subsample) Noise() float64 { return rowset.Noise(s.Own, s.Chances(s.Own)) }

// readSample also weighs the rows.
func (s *Spec) readSample(sample *Sample) (*cells, error) {
	c, err := s.read(sample.Block)
	c.inflation, c.rowWeights = sample.Inflation, make([]float64, len(sample.Inflation))
	for row, inflation := range sample.Inflation {
		c.rowWeights[row] = inflation * c.copies(row)
	}
	return c, err
}

// Counts returns each row's own events and non-events, for a sample that was drawn with this spec.
func (s *Spec) Counts(sample *Sample) (events, nonEvents []float64, err error) {
	c, err := s.read(sample.Block)
	if err != nil {
		return nil, nil, err
	}
	events, nonEvents = c.counts()
	return events, nonEvents, c.failure
}

// Join makes a sample of some blocks, which must have fewer than 65,536 rows in all.
func Join(blocks []*table.Block, inflation []float64) *Sample {
	joined := &table.Block{Rows: len(inflation), Runs: blocks[0].Runs[:1], Columns: make([]table.Column, len(blocks[0].Columns))}
	for i := range joined.Columns {
		to, codes := &joined.Columns[i], map[string]uint16{"": 0}
		if slices.ContainsFunc(blocks, func(b *table.Block) bool { return b.Columns[i].Codes != nil }) {
			to.Codes, to.Texts = make([]uint16, 0, joined.Rows), []table.Text{{}}
		} else {
			to.Numbers = make([]float64, 0, joined.Rows)
		}
		for _, block := range blocks {
			from := &block.Columns[i]
			if to.Missing += from.Missing; to.Codes == nil {
				to.Numbers = append(to.Numbers, from.Numbers...)
				continue
			}
			from = from.AsCodes()
			renumbered := make([]uint16, len(from.Texts))
			for code, text := range from.Texts {
				if _, seen := codes[text.Text]; !seen {
					codes[text.Text], to.Texts = uint16(len(to.Texts)), append(to.Texts, text)
				}
				renumbered[code] = codes[text.Text]
			}
			for _, code := range from.Codes {
				to.Codes = append(to.Codes, renumbered[code])
			}
		}
	}
	return &Sample{joined, inflation}
}
