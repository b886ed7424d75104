package groups

// This file piles up rows with their levels, and merges the equal ones while that pays.

import (
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/rowset"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// MostLevels bounds those of all the groups together.
const MostLevels = 2_000_000

// tallied is the most distinct rows among which equal ones are sought.
const tallied = 1 << 18

// dictionary numbers a group's levels as they are first seen.
type dictionary struct {
	keys    []string
	numbers map[string]int
	rows    []int64
}

// pile holds rows whose Columns end with those of the groups: for each, the level's number and then what its slopes multiply.
type pile struct {
	groups       []design.Group
	dictionaries []dictionary
	levels       int

	tally   *rowset.Tally // nil once merging has stopped paying
	offered int           // to this tally
	settled []*gevmodel.Rows
}

func newPile(groups []design.Group) *pile {
	p := &pile{groups: groups, tally: rowset.NewTally(tallied)}
	for range groups {
		p.dictionaries = append(p.dictionaries, dictionary{numbers: map[string]int{}})
	}
	return p
}

func (p *pile) number(group int, key string) (int, error) {
	d := &p.dictionaries[group]
	number, seen := d.numbers[key]
	if seen {
		return number, nil
	}
	if p.levels++; p.levels > MostLevels {
		name := p.groups[group].Name()
		return 0, notice.New(TooManyLevels, "the terms with a bar have over %s levels, %s of them in %s; leave that term out, or group its values",
			words.Number(MostLevels), words.Number(len(d.keys)), name).In(name)
	}
	d.numbers[key], d.keys, d.rows = len(d.keys), append(d.keys, key), append(d.rows, 0)
	return len(d.keys) - 1, nil
}

// addEncoded numbers a block's levels, and counts their rows.
func (p *pile) addEncoded(block design.Encoded) (err error) {
	rows := *block.Rows
	rows.Columns = slices.Clip(rows.Columns)
	for g, m := range block.Groups {
		numbers, column := slices.Repeat([]int{-1}, len(m.Keys)), make([]float64, rows.Len())
		for i, row := range block.Used {
			code := m.Codes[row]
			if numbers[code] < 0 {
				if numbers[code], err = p.number(g, m.Keys[code]); err != nil {
					return err
				}
			}
			column[i] = float64(numbers[code])
			p.dictionaries[g].rows[numbers[code]]++
		}
		rows.Columns = append(rows.Columns, column)
		for _, values := range m.Values {
			if values != nil {
				rows.Columns = append(rows.Columns, table.Pick(values, block.Used))
			}
		}
	}
	p.add(&rows)
	return nil
}

// places returns, for each group, the index of the column of its levels among so many in all.
func (p *pile) places(columns int) []int {
	places := make([]int, len(p.groups))
	for g := len(p.groups) - 1; g >= 0; g-- {
		if columns -= len(p.groups[g].Coefficients()); !p.groups[g].Intercept {
			columns--
		}
		places[g] = columns
	}
	return places
}

func (p *pile) add(rows *gevmodel.Rows) {
	if p.tally != nil && p.tally.Len()+rows.Len() > tallied {
		p.settle()
	}
	switch {
	case rows.Len() == 0:
	case p.tally == nil:
		p.settled = append(p.settled, rows)
	default:
		p.tally.Add(rows)
		p.offered += rows.Len()
	}
}

// settle closes the tally, and opens another if it saved a tenth of its rows.
func (p *pile) settle() {
	if p.tally == nil || p.offered == 0 {
		return
	}
	distinct := p.tally.Rows()
	if p.settled, p.tally = append(p.settled, distinct), nil; 10*distinct.Len() < 9*p.offered {
		p.tally = rowset.NewTally(tallied)
	}
	p.offered = 0
}
