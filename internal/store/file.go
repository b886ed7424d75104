package store

// This file writes one file, which may take long, so that it appears whole or not at all.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"
)

// ErrInterrupted is the result of a signal.
var ErrInterrupted = errors.New("interrupted; nothing was saved")

// CheckFile reports, before the work starts, anything that would stop WriteFile.
func CheckFile(path string, overwrite bool) error {
	if info, err := At(path).Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not an ordinary file; choose another --out, or leave it out to write to standard output", path)
	} else if err == nil && !overwrite {
		return fmt.Errorf("%s exists; add --overwrite to replace it, or choose another --out", path)
	}
	absolute, err := target(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	return probe(path, absolute)
}

// CheckApart refuses an output that is one of the files to be read.
func CheckApart(path string, read []string) error {
	out, err := target(path)
	for _, file := range read {
		if in, inErr := target(file); err == nil && inErr == nil && in == out {
			return fmt.Errorf("--out would replace %s, which this command reads; choose another --out", file)
		}
	}
	return nil
}

// WriteFile calls write once. An error that is write's own comes back unchanged. A signal makes its
// writer fail, and leaves it some grace in which to return, as it may be waiting on a pipe for good.
func WriteFile(path string, grace time.Duration, write func(io.Writer) error) error {
	signalled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	create := func(name string) error {
		return disk{}.Create(name, func(w io.Writer) error {
			sink := &interruptible{Writer: w, signalled: signalled}
			done := make(chan error, 2)
			go func() { done <- write(sink) }()
			defer context.AfterFunc(signalled, func() { time.AfterFunc(grace, func() { done <- nil }) })()
			switch err := <-done; {
			case signalled.Err() != nil:
				return contentError{ErrInterrupted}
			case err != nil && sink.failure == nil:
				return contentError{err}
			}
			return sink.failure
		})
	}
	if IsRemote(path) { // a write to HDFS may have to start again
		create = spooled(create)
	}
	return staged(path, func(system FileSystem, staging, path string) error {
		if err := create(staging); err != nil {
			return err
		}
		return system.Rename(staging, path)
	})
}

// spooled creates a file on the local disk, and then copies it.
func spooled(create func(name string) error) func(name string) error {
	return func(name string) error {
		folder, err := os.MkdirTemp("", "gevreg-")
		if err != nil {
			return err
		}
		spool := filepath.Join(folder, "spool")
		if err = create(spool); err == nil {
			err = File{From: spool}.putAt(name)
		}
		return cmp.Or(err, os.RemoveAll(folder))
	}
}

// contentError is a failure that is not the destination's.
type contentError struct{ error }

type interruptible struct {
	io.Writer
	signalled context.Context
	failure   error
}

func (w *interruptible) Write(p []byte) (n int, err error) {
	if w.signalled.Err() != nil {
		return 0, ErrInterrupted
	}
	n, err = w.Writer.Write(p)
	w.failure = cmp.Or(w.failure, err)
	return n, err
}
