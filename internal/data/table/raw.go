package table

// This file gathers a block's rows, from one file or several, before they are parsed.

import (
	"slices"
	"sync"
)

// rawBlock is a block's rows, not yet parsed.
type rawBlock struct {
	first    int64 // the first row's number in the table
	requests int
	text     []byte // the records, end to end
	ends     []int  // a Parquet row has no text
	runs     []Run
	dialects []*dialect // of each run
	pieces   []piece
}

// piece is some consecutive cells of a Parquet column.
type piece struct {
	Vector
	row     int // of the first, in the block
	column  int // in the file
	dialect *dialect
}

var rawBlocks = sync.Pool{New: func() any { return new(rawBlock) }}

func newRawBlock(first int64, requests, likelyBytes int) *rawBlock {
	b := rawBlocks.Get().(*rawBlock)
	*b = rawBlock{first: first, requests: requests, text: b.text[:0], ends: slices.Grow(b.ends[:0], BlockRows)}
	if cap(b.text) < likelyBytes {
		b.text = make([]byte, 0, likelyBytes+likelyBytes/8)
	}
	return b
}

func (b *rawBlock) rows() int { return len(b.ends) }

// addRows adds rows that have no text, from the given line on.
func (b *rawBlock) addRows(rows int, d *dialect, line int64) {
	row, last := b.rows(), len(b.runs)-1
	if last < 0 || b.dialects[last] != d || b.runs[last].Line+int64(row-b.runs[last].Start) != line {
		b.runs, b.dialects = append(b.runs, Run{row, b.first + int64(row), d.place(line)}), append(b.dialects, d)
	}
	for range rows {
		b.ends = append(b.ends, len(b.text))
	}
}

// add adds a record. Once the block is large it keeps only the cells in use, so
// that long text in other columns costs no memory.
func (b *rawBlock) add(record []byte, d *dialect, line int64) error {
	const large = 8 << 20
	if usual := usualCellBytes * b.requests; len(b.text)+len(record) > large && len(record) > usual {
		b.text = d.appendWanted(b.text, record)
		if len(b.text) > mostBlockBytes+BlockRows*(usual+2*len(d.names)) {
			return placed(d.place(line), errLongCells)
		}
	} else {
		b.text = append(b.text, record...)
	}
	b.addRows(1, d, line)
	return nil
}

// appendWanted appends a record with each unwanted cell cut to one byte. From a fault on, it is left for the parser to report.
func (d *dialect) appendWanted(text, record []byte) []byte {
	at := 0
	for i := 0; i < len(d.names) && at <= len(record); i++ {
		_, next, err := d.nextCell(record, at)
		if err != nil {
			break
		}
		if d.wanted[i] >= 0 || d.verbatim[i] >= 0 {
			text = append(text, record[at:next-1]...)
		} else {
			text = append(text, '-')
		}
		if at = next; at <= len(record) {
			text = append(text, d.separator)
		}
	}
	return append(text, record[min(at, len(record)):]...)
}
