package table

// This file takes rows from a Parquet file, which package parquet decodes.

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
)

// parquetMagic includes the first byte of a page header, or of the footer of a file with no pages.
const parquetMagic = "PAR1\x15"

// OpenParquet reads a Parquet file's footer. Only gevreg sets it: the library that it needs links
// the network, and gevmap and gevreduce must stay statically linked.
var OpenParquet func(file io.ReaderAt, size int64) (Columnar, error)

// Columnar is an open file that stores each column apart.
type Columnar interface {
	Fields() []Field
	// Next returns up to limit rows, and none at the end. Each wanted column, given by
	// its index and the same in every call, comes as a series of vectors.
	Next(wanted []int, limit, workers int) (rows int, columns [][]Vector, err error)
}

// Field describes a column. Unread, unless it is empty, names a type that gevreg cannot use.
type Field struct{ Name, Unread string }

// Vector holds either Numbers, which are NaN where null and never infinite, or Texts, which are empty where null.
type Vector struct {
	Numbers []float64
	Texts   [][]byte
}

// Len counts the cells.
func (v Vector) Len() int { return len(v.Numbers) + len(v.Texts) }

type columnarFile struct {
	Columnar
	dialect *dialect
	raw     io.Closer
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
	if OpenParquet == nil {
		return nil, errors.Join(fmt.Errorf("%s: it is a Parquet file, and this program reads only text; use gevreg fit --method consensus", name), raw.Close())
	}
	d := &dialect{file: name, parquet: true, decimal: cmp.Or(options.Decimal, ".")[0], unread: map[string]string{}}
	f := &columnarFile{raw: raw, dialect: d}
	at, size, err := randomAccess(raw, fromStart)
	if err == nil {
		f.Columnar, err = OpenParquet(at, size)
	}
	if err != nil {
		return nil, errors.Join(f.failure(err), raw.Close())
	}
	if len(f.Fields()) > mostColumns {
		return nil, errors.Join(fmt.Errorf("%s: %w", name, errTooManyColumns), raw.Close())
	}
	for _, field := range f.Fields() {
		column := canonical(field.Name)
		d.names, d.unread[column] = append(d.names, column), cmp.Or(field.Unread, d.unread[column])
	}
	return f, nil
}

func (f *columnarFile) failure(err error) error {
	if !errors.Is(err, ErrLargePage) {
		err = fmt.Errorf("it starts as Parquet, but %w", readFailure(err))
	}
	return fmt.Errorf("%s: %w", f.dialect.file, err)
}

func (f *columnarFile) layout() *dialect { return f.dialect }
func (f *columnarFile) close()           { _ = f.raw.Close() } // it was only read

func (f *columnarFile) fill(block *rawBlock, workers int) error {
	d := f.dialect
	var wanted []int
	for i := range d.names {
		if d.wanted[i] >= 0 || d.verbatim[i] >= 0 {
			wanted = append(wanted, i)
		}
	}
	for block.rows() < BlockRows {
		rows, columns, err := f.Next(wanted, BlockRows-block.rows(), workers)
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

// Unread says what a column is, if gevreg cannot use it.
func (t *Table) Unread(column string) string { return t.dialect.unread[column] }
