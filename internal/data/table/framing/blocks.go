// Package framing reads what Hadoop's codecs write, which Spark and Hive use too.
package framing

// This file reads the blocks of BlockCompressorStream, in which Hadoop keeps Snappy and LZ4. A block is its plain
// size and then chunks, each its packed size and its bytes. Sizes are 32 bits, big-endian. Nothing names the codec.

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/pierrec/lz4/v4"
)

const (
	// mostChunkBytes is far above Hadoop's buffer, which is 256 KiB unless it is configured.
	mostChunkBytes = 64 << 20
	// LZ4Ratio is more than any LZ4 block can expand by.
	LZ4Ratio = 256
)

var errChunk = errors.New("a block is neither Snappy nor LZ4; LZO, which is framed alike, is not read")

// IsBlocks reports whether a file starts as blocks do.
func IsBlocks(head []byte) bool {
	for len(head) >= 12 && binary.BigEndian.Uint32(head) == 0 { // empty parts that were joined to others
		head = head[4:]
	}
	if len(head) < 8 || head[0] != 0 || head[4] != 0 {
		return len(head) > 0 && len(head) < 8 && head[0] == 0 // an empty file, or a cut-off one
	}
	isUTF16 := head[2] == 0 && head[6] == 0 && head[1] >= '\t' && head[5] >= '\t'
	isUTF32 := bytes.HasPrefix(head, []byte("\x00\x00\xfe\xff\x00\x00\x00"))
	plain, packed := binary.BigEndian.Uint32(head), binary.BigEndian.Uint32(head[4:])
	return !isUTF16 && !isUTF32 && packed > 0 && packed <= plain+plain/6+32 // Snappy's worst case, which is above LZ4's
}

// Blocks is a stream of blocks, unpacked.
type Blocks struct {
	source        *bufio.Reader
	known, snappy bool
	left          int // of the block's plain size
	packed, plain []byte
	at            int
}

// NewBlocks finds the codec from the first chunk.
func NewBlocks(source *bufio.Reader) *Blocks { return &Blocks{source: source} }

// NewLZ4 reads blocks that are known to be LZ4.
func NewLZ4(blocks []byte) *Blocks {
	return &Blocks{source: bufio.NewReader(bytes.NewReader(blocks)), known: true}
}

func (b *Blocks) Read(p []byte) (int, error) {
	for b.at == len(b.plain) {
		if err := b.nextChunk(); err != nil {
			return 0, err
		}
	}
	n := copy(p, b.plain[b.at:])
	b.at += n
	return n, nil
}

func (b *Blocks) size() (int, error) {
	var size uint32
	err := binary.Read(b.source, binary.BigEndian, &size)
	return int(size), err
}

func (b *Blocks) nextChunk() (err error) {
	for b.left == 0 {
		if b.left, err = b.size(); err != nil {
			return err
		}
	}
	size, err := b.size()
	if err == nil && size > mostChunkBytes {
		return errChunk
	}
	if err == nil {
		b.packed = slices.Grow(b.packed[:0], size)[:size]
		_, err = io.ReadFull(b.source, b.packed)
	}
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	} else if err != nil {
		return err
	}
	room := min(b.left, LZ4Ratio*size, mostChunkBytes)
	plain, ok := slices.Grow(b.plain[:0], room)[:room], false
	if b.snappy || !b.known {
		if size, err = s2.DecodedLen(b.packed); err == nil && size <= room {
			_, err = s2.Decode(plain, b.packed)
			ok = err == nil
		}
		b.snappy, b.known = b.snappy || ok, true
	}
	if !b.snappy {
		size, err = lz4.UncompressBlock(b.packed, plain)
		ok = err == nil
	}
	if !ok || size == 0 {
		return errChunk
	}
	b.plain, b.at, b.left = plain[:size], 0, b.left-size
	return nil
}
