package table

// This file takes rows from a Parquet file, which package parquet decodes.

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
)

// parquetMagic includes the first byte of a page header, or of the footer of a file with no pages.
const parquetMagic = "PAR1\x15"

// Columnar is an open file that stores each column apart.
type Columnar interface {
	Fields() []Field
	// Metadata returns an entry of the file's own, or "".
	Metadata(key string) string
	// Groups counts the rows of each row group. Only keeps Next to those from one index to just before another.
	Groups() []int64
	Only(from, to int)
	// Next returns up to limit rows, and none at the end. Each wanted column, given by
	// its index and the same in every call, comes as a series of vectors.
	Next(wanted []int, limit, workers int) (rows int, columns [][]Vector, err error)
}

// Field describes a column. Unread, unless it is empty, names a type that gevreg cannot use.
type Field struct {
	Name, Unread string
	// Declared is as in Storage.
	Declared Kind
}

// Vector holds either Numbers, which are NaN where null and never infinite, or Texts, which are empty where null.
type Vector struct {
	Numbers []float64
	Texts   [][]byte
}

// FloatVector spells numbers among which is an infinity, so that it is refused as in a text file.
func FloatVector(numbers []float64) Vector {
	if !slices.ContainsFunc(numbers, func(v float64) bool { return math.Abs(v) > math.MaxFloat64 }) {
		return Vector{Numbers: numbers}
	}
	texts := make([][]byte, len(numbers))
	for i, v := range numbers {
		if !math.IsNaN(v) {
			texts[i] = []byte(FormatNumber(v))
		}
	}
	return Vector{Texts: texts}
}

// Len counts the cells.
func (v Vector) Len() int { return len(v.Numbers) + len(v.Texts) }

type columnarFile struct {
	next    func(wanted []int, limit, workers int) (int, [][]Vector, error) // as Columnar.Next
	grouped Columnar                                                        // nil for columns in memory
	release func()
	dialect *dialect
	read    int64
}

// randomAccess reads a pipe to its end, since Parquet's index comes last.
func randomAccess(raw, fromStart io.Reader) (at io.ReaderAt, size int64, err error) {
	if file, ok := raw.(interface {
		io.ReaderAt
		io.Seeker
	}); ok {
		if size, err := file.Seek(0, io.SeekEnd); err == nil {
			return file, size, nil
		}
	}
	content, err := io.ReadAll(fromStart)
	return bytes.NewReader(content), int64(len(content)), err
}

// openParquet closes raw if it fails.
func openParquet(name string, raw io.ReadCloser, fromStart io.Reader, options Options) (file, error) {
	if options.Parquet == nil {
		return nil, errors.Join(inFile(name, notice.New(NoParquet, "it is a Parquet file, and this program reads only text")), raw.Close())
	}
	d := &dialect{file: name, columnar: true, decimal: cmp.Or(options.Decimal, ".")[0], unread: map[string]string{}, declared: map[string]Kind{}}
	f := &columnarFile{dialect: d, release: func() { _ = raw.Close() }} // it was only read
	var decoded Columnar
	at, size, err := randomAccess(raw, fromStart)
	if err == nil {
		decoded, err = options.Parquet(at, size, options)
	}
	if err != nil {
		return nil, errors.Join(f.failure(err), raw.Close())
	}
	if f.next, f.grouped = decoded.Next, decoded; len(decoded.Fields()) > mostColumns {
		return nil, errors.Join(inFile(name, errTooManyColumns), raw.Close())
	}
	if d.frame, err = readFrame(decoded.Metadata(FrameKey)); err != nil {
		return nil, errors.Join(inFile(name, err), raw.Close())
	}
	for _, field := range decoded.Fields() {
		column := canonical(field.Name)
		d.names, d.unread[column] = append(d.names, column), cmp.Or(field.Unread, d.unread[column])
		if !d.frame[column].Mixed {
			d.declared[column] = field.Declared
		}
	}
	return f, nil
}

func (f *columnarFile) failure(err error) error {
	if !errors.Is(err, ErrLargePage) {
		err = fmt.Errorf("it starts as Parquet, but %w", readFailure(err))
	}
	return inFile(f.dialect.file, err)
}

func (f *columnarFile) layout() *dialect { return f.dialect }
func (f *columnarFile) close()           { f.release() }

func (f *columnarFile) fill(block *rawBlock, workers int) error {
	d := f.dialect
	var wanted []int
	for i := range d.names {
		if d.wanted[i] >= 0 || d.verbatim[i] >= 0 {
			wanted = append(wanted, i)
		}
	}
	for block.rows() < BlockRows {
		rows, columns, err := f.next(wanted, BlockRows-block.rows(), workers)
		if err != nil {
			return f.failure(err)
		}
		if rows == 0 {
			break
		}
		block.pieces = slices.Grow(block.pieces, len(columns))
		for i, vectors := range columns {
			row := block.rows()
			for _, v := range vectors {
				block.pieces, row = append(block.pieces, piece{v, row, wanted[i], d}), row+v.Len()
			}
		}
		block.addRows(rows, d, f.read+1)
		f.read += int64(rows)
	}
	return nil
}
