package score

// This file lets a mixture be scored like any other fit.

import (
	"github.com/gevreg/gevreg/internal/method/mixture"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
)

// Mixture is what a mixture has in place of draws.
type Mixture struct {
	Components []fitted.Component `json:"components"`
	Covariance [][]float64        `json:"covariance"`
}

// OfMixture keeps what scoring needs of a mixture.
func OfMixture(name string, saved *fitted.Mixture) *Fit {
	return &Fit{
		Name: name, Model: saved.Model, Data: saved.Data, Failures: saved.Diagnostics.Failures,
		Mixture: &Mixture{saved.Components, saved.Covariance},
	}
}

type mixtureForecaster struct {
	predictor  *mixture.Predictor
	components []fitted.Component
	hedge      hedge
}

func newMixtureForecaster(f *Fit) mixtureForecaster {
	return mixtureForecaster{mixture.NewPredictor(f.Model, f.Mixture.Components, f.Mixture.Covariance), f.Mixture.Components, f.hedge()}
}

func (m mixtureForecaster) forecast(rows design.Encoded, withIntervals bool) forecast {
	p, components := m.predictor.Predict(rows.Rows, withIntervals), make([]int, rows.Len())
	for i := range components {
		if blend := rows.Blend(i); blend != nil {
			m.predictor.Average(p, i, blend)
		}
		components[i] = p.Component(i)
	}
	f := forecast{event: p.Event, nonEvent: p.NonEvent, lower: p.Lower, upper: p.Upper, components: components}
	m.hedge.apply(f)
	for k, c := range m.components {
		m.hedge.applyTowards(c.Weight.Mean, p.Membership.At(k))
		f.memberships = append(f.memberships, p.Membership.At(k))
	}
	return f
}
