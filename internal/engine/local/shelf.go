package local

// This file keeps parsed columns for later passes.

import (
	"iter"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
)

// shelf holds columns in memory up to a budget, and then on disk.
type shelf struct {
	budget, held int64 // bytes of cells in memory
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

// piece is in memory unless it has an extent.
type piece struct {
	table.Column
	extent
}

type reader func(requests []table.Request) iter.Seq2[*table.Block, error]

var errChanged = notice.New(table.Changed, "the table changed between two passes; run again when nothing is writing to it")

func keyOf(r table.Request) table.Request { return table.Request{Name: r.Name, Verbatim: r.Verbatim} }

// find returns the column that serves each request, or nil, and the requests that none serves.
func (s *shelf) find(requests []table.Request) (found []*column, lacking []table.Request) {
	for _, r := range requests {
		c := s.columns[keyOf(r)]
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
		i := 0
		for block, err := range parsed {
			if err == nil {
				block, err = s.complete(block, i, requests, found)
			}
			if i++; !yield(block, err) || err != nil {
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
		for block, err := range blocks {
			if err == nil {
				outlines = append(outlines, table.Block{Rows: block.Rows, Runs: block.Runs})
				held, err = s.add(columns, block, held)
			}
			if !yield(block, err) || err != nil {
				return
			}
		}
		if s.held, s.outlines = held, outlines; s.columns == nil {
			s.columns = map[table.Request]*column{}
		}
		for i, r := range requests {
			s.columns[keyOf(r)] = &columns[i]
		}
	}
}

// add gives each column its piece of a block, and returns the bytes then held.
func (s *shelf) add(columns []column, block *table.Block, held int64) (_ int64, err error) {
	after := held
	for _, c := range block.Columns {
		after += c.Bytes()
	}
	for i, c := range block.Columns {
		p := piece{Column: c}
		if after > s.budget {
			if p.extent, err = s.spill.write(c, block.Rows); err != nil {
				return held, err
			}
			p.Column = table.Column{}
		}
		columns[i].pieces = append(columns[i].pieces, p)
		columns[i].lostSpelling = columns[i].lostSpelling || c.Codes == nil && c.Missing < block.Rows
	}
	if after > s.budget {
		return held, nil
	}
	return after, nil
}

// complete puts the i-th pieces of the columns found among the columns just parsed.
func (s *shelf) complete(parsed *table.Block, i int, requests []table.Request, found []*column) (_ *table.Block, err error) {
	block, fresh := &table.Block{Rows: parsed.Rows, Runs: parsed.Runs, Columns: make([]table.Column, len(found))}, parsed.Columns
	for j, c := range found {
		if c == nil {
			block.Columns[j], fresh = fresh[0], fresh[1:]
			continue
		}
		p := c.pieces[i]
		if p.size > 0 {
			if p.Column, err = s.spill.read(p.extent); err != nil {
				return nil, err
			}
		}
		block.Columns[j] = asRequested(p.Column, requests[j])
	}
	return block, nil
}

// asRequested gives a column the form that parsing would, so that no round depends on those before it.
func asRequested(c table.Column, r table.Request) table.Column {
	if r.AsText || r.Verbatim {
		return *c.AsCodes()
	}
	return c.Plainest()
}

// empty drops every column, and keeps the budget.
func (s *shelf) empty() {
	s.spill.close()
	*s = shelf{budget: s.budget}
}
