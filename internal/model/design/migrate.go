package design

// This file brings the models that earlier releases stored up to date.

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/formula"
)

// MigrateFromVersion2 fills in what format version 2 implied. Its priors were plain, so each centre is a mean.
func (m *Model) MigrateFromVersion2() {
	s := m.Spec
	m.Family.Priors = PlainPriors
	for i := range m.Slopes {
		slope := &m.Slopes[i]
		slope.Mean, slope.Scale = slope.Center, m.Family.SlopeSD/slope.PriorSD
	}
	for i, f := range s.features {
		if v := &s.Variables[f.Operands[0].Variable]; len(f.Operands) == 1 && v.Levels != nil { // an indicator's mean is its level's share
			if f.Operands[0].Level == 1 {
				v.Shares = []float64{0}
			}
			v.Shares = append(v.Shares, m.Slopes[i].Mean)
			v.Shares[0] = max(1-floats.Sum(v.Shares[1:]), 0)
		}
	}
	var lacked []string
	for _, v := range s.Variables {
		if v.Expr.Is(isMissing) || v.FillLevel == missingLevel {
			lacked = append(lacked, v.Expr.Columns()...)
		}
	}
	for i, column := range s.Columns[:s.required()] {
		if s.mayLack(i) && !slices.Contains(lacked, column.Name) {
			s.NeverMissing = append(s.NeverMissing, column.Name)
		}
	}
}

// PredatesTypes reports whether the spec was saved before columns had types.
func (s *Spec) PredatesTypes() bool { return s.RoundsQuotients }

// MigrateUntyped keeps the meaning of a spec that was saved before columns had types. Its cells are still taken as
// they are spelt, except that a pair of flags, which can mean nothing else, now matches the other pairs.
func (s *Spec) MigrateUntyped() {
	if s.Types != nil {
		return
	}
	s.Types, s.RoundsQuotients = map[string]table.Type{}, true
	for _, v := range s.Variables {
		if source := v.source(); source.Kind == formula.Column && v.Other == "" {
			levels := slices.DeleteFunc(slices.Clone(v.Levels), func(level string) bool { return level == v.FillLevel })
			if t := table.TypeOfLevels(levels); t.Kind == table.Flag && len(levels) == 2 {
				s.Types[source.Name] = t
			}
		}
	}
}
