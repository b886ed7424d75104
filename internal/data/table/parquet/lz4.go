package parquet

// This file unpacks LZ4 pages. parquet-go v0.32.1 lacks the codec LZ4, which Spark and Hive write, and on a damaged
// page of LZ4_RAW it doubles its buffer until memory runs out. It lets no one replace a codec, so it is
// shown a footer that calls those columns uncompressed, and pages that are.

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/gevreg/gevreg/internal/data/table/framing"
)

var errChecksum = errors.New("a page fails its checksum")

// chunkIndex places a column chunk in the footer.
type chunkIndex struct{ group, column int }

// hideLZ4 opens the file again, if it has such columns.
func (f *reader) hideLZ4() error {
	footer := f.file.Metadata()
	f.lz4 = map[chunkIndex]format.CompressionCodec{}
	for g, group := range footer.RowGroups {
		for c := range group.Columns {
			if meta := &group.Columns[c].MetaData; meta.Codec == format.Lz4 || meta.Codec == format.Lz4Raw {
				f.lz4[chunkIndex{g, c}], meta.Codec = meta.Codec, format.Uncompressed
			}
		}
	}
	if len(f.lz4) == 0 {
		return nil
	}
	tail, err := thrift.Marshal(&thrift.CompactProtocol{}, footer)
	if err != nil {
		return err
	}
	tail = append(binary.LittleEndian.AppendUint32(tail, uint32(len(tail))), "PAR1"...)
	f.file, err = parquet.OpenFile(fetched{f.size, tail}, f.size+int64(len(tail)), parquet.SkipMagicBytes(true), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	return err
}

// unpackLZ4 replaces a page's body. In version 2 its levels come first, and are never packed.
func (p *page) unpackLZ4(codec format.CompressionCodec) error {
	h, v2 := &p.header, &p.header.DataPageHeaderV2.V
	if h.CRC != 0 && uint32(h.CRC) != crc32.ChecksumIEEE(p.body) {
		return errChecksum
	}
	levels, size := int(v2.RepetitionLevelsByteLength)+int(v2.DefinitionLevelsByteLength), int(h.UncompressedPageSize)
	if v2.IsCompressed.Valid && !v2.IsCompressed.V {
		return nil
	}
	if levels < 0 || levels > min(size, len(p.body)) || size > framing.LZ4Ratio*len(p.body) {
		return errInconsistent
	}
	body := make([]byte, size)
	copy(body, p.body[:levels])
	packed, plain := p.body[levels:], body[levels:]
	// Under the name LZ4, Java's writers frame a page as Hadoop does, and others write one bare block.
	done := len(plain) == 0
	if !done && codec == format.Lz4 {
		_, err := io.ReadFull(framing.NewLZ4(packed), plain)
		done = err == nil
	}
	if !done {
		if n, err := lz4.UncompressBlock(packed, plain); err != nil || n < len(plain) {
			return errors.New("a page of LZ4 does not unpack")
		}
	}
	p.body, h.CompressedPageSize, h.CRC = body, h.UncompressedPageSize, 0
	return nil
}
