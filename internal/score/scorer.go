package score

// This file predicts the rows of one block, as numbers.

import (
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
)

// Rules are what the user chose about awkward rows.
type Rules struct {
	// Floor keeps every probability between itself and 1 − Floor.
	Floor  float64 `json:"floor,omitempty"`
	Unseen string  `json:"unseen"`
	// Reasons is the most to give for each row. Unless it is 0, the fit must be Explainable.
	Reasons int `json:"reasons,omitempty"`
}

// Scorer holds all that depends only on the fit, so that a block of one row is cheap. It is safe for concurrent use.
type Scorer struct {
	model               forecaster
	floor               float64
	predictors, outcome *design.Spec
	columns             []table.Request
	inputs              []design.Input
	ranges              map[string][2]float64
	groups              []GroupDraws
	explainer           *explainer
}

// Scorer prepares to predict. withOutcome says that blocks will hold the outcome, which only a mixture's components use.
func (f *Fit) Scorer(rules Rules, withOutcome bool) *Scorer {
	s := &Scorer{model: f.forecaster(), floor: rules.Floor, predictors: f.Model.Spec.ForPredicting(rules.Unseen), ranges: f.Data.Ranges, groups: f.Groups}
	if s.inputs = s.predictors.Inputs(); rules.Reasons > 0 {
		s.explainer = f.explainer(rules.Reasons)
	}
	if withOutcome {
		s.outcome = f.Model.Spec.ForOutcome()
	}
	s.columns = design.Union(s.predictors, s.outcome)
	return s
}

// Columns lists those with which a block must begin, in order.
func (s *Scorer) Columns() []table.Request { return slices.Clone(s.columns) }

// Predictions has one element of each slice for each row of a block.
type Predictions struct {
	// P is the probability of the event, and Lower and Upper bound its central 95%. They are NaN in a row that is Empty.
	P, Lower, Upper []float64
	// Component, for a mixture, numbers the most probable one from 1. It is 0 in a row that is Empty.
	Component []int
	// Memberships, for a mixture, has each component's probabilities.
	Memberships [][]float64
	// Flags names a row's cells that are missing, filled in, unseen or out of range.
	Flags []string
	// Explanations, if reasons were asked for, is nil in a row that is Empty.
	Explanations []*Explanation
	Predicted
}

// Predicted counts the rows.
type Predicted struct {
	Rows int64 `json:"rows"`
	// Empty rows got no probability. Unseen rows had a level that the fit never saw.
	Empty  int64 `json:"empty"`
	Unseen int64 `json:"unseen"`
	// Filled rows were scored with a stand-in for a missing cell. Outside rows have a number beyond its fitted range.
	Filled  Flagged `json:"filled"`
	Outside Flagged `json:"outside"`
	// New rows have a level with no group-level effect of its own.
	New Flagged `json:"new"`
}

// Add counts more rows.
func (p *Predicted) Add(next Predicted) {
	p.Rows, p.Empty, p.Unseen = p.Rows+next.Rows, p.Empty+next.Empty, p.Unseen+next.Unseen
	p.Filled.add(next.Filled)
	p.Outside.add(next.Outside)
	p.New.add(next.New)
}

// Score predicts a block's rows, and does not change it. A cell that cannot be encoded gives a
// *notice.Notice, at a place that comes from the block's Runs.
func (s *Scorer) Score(block *table.Block) (Predictions, error) {
	rows, err := s.predictors.Encode(block) // its columns are the first of the union
	if err == nil && s.outcome != nil {
		err = s.addOutcome(rows, block)
	}
	if err != nil {
		return Predictions{}, err
	}
	f := s.model.forecast(rows, true)
	for _, values := range [...][]float64{f.event, f.lower, f.upper} {
		for i, v := range values {
			values[i] = floored(v, s.floor)
		}
	}
	lineUp := func(values []float64) []float64 { return spread(values, rows.Used, block.Rows, math.NaN()) }
	p := Predictions{P: lineUp(f.event), Lower: lineUp(f.lower), Upper: lineUp(f.upper), Predicted: Predicted{Rows: int64(block.Rows), Empty: int64(rows.Dropped), Unseen: int64(rows.Unseen)}}
	if s.flag(&p, block, rows); s.explainer != nil {
		p.Explanations = spread(s.explainer.explain(rows), rows.Used, block.Rows, nil)
	}
	if f.components != nil {
		p.Component = spread(f.components, rows.Used, block.Rows, 0)
	}
	for _, values := range f.memberships {
		p.Memberships = append(p.Memberships, lineUp(values))
	}
	return p, nil
}

// addOutcome fills in the counts of the rows that have an outcome.
func (s *Scorer) addOutcome(rows design.Encoded, block *table.Block) error {
	known, err := s.outcome.EncodeFrom(block, s.columns)
	for k, row := range known.Used {
		if i, found := slices.BinarySearch(rows.Used, row); found {
			rows.Events[i], rows.NonEvents[i] = known.Events[k], known.NonEvents[k]
		}
	}
	return err
}

// spread puts values at their places among some rows.
func spread[T float64 | int | *Explanation](values []T, places []int, rows int, blank T) []T {
	if len(places) == rows {
		return values
	}
	all := slices.Repeat([]T{blank}, rows)
	for i, row := range places {
		all[row] = values[i]
	}
	return all
}
