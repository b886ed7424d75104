package score

// This file lets a mixture be scored like any other fit.

import (
	"github.com/gevreg/gevreg/internal/fitfile"
	"github.com/gevreg/gevreg/internal/mixture"
	"github.com/gevreg/gevreg/internal/store"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Mixture is what a mixture has in place of draws.
type Mixture struct {
	Components []fitfile.Component `json:"components"`
	Covariance [][]float64         `json:"covariance"`
}

// OfMixture keeps what scoring needs of a mixture.
func OfMixture(name string, saved *fitfile.Mixture) *Fit {
	return &Fit{
		Name: name, Model: saved.Model, Data: saved.Data, Failures: saved.Diagnostics.Failures,
		Mixture: &Mixture{saved.Components, saved.Covariance},
	}
}

func loadMixture(storage store.Store, path string) (*Fit, error) {
	saved, err := fitfile.LoadMixture(storage, path)
	if err != nil {
		return nil, err
	}
	return OfMixture(path, saved), nil
}

type mixtureForecaster struct{ *mixture.Predictor }

func newMixtureForecaster(f *Fit) mixtureForecaster {
	return mixtureForecaster{mixture.NewPredictor(f.Model, f.Mixture.Components, f.Mixture.Covariance)}
}

func (mixtureForecaster) hasComponents() bool { return true }

func (m mixtureForecaster) forecast(rows *gevmodel.Rows, withIntervals bool) forecast {
	p := m.Predict(rows, withIntervals)
	f := forecast{event: p.Event, nonEvent: p.NonEvent, lower: p.Lower, upper: p.Upper, components: make([]int, rows.Len()), membership: p.Membership}
	for i := range f.components {
		f.components[i] = p.Component(i)
	}
	return f
}
