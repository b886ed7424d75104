package design

// This file describes what shapes a row's probability, so that new cells can be set against the fitted ones.

import (
	"slices"

	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/fingerprint"
)

// Input is something that shapes a row's probability: a column, a variable that is computed from dates or times, or a group's combined labels.
type Input struct {
	Name string
	// Categorical, unless it is nil, is the variable whose levels are its values.
	Categorical *Variable
	// Dated says that it is a column of dates or times, which counts only through other inputs.
	Dated bool
	// Filled says that a row is used even if it lacks the cell.
	Filled bool

	variable int // or −1 for a column or a group
	group    *Group
}

func (s *Spec) isDated(column string) bool {
	return s.Types[column].Kind == table.Date || s.Types[column].Kind == table.Time
}

// Inputs starts with one for each of the Columns of a spec ForPredicting.
func (s *Spec) Inputs() (all []Input) {
	for i, column := range s.Columns {
		all = append(all, Input{Name: column.Name, Filled: s.mayLack(i), variable: -1})
	}
	for i := range s.Variables {
		v := &s.Variables[i]
		source := v.source()
		at := slices.IndexFunc(all, func(in Input) bool { return in.Name == source.Label() })
		if at < 0 && !source.Is(isMissing) && slices.ContainsFunc(source.Columns(), s.isDated) {
			at, all = len(all), append(all, Input{Name: source.Label(), variable: i})
		}
		if at >= 0 && v.Levels != nil && v.Intervals == nil && (all[at].Categorical == nil || v.Other == "") { // lump() hides unseen levels
			all[at].Categorical = v
		}
	}
	for i := range s.Groups {
		if g := &s.Groups[i]; !slices.ContainsFunc(all, func(in Input) bool { return in.Name == g.Name() }) {
			all = append(all, Input{Name: g.Name(), Filled: true, variable: -1, group: g})
		}
	}
	for i := range s.Columns {
		all[i].Dated = s.isDated(all[i].Name) && all[i].Categorical == nil
	}
	return all
}

// Cells gives those of each input, for a block that can be encoded and that starts with the spec's Columns.
func (s *Spec) Cells(inputs []Input, block *table.Block) []table.Column {
	c := &cells{spec: s, block: s.Typed(block, s.Columns)}
	columns := slices.Clip(c.block.Columns[:len(s.Columns)])
	for _, in := range inputs[len(s.Columns):] {
		if in.group == nil {
			columns = append(columns, table.Column{Numbers: c.variable(s.Variables[in.variable]).Numbers})
			continue
		}
		m := c.levels(in.group)
		column := table.Column{Codes: m.Codes}
		for _, key := range m.Keys {
			column.Texts = append(column.Texts, table.Text{Text: key})
		}
		columns = append(columns, column)
	}
	return columns
}

// Ranges gives, by Input, the least and the greatest number in the rows used. It is never nil.
func (s *Spec) Ranges(p *Profile) map[string][2]float64 {
	ranges := map[string][2]float64{}
	for _, i := range s.quantities() {
		if e := p.Extremes[i]; len(e) > 0 {
			ranges[s.Columns[i].Name] = [2]float64{e[0].Value, e[len(e)-1].Value}
		}
	}
	for _, in := range s.Inputs() {
		if in.variable >= 0 && in.Categorical == nil && p.Variables[in.variable].Range != nil {
			ranges[in.Name] = [2]float64(p.Variables[in.variable].Range)
		}
	}
	return ranges
}

// Hashes gives one for each row of a block, from the columns that the model uses. Those come first in it.
func (s *Spec) Hashes(block *table.Block) []uint64 {
	required := s.Columns[:s.required()]
	return fingerprint.Hashes(s.Typed(block, required).Columns[:len(required)], block.Rows)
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
