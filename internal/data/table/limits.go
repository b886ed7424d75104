package table

// This file holds the reader's limits, which docs/tables.md lists.

import "github.com/gevreg/gevreg/internal/base/notice"

const (
	// LongestRecord is in bytes.
	LongestRecord = 16 << 20
	mostColumns   = 100_000
	// A block's requested cells may take mostBlockBytes, and usualCellBytes more for each of them.
	mostBlockBytes = 64 << 20
	usualCellBytes = 32
)

var (
	errLongRecord     = notice.New(OverLimit, "this row is longer than the limit of 16 MiB; check that the file is a table, and that no quote is left open")
	errTooManyColumns = notice.New(OverLimit, "the table has more columns than the limit of 100,000; check that the file is a table, and has its line ends")
	errLongCells      = notice.New(LongCells, "the cells in use pass the limit of 64 MiB in 8,192 rows; leave columns of long text out of the formula")
	// ErrLargePage is the one failure of a Columnar that does not mean damage.
	ErrLargePage = notice.New(OverLimit, "a page passes the limit of 512 MiB or 16,777,216 values; write the file with smaller pages or row groups")
)
