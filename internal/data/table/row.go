package table

// This file reads one row at a time, for a caller that cannot wait for a pass to start.

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gevreg/gevreg/internal/base/notice"
)

// RowReader makes blocks of one row, whose cells read as they would in a file. It is safe for concurrent use.
type RowReader struct {
	requests []Request
	marks    []marks
}

// NewRowReader takes only the marks of missing cells from the options.
func NewRowReader(requests []Request, options Options) (*RowReader, error) {
	var names []string
	for _, request := range requests {
		names = append(names, request.Name)
	}
	err := options.matchMissing(names)
	return &RowReader{requests, options.marksFor(requests, names)}, err
}

var oneRow = []Run{{Place: notice.Place{File: "the row"}}}

// Block finds each column by its exact name, in either map. It returns the first that is in neither.
func (r *RowReader) Block(numbers map[string]float64, texts map[string]string) (block *Block, absent string) {
	block = &Block{Rows: 1, Runs: oneRow, Columns: make([]Column, len(r.requests))}
	space := make([]float64, len(r.requests))
	for i, request := range r.requests {
		var cell Text
		if cell.Number, cell.IsNumber = numbers[request.Name]; math.IsInf(cell.Number, 0) || cell.IsNumber && request.AsText && !math.IsNaN(cell.Number) {
			cell.Text, cell.IsNumber = FormatNumber(cell.Number), !math.IsInf(cell.Number, 0)
		} else if !cell.IsNumber {
			text, found := texts[request.Name]
			if !found {
				return nil, request.Name
			}
			cell = Cell(norm.NFC.String(strings.TrimSpace(text)))
		}
		column := &block.Columns[i]
		switch {
		case cell.IsNumber && (math.IsNaN(cell.Number) || slices.Contains(r.marks[i].sentinels, cell.Number)), cell.Text != "" && r.marks[i].words[cell.Text], cell == Text{}:
			space[i], column.Numbers, column.Missing = math.NaN(), space[i:i+1], 1
		case cell.IsNumber && !request.AsText && !saysMore(cell.Text):
			space[i], column.Numbers = cell.Number, space[i:i+1]
		default:
			column.Codes, column.Texts = []uint16{1}, []Text{{}, cell}
		}
	}
	return block, ""
}
