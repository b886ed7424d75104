package table

// This file cuts a text file into records, in order. It is the only part of
// reading that runs on one core, so it looks at little more than line ends.

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
)

const (
	longestRecord = 16 << 20
	readSize      = 1 << 18
)

// rawBlock is a block's records, not yet parsed.
type rawBlock struct {
	first    int64  // the first row's number in the table
	text     []byte // the records, end to end
	ends     []int
	runs     []Run
	dialects []*dialect // of each run
}

var rawBlocks = sync.Pool{New: func() any { return new(rawBlock) }}

func newRawBlock(first int64) *rawBlock {
	b := rawBlocks.Get().(*rawBlock)
	*b = rawBlock{first: first, text: b.text[:0], ends: b.ends[:0]}
	return b
}

func (b *rawBlock) rows() int { return len(b.ends) }

func (b *rawBlock) add(record []byte, d *dialect, line int64) {
	row, last := b.rows(), len(b.runs)-1
	if last < 0 || b.dialects[last] != d || b.runs[last].Line+int64(row-b.runs[last].Start) != line {
		b.runs, b.dialects = append(b.runs, Run{row, b.first + int64(row), Place{d.file, line, d.split}}), append(b.dialects, d)
	}
	b.text = append(b.text, record...)
	b.ends = append(b.ends, len(b.text))
}

type textFile struct {
	name    string
	dialect *dialect
	source  io.Reader
	close   func()
	buffer  []byte
	at      int   // how much of buffer is cut
	lines   int64 // how many lines are cut
	ended   bool  // buffer holds the end of the file
	cutOff  bool  // the file goes on in another split
}

// openText reads up to the first row.
func openText(input Input, options Options) (*textFile, error) {
	raw, err := input.Open()
	if err != nil {
		return nil, err
	}
	text, release, err := decode(raw)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", input.Name, err), raw.Close())
	}
	f := &textFile{name: input.Name, source: text, close: func() {
		release()
		_ = raw.Close() // it was only read
	}}
	for err == nil && f.dialect == nil {
		if f.ended {
			err = ErrEmpty
		} else if err = f.readMore(); err == nil {
			f.dialect, err = sniff(f.name, f.buffer, f.ended, options)
		}
	}
	if err != nil {
		f.close()
		return nil, err
	}
	f.at, f.lines = f.dialect.start, f.dialect.skipped
	return f, nil
}

func (f *textFile) fault(problem string) error {
	place := Place{File: f.name, Line: f.lines + 1}
	if f.dialect != nil {
		place.Split = f.dialect.split
	}
	return &Fault{Place: place, Problem: problem}
}

// readMore keeps what is not yet cut, and at least doubles it.
func (f *textFile) readMore() error {
	kept := copy(f.buffer, f.buffer[f.at:])
	if kept > longestRecord {
		return f.fault("this row is longer than the limit of 16 MiB; check that the file is a table, and that no quote is left open")
	}
	size := min(kept+max(kept, readSize), longestRecord+1)
	f.buffer, f.at = slices.Grow(f.buffer[:kept], size-kept), 0
	// io.ReadFull would hide a cut-off gzip stream, which also ends in io.ErrUnexpectedEOF.
	for len(f.buffer) < size && !f.ended {
		n, err := f.source.Read(f.buffer[len(f.buffer):size])
		f.buffer, f.ended = f.buffer[:len(f.buffer)+n], err == io.EOF // a wrapped EOF is a failure
		if err != nil && !f.ended {
			return fmt.Errorf("%s: %w", f.name, readFailure(err))
		}
	}
	return nil
}

var byteOrderMark = []byte("\ufeff")

// fill adds rows until the block is full or the file ends. It passes over blank
// lines and the header, which comes again where files were joined with cat.
func (f *textFile) fill(block *rawBlock) error {
	d := f.dialect
	for block.rows() < BlockRows {
		rest := f.buffer[f.at:]
		end, open := recordEnd(rest, d.separator, d.lineEnd)
		switch {
		case end >= 0:
		case !f.ended:
			if err := f.readMore(); err != nil {
				return err
			}
			continue
		case open && f.cutOff:
			return f.fault(errSplitQuote.Error())
		case open:
			return f.fault(errOpenQuote.Error())
		case len(rest) == 0:
			return nil
		default:
			end = len(rest)
		}
		line := trimRecord(rest[:end], d.separator)
		if !isBlank(line, d.separator) && !bytes.Equal(bytes.TrimPrefix(line, byteOrderMark), d.header) {
			block.add(line, d, f.lines+1)
		}
		f.at += min(end+1, len(rest))
		f.lines += 1 + int64(bytes.Count(rest[:end], []byte{d.lineEnd}))
	}
	return nil
}
