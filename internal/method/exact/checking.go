package exact

// This file holds the check round: the log-likelihood of some draws on all the rows.

import (
	"iter"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Checking is the round's plan.
type Checking struct {
	Model  *design.Model `json:"model"`
	Thetas [][]float64   `json:"thetas"`
	// SlopeAt, unless it is nil, is a φ about Anchor at which the gradient is wanted too.
	SlopeAt []float64       `json:"slope_at"`
	Anchor  gevmodel.Anchor `json:"anchor"`
}

// Info names the round.
func (c Checking) Info() round.Info { return round.Info{Name: "check", Columns: c.Model.Spec.Columns} }

// Map emits the split's log-likelihood at each θ, and then the gradient.
func (c Checking) Map(split *round.Split, emit func(int, record.Floats)) error {
	total, config := make([]float64, len(c.Thetas)+len(c.SlopeAt)), c.Model.ConfigIn(parallel.Env{Workers: 1}) // the blocks run side by side
	err := round.Skim(split, func(block *table.Block) ([]float64, error) {
		rows, err := c.Model.Spec.Encode(block)
		if err != nil {
			return nil, err
		}
		model, err := gevmodel.New(config, rows.Rows)
		if err != nil {
			return nil, err
		}
		defer model.Release()
		slope := make([]float64, len(c.SlopeAt))
		if c.SlopeAt != nil && math.IsInf(model.At(c.Anchor).LogLikelihood(c.SlopeAt, slope, nil), -1) {
			vec.Fill(slope, math.Inf(-1))
		}
		return append(model.LogLikelihoods(c.Thetas), slope...), nil
	}, func(values []float64) error {
		floats.Add(total, values)
		return nil
	})
	if err == nil {
		emit(split.Index, total)
	}
	return err
}

// Reduce adds the splits up.
func (c Checking) Reduce(records iter.Seq2[record.Record[record.Floats], error]) (record.Floats, error) {
	total := make([]float64, len(c.Thetas)+len(c.SlopeAt))
	return total, round.Each(records, func(values record.Floats) error {
		floats.Add(total, values)
		return nil
	})
}
