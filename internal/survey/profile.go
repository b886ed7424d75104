// Package survey holds the rounds that describe a table before anything is fitted.
package survey

// This file holds the first round of every method.

import (
	"errors"
	"fmt"
	"iter"

	"github.com/gevreg/gevreg/internal/design"
	"github.com/gevreg/gevreg/internal/record"
	"github.com/gevreg/gevreg/internal/round"
)

// Profile is the round that gathers the evidence for a draft spec.
type Profile struct {
	Draft *design.Spec `json:"draft"`
}

// Info names the round.
func (p Profile) Info() round.Info { return round.Info{Name: "profile", Columns: p.Draft.Columns} }

// Map emits the split's profile.
func (p Profile) Map(split *round.Split, emit func(int, *design.Profile)) error {
	total := p.Draft.NewProfile()
	err := round.Fold(split, p.Draft.Profile, func(next *design.Profile) error { return p.Draft.Merge(total, next) })
	emit(split.Index, total)
	return err
}

// Reduce merges the profiles.
func (p Profile) Reduce(records iter.Seq2[record.Record[*design.Profile], error]) (*design.Profile, error) {
	total := p.Draft.NewProfile()
	return total, round.Each(records, func(next *design.Profile) error { return p.Draft.Merge(total, next) })
}

// Survey is a complete spec, and what was found in making it.
type Survey struct {
	Spec *design.Spec
	design.Findings
}

// Run profiles the table and completes the spec.
func Run(engine round.Engine, request design.Request) (*Survey, error) {
	t := engine.Table()
	spec, err := design.Draft(request, t.Columns)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Name(), err)
	}
	var profile *design.Profile
	for again := true; again; again = spec.KeepSpelling(profile) {
		if profile, err = round.Run(engine, Profile{spec}); err != nil {
			return nil, err
		}
	}
	findings, err := spec.Complete(profile, request.Baselines)
	if errors.Is(err, design.ErrNoRows) {
		return nil, fmt.Errorf("%s %w", t.Name(), err)
	}
	if err != nil {
		return nil, err
	}
	findings.Notes = append(t.Notes, findings.Notes...)
	return &Survey{spec, *findings}, nil
}
