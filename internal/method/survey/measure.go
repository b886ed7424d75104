package survey

// This file holds the round that measures the design's columns, for when no other round can.

import (
	"iter"

	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Measure is the round that finds the moments of the design's columns.
type Measure struct {
	Spec *design.Spec `json:"spec"`
}

// Info names the round.
func (m Measure) Info() round.Info { return round.Info{Name: "measure", Columns: m.Spec.Columns} }

// Map emits the split's moments.
func (m Measure) Map(split *round.Split, emit func(int, design.Moments)) error {
	return m.MapWith(split, emit, func(*table.Block, design.Encoded) {})
}

// MapWith lets another round ride along: it shows each block to visit, in any order and concurrently.
func (m Measure) MapWith(split *round.Split, emit func(int, design.Moments), visit func(*table.Block, design.Encoded)) error {
	var total design.Moments
	err := round.Fold(split, func(block *table.Block) (design.Moments, error) {
		rows, err := m.Spec.Encode(block)
		if err != nil {
			return design.Moments{}, err
		}
		visit(block, rows)
		moments := design.Measure(rows.Rows)
		moments.Dropped = int64(rows.Dropped)
		return moments, nil
	}, func(next design.Moments) error {
		total.Merge(next)
		return nil
	})
	emit(split.Index, total)
	return err
}

// Reduce merges the moments.
func (Measure) Reduce(records iter.Seq2[record.Record[design.Moments], error]) (total design.Moments, err error) {
	err = round.Each(records, func(next design.Moments) error {
		total.Merge(next)
		return nil
	})
	return total, err
}

// Measured makes a pass, and returns the model with the moments of all the rows.
func Measured(data round.Data, model *design.Model) (*design.Model, error) {
	moments, err := round.Run(data, Measure{model.Spec})
	if err != nil {
		return nil, err
	}
	return model.Measured(moments)
}

// Collect is Measured for data in this process, and returns all the rows too.
func Collect(data round.Data, model *design.Model) (batches []*gevmodel.Rows, measured *design.Model, err error) {
	blocks, err := round.Collect(data, model.Spec.Columns, model.Spec.Encode)
	if err != nil {
		return nil, nil, err
	}
	var moments design.Moments
	for _, block := range blocks {
		batches = append(batches, block.Rows)
		moments.Merge(design.Measure(block.Rows))
	}
	measured, err = model.Measured(moments)
	return batches, measured, err
}
