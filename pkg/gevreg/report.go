package gevreg

// This file writes the page of a result that is not a Model.

import (
	"path/filepath"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/output/fitfile"
)

// Report, if it has a Path, is where a result is also written as a page, like a Model's report.html. It appears whole or not at all.
type Report struct {
	Path      string
	Overwrite bool
}

// check refuses, before the work starts, a file that cannot be written, or that is part of the table or of a model.
func (r Report) check(paths []string, models ...*Model) error {
	if r.Path == "" {
		return nil
	}
	var own []string
	for _, m := range models {
		if m.path != "" {
			own = append(own, fitfile.Files(storage, m.path)...)
		}
	}
	return cannotReport(checkOutput(r.Path, r.Overwrite, Files(paths...), own...))
}

func (r Report) within(folder Folder) bool {
	page, _ := filepath.Abs(r.Path) // a path that cannot be resolved is refused when it is checked
	parent, _ := filepath.Abs(folder.Path)
	relative, err := filepath.Rel(parent, page)
	return r.Path != "" && folder.Path != "" && err == nil && filepath.IsLocal(relative)
}

func (r Report) write(page func() store.File) error {
	if r.Path == "" {
		return nil
	}
	return cannotReport(storage.WriteFile(r.Path, page().Write))
}

func cannotReport(err error) error {
	if err == nil {
		return nil
	}
	return notice.New(CannotReport, "cannot write the report: %w", err).With(string(notice.Of(err).Code))
}
