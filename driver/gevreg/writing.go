package main

// This file chooses where the text of a round goes.

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"time"

	"github.com/gevreg/gevreg/internal/progress"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/store"
)

// writing is with, for work that reads the table once, in round.Write. An empty path is standard output.
// On Hadoop an hdfs:// path becomes a folder of part files. Any other is one file.
func (s source) writing(path string, overwrite bool, work func(engine round.Engine, board *progress.Board, out round.Output) error) error {
	s.options.KeepEmptyRows = true
	run := func(out round.Output) error {
		return s.readOnce().with(func(engine round.Engine, board *progress.Board) error { return work(engine, board, out) })
	}
	switch {
	case path == "" || path == "-":
		buffered := bufio.NewWriterSize(os.Stdout, 1<<16)
		if err := run(round.Output{Stream: buffered}); err != nil {
			return err
		}
		return buffered.Flush()
	case s.cluster != nil && store.IsRemote(path):
		folder := store.PartsAt(path, overwrite)
		if err := folder.Check(); err != nil {
			return err
		}
		return run(round.Output{Parts: folder.Adopt})
	}
	if err := cmp.Or(s.checkApart(path), store.CheckFile(path, overwrite)); err != nil {
		return err
	}
	grace := 100 * time.Millisecond
	if s.cluster != nil { // the engine has a job to kill
		grace = time.Hour
	}
	return store.WriteFile(path, grace, func(w io.Writer) error { return run(round.Output{Stream: w}) })
}

// checkApart refuses to write over the table.
func (s source) checkApart(out string) error {
	files, _ := store.Files(s.paths) // opening the table reports a failure
	return store.CheckApart(out, files)
}
