package inspect

// This file turns the tallies into what the user reads.

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/formula"
	"github.com/gevreg/gevreg/internal/model/stray"
	"github.com/gevreg/gevreg/internal/round"
)

// Description is how a table was understood.
type Description struct {
	Files int `json:"files"`
	// Format is that of the First file.
	First   string   `json:"first_file"`
	Format  string   `json:"format"`
	Rows    int64    `json:"rows"`
	Columns []Column `json:"columns"`
	notice.Remarks
}

// The values of Column.Type, besides those of table.Kind.
const (
	Empty  = "empty"
	Unread = "unread"
)

// Column describes one column.
type Column struct {
	Name    string    `json:"name"`
	Type    string    `json:"type"`
	Missing int64     `json:"missing"`
	Range   []float64 `json:"range,omitempty"`
	// Dates holds the first and the last.
	Dates []string `json:"dates,omitempty"`
	// Strays lie far from all the other values.
	Strays []stray.Value `json:"stray_values,omitempty"`
	// Distinct and Commonest are left out for a column of Many values.
	Many      bool    `json:"over_1000_values,omitempty"`
	Distinct  int     `json:"distinct,omitempty"`
	Commonest []Value `json:"commonest,omitempty"`
}

// Value counts the rows that hold one value.
type Value struct {
	Value string `json:"value"`
	Rows  int64  `json:"rows"`
}

// Table reads every column that has a name of its own.
func Table(engine round.Engine) (*Description, error) {
	t := engine.Table()
	d := &Description{Files: t.Storage().Files, First: t.Name(), Format: t.Storage().Format, Remarks: notice.Remarks{Notes: []string{}}}
	var plan Tallying
	var read []int
	uses := map[string]int{}
	for _, name := range t.Columns() {
		uses[name]++
	}
	for i, name := range t.Columns() {
		switch d.Columns = append(d.Columns, Column{Name: name, Type: Unread}); {
		case name == "":
			d.Note(notice.New(UnreadColumn, "Column %d has no name, so it is never read.", i+1))
		case uses[name] > 1:
			d.Note(notice.New(UnreadColumn, "Column %d shares the name %s; rename it to use it.", i+1, words.Quote(name)).In(name))
		case t.Storage().Unread[name] != "":
			d.Note(notice.New(UnreadColumn, "%s is %s, so a formula must leave it out.", name, t.Storage().Unread[name]).In(name))
		default:
			plan.Columns, read = append(plan.Columns, table.Request{Name: name, AsText: t.Storage().Declared[name] == table.Label}), append(read, i)
		}
	}
	tallies, err := round.Run(engine, plan)
	if err != nil {
		return nil, err
	}
	var layout notice.Remarks
	layout.Note(t.Notes()...)
	d.Rows, d.Remarks = tallies.Rows, notice.Join(layout, d.Remarks)
	if d.Notes == nil {
		d.Notes = []string{}
	}
	for k, i := range read {
		d.describe(&d.Columns[i], tallies.Columns[k], t.Storage())
	}
	return d, nil
}

// count fills in the counts of the cells as the type reads them.
func (c *Column) count(t Tally, kind table.Type) {
	const shown = 5
	counts := map[string]int64{}
	for value, rows := range t.Counts {
		counts[kind.Read(table.Cell(value)).Text] += rows
	}
	delete(counts, "")
	c.Missing, c.Many, c.Distinct = t.Missing+t.Clues.Missing(kind), t.Many, len(counts)
	values := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	for _, value := range values[:min(len(values), shown)] {
		c.Commonest = append(c.Commonest, Value{value, counts[value]})
	}
}

func (d *Description) describe(c *Column, t Tally, storage table.Storage) {
	kind := storage.Type(c.Name, &t.Clues)
	c.count(t, kind)
	cells, name := d.Rows-c.Missing, formula.Quote(c.Name)
	if c.Type = string(kind.Kind); cells == 0 {
		c.Type = Empty
		return
	}
	d.Note(storage.Notes(c.Name, &t.Clues)...)
	isNumber := kind.Kind == table.Number
	if isNumber && t.Clues.Signs[table.Long] == "" {
		c.Range, c.Strays = t.Range, t.Extremes.Strays()
	}
	if column := (stray.Column{Name: c.Name, Values: c.Strays}); c.Strays != nil {
		d.Note(column.Notice("."))
	}
	unique := cells >= design.FewestKeys && (t.Many && !t.Repeats || int64(c.Distinct) == cells)
	switch conflict := storage.Conflict(c.Name, &t.Clues); {
	case isNumber && t.Stray != "" && table.CouldBeThousands(t.Stray):
		d.Note(notice.New(table.MaybeThousands, "%s holds %s (%v), which could be a decimal or thousands. A fit that uses it will stop there.", c.Name, words.Quote(t.Stray), t.StrayAt).In(c.Name))
	case isNumber && t.Stray != "":
		d.Note(notice.New(MostlyNumbers, "%s is mostly numbers, but holds %s (%v). A fit that uses it will stop there; correct the cell, or write factor(%s).",
			c.Name, words.Quote(t.Stray), t.StrayAt, name).In(c.Name).With(t.Stray))
	case (isNumber || kind.Digits) && conflict != nil:
		conflict.Text += "."
		d.Note(conflict)
	case kind.Order == table.Unsettled:
		d.Note(notice.New(table.UnclearDate, "%s holds dates such as %s, and none shows whether the day or the month comes first.", c.Name, words.Quote(t.Clues.Signs[table.OpenDate])).In(c.Name))
	case kind.Kind == table.Date:
		c.Dates = t.Clues.Span(kind)
		d.Note(notice.New(DateColumn, "%s holds dates, and each would be a level. Write year(%[2]s), factor(month(%[2]s)) or as.numeric(%[2]s), or leave it out with '- %[2]s'.", c.Name, name).In(c.Name))
	case kind.Digits:
		d.Note(design.DigitsNote(c.Name, &t.Clues))
	case kind.Kind == table.Label && t.Repeats && (t.Many || c.Distinct > design.MostLevels):
		d.Note(notice.New(design.TooManyLevels, "%s has too many values for each to have a slope. Pool them with (1 | %[2]s), or leave it out with '- %[2]s' in the formula.", c.Name, name).In(c.Name))
	case kind.Kind == table.Label && (t.Many || design.LevelsAreKeys(c.Distinct, float64(cells)) || unique),
		isNumber && unique && !t.Fractions && design.NumbersAreKeys(c.Name, t.Range[1]-t.Range[0], float64(cells)):
		d.Note(notice.New(design.Identifier, "%s looks like an identifier. Leave it out with '- %s' in the formula.", c.Name, name).In(c.Name))
	case c.Distinct == 1 && cells > 1:
		d.Note(notice.New(ConstantColumn, "%s has only one value.", c.Name).In(c.Name))
	}
}
