// Package folds divides a table for cross-validation. A fold is an engine that shows a method only some of
// the rows, so any method can be validated, and can learn nothing from the others.
package folds

// This file says which part of the table each row is in.

import (
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/fingerprint"
)

// The usual number of folds, and the most.
const Default, Most = 5, 100

// Rule is what the user asked for. At most one of the columns is set.
type Rule struct {
	Folds int `json:"folds"`
	// By keeps the rows that share a value together. After fits earlier values, and tests later ones.
	By    string `json:"by,omitempty"`
	After string `json:"after,omitempty"`
	Seed  uint64 `json:"seed"`
}

// Division sorts rows into parts: one for each fold and, under After, one more before them that is only fitted.
type Division struct {
	Rule
	// Type is that of the rule's column.
	Type table.Type `json:"type,omitzero"`
	// Keys ascend. Under After each starts a part. Under By they are groups, each in one of the Parts; any other goes by its hash.
	Keys  []float64 `json:"keys,omitempty"`
	Parts []int     `json:"parts,omitempty"`

	// storage tells each fold how the whole table spells its dates and labels, which some of its rows may not show.
	storage table.Storage
}

// folding is the seed's branch for folds.
const folding = -2

func (r Rule) column() string { return r.By + r.After }

// reading adds the rule's column to a round's, and returns its place, or -1.
func (r Rule) reading(columns []table.Request) ([]table.Request, int) {
	at := slices.IndexFunc(columns, func(c table.Request) bool { return c.Name == r.column() && !c.Verbatim })
	if at < 0 && r.column() != "" {
		return append(slices.Clip(columns), table.Request{Name: r.column()}), len(columns)
	}
	return columns, at
}

// keys gives each row's value under After, and its group's hash under By. They are NaN where the cell is missing.
func (d Division) keys(block *table.Block, at int) ([]float64, error) {
	column := d.Type.Apply(block.Columns[at])
	if d.After != "" {
		return d.values(block, column)
	}
	keys, from := make([]float64, block.Rows), seed.Seed(d.Seed).Branch(folding)
	for row, hash := range fingerprint.Hashes([]table.Column{column}, block.Rows) {
		if keys[row] = from.Branch(int(hash >> 1)).Uniform(); column.IsMissing(row) {
			keys[row] = math.NaN()
		}
	}
	return keys, nil
}

// values counts a date in days.
func (d Division) values(block *table.Block, column table.Column) ([]float64, error) {
	if column.Codes == nil {
		return column.Numbers, nil
	}
	values := make([]float64, block.Rows)
	for row, code := range column.Codes {
		switch cell := column.Texts[code]; {
		case code == 0:
			values[row] = math.NaN()
		case cell.IsDate || cell.IsNumber && d.Type.Kind != table.Date:
			values[row] = cell.Number
		case d.Type.Kind != table.Date:
			return nil, notice.New(NoOrder, "%s is not a number or a date, so it cannot put the rows in order; correct the cell", words.Quote(cell.Text)).At(block.Place(row)).In(d.After)
		default:
			date, problem := d.Type.Date(cell)
			if values[row] = date.Days(); problem != nil {
				return nil, problem.At(block.Place(row)).In(d.After)
			}
		}
	}
	return values, nil
}

// parts gives each row's, or -1 for a row that is in none.
func (d Division) parts(block *table.Block, at int) (parts []int, err error) {
	var keys []float64
	if at >= 0 {
		if keys, err = d.keys(block, at); err != nil {
			return nil, err
		}
	}
	parts, deal := make([]int, block.Rows), d.dealer()
	for row := range parts {
		if keys == nil || math.IsNaN(keys[row]) {
			if parts[row] = deal(int(block.Number(row))); d.After != "" {
				parts[row] = -1
			}
			continue
		}
		switch i, found := slices.BinarySearch(d.Keys, keys[row]); {
		case d.After != "" && found:
			parts[row] = i + 1
		case d.After != "":
			parts[row] = i
		case found:
			parts[row] = d.Parts[i]
		default:
			parts[row], _ = d.byHash(keys[row])
		}
	}
	return parts, nil
}

// byHash gives the part of a group that is not among the Keys, and a lot that says nothing of that part.
func (d Division) byHash(key float64) (part int, lot float64) {
	whole, lot := math.Modf(key * float64(d.Folds))
	return int(whole), lot
}

// dealer gives the part of a row's number, for rising numbers. Each run of as many rows as there
// are folds is dealt out from a random start, so the folds are equally large.
func (d Division) dealer() func(number int) int {
	from, first, start := seed.Seed(d.Seed).Branch(folding), -d.Folds, 0
	return func(number int) int {
		if number >= first+d.Folds {
			first, start = number-number%d.Folds, int(from.Branch(number/d.Folds).Uniform()*float64(d.Folds))
		}
		if part := start + number - first; part < d.Folds {
			return part
		}
		return start + number - first - d.Folds
	}
}

// Side is the rows of one fold, counted from 0: those that are fitted, or those that are tested.
type Side struct {
	Division
	Fold   int  `json:"fold"`
	Tested bool `json:"tested"`
}

func (s Side) has(part int) bool {
	switch {
	case s.After == "":
		return (part == s.Fold) == s.Tested
	case s.Tested:
		return part == s.Fold+1
	}
	return part >= 0 && part <= s.Fold
}
