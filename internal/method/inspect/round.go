// Package inspect describes a table's columns as a fit would read them.
package inspect

// This file holds the round that tallies every column.

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/stray"
	"github.com/gevreg/gevreg/internal/round"
)

// mostValues is how many distinct values of a column are counted. It is past the limit on levels.
const mostValues = 1000

// Tallying is the round.
type Tallying struct {
	Columns []table.Request `json:"columns"`
}

// Tallies describes some rows.
type Tallies struct {
	Rows    int64   `json:"rows"`
	Columns []Tally `json:"columns"`
}

// Tally describes some cells of one column.
type Tally struct {
	Missing int64       `json:"missing"`
	Clues   table.Clues `json:"clues"`
	// Stray is the first cell that would stop a fit of numbers.
	Stray   string       `json:"stray,omitempty"`
	StrayAt notice.Place `json:"stray_at,omitzero"`
	// Range is empty, or holds the least and the greatest number.
	Range     []float64      `json:"range,omitempty"`
	Extremes  stray.Extremes `json:"extremes,omitempty"`
	Fractions bool           `json:"fractions,omitempty"`
	// Counts is dropped once there are Many values.
	Counts map[string]int64 `json:"counts,omitempty"`
	Many   bool             `json:"many,omitempty"`
	// Repeats says that some block holds a value twice.
	Repeats bool `json:"repeats,omitempty"`
}

// Info names the round.
func (t Tallying) Info() round.Info {
	return round.Info{Name: "inspect", Columns: t.Columns, Once: true}
}

// Map emits the split's tallies.
func (t Tallying) Map(split *round.Split, emit func(int, Tallies)) error {
	total := Tallies{Columns: make([]Tally, len(t.Columns))}
	err := round.Fold(split, func(block *table.Block) (Tallies, error) {
		part := Tallies{Rows: int64(block.Rows)}
		for i := range block.Columns {
			part.Columns = append(part.Columns, tally(block, &block.Columns[i]))
		}
		return part, nil
	}, total.merge)
	emit(split.Index, total)
	return err
}

// Reduce merges the tallies.
func (t Tallying) Reduce(records iter.Seq2[record.Record[Tallies], error]) (Tallies, error) {
	total := Tallies{Columns: make([]Tally, len(t.Columns))}
	err := round.Each(records, total.merge)
	return total, err
}

func (t *Tallies) merge(next Tallies) error {
	t.Rows += next.Rows
	for i, from := range next.Columns {
		to := &t.Columns[i]
		to.Missing += from.Missing
		to.Clues.Merge(from.Clues)
		to.Stray, to.StrayAt = cmp.Or(to.Stray, from.Stray), cmp.Or(to.StrayAt, from.StrayAt)
		for _, v := range from.Range {
			to.see(v)
		}
		to.Extremes.Merge(from.Extremes)
		to.Fractions, to.Repeats = to.Fractions || from.Fractions, to.Repeats || from.Repeats
		if to.Counts == nil {
			to.Counts = map[string]int64{}
		}
		for value, count := range from.Counts {
			to.Counts[value] += count
		}
		if to.Many = to.Many || from.Many || len(to.Counts) > mostValues; to.Many {
			to.Counts = nil
		}
	}
	return nil
}

func (t *Tally) see(v float64) {
	switch t.Fractions = t.Fractions || v != math.Trunc(v); {
	case t.Range == nil:
		t.Range = []float64{v, v}
	case v < t.Range[0]:
		t.Range[0] = v
	case v > t.Range[1]:
		t.Range[1] = v
	}
}

func tally(block *table.Block, column *table.Column) Tally {
	t := Tally{Missing: int64(column.Missing), Clues: column.Clues(), Counts: map[string]int64{}}
	if column.Codes == nil {
		t.Extremes = stray.Of(column.Numbers)
		t.tallyNumbers(column.Numbers)
		return t
	}
	counts := column.Counts()
	for code := 1; code < len(counts); code++ { // in order of appearance
		text := column.Texts[code]
		if text.IsNumber {
			t.see(text.Number)
			t.Extremes.Merge(stray.Extremes{{Value: text.Number, Cells: counts[code]}})
		} else if t.Stray == "" && (table.Type{Kind: table.Number}).Read(text).Text != "" {
			t.Stray, t.StrayAt = text.Text, block.Place(slices.Index(column.Codes, uint16(code)))
		}
		t.Counts[text.Text] += counts[code]
		t.Repeats = t.Repeats || counts[code] > 1
	}
	return t
}

func (t *Tally) tallyNumbers(numbers []float64) {
	counts := map[float64]int64{}
	for _, v := range numbers {
		if math.IsNaN(v) {
			continue
		}
		if t.see(v); len(counts) <= mostValues || !t.Fractions && !t.Repeats {
			counts[v]++
			t.Repeats = t.Repeats || counts[v] > 1
		}
	}
	if t.Many = len(counts) > mostValues; !t.Many {
		for v, count := range counts {
			t.Counts[table.FormatNumber(v)] += count
		}
	}
}
