// Package table is the one reader of users' tables. It finds how each file is laid
// out, cuts the rows into blocks of a fixed size, and parses the blocks in parallel.
package table

// This file opens a table and yields its blocks.

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/calendar"
)

// BlockRows is the number of rows in every block but the last, whatever the files.
const BlockRows = 8192

// Input is one file of a table.
type Input struct {
	Name string
	// Path is where another program can read the file. A pipe has none.
	Path string
	Open func() (io.ReadCloser, error)
	// Partition holds the columns that the file's folders give, as in year=2024/.
	Partition []Partition
	// Unchanged, unless it is nil, fails if the file is not as it was when it was found.
	Unchanged func() error
	// Note, unless it is nil, says what was assumed in finding the file.
	Note *notice.Notice

	sheet *atomic.Pointer[Member] // a workbook is decoded once
}

// Partition is a column that has one value throughout a file. A column of the file's own overrides it.
type Partition struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Options settle what a file does not say about itself.
type Options struct {
	// Columns names the columns of files that have no header.
	Columns []string `json:"columns,omitempty"`
	// Missing replaces DefaultMissing. An empty cell is always missing.
	Missing []string `json:"missing,omitempty"`
	// MissingIn gives columns lists of their own. One that holds only numbers adds to Missing; any other replaces it.
	MissingIn map[string][]string `json:"missing_in,omitempty"`
	// Decimal is "." or ","; empty leaves it to each file's first rows.
	Decimal string `json:"decimal,omitempty"`
	// Dates is the order of dates such as 1/2/2024; empty leaves it to each column's cells.
	Dates calendar.Order `json:"dates,omitempty"`
	// HeaderOptional reads a first line that holds a number as a row, and names the columns y, x1, x2, ...
	HeaderOptional bool `json:"header_optional,omitempty"`
	// Separator is one byte, and Quotes one of the Quotes constants; empty leaves each to the first rows.
	Separator string `json:"separator,omitempty"`
	Quotes    string `json:"quotes,omitempty"`
	// Encoding is a name from the WHATWG Encoding Standard. Empty is UTF-8.
	Encoding string `json:"encoding,omitempty"`
	// Skip, unless it is 0, counts the lines above the header.
	Skip int `json:"skip,omitempty"`
	// Footer, unless it is nil, counts the lines below each file's last row, blank ones aside.
	Footer *int `json:"footer,omitempty"`
	// Sheet is the name of a workbook's sheet, or its position from 1. Empty is the only one that shows any cells.
	Sheet string `json:"sheet,omitempty"`
	// KeepEmptyRows reads a row of empty cells as a row, unless only such rows follow it.
	// Output that must line up with the input needs them.
	KeepEmptyRows bool `json:"-"`
	// DurationCounts leaves Parquet's durations in their file's own unit, and not in days, as fits saved before columns had types need them.
	DurationCounts bool `json:"duration_counts,omitempty"`
	// Parquet reads a Parquet file's footer; without it such a file is refused.
	Parquet func(file io.ReaderAt, size int64, options Options) (Columnar, error) `json:"-"`
	// Unzip finds the table in a zip archive or a workbook; without it those are refused.
	Unzip func(name string, file io.ReaderAt, size int64, options Options) (*Member, error) `json:"-"`

	firstDecimal   byte                // of the table's first file
	firstQuotes    string              // QuotesBackslash, if that file has them
	savedMissingIn map[string][]string // from MissingLike
}

// ErrEmpty says that no file holds a line.
var ErrEmpty = notice.New(Empty, "is empty")

// Table is the Source for a sequence of files with the same columns.
type Table struct {
	// Headed says that the first file gave the names.
	Headed bool

	name    string
	columns []string
	files   int
	inputs  []Input  // of a split, only its own
	dialect *dialect // of the first file
	options Options
	mutex   sync.Mutex // guards first, which a cancelled pass may take late
	first   file       // open since Open, so that a stream is read only once
	split   int        // as in Place
	stretch Stretch

	findings findings
}

// file is an open text or Parquet file.
type file interface {
	layout() *dialect
	// fill adds rows until the block is full or the file ends.
	fill(block *rawBlock, workers int) error
	// cuts returns where each stretch after the first starts, and narrow keeps to one, before any fill.
	cuts(size, each int64) []int64
	narrow(s Stretch, split int) error
	close()
}

func open(input Input, options Options) (opened file, err error) {
	c, err := input.content(options)
	if err != nil {
		return nil, err
	}
	if c.starts(parquetMagic) {
		opened, err = openParquet(input.Name, c.raw, c, options)
	} else {
		opened, err = openText(input.Name, c, c.options(options), c.spanOf(options))
	}
	if err != nil {
		return nil, err
	}
	c.describe(opened.layout())
	return opened, nil
}

// Open reads the start of the first file that is not empty.
func Open(inputs []Input, options Options) (*Table, error) {
	inputs = slices.Clone(inputs)
	var notes []*notice.Notice
	for i := range inputs {
		if inputs[i].sheet = new(atomic.Pointer[Member]); inputs[i].Note != nil {
			notes = append(notes, inputs[i].Note)
		}
	}
	names := make([]string, len(inputs))
	for i, input := range inputs {
		file, err := open(input, options)
		if errors.Is(err, ErrEmpty) {
			names[i] = input.Name
			continue
		}
		if err != nil {
			return nil, err
		}
		d := file.layout()
		options.firstDecimal, d.assumed = d.decimal, slices.Concat(notes, d.assumed, bookkeepingNotes(d.names))
		if d.backslash {
			options.firstQuotes = QuotesBackslash
		}
		options.Missing = d.frame.Marks(options.Missing)
		if err := options.matchMissing(d.columns(input.Partition)); err != nil {
			file.close()
			return nil, inFile(input.Name, err)
		}
		return &Table{
			name: input.Name, columns: d.columns(input.Partition), files: len(inputs) - i, inputs: inputs[i:],
			Headed: d.header != nil || d.columnar, dialect: d, options: options, first: file,
		}, nil
	}
	return nil, fmt.Errorf("%s %w; a table needs a header and rows", words.List(names), ErrEmpty)
}

// SplitOptions returns the options with which any stretch of the table reads as the whole does.
func (t *Table) SplitOptions() Options {
	missingIn := maps.Clone(t.options.MissingIn)
	maps.DeleteFunc(missingIn, func(name string, _ []string) bool { return !slices.Contains(t.dialect.names, name) }) // a stretch has no folders
	return Options{
		Columns: t.dialect.names, Missing: t.options.Missing, MissingIn: missingIn, Decimal: t.dialect.settledMark(),
		Separator: t.options.Separator, Quotes: t.quotes(), Encoding: t.options.Encoding,
	}
}

// Unchanged fails if any file has changed since it was found.
func (t *Table) Unchanged() error {
	for _, input := range t.inputs {
		if err := input.check(); err != nil {
			return err
		}
	}
	return nil
}

func (in Input) check() error {
	if in.Unchanged == nil {
		return nil
	}
	return in.Unchanged()
}

// Name names the table in messages.
func (t *Table) Name() string { return t.name }

// Label names all of the table's files.
func (t *Table) Label() string {
	if len(t.inputs) == 1 {
		return t.Name()
	}
	return t.Name() + " and " + words.Count(len(t.inputs)-1, "other file")
}

// Columns are the first file's names, in its order.
func (t *Table) Columns() []string { return slices.Clip(t.columns) }

// Storage describes the first file.
func (t *Table) Storage() Storage {
	d := t.dialect
	return Storage{Files: len(t.inputs), Format: d.format(), Unread: d.unread, Declared: d.declared, Frame: d.frame, Dates: t.options.Dates, Decimal: t.options.Decimal}
}

// Close releases the first file, if no pass has.
func (t *Table) Close() {
	if file := t.takeFirst(); file != nil {
		file.close()
	}
}

func (t *Table) takeFirst() (first file) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	first, t.first = t.first, nil
	return first
}

// Blocks makes one pass, and yields the requested columns. Other columns are only counted.
func (t *Table) Blocks(requests []Request, workers int) iter.Seq2[*Block, error] {
	parser := &parser{requests: requests, marks: t.options.marksFor(requests, t.columns)}
	return parallel.Map(workers, t.rawBlocks(requests, workers), parser.parse)
}

func (t *Table) rawBlocks(requests []Request, workers int) iter.Seq2[*rawBlock, error] {
	return func(yield func(*rawBlock, error) bool) {
		block := newRawBlock(0, len(requests), 0)
		readFile := func(input Input) (more bool, err error) {
			file := t.takeFirst()
			if file == nil {
				if file, err = open(input, t.options); err != nil {
					return true, err
				}
			}
			defer file.close()
			if err := t.locate(requests, file.layout(), input.Partition); err != nil {
				return true, err
			}
			if err := t.follow(file, input); err != nil {
				return true, err
			}
			if t.stretch != (Stretch{}) {
				if err := file.narrow(t.stretch, t.split); err != nil {
					return true, err
				}
			}
			for {
				if err := file.fill(block, workers); err != nil || block.rows() < BlockRows {
					return true, err
				}
				next := newRawBlock(block.first+BlockRows, len(requests), len(block.text))
				if !yield(block, nil) {
					return false, nil
				}
				block = next
			}
		}
		var failure error
		for _, input := range t.inputs {
			more, err := readFile(input)
			if !more {
				return
			}
			if err = cmp.Or(input.check(), err); err != nil && !errors.Is(err, ErrEmpty) {
				failure = err
				break
			}
		}
		// The rows before a failure go first, since one of them may hold its cause.
		if (block.rows() == 0 || yield(block, nil)) && failure != nil {
			yield(nil, failure)
		}
	}
}
