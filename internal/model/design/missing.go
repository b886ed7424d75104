package design

// This file keeps the rows in which a predictor is missing. A categorical
// variable gains a level. A numeric one takes its median, and is.na() of its column joins the terms.

import (
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/basis"
	"github.com/gevreg/gevreg/internal/model/formula"
)

const (
	missingLevel = "(missing)"
	isMissing    = "is.na"
)

// mayLack reports whether a row is kept when the column at an index is missing.
func (s *Spec) mayLack(index int) bool {
	if s.Unseen != "" && s.OnlyGroups(s.Columns[index].Name) { // such a row is scored as one of a new level
		return true
	}
	if !s.KeepsMissing {
		return false
	}
	essential := slices.Concat([]string{s.Weights, s.Exposure}, s.NeverMissing, columnsOf(s.Offsets...), columnsOf(s.Outcome.Expr, s.trials()))
	return !slices.Contains(essential, s.Columns[index].Name)
}

// variable computes a variable's source, which is missing wherever one of its columns is.
func (c *cells) variable(v Variable) *table.Column {
	source, used := v.source(), c.used
	var lacking []*table.Column
	if c.spec.KeepsMissing && !source.Is(isMissing) {
		for _, name := range source.Columns() {
			if column := &c.block.Columns[c.spec.column(name)]; column.Missing > 0 {
				lacking, c.used = append(lacking, column), slices.DeleteFunc(slices.Clone(c.used), column.IsMissing)
			}
		}
	}
	defer func() { c.used = used }()
	if source.Kind == formula.Column && !v.needsNumbers() {
		return c.value(source)
	}
	computed := &table.Column{Numbers: c.numbers(source)}
	if lacking != nil {
		computed.Numbers = slices.Clone(computed.Numbers)
		for row := range computed.Numbers {
			if slices.ContainsFunc(lacking, func(column *table.Column) bool { return column.IsMissing(row) }) {
				computed.Numbers[row], computed.Missing = math.NaN(), computed.Missing+1
			}
		}
	}
	return computed
}

// Presence totals a variable over the rows used, by trials and weights.
type Presence struct {
	Absent  float64 `json:"absent,omitempty"`
	Present float64 `json:"present,omitempty"`
	Sum     float64 `json:"sum,omitempty"`
}

func (c *cells) presence(column *table.Column) (p Presence) {
	for _, row := range c.used {
		switch copies := c.copies(row); {
		case column.IsMissing(row):
			p.Absent += copies
		case column.Codes == nil:
			p.Present, p.Sum = p.Present+copies, p.Sum+copies*column.Numbers[row]
		default:
			p.Present, p.Sum = p.Present+copies, p.Sum+copies*column.Texts[column.Codes[row]].Number
		}
	}
	return p
}

func (p *Profile) countKept(c *cells) {
	for i, column := range c.variables {
		p.Variables[i].Presence = c.presence(column)
	}
	for i := range c.spec.required() {
		if column := &c.block.Columns[i]; column.Missing > 0 && c.spec.mayLack(i) {
			p.Missing[i] = 0
			for _, row := range c.used {
				if column.IsMissing(row) {
					p.Kept[i]++
				}
			}
		}
	}
}

func (s *Spec) checkPresent(p *Profile) error {
	for i, v := range s.Variables {
		if s.KeepsMissing && p.Variables[i].Presence.Present == 0 {
			return notice.New(AlwaysMissing, "%s is missing in every row used; leave it out with '- %s' in the formula", words.Quote(v.source().Label()), v.Expr).In(v.source().Label())
		}
	}
	return nil
}

// addIndicators says what a missing cell becomes in each variable that had one.
func (s *Spec) addIndicators(p *Profile, sample *cells, plain bool, f *Findings) {
	var numeric, kept []string
	for i := range s.Variables {
		switch v, e := &s.Variables[i], p.Variables[i]; {
		case e.Presence.Absent == 0:
		case v.Levels == nil:
			v.Fill, numeric = new(e.Presence.Sum/e.Presence.Present), append(numeric, v.source().Columns()...)
			numbers, _, _ := sample.variables[i].AsNumbers()
			if values, weights := Present(numbers, sample.rowWeights); values != nil && !plain {
				*v.Fill = basis.Median(values, weights)
			}
		default:
			if v.FillLevel = missingLevel; !slices.Contains(v.Levels, missingLevel) {
				v.Levels = append(v.Levels, missingLevel)
			}
		}
	}
	for i, cells := range p.Kept[:s.required()] {
		name := s.Columns[i].Name
		if cells == 0 {
			if s.mayLack(i) {
				s.NeverMissing = append(s.NeverMissing, name)
			}
			continue
		}
		if kept = append(kept, words.Number(cells)+" in "+name); slices.Contains(numeric, name) {
			indicator, _ := formula.ParseExpr(isMissing + "(" + formula.Quote(name) + ")") // a quoted name always parses
			s.Terms = append(s.Terms, Term{Variables: []int{len(s.Variables)}})
			s.Variables, p.Variables = append(s.Variables, Variable{Expr: indicator}), append(p.Variables, Evidence{Range: []float64{0, 1}})
		}
	}
	fill := "median"
	if plain {
		fill = "mean"
	}
	if kept != nil {
		f.Note(notice.New(MissingKept, "Rows with missing cells are kept (%s). A number takes its %s, and is.na() measures how such rows differ; text takes the level %s.",
			words.List(kept), fill, missingLevel))
	}
}

// MissingIndicator returns the place among the Features of is.na() of a column, or -1.
func (s *Spec) MissingIndicator(column string) int {
	return slices.IndexFunc(s.features, func(f Feature) bool {
		e := s.Variables[f.Operands[0].Variable].Expr
		return e.Is(isMissing) && e.Args[0].Name == column
	})
}

// filled puts the variable's Fill in its missing cells.
func (v Variable) filled(values []float64) []float64 {
	if v.Fill == nil || !slices.ContainsFunc(values, math.IsNaN) {
		return values
	}
	values = slices.Clone(values)
	for i, value := range values {
		if math.IsNaN(value) {
			values[i] = *v.Fill
		}
	}
	return values
}

// Present leaves out the missing values, and their weights.
func Present(values, weights []float64) (kept, keptWeights []float64) {
	for i, value := range values {
		if !math.IsNaN(value) {
			kept, keptWeights = append(kept, value), append(keptWeights, weights[i])
		}
	}
	return kept, keptWeights
}
