package design

// This file finds each column's centre and scale, which set the priors.

import (
	"cmp"
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/model/basis"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// NewModel scales the priors by a sample that is weighted to stand for the table.
func NewModel(spec *Spec, family Family, sample *gevmodel.Rows, workers int) (*Model, error) {
	m := &Model{Spec: spec, Family: family.WithDefaults(), Slopes: make([]Slope, len(spec.features))}
	if spec.Groups != nil {
		m.Family.GroupSD = cmp.Or(m.Family.GroupSD, DefaultGroupSD)
	}
	moments, weights := Measure(sample), spec.populationWeights(sample)
	_ = parallel.For(len(spec.features), workers, func(j int) error { // no column fails
		column := spec.features[j]
		slope := Slope{Name: column.Name, Center: moments.Means[column.Index-1], Scale: 1}
		if m.Family.Priors == HazardPriors && !column.indicator {
			values, weights := columnValues(sample, column.Index-1, weights)
			slope.Center, slope.Scale = medianScale(values, weights, moments.sd(column.Index-1))
		}
		m.Slopes[j] = slope
		return nil
	})
	return m.Measured(moments)
}

// populationWeights counts the observations that each row stands for, before any down-sampling.
func (s *Spec) populationWeights(rows *gevmodel.Rows) []float64 {
	weights := make([]float64, rows.Len())
	for i := range weights {
		weights[i] = rows.Events[i] + rows.NonEvents[i]/s.Kept()
	}
	return weights
}

// columnValues returns a column of the design with its weights. One value stands for all the rows outside a level.
func columnValues(rows *gevmodel.Rows, column int, rowWeights []float64) (values, weights []float64) {
	if column < len(rows.Columns) {
		return rows.Columns[column], rowWeights
	}
	factors, level := rows.Factors, column-len(rows.Columns)+1
	for level >= factors[0].Levels {
		factors, level = factors[1:], level-factors[0].Levels+1
	}
	values, weights = []float64{0}, []float64{0}
	for i, code := range factors[0].Codes {
		if int(code) == level {
			values, weights = append(values, factors[0].Values[i]), append(weights, rowWeights[i])
		} else {
			weights[0] += rowWeights[i]
		}
	}
	return values, weights
}

// medianScale returns the median, and 1.48 times the median distance from it among the rows that differ
// from it. For a normal column that is the sd, and no tail moves it. A constant has scale 1.
func medianScale(values, weights []float64, sd float64) (center, scale float64) {
	const normalRatio = 1.4826
	center = basis.Median(values, weights)
	distances, theirs := make([]float64, 0, len(values)), make([]float64, 0, len(values))
	for i, v := range values {
		if distance := math.Abs(v - center); distance > 1e-14*(sd+math.Abs(center)) && weights[i] > 0 { // above rounding error
			distances, theirs = append(distances, distance), append(theirs, weights[i])
		}
	}
	if len(distances) == 0 {
		return center, 1
	}
	return center, normalRatio * basis.Median(distances, theirs)
}

// Measured returns the model once the moments of all the rows are known. Plain priors go by the mean
// and the sd. Hazard priors take the sd only where it is below the scale, since erring wide is safe.
func (m *Model) Measured(moments Moments) (*Model, error) {
	measured := &Model{Spec: m.Spec, Family: m.Family, Slopes: slices.Clone(m.Slopes)}
	for i, column := range m.Spec.features {
		slope, sd := &measured.Slopes[i], moments.sd(column.Index-1)
		slope.Mean = moments.Means[column.Index-1]
		if column.indicator || sd <= 1e-14*math.Abs(slope.Mean) { // a product can be constant
			sd = 1
		}
		if !(sd > 1e-100 && sd < 1e100) {
			return nil, notice.New(ExtremeScale, "the values of %s are too large or too small to compute with; rescale them", words.Quote(column.Name))
		}
		if m.Family.Priors == PlainPriors {
			slope.Center, slope.Scale, slope.PriorSD = slope.Mean, sd, 0
		}
		slope.Scale = max(min(slope.Scale, sd), 1e-100)
		slope.PriorSD = max(slope.PriorSD, m.Family.SlopeSD/slope.Scale)
	}
	return measured, nil
}

// SetPriorSD replaces the prior's sd for an element of θ.
func (m *Model) SetPriorSD(index int, sd float64) {
	if index == 0 {
		m.Family.InterceptSD = sd
		return
	}
	m.Slopes[slices.IndexFunc(m.Spec.features, func(column Feature) bool { return column.Index == index })].PriorSD = sd
}
