package survey

// This file holds the round that only draws a subsample, for a spec that is complete.

import (
	"iter"

	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/stray"
	"github.com/gevreg/gevreg/internal/round"
)

// Drawing is the round that samples each outcome's rows, and checks that all can be encoded.
type Drawing struct {
	Spec     *design.Spec `json:"spec"`
	Sampling Sampling     `json:"sampling"`
	// Only, unless it is nil, keeps to the rows with a stray value, and takes each value about equally often.
	Only []stray.Column `json:"only,omitempty"`
}

// Info names the round.
func (d Drawing) Info() round.Info {
	return round.Info{Name: "draw", Columns: d.Spec.Columns, Numbered: d.Spec.Holdout != nil, Once: d.Only == nil}
}

// Map emits the split's sample.
func (d Drawing) Map(split *round.Split, emit func(int, Strata)) error {
	total := Strata{}
	err := round.Skim(split, func(block *table.Block) (map[string]offer, error) {
		rows, err := d.Spec.Encode(block)
		if err != nil {
			return nil, err
		}
		events, others := &design.Stratum{}, &design.Stratum{}
		strayCells := d.Spec.StrayCells(block, d.Only...)
		for i, row := range rows.Used {
			stratum, size := others, rows.Events[i]+rows.NonEvents[i]
			if d.Only != nil && strayCells[row] == 0 {
				continue
			}
			if rows.Events[i] > 0 {
				stratum = events
			}
			stratum.Rows, stratum.Sizes = append(stratum.Rows, row), append(stratum.Sizes, size/float64(max(strayCells[row], 1)))
		}
		return d.Sampling.draw(split, block, map[string]*design.Stratum{"events": events, "others": others}), nil
	}, func(offers map[string]offer) error {
		total.offer(offers, d.Sampling)
		return nil
	})
	total.thin(split, d.Sampling)
	emit(split.Index, total)
	return err
}

// Reduce merges the samples.
func (d Drawing) Reduce(records iter.Seq2[record.Record[Strata], error]) (Strata, error) {
	total := Strata{}
	err := round.Each(records, func(next Strata) error {
		total.merge(next, d.Sampling)
		return nil
	})
	total.trim()
	return total, err
}

func (d Drawing) run(data round.Data) (Strata, error) {
	return Sample(data, d.Sampling, func(s Sampling) round.Round[Strata, Strata] { return Drawing{d.Spec, s, d.Only} }, func(found Strata) Strata { return found })
}

// Draw returns nil if no row can be used.
func Draw(data round.Data, spec *design.Spec, sampling Sampling) (*design.Sample, error) {
	strata, err := Drawing{Spec: spec, Sampling: sampling}.run(data)
	if err != nil {
		return nil, err
	}
	return strata.Joined(), nil
}
