package table

// This file cuts a text file into records, in order. It is the only part of
// reading that runs on one core, so it looks at little more than line ends.

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
)

const readSize = 1 << 18

type textFile struct {
	name    string
	dialect *dialect
	source  io.Reader
	options Options
	release func()
	buffer  []byte
	at      int   // how much of buffer is cut
	lines   int64 // how many lines are cut
	ended   bool  // buffer holds the end of the file
	quotes  bool  // buffer holds a quote; if not, each line is a record
	// empties are the lines of the rows of empty cells that are not yet in a block.
	empties []int64

	closing // how the file ends
	span
	// part, unless it is nil, is told what is passed over.
	part *part
	// watchEscapes asks for the first record that Spark's escapes would read differently.
	watchEscapes bool
}

// openText reads up to the first row. It closes raw if it fails.
func openText(name string, raw io.ReadCloser, options Options, s span) (*textFile, error) {
	text, packing, release, err := decode(raw, options.Encoding)
	if err != nil {
		return nil, errors.Join(inFile(name, err), raw.Close())
	}
	f := &textFile{name: name, source: text, options: options, span: s, release: func() {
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
	f.at, f.lines, f.dialect.packing = f.dialect.body, f.dialect.above, packing
	f.whole = f.ended
	return f, nil
}

func (f *textFile) layout() *dialect { return f.dialect }
func (f *textFile) close()           { f.release() }

func (f *textFile) fault(err error) error {
	place := notice.Place{File: f.name, Line: f.lines + 1}
	if f.dialect != nil {
		place.Split = f.dialect.split
	}
	return placed(place, err)
}

// readMore keeps what is not yet cut, and at least doubles it.
func (f *textFile) readMore() error {
	kept := copy(f.buffer, f.buffer[f.at:])
	most := LongestRecord + f.options.footerBytes()
	if kept > most {
		return f.fault(errLongRecord)
	}
	size := min(kept+max(kept, readSize), most+1)
	f.buffer, f.at, f.passed = slices.Grow(f.buffer[:kept], size-kept), 0, f.passed+int64(f.at)
	// io.ReadFull would hide a cut-off gzip stream, which also ends in io.ErrUnexpectedEOF.
	for len(f.buffer) < size && !f.ended {
		n, err := f.source.Read(f.buffer[len(f.buffer):size])
		f.buffer, f.ended = f.buffer[:len(f.buffer)+n], err == io.EOF // a wrapped EOF is a failure
		if err != nil && !f.ended {
			return inFile(f.name, readFailure(err))
		}
	}
	f.quotes = bytes.IndexByte(f.buffer, '"') >= 0
	return nil
}

var byteOrderMark = []byte("\ufeff")

// fill adds rows until the block is full or the file ends. It passes over blank lines, rules, the footer
// and the header, which comes again where files were joined with cat.
func (f *textFile) fill(block *rawBlock, _ int) error {
	d, reserve := f.dialect, f.options.footerBytes()
	for block.rows() < BlockRows && (f.end == 0 || !f.finished()) {
		rest := f.buffer[f.at:]
		end, open := bytes.IndexByte(rest, d.lineEnd), false
		if f.quotes {
			end, open = d.recordEnd(rest)
		}
		switch {
		case end > LongestRecord:
			return f.fault(errLongRecord)
		case end >= 0 && (len(rest)-end > reserve || f.trimmed):
		case !f.ended:
			if err := f.readMore(); err != nil {
				return err
			}
			continue
		case f.end > 0 && !f.beyond:
			return errWholeFile
		case !f.trimmed:
			f.trimFooter()
			continue
		case len(rest) == 0 && f.doubt != nil:
			return f.doubt
		case open:
			return f.fault(errOpenQuote)
		case len(rest) == 0:
			return nil
		default:
			end = len(rest)
		}
		line, breaks := d.trimRecord(rest[:end]), 0
		if f.quotes {
			breaks = bytes.Count(line, []byte{d.lineEnd})
		}
		switch {
		case breaks > 0 && f.straddles(rest[:end]):
			return errWholeFile
		case d.isBlank(line):
			if f.options.KeepEmptyRows && !f.beyond && bytes.Count(line, []byte{d.separator}) == len(d.names)-1 {
				f.empties = append(f.empties, f.lines+1)
			}
		case d.repeats(line):
			f.empties = nil
		case isRule(line) && d.cannotBeRow(line):
			f.part.skip(Skip{Place: d.place(f.lines + 1)})
		case len(f.empties) > 0:
			f.addEmpty(block)
			continue
		case breaks > 0 && f.options.Quotes == "" && d.hidesRows(line, len(d.names)):
			return f.fault(notice.New(JoiningQuotes, "a pair of quotes joins %d lines that each look like a whole row", breaks+1))
		case f.quotes && f.watchEscapes && d.escapesMatter(line):
			if err := f.meetEscape(); err != nil {
				return err
			}
			continue
		default:
			if err := block.add(line, d, f.lines+1); err != nil {
				return err
			}
		}
		f.at += min(end+1, len(rest))
		f.lines += 1 + int64(breaks)
	}
	return nil
}

// repeats reports whether a line is the header, or one of those beside it.
func (d *dialect) repeats(line []byte) bool {
	line = bytes.TrimPrefix(line, byteOrderMark)
	for _, aside := range d.asides {
		if bytes.Equal(line, aside) {
			return true
		}
	}
	return bytes.Equal(line, d.header)
}

func (f *textFile) addEmpty(block *rawBlock) {
	d := f.dialect
	block.addRows(1, d, f.empties[0])
	block.text = append(block.text, bytes.Repeat([]byte{d.separator}, len(d.names)-1)...)
	block.ends[block.rows()-1], f.empties = len(block.text), f.empties[1:]
}
