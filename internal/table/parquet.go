package table

// This file reads the wanted columns of a Parquet file, one row group at a time.

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gevreg/gevreg/internal/parallel"
)

// parquetMagic includes the first byte of a page header, or of the footer of a file with no pages.
const parquetMagic = "PAR1\x15"

var errInconsistent = errors.New("its pages do not agree with its footer")

type parquetFile struct {
	dialect *dialect
	raw     io.Closer
	file    *parquet.File
	columns []*parquet.Column

	nextGroup  int
	left, read int64 // rows left in the group, and read from the file
	cursors    []*cursor
}

// guarded turns a panic into an error. The library panics on some damaged files.
func guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return work()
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

// openParquet reads the footer. It closes raw if it fails.
func openParquet(name string, raw io.ReadCloser, fromStart io.Reader, options Options) (file, error) {
	f := &parquetFile{raw: raw, dialect: &dialect{file: name, parquet: true, decimal: cmp.Or(options.Decimal, ".")[0], unread: map[string]string{}}}
	err := guarded(func() error {
		at, size, err := randomAccess(raw, fromStart)
		if err != nil {
			return err
		}
		if f.file, err = parquet.OpenFile(at, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true)); err != nil {
			return err
		}
		return f.describe()
	})
	if err != nil {
		f.close()
		return nil, f.failure(err)
	}
	return f, nil
}

func (f *parquetFile) describe() error {
	rows := f.file.NumRows()
	for _, group := range f.file.RowGroups() {
		if rows -= group.NumRows(); group.NumRows() < 0 {
			return errInconsistent
		}
	}
	switch f.columns = f.file.Root().Columns(); {
	case rows != 0 || len(f.columns) == 0:
		return errInconsistent
	case len(f.columns) > mostColumns:
		return errTooManyColumns
	}
	for _, column := range f.columns {
		name := canonical(column.Name())
		if _, reason := converterFor(column); reason != "" {
			f.dialect.unread[name] = reason
		}
		if name == pandasIndex {
			name = "" // as in the CSV that pandas writes
		}
		f.dialect.names = append(f.dialect.names, name)
	}
	if !slices.ContainsFunc(f.dialect.names, func(name string) bool { return name != "" }) {
		return errInconsistent
	}
	return nil
}

const pandasIndex = "__index_level_0__"

func (f *parquetFile) failure(err error) error {
	if !errors.Is(err, errLargePage) && !errors.Is(err, errTooManyColumns) {
		err = fmt.Errorf("it starts as Parquet, but %w", readFailure(err))
	}
	return fmt.Errorf("%s: %w", f.dialect.file, err)
}

func (f *parquetFile) layout() *dialect { return f.dialect }

func (f *parquetFile) close() {
	f.closeGroup()
	_ = f.raw.Close() // it was only read
}

func (f *parquetFile) closeGroup() {
	for _, c := range f.cursors {
		_ = c.pages.Close() // it only returns buffers
	}
	f.cursors = nil
}

func (f *parquetFile) fill(block *rawBlock, workers int) error {
	for block.rows() < BlockRows {
		if f.left == 0 {
			if f.closeGroup(); f.nextGroup == len(f.file.RowGroups()) {
				return nil
			}
			if err := guarded(f.openGroup); err != nil {
				return f.failure(err)
			}
			continue
		}
		rows, pieces := int(min(f.left, int64(BlockRows-block.rows()))), make([][]piece, len(f.cursors))
		err := parallel.For(len(f.cursors), workers, func(i int) error {
			return guarded(func() (err error) {
				pieces[i], err = f.cursors[i].take(piece{row: block.rows(), dialect: f.dialect}, rows)
				return err
			})
		})
		if err != nil {
			return f.failure(err)
		}
		block.addRows(rows, f.dialect, f.read+1)
		block.pieces = append(block.pieces, slices.Concat(pieces...)...)
		f.left, f.read = f.left-int64(rows), f.read+int64(rows)
	}
	return nil
}

// openGroup fetches each wanted column with one read, on one goroutine, as an HDFS file allows no more.
func (f *parquetFile) openGroup() error {
	group, described := f.file.RowGroups()[f.nextGroup], f.file.Metadata().RowGroups[f.nextGroup]
	f.nextGroup, f.left = f.nextGroup+1, group.NumRows()
	for i, column := range f.columns {
		if f.left == 0 || f.dialect.wanted[i] < 0 && f.dialect.verbatim[i] < 0 {
			continue
		}
		meta := described.Columns[column.Index()].MetaData
		chunk := fetched{start: cmp.Or(meta.DictionaryPageOffset, meta.DataPageOffset)}
		if chunk.start < 0 || meta.TotalCompressedSize > f.file.Size()-chunk.start {
			return errInconsistent
		}
		chunk.content = make([]byte, meta.TotalCompressedSize)
		if n, err := f.file.ReadAt(chunk.content, chunk.start); n < len(chunk.content) {
			return cmp.Or(err, io.ErrUnexpectedEOF)
		}
		if err := checkPages(chunk.content, f.left); err != nil {
			return err
		}
		convert, _ := converterFor(column)
		f.cursors = append(f.cursors, &cursor{column: i, convert: convert, pages: group.ColumnChunks()[column.Index()].(*parquet.FileColumnChunk).PagesFrom(chunk)})
	}
	return nil
}

// fetched is a stretch of a file, in memory.
type fetched struct {
	start   int64
	content []byte
}

func (f fetched) ReadAt(p []byte, offset int64) (int, error) {
	return bytes.NewReader(f.content).ReadAt(p, offset-f.start)
}

// checkPages reads a column's page headers before the library allocates what they ask for.
func checkPages(chunk []byte, rows int64) error {
	var protocol thrift.CompactProtocol
	for rows > 0 {
		var header format.PageHeader
		reader := protocol.NewReaderFromBytes(chunk)
		if err := thrift.NewDecoder(reader).Decode(&header); err != nil {
			return err
		}
		values, size := header.DataPageHeader.V.NumValues+header.DataPageHeaderV2.V.NumValues, int(header.CompressedPageSize)
		switch chunk, rows = chunk[reader.BytesRead():], rows-int64(values); {
		case values < 0 || rows < 0 || size < 0 || size > len(chunk):
			return errInconsistent
		case max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues, header.DictionaryPageHeader.V.NumValues) > mostPageValues,
			header.UncompressedPageSize > mostPageBytes:
			return errLargePage
		}
		chunk = chunk[size:]
	}
	return nil
}

// cursor is a place in one column of a row group.
type cursor struct {
	column     int
	convert    converter
	pages      parquet.Pages
	dictionary *vector
	rest       vector // of the current page
}

// take returns the next rows, as a piece for each page that they lie in.
func (c *cursor) take(next piece, rows int) (pieces []piece, err error) {
	for next.column = c.column; rows > 0; {
		if c.rest.len() == 0 {
			if c.rest, err = c.readPage(); err != nil {
				return nil, err
			}
			continue
		}
		n := min(rows, c.rest.len())
		next.vector, c.rest = c.rest.cut(n)
		pieces = append(pieces, next)
		next.row, rows = next.row+n, rows-n
	}
	return pieces, nil
}

func (c *cursor) readPage() (v vector, err error) {
	page, err := c.pages.ReadPage()
	if err != nil {
		return v, err
	}
	defer parquet.Release(page)
	present, data := int(page.NumValues()-page.NumNulls()), page.Data()
	switch dictionary := page.Dictionary(); {
	case present == 0:
	case dictionary == nil:
		v = c.convert(data, present)
	default:
		if c.dictionary == nil {
			c.dictionary = new(c.convert(dictionary.Page().Data(), dictionary.Len()))
		}
		v = c.dictionary.lookUp(data.Int32()[:present])
	}
	if page.NumNulls() > 0 {
		v = v.spread(page.DefinitionLevels())
	}
	if v.len() != int(page.NumValues()) {
		return v, errInconsistent
	}
	return v, nil
}
