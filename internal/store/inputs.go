// Package store finds a table's files, and writes results whole or not at all.
package store

// This file turns the paths that a user typed into a table's files.

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gevreg/gevreg/internal/table"
)

// StandardInput is the path that stands for standard input.
const StandardInput = "-"

// Inputs lists, in name order, the files that the paths name. A path is a file, a
// folder of part files, a glob or StandardInput.
func Inputs(paths []string) ([]table.Input, error) { return inputs(paths, remembered) }

// InputsOnce is Inputs for a table that is read in one pass, so it keeps no copy of a pipe.
func InputsOnce(paths []string) ([]table.Input, error) {
	return inputs(paths, func(open opener) opener { return open })
}

type opener = func() (io.ReadCloser, error)

func inputs(paths []string, pipe func(opener) opener) ([]table.Input, error) {
	var files []string
	for _, path := range paths {
		found, err := expand(path)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	slices.Sort(files)
	inputs, seen := make([]table.Input, len(files)), map[string]bool{}
	for i, file := range files {
		absolute, err := At(file).Abs(file)
		if err != nil {
			return nil, err
		}
		if seen[absolute] {
			return nil, fmt.Errorf("%s is named twice by --data, so its rows would count twice; name it once", file)
		}
		seen[absolute], inputs[i] = true, input(file, pipe)
	}
	return inputs, nil
}

// isHidden follows Hadoop, which skips files such as _SUCCESS and .part-0.crc.
func isHidden(path string) bool { return strings.ContainsAny(filepath.Base(path)[:1], "_.") }

func expand(path string) ([]string, error) {
	if path == StandardInput {
		return []string{path}, nil
	}
	info, err := At(path).Stat(path)
	if err == nil && info.IsDir() {
		return partFiles(path)
	}
	if err == nil {
		return []string{path}, nil
	}
	if IsRemote(path) && !errors.Is(err, fs.ErrNotExist) {
		return nil, cannotRead(path, err)
	}
	matches, globErr := glob(path)
	if globErr != nil {
		return nil, cannotRead(path, globErr)
	}
	var files []string
	for _, match := range matches {
		if match == path || isHidden(match) {
			continue
		}
		found, err := expand(match)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	if files == nil {
		return nil, fmt.Errorf("cannot read %s: %w; check the path given to --data", path, reason(err))
	}
	return files, nil
}

// glob finds nothing for a bad pattern.
func glob(pattern string) ([]string, error) {
	if !IsRemote(pattern) {
		matches, _ := filepath.Glob(pattern)
		return matches, nil
	}
	server, rest := Cut(Join(pattern))
	matches := []string{server + "/"}
	for level := range strings.SplitSeq(rest[1:], "/") {
		var deeper []string
		for _, folder := range matches {
			found, err := matchLevel(folder, level)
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
func matchLevel(folder, pattern string) (matches []string, err error) {
	info, err := Remote.Stat(folder)
	if err != nil || !info.IsDir() {
		return nil, err
	}
	names := []string{pattern}
	if strings.ContainsAny(pattern, `*?[\`) {
		names, err = Remote.List(folder)
	} else if _, err = Remote.Stat(Join(folder, pattern)); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, name := range names {
		if matched, _ := path.Match(pattern, name); matched {
			matches = append(matches, Join(folder, name))
		}
	}
	return matches, err
}

func partFiles(folder string) (files []string, err error) {
	names, err := At(folder).List(folder)
	if err != nil {
		return nil, cannotRead(folder, err)
	}
	for _, name := range names {
		path := Join(folder, name)
		if isHidden(path) {
			continue
		}
		if info, err := At(path).Stat(path); err == nil && info.IsDir() {
			return nil, fmt.Errorf("%s holds a folder, %s; name the files you want with a glob, such as '%s'", folder, name, Join(folder, "*", "*.csv"))
		}
		files = append(files, path)
	}
	if files == nil {
		return nil, fmt.Errorf("the folder %s holds no part files; names that start with _ or . are skipped", folder)
	}
	return files, nil
}

func cannotRead(path string, err error) error {
	return fmt.Errorf("cannot read %s: %w", path, reason(err))
}

// reason drops the operation and the path from an error of package os.
func reason(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

func input(path string, pipe func(opener) opener) table.Input {
	if path == StandardInput {
		return table.Input{Name: "standard input", Open: pipe(func() (io.ReadCloser, error) { return io.NopCloser(os.Stdin), nil })}
	}
	open := func() (io.ReadCloser, error) {
		file, err := At(path).Open(path)
		if err != nil {
			return nil, cannotRead(path, err)
		}
		return file, nil
	}
	if info, err := os.Stat(path); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		return table.Input{Name: path, Open: pipe(open)}
	}
	return table.Input{Name: path, Path: path, Open: open}
}

// remembered keeps a pipe's bytes, since a table may be read more than once.
func remembered(open opener) opener {
	once := sync.OnceValues(func() ([]byte, error) {
		pipe, err := open()
		if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(pipe)
		return content, errors.Join(err, pipe.Close())
	})
	return func() (io.ReadCloser, error) {
		content, err := once()
		return io.NopCloser(bytes.NewReader(content)), err
	}
}
