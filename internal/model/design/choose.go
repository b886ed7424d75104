package design

// This file chooses rows: by a condition, and then by a holdout.

import (
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/formula"
)

// required counts the Columns, from the first, in which a row that is used has no missing cell.
func (s *Spec) required() int { return len(s.Columns) - s.WhereColumns }

// setWhere adds a condition, unless it is empty, to a spec that has none.
func (s *Spec) setWhere(condition string, columns []string) error {
	if condition == "" {
		return nil
	}
	e, err := formula.ReadCondition(condition, columns)
	if err != nil {
		return err
	}
	required := len(s.Columns)
	s.wantColumnsOf(e)
	s.Where, s.WhereColumns = e, len(s.Columns)-required
	return nil
}

// applyWhere blanks the rows for which the condition is false or unknown, so that
// nothing in them is checked or counted, while the others keep their places.
func (c *cells) applyWhere() {
	if c.spec.Where == nil {
		return
	}
	for row, v := range c.spec.Where.Evaluate(c.block.Rows, c) {
		if v == 0 || math.IsNaN(v) {
			c.out = append(c.out, row)
		}
		if math.IsNaN(v) {
			c.undecided++
		}
	}
	if c.excluded = len(c.out); c.out == nil {
		return
	}
	c.used = slices.DeleteFunc(c.used, func(row int) bool { _, found := slices.BinarySearch(c.out, row); return found })
	for i := range c.spec.required() { // the block is the cells' own copy
		c.block.Columns[i] = blank(c.block.Columns[i], c.out)
	}
}

// blank returns a copy of a column in which some rows are missing.
func blank(column table.Column, rows []int) table.Column {
	column.Numbers, column.Codes = slices.Clone(column.Numbers), slices.Clone(column.Codes)
	for _, row := range rows {
		if column.IsMissing(row) {
			continue
		}
		if column.Missing++; column.Codes != nil {
			column.Codes[row] = 0
		} else {
			column.Numbers[row] = math.NaN()
		}
	}
	return column
}

// soughtLabels lists the texts that the condition and the formula test columns for.
func (s *Spec) soughtLabels() (labels []formula.Label) {
	for _, e := range append(s.predictors(), s.Where, s.Outcome.Expr) {
		if e != nil {
			labels = append(labels, e.Labels()...)
		}
	}
	return labels
}

// labelsHeld says which of the soughtLabels some row of a block holds, chosen or not.
func (c *cells) labelsHeld() (held []bool) {
	for _, label := range c.spec.soughtLabels() {
		held = append(held, label.HeldBy(c.Cells(label.Column)))
	}
	return held
}

func (s *Spec) warnOfLabels(p *Profile, f *Findings) {
	for i, label := range s.soughtLabels() {
		if !p.LabelsHeld[i] {
			f.Warn(notice.New(UnheldLabel, "%s is compared with %s, which no row holds. Text is matched exactly, in its case.", label.Column, words.Quote(label.Text)).In(label.Column).With(label.Text))
		}
	}
}

// Holdout keeps a random share of the rows out of a fit.
type Holdout struct {
	Share float64 `json:"share"`
	Seed  uint64  `json:"seed"`
}

// Chosen returns the spec for rows that were picked by this one, and have since lost their numbers.
func (s *Spec) Chosen() *Spec {
	d := *s
	d.Holdout = nil
	return &d
}

// holdOut moves the held-out rows from those used to its result. The choice depends only on
// the seed and a row's number, so fits with other formulas or links hold out the same rows.
func (c *cells) holdOut() (heldOut []int) {
	h := c.spec.Holdout
	if h == nil {
		return nil
	}
	from := seed.Seed(h.Seed).Branch(holdingOut)
	c.used = slices.DeleteFunc(c.used, func(row int) bool {
		out := from.Branch(int(c.block.Number(row))).Uniform() < h.Share
		if out {
			heldOut = append(heldOut, row)
		}
		return out
	})
	return heldOut
}

// holdingOut is the seed's branch for the holdout. Saved fits rely on it, so it stands apart from the other purposes.
const holdingOut = -1

// Usable lists the rows of a block that a spec, which may be a draft, would use and would hold out.
func (s *Spec) Usable(block *table.Block) (used, heldOut []int, err error) {
	c, err := s.read(block)
	if err != nil {
		return nil, nil, err
	}
	heldOut = c.holdOut()
	return c.used, heldOut, nil
}
