package table

// This file parses a block's records into columns.

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gevreg/gevreg/internal/words"
)

type parser struct {
	requests []Request
	missing  map[string]bool
	// sentinels are the missing marks that are numbers, such as -999.
	sentinels []float64
	// verbatim says that this parser serves the Verbatim requests, and not the others.
	verbatim bool
}

func newParser(requests []Request, missing []string) *parser {
	p := &parser{requests: requests, missing: map[string]bool{"": true}}
	for _, mark := range missing {
		p.missing[mark] = true
		if v, ok := ParseNumber(mark); ok {
			p.sentinels = append(p.sentinels, v)
		}
	}
	return p
}

// builder fills one column. It holds numbers until it meets a word.
type builder struct {
	Column
	codes map[string]uint16
	// lateWord says that a word came after numbers, whose spelling is lost, so the block must be parsed again.
	lateWord bool
}

func (b *builder) holdText(rows int) {
	b.Column, b.codes = Column{Codes: make([]uint16, rows), Texts: []Text{{}}}, map[string]uint16{}
}

func (p *parser) parse(raw *rawBlock) (*Block, error) {
	defer rawBlocks.Put(raw)
	builders := make([]builder, len(p.requests))
	for again := true; again; {
		for i, request := range p.requests {
			if b := &builders[i]; request.AsText || request.Verbatim || b.lateWord || b.Codes != nil {
				b.holdText(raw.rows())
				b.lateWord = false
			} else {
				b.Column = Column{Numbers: make([]float64, raw.rows())}
			}
		}
		if err := p.parseRows(raw, builders); err != nil {
			return nil, err
		}
		again = slices.ContainsFunc(builders, func(b builder) bool { return b.lateWord })
	}
	if slices.ContainsFunc(p.requests, func(r Request) bool { return r.Verbatim }) {
		if err := (&parser{missing: map[string]bool{"": true}, verbatim: true}).parseRows(raw, builders); err != nil {
			return nil, err
		}
	}
	block := &Block{Rows: raw.rows(), Runs: raw.runs, Columns: make([]Column, len(builders))}
	for i := range builders {
		block.Columns[i] = builders[i].Column
	}
	return block, nil
}

func (p *parser) parseRows(raw *rawBlock, builders []builder) error {
	start, run := 0, 0
	for row, end := range raw.ends {
		if run+1 < len(raw.runs) && raw.runs[run+1].Start == row {
			run++
		}
		d := raw.dialects[run]
		if cell, err := p.parseRow(raw.text[start:end], row, d, builders); err != nil {
			fault := &Fault{Place: (&Block{Runs: raw.runs}).Place(row), Column: d.names[cell], Problem: err.Error()}
			if errors.Is(err, errRagged) {
				fault.Column, fault.Problem = "", raggedProblem(raw.text[start:end], d)
			}
			return fault
		}
		start = end
	}
	return nil
}

var errRagged = errors.New("ragged row")

func raggedProblem(line []byte, d *dialect) string {
	cells, _ := splitCells(line, d.separator) // up to a bad quote, there are still too many
	advice := "add the missing cells, or remove the line"
	if len(cells) > len(d.names) {
		advice = fmt.Sprintf("put quotes round any cell that contains %q, and name every column", d.separator)
	}
	return fmt.Sprintf("the row has %s, but the table has %s; %s", words.Count(len(cells), "cell"), words.Count(len(d.names), "column"), advice)
}

// parseRow returns, with an error, the cell at fault.
func (p *parser) parseRow(line []byte, row int, d *dialect, builders []builder) (int, error) {
	at, quick := 0, p.sentinels == nil && d.decimal != d.separator
	for i, request := range d.wants(p.verbatim) {
		if at > len(line) {
			return i, errRagged
		}
		if request >= 0 && quick && builders[request].Numbers != nil {
			if v, end, ok := shortNumber(line, at, d.decimal); ok && (end == len(line) || line[end] == d.separator) {
				builders[request].Numbers[row], at = v, end+1
				continue
			}
		}
		cell, next, err := nextCell(line, at, d.separator)
		if err == nil && request >= 0 {
			err = p.store(&builders[request], row, cell, d.decimal)
		}
		if err != nil {
			return i, err
		}
		at = next
	}
	if at <= len(line) {
		return 0, errRagged
	}
	return 0, nil
}

func (p *parser) store(b *builder, row int, cell []byte, decimal byte) error {
	if code, ok := b.codes[string(cell)]; ok {
		b.Codes[row] = code
		return nil
	}
	number, isNumber := parseNumber(cell, decimal)
	missing := isNumber && slices.Contains(p.sentinels, number) || !isNumber && p.missing[string(cell)]
	switch {
	case missing:
		if b.Missing++; b.Numbers != nil {
			b.Numbers[row] = math.NaN()
		}
		return nil
	case b.Numbers != nil && isNumber:
		b.Numbers[row] = number
		return nil
	case b.Numbers != nil && b.Missing < row:
		b.lateWord = true
		return nil
	case !utf8.Valid(cell) || bytes.IndexByte(cell, 0) >= 0:
		return errNotUTF8
	case b.Numbers != nil:
		b.holdText(len(b.Numbers))
		b.Missing = row
	}
	text, code := string(cell), uint16(len(b.Texts))
	if !isNumber {
		number = 0
	}
	b.codes[text], b.Codes[row] = code, code
	b.Texts = append(b.Texts, Text{strings.ReplaceAll(text, "\r\n", "\n"), isNumber, number})
	return nil
}
