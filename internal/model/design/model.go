package design

// This file joins a spec to a link and priors.

import (
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/model/formula"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Model is all that defines a posterior, apart from the rows.
type Model struct {
	Spec   *Spec   `json:"design"`
	Family Family  `json:"family"`
	Slopes []Slope `json:"slopes"` // in the formula's order
}

// Slope is one coefficient's column and prior, in the user's units.
type Slope struct {
	Name    string  `json:"name"`
	Center  float64 `json:"center"`
	Scale   float64 `json:"scale"`
	PriorSD float64 `json:"prior_sd"`
	// Mean is over all the fitted rows. It tells their table from another.
	Mean float64 `json:"mean"`
}

// RawModel puts the priors on the coefficients as they are, for a mapper that cannot see the whole table.
func RawModel(spec *Spec, family Family) *Model {
	m := &Model{Spec: spec, Family: family}
	spec.compile()
	for _, column := range spec.features {
		m.Slopes = append(m.Slopes, Slope{Name: column.Name, Scale: 1, PriorSD: family.SlopeSD})
	}
	return m
}

// Config returns the model as package gevmodel takes it.
func (m *Model) Config() gevmodel.Config {
	prior := gevmodel.Prior{Center: make([]float64, len(m.Slopes)), SD: make([]float64, 1+len(m.Slopes)), ShapeSD: m.Family.ShapeSD}
	prior.SD[0] = m.Family.InterceptSD
	for i, column := range m.Spec.features {
		prior.Center[column.Index-1], prior.SD[column.Index] = m.Slopes[i].Center, m.Slopes[i].PriorSD
	}
	prior.LogisticShape = m.Family.Priors == HazardPriors
	if m.Family.LogHazard != nil {
		prior.LogHazard = *m.Family.LogHazard
	}
	config := gevmodel.Config{Link: m.Family.Link, Prior: prior, NonEventsKept: m.Spec.NonEventsKept}
	if m.Family.Xi != nil {
		config.FixedXi, config.Xi = true, *m.Family.Xi
	}
	return config
}

// ConfigIn is Config, for work that keeps to an environment's workers and stops with its context.
func (m *Model) ConfigIn(env parallel.Env) gevmodel.Config {
	config := m.Config()
	config.Workers, config.Context = env.Workers, env.Context
	return config
}

// OffsetWarnings points out an offset that was probably meant as an exposure.
func (s *Spec) OffsetWarnings(family Family) (warnings []*notice.Notice) {
	for _, offset := range s.Offsets {
		if family.HasWalls() && offset.Is("log") {
			warnings = append(warnings, notice.New(OffsetAsExposure,
				"offset(%s) multiplies the hazard only under the cloglog link.", offset).With(offset.Args[0].Label()))
		}
	}
	return warnings
}

// Check refuses a stored model whose parts do not fit together.
func (m *Model) Check() error {
	s := m.Spec
	if s == nil {
		return notice.New(DamagedModel, "it has no design")
	}
	expressions := append([]*formula.Expr{s.Outcome.Expr}, s.Offsets...)
	for _, e := range []*formula.Expr{s.Where, s.trials()} {
		if e != nil {
			expressions = append(expressions, e)
		}
	}
	if s.WhereColumns < 0 || s.WhereColumns >= len(s.Columns) || s.Holdout != nil && !(s.Holdout.Share > 0 && s.Holdout.Share < 1) {
		return notice.New(DamagedModel, "its choice of rows makes no sense")
	}
	if err := s.checkTerms(); err != nil {
		return err
	}
	for _, v := range s.Variables {
		expressions = append(expressions, v.source())
	}
	expressions = append(expressions, s.groupings()...)
	names := slices.DeleteFunc([]string{s.Weights, s.Exposure}, func(name string) bool { return name == "" })
	for _, e := range expressions {
		if e == nil || e.CheckArithmetic() != nil {
			return notice.New(DamagedModel, "an expression is missing or cannot be computed")
		}
		names = append(names, e.Columns()...)
	}
	if slices.ContainsFunc(names, func(name string) bool { return s.column(name) < 0 }) {
		return notice.New(DamagedModel, "it uses a column that it does not list")
	}
	if len(s.features) != len(m.Slopes) {
		return notice.New(DamagedModel, "its slopes do not match its terms")
	}
	_, err := gevmodel.New(m.Config())
	return err
}

// Describes reports whether the moments are those of the rows that were fitted.
func (m *Model) Describes(moments Moments) bool {
	if len(moments.Means) != len(m.Slopes) {
		return false
	}
	for i, column := range m.Spec.features {
		mean, sd := moments.Means[column.Index-1], moments.sd(column.Index-1)
		if !(math.Abs(mean-m.Slopes[i].Mean) <= 1e-9*sd+1e-11*math.Abs(mean)) {
			return false
		}
	}
	return true
}
