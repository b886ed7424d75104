package report

// This file gives a fit's summary the shape that it has in JSON.

import (
	"github.com/gevreg/gevreg/internal/model/fingerprint"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
)

// Summary is what gevreg summary --json prints, for a fit or for a mixture.
type Summary[Row, Diagnostics any] struct {
	Formula     string      `json:"formula"`
	Link        string      `json:"link"`
	Data        fitted.Data `json:"data"`
	Parameters  []Row       `json:"parameters"`
	Diagnostics Diagnostics `json:"diagnostics"`
}

// ParameterRow is a line of a fit's summary.csv.
type ParameterRow struct {
	Parameter string `json:"parameter"`
	diagnose.Summary
}

// ComponentRow is a line of a mixture's summary.csv.
type ComponentRow struct {
	Component int    `json:"component"`
	Parameter string `json:"parameter"`
	fitted.Estimate
}

// Summarise names a fit's estimates.
func Summarise(f *fitted.Fit) Summary[ParameterRow, fitted.Diagnostics] {
	s := Summary[ParameterRow, fitted.Diagnostics]{f.Model.Spec.Formula, f.Model.Family.Link.String(), shown(f.Data), nil, f.Diagnostics}
	for j, name := range f.Model.Parameters().Names {
		s.Parameters = append(s.Parameters, ParameterRow{name, f.Summary[j]})
	}
	return s
}

// SummariseMixture names a mixture's estimates.
func SummariseMixture(m *fitted.Mixture) Summary[ComponentRow, fitted.MixtureDiagnostics] {
	s := Summary[ComponentRow, fitted.MixtureDiagnostics]{m.Model.Spec.Formula, m.Model.Family.Link.String(), shown(m.Data), nil, m.Diagnostics}
	for k, c := range m.Components {
		s.Parameters = append(s.Parameters, ComponentRow{k + 1, fitted.WeightName, c.Weight})
		for j, name := range m.Names() {
			s.Parameters = append(s.Parameters, ComponentRow{k + 1, name, c.Coefficients[j]})
		}
	}
	return s
}

// shown leaves out the rows' hashes, which say nothing to a reader.
func shown(data fitted.Data) fitted.Data {
	data.Print = fingerprint.Print{Sum: data.Sum}
	return data
}
