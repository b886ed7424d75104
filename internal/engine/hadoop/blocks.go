package hadoop

// This file stages a table that Streaming cannot feed, as it is Parquet or in memory. The driver reads the
// columns that a round wants, and writes them as the blocks that one job would hand to the next.

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/task"
)

// stage makes e.source serve the requests.
func (e *Engine) stage(requests []table.Request) (err error) {
	switch {
	case e.source == nil:
		if err := cmp.Or(e.makeFolders(), e.env.Err()); err != nil {
			return err
		}
		if e.source, err = e.stageTable(); needsWholeFile(err) {
			e.inOrder = true
		} else if !errors.Is(err, table.ErrNotText) {
			return err
		}
	case e.source.layouts != nil && !e.inOrder, e.source.layouts == nil && slices.Equal(e.staged, requests):
		return nil
	}
	folder := store.Join(e.scratch, fmt.Sprint("columns-", e.passes+1))
	parts := 1
	if e.DryRun == nil {
		kind := "Parquet"
		if e.files == nil {
			kind = "columns in memory"
		} else if e.inOrder {
			kind = "text whose footer, rules or escapes must be read in order"
		}
		e.Say("copying the columns in use to the scratch folder, as Streaming cannot feed " + kind)
		if parts, err = e.writeBlocks(folder, requests); err != nil {
			return err
		}
	}
	e.source, e.staged = partsOf(folder, parts), slices.Clone(requests)
	return nil
}

// rowsPerSplit aims at --splits or, without it, at usualSplit bytes.
func (e *Engine) rowsPerSplit(columns int) (int, error) {
	const cellBytes = 11 // a float64 in base 64
	if e.Splits == 0 {
		return max(usualSplit/(cellBytes*max(columns, 1)), 1), nil
	}
	rows := 0
	for block, err := range parallel.Until(e.env.Context, e.table.Blocks(nil, 1)) {
		if err != nil {
			return 0, err
		}
		rows += block.Rows
	}
	return max((rows+e.Splits-1)/e.Splits, 1), nil
}

// writeBlocks spools each part on the local disk, since a write to HDFS may have to start again.
func (e *Engine) writeBlocks(folder string, requests []table.Request) (parts int, err error) {
	perSplit, err := e.rowsPerSplit(len(requests))
	if err := cmp.Or(err, e.Store.At(folder).MkdirAll(folder, 0o700)); err != nil {
		return 0, err
	}
	next, stop := iter.Pull2(parallel.Until(e.env.Context, e.table.Blocks(requests, e.env.Workers)))
	defer stop()
	block, failure, more := next()
	spool, rows := filepath.Join(e.work, "columns"), 0
	for ; more || parts == 0; parts++ {
		err := e.Store.At(spool).Create(spool, func(w io.Writer) error {
			for start := rows; more && (rows == start || rows < (parts+1)*perSplit); block, failure, more = next() {
				if failure != nil {
					return failure
				}
				if err := task.WriteBlock(w, block); err != nil {
					return err
				}
				rows += block.Rows
			}
			return nil
		})
		if err == nil {
			err = e.upload(spool, partFile(folder, parts))
		}
		if err != nil {
			return 0, err
		}
	}
	return parts, os.Remove(spool)
}

func (e *Engine) upload(local, address string) error {
	return e.Store.At(address).Create(address, func(w io.Writer) error {
		source, err := os.Open(local)
		if err != nil {
			return err
		}
		_, err = io.Copy(e.whileOpen(w), source)
		return cmp.Or(err, source.Close())
	})
}
