package design

// This file holds a sample of raw rows.

import (
	"slices"

	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Sample is some of the rows that a spec uses, as one block.
type Sample struct {
	Block *table.Block
	// Inflation is how many rows of the table each stands for.
	Inflation []float64
}

// Subsample is a sample in both its forms.
type Subsample struct {
	Raw *Sample // nil for a mixture
	// Rows are encoded, and weighted to stand for the table. Whole says that they are all of it.
	Rows  *gevmodel.Rows
	Whole bool
}

// weights counts the observations that each row stands for.
func (s *Sample) weights(c *cells) []float64 {
	weights := slices.Clone(s.Inflation)
	for row := range weights {
		weights[row] *= c.copies(row)
	}
	return weights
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
