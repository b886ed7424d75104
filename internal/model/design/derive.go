package design

// This file derives, from a fit's spec, those that read other tables.

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/formula"
)

// unchosen returns a copy that uses every row.
func (s *Spec) unchosen() *Spec {
	d := *s
	d.Columns, d.Where, d.WhereColumns, d.Holdout = slices.Clone(s.Columns[:s.required()]), nil, 0, nil
	return &d
}

// keepColumns stops reading all but the named columns.
func (s *Spec) keepColumns(names []string) *Spec {
	s.Columns = slices.DeleteFunc(s.Columns, func(r table.Request) bool { return !slices.Contains(names, r.Name) })
	return s
}

// ForPredicting returns the spec that encodes every row that has its predictors, with
// counts of 0. It reads no outcome, trials or weights.
func (s *Spec) ForPredicting(unseen string) *Spec {
	d := s.unchosen()
	d.Outcome, d.Trials, d.TrialsFrom, d.Weights, d.Unseen = Outcome{}, "", nil, "", unseen
	return d.keepColumns(append(columnsOf(append(s.predictors(), s.groupings()...)...), s.Exposure))
}

// predictors lists the expressions that the linear predictor is made from.
func (s *Spec) predictors() (all []*formula.Expr) {
	for _, v := range s.Variables {
		all = append(all, v.Expr)
	}
	return append(all, s.Offsets...)
}

// ForOutcome returns the spec that encodes only the counts, unweighted, of every row that has them.
func (s *Spec) ForOutcome() *Spec {
	d := s.unchosen()
	d.Variables, d.Terms, d.Groups, d.features, d.Offsets, d.Weights, d.Exposure = nil, nil, nil, nil, nil, "", ""
	return d.keepColumns(columnsOf(s.Outcome.Expr, s.trials()))
}

// ForJudging returns the spec that encodes rows with their outcomes, held out or
// not. A condition, unless it is empty, replaces the fit's.
func (s *Spec) ForJudging(ctx context.Context, unseen, condition string, source table.Source) (*Spec, error) {
	if condition == "" {
		d := *s
		d.Holdout, d.Unseen = nil, unseen
		return &d, nil
	}
	d := s.unchosen()
	d.Unseen = unseen
	if err := d.setWhere(condition, source.Columns()); err != nil {
		return nil, err
	}
	untyped := slices.DeleteFunc(d.Where.Columns(), func(name string) bool { return s.Types[name].Kind != "" })
	d.Types = table.GuessTypes(ctx, source, slices.Compact(slices.Sorted(slices.Values(untyped))), untyped)
	maps.Copy(d.Types, s.Types)
	return d, cmp.Or(d.Where.CheckTypes(d.Types), checkRanks(source.Storage().Frame, d.Where))
}

// ForTesting returns the spec for the rows that a fold left out. It keeps the holdout, and averages over unseen levels.
func (s *Spec) ForTesting() *Spec {
	d := *s
	d.Unseen = UnseenAverage
	return &d
}

// ForChoosing returns the spec that only picks the rows which meet a condition, or nil if that is empty.
func (s *Spec) ForChoosing(ctx context.Context, condition string, source table.Source) (*Spec, error) {
	if condition == "" {
		return nil, nil
	}
	return (&Spec{Types: s.Types}).ForJudging(ctx, UnseenError, condition, source)
}

// ForSizes returns the spec that reads only the weights and the trials, as far as a table has them.
func (s *Spec) ForSizes(columns []string) *Spec {
	d := &Spec{Types: s.Types}
	has := func(e *formula.Expr) bool {
		lacks := func(name string) bool { _, err := table.Find(columns, name); return err != nil }
		if e == nil || slices.ContainsFunc(e.Columns(), lacks) {
			return false
		}
		d.wantColumnsOf(e)
		return true
	}
	if has(columnNamed(s.Weights)) {
		d.Weights = s.Weights
	}
	if has(s.trials()) {
		d.Trials, d.TrialsFrom = s.Trials, s.TrialsFrom
	}
	return d
}

// Sizes counts the observations in each row. An empty cell counts one, as it may not be known yet.
func (s *Spec) Sizes(block *table.Block) ([]float64, error) {
	c, sizes := &cells{spec: s, block: s.Typed(block, s.Columns)}, slices.Repeat([]float64{1}, block.Rows)
	for _, e := range []*formula.Expr{columnNamed(s.Weights), s.trials()} {
		if e == nil {
			continue
		}
		c.used = nil // so that a missing cell is no fault
		for row, v := range c.numbers(e) {
			if !math.IsNaN(v) {
				sizes[row], c.used = sizes[row]*v, append(c.used, row)
			}
		}
		c.amounts(e, "a weight or a number of trials")
	}
	return sizes, c.failure
}

// Union lists the columns that any of the specs reads, so that one pass serves them all. Nil specs are passed over.
func Union(specs ...*Spec) (all []table.Request) {
	for _, s := range specs {
		if s == nil {
			continue
		}
		for _, request := range s.Columns {
			if i := position(all, request.Name); i >= 0 {
				all[i].AsText = all[i].AsText || request.AsText
			} else {
				all = append(all, request)
			}
		}
	}
	return all
}

func position(requests []table.Request, name string) int {
	return slices.IndexFunc(requests, func(r table.Request) bool { return r.Name == name })
}

// EncodeFrom is Encode for a block that was read with more columns than the spec's, or in another order.
func (s *Spec) EncodeFrom(block *table.Block, read []table.Request) (Encoded, error) {
	return s.Encode(s.Own(block, read))
}

// Own returns the spec's columns of a block that was read with more, or in another order.
func (s *Spec) Own(block *table.Block, read []table.Request) *table.Block {
	own := *block
	own.Columns = make([]table.Column, len(s.Columns))
	for i, request := range s.Columns {
		own.Columns[i] = block.Columns[position(read, request.Name)]
	}
	return &own
}

// Lacks returns an error that names the spec's columns that a table does not have.
func (s *Spec) Lacks(columns []string) (first error) {
	var others []string
	for _, request := range s.Columns {
		if _, err := table.Find(columns, request.Name); first == nil {
			first = err
		} else if err != nil {
			others = append(others, request.Name)
		}
	}
	if others != nil {
		return fmt.Errorf("%w (also needed: %s)", first, words.QuoteAll(others))
	}
	return first
}
