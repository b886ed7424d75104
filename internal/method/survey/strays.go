package survey

// This file fits the subsample with and without each column's stray values.

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/rowset"
	"github.com/gevreg/gevreg/internal/model/stray"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// strayRows, of each outcome, is the size of the sample of rows that hold a stray value.
const strayRows = 2000

// judgeStrays makes a pass, unless the subsample is the whole table, since a single row can decide a slope.
func (s *Survey) judgeStrays(data round.Data, sampling Sampling) error {
	s.Strays = slices.DeleteFunc(s.Strays, func(c stray.Column) bool {
		unjudged := s.Model.Spec.CoefficientsOf(c) == nil
		if unjudged && slices.ContainsFunc(c.Values, func(v stray.Value) bool { return v.Cells > 1 && stray.IsCode(v.Value) }) {
			s.Warn(c.Notice(", and the formula takes that for a real value."))
		}
		return unjudged
	})
	if len(s.Strays) == 0 {
		return nil
	}
	spec, sample := s.Model.Spec, s.Subsample.Raw
	if !s.Subsample.Whole {
		drawn, err := Drawing{spec, Sampling{RowsPerOutcome: strayRows, Seed: sampling.Seed}, s.Strays}.run(data)
		if err != nil {
			return err
		}
		sample = drawn.Joined()
		if ordinary := s.without(s.Subsample.Raw, s.Strays...); ordinary != nil {
			sample = design.Join([]*table.Block{ordinary.Block, sample.Block}, slices.Concat(ordinary.Inflation, sample.Inflation))
		}
	}
	rows, err := s.weighted(sample)
	if err != nil {
		return err
	}
	_, with, err := QuickFit(s.Model.ConfigIn(s.env), rows)
	if err != nil {
		return err
	}
	for _, column := range s.Strays {
		estimates, err := s.compare(with, s.without(sample, column), column)
		if err != nil {
			return err
		}
		kind, found := column.Judge(estimates)
		if s.Add(kind, found); kind == notice.Failure {
			s.WithStrays = rows
		}
	}
	return nil
}

// without returns nil if every row has a stray value.
func (s *Survey) without(sample *design.Sample, columns ...stray.Column) *design.Sample {
	var kept []int
	for row, cells := range s.Model.Spec.StrayCells(sample.Block, columns...) {
		if cells == 0 {
			kept = append(kept, row)
		}
	}
	if kept == nil {
		return nil
	}
	return &design.Sample{Block: sample.Block.Take(kept), Inflation: table.Pick(sample.Inflation, kept)}
}

func (s *Survey) weighted(sample *design.Sample) (*gevmodel.Rows, error) {
	rows, err := s.Model.Spec.Chosen().Encode(sample.Block)
	if err != nil {
		return nil, err
	}
	chances := make([]float64, rows.Len())
	for i, row := range rows.Used {
		chances[i] = 1 / sample.Inflation[row]
	}
	return rowset.Inflated(rows.Rows, chances), nil
}

// compare gives the other rows priors of their own, as the strays may be so many that they set the column's scale.
func (s *Survey) compare(with gevmodel.Mode, others *design.Sample, column stray.Column) (estimates []stray.Estimate, err error) {
	if others == nil {
		return nil, nil
	}
	rows, err := s.weighted(others)
	if err != nil {
		return nil, err
	}
	model, err := design.NewModel(s.Model.Spec, s.Model.Family, rows, s.env.Workers)
	if err != nil {
		return nil, err
	}
	config := model.ConfigIn(s.env)
	_, without, err := QuickFit(config, rows)
	if err != nil {
		return nil, err
	}
	with.Theta = slices.Clone(with.Theta) // its intercept moves to the other's centre
	with.Theta[0] = s.Model.Config().Intercept(with.Theta) + floats.Dot(config.Prior.Center, with.Theta[1:])
	names, noise := s.Model.Parameters().ThetaNames(), s.Subsample.Noise()
	for _, j := range s.Model.Spec.CoefficientsOf(column) {
		estimates = append(estimates, stray.NewEstimate(names[j], j, with, without, noise))
	}
	return estimates, nil
}
