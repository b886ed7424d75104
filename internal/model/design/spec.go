// Package design turns a table's blocks into a model's rows. A Request is resolved
// against the header into a draft Spec; a Profile of the table completes it with
// types and levels; and with the columns' Moments it becomes a Model.
package design

// This file defines the Spec, and drafts one from what the user asked for.

import (
	"cmp"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/formula"
)

// Request is what the user said about the columns.
type Request struct {
	Formula                   string
	Event                     string
	Trials, Weights, Exposure string
	Baselines                 map[string]string // by column
	Where                     string
	Holdout                   *Holdout
	KeepMissing               bool
	NonEventsKept             float64 // 0 if the table is not down-sampled
	// Plain keeps R's baselines, and fills missing cells with means.
	Plain bool
}

// Spec says how to encode rows. It is stored in fits and spec files.
type Spec struct {
	Formula string          `json:"formula"`
	Columns []table.Request `json:"columns"` // those read; a row that is missing one is dropped
	// Types has one for each column, by name, except in a fit that was saved before columns had them.
	Types   map[string]table.Type `json:"types,omitempty"`
	Outcome Outcome               `json:"outcome"`
	// Trials names a column, or else is the text of TrialsFrom.
	Trials     string          `json:"trials,omitempty"`
	TrialsFrom *formula.Expr   `json:"trials_from,omitempty"`
	Weights    string          `json:"weights,omitempty"`
	Exposure   string          `json:"exposure,omitempty"`
	Offsets    []*formula.Expr `json:"offsets,omitempty"`
	Variables  []Variable      `json:"variables"`
	Terms      []Term          `json:"terms"`
	Groups     []Group         `json:"groups,omitempty"`

	// Where picks the rows. The last WhereColumns of Columns serve only it, so they may be missing.
	Where        *formula.Expr `json:"where,omitempty"`
	WhereColumns int           `json:"where_columns,omitempty"`
	Holdout      *Holdout      `json:"holdout,omitempty"`
	// KeepsMissing says that a row is used even if a predictor is missing.
	KeepsMissing bool `json:"keeps_missing,omitempty"`
	// NeverMissing lists the predictors' columns that no fitted row lacked. A row that lacks one is not used even so.
	NeverMissing []string `json:"never_missing,omitempty"`
	// NonEventsKept is the chance with which each of the population's non-events is in the table. Zero means 1.
	NonEventsKept float64 `json:"non_events_kept,omitempty"`
	// Unseen, set only for scoring, is what to do with a level that the fit never saw.
	Unseen string `json:"unseen,omitempty"`
	// RoundsQuotients is set in a fit that was saved when 0.5 %/% 0.1 gave 5.
	RoundsQuotients bool `json:"rounds_quotients,omitempty"`

	features []Feature       // set once it is complete
	storage  table.Storage   // in a draft
	nested   []*formula.Expr // in a draft
}

// trials is nil if each row is one.
func (s *Spec) trials() *formula.Expr { return cmp.Or(s.TrialsFrom, columnNamed(s.Trials)) }

// columnsOf lists the columns that some expressions read. It passes over nil.
func columnsOf(all ...*formula.Expr) (names []string) {
	for _, e := range all {
		if e != nil {
			names = append(names, e.Columns()...)
		}
	}
	return names
}

// Kept returns the share of the population's non-events that the table holds.
func (s *Spec) Kept() float64 { return cmp.Or(s.NonEventsKept, 1) }

// Term is a product of Variables, given by index.
type Term struct {
	Variables []int `json:"variables"`
	// WithBaseline lists those whose baseline also gets a slope.
	WithBaseline []int `json:"with_baseline,omitempty"`
	// Parts, if any variable is an ns() or a poly(), says which column of each the term takes.
	Parts []int `json:"parts,omitempty"`
}

// Draft resolves a request against a table's column names.
func Draft(request Request, columns []string) (*Spec, error) {
	s := &Spec{
		Formula: request.Formula, Trials: request.Trials, Weights: request.Weights, Exposure: request.Exposure,
		Holdout: request.Holdout, KeepsMissing: request.KeepMissing, NonEventsKept: request.NonEventsKept,
	}
	var unknown error // reported after any mistake in the formula
	for _, name := range []*string{&s.Trials, &s.Weights, &s.Exposure} {
		if i, err := table.Find(columns, *name); err == nil {
			*name = columns[i]
		} else if *name != "" {
			unknown = cmp.Or(unknown, err)
		}
	}
	response, terms, err := formula.Read(request.Formula, columns, s.Trials, s.Weights, s.Exposure)
	if err = cmp.Or(err, unknown); err != nil {
		return nil, err
	}
	if err := s.setResponse(response, request.Event); err != nil {
		return nil, err
	}
	if err := s.setTerms(terms); err != nil {
		return nil, formula.Locate(err, "", request.Formula)
	}
	return s, s.setWhere(request.Where, columns)
}

func (s *Spec) setResponse(r formula.Response, event string) error {
	s.Outcome = Outcome{Expr: r.Outcome, Event: event}
	switch {
	case r.Trials != nil && s.Trials != "", r.Weights != nil && s.Weights != "":
		return notice.New(GivenTwice, "the left of the formula gives the trials or the weights, so they cannot be given apart from it too")
	case r.Trials != nil && event != "":
		return notice.New(GivenTwice, "the left of the formula counts events, so no value can be named as the event")
	case r.Trials != nil:
		if s.Trials = r.Trials.Label(); r.Trials.Kind != formula.Column {
			s.TrialsFrom = r.Trials
		}
	}
	if r.Weights != nil {
		s.Weights = r.Weights.Name
	}
	return nil
}

// setTerms also lists the columns to read, with the outcome's first.
func (s *Spec) setTerms(terms *formula.Terms) error {
	if err := s.want(s.Outcome.Expr); err != nil {
		return err
	}
	outcomeColumns := len(s.Columns)
	for _, e := range []*formula.Expr{s.trials(), columnNamed(s.Weights), columnNamed(s.Exposure)} {
		if e == nil {
			continue
		}
		if err := s.want(e); err != nil {
			return err
		}
		if e.Kind == formula.Column && s.column(e.Name) < outcomeColumns {
			return notice.New(OutcomeReused, "%s is the outcome, so it cannot also be the trials, weights or exposure", e.Name)
		}
	}
	s.Offsets, s.nested = terms.Offsets, terms.Nested
	for _, offset := range terms.Offsets {
		if err := s.want(offset); err != nil {
			return err
		}
	}
	for _, e := range terms.Variables {
		v := Variable{Expr: e}
		if _, err := v.options(); err != nil {
			return err
		}
		if v.source().String() == s.Outcome.Expr.String() {
			return e.Mistake("%s is the outcome, so it cannot also be a predictor; remove it from the right of the ~", v.source())
		}
		if err := s.want(v.source()); err != nil {
			return err
		}
		if v.groupsCells() && v.source().Kind == formula.Column {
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
	s.markLogicals()
	return s.addGroups(terms.Bars)
}

// want adds an expression's columns to those read.
func (s *Spec) want(e *formula.Expr) error {
	if err := e.CheckArithmetic(); err != nil {
		return err
	}
	s.wantColumnsOf(e)
	return e.Walk(func(part *formula.Expr) error {
		if part.Is("is.na") {
			return &formula.SyntaxError{At: part.At, Problem: notice.New(IsNAInFormula, "is.na() serves only in a condition, since a row with a missing cell is dropped")}
		}
		return nil
	})
}

func (s *Spec) wantColumnsOf(e *formula.Expr) {
	for _, name := range e.Columns() {
		s.wantColumn(name)
	}
	for _, name := range e.TextColumns() {
		s.Columns[s.column(name)].AsText = true
	}
}

func (s *Spec) wantColumn(name string) int {
	if s.column(name) < 0 {
		s.Columns = append(s.Columns, table.Request{Name: name})
	}
	return s.column(name)
}

// column returns a column's index in a block, or -1.
func (s *Spec) column(name string) int { return position(s.Columns, name) }

// Plain is the spec of a numeric table whose outcome comes first.
func Plain(columns []string) (*Spec, error) {
	first := slices.IndexFunc(columns, func(name string) bool { return name != "" })
	return Draft(Request{Formula: formula.Quote(columns[first]) + " ~ ."}, columns)
}
