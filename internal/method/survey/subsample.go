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
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/round/priority"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// RowsPerOutcome is the usual size of the subsample. With 2,500 the scan over ξ chose the wrong mode two times in ten.
const RowsPerOutcome = 10_000

// Sampling asks for a subsample.
type Sampling struct {
	RowsPerOutcome int    `json:"rows_per_outcome"`
	Seed           uint64 `json:"seed"`
	// Floors, in a second try, are where each outcome's threshold starts.
	Floors map[string]float64 `json:"floors,omitempty"`
}

// Sample runs a round that draws a subsample, and once more if the splits' thinning left that short.
func Sample[V, R any](data round.Data, sampling Sampling, drawing func(Sampling) round.Round[V, R], strata func(R) Strata) (R, error) {
	found, err := round.Run(data, drawing(sampling))
	floors, again := map[string]float64{}, false
	for key, sample := range strata(found) {
		floor, short := sample.Short()
		floors[key], again = floor, again || short
	}
	if err != nil || !again {
		return found, err
	}
	sampling.Floors = floors
	return round.Run(data, drawing(sampling))
}

// Strata holds a sample for each value of the outcome.
type Strata map[string]*priority.Sample[*table.Block]

// sample returns nil for a third value, which will stop the run anyway.
func (s Strata) sample(key string, sampling Sampling) *priority.Sample[*table.Block] {
	if s[key] == nil && len(s) < 2 {
		s[key] = &priority.Sample[*table.Block]{Limit: sampling.RowsPerOutcome, Threshold: sampling.Floors[key]}
	}
	return s[key]
}

func (s Strata) offer(offers map[string]offer, sampling Sampling) {
	for key, o := range offers {
		if sample := s.sample(key, sampling); sample != nil {
			sample.Offer(o.block, o.Rows, o.Sizes, o.priorities)
		}
	}
}

func (s Strata) merge(next Strata, sampling Sampling) {
	for key, other := range next {
		if sample := s.sample(key, sampling); sample != nil {
			sample.Merge(other)
		}
	}
}

func (s Strata) trim() {
	for _, sample := range s {
		sample.Trim()
	}
}

// thin readies a split's samples for the shuffle.
func (s Strata) thin(split *round.Split, sampling Sampling) {
	if s.trim(); sampling.Floors == nil {
		for _, sample := range s {
			sample.Thin(split.Share)
		}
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

// draw branches on the split and the row within it, since on a cluster the first pass does not number rows across splits.
func (s Sampling) draw(split *round.Split, block *table.Block, strata map[string]*design.Stratum) map[string]offer {
	from, offers := seed.Seed(s.Seed).Branch(seed.Subsampling).Branch(split.Index), map[string]offer{}
	for key, stratum := range strata {
		priorities := make([]float64, len(stratum.Rows))
		for i, row := range stratum.Rows {
			priorities[i] = stratum.Sizes[i] / from.Branch(int(block.Number(row)-split.Before)).Uniform()
		}
		offers[key] = offer{stratum, block, priorities}
	}
	return offers
}

func (s Strata) encode(spec *design.Spec, raw *design.Sample) (*design.Subsample, error) {
	sub := &design.Subsample{Raw: raw, Own: &gevmodel.Rows{}}
	for _, key := range slices.Sorted(maps.Keys(s)) {
		for _, batch := range s[key].Batches {
			rows, err := spec.Chosen().Encode(batch.Rows)
			if err != nil {
				return nil, err
			}
			if rowset.Append(sub.Own, rows.Rows); rows.Events[0] > 0 {
				sub.EventThreshold = s[key].Threshold
			} else {
				sub.NonEventThreshold = s[key].Threshold
			}
		}
	}
	sub.Rows, sub.Whole = rowset.Inflated(sub.Own, sub.Chances(sub.Own)), sub.EventThreshold == 0 && sub.NonEventThreshold == 0
	return sub, nil
}
