package table

// This file cuts a table into splits, which other processes read as the whole would be read.

import (
	"bytes"
	"io"

	"github.com/gevreg/gevreg/internal/base/notice"
)

var errWholeFile = notice.New(WholeFile, "a quoted line break or a footer lies across the end of a split")

// Stretch is the part of a file from Start to just before End. For text these count bytes, and a record
// belongs where it starts. For Parquet they count row groups. An End of 0 is the end of the file.
type Stretch struct {
	Start int64 `json:"start,omitempty"`
	End   int64 `json:"end,omitempty"`
}

// Inputs returns the table's files, from the first that is not empty.
func (t *Table) Inputs() []Input { return t.inputs }

// Cut divides one of the table's files, of the given size, into stretches of about each bytes.
// Only Parquet and plain UTF-8 text give more than one.
func (t *Table) Cut(input Input, size, each int64) ([]Stretch, error) {
	opened, err := open(input, t.options)
	if err != nil {
		return nil, err
	}
	defer opened.close()
	stretches := []Stretch{{}}
	for _, start := range opened.cuts(size, each) {
		stretches[len(stretches)-1].End = start
		stretches = append(stretches, Stretch{Start: start})
	}
	return stretches, nil
}

// Common is what a table's first file settles for all its splits.
type Common struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	Files   int      `json:"files"`
	// Options needs its Parquet and Unzip set again.
	Options       Options             `json:"options"`
	KeepEmptyRows bool                `json:"keep_empty_rows,omitempty"`
	FirstDecimal  byte                `json:"first_decimal"`
	FirstQuotes   string              `json:"first_quotes,omitempty"`
	SavedMissing  map[string][]string `json:"saved_missing,omitempty"`
}

// Common survives JSON.
func (t *Table) Common() Common {
	o := t.options
	return Common{t.name, t.columns, t.files, o, o.KeepEmptyRows, o.firstDecimal, o.firstQuotes, o.savedMissingIn}
}

// Split returns the table's split of the given index: some whole files, or a stretch of one. It serves Blocks and Found.
// Its rows are numbered from 0. So are its lines if it starts within a text file, and then their places have a Split.
//
// It fails with the code WholeFile where the next split would not start at a record. So if no earlier split
// has failed, this one starts outside quotes, and a quoted line break is never misread.
func (c Common) Split(index int, inputs []Input, stretch Stretch) *Table {
	o := c.Options
	o.KeepEmptyRows, o.firstDecimal, o.firstQuotes, o.savedMissingIn = c.KeepEmptyRows, c.FirstDecimal, c.FirstQuotes, c.SavedMissing
	return &Table{name: c.Name, columns: c.Columns, files: c.Files, options: o, inputs: inputs, split: index + 1, stretch: stretch}
}

// span is where a text file stands within its stretch.
type span struct {
	// seeker is nil unless the text is the file's own bytes.
	seeker io.ReadSeeker
	// passed counts the file's bytes before the buffer, and end is as in Stretch.
	passed, end int64
	// beyond says that the records now met are the next stretch's.
	beyond bool
}

// spanOf looks at a file before any of it is read.
func (c content) spanOf(options Options) (s span) {
	if c.starts(string(byteOrderMark)) {
		s.passed = int64(len(byteOrderMark))
	}
	if c.member == nil && options.Encoding == "" && !c.starts("\xff\xfe") && !c.starts("\xfe\xff") {
		s.seeker, _ = c.raw.(io.ReadSeeker)
	}
	return s
}

// cuts leaves the header to the first stretch, and any footer to the last.
func (f *textFile) cuts(size, each int64) (starts []int64) {
	if f.seeker == nil || f.dialect.packing != Plain {
		return nil
	}
	first, last := f.passed+int64(f.dialect.body), size-max(each/10, 2*int64(f.options.footerBytes()))
	for start := (first/each + 1) * each; start <= last; start += each {
		starts = append(starts, start)
	}
	return starts
}

func (f *textFile) narrow(s Stretch, split int) error {
	if f.end = s.End; s.Start == 0 {
		return nil
	}
	if f.seeker == nil {
		return inFile(f.name, errChangedKind)
	}
	if _, err := f.seeker.Seek(s.Start-1, io.SeekStart); err != nil {
		return inFile(f.name, readFailure(err))
	}
	f.source, f.passed, f.dialect.split = f.seeker, s.Start-1, split
	f.buffer, f.at, f.lines, f.ended, f.whole = f.buffer[:0], 0, 0, false, false
	for f.at == 0 {
		if err := f.readMore(); err != nil {
			return err
		}
		if f.at = bytes.IndexByte(f.buffer, f.dialect.lineEnd) + 1; f.at == 0 && f.ended {
			f.at = len(f.buffer)
			break
		}
	}
	return nil
}

var errChangedKind = notice.New(Changed, "it changed after it was cut into splits; run again when nothing is writing to it")

// finished reports whether the stretch has no more rows. Its last empty rows wait to see whether a row follows them.
func (f *textFile) finished() bool {
	if !f.beyond && f.passed+int64(f.at) >= f.end {
		f.beyond = true
		f.part.countLines(f.lines)
	}
	return f.beyond && len(f.empties) == 0
}

// straddles reports whether the next stretch would start within the record that is about to be cut.
func (f *textFile) straddles(record []byte) bool {
	return f.end > 0 && !f.beyond && f.passed+int64(f.at+bytes.LastIndexByte(record, f.dialect.lineEnd)) >= f.end-1
}

// cuts takes a file's bytes to be spread evenly over its rows.
func (f *columnarFile) cuts(size, each int64) (starts []int64) {
	groups := f.grouped.Groups()
	rows, before, last := sum(groups), int64(0), int64(0)
	for i, own := range groups {
		if place := int64(float64(before+own/2) / float64(rows) * float64(size) / float64(each)); own > 0 {
			if place > last && before > 0 {
				starts = append(starts, int64(i))
			}
			last = place
		}
		before += own
	}
	return starts
}

func sum(values []int64) (total int64) {
	for _, v := range values {
		total += v
	}
	return total
}

func (f *columnarFile) narrow(s Stretch, _ int) error {
	groups := f.grouped.Groups()
	if s.End == 0 {
		s.End = int64(len(groups))
	}
	if s.Start > s.End || s.End > int64(len(groups)) {
		return inFile(f.dialect.file, errChangedKind)
	}
	f.read = sum(groups[:s.Start])
	f.grouped.Only(int(s.Start), int(s.End))
	return nil
}
