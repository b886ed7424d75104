package local

// This file holds on disk what does not fit in memory.

import (
	"errors"
	"hash/crc32"
	"os"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
)

// spill is a temporary file of pieces: a number's cells as they are, and text as a block of one column.
type spill struct {
	file   *os.File
	size   int64
	buffer []byte
}

type extent struct {
	start, size int64
	checksum    uint32
}

// write moves a piece to disk.
func (s *spill) write(p *piece, rows int) (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "gevreg-spill-"); err == nil {
			// A file with no name goes with the process, however that ends. Windows refuses, and leaves it to close.
			_ = os.Remove(s.file.Name())
		}
	}
	data := p.cells
	if !p.numeric {
		s.buffer, _ = (&table.Block{Rows: rows, Runs: []table.Run{{}}, Columns: []table.Column{p.Column}}).AppendBinary(s.buffer[:0])
		data = s.buffer
	}
	if err == nil {
		_, err = s.file.WriteAt(data, s.size)
	}
	if err != nil {
		return notice.New(CannotSpill, "the table is larger than the memory allowed, and cannot spill to disk (%w); free some space, or set TMPDIR to another folder", err)
	}
	p.Column, p.cells, p.extent = table.Column{Missing: p.Missing}, nil, extent{s.size, int64(len(data)), crc32.ChecksumIEEE(data)}
	s.size += p.size
	return nil
}

// read returns a piece as it was in memory.
func (s *spill) read(p piece) (piece, error) {
	if p.size == 0 {
		return p, nil
	}
	data := bytesOf(make([]float64, (p.size+7)/8))[:p.size]
	_, err := s.file.ReadAt(data, p.start)
	var block table.Block
	switch {
	case err != nil:
	case crc32.ChecksumIEEE(data) != p.checksum:
		err = errors.New("they have changed")
	case p.numeric:
		p.cells = data
	default:
		if err = block.UnmarshalBinary(data); err == nil {
			p.Column = block.Columns[0]
		}
	}
	if err != nil {
		return p, notice.New(table.Damaged, "cannot read back the rows spilled to disk: %w", err)
	}
	return p, nil
}

func (s *spill) close() {
	if s.file != nil {
		_, _ = s.file.Close(), os.Remove(s.file.Name()) // nothing in it is needed
	}
}
