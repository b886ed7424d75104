// Package fitfile writes what gevreg stores, and reads it back: the folder of a fit, and the spec file
// for gevmap. Whatever a release has written must open in every later one.
package fitfile

// This file saves and loads the folder of a fit.

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"regexp"
	"slices"
	"syscall"

	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/score"
)

const (
	modelFile   = "model.json"
	summaryFile = "summary.csv"
	// ReportFile is the page that package report adds to a folder.
	ReportFile = "report.html"
)

func drawsFile(chain int) string { return fmt.Sprintf("draws-%d.csv", chain+1) }

var ownFile = regexp.MustCompile(`^(model\.json|summary\.csv|levels\.(csv|bin)|report\.html|draws-\d+\.csv|\.DS_Store)$`)

// Folder is the place for a fit. It replaces only an earlier fit that holds nothing else.
func Folder(storage store.Store, path string, overwrite bool) store.Folder {
	return store.Folder{Store: storage, Path: path, Overwrite: overwrite, Replaceable: func(names []string) error {
		text, err := storage.ReadFile(store.Join(path, modelFile))
		if err != nil || readJSON(text, fitFormat, &Header{}) != nil && readJSON(text, mixtureFormat, &Header{}) != nil {
			return errors.New("it does not hold a fit that this release can read")
		}
		if others := slices.DeleteFunc(names, ownFile.MatchString); len(others) > 0 {
			return fmt.Errorf("it holds files that are not part of the fit (%s)", words.List(others))
		}
		return nil
	}}
}

// Files lists the paths of a saved fit's own files.
func Files(storage store.Store, folder string) (paths []string) {
	names, _ := storage.At(folder).List(folder) // a folder that cannot be listed has been reported
	for _, name := range names {
		if ownFile.MatchString(name) {
			paths = append(paths, store.Join(folder, name))
		}
	}
	return paths
}

type storedFit struct {
	Header
	*fitted.Fit
	Overview       *score.Overview `json:"overview,omitempty"`
	LevelsChecksum uint32          `json:"levels_crc32,omitempty"`
}

// Result is what a folder holds: a Fit or a Mixture.
type Result struct {
	Fit      *fitted.Fit
	Mixture  *fitted.Mixture
	Overview *score.Overview // nil in format version 2
}

// Save writes the result, whole or not at all. More files, such as a report, go in with it.
func (r *Result) Save(folder store.Folder, more ...store.File) error {
	if r.Mixture != nil {
		return folder.Write(append(r.mixtureFiles(), more...))
	}
	f := r.Fit
	names, stored := f.Model.Parameters().Names, storedFit{Header: newHeader(fitFormat), Fit: f, Overview: r.Overview}
	if f.Pooling != nil {
		stored.LevelsChecksum = levelsChecksum(f.Pooling)
		more = append(more,
			store.File{Name: levelsTable, Write: func(w io.Writer) error { return writeLevelsTable(w, f) }},
			store.File{Name: levelsFile, Write: func(w io.Writer) error { return writeLevels(w, f.Pooling) }})
	}
	files := []store.File{
		{Name: modelFile, Write: func(w io.Writer) error { return writeJSON(w, stored) }},
		{Name: summaryFile, Write: func(w io.Writer) error { return WriteSummary(w, names, f.Summary) }},
	}
	for chain := range f.Draws {
		files = append(files, store.File{Name: drawsFile(chain), Write: func(w io.Writer) error { return writeChain(w, f, names, chain) }})
	}
	return folder.Write(append(files, more...))
}

// Load reads a mixture, or a fit with its draws.
func Load(storage store.Store, path string) (*Result, error) {
	storage.Restore(path)
	f, file, err := load(storage, path)
	if (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)) && file == modelFile {
		return nil, notice.New(NoFit, "%s holds no fit, as it has no %s", path, modelFile).With(path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", store.Join(path, file), err)
	}
	return f, nil
}

// load returns, with an error, the file at fault.
func load(storage store.Store, folder string) (r *Result, file string, err error) {
	text, err := storage.ReadFile(store.Join(folder, modelFile))
	if err != nil {
		return nil, modelFile, err
	}
	if formatOf(text) == mixtureFormat {
		r, err = readMixture(text)
		return r, modelFile, err
	}
	f := &fitted.Fit{}
	stored := &storedFit{Fit: f}
	if err = readJSON(text, fitFormat, stored); err == nil {
		err = openModel(stored.Header, f.Model)
	}
	if err != nil {
		return nil, modelFile, err
	}
	f.Diagnostics.Classify()
	parameters := len(f.Model.Parameters().Names)
	if len(f.Summary) != parameters || f.Diagnostics.Chains < 1 || f.Diagnostics.DrawsPerChain < 1 {
		return nil, modelFile, damaged(errors.New("its summary does not match its parameters"))
	}
	for chain := range f.Diagnostics.Chains {
		text, err := storage.ReadFile(store.Join(folder, drawsFile(chain)))
		var draws [][]float64
		if err == nil {
			draws, err = readChain(text, parameters, f.Diagnostics.DrawsPerChain)
		}
		if err != nil {
			return nil, drawsFile(chain), damaged(err)
		}
		f.Draws = append(f.Draws, draws)
	}
	for j, s := range f.Summary {
		if mean := stat.Mean(slices.Concat(f.Draws.Parameter(j)...), nil); !(math.Abs(mean-s.Mean) <= 1e-6*s.SD+1e-9*math.Abs(s.Mean)) {
			return nil, "draws-*.csv", damaged(errors.New("they are not the draws that " + modelFile + " summarises"))
		}
	}
	if f.Model.Spec.Groups != nil || f.Pooling != nil {
		content, err := storage.ReadFile(store.Join(folder, levelsFile))
		if err == nil {
			err = readLevels(content, stored)
		}
		if err != nil {
			return nil, levelsFile, damaged(err)
		}
	}
	return &Result{Fit: f, Overview: stored.Overview}, "", nil
}
