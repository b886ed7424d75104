package design

// This file measures the design's columns.

import (
	"math"

	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Moments holds each slope's column mean and sum of squared deviations, in θ's
// order, weighted by trials and weights. The zero value is that of no rows.
type Moments struct {
	Weight  float64       `json:"weight"`
	Means   record.Floats `json:"means"`
	Squares record.Floats `json:"squares"`
	// Dropped counts the rows that could not be used, where the caller knows of them.
	Dropped int64 `json:"dropped,omitempty"`
}

// Measure returns the moments of some rows.
func Measure(rows *gevmodel.Rows) Moments {
	weights := make([]float64, rows.Len())
	vec.Add(weights, rows.Events, rows.NonEvents)
	m := Moments{Weight: vec.Sum(weights)}
	if m.Weight == 0 {
		return Moments{}
	}
	deviations := make([]float64, rows.Len())
	least, most := vec.Range(weights)
	for _, column := range rows.Columns {
		mean := vec.Dot(weights, column) / m.Weight
		vec.Affine(deviations, column, 1, -mean)
		if m.Means = append(m.Means, mean); least == most {
			m.Squares = append(m.Squares, most*vec.Dot(deviations, deviations))
			continue
		}
		vec.Mul(deviations, deviations, deviations)
		m.Squares = append(m.Squares, vec.Dot(weights, deviations))
	}
	for _, f := range rows.Factors {
		sums, squares := make([]float64, f.Levels), make([]float64, f.Levels)
		for i, code := range f.Codes {
			value := f.Value(i)
			sums[code] += weights[i] * value
			squares[code] += weights[i] * value * value
		}
		for level := 1; level < f.Levels; level++ {
			mean := sums[level] / m.Weight
			m.Means, m.Squares = append(m.Means, mean), append(m.Squares, max(squares[level]-mean*sums[level], 0))
		}
	}
	return m
}

// Merge adds other rows' moments (Chan, Golub and LeVeque 1979).
func (m *Moments) Merge(other Moments) {
	if m.Weight == 0 {
		m.Means, m.Squares = make([]float64, len(other.Means)), make([]float64, len(other.Means))
	}
	total := m.Weight + other.Weight
	for j, mean := range other.Means {
		gap := mean - m.Means[j]
		m.Squares[j] += other.Squares[j] + gap*m.Weight/total*gap*other.Weight
		m.Means[j] += gap * (other.Weight / total)
	}
	m.Weight, m.Dropped = total, m.Dropped+other.Dropped
}

func (m Moments) sd(column int) float64 { return math.Sqrt(m.Squares[column] / m.Weight) }
