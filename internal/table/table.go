// Package table is the one reader of users' tables. It finds how each file is laid
// out, cuts the rows into blocks of a fixed size, and parses the blocks in parallel.
package table

// This file opens a table and yields its blocks.

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/parallel"
	"github.com/gevreg/gevreg/internal/words"
)

// BlockRows is the number of rows in every block but the last, whatever the files.
const BlockRows = 8192

// Input is one file of a table.
type Input struct {
	Name string
	// Path is where another program can read the file. A pipe has none.
	Path string
	Open func() (io.ReadCloser, error)
}

// Options settle what a file does not say about itself.
type Options struct {
	// Columns names the columns of files that have no header.
	Columns []string `json:"columns,omitempty"`
	// Missing replaces DefaultMissing. An empty cell is always missing.
	Missing []string `json:"missing,omitempty"`
	// Decimal is "." or ","; empty leaves it to each file's first rows.
	Decimal string `json:"decimal,omitempty"`
	// HeaderOptional reads a first line that holds a number as a row, and names the columns y, x1, x2, ...
	HeaderOptional bool `json:"header_optional,omitempty"`
}

// DefaultMissing lists how R, pandas, SQL, Hive, Excel and Weka write a missing value.
var DefaultMissing = []string{"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", `\N`, "?"}

// ErrEmpty says that no file holds a line.
var ErrEmpty = errors.New("is empty")

// Table is a sequence of files with the same columns.
type Table struct {
	// Columns are the first file's names, in its order. A name can be empty.
	Columns []string
	// Headed says that the first file gave the names.
	Headed bool
	// Notes say what was assumed in reading the first file.
	Notes []string

	inputs  []Input
	decimal string // of the first file
	options Options
	first   *textFile // open since Open, so that a stream is read only once
	offset  int64     // the number of the first row
}

// Open reads the start of the first file that is not empty.
func Open(inputs []Input, options Options) (*Table, error) {
	if options.Missing == nil {
		options.Missing = DefaultMissing
	}
	names := make([]string, len(inputs))
	for i, input := range inputs {
		file, err := openText(input, options)
		if errors.Is(err, ErrEmpty) {
			names[i] = input.Name
			continue
		}
		if err != nil {
			return nil, err
		}
		d := file.dialect
		return &Table{Columns: d.names, Headed: d.header != nil, Notes: d.notes(), inputs: inputs[i:], decimal: string(d.decimal), options: options, first: file}, nil
	}
	return nil, fmt.Errorf("%s %w; a table needs a header and rows", words.List(names), ErrEmpty)
}

// SplitOptions returns the options with which any stretch of the table reads as the whole does.
func (t *Table) SplitOptions() Options {
	return Options{Columns: t.Columns, Missing: t.options.Missing, Decimal: t.decimal}
}

// Name names the table in messages.
func (t *Table) Name() string { return t.inputs[0].Name }

// Close releases the first file, if no pass has.
func (t *Table) Close() {
	if t.first != nil {
		t.first.close()
		t.first = nil
	}
}

// Request asks for one column.
type Request struct {
	Name string `json:"name"`
	// AsText keeps the cells' spelling even where all are numbers.
	AsText bool `json:"as_text,omitempty"`
	// Verbatim is AsText with no marks of missing: only an empty cell has code 0.
	// The same pass may also ask for the column in the ordinary way.
	Verbatim bool `json:"verbatim,omitempty"`
}

// Blocks makes one pass, and yields the requested columns. Other columns are only counted.
func (t *Table) Blocks(requests []Request, workers int) iter.Seq2[*Block, error] {
	parser := newParser(requests, t.options.Missing)
	return parallel.Map(workers, t.rawBlocks(requests), parser.parse)
}

func (t *Table) rawBlocks(requests []Request) iter.Seq2[*rawBlock, error] {
	return func(yield func(*rawBlock, error) bool) {
		block := newRawBlock(t.offset)
		readFile := func(input Input) (more bool, err error) {
			file := t.first
			if t.first = nil; file == nil {
				if file, err = openText(input, t.options); err != nil {
					return true, err
				}
			}
			defer file.close()
			if err := t.locate(requests, file.dialect); err != nil {
				return true, err
			}
			for {
				if err := file.fill(block); err != nil || block.rows() < BlockRows {
					return true, err
				}
				next := newRawBlock(block.first + BlockRows)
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
			if err != nil && !errors.Is(err, ErrEmpty) {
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

// locate matches a file's columns to the table's by name, and tells its dialect which cells are wanted.
func (t *Table) locate(requests []Request, d *dialect) error {
	lacking, extra := absentFrom(d.names, t.Columns), absentFrom(t.Columns, d.names)
	if lacking != nil || extra != nil {
		problem := "its columns are not those of " + t.Name()
		if lacking != nil {
			problem += "; it lacks " + words.QuoteAll(lacking)
		}
		if extra != nil {
			problem += "; it adds " + words.QuoteAll(extra)
		}
		return &Fault{Place: Place{File: d.file, Line: d.skipped + 1}, Problem: problem + ". Every part needs the same header, or none with --columns"}
	}
	d.wanted, d.verbatim = slices.Repeat([]int{-1}, len(d.names)), slices.Repeat([]int{-1}, len(d.names))
	for r, request := range requests {
		cell, err := Find(d.names, request.Name)
		if err != nil {
			return fmt.Errorf("%s: %w", d.file, err)
		}
		wanted := d.wants(request.Verbatim)
		if wanted[cell] >= 0 {
			return fmt.Errorf("%s: the column %s is named twice; name it once", d.file, words.Quote(d.names[cell]))
		}
		wanted[cell] = r
	}
	return nil
}

func absentFrom(names, wanted []string) (absent []string) {
	present := map[string]bool{"": true}
	for _, name := range names {
		present[strings.ToLower(name)] = true
	}
	for _, name := range wanted {
		if !present[strings.ToLower(name)] {
			absent = append(absent, name)
		}
	}
	return absent
}
