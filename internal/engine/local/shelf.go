package local

// This file keeps parsed columns for later passes.

import (
	"iter"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/data/table"
)

// shelf holds columns in memory up to a budget, and then on disk.
type shelf struct {
	budget, held int64 // bytes of cells in memory
	workers      int
	// columns is nil until a pass has ended. Its keys never have AsText.
	columns  map[table.Request]*column
	outlines []table.Block // with no columns
	spill    spill
}

// column has a piece for each block.
type column struct {
	pieces []piece
	// lostSpelling says that some piece holds numbers, which cannot serve AsText.
	lostSpelling bool
}

type reader func(requests []table.Request) iter.Seq2[*table.Block, error]

var errChanged = notice.New(table.Changed, "the table changed between two passes; run again when nothing is writing to it")

// find returns the column that serves each request, or nil, and the requests that none serves.
func (s *shelf) find(requests []table.Request) (found []*column, lacking []table.Request) {
	for _, r := range requests {
		c := s.columns[r.Key()]
		if c == nil || r.AsText && c.lostSpelling {
			c, lacking = nil, append(lacking, r)
		}
		found = append(found, c)
	}
	return found, lacking
}

// blocks makes one pass, and reads only the columns that the shelf lacks. It keeps those if it is told to, and the pass ends.
func (s *shelf) blocks(requests []table.Request, read reader, keep bool) iter.Seq2[*table.Block, error] {
	return func(yield func(*table.Block, error) bool) {
		found, lacking := s.find(requests)
		// A block's columns share one allocation, so unused ones cannot make room alone.
		if needed := int64(8 * table.BlockRows * len(s.outlines) * len(lacking)); keep && lacking != nil && s.held+needed > s.budget && len(s.columns) > len(requests)-len(lacking) {
			s.empty()
			found, lacking = s.find(requests)
		}
		parsed := s.outlined
		if s.columns == nil || lacking != nil {
			if parsed = s.checked(read(lacking)); keep {
				parsed = s.keeping(lacking, parsed)
			}
		}
		if len(lacking) < len(requests) {
			parallel.Map(s.workers, s.fetching(parsed, found), func(b shelved) (*table.Block, error) { return b.complete(requests, found), nil })(yield)
			return
		}
		for block, err := range parsed { // there is nothing to widen, so no cause to read further ahead
			if err == nil {
				block = shelved{Block: block}.complete(requests, found)
			}
			if !yield(block, err) || err != nil {
				return
			}
		}
	}
}

func (s *shelf) outlined(yield func(*table.Block, error) bool) {
	for i := 0; i < len(s.outlines) && yield(&s.outlines[i], nil); i++ {
	}
}

// checked fails unless the blocks line up with those of earlier passes.
func (s *shelf) checked(blocks iter.Seq2[*table.Block, error]) iter.Seq2[*table.Block, error] {
	return func(yield func(*table.Block, error) bool) {
		i := 0
		for block, err := range blocks {
			if err == nil && s.columns != nil && (i == len(s.outlines) || block.Rows != s.outlines[i].Rows) {
				err = errChanged
			}
			if i++; !yield(block, err) || err != nil {
				return
			}
		}
		if i < len(s.outlines) {
			yield(nil, errChanged)
		}
	}
}

// keeping shelves the blocks' columns once it has seen them all.
func (s *shelf) keeping(requests []table.Request, blocks iter.Seq2[*table.Block, error]) iter.Seq2[*table.Block, error] {
	return func(yield func(*table.Block, error) bool) {
		var outlines []table.Block
		columns, held := make([]column, len(requests)), s.held
		for block, err := range parallel.Map(s.workers, blocks, func(b *table.Block) (shelved, error) { return shelved{b, piecesOf(b)}, nil }) {
			if err == nil {
				outlines = append(outlines, table.Block{Rows: block.Rows, Runs: block.Runs})
				held, err = s.add(columns, block, held)
			}
			if !yield(block.Block, err) || err != nil {
				return
			}
		}
		if s.held, s.outlines = held, outlines; s.columns == nil {
			s.columns = map[table.Request]*column{}
		}
		for i, r := range requests {
			s.columns[r.Key()] = &columns[i]
		}
	}
}

// shelved is a block that has just been parsed, with pieces of the same rows.
type shelved struct {
	*table.Block
	pieces []piece
}

// add gives each column its piece of a block, and returns the bytes then held.
func (s *shelf) add(columns []column, block shelved, held int64) (int64, error) {
	after := held
	for _, p := range block.pieces {
		after += p.bytes()
	}
	for i, p := range block.pieces {
		if after > s.budget {
			if err := s.spill.write(&p, block.Rows); err != nil {
				return held, err
			}
		}
		columns[i].pieces = append(columns[i].pieces, p)
		columns[i].lostSpelling = columns[i].lostSpelling || p.numeric && p.Missing < block.Rows
	}
	if after > s.budget {
		return held, nil
	}
	return after, nil
}

// fetching gives each block the pieces of the columns found, in memory.
func (s *shelf) fetching(blocks iter.Seq2[*table.Block, error], found []*column) iter.Seq2[shelved, error] {
	return func(yield func(shelved, error) bool) {
		i := 0
		for block, err := range blocks {
			pieces := make([]piece, len(found))
			for j, c := range found {
				if c != nil && err == nil {
					pieces[j], err = s.spill.read(c.pieces[i])
				}
			}
			if i++; !yield(shelved{block, pieces}, err) || err != nil {
				return
			}
		}
	}
}

// complete puts the columns found among the columns just parsed.
func (b shelved) complete(requests []table.Request, found []*column) *table.Block {
	block, fresh := &table.Block{Rows: b.Rows, Runs: b.Runs, Columns: make([]table.Column, len(found))}, b.Columns
	lent := make([][]float64, len(found))
	for j, c := range found {
		if c == nil {
			block.Columns[j], lent[j], fresh = fresh[0], fresh[0].Numbers, fresh[1:]
			continue
		}
		kept := b.pieces[j].column(b.Rows)
		if block.Columns[j] = kept.As(requests[j]); b.pieces[j].isShort {
			lent[j] = kept.Numbers
		}
	}
	block.Done = func() {
		for _, numbers := range lent {
			table.Recycle(numbers)
		}
	}
	return block
}

// empty drops every column, and keeps the budget.
func (s *shelf) empty() {
	s.spill.close()
	*s = shelf{budget: s.budget, workers: s.workers}
}
