// Package store finds a table's files, and writes results whole or not at all.
package store

// This file turns the paths that a user typed into a table's files.

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
)

// StandardInput is the path that stands for standard input.
const StandardInput = "-"

// Inputs lists, in name order, the files that the paths name. A path is a file, a
// folder of part files, a glob or StandardInput.
func (s Store) Inputs(paths []string) ([]table.Input, error) { return s.inputs(paths, remembered) }

// InputsOnce is Inputs for a table that is read in one pass, so it keeps no copy of a pipe.
func (s Store) InputsOnce(paths []string) ([]table.Input, error) {
	return s.inputs(paths, func(open opener) opener { return open })
}

type opener = func() (io.ReadCloser, error)

// Files lists, in name order, the files that the paths name.
func (s Store) Files(paths []string) ([]string, error) {
	files, _, err := s.find(paths)
	return files, err
}

// find also returns the files that it passed over, as a stream has not committed them.
func (s Store) find(paths []string) (files, uncommitted []string, err error) {
	lakes := s.newLakes()
	for _, path := range paths {
		found, err := s.expand(withoutDetours(path))
		if err != nil {
			return nil, nil, err
		}
		live, dead, err := lakes.sift(found)
		if err != nil {
			return nil, nil, err
		}
		if live == nil {
			return nil, nil, notice.New(BadFolder, "%s names no file that the Spark stream has committed, as %s lists them; name the stream's whole folder, once it has finished a batch", path, streamLog)
		}
		files, uncommitted = append(files, live...), append(uncommitted, dead...)
	}
	slices.Sort(files)
	return files, uncommitted, nil
}

// withoutDetours resolves a path up to its last .., if that follows a link. Joining names to it would drop both, and lead elsewhere.
func withoutDetours(path string) string {
	end := strings.LastIndex(filepath.ToSlash(path)+"/", "/../") + len("/..")
	if end < len("/..") || IsRemote(path) {
		return path
	}
	if resolved, err := filepath.EvalSymlinks(path[:end]); err == nil && resolved != filepath.Clean(path[:end]) {
		return resolved + path[end:]
	}
	return path
}

// neverEmpty are the suffixes of formats that take some bytes even for no rows.
var neverEmpty = []string{".parquet", ".gz", ".bz2", ".zst", ".deflate", ".snappy", ".lz4", ".zip", ".xlsx"}

func (s Store) inputs(paths []string, pipe func(opener) opener) ([]table.Input, error) {
	files, uncommitted, err := s.find(paths)
	if err != nil {
		return nil, err
	}
	inputs, seen := make([]table.Input, len(files)), map[string]bool{}
	for i, file := range files {
		absolute, err := s.At(file).Abs(file)
		if err != nil {
			return nil, err
		}
		if resolved, err := s.target(file); err == nil && file != StandardInput { // a link is the same file
			absolute = resolved
		}
		if slices.Contains(neverEmpty, strings.ToLower(path.Ext(file))) {
			if info, err := s.At(file).Stat(file); err == nil && info.Mode().IsRegular() && info.Size() == 0 {
				return nil, notice.New(table.Damaged, "%s is empty, which no whole file of its kind is, so it was cut off; copy it again, or remove it", file)
			}
		}
		if seen[absolute] {
			return nil, notice.New(NamedTwice, "%s is named twice, so its rows would count twice; name it once", file).With(file)
		}
		seen[absolute], inputs[i] = true, s.input(file, pipe)
	}
	if uncommitted != nil {
		inputs[0].Note = notice.New(Uncommitted, "Passed over %s that the Spark stream has not committed, such as %s.", words.Count(len(uncommitted), "file"), uncommitted[0])
	}
	return inputs, nil
}

// isHidden follows Hadoop, which skips files such as _SUCCESS and .part-0.crc.
func isHidden(path string) bool { return strings.ContainsAny(filepath.Base(path)[:1], "_.") }

// isSkipped adds the lock that Excel keeps beside an open workbook.
func isSkipped(path string) bool {
	return isHidden(path) || strings.HasPrefix(filepath.Base(path), "~$")
}

func (s Store) expand(path string) ([]string, error) {
	if path == StandardInput {
		return []string{path}, nil
	}
	info, err := s.At(path).Stat(path)
	if err == nil && info.IsDir() {
		files, err := s.partFiles(path)
		if err == nil && files == nil {
			err = notice.New(BadFolder, "the folder %s holds no part files; names that start with _ or . are skipped", path)
		}
		return files, err
	}
	if err == nil {
		return []string{path}, nil
	}
	if IsRemote(path) && !errors.Is(err, fs.ErrNotExist) {
		return nil, cannotRead(path, err)
	}
	matches, globErr := s.glob(path)
	if globErr != nil {
		return nil, cannotRead(path, globErr)
	}
	var files []string
	for _, match := range matches {
		if match == path || isSkipped(match) {
			continue
		}
		found, err := s.expand(match)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	if files == nil {
		return nil, notice.New(NotFound, "cannot read %s: %w", path, reason(err)).With(path)
	}
	return files, nil
}

// glob finds nothing for a bad pattern.
func (s Store) glob(pattern string) ([]string, error) {
	if !IsRemote(pattern) {
		matches, _ := filepath.Glob(pattern)
		return matches, nil
	}
	server, rest := Cut(Join(pattern))
	matches := []string{server + "/"}
	for level := range strings.SplitSeq(rest[1:], "/") {
		var deeper []string
		for _, folder := range matches {
			found, err := s.matchLevel(folder, level)
			if err != nil {
				return nil, err
			}
			deeper = append(deeper, found...)
		}
		matches = deeper
	}
	return matches, nil
}

// matchLevel lists a remote folder only for a wildcard, as the user may not be allowed to list it.
func (s Store) matchLevel(folder, pattern string) (matches []string, err error) {
	info, err := s.At(folder).Stat(folder)
	if err != nil || !info.IsDir() {
		return nil, err
	}
	names := []string{pattern}
	if strings.ContainsAny(pattern, `*?[\`) {
		names, err = s.At(folder).List(folder)
	} else if _, err = s.At(folder).Stat(Join(folder, pattern)); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, name := range names {
		if matched, _ := path.Match(pattern, name); matched {
			matches = append(matches, Join(folder, name))
		}
	}
	return matches, err
}

func (s Store) partFiles(folder string) (files []string, err error) {
	names, err := s.At(folder).List(folder)
	if err != nil {
		return nil, cannotRead(folder, err)
	}
	if err := s.refuseLake(folder, names); err != nil {
		return nil, err
	}
	if slices.Contains(names, "_temporary") && !slices.Contains(names, "_SUCCESS") {
		return nil, notice.New(BadFolder, "%s has _temporary and no _SUCCESS, so the job that writes it has not finished; to read its parts all the same, name '%s'", folder, Join(folder, "*"))
	}
	for _, name := range names {
		path := Join(folder, name)
		if isHidden(path) && !isPartition(name) {
			continue
		}
		switch info, err := s.At(path).Stat(path); {
		case err == nil && info.IsDir() && isPartition(name):
			inside, err := s.partFiles(path)
			if err != nil {
				return nil, err
			}
			files = append(files, inside...)
		case err == nil && info.IsDir():
			return nil, notice.New(BadFolder, "%s holds a folder, %s; name the files you want with a glob, such as '%s'", folder, name, Join(folder, "*", "*.csv"))
		case !isSkipped(path):
			files = append(files, path)
		}
	}
	return files, nil
}

func cannotRead(path string, err error) error {
	return notice.New(CannotRead, "cannot read %s: %w", path, reason(err)).With(path)
}

// reason drops the operation and the path from an error of package os.
func reason(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// Open opens one of a table's files.
func (s Store) Open(path string) (io.ReadCloser, error) {
	file, err := s.At(path).Open(path)
	if err != nil {
		return nil, cannotRead(path, err)
	}
	return file, nil
}

func (s Store) input(path string, pipe func(opener) opener) table.Input {
	if path == StandardInput {
		return table.Input{Name: "standard input", Open: standardInput(pipe)}
	}
	open := func() (io.ReadCloser, error) { return s.Open(path) }
	in := table.Input{Name: path, Path: path, Open: open, Partition: partitionOf(path)}
	switch info, err := s.At(path).Stat(path); {
	case err != nil: // opening it will say why
	case info.Mode()&fs.ModeNamedPipe != 0:
		in.Path, in.Open = "", pipe(open)
	case info.Mode().IsRegular():
		in.Unchanged = s.watch(path, info)
	}
	return in
}

// watch returns a check that an ordinary file keeps its size and its time of change.
func (s Store) watch(path string, found fs.FileInfo) func() error {
	return func() error {
		now, err := s.At(path).Stat(path)
		if err != nil {
			return cannotRead(path, err)
		}
		if now.Size() != found.Size() || !now.ModTime().Equal(found.ModTime()) {
			return notice.New(table.Changed, "%s changed while it was being read; run again when nothing is writing to it", path)
		}
		return nil
	}
}
