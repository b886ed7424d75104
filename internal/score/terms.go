package score

// This file divides a regression's linear predictor among its terms. Reasons and importance know a term only by this.

import (
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// term is one of the formula's, with all its columns.
type term struct {
	name         string
	coefficients int
	// add adds the term's part of each row's linear predictor, at the posterior means. typical is its mean over the population.
	add     func(sums []float64, rows design.Encoded)
	typical float64
}

// Explainable refuses a fit whose scores cannot be divided among its terms.
func (f *Fit) Explainable() error {
	switch {
	case f.Mixture != nil:
		return notice.New(NoTerms, "%s holds a mixture, whose score is not a sum of terms, so it has no reasons to give", f.Name)
	case f.Model.Spec.Kept() < 1 && len(f.Data.PopulationMeans) != len(f.Model.Slopes):
		return notice.New(NotSaved, "%s was fitted to a down-sampled table, and saved without its population's typical row, which reasons need; fit it again", f.Name)
	}
	return nil
}

// terms lists those of an Explainable fit, in the formula's order.
func (f *Fit) terms() (all []term) {
	spec, factors := f.Model.Spec, 0
	for i, features := 0, spec.Features(); i < len(features); i += features[i].Width {
		first := features[i]
		slopes, t := f.Means[first.Index:][:first.Width], term{name: spec.TermName(first.Term), coefficients: first.Width}
		for k, slope := range slopes {
			mean := f.Model.Slopes[i+k].Mean
			if spec.Kept() < 1 {
				mean = f.Data.PopulationMeans[first.Index-1+k]
			}
			t.typical += slope * mean
		}
		if t.add = addColumn(first.Index-1, slopes); first.Width > 1 {
			t.add, factors = addFactor(factors, slopes), factors+1
		}
		if last := len(all) - 1; i > 0 && slices.Equal(spec.Terms[first.Term].Variables, spec.Terms[features[i-1].Term].Variables) {
			all[last] = all[last].with(t)
		} else {
			all = append(all, t)
		}
	}
	return append(all, f.groupTerms(all)...)
}

func addColumn(index int, slope []float64) func([]float64, design.Encoded) {
	return func(sums []float64, rows design.Encoded) {
		for i, x := range rows.Columns[index] {
			sums[i] += slope[0] * x
		}
	}
}

func addFactor(index int, slopes []float64) func([]float64, design.Encoded) {
	return func(sums []float64, rows design.Encoded) {
		factor := rows.Factors[index]
		for i, code := range factor.Codes {
			if code > 0 {
				sums[i] += slopes[code-1] * factor.Value(i)
			}
		}
	}
}

// with joins the next column of a basis to those before it.
func (t term) with(next term) term {
	return term{t.name, t.coefficients + next.coefficients, func(sums []float64, rows design.Encoded) {
		t.add(sums, rows)
		next.add(sums, rows)
	}, t.typical + next.typical}
}

// contribute sets each row's difference from the typical one.
func (t term) contribute(dst []float64, rows design.Encoded) {
	vec.Fill(dst, -t.typical)
	t.add(dst, rows)
}
