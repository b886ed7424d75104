// Package parquet decodes the wanted columns of a Parquet file for package table.
package parquet

// This file reads the footer, and fetches one row group at a time.

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/data/table"
)

// A page is decoded whole, so its size is limited. table.ErrLargePage states the figures.
const (
	mostPageBytes  = 512 << 20
	mostPageValues = 1 << 24
)

// pandasIndex is left unnamed, as in the CSV that pandas writes.
const pandasIndex = "__index_level_0__"

var errInconsistent = errors.New("its pages do not agree with its footer")

type reader struct {
	source     io.ReaderAt
	size       int64
	file       *parquet.File
	lz4        map[chunkIndex]format.CompressionCodec // the chunks that file takes for uncompressed
	columns    []*parquet.Column
	fields     []table.Field
	converters []converter

	nextGroup, endGroup int
	left                int64 // rows of the current group
	cursors             []*cursor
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

// Open is for table.Options.Parquet.
func Open(file io.ReaderAt, size int64, options table.Options) (table.Columnar, error) {
	f := &reader{source: file, size: size}
	return f, guarded(func() (err error) {
		if f.file, err = parquet.OpenFile(file, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true)); err != nil {
			return err
		}
		if err := f.hideLZ4(); err != nil {
			return err
		}
		return f.describe(!options.DurationCounts)
	})
}

func (f *reader) describe(inDays bool) error {
	rows := f.file.NumRows()
	for _, group := range f.file.RowGroups() {
		if rows -= group.NumRows(); group.NumRows() < 0 {
			return errInconsistent
		}
	}
	f.columns, f.endGroup = f.file.Root().Columns(), len(f.file.RowGroups())
	durations := f.unitsInDay()
	for _, column := range f.columns {
		convert, unread := converterFor(column)
		field := table.Field{Name: column.Name(), Declared: declared(column), Unread: unread}
		if units := durations[field.Name]; inDays && units > 0 && field.Declared == table.Number && column.Type().Kind() == parquet.Int64 {
			convert, field.Declared = fromDurations(units), table.Duration
		}
		if field.Name == pandasIndex {
			field.Name = ""
		}
		if codec := column.Compression(); codec != nil && codec.CompressionCodec() == format.LZO {
			field.Unread = "compressed with LZO"
		}
		f.fields, f.converters = append(f.fields, field), append(f.converters, convert)
	}
	if rows != 0 || !slices.ContainsFunc(f.fields, func(field table.Field) bool { return strings.TrimSpace(field.Name) != "" }) {
		return errInconsistent
	}
	return nil
}

func (f *reader) Fields() []table.Field { return f.fields }

func (f *reader) Metadata(key string) string {
	value, _ := f.file.Lookup(key)
	return value
}

func (f *reader) Groups() (rows []int64) {
	for _, group := range f.file.RowGroups() {
		rows = append(rows, group.NumRows())
	}
	return rows
}

func (f *reader) Only(from, to int) { f.nextGroup, f.endGroup = from, to }

func (f *reader) Next(wanted []int, limit, workers int) (rows int, columns [][]table.Vector, err error) {
	for f.left == 0 {
		for _, c := range f.cursors {
			_ = c.pages.Close() // it only returns buffers
		}
		if f.cursors = nil; f.nextGroup == f.endGroup {
			return 0, nil, nil
		}
		if err := guarded(func() error { return f.openGroup(wanted) }); err != nil {
			return 0, nil, err
		}
	}
	rows, columns = int(min(f.left, int64(limit))), make([][]table.Vector, len(wanted))
	f.left -= int64(rows)
	return rows, columns, parallel.For(len(wanted), workers, func(i int) error {
		return guarded(func() (err error) {
			columns[i], err = f.cursors[i].take(rows)
			return err
		})
	})
}

// openGroup fetches each wanted column with one read, on one goroutine, as an HDFS file allows no more.
func (f *reader) openGroup(wanted []int) error {
	group, described := f.file.RowGroups()[f.nextGroup], f.file.Metadata().RowGroups[f.nextGroup]
	if f.nextGroup, f.left = f.nextGroup+1, group.NumRows(); f.left == 0 {
		return nil
	}
	for _, i := range wanted {
		column := f.columns[i]
		meta := &described.Columns[column.Index()].MetaData
		chunk := fetched{start: cmp.Or(meta.DictionaryPageOffset, meta.DataPageOffset)}
		if chunk.start < 0 || meta.TotalCompressedSize > f.size-chunk.start {
			return errInconsistent
		}
		chunk.content = make([]byte, meta.TotalCompressedSize)
		if n, err := f.source.ReadAt(chunk.content, chunk.start); n < len(chunk.content) {
			return cmp.Or(err, io.ErrUnexpectedEOF)
		}
		pages, err := splitPages(chunk.content, f.left)
		codec, isLZ4 := f.lz4[chunkIndex{f.nextGroup - 1, column.Index()}]
		for p := 0; isLZ4 && err == nil && p < len(pages); p++ {
			err = pages[p].unpackLZ4(codec)
		}
		if err == nil && (meta.Type == format.Int32 && relabelDeltas(pages) || isLZ4) {
			chunk.content, err = joinPages(pages)
		}
		if err != nil {
			return err
		}
		meta.TotalCompressedSize = int64(len(chunk.content)) // pages that were rewritten can be longer
		f.cursors = append(f.cursors, &cursor{convert: f.converters[i], pages: group.ColumnChunks()[column.Index()].(*parquet.FileColumnChunk).PagesFrom(chunk)})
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

type page struct {
	header format.PageHeader
	body   []byte
}

// splitPages checks a column's page headers before the library allocates what they ask for.
func splitPages(chunk []byte, rows int64) (pages []page, err error) {
	var protocol thrift.CompactProtocol
	for rows > 0 {
		var header format.PageHeader
		reader := protocol.NewReaderFromBytes(chunk)
		if err := thrift.NewDecoder(reader).Decode(&header); err != nil {
			return nil, err
		}
		values, size := header.DataPageHeader.V.NumValues+header.DataPageHeaderV2.V.NumValues, int(header.CompressedPageSize)
		switch chunk, rows = chunk[reader.BytesRead():], rows-int64(values); {
		case values < 0 || rows < 0 || size < 0 || size > len(chunk):
			return nil, errInconsistent
		case max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues, header.DictionaryPageHeader.V.NumValues) > mostPageValues,
			header.UncompressedPageSize > mostPageBytes:
			return nil, table.ErrLargePage
		}
		pages, chunk = append(pages, page{header, chunk[:size]}), chunk[size:]
	}
	return pages, nil
}

func joinPages(pages []page) (chunk []byte, err error) {
	for _, p := range pages {
		header, err := thrift.Marshal(&thrift.CompactProtocol{}, &p.header)
		if err != nil {
			return nil, err
		}
		chunk = append(append(chunk, header...), p.body...)
	}
	return chunk, nil
}
