// Package design turns a table's blocks into a model's rows. A Request is resolved
// against the header into a draft Spec; a Profile of the table completes it with
// types and levels; and with the columns' Moments it becomes a Model.
package design

// This file defines the Spec, and drafts one from what the user asked for.

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gevreg/gevreg/internal/formula"
	"github.com/gevreg/gevreg/internal/table"
)

// Request is what the user said about the columns.
type Request struct {
	Formula                   string
	Event                     string
	Trials, Weights, Exposure string
	Baselines                 map[string]string // by column
}

// Spec says how to encode rows. It is stored in fits and spec files.
type Spec struct {
	Formula   string          `json:"formula"`
	Columns   []table.Request `json:"columns"` // those read; a row that is missing one is dropped
	Outcome   Outcome         `json:"outcome"`
	Trials    string          `json:"trials,omitempty"`
	Weights   string          `json:"weights,omitempty"`
	Exposure  string          `json:"exposure,omitempty"`
	Offsets   []*formula.Expr `json:"offsets,omitempty"`
	Variables []Variable      `json:"variables"`
	Terms     []Term          `json:"terms"`
}

// Variable is a column, or something computed from columns.
type Variable struct {
	Expr *formula.Expr `json:"expression"`
	// Levels, with the baseline first, make the variable categorical.
	Levels []string `json:"levels,omitempty"`
	// ByValue says that the levels are numbers, so 1 and 1.0 are the same one.
	ByValue bool `json:"by_value,omitempty"`
}

// source is the expression under any factor().
func (v Variable) source() *formula.Expr {
	if v.Expr.Is(formula.Factor) {
		return v.Expr.Args[0]
	}
	return v.Expr
}

// LevelName names a level's indicator, as in region[north].
func (v Variable) LevelName(level string) string { return v.source().Label() + "[" + level + "]" }

// Term is a product of Variables, given by index.
type Term struct {
	Variables []int `json:"variables"`
	// WithBaseline lists those whose baseline also gets a slope.
	WithBaseline []int `json:"with_baseline,omitempty"`
}

// Draft resolves a request against a table's column names.
func Draft(request Request, columns []string) (*Spec, error) {
	parsed, err := formula.Parse(request.Formula)
	if err != nil {
		return nil, err
	}
	s := &Spec{Formula: request.Formula, Trials: request.Trials, Weights: request.Weights, Exposure: request.Exposure}
	s.Outcome = Outcome{Expr: Variable{Expr: parsed.Outcome}.source(), Event: request.Event}
	if err := s.resolveNames(parsed, columns); err != nil {
		return nil, err
	}
	if err := s.want(s.Outcome.Expr); err != nil {
		return nil, err
	}
	outcomeColumns := len(s.Columns)
	for _, name := range []string{s.Trials, s.Weights, s.Exposure} {
		if name != "" && s.wantColumn(name) < outcomeColumns {
			return nil, fmt.Errorf("%s is the outcome, so it cannot also be the trials, weights or exposure", name)
		}
	}
	terms, err := parsed.Expand(slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return name == "" || s.column(name) >= 0 }))
	if err != nil {
		return nil, err
	}
	return s, s.addTerms(terms)
}

// resolveNames gives every name the spelling that it has in the table.
func (s *Spec) resolveNames(parsed *formula.Formula, columns []string) error {
	resolve := func(name *string) error {
		i, err := table.Find(columns, *name)
		if err == nil {
			*name = columns[i]
		}
		return err
	}
	inFormula := func(e *formula.Expr) error {
		if e.Kind != formula.Column {
			return nil
		}
		return resolve(&e.Name)
	}
	err := errors.Join(parsed.Outcome.Walk(inFormula), parsed.Terms.Walk(inFormula))
	for _, name := range []*string{&s.Trials, &s.Weights, &s.Exposure} {
		if err == nil && *name != "" {
			err = resolve(name)
		}
	}
	return err
}

func (s *Spec) addTerms(terms *formula.Terms) error {
	s.Offsets = terms.Offsets
	for _, offset := range terms.Offsets {
		if err := s.want(offset); err != nil {
			return err
		}
	}
	for _, e := range terms.Variables {
		v := Variable{Expr: e}
		if v.source().String() == s.Outcome.Expr.String() {
			return fmt.Errorf("%s is the outcome, so it cannot also be a predictor; remove it from the right of the ~", v.source())
		}
		if err := s.want(v.source()); err != nil {
			return err
		}
		if e.Is(formula.Factor) && v.source().Kind == formula.Column {
			s.Columns[s.column(v.source().Name)].AsText = true
		}
		s.Variables = append(s.Variables, v)
	}
	for _, product := range terms.Products {
		s.Terms = append(s.Terms, Term{Variables: product})
	}
	if len(s.Terms) >= mostParameters {
		return errTooManyParameters(len(s.Terms)+1, "")
	}
	return nil
}

// want adds an expression's columns to those read.
func (s *Spec) want(e *formula.Expr) error {
	if err := e.CheckArithmetic(); err != nil {
		return err
	}
	for _, name := range columnsOf(e) {
		s.wantColumn(name)
	}
	return nil
}

func columnsOf(e *formula.Expr) (names []string) {
	if e.Kind == formula.Column {
		return []string{e.Name}
	}
	for _, arg := range e.Args {
		names = append(names, columnsOf(arg)...)
	}
	return names
}

func (s *Spec) wantColumn(name string) int {
	if s.column(name) < 0 {
		s.Columns = append(s.Columns, table.Request{Name: name})
	}
	return s.column(name)
}

// column returns a column's index in a block, or -1.
func (s *Spec) column(name string) int {
	return slices.IndexFunc(s.Columns, func(r table.Request) bool { return r.Name == name })
}

// Plain is the spec of a numeric table whose outcome comes first.
func Plain(columns []string) (*Spec, error) {
	first := slices.IndexFunc(columns, func(name string) bool { return name != "" })
	return Draft(Request{Formula: formula.Quote(columns[first]) + " ~ ."}, columns)
}
