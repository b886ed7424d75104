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

	"golang.org/x/text/unicode/norm"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

type parser struct {
	requests []Request
	marks    []marks // of each request
	// verbatim says that this parser serves the Verbatim requests, and not the others.
	verbatim bool
}

// builder fills one column. It holds numbers until it meets a word, or a number whose spelling matters.
type builder struct {
	Column
	marks
	codes map[string]uint16
	// lateWord says that a word came after numbers, whose spelling is lost, so the block must be parsed again.
	lateWord bool
}

func (b *builder) holdText(rows int) {
	Recycle(b.Numbers)
	b.Column, b.codes = Column{Codes: make([]uint16, rows), Texts: []Text{{}}}, map[string]uint16{}
}

func (p *parser) parse(raw *rawBlock) (*Block, error) {
	defer rawBlocks.Put(raw)
	raw.text = slices.Grow(raw.text, vec.SpareBytes)
	builders := make([]builder, len(p.requests))
	for i := range builders {
		builders[i].marks = p.marks[i]
	}
	for again := true; again; {
		for i, request := range p.requests {
			switch b := &builders[i]; {
			case request.AsText || request.Verbatim || b.lateWord || b.Codes != nil:
				b.holdText(raw.rows())
				b.lateWord = false
			case b.Numbers == nil:
				b.Numbers = NewNumbers(raw.rows())
			default:
				b.Missing = 0
			}
		}
		if err := p.parseRows(raw, builders); err != nil {
			return nil, err
		}
		again = slices.ContainsFunc(builders, func(b builder) bool { return b.lateWord })
	}
	if slices.ContainsFunc(p.requests, func(r Request) bool { return r.Verbatim }) {
		if err := (&parser{requests: p.requests, verbatim: true}).parseRows(raw, builders); err != nil {
			return nil, err
		}
	}
	block := &Block{Rows: raw.rows(), Runs: raw.runs, Columns: make([]Column, len(builders))}
	for i := range builders {
		block.Columns[i] = builders[i].Column
	}
	return block, nil
}

// parseRows goes in order of rows within each column, which store relies on.
func (p *parser) parseRows(raw *rawBlock, builders []builder) error {
	var direct [][]float64
	start, pieces := 0, raw.pieces
	fault := func(row int, column string, err error) *notice.Notice {
		return placed((&Block{Runs: raw.runs}).Place(row), err).In(column)
	}
	for i, run := range raw.runs {
		d, stop := raw.dialects[i], raw.rows()
		if i+1 < len(raw.runs) {
			stop = raw.runs[i+1].Start
		}
		if i == 0 || d != raw.dialects[i-1] {
			direct = p.direct(d, builders)
		}
		for row := run.Start; row < stop && !d.columnar; row++ {
			line := raw.text[start:raw.ends[row]]
			if cell, err := p.parseRow(line, row, d, builders, direct); errors.Is(err, errRagged) {
				return fault(row, "", raggedProblem(line, d))
			} else if err != nil {
				return fault(row, d.names[cell], err)
			}
			start = raw.ends[row]
		}
		for ; len(pieces) > 0 && pieces[0].dialect == d; pieces = pieces[1:] {
			if row, err := p.parsePiece(pieces[0], builders); err != nil {
				return fault(row, d.names[pieces[0].column], err)
			}
		}
		for _, c := range d.constants {
			for row := run.Start; row < stop && p.requests[c.request].Verbatim == p.verbatim; row++ {
				if err := p.store(&builders[c.request], row, c.cell, '.'); err != nil {
					return fault(row, p.requests[c.request].Name, err)
				}
			}
		}
	}
	return nil
}

// parsePiece treats a Parquet column's values as it would their spelling in a text file. It returns, with an error, the row at fault.
func (p *parser) parsePiece(from piece, builders []builder) (int, error) {
	request := from.dialect.wants(p.verbatim)[from.column]
	if request < 0 {
		return 0, nil
	}
	b := &builders[request]
	for i, cell := range from.Texts {
		if err := p.store(b, from.row+i, cell, from.dialect.decimal); errors.Is(err, errNotUTF8) {
			return from.row + i, errBinary
		} else if err != nil {
			return from.row + i, err
		}
	}
	if b.Numbers != nil {
		for i, v := range from.Numbers {
			if math.IsNaN(v) || b.sentinels != nil && slices.Contains(b.sentinels, v) {
				v, b.Missing = math.NaN(), b.Missing+1
			}
			b.Numbers[from.row+i] = v
		}
		return 0, nil
	}
	codes := map[float64]uint16{}
	for i, v := range from.Numbers {
		row := from.row + i
		if b.Codes[row] = codes[v]; math.IsNaN(v) {
			b.Missing++
		} else if b.Codes[row] == 0 {
			_ = p.store(b, row, []byte(FormatNumber(v)), '.') // digits are always valid text
			codes[v] = b.Codes[row]
		}
	}
	return 0, nil
}

var errRagged = errors.New("ragged row")

func raggedProblem(line []byte, d *dialect) error {
	cells, _ := d.splitCells(line) // up to a bad quote, there are still too many
	advice := "add the missing cells, or remove the line"
	if len(cells) > len(d.names) {
		advice = fmt.Sprintf("put quotes round any cell that contains %q, and name every column", d.separator)
	}
	has := words.Count(len(cells), "cell")
	if len(cells) > mostColumns {
		has = "over " + words.Count(mostColumns, "cell")
	}
	return notice.New(Ragged, "the row has %s, but the table has %s; %s", has, words.Count(len(d.names), "column"), advice)
}

// direct returns, for each of a file's columns, where a short number can go with no further checks, or nil.
func (p *parser) direct(d *dialect, builders []builder) [][]float64 {
	columns := make([][]float64, len(d.names))
	for i, request := range d.wants(p.verbatim) {
		if request >= 0 && builders[request].sentinels == nil && !strings.Contains("-0123456789", string(d.separator)) && d.separator != d.decimal {
			columns[i] = builders[request].Numbers
		}
	}
	return columns
}

// parseRow returns, with an error, the cell at fault.
func (p *parser) parseRow(line []byte, row int, d *dialect, builders []builder, direct [][]float64) (int, error) {
	at, wants := 0, d.wants(p.verbatim)
	for i := 0; i < len(wants); i++ {
		if direct[i] != nil {
			cells, next := vec.ShortCells(direct[i:], row, line, at, d.separator, d.decimal)
			if i, at = i+cells, next; i == len(wants) {
				break
			}
		}
		if at > len(line) {
			return i, errRagged
		}
		cell, next, err := d.nextCell(line, at)
		if request := wants[i]; err == nil && request >= 0 {
			if err = p.store(&builders[request], row, cell, d.decimal); builders[request].Numbers == nil {
				direct[i] = nil
			}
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
	plain := isNumber && !saysMore(cell)
	missing := isNumber && slices.Contains(b.sentinels, number) || (!plain || b.formatted) && b.words[string(cell)]
	switch {
	case missing:
		if b.Missing++; b.Numbers != nil {
			b.Numbers[row] = math.NaN()
		}
		return nil
	case b.Numbers != nil && plain:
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
	if !p.verbatim {
		text = norm.NFC.String(text)
	}
	b.Texts = append(b.Texts, Text{Text: strings.ReplaceAll(text, "\r\n", "\n"), IsNumber: isNumber, Number: number})
	return nil
}

// canonical gives a name one spelling, whichever way a system stores line ends and accents.
func canonical(name string) string {
	return norm.NFC.String(strings.TrimSpace(strings.ReplaceAll(name, "\r\n", "\n")))
}
