package fitfile

// This file saves and loads the folder of a mixture.

import (
	"encoding/csv"
	"errors"
	"io"
	"strconv"

	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/numeric/symmetric"
	"github.com/gevreg/gevreg/internal/score"
)

type storedMixture struct {
	Header
	*fitted.Mixture
	Overview *score.Overview `json:"overview,omitempty"`
}

func (r *Result) mixtureFiles() []store.File {
	return []store.File{
		{Name: modelFile, Write: func(w io.Writer) error {
			return writeJSON(w, storedMixture{newHeader(mixtureFormat), r.Mixture, r.Overview})
		}},
		{Name: summaryFile, Write: func(w io.Writer) error { return writeMixtureSummary(w, r.Mixture) }},
	}
}

func writeMixtureSummary(w io.Writer, m *fitted.Mixture) error {
	rows, names := [][]string{{"component", "parameter", "mean", "sd", "q2.5", "q97.5"}}, append([]string{fitted.WeightName}, m.Names()...)
	for k, c := range m.Components {
		for j, e := range append([]fitted.Estimate{c.Weight}, c.Coefficients...) {
			rows = append(rows, append([]string{strconv.Itoa(k + 1), table.SafeCell(names[j])}, estimateCells(e.Mean, e.SD, e.Lower, e.Upper)...))
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func readMixture(text []byte) (*Result, error) {
	m := &storedMixture{Mixture: &fitted.Mixture{}}
	err := readJSON(text, mixtureFormat, m)
	if err == nil {
		err = openModel(m.Header, m.Model)
	}
	if err == nil && !m.isConsistent() {
		err = damaged(errors.New("its components do not match its parameters"))
	}
	m.Diagnostics.Classify()
	return &Result{Mixture: m.Mixture, Overview: m.Overview}, err
}

func (m *storedMixture) isConsistent() bool {
	d := 1 + len(m.Model.Slopes)
	for _, c := range m.Components {
		if len(c.Coefficients) != d || len(c.Standardised) != d || !(c.Weight.Mean > 0 && c.Weight.Mean <= 1) {
			return false
		}
		_, hasFeatures := c.FeaturePrecisionRoot()
		if hasFeatures != (m.Settings.Membership == fitted.Features) || hasFeatures && len(c.FeatureMean) != d-1 {
			return false
		}
	}
	_, ok := symmetric.FromRows(m.Covariance, len(m.Components)*(d+1))
	return ok && m.Model.Family.SlopeSD > 0
}
