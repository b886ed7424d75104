package table

// This file lets the memory of one block's numbers serve a later block's, while it is still in the cache.

import (
	"sync"
	"sync/atomic"
)

var (
	spareNumbers sync.Pool // of *[BlockRows]float64
	numbersMade  atomic.Uint32
)

// NewNumbers returns room for a column of a block. Its values are undefined.
func NewNumbers(rows int) []float64 {
	if rows != BlockRows {
		return make([]float64, rows)
	}
	if spare, ok := spareNumbers.Get().(*[BlockRows]float64); ok {
		return spare[:]
	}
	// Columns start at different lines of a page, which keeps a row's cells out of one cache set.
	const line, lines = 8, 64
	return make([]float64, BlockRows+line*lines)[numbersMade.Add(1)%lines*line:][:rows:rows]
}

// Recycle takes back what NewNumbers gave, or nil. Nothing may use it afterwards.
func Recycle(numbers []float64) {
	if len(numbers) == BlockRows {
		spareNumbers.Put((*[BlockRows]float64)(numbers))
	}
}
