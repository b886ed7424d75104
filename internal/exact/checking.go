package exact

// This file holds the check round: the log-likelihood of some draws on all the rows.

import (
	"iter"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/design"
	"github.com/gevreg/gevreg/internal/record"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/table"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Checking is the round's plan.
type Checking struct {
	Model  *design.Model `json:"model"`
	Thetas [][]float64   `json:"thetas"`
}

// Info names the round.
func (c Checking) Info() round.Info { return round.Info{Name: "check", Columns: c.Model.Spec.Columns} }

// Map emits the split's log-likelihood at each θ.
func (c Checking) Map(split *round.Split, emit func(int, record.Floats)) error {
	total, config := make([]float64, len(c.Thetas)), c.Model.Config()
	err := round.Fold(split, func(block *table.Block) ([]float64, error) {
		rows, err := c.Model.Spec.Encode(block)
		if err != nil {
			return nil, err
		}
		model, err := gevmodel.New(config, rows.Rows)
		if err != nil {
			return nil, err
		}
		return model.LogLikelihoods(c.Thetas), nil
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
	total := make([]float64, len(c.Thetas))
	return total, round.Each(records, func(values record.Floats) error {
		floats.Add(total, values)
		return nil
	})
}
