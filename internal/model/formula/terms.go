package formula

// This file expands the right-hand side into terms, as R's terms() does.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
)

// Terms is an expanded right-hand side. The intercept is always there.
type Terms struct {
	// Variables are columns or calls, in order of first appearance.
	Variables []*Expr
	// Products lists each term's Variables, ascending. Terms of fewer variables come first.
	Products [][]int
	Offsets  []*Expr
	Bars     []Bar
	// Nested lists each a/b, which someone could have meant as a ratio.
	Nested []*Expr
}

// mostTerms stops a product of sums from growing without bound.
const mostTerms = 10_000

type expander struct {
	dot       []string
	variables []*Expr
	indexes   map[string]int
	nested    []*Expr
}

// termSet is an ordered set of terms.
type termSet struct {
	terms [][]int
	has   map[string]bool
}

func (s *termSet) add(terms ...[]int) {
	if s.has == nil {
		s.has = map[string]bool{}
	}
	for _, term := range terms {
		if key := fmt.Sprint(term); !s.has[key] {
			s.has[key], s.terms = true, append(s.terms, term)
		}
	}
}

// ordered puts the terms of fewer variables first.
func (s termSet) ordered() [][]int {
	return slices.SortedStableFunc(slices.Values(s.terms), func(a, b []int) int { return cmp.Compare(len(a), len(b)) })
}

// joined is the product of all the terms.
func (s termSet) joined() termSet {
	return termSet{terms: [][]int{slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.terms...))))}}
}

// Expand lists the terms. A dot stands for the given columns.
func (f *Formula) Expand(dot []string) (*Terms, error) {
	x := &expander{dot: dot, indexes: map[string]int{}}
	all, err := x.expand(f.Terms)
	if err != nil {
		return nil, err
	}
	t := &Terms{}
	for _, term := range all.ordered() {
		alone := slices.IndexFunc(term, func(v int) bool { return x.variables[v].Is(Offset) || x.variables[v].isBar() })
		if alone < 0 {
			if len(term) > 0 {
				t.Products = append(t.Products, term)
			}
			continue
		}
		switch e := x.variables[term[alone]]; {
		case len(term) > 1:
			return nil, e.Mistake("%s cannot be part of a product", e)
		case e.Is(Offset):
			t.Offsets = append(t.Offsets, e.Args[0])
		default:
			bars, err := x.bar(e)
			if err != nil {
				return nil, err
			}
			t.Bars = append(t.Bars, bars...)
		}
	}
	t.Nested = x.nested
	t.keepUsed(x.variables)
	return t, nil
}

// keepUsed numbers the variables that some product has.
func (t *Terms) keepUsed(variables []*Expr) {
	lists := [][][]int{t.Products}
	for _, bar := range t.Bars {
		lists = append(lists, bar.Products)
	}
	used := slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Concat(lists...)...))))
	for _, v := range used {
		t.Variables = append(t.Variables, variables[v])
	}
	for _, products := range lists {
		for i, term := range products {
			products[i] = make([]int, len(term))
			for k, v := range term {
				products[i][k], _ = slices.BinarySearch(used, v)
			}
		}
	}
}

func (x *expander) variable(e *Expr) []int {
	index, seen := x.indexes[e.String()]
	if !seen || e.isBar() { // one that is given twice is reported
		index, x.variables = len(x.variables), append(x.variables, e)
		x.indexes[e.String()] = index
	}
	return []int{index}
}

func (x *expander) expand(e *Expr) (set termSet, err error) {
	switch {
	case e.Kind == Dot:
		for _, name := range x.dot {
			set.add(x.variable(&Expr{Kind: Column, Name: name}))
		}
	case e.Kind == Column || e.Kind == Call || e.isBar():
		set.add(x.variable(e))
	case e.Kind == Text:
		return set, e.Mistake("a column's name goes in backticks, not quotes, as in %s", Quote(e.Name))
	case e.Kind == Group || e.Name == "+" && len(e.Args) == 1:
		return x.expand(e.Args[0])
	case e.Kind == Number && e.Value == 1:
		set.add([]int{})
	case e.Kind == Number && e.Value == 0, e.Name == "-" && e.Args[len(e.Args)-1].Kind == Number:
		return set, &SyntaxError{At: e.last().At, Problem: notice.New(NoIntercept, "every model has an intercept, so remove the 0 or -1")}
	case len(e.Args) == 2 && slices.Contains([]string{"+", "-", ":", "*"}, e.Name), (e.Name == "/" || e.Name == "%in%") && e.Args[1].Columns() != nil:
		return x.combine(e)
	case e.Name == "^" && (e.Args[0].Kind == Group || e.Args[0].Kind == Dot) && e.Args[1].Kind == Number && e.Args[1].Value >= 1:
		return x.power(e)
	case e.isOperator("|") && !e.Args[1].IsLogical():
		return set, e.Args[1].Mistake("a term with a bar goes in parentheses, as in y ~ x + (1 | %s)", e.Args[1])
	default:
		return set, e.Mistake("%[1]s is not a term; for arithmetic write I(%[1]s), and for a column of that name use backticks", e)
	}
	return set, nil
}

// last is an operator's right side, a call's last argument, or anything else itself.
func (e *Expr) last() *Expr {
	if e.Args == nil {
		return e
	}
	return e.Args[len(e.Args)-1]
}

func (x *expander) combine(e *Expr) (termSet, error) {
	left, err := x.expand(e.Args[0])
	if err != nil {
		return left, err
	}
	right, err := x.expand(e.Args[1])
	if err != nil {
		return right, err
	}
	switch e.Name {
	case "+":
		left.add(right.terms...)
		return left, nil
	case "-":
		if bars := e.Args[1].bars(); bars != nil {
			return left, bars[0].Mistake("a term with a bar cannot be subtracted; leave it out")
		}
		var rest termSet
		rest.add(slices.DeleteFunc(left.terms, func(term []int) bool { return right.has[fmt.Sprint(term)] })...)
		return rest, nil
	case ":":
		return cross(left, right)
	case "%in%":
		return cross(left, right.joined())
	case "/":
		within, err := cross(left.joined(), right)
		left.add(within.terms...)
		x.nested = append(x.nested, e)
		return left, err
	}
	products, err := cross(left, right)
	left.add(slices.Concat(right.terms, products.terms)...)
	return left, err
}

// power expands (a + b + c)^2 to all products of up to two of them.
func (x *expander) power(e *Expr) (termSet, error) {
	base, err := x.expand(e.Args[0])
	set := base
	for k := 2; err == nil && float64(k) <= e.Args[1].Value && k <= len(base.terms); k++ {
		set, err = cross(set, base)
	}
	return set, err
}

func cross(left, right termSet) (set termSet, err error) {
	for _, a := range left.terms {
		for _, b := range right.terms {
			product := slices.Concat(a, b)
			slices.Sort(product)
			if set.add(slices.Compact(product)); len(set.terms) > mostTerms {
				return set, notice.New(TooManyTerms, "the formula expands to over %s terms; use fewer columns or products", words.Number(mostTerms))
			}
		}
	}
	return set, nil
}
