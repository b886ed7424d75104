package design

// This file decides in which terms a factor's baseline gets a slope.

import (
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/model/formula"
)

// uncovered follows R: within a term, a factor's baseline needs no slope if the rest of the
// term lies within an earlier one. It lists the term's other variables, factors or not.
func (s *Spec) uncovered(t int) (variables []int) {
	term := s.Terms[t]
	for k, v := range term.Variables {
		rest := slices.Delete(slices.Clone(term.Variables), k, k+1)
		covers := func(earlier Term) bool {
			return !slices.ContainsFunc(rest, func(r int) bool { return !slices.Contains(earlier.Variables, r) })
		}
		if len(rest) > 0 && !slices.ContainsFunc(s.Terms[:t], covers) {
			variables = append(variables, v)
		}
	}
	return variables
}

// markLogicals gives levels to each comparison of which some term needs FALSE as well as TRUE. Any other is one column of 0 and 1.
func (s *Spec) markLogicals() {
	for t := range s.Terms {
		for _, v := range s.uncovered(t) {
			s.Variables[v].Logical = s.Variables[v].Expr.IsLogical()
		}
	}
}

func (s *Spec) chooseContrasts() {
	for t := range s.Terms {
		for _, v := range s.uncovered(t) {
			if s.Variables[v].Levels != nil {
				s.Terms[t].WithBaseline = append(s.Terms[t].WithBaseline, v)
			}
		}
	}
}

// checkNested refuses debt/income between two numbers. R would fit it, but as a product, and it is far likelier to mean a ratio.
func (s *Spec) checkNested() error {
	isNumber := func(e *formula.Expr) bool {
		return slices.ContainsFunc(s.Variables, func(v Variable) bool { return v.Levels == nil && !v.Expr.IsLogical() && v.Expr.String() == e.String() })
	}
	for _, e := range s.nested {
		if a, b := e.Args[0], e.Args[1]; isNumber(a) && isNumber(b) {
			return formula.Locate(&formula.SyntaxError{At: e.At, OfTable: true, Problem: notice.New(NestedNumbers,
				"for the ratio write I(%[1]s/%[2]s); for what R means by the slash write %[1]s + %[1]s:%[2]s, or factor(%[1]s)/%[2]s if %[1]s holds categories", a, b)}, "", s.Formula)
		}
	}
	return nil
}
