package store

// This file writes a folder or a file beside its destination, then renames it into place.

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
)

// File is one file of a result.
type File struct {
	Name  string
	Write func(io.Writer) error
}

// Folder is where a result of several files will go.
type Folder struct {
	Path      string
	Overwrite bool
	// Replaceable says why an existing folder with these entries is not a result that may be replaced.
	Replaceable func(names []string) error
}

func cannotWrite(path string, err error) error {
	return fmt.Errorf("cannot write %s: %w; choose another --out", path, reason(err))
}

// target is the real, absolute path, so that a link to a folder stays a link.
func target(path string) (string, error) {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return filepath.Abs(path)
}

func sibling(path, suffix string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+suffix)
}

// Restore puts back a result that an interrupted replacement left beside its place.
func Restore(path string) {
	if path, err := target(path); err == nil {
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			_ = os.Rename(sibling(path, ".previous"), path) // there is usually none
		}
	}
}

// Check reports, before the work starts, anything that would stop Write.
func (f Folder) Check() error {
	Restore(f.Path)
	path, err := target(f.Path)
	if err != nil {
		return cannotWrite(f.Path, err)
	}
	if here, err := target("."); err == nil && here == path {
		return errors.New("--out cannot be the current folder, as it is replaced whole; name a new one, such as --out fit")
	}
	entries, err := os.ReadDir(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return cannotWrite(f.Path, err)
	}
	if len(entries) > 0 {
		names := make([]string, len(entries))
		for i, entry := range entries {
			names[i] = entry.Name()
		}
		if err := f.Replaceable(names); err != nil {
			return fmt.Errorf("%s exists and will not be replaced, as %w; choose another --out", f.Path, err)
		}
		if !f.Overwrite {
			return fmt.Errorf("%s already holds a fit; add --overwrite to replace it, or choose another --out", f.Path)
		}
	}
	return probe(f.Path, path)
}

// probe tries to write in the nearest folder above path that exists.
func probe(name, path string) error {
	for {
		parent := filepath.Dir(path)
		trial, err := os.MkdirTemp(parent, ".gevreg-*")
		switch {
		case err == nil:
			return os.Remove(trial)
		case !errors.Is(err, fs.ErrNotExist) || parent == path:
			return cannotWrite(name, err)
		}
		if _, statErr := os.Stat(parent); statErr == nil {
			return cannotWrite(name, err)
		}
		path = parent
	}
}

// Write makes the folder appear with all its files.
func (f Folder) Write(files []File) error {
	if err := f.Check(); err != nil { // the work took time, and the place may have changed
		return err
	}
	return staged(f.Path, func(staging, path string) error {
		if err := os.Mkdir(staging, 0o777); err != nil {
			return err
		}
		for _, file := range files {
			if err := writeSynced(filepath.Join(staging, file.Name), file.Write); err != nil {
				return err
			}
		}
		if _, err := os.Lstat(path); err != nil {
			return os.Rename(staging, path)
		}
		if exchange(staging, path) == nil {
			return nil
		}
		return replaceInTwoSteps(staging, path)
	})
}

// replaceInTwoSteps leaves the old folder where Restore finds it, if it is interrupted.
func replaceInTwoSteps(staging, path string) error {
	previous := sibling(path, ".previous")
	if err := cmp.Or(os.RemoveAll(previous), os.Rename(path, previous)); err != nil {
		return err
	}
	if err := os.Rename(staging, path); err != nil {
		Restore(path)
		return err
	}
	return os.RemoveAll(previous)
}

// CheckFile reports, before the work starts, anything that would stop WriteFile.
func CheckFile(path string, overwrite bool) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not an ordinary file; choose another --out, or leave it out to write to standard output", path)
	} else if err == nil && !overwrite {
		return fmt.Errorf("%s exists; add --overwrite to replace it, or choose another --out", path)
	}
	absolute, err := target(path)
	return cmp.Or(err, probe(path, absolute))
}

// WriteFile makes one file appear whole.
func WriteFile(path string, write func(io.Writer) error) error {
	return staged(path, func(staging, path string) error {
		if err := writeSynced(staging, write); err != nil {
			return err
		}
		return os.Rename(staging, path)
	})
}

// staged gives build a fresh name on the destination's file system, and removes
// whatever is left there, also when the user interrupts.
func staged(name string, build func(staging, path string) error) error {
	path, err := target(name)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err != nil {
		return cannotWrite(name, err)
	}
	held := make(chan os.Signal, 1) // saving is brief, so it is allowed to finish
	signal.Notify(held, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(held)
	scratch, err := os.MkdirTemp(filepath.Dir(path), "."+filepath.Base(path)+".partial-*")
	if err != nil {
		return cannotWrite(name, err)
	}
	if err := cmp.Or(build(filepath.Join(scratch, "new"), path), os.RemoveAll(scratch)); err != nil {
		return cannotWrite(name, err)
	}
	return nil
}

func writeSynced(path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 1<<16)
	return cmp.Or(write(buffered), buffered.Flush(), file.Sync(), file.Close())
}
