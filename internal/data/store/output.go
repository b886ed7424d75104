package store

// This file writes a folder beside its destination, then renames it into place.

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/gevreg/gevreg/internal/base/notice"
)

// File is one file of a result.
type File struct {
	Name  string
	Write func(io.Writer) error
	// From, in place of Write, is a temporary file that holds the content. It is moved if it can be.
	From string
}

func (s Store) put(f File, path string) error {
	if f.From == "" {
		return s.At(path).Create(path, f.Write)
	}
	from, _ := Cut(f.From)
	if to, _ := Cut(path); from == to && s.At(path).Rename(f.From, path) == nil {
		return nil
	}
	return s.At(path).Create(path, func(w io.Writer) error {
		source, err := s.At(f.From).Open(f.From)
		if err != nil {
			return err
		}
		_, err = io.Copy(w, source)
		return cmp.Or(err, source.Close())
	})
}

// Folder is where a result of several files will go.
type Folder struct {
	Store     Store
	Path      string
	Overwrite bool
	// Holds names the result in messages. Empty means "a fit".
	Holds string
	// Replaceable says why an existing folder with these entries is not a result that may be replaced.
	Replaceable func(names []string) error
}

// ErrUnreachable is wrapped by the errors of a remote file system that does not answer.
var ErrUnreachable = notice.New(Unreachable, "does not answer")

func cannotWrite(path string, err error) error {
	if errors.Is(err, ErrUnreachable) {
		return fmt.Errorf("cannot write %s: %w", path, reason(err))
	}
	return notice.New(CannotWrite, "cannot write %s: %w", path, reason(err)).With(path)
}

// target is the real, absolute path, so that a link to a folder stays a link.
func (s Store) target(path string) (string, error) {
	if resolved, err := filepath.EvalSymlinks(path); err == nil && !IsRemote(path) {
		path = resolved
	}
	return s.At(path).Abs(path)
}

func sibling(path, suffix string) string {
	return Join(parentOf(path), "."+filepath.Base(path)+suffix)
}

// Restore puts back a result that an interrupted replacement left beside its place.
func (s Store) Restore(path string) {
	if path, err := s.target(path); err == nil {
		if _, err := s.At(path).Stat(path); errors.Is(err, fs.ErrNotExist) {
			_ = s.At(path).Rename(sibling(path, ".previous"), path) // there is usually none
		}
	}
}

// Check reports, before the work starts, anything that would stop Write.
func (f Folder) Check() error {
	f.Store.Restore(f.Path)
	path, err := f.Store.target(f.Path)
	if err != nil {
		return cannotWrite(f.Path, err)
	}
	if here, err := f.Store.target("."); err == nil && here == path {
		return notice.New(CurrentFolder, "the output cannot be the current folder, as it is replaced whole; name a new one")
	}
	names, err := f.Store.At(path).List(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return cannotWrite(f.Path, err)
	}
	if len(names) > 0 {
		if err := f.Replaceable(names); err != nil {
			return notice.New(Occupied, "%s exists and will not be replaced, as %w", f.Path, err).With(f.Path)
		}
		if !f.Overwrite {
			return notice.New(Exists, "%s already holds %s", f.Path, cmp.Or(f.Holds, "a fit")).With(f.Path)
		}
	}
	if err == nil && IsRemote(path) { // it may itself be a zone, which a plain folder must not replace
		if err := f.Store.probe(f.Path, Join(path, "file")); err != nil {
			return err
		}
	}
	return f.Store.probe(f.Path, path)
}

// probe tries to write a file in the nearest folder above path that exists.
func (s Store) probe(name, path string) error {
	system, parent := s.At(path), parentOf(path)
	_, err := system.Stat(parent)
	if errors.Is(err, fs.ErrNotExist) && parent != path {
		return s.probe(name, parent)
	}
	trial := Join(parent, ".gevreg-"+rand.Text())
	if err == nil {
		err = system.MkdirAll(trial, 0o700)
	}
	if err == nil { // an encryption zone or a full quota takes a folder, but not its files
		err = cmp.Or(system.Create(Join(trial, "file"), func(w io.Writer) error { _, err := w.Write([]byte{0}); return err }), system.RemoveAll(trial))
	}
	if err != nil {
		return cannotWrite(name, err)
	}
	return nil
}

// Write makes the folder appear with all its files.
func (f Folder) Write(files []File) error {
	if err := f.Check(); err != nil { // the work took time, and the place may have changed
		return err
	}
	return f.Store.staged(f.Path, func(system FileSystem, staging, path string) error {
		if err := system.MkdirAll(staging, 0o777); err != nil {
			return err
		}
		for _, file := range files {
			if err := f.Store.put(file, Join(staging, file.Name)); err != nil {
				return err
			}
		}
		if _, err := system.Stat(path); err != nil {
			return system.Rename(staging, path)
		}
		if !IsRemote(path) && exchange(staging, path) == nil {
			return nil
		}
		return f.Store.replaceInTwoSteps(staging, path)
	})
}

// replaceInTwoSteps leaves the old folder where Restore finds it, if it is interrupted.
func (s Store) replaceInTwoSteps(staging, path string) error {
	system, previous := s.At(path), sibling(path, ".previous")
	if err := cmp.Or(system.RemoveAll(previous), system.Rename(path, previous)); err != nil {
		return err
	}
	if err := system.Rename(staging, path); err != nil {
		s.Restore(path)
		return err
	}
	return system.RemoveAll(previous)
}

// staged gives build a fresh name on the destination's file system, and removes
// whatever is left there.
func (s Store) staged(name string, build func(system FileSystem, staging, path string) error) error {
	system := s.At(name)
	path, err := s.target(name)
	if err == nil {
		err = system.MkdirAll(parentOf(path), 0o777)
	}
	if err != nil {
		return cannotWrite(name, err)
	}
	scratch := sibling(path, ".partial-"+rand.Text()[:10])
	if err := system.MkdirAll(scratch, 0o700); err != nil {
		return cannotWrite(name, err)
	}
	err = cmp.Or(build(system, Join(scratch, "new"), path), system.RemoveAll(scratch))
	if content, ok := errors.AsType[contentError](err); ok {
		return content.error
	} else if err != nil {
		return cannotWrite(name, err)
	}
	return nil
}
