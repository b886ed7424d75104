package design

// This file connects the columns' stray values to the rows and the slopes.

import (
	"slices"

	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/formula"
	"github.com/gevreg/gevreg/internal/model/stray"
)

// quantities lists the indexes of the columns whose numbers shape a row's probability.
func (s *Spec) quantities() (columns []int) {
	names := map[string]bool{s.Exposure: true}
	for _, e := range s.predictors() {
		for _, name := range e.Columns() {
			names[name] = true
		}
	}
	for i, request := range s.Columns {
		if t := s.Types[request.Name]; names[request.Name] && t.Kind != table.Date && (!request.AsText || t.Digits && s.castsToNumber(request.Name)) {
			columns = append(columns, i)
		}
	}
	return columns
}

// extremes has an element for each of the spec's Columns.
func (c *cells) extremes() []stray.Extremes {
	all := make([]stray.Extremes, len(c.spec.Columns))
	for _, i := range c.spec.quantities() {
		if numbers, _, ok := c.block.Columns[i].AsNumbers(); ok {
			all[i] = stray.Of(c.pick(numbers))
		}
	}
	return all
}

func (s *Spec) strays(p *Profile) (found []stray.Column) {
	for _, i := range s.quantities() {
		if values := p.Extremes[i].Strays(); values != nil {
			found = append(found, stray.Column{Name: s.Columns[i].Name, Values: values})
		}
	}
	return found
}

// StrayCells gives, for each row of a block, the count in the table of its rarest stray value, or 0 if it has none.
func (s *Spec) StrayCells(block *table.Block, columns ...stray.Column) []int64 {
	counts := make([]int64, block.Rows)
	block = s.Typed(block, s.Columns)
	for _, column := range columns {
		numbers, _, _ := block.Columns[s.column(column.Name)].AsNumbers()
		for row, cell := range numbers {
			if v, found := column.Find(cell); found && (counts[row] == 0 || v.Cells < counts[row]) {
				counts[row] = v.Cells
			}
		}
	}
	return counts
}

// CoefficientsOf lists the elements of θ that a column has a part in. An exposure or an offset bears on them all.
func (s *Spec) CoefficientsOf(strays stray.Column) (indexes []int) {
	column := strays.Name
	general := column == s.Exposure
	for _, offset := range s.Offsets {
		general = general || reaches(offset, strays)
	}
	if general {
		indexes = []int{0}
	}
	uses := func(o Operand) bool {
		e := s.Variables[o.Variable].Expr
		return !e.Is(isMissing) && reaches(e, strays)
	}
	for _, f := range s.features {
		if general || slices.ContainsFunc(f.Operands, uses) {
			indexes = append(indexes, f.Index)
		}
	}
	return indexes
}

// reaches reports whether an expression reads a stray value that it has not capped with pmin() or pmax().
func reaches(e *formula.Expr, strays stray.Column) bool {
	if e.Is("pmin") || e.Is("pmax") {
		for _, arg := range e.Args {
			if bound, err := arg.Constants(); err == nil && len(bound) == 1 && slices.ContainsFunc(e.Args, isCappedColumn) {
				strays.Values = slices.DeleteFunc(slices.Clone(strays.Values), func(v stray.Value) bool { return (v.Value > bound[0]) == e.Is("pmin") })
			}
		}
	}
	if e.Kind == formula.Column {
		return e.Name == strays.Name && len(strays.Values) > 0
	}
	return slices.ContainsFunc(e.Args, func(arg *formula.Expr) bool { return reaches(arg, strays) })
}

// isCappedColumn reports whether an argument is in its column's own units.
func isCappedColumn(e *formula.Expr) bool {
	return e.Kind == formula.Column || e.Is("pmin") || e.Is("pmax")
}

// castsToNumber reports whether a column of labels is computed with, and is not compared with text.
func (s *Spec) castsToNumber(column string) bool {
	return slices.Contains(s.computedColumns(), column) && !slices.ContainsFunc(s.predictors(), func(e *formula.Expr) bool { return slices.Contains(e.TextColumns(), column) })
}
