package main

// This file chooses where the text of a round goes.

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"os"

	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/round"
)

// writing is with, for work that reads the table once, in round.Write. An empty path is standard output.
// On Hadoop an hdfs:// path becomes a folder of part files. Any other is one file.
func (s source) writing(path string, overwrite bool, work func(engine round.Engine, out round.Output) error) error {
	s.options.KeepEmptyRows = true
	run := func(ctx context.Context, out round.Output) error {
		return s.readOnce().within(ctx, func(engine round.Engine) error { return work(engine, out) })
	}
	switch {
	case path == "" || path == "-":
		buffered := bufio.NewWriterSize(os.Stdout, 1<<16)
		if err := s.guarded(func(ctx context.Context) error { return run(ctx, round.Output{Stream: buffered}) }); err != nil {
			return err
		}
		return buffered.Flush()
	case s.cluster != nil && store.IsRemote(path):
		folder := storage.PartsAt(path, overwrite)
		if err := folder.Check(); err != nil {
			return err
		}
		return catchingSignals(func(ctx context.Context) error { return run(ctx, round.Output{Parts: folder.Adopt}) })
	}
	if err := cmp.Or(s.checkApart(path), storage.CheckFile(path, overwrite)); err != nil {
		return err
	}
	return catchingSignals(func(ctx context.Context) error {
		return storage.WriteFile(path, func(w io.Writer) error { return run(ctx, round.Output{Stream: w}) })
	})
}

// checkApart refuses to write over the table.
func (s source) checkApart(out string) error {
	files, _ := storage.Files(s.paths) // opening the table reports a failure
	return storage.CheckApart(out, files)
}
