package fitfile

// This file saves and loads the folder of a mixture.

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/numeric/symmetric"
)

type storedMixture struct {
	Header
	*fitted.Mixture
}

// SaveMixture writes a mixture, whole or not at all. More files, such as a report, go in with it.
func SaveMixture(m *fitted.Mixture, folder store.Folder, more ...store.File) error {
	return folder.Write(append([]store.File{
		{Name: modelFile, Write: func(w io.Writer) error { return writeJSON(w, storedMixture{newHeader(mixtureFormat), m}) }},
		{Name: summaryFile, Write: func(w io.Writer) error { return writeMixtureSummary(w, m) }},
	}, more...))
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

// IsMixture reports whether a folder says that it holds a mixture.
func IsMixture(storage store.Store, path string) bool {
	storage.Restore(path)
	text, err := storage.ReadFile(store.Join(path, modelFile))
	return err == nil && formatOf(text) == mixtureFormat
}

// LoadMixture reads a mixture.
func LoadMixture(storage store.Store, path string) (*fitted.Mixture, error) {
	storage.Restore(path)
	m, file := &storedMixture{Mixture: &fitted.Mixture{}}, store.Join(path, modelFile)
	text, err := storage.ReadFile(file)
	if err == nil {
		err = readJSON(text, mixtureFormat, m)
	}
	if err == nil {
		err = openModel(m.Header, m.Model)
	}
	if err == nil && !m.isConsistent() {
		err = damaged(errors.New("its components do not match its parameters"))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", file, err)
	}
	m.Diagnostics.Classify()
	return m.Mixture, nil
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
