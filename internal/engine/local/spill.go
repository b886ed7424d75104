package local

// This file holds on disk what does not fit in memory.

import (
	"cmp"
	"os"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
)

// spill is a temporary file of blocks that have one column each.
type spill struct {
	file   *os.File
	size   int64
	buffer []byte
}

type extent struct{ start, size int64 }

func (s *spill) write(c table.Column, rows int) (written extent, err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "gevreg-spill-"); err == nil {
			// A file with no name goes with the process, however that ends. Windows refuses, and leaves it to close.
			_ = os.Remove(s.file.Name())
		}
	}
	if err == nil {
		s.buffer, _ = (&table.Block{Rows: rows, Runs: []table.Run{{}}, Columns: []table.Column{c}}).AppendBinary(s.buffer[:0])
		_, err = s.file.WriteAt(s.buffer, s.size)
	}
	if err != nil {
		return written, notice.New(CannotSpill, "the table is larger than the memory allowed, and cannot spill to disk (%w); free some space, or set TMPDIR to another folder", err)
	}
	written = extent{s.size, int64(len(s.buffer))}
	s.size += written.size
	return written, nil
}

func (s *spill) read(e extent) (table.Column, error) {
	var block table.Block
	s.buffer = slices.Grow(s.buffer[:0], int(e.size))[:e.size]
	_, err := s.file.ReadAt(s.buffer, e.start)
	if err := cmp.Or(err, block.UnmarshalBinary(s.buffer)); err != nil {
		return table.Column{}, notice.New(table.Damaged, "cannot read back the rows spilled to disk: %w", err)
	}
	return block.Columns[0], nil
}

func (s *spill) close() {
	if s.file != nil {
		_, _ = s.file.Close(), os.Remove(s.file.Name()) // nothing in it is needed
	}
}
