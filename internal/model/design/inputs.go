package design

// This file describes the columns that shape a row's probability, so that new cells can be set against the fitted ones.

import (
	"slices"

	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/fingerprint"
	"github.com/gevreg/gevreg/internal/model/formula"
)

// Ranges gives, by column, the least and the greatest number in the rows used. It is never nil.
func (s *Spec) Ranges(p *Profile) map[string][2]float64 {
	ranges := map[string][2]float64{}
	for _, i := range s.quantities() {
		if e := p.Extremes[i]; len(e) > 0 {
			ranges[s.Columns[i].Name] = [2]float64{e[0].Value, e[len(e)-1].Value}
		}
	}
	return ranges
}

// Hashes gives one for each row of a block, from the columns that the model uses. Those come first in it.
func (s *Spec) Hashes(block *table.Block) []uint64 {
	return fingerprint.Hashes(block.Columns[:s.required()], block.Rows)
}

// Categorical returns the variable whose levels are a column's own values, or nil. One with no lump() is preferred.
func (s *Spec) Categorical(column string) (found *Variable) {
	for i := range s.Variables {
		v := &s.Variables[i]
		if source := v.source(); v.Levels != nil && v.Intervals == nil && source.Kind == formula.Column && source.Name == column && (found == nil || v.Other == "") {
			found = v
		}
	}
	return found
}

// LevelOf returns the index of the level at which a cell is scored, or -1 if it has none.
func (v *Variable) LevelOf(cell table.Text) int {
	index := slices.Index(v.Levels, v.level(cell))
	if index < 0 && v.Other != "" {
		return slices.Index(v.Levels, v.Other)
	}
	return index
}

// UnseenCells names, for each row of a block that can be encoded, the variables that have a level which the fit never saw.
func (s *Spec) UnseenCells(block *table.Block) [][]string {
	names := make([][]string, block.Rows)
	c, err := s.read(block)
	if err != nil {
		return names
	}
	_, strange, _ := c.matchLevels()
	for row, variables := range strange {
		for _, i := range variables {
			if name := s.Variables[i].source().Label(); !slices.Contains(names[row], name) {
				names[row] = append(names[row], name)
			}
		}
	}
	return names
}

// TermName spells one of the Terms as the formula does. The columns of an ns() or a poly() share a name.
func (s *Spec) TermName(term int) string {
	var labels []string
	for _, i := range s.Terms[term].Variables {
		labels = append(labels, s.Variables[i].Expr.Label())
	}
	return joinProduct(labels)
}

// Fills reports whether a row is used even if it lacks a cell of one of the spec's Columns.
func (s *Spec) Fills(column string) bool { return s.mayLack(s.column(column)) }

// Usable lists the rows of a block that a spec, which may be a draft, would use and would hold out.
func (s *Spec) Usable(block *table.Block) (used, heldOut []int, err error) {
	c, err := s.read(block)
	if err != nil {
		return nil, nil, err
	}
	heldOut = c.holdOut()
	return c.used, heldOut, nil
}

// ForTesting returns the spec for the rows that a fold left out. It keeps the holdout, and averages over unseen levels.
func (s *Spec) ForTesting() *Spec {
	d := *s
	d.Unseen = UnseenAverage
	return &d
}

// Choosing returns a spec that only picks the rows which meet a condition, or nil if that is empty.
func Choosing(condition string, columns []string) (*Spec, error) {
	if condition == "" {
		return nil, nil
	}
	s := &Spec{}
	return s, s.setWhere(condition, columns)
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
