package table

// This file turns a file's bytes into UTF-8 text.

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table/framing"
)

var (
	errNotUTF8  = notice.New(NotUTF8, "this is not UTF-8 text; save the table as CSV in UTF-8")
	errBinary   = notice.New(ForeignFormat, "the column holds binary data, and not text; leave it out")
	errNoHeader = notice.New(NoHeader, "the first line holds only numbers, so there is no header; add one")
)

// unreadFormats are known by their first bytes, so that the refusal can name them.
var unreadFormats = map[string]string{
	"PK\x03\x04":              "a compressed xlsx workbook or zip archive",
	"\xd0\xcf\x11\xe0":        "an xls workbook, or one with a password",
	"ARROW1\x00":              "an Arrow or Feather file",
	"SEQ\x06":                 "a Hadoop SequenceFile",
	"RCF\x01":                 "a Hive RCFile",
	"SQLite format 3":         "an SQLite database",
	"\x89HDF":                 "an HDF5 file",
	"X\n\x00\x00\x00":         "an R data file",
	"RDX3\n":                  "an R data file",
	"RDX2\n":                  "an R data file",
	"<stata_dta>":             "a Stata file",
	"$FL2@(#)":                "an SPSS file",
	"\x80\x04\x95":            "a Python pickle",
	"\x80\x05\x95":            "a Python pickle",
	"%PDF-":                   "a PDF document",
	"<?xml":                   "an XML document",
	"<!DOCTYPE":               "a web page",
	"<!doctype":               "a web page",
	"<html":                   "a web page",
	`{"`:                      "JSON",
	`[{"`:                     "JSON",
	"[\n  {":                  "JSON",
	"version https://git-lfs": "a Git LFS pointer",
	"\x89LZO":                 "compressed with LZO",
	"Rar!\x1a":                "a RAR archive",
	"\x00\x00\xfe\xff":        "UTF-32 text",
	"7z\xbc\xaf":              "a 7z archive",
	"\xff\xfe\x00\x00":        "UTF-32 text",
	"PARE\x15":                "an encrypted Parquet file",
	parquetMagic:              "a compressed Parquet file",
	"Obj\x01":                 "an Avro file",
	"\xfd7zXZ":                "compressed with xz",
}

// decode goes by content, not by name. The caller closes raw after calling release.
// A byte-order mark overrides the named encoding.
func decode(raw io.Reader, encoding string) (text io.Reader, kind string, release func(), err error) {
	var fallback transform.Transformer = transform.Nop
	if named, err := htmlindex.Get(encoding); err == nil && named != unicode.UTF8 {
		fallback = named.NewDecoder()
	}
	if text, kind, release, err = unpack(raw); err != nil {
		return nil, kind, nil, err
	}
	return transform.NewReader(text, unicode.BOMOverride(fallback)), kind, release, nil
}

// IsEncoding reports whether name can be Options.Encoding.
func IsEncoding(name string) bool {
	_, err := htmlindex.Get(name)
	return err == nil
}

// foreignFormat names the format of a file that starts with head, unless it may be a text table.
func foreignFormat(head []byte) string {
	const tarMagicAt = 257
	switch {
	case len(head) > 3 && string(head[:3]) == "ORC" && bytes.ContainsFunc(head[3:min(len(head), 64)], isBinary):
		return "an ORC file"
	case len(head) > tarMagicAt && bytes.HasPrefix(head[tarMagicAt:], []byte("ustar")) && head[tarMagicAt-1] == 0:
		return "a tar archive"
	}
	for prefix, format := range unreadFormats {
		if bytes.HasPrefix(head, []byte(prefix)) {
			return format
		}
	}
	return ""
}

func isBinary(r rune) bool { return r < '\t' && r != 0x01 || r == utf8.RuneError }

func unpack(raw io.Reader) (text io.Reader, kind string, release func(), err error) {
	buffered := bufio.NewReaderSize(raw, 1<<16)
	head, err := buffered.Peek(512)
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a failure
		return nil, "", nil, readFailure(err)
	}
	err = nil
	text, kind, release = buffered, packing(head), func() {}
	switch kind {
	case Deflate:
		text = framing.NewDeflate(buffered)
	case HadoopBlocks:
		text = framing.NewBlocks(buffered)
	case LZ4:
		text = lz4.NewReader(buffered)
	case Snappy:
		text = s2.NewReader(buffered)
	case Gzip:
		text, err = gzip.NewReader(buffered)
	case Bzip2:
		text = bzip2.NewReader(buffered)
	case Zstd:
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(buffered); err == nil {
			text, release = decoder, decoder.Close
		}
	}
	if err != nil {
		return nil, kind, nil, readFailure(err)
	}
	unpacked := bufio.NewReader(text)
	head, err = unpacked.Peek(512)
	format := foreignFormat(head)
	if kind != Plain && packing(head) != Plain {
		format = "compressed twice"
	}
	if format != "" {
		release()
		return nil, kind, nil, notice.New(ForeignFormat, "it is %s, which gevreg does not read; export the table as CSV or Parquet", format)
	}
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a failure
		release()
		return nil, kind, nil, readFailure(err)
	}
	return unpacked, kind, release, nil
}

func readFailure(err error) error {
	return notice.New(Damaged, "it cannot be read to the end (%w); it may be cut off or damaged, so copy it again", err)
}

// The ways in which a file's text can be stored.
const (
	Plain        = "plain"
	Gzip         = "gzip"
	Bzip2        = "bzip2"
	Zstd         = "zstd"
	Deflate      = "deflate"
	LZ4          = "lz4"
	Snappy       = "Snappy"
	HadoopBlocks = "Hadoop's Snappy or LZ4"
	// Zip is also a workbook's.
	Zip = "zip"
)

func packing(head []byte) string {
	switch magic := string(head[:min(len(head), 10)]); {
	case strings.HasPrefix(magic, "\x1f\x8b"):
		return Gzip
	case strings.HasPrefix(magic, "BZh") && (strings.HasSuffix(magic, "1AY&SY") || strings.HasSuffix(magic, "\x17rE8P\x90")):
		return Bzip2
	case strings.HasPrefix(magic, "\x28\xb5\x2f\xfd"):
		return Zstd
	case strings.HasPrefix(magic, "\x04\x22\x4d\x18"):
		return LZ4
	case magic == "\xff\x06\x00\x00sNaPpY":
		return Snappy
	case framing.IsBlocks(head):
		return HadoopBlocks
	case framing.IsDeflate(head):
		return Deflate
	}
	return Plain
}
