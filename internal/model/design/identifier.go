package design

// This file recognises columns that only name the rows.

import (
	"math"
	"regexp"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/formula"
)

// FewestKeys is the number of values up to which a column is never taken for an identifier.
const FewestKeys = 20

// LevelsAreKeys reports whether a column has a level for most of its rows.
func LevelsAreKeys(levels int, rows float64) bool {
	return levels > FewestKeys && 2*float64(levels) > rows
}

var namedAsKey = regexp.MustCompile(`(?i:(^|[\W_])(id|key|index|row|no|ref|account)$|^unnamed)|[a-z]I[dD]$`)

// NumbersAreKeys judges a column of whole numbers that never repeat: by its name, or by how densely they fill their span.
func NumbersAreKeys(name string, span, rows float64) bool {
	return rows >= FewestKeys && (span < 2*rows || namedAsKey.MatchString(name))
}

// checkIdentifiers refuses levels that are keys. Each would explain its own row, which inflates every other slope.
// A row of many trials can bear a level of its own.
func (s *Spec) checkIdentifiers(p *Profile, sample *cells, f *Findings) error {
	rows := float64(p.Used + p.HeldOut)
	for i, v := range s.Variables {
		name, span := v.source().Label(), p.Variables[i].Range
		if v.Intervals == nil && LevelsAreKeys(len(v.Levels), rows) && (s.Trials == "" || LevelsAreKeys(len(v.Levels), f.Census.Events+f.Census.NonEvents)) {
			pooling := ""
			if float64(len(v.Levels)) < rows {
				pooling = ", or pool its levels with (1 | " + v.source().String() + ")"
			}
			return notice.New(Identifier, "%s has %d levels in %s, so it looks like an identifier, and would distort the other slopes; leave it out with '- %s' in the formula%s%s",
				words.Quote(name), len(v.Levels), words.Count(rows, "row"), v.Expr, pooling, otherUse(v, s.typeOf(v))).In(name)
		}
		if v.Levels == nil && v.Expr.Kind == formula.Column && s.Trials == "" && span != nil &&
			NumbersAreKeys(name, span[1]-span[0], float64(p.Rows)) && distinctAndWhole(sample.variables[i]) {
			f.Note(notice.New(Identifier, "%s looks like an identifier, and was given a slope. To leave it out, add '- %s' to the formula.", name, v.Expr).In(name))
		}
	}
	return nil
}

func distinctAndWhole(column *table.Column) bool {
	numbers, _, _ := column.AsNumbers()
	seen := map[float64]bool{}
	for _, v := range numbers {
		if v != math.Trunc(v) || seen[v] {
			return false
		}
		seen[v] = true
	}
	return len(seen) >= FewestKeys
}
