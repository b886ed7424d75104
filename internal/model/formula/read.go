package formula

import (
	"cmp"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
)

// This file reads a formula or a condition for one table.

// Response is the left-hand side. Trials and Weights are nil unless it gives them.
type Response struct{ Outcome, Trials, Weights *Expr }

// Read parses a formula, gives each name the spelling that it has among the columns, and expands the terms.
// A dot stands for every named column but those on the left, those that group the rows, those set apart and a writer's bookkeeping.
func Read(source string, columns []string, apart ...string) (response Response, terms *Terms, err error) {
	defer func() { err = Locate(err, "", source) }()
	f, err := Parse(source)
	if err == nil {
		err = cmp.Or(f.Outcome.resolve(columns), f.Terms.resolve(columns))
	}
	if err != nil {
		return response, nil, err
	}
	apart = slices.Concat(f.Outcome.Columns(), f.Terms.groupingColumns(), apart)
	terms, err = f.Expand(slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return name == "" || table.IsBookkeeping(name) || slices.Contains(apart, name) }))
	return f.Outcome.response(), terms, err
}

// response takes apart glm's cbind(s, n - s), and brms's s | trials(n) + weights(w).
func (e *Expr) response() (r Response) {
	switch {
	case e.Is(Factor):
		return Response{Outcome: e.Args[0]}
	case e.Is(bind):
		r.Outcome, r.Trials = e.Arg("events").plain(), e.Arg("others").plain()
		if r.Trials.isOperator("-") && len(r.Trials.Args) == 2 && r.Trials.Args[1].String() == r.Outcome.String() {
			r.Trials = r.Trials.Args[0]
		} else {
			r.Trials = &Expr{Kind: Operator, Name: "+", Args: []*Expr{r.Outcome.bracketed(), r.Trials.bracketed()}}
		}
		return r
	case e.isOperator("|"):
		if r = e.Args[0].response(); r.add(e.Args[1]) {
			return r
		}
	}
	return Response{Outcome: e}
}

// add reports whether e is made of trials() and weights().
func (r *Response) add(e *Expr) bool {
	switch {
	case e.Is(trials) && r.Trials == nil:
		r.Trials = e.Args[0]
	case e.Is(weights) && r.Weights == nil && e.Args[0].Kind == Column:
		r.Weights = e.Args[0]
	default:
		return e.isOperator("+") && len(e.Args) == 2 && r.add(e.Args[0]) && r.add(e.Args[1])
	}
	return true
}

// ReadCondition is Read for a condition on the rows.
func ReadCondition(source string, columns []string) (*Expr, error) {
	e, err := ParseExpr(source)
	if err == nil {
		unknown := e.resolve(columns)
		err = cmp.Or(e.CheckCondition(), unknown)
	}
	return e, Locate(err, "the condition", source)
}

func (e *Expr) resolve(columns []string) error {
	return e.Walk(func(part *Expr) error {
		if part.Kind != Column {
			return nil
		}
		i, err := table.Find(columns, part.Name)
		if err != nil && part.takeAsTruth() {
			return nil
		}
		if err != nil {
			return &SyntaxError{At: part.At, Problem: notice.Of(err), OfTable: true}
		}
		part.Name = columns[i]
		return nil
	})
}
