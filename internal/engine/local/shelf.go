package local

// This file keeps parsed blocks for later passes: in memory up to a budget, and then on disk.

import (
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"unsafe"

	"github.com/gevreg/gevreg/internal/table"
)

type shelf struct {
	budget, held int64 // bytes of cells in memory
	blocks       []*table.Block
	// spilled are the blocks that follow. Their cells are in file, and empty slices stand in their place.
	spilled []*table.Block
	file    *os.File
	size    int64
}

func bytesOf[T float64 | uint16](cells []T) []byte {
	var cell T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(cells))), len(cells)*int(unsafe.Sizeof(cell)))
}

func cellBytes(c table.Column) []byte {
	if c.Codes != nil {
		return bytesOf(c.Codes)
	}
	return bytesOf(c.Numbers)
}

// withCells copies a block, with room for the given number of rows in place of its cells.
func withCells(block *table.Block, rows int) *table.Block {
	copied := *block
	copied.Columns = slices.Clone(block.Columns)
	for i := range copied.Columns {
		if c := &copied.Columns[i]; c.Codes != nil {
			c.Codes = make([]uint16, rows)
		} else {
			c.Numbers = make([]float64, rows)
		}
	}
	return &copied
}

func (s *shelf) add(block *table.Block) error {
	var size int64
	for _, c := range block.Columns {
		size += int64(len(cellBytes(c)))
	}
	if s.file == nil && s.held+size <= s.budget {
		s.blocks, s.held = append(s.blocks, block), s.held+size
		return nil
	}
	if err := s.spill(block); err != nil {
		return fmt.Errorf("the table is larger than --memory, and cannot spill to disk (%w); free some space, set TMPDIR to another folder, or raise --memory", err)
	}
	s.spilled, s.size = append(s.spilled, withCells(block, 0)), s.size+size
	return nil
}

func (s *shelf) spill(block *table.Block) (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "gevreg-spill-"); err != nil {
			return err
		}
		// A file with no name goes with the process, however that ends. Windows refuses, and leaves it to close.
		_ = os.Remove(s.file.Name())
	}
	for _, c := range block.Columns {
		if _, err := s.file.Write(cellBytes(c)); err != nil {
			return err
		}
	}
	return nil
}

func (s *shelf) all() iter.Seq2[*table.Block, error] {
	return func(yield func(*table.Block, error) bool) {
		for _, block := range s.blocks {
			if !yield(block, nil) {
				return
			}
		}
		cells := io.NewSectionReader(s.file, 0, s.size)
		for _, outline := range s.spilled {
			block := withCells(outline, outline.Rows)
			for _, c := range block.Columns {
				if _, err := io.ReadFull(cells, cellBytes(c)); err != nil {
					yield(nil, fmt.Errorf("cannot read back the rows spilled to disk: %w", err))
					return
				}
			}
			if !yield(block, nil) {
				return
			}
		}
	}
}

// empty drops every block, and keeps the budget.
func (s *shelf) empty() {
	if s.file != nil {
		_, _ = s.file.Close(), os.Remove(s.file.Name()) // nothing in it is needed
	}
	*s = shelf{budget: s.budget}
}
