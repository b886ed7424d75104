package table

// This file turns a file's bytes into UTF-8 text.

import (
	"bufio"
	"cmp"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	errNotUTF8  = errors.New("this is not UTF-8 text; save the table as CSV in UTF-8")
	errNoHeader = errors.New("the first line holds only numbers, so there is no header; add one, or name the columns with --columns y,x1,x2")
)

// unreadFormats are known by their first bytes, so that the refusal can name them.
var unreadFormats = map[string]string{
	"PK\x03\x04":       "an xlsx workbook or a zip archive",
	"\xd0\xcf\x11\xe0": "an xls workbook",
	"PAR1\x15":         "a Parquet file",
	"ORC\x00":          "an ORC file",
	"Obj\x01":          "an Avro file",
	"\xfd7zXZ":         "compressed with xz",
}

// decode goes by content, not by name. The caller closes raw after calling release.
func decode(raw io.Reader) (text io.Reader, release func(), err error) {
	if text, _, release, err = unpack(raw); err != nil {
		return nil, nil, err
	}
	return transform.NewReader(text, unicode.BOMOverride(transform.Nop)), release, nil
}

func unpack(raw io.Reader) (text io.Reader, kind string, release func(), err error) {
	buffered := bufio.NewReaderSize(raw, 1<<16)
	head, _ := buffered.Peek(10) // a failure comes back with the first read
	magic := string(head)
	text, kind, release = buffered, packing(magic), func() {}
	switch kind {
	case Gzip:
		text, err = gzip.NewReader(buffered)
	case Bzip2:
		text = bzip2.NewReader(buffered)
	case Zstd:
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(buffered); err == nil {
			text, release = decoder, decoder.Close
		}
	default:
		for prefix, format := range unreadFormats {
			if strings.HasPrefix(magic, prefix) {
				return nil, kind, nil, fmt.Errorf("it is %s, which gevreg does not read; export the table as CSV", format)
			}
		}
	}
	if err != nil {
		return nil, kind, nil, readFailure(err)
	}
	return text, kind, release, nil
}

func readFailure(err error) error {
	return fmt.Errorf("it cannot be read to the end (%w); it may be cut off or damaged, so copy it again", err)
}

// The ways in which a file's text can be stored, as Packing names them.
const (
	Plain = "plain"
	Gzip  = "gzip"
	Bzip2 = "bzip2"
	Zstd  = "zstd"
)

func packing(magic string) string {
	switch {
	case strings.HasPrefix(magic, "\x1f\x8b"):
		return Gzip
	case strings.HasPrefix(magic, "BZh") && (strings.HasSuffix(magic, "1AY&SY") || strings.HasSuffix(magic, "\x17rE8P\x90")):
		return Bzip2
	case strings.HasPrefix(magic, "\x28\xb5\x2f\xfd"):
		return Zstd
	}
	return Plain
}

// Packing says how the file is compressed, and whether its text is UTF-16.
func (in Input) Packing() (kind string, wide bool, err error) {
	raw, err := in.Open()
	if err != nil {
		return "", false, err
	}
	text, kind, release, err := unpack(raw)
	if err == nil {
		mark, _ := bufio.NewReader(text).Peek(2) // a failure comes back when the file is read
		wide = string(mark) == "\xff\xfe" || string(mark) == "\xfe\xff"
		release()
	}
	return kind, wide, cmp.Or(err, raw.Close())
}

// CopyText writes the file as plain UTF-8 text.
func (in Input) CopyText(w io.Writer) error {
	raw, err := in.Open()
	if err != nil {
		return err
	}
	text, release, err := decode(raw)
	if err == nil {
		_, err = io.Copy(w, blamed{text, in.Name})
		release()
	}
	return cmp.Or(err, raw.Close())
}

// blamed names the file in its failures, to tell them from the writer's.
type blamed struct {
	text io.Reader
	name string
}

func (b blamed) Read(p []byte) (int, error) {
	n, err := b.text.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a failure
		err = fmt.Errorf("%s: %w", b.name, readFailure(err))
	}
	return n, err
}
