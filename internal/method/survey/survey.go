// Package survey describes a table before anything is fitted, and so completes the model.
package survey

// This file runs the survey's steps in order.

import (
	"fmt"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fingerprint"
	"github.com/gevreg/gevreg/internal/model/identify"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Survey is a model, and what was found in making it.
type Survey struct {
	// Model has yet to be Measured on all the rows.
	Model *design.Model
	design.Findings
	// WithStrays, if stray values would decide a fit and so have failed it, is a weighted sample that holds them.
	WithStrays *gevmodel.Rows
	Subsample  *design.Subsample

	env    parallel.Env
	print  fingerprint.Print
	ranges map[string][2]float64
}

// Run profiles the table, completes the spec and sets the priors.
func Run(engine round.Engine, request design.Request, family design.Family, sampling Sampling) (*Survey, error) {
	t := engine.Table()
	request.Plain, request.Frame = family.Priors == design.PlainPriors, t.Storage().Frame
	spec, err := design.Draft(request, t.Columns())
	if err == nil {
		err = spec.GuessTypes(engine.Env().Context, t)
	}
	var found Profiled
	for again, left := true, 3; again && left > 0 && err == nil; left-- { // a condition on a column's type changes the rows that settle another's
		if found, err = (Profile{spec, sampling}).run(engine); err != nil {
			return nil, err
		}
		again, err = spec.SettleTypes(found.Profile)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Name(), err)
	}
	if found.Profile.Rows == 0 {
		return nil, notice.New(design.NoRows, "%s has a header but no rows", t.Name())
	}
	s, raw := &Survey{env: engine.Env()}, found.Strata.Joined()
	findings, err := spec.Complete(found.Profile, request, raw)
	if err != nil {
		return nil, err
	}
	if s.Subsample, err = found.Strata.encode(spec, raw); err != nil {
		return nil, err
	}
	if s.print, err = found.print(spec); err != nil {
		return nil, err
	}
	names := make([]string, len(spec.Features()))
	for _, f := range spec.Features() {
		names[f.Index-1] = f.Name
	}
	s.Findings, s.ranges = *findings, spec.Ranges(found.Profile)
	var read notice.Remarks
	read.Note(t.Notes()...)
	s.Remarks = notice.Join(read, s.Remarks)
	s.Note(identify.Sample{
		Rows: s.Subsample.Own, Names: names, Baselines: spec.Baselines(), AllEvents: s.Subsample.EventThreshold == 0, AllNonEvents: s.Subsample.NonEventThreshold == 0,
		OneOutcome: findings.OneOutcome,
	}.Notes()...)
	if err := s.setPriors(spec, family); err != nil {
		return nil, err
	}
	s.Warn(spec.OffsetWarnings(s.Model.Family)...)
	return s, s.judgeStrays(engine, sampling)
}
