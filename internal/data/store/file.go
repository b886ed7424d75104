package store

// This file writes one file, which may take long, so that it appears whole or not at all.

import (
	"cmp"
	"io"
	"os"
	"path/filepath"

	"github.com/gevreg/gevreg/internal/base/notice"
)

// CheckFile reports, before the work starts, anything that would stop WriteFile.
func (s Store) CheckFile(path string, overwrite bool) error {
	if info, err := s.At(path).Stat(path); err == nil && !info.Mode().IsRegular() {
		return notice.New(NotAFile, "%s is not an ordinary file", path).With(path)
	} else if err == nil && !overwrite {
		return notice.New(Exists, "%s exists", path).With(path)
	}
	absolute, err := s.target(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	return s.probe(path, absolute)
}

// CheckApart refuses an output that is one of the files to be read.
func (s Store) CheckApart(path string, read []string) error {
	out, err := s.target(path)
	for _, file := range read {
		if in, inErr := s.target(file); err == nil && inErr == nil && in == out {
			return notice.New(Occupied, "the output would replace %s, which is also read", file).With(path)
		}
	}
	return nil
}

// WriteFile calls write once. An error that is write's own comes back unchanged.
func (s Store) WriteFile(path string, write func(io.Writer) error) error {
	create := func(name string) error {
		return disk{}.Create(name, func(w io.Writer) error {
			sink := &watched{Writer: w}
			if err := write(sink); err != nil && sink.failure == nil {
				return contentError{err}
			}
			return sink.failure
		})
	}
	if IsRemote(path) { // a write to HDFS may have to start again
		create = s.spooled(create)
	}
	return s.staged(path, func(system FileSystem, staging, path string) error {
		if err := create(staging); err != nil {
			return err
		}
		return system.Rename(staging, path)
	})
}

// spooled creates a file on the local disk, and then copies it.
func (s Store) spooled(create func(name string) error) func(name string) error {
	return func(name string) error {
		folder, err := os.MkdirTemp("", "gevreg-")
		if err != nil {
			return err
		}
		spool := filepath.Join(folder, "spool")
		if err = create(spool); err == nil {
			err = s.put(File{From: spool}, name)
		}
		return cmp.Or(err, os.RemoveAll(folder))
	}
}

// contentError is a failure that is not the destination's.
type contentError struct{ error }

// watched keeps its first failure.
type watched struct {
	io.Writer
	failure error
}

func (w *watched) Write(p []byte) (n int, err error) {
	n, err = w.Writer.Write(p)
	w.failure = cmp.Or(w.failure, err)
	return n, err
}
