package local

// This file holds the form in which one block's cells of a column are kept.

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// piece has its numbers as cells, and not in the Column. It is in memory unless it has an extent.
type piece struct {
	table.Column
	// cells are the codes of Decimals if isShort, and otherwise the numbers' own bytes.
	cells    []byte
	decimals vec.Decimals
	isShort  bool
	// numeric says that the extent holds the cells, and not the Column.
	numeric bool
	extent
}

func (p *piece) bytes() int64 { return p.Bytes() + int64(len(p.cells)) }

func bytesOf(numbers []float64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), 8*len(numbers))
}

var spareCodes = sync.Pool{New: func() any { return new([]byte) }}

// piecesOf shares no numbers with the block. The pieces' cells are in one allocation.
func piecesOf(block *table.Block) []piece {
	pieces, codes, size := make([]piece, len(block.Columns)), spareCodes.Get().(*[]byte), 0
	defer spareCodes.Put(codes)
	*codes = slices.Grow((*codes)[:0], (4*block.Rows+16)*len(pieces))
	for i, c := range block.Columns {
		p, start := &pieces[i], len(*codes)
		if p.Column, p.numeric = c, c.Codes == nil; !p.numeric {
			continue
		}
		p.Numbers, p.cells = nil, bytesOf(c.Numbers)
		if *codes, p.decimals, p.isShort = vec.AppendDecimals(*codes, c.Numbers); p.isShort {
			p.cells = (*codes)[start:]
		}
		size += (len(p.cells) + 7) &^ 7
	}
	all := make([]byte, size)
	if size >= table.BlockRows {
		preferHugePages(all)
	}
	for i := range pieces {
		n := copy(all, pieces[i].cells)
		pieces[i].cells, all = all[:n], all[(n+7)&^7:]
	}
	return pieces
}

// column returns the cells as they were parsed. Only those of short decimals are new memory.
func (p *piece) column(rows int) table.Column {
	c := p.Column
	if p.isShort {
		c.Numbers = table.NewNumbers(rows)
		p.decimals.Widen(c.Numbers, p.cells)
	} else if p.numeric {
		c.Numbers = unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(p.cells))), rows)
	}
	return c
}
