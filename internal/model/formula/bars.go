package formula

// This file expands the terms that hold a bar, as lme4 does.

import (
	"slices"
)

// Bar is a term whose coefficients vary by group.
type Bar struct {
	// By gives the labels whose combinations are the groups.
	By        []*Expr
	Intercept bool
	// Products is as in Terms, whose Variables it shares.
	Products [][]int
	// Independent says that the coefficients are not correlated.
	Independent bool
	// Source is the term as it was written, which for a/b makes two bars.
	Source *Expr
}

func (e *Expr) isBar() bool { return e.Kind == Group && e.Args[0].isOperator("|") }

// bars lists those among the terms.
func (e *Expr) bars() (found []*Expr) {
	if e.isBar() {
		return []*Expr{e}
	}
	for _, arg := range e.Args {
		if e.Kind != Call {
			found = append(found, arg.bars()...)
		}
	}
	return found
}

// HasBars reports whether a formula has group-level effects. One that cannot be parsed has none.
func HasBars(source string) bool {
	f, err := Parse(source)
	return err == nil && f.Terms.bars() != nil
}

func (e *Expr) groupingColumns() (names []string) {
	for _, bar := range e.bars() {
		names = append(names, bar.Args[0].Args[1].Columns()...)
	}
	return names
}

// withoutZero takes any 0 or -1 out of a sum, and leaves 1 if nothing else remains.
func (e *Expr) withoutZero() (rest *Expr, found bool) {
	one := &Expr{Kind: Number, Value: 1}
	switch subtractsOne := e.isOperator("-") && e.last().Kind == Number && e.last().Value == 1; {
	case e.Kind == Number && e.Value == 0, subtractsOne && len(e.Args) == 1:
		return one, true
	case subtractsOne:
		rest, _ = e.Args[0].withoutZero()
		return rest, true
	case e.isOperator("+") && len(e.Args) == 2:
		left, inLeft := e.Args[0].withoutZero()
		right, inRight := e.Args[1].withoutZero()
		return &Expr{Kind: Operator, Name: "+", Args: []*Expr{left, right}, At: e.At}, inLeft || inRight
	}
	return e, false
}

// bar returns one for each grouping on the right.
func (x *expander) bar(e *Expr) (bars []Bar, err error) {
	left, right := e.Args[0].Args[0], e.Args[0].Args[1]
	if left.isOperator("|") || left.bars() != nil || right.bars() != nil {
		return nil, e.Mistake("a term takes one bar; for nested groups write (1 | a/b), and for crossed ones (1 | a) + (1 | b)")
	}
	if left.IsLogical() && right.IsLogical() {
		return nil, e.Mistake("%[1]s is not a term; for a condition write I%[1]s", e)
	}
	left, noIntercept := left.withoutZero()
	set, err := x.expand(left)
	if err != nil {
		return nil, err
	}
	products := slices.DeleteFunc(set.ordered(), func(term []int) bool { return len(term) == 0 })
	if noIntercept && len(products) == 0 {
		return nil, e.Mistake("%s has nothing that varies; write (1 | %s)", e, right)
	}
	if slices.ContainsFunc(slices.Concat(products...), func(v int) bool { return x.variables[v].Is(Offset) }) {
		return nil, e.Mistake("offset() has no coefficient, so it cannot vary by group")
	}
	labels := &expander{indexes: map[string]int{}}
	groupings, err := labels.expand(right)
	if err != nil {
		return nil, err
	}
	if len(groupings.terms) == 0 || slices.ContainsFunc(groupings.terms, func(term []int) bool { return len(term) == 0 }) {
		return nil, right.Mistake("after the bar comes the column that names the groups, as in (1 | branch)")
	}
	for _, grouping := range groupings.ordered() {
		bar := Bar{Intercept: !noIntercept, Products: slices.Clone(products), Independent: e.Args[0].Doubled, Source: e}
		for _, v := range grouping {
			by := labels.variables[v]
			if by.Is(Factor) {
				by = by.Args[0]
			}
			bar.By = append(bar.By, by)
		}
		bars = append(bars, bar)
	}
	return bars, nil
}
