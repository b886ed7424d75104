package survey

// This file holds the subsample that rides on the profile. Its rows are raw, since
// the spec that encodes them is not complete until the profile ends.

import (
	"maps"
	"slices"

	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/rowset"
	"github.com/gevreg/gevreg/internal/round/priority"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// RowsPerOutcome is the usual size of the subsample. With 2,500 the scan over ξ chose the wrong mode two times in ten.
const RowsPerOutcome = 10_000

// Sampling asks for a subsample.
type Sampling struct {
	RowsPerOutcome int    `json:"rows_per_outcome"`
	Seed           uint64 `json:"seed"`
}

// Strata holds a sample for each value of the outcome.
type Strata map[string]*priority.Sample[*table.Block]

// sample returns nil for a third value, which will stop the run anyway.
func (s Strata) sample(key string, sampling Sampling) *priority.Sample[*table.Block] {
	if s[key] == nil && len(s) < 2 {
		s[key] = &priority.Sample[*table.Block]{Limit: sampling.RowsPerOutcome}
	}
	return s[key]
}

func (s Strata) trim() {
	for _, sample := range s {
		sample.Trim()
	}
}

// Joined returns all the sampled rows as one block, or nil if there are none.
func (s Strata) Joined() *design.Sample {
	var blocks []*table.Block
	var inflation []float64
	for _, key := range slices.Sorted(maps.Keys(s)) {
		for _, batch := range s[key].Batches {
			blocks = append(blocks, batch.Rows)
			for _, size := range batch.Sizes {
				inflation = append(inflation, 1/priority.Chance(size, s[key].Threshold))
			}
		}
	}
	if blocks == nil {
		return nil
	}
	return design.Join(blocks, inflation)
}

type offer struct {
	*design.Stratum
	block      *table.Block
	priorities []float64
}

// draw branches on the split as well as the row, since on a cluster rows are not
// yet numbered across splits.
func (s Sampling) draw(split int, block *table.Block, strata map[string]*design.Stratum) map[string]offer {
	from, offers := seed.Seed(s.Seed).Branch(seed.Subsampling).Branch(split), map[string]offer{}
	for key, stratum := range strata {
		priorities := make([]float64, len(stratum.Rows))
		for i, row := range stratum.Rows {
			priorities[i] = stratum.Sizes[i] / from.Branch(int(block.Number(row))).Uniform()
		}
		offers[key] = offer{stratum, block, priorities}
	}
	return offers
}

// Subsample is rows drawn from each outcome, in proportion to their counts.
type Subsample struct {
	Rows *gevmodel.Rows // with their own counts, not yet weighted
	// The samples' thresholds, which are 0 where every row was taken.
	eventThreshold, nonEventThreshold float64
}

func (s Strata) encode(spec *design.Spec) (*Subsample, error) {
	sub := &Subsample{Rows: &gevmodel.Rows{}}
	for _, key := range slices.Sorted(maps.Keys(s)) {
		for _, batch := range s[key].Batches {
			rows, err := spec.Chosen().Encode(batch.Rows)
			if err != nil {
				return nil, err
			}
			if rowset.Append(sub.Rows, rows.Rows); rows.Events[0] > 0 {
				sub.eventThreshold = s[key].Threshold
			} else {
				sub.nonEventThreshold = s[key].Threshold
			}
		}
	}
	return sub, nil
}

// Whole reports whether the subsample is the whole table.
func (s *Subsample) Whole() bool { return s.eventThreshold == 0 && s.nonEventThreshold == 0 }

// Chances returns the probability with which each of any rows of the table is in the subsample.
func (s *Subsample) Chances(rows *gevmodel.Rows) []float64 {
	chances := make([]float64, rows.Len())
	for i, events := range rows.Events {
		threshold := s.nonEventThreshold
		if events > 0 {
			threshold = s.eventThreshold
		}
		chances[i] = priority.Chance(events+rows.NonEvents[i], threshold)
	}
	return chances
}

// Weighted returns rows that stand for the whole table.
func (s *Subsample) Weighted() *gevmodel.Rows { return rowset.Inflated(s.Rows, s.Chances(s.Rows)) }

// Noise is the variance of an estimate from the Weighted rows, as a multiple of what their likelihood claims.
func (s *Subsample) Noise() float64 { return rowset.Noise(s.Rows, s.Chances(s.Rows)) }
