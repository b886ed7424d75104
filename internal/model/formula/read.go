package formula

import (
	"cmp"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
)

// This file reads a formula or a condition for one table.

// Read parses a formula, gives each name the spelling that it has among the columns, and expands the terms.
// A dot stands for every named column but the outcome's, those set apart and a writer's bookkeeping.
func Read(source string, columns []string, apart ...string) (outcome *Expr, terms *Terms, err error) {
	defer func() { err = Locate(err, "", source) }()
	f, err := Parse(source)
	if err == nil {
		err = cmp.Or(f.Outcome.resolve(columns), f.Terms.resolve(columns))
	}
	if err != nil {
		return nil, nil, err
	}
	if outcome = f.Outcome; outcome.Is(Factor) {
		outcome = outcome.Args[0]
	}
	apart = append(outcome.Columns(), apart...)
	terms, err = f.Expand(slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return name == "" || table.IsBookkeeping(name) || slices.Contains(apart, name) }))
	return outcome, terms, err
}

// ReadCondition is Read for a condition on the rows.
func ReadCondition(source string, columns []string) (*Expr, error) {
	e, err := ParseExpr(source)
	if err == nil {
		err = cmp.Or(e.CheckCondition(), e.resolve(columns))
	}
	return e, Locate(err, "the condition", source)
}

func (e *Expr) resolve(columns []string) error {
	return e.Walk(func(part *Expr) error {
		if part.Kind != Column {
			return nil
		}
		i, err := table.Find(columns, part.Name)
		if err != nil {
			return &SyntaxError{At: part.At, Problem: notice.Of(err), OfTable: true}
		}
		part.Name = columns[i]
		return nil
	})
}
