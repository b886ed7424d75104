package score

// This file marks the rows whose scores rest on cells unlike those that were fitted.

import (
	"slices"

	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// The kinds of flag. A row's flags are KIND:COLUMN, with bars between.
const (
	flagMissing = "missing"
	flagFilled  = "filled"
	flagUnseen  = "unseen"
	flagNew     = "new-level"
	flagOutside = "out-of-range"
)

// Flagged counts the rows that have one kind of flag, in all and by column.
type Flagged struct {
	Rows    int64            `json:"rows"`
	Columns map[string]int64 `json:"columns,omitempty"`
}

func (f *Flagged) count(column string, rows int64) {
	if f.Columns == nil {
		f.Columns = map[string]int64{}
	}
	f.Columns[column] += rows
}

func (f *Flagged) add(next Flagged) {
	f.Rows += next.Rows
	for column, rows := range next.Columns {
		f.count(column, rows)
	}
}

func outside(span [2]float64, v float64) bool { return v < span[0] || v > span[1] }

// flag fills in the Flags, and counts the kinds that encoding does not.
func (s *Scorer) flag(p *Predictions, block *table.Block, rows design.Encoded) {
	p.Flags = make([]string, block.Rows)
	var counted map[*Flagged][]bool
	mark := func(row int, kind, column string, tally *Flagged) {
		if p.Flags[row] != "" {
			p.Flags[row] += "|"
		}
		if p.Flags[row] += kind + ":" + column; tally == nil {
			return
		}
		if counted == nil {
			counted = map[*Flagged][]bool{&p.Filled: make([]bool, block.Rows), &p.Outside: make([]bool, block.Rows), &p.New: make([]bool, block.Rows)}
		}
		tally.count(column, 1)
		tally.Rows, counted[tally][row] = tally.Rows+oneIf(!counted[tally][row]), true
	}
	for j, column := range s.predictors.Cells(s.inputs, block) {
		name := s.inputs[j].Name
		for row := 0; column.Missing > 0 && row < block.Rows; row++ {
			if !column.IsMissing(row) {
				continue
			}
			if _, scored := slices.BinarySearch(rows.Used, row); scored && !s.predictors.OnlyGroups(name) {
				mark(row, flagFilled, name, &p.Filled)
			} else {
				mark(row, flagMissing, name, nil)
			}
		}
		if span, known := s.ranges[name]; known {
			numbers, _, _ := column.AsNumbers()
			if low, high := vec.Range(numbers); low >= span[0] && high <= span[1] {
				continue
			}
			for row, v := range numbers {
				if outside(span, v) {
					mark(row, flagOutside, name, &p.Outside)
				}
			}
		}
	}
	for g, group := range s.groups {
		m, name := &rows.Groups[g], s.predictors.Groups[g].Name()
		if slices.ContainsFunc(s.predictors.Groups[:g], func(earlier design.Group) bool { return earlier.Name() == name }) {
			continue
		}
		levels := group.levelsOf(m)
		for _, row := range rows.Used {
			if levels[m.Codes[row]] == newLevel {
				mark(row, flagNew, name, &p.New)
			}
		}
	}
	if rows.Unseen == 0 {
		return
	}
	for row, columns := range s.predictors.UnseenCells(block) {
		for _, column := range columns {
			mark(row, flagUnseen, column, nil)
		}
	}
}
