package design

// This file matches a block's cells to the levels of a complete spec.

import (
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
)

// The rules for a level that the fit never saw.
const (
	UnseenError    = "error"
	UnseenAverage  = "average"
	UnseenBaseline = "baseline"
	UnseenEmpty    = "empty"
)

// matchLevels turns each categorical variable into codes, and returns the level of
// each code, or -1. It applies the spec's rule to rows with an unseen level, and counts them.
// If there are any, strange lists the variables that have one, by row of the block.
func (c *cells) matchLevels() (known, strange [][]int, unseen int) {
	known = make([][]int, len(c.variables))
	for i := range c.spec.Variables {
		v := &c.spec.Variables[i]
		if v.Levels == nil {
			continue
		}
		source := c.variables[i]
		c.variables[i] = v.coded(source)
		column := c.variables[i]
		known[i] = make([]int, len(column.Texts))
		known[i][0] = max(slices.Index(v.Levels, v.FillLevel), 0)
		for code := 1; code < len(column.Texts); code++ {
			if known[i][code] = slices.Index(v.Levels, v.level(column.Texts[code])); known[i][code] < 0 && v.Other != "" {
				known[i][code] = slices.Index(v.Levels, v.Other)
			}
		}
		if slices.Min(known[i]) >= 0 {
			continue
		}
		allowed := c.spec.Unseen == UnseenBaseline || c.spec.Unseen == UnseenEmpty || c.spec.Unseen == UnseenAverage && v.hasShares()
		for _, row := range c.used {
			if known[i][column.Codes[row]] >= 0 {
				continue
			}
			if !allowed {
				cells := source.AsCodes()
				c.failUnseen(v, row, cells.Texts[cells.Codes[row]].Text)
				break
			}
			if strange == nil {
				strange = make([][]int, c.block.Rows)
			}
			if strange[row] = append(strange[row], i); len(strange[row]) == 1 {
				unseen++
			}
		}
	}
	if unseen > 0 && c.spec.Unseen == UnseenEmpty {
		c.used = slices.DeleteFunc(c.used, func(row int) bool { return strange[row] != nil })
	}
	return known, strange, unseen
}

func (c *cells) failUnseen(v *Variable, row int, cell string) {
	relation := "one"
	if v.Intervals != nil {
		relation = "in any"
	}
	n := notice.New(UnseenLevel, "%s is not %s of the model's levels, which are %s; correct the cell", words.Quote(cell), relation, words.QuoteAll(v.Levels)).With(cell)
	switch {
	case c.spec.Unseen == "":
		n.Text += ", or make the spec from the whole table"
	case v.hasShares():
		n.Values = append(n.Values, "shares")
	default:
		n.Values = append(n.Values, "no-shares")
	}
	c.Reject(row, v.source().Label(), n)
}

// coded returns the cells as codes or, under cut(), the intervals that hold them.
func (v *Variable) coded(column *table.Column) *table.Column {
	if v.Intervals == nil {
		return column.AsCodes()
	}
	const outside = "outside the breaks"
	coded := &table.Column{Codes: make([]uint16, len(column.Numbers)), Texts: []table.Text{{}, {Text: outside}}}
	for _, label := range v.Intervals.Labels() {
		coded.Texts = append(coded.Texts, table.Text{Text: label})
	}
	for row, x := range column.Numbers {
		if !column.IsMissing(row) {
			coded.Codes[row] = uint16(2 + v.Intervals.Find(x))
		}
	}
	return coded
}
