package design

// This file lists the table's columns that the terms are made from.

import (
	"slices"

	"github.com/gevreg/gevreg/internal/model/formula"
)

// Predictor is a column that some term uses.
type Predictor struct {
	Name string
	// Levels, with the baseline first, are set if the fit gives the column's own values slopes.
	Levels []string
	// Jumps says that some term is not continuous in it.
	Jumps bool
}

// Predictors follows the order of the formula.
func (s *Spec) Predictors() (all []Predictor) {
	terms := slices.Clone(s.Terms)
	for _, g := range s.Groups {
		terms = append(terms, g.Terms...)
	}
	for index, v := range s.Variables {
		if v.Expr.Is(isMissing) || !slices.ContainsFunc(terms, func(t Term) bool { return slices.Contains(t.Variables, index) }) {
			continue
		}
		for _, name := range v.Expr.Columns() {
			i := slices.IndexFunc(all, func(p Predictor) bool { return p.Name == name })
			if i < 0 {
				i, all = len(all), append(all, Predictor{Name: name})
			}
			if all[i].Jumps = all[i].Jumps || v.Expr.Jumps(name); v.Levels != nil && v.Intervals == nil && v.source().Kind == formula.Column {
				all[i].Levels = v.Levels
			}
		}
	}
	return all
}
