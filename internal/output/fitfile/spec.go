package fitfile

// This file holds the spec file, which gives gevmap what it cannot learn from one split.

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
)

// Spec is a model, and how to read the rows for it.
type Spec struct {
	Header
	// Table names the columns, for the splits that have no header.
	Table table.Options `json:"table"`
	Model *design.Model `json:"model"`
}

// Write writes the spec as JSON.
func (s Spec) Write(w io.Writer) error {
	s.Header = newHeader(specFormat)
	return writeJSON(w, s)
}

// LoadSpec reads a spec file.
func LoadSpec(path string) (*Spec, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, notice.New(NoSpec, "cannot read the spec: %w", err).With(path)
	}
	var s Spec
	if err = readJSON(text, specFormat, &s); err == nil {
		err = openModel(s.Header, s.Model)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", path, err)
	}
	return &s, nil
}

// openModel checks a stored model, and brings it up to date.
func openModel(header Header, m *design.Model) error {
	if m == nil {
		return damaged(errors.New("it has no model"))
	}
	if err := m.Check(); err != nil {
		return damaged(err)
	}
	if header.FormatVersion <= 2 {
		m.MigrateFromVersion2()
	}
	m.Spec.MigrateUntyped()
	return nil
}
