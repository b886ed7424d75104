package hadoop

// This file stages a table that is in memory, as the blocks that a first job would keep.

import (
	"fmt"
	"iter"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/task"
)

func (e *Engine) stageMemory(columns []table.Request) (*dataSet, error) {
	folder, parts := store.Join(e.scratch, fmt.Sprint("columns-", e.passes+1)), 1
	if e.DryRun == nil {
		e.Say("copying the columns in use to the scratch folder")
		var err error
		if parts, err = e.writeBlocks(folder, columns); err != nil {
			return nil, err
		}
	}
	data := partsOf(folder, parts)
	data.held = columns
	return data, nil
}

// rowsPerSplit aims at the wanted number of splits or, without one, at usualBlocks bytes.
func (e *Engine) rowsPerSplit(columns int) (int, error) {
	if e.Splits == 0 {
		return max(usualBlocks/(8*max(columns, 1)), 1), nil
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

func (e *Engine) writeBlocks(folder string, columns []table.Request) (parts int, err error) {
	perSplit, err := e.rowsPerSplit(len(columns))
	if err != nil {
		return 0, err
	}
	next, stop := iter.Pull2(parallel.Until(e.env.Context, e.table.Blocks(columns, e.env.Workers)))
	defer stop()
	block, failure, more := next()
	rows := 0
	writePart := func() error {
		spool, err := task.NewSpool(e.work)
		if err != nil {
			return err
		}
		defer spool.Discard()
		for start := rows; more && (rows == start || rows < (parts+1)*perSplit); block, failure, more = next() {
			if failure != nil {
				return failure
			}
			spool.AddBlock(block)
			rows += block.Rows
		}
		spool.EndBlocks()
		return spool.Save(e.Store, folder, task.RowsFile(parts))
	}
	for ; err == nil && (more || parts == 0); parts++ {
		err = writePart()
	}
	return parts, err
}
