package framing

// This file reads DefaultCodec's .deflate, which is zlib.

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/klauspost/compress/zlib"
)

// IsDeflate reports whether a file starts as zlib. Two of zlib's headers are also text, "x^" and
// "x" before Hive's separator, so what follows must be no text, and must unpack as far as it goes.
func IsDeflate(head []byte) bool {
	if len(head) < 2 || head[0] != 'x' || utf8.Valid(head) {
		return false
	}
	plain, err := zlib.NewReader(bytes.NewReader(head))
	if err == nil {
		_, err = io.Copy(io.Discard, plain)
	}
	return err == nil || errors.Is(err, io.ErrUnexpectedEOF) || head[1] == 0x9c // Hadoop's own header, on a damaged file
}

// NewDeflate reads one stream after another, as in parts that were joined.
func NewDeflate(source *bufio.Reader) io.Reader { return &deflate{source: source} }

type deflate struct {
	source *bufio.Reader
	stream io.Reader
}

func (d *deflate) Read(p []byte) (n int, err error) {
	if d.stream == nil {
		if _, err := d.source.Peek(1); err != nil {
			return 0, err
		}
		stream, err := zlib.NewReader(d.source)
		if err != nil {
			return 0, err
		}
		d.stream = stream
	}
	if n, err = d.stream.Read(p); err == io.EOF {
		d.stream, err = nil, nil
	}
	return n, err
}
