package design

// This file joins a spec to a link and priors.

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/formula"
	"github.com/gevreg/gevreg/internal/words"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// The names of the two parameters that are not slopes.
const (
	InterceptName = "Intercept"
	ShapeName     = "xi"
)

// Family is the link and the priors' scales, as the user gave them.
type Family struct {
	Link gevmodel.Link `json:"link"`
	Xi   *float64      `json:"xi,omitempty"` // if fixed
	// InterceptSD is for the predictor at the columns' means. SlopeSD is for a level's
	// indicator, and for a change of one sd in any other column.
	InterceptSD float64 `json:"intercept_sd"`
	SlopeSD     float64 `json:"prior_sd"`
	ShapeSD     float64 `json:"shape_sd"`
}

// DefaultFamily is the GEV link with weakly informative priors.
var DefaultFamily = Family{InterceptSD: 10, SlopeSD: 2.5, ShapeSD: 1}

// EstimatesXi reports whether ξ is a parameter.
func (f Family) EstimatesXi() bool { return f.Link == gevmodel.GEV && f.Xi == nil }

// Model is all that defines a posterior, apart from the rows.
type Model struct {
	Spec   *Spec   `json:"design"`
	Family Family  `json:"family"`
	Slopes []Slope `json:"slopes"` // in the formula's order
}

// Slope is one coefficient's prior, in the user's units.
type Slope struct {
	Name    string  `json:"name"`
	Center  float64 `json:"center"` // the column's mean
	PriorSD float64 `json:"prior_sd"`
}

// NewModel scales the priors by the table's moments.
func NewModel(spec *Spec, family Family, moments Moments) (*Model, error) {
	m := &Model{Spec: spec, Family: family, Slopes: []Slope{}}
	for _, column := range spec.slopes() {
		mean := moments.Means[column.index-1]
		sd := math.Sqrt(moments.Squares[column.index-1] / moments.Weight)
		if column.indicator || sd <= 1e-14*math.Abs(mean) { // a product can be constant
			sd = 1
		}
		if !(sd > 1e-100 && sd < 1e100) {
			return nil, fmt.Errorf("the values of %s are too large or too small to compute with; rescale them", words.Quote(column.name))
		}
		m.Slopes = append(m.Slopes, Slope{column.name, mean, family.SlopeSD / sd})
	}
	return m, nil
}

// RawModel puts the priors on the coefficients as they are, for a mapper that cannot see the whole table.
func RawModel(spec *Spec, family Family) *Model {
	m := &Model{Spec: spec, Family: family}
	for _, column := range spec.slopes() {
		m.Slopes = append(m.Slopes, Slope{Name: column.name, PriorSD: family.SlopeSD})
	}
	return m
}

// Config returns the model as package gevmodel takes it.
func (m *Model) Config() gevmodel.Config {
	prior := gevmodel.Prior{Center: make([]float64, len(m.Slopes)), SD: make([]float64, 1+len(m.Slopes)), ShapeSD: m.Family.ShapeSD}
	prior.SD[0] = m.Family.InterceptSD
	for i, column := range m.Spec.slopes() {
		prior.Center[column.index-1], prior.SD[column.index] = m.Slopes[i].Center, m.Slopes[i].PriorSD
	}
	config := gevmodel.Config{Link: m.Family.Link, Prior: prior}
	if m.Family.Xi != nil {
		config.FixedXi, config.Xi = true, *m.Family.Xi
	}
	return config
}

// Parameters turns θ into what the user sees.
type Parameters struct {
	Names   []string  `json:"names"`
	Indexes []int     `json:"indexes"` // of each name, in θ
	Center  []float64 `json:"center"`  // where θ[0] is the predictor
}

// Parameters lists the intercept, the slopes in the formula's order, and ξ.
func (m *Model) Parameters() Parameters {
	p := Parameters{Names: []string{InterceptName}, Indexes: []int{0}, Center: m.Config().Prior.Center}
	for _, column := range m.Spec.slopes() {
		p.Names, p.Indexes = append(p.Names, column.name), append(p.Indexes, column.index)
	}
	if m.Family.EstimatesXi() {
		p.Names, p.Indexes = append(p.Names, ShapeName), append(p.Indexes, len(p.Indexes))
	}
	return p
}

// Values returns θ in the order of Names, with the intercept at 0.
func (p Parameters) Values(theta []float64) []float64 {
	values := make([]float64, len(theta))
	for i, index := range p.Indexes {
		values[i] = theta[index]
	}
	values[0] = gevmodel.Config{Prior: gevmodel.Prior{Center: p.Center}}.Intercept(theta)
	return values
}

// Theta reverses Values.
func (p Parameters) Theta(values []float64) []float64 {
	theta := make([]float64, len(values))
	for i, index := range p.Indexes {
		theta[index] = values[i]
	}
	theta[0] += values[0] - gevmodel.Config{Prior: gevmodel.Prior{Center: p.Center}}.Intercept(theta)
	return theta
}

// OffsetWarnings points out an offset that was probably meant as an exposure.
func (s *Spec) OffsetWarnings(family Family) (warnings []string) {
	for _, offset := range s.Offsets {
		if family.Link == gevmodel.GEV && offset.Is("log") {
			warnings = append(warnings, fmt.Sprintf(
				"offset(%s) multiplies the hazard only under the cloglog link. If %s is time at risk, use --exposure instead.", offset, offset.Args[0].Label()))
		}
	}
	return warnings
}

// Check refuses a stored model whose parts do not fit together.
func (m *Model) Check() error {
	s := m.Spec
	if s == nil {
		return errors.New("it has no design")
	}
	expressions := append([]*formula.Expr{s.Outcome.Expr}, s.Offsets...)
	if s.Where != nil {
		expressions = append(expressions, s.Where)
	}
	if s.WhereColumns < 0 || s.WhereColumns >= len(s.Columns) || s.Holdout != nil && !(s.Holdout.Share > 0 && s.Holdout.Share < 1) {
		return errors.New("its choice of rows makes no sense")
	}
	for _, v := range s.Variables {
		if !v.valid() {
			return errors.New("a variable is incomplete")
		}
		expressions = append(expressions, v.source())
	}
	names := slices.DeleteFunc([]string{s.Trials, s.Weights, s.Exposure}, func(name string) bool { return name == "" })
	for _, e := range expressions {
		if e == nil || e.CheckArithmetic() != nil {
			return errors.New("an expression is missing or cannot be computed")
		}
		names = append(names, e.Columns()...)
	}
	if slices.ContainsFunc(names, func(name string) bool { return s.column(name) < 0 }) {
		return errors.New("it uses a column that it does not list")
	}
	for _, term := range s.Terms {
		if len(term.Variables) == 0 || slices.Min(term.Variables) < 0 || slices.Max(term.Variables) >= len(s.Variables) || s.width(term) == 0 || !s.hasParts(term) {
			return errors.New("a term has no variable")
		}
	}
	if len(m.Slopes) >= mostParameters || s.columnCount() != len(m.Slopes) {
		return errors.New("its slopes do not match its terms")
	}
	_, err := gevmodel.New(m.Config())
	return err
}

// Describes reports whether the moments are those of the rows from which the model took its priors.
func (m *Model) Describes(moments Moments) bool {
	if len(moments.Means) != len(m.Slopes) {
		return false
	}
	for i, column := range m.Spec.slopes() {
		mean, sd := moments.Means[column.index-1], math.Sqrt(moments.Squares[column.index-1]/moments.Weight)
		if !(math.Abs(mean-m.Slopes[i].Center) <= 1e-9*sd+1e-11*math.Abs(mean)) {
			return false
		}
	}
	return true
}
