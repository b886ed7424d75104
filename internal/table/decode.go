package table

// This file turns a file's bytes into UTF-8 text.

import (
	"bufio"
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
	buffered := bufio.NewReaderSize(raw, 1<<16)
	head, _ := buffered.Peek(10) // a failure comes back with the first read
	text, release = buffered, func() {}
	switch magic := string(head); {
	case strings.HasPrefix(magic, "\x1f\x8b"):
		text, err = gzip.NewReader(buffered)
	case strings.HasPrefix(magic, "BZh") && (strings.HasSuffix(magic, "1AY&SY") || strings.HasSuffix(magic, "\x17rE8P\x90")):
		text = bzip2.NewReader(buffered)
	case strings.HasPrefix(magic, "\x28\xb5\x2f\xfd"):
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(buffered); err == nil {
			text, release = decoder, decoder.Close
		}
	default:
		for prefix, format := range unreadFormats {
			if strings.HasPrefix(magic, prefix) {
				return nil, nil, fmt.Errorf("it is %s, which gevreg does not read; export the table as CSV", format)
			}
		}
	}
	if err != nil {
		return nil, nil, readFailure(err)
	}
	return transform.NewReader(text, unicode.BOMOverride(transform.Nop)), release, nil
}

func readFailure(err error) error {
	return fmt.Errorf("it cannot be read to the end (%w); it may be cut off or damaged, so copy it again", err)
}
