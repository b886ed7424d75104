package table

// This file reads one split: a stretch of a file's lines, with no header to go by.
// The layout is found once, from the start of the file, and sent to every split.

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
)

var errSplitQuote = notice.New(SplitQuote, "a quoted cell runs past the end of its line, where Hadoop splits the file; close the quote, unless the cell holds a line break")

// ErrNotText says that a file has no lines for Hadoop to split.
var ErrNotText = errors.New("is not a text file")

// errWholeFile is a split's answer to whatever it cannot judge, or cannot report.
var errWholeFile = notice.New(WholeFile, "a footer, a rule or an escape needs the whole table to be read in order")

// Layout is how one file is written.
type Layout struct {
	File      string   `json:"file"`
	Separator byte     `json:"separator"`
	Decimal   byte     `json:"decimal"`
	Names     []string `json:"names"`
	Header    []byte   `json:"header,omitempty"`
	Asides    [][]byte `json:"asides,omitempty"`
	Boxed     bool     `json:"boxed,omitempty"`
	Usual     Usual    `json:"usual"`
	Footer    *int     `json:"footer,omitempty"`
	// Unsure says that the file may have the backslash escapes of another part. ShareEscapes clears it if none has them.
	Unsure bool `json:"unsure,omitempty"`
	// Skipped counts the lines that the first split passes over, and Start their bytes.
	Skipped int64 `json:"skipped,omitempty"`
	Start   int   `json:"start,omitempty"`
	// Missing and MissingIn are the table's, as in Options.
	Missing   []string            `json:"missing"`
	MissingIn map[string][]string `json:"missing_in,omitempty"`
	// Quotes is empty where quotes are doubled, but the user did not say so.
	Quotes        string      `json:"quotes,omitempty"`
	KeepEmptyRows bool        `json:"keep_empty_rows,omitempty"`
	Partition     []Partition `json:"partition,omitempty"`
}

// Inputs returns the table's files, from the first that is not empty.
func (t *Table) Inputs() []Input { return t.inputs }

// Layout reads the start of one of the table's files, and checks its columns against
// the table's. It fails with ErrEmpty if there is no line, with ErrNotText for Parquet,
// and with the code WholeFile if it can already tell that a split would.
func (t *Table) Layout(input Input) (Layout, error) {
	file, err := open(input, t.options)
	if err != nil {
		return Layout{}, err
	}
	defer file.close()
	d, quotes := file.layout(), t.options.Quotes
	switch {
	case d.columnar:
		return Layout{}, ErrNotText
	case d.sheet != "":
		quotes = QuotesDouble
	case d.backslash:
		quotes = QuotesBackslash
	case d.unquoted:
		quotes = QuotesNone
	}
	t.findings.of(input, d)
	if text, ok := file.(*textFile); ok && text.hasFooter() {
		return Layout{}, errWholeFile
	}
	return Layout{
		File: d.file, Separator: d.separator, Decimal: d.decimal, Names: d.names, Header: d.header, Skipped: d.above, Start: d.body,
		Asides: d.asides, Boxed: d.boxed, Usual: d.usual, Footer: t.options.Footer, Unsure: d.unsure,
		Missing: t.options.Missing, MissingIn: t.options.MissingIn, Quotes: quotes, KeepEmptyRows: t.options.KeepEmptyRows, Partition: input.Partition,
	}, t.locate(nil, d, input.Partition)
}

// ShareEscapes readies the layouts of all of a table's files for their splits.
func ShareEscapes(layouts []Layout) {
	escaped := slices.ContainsFunc(layouts, func(l Layout) bool { return l.Quotes == QuotesBackslash })
	for i := range layouts {
		layouts[i].Unsure = layouts[i].Unsure && escaped
	}
}

// Stretch places a split in its file and in the table.
type Stretch struct {
	// First and Last say that it holds the start and the end of its file.
	First bool `json:"first,omitempty"`
	Last  bool `json:"last,omitempty"`
	// Rows counts the table's rows before it, and Lines its file's lines.
	Rows  int64 `json:"rows,omitempty"`
	Lines int64 `json:"lines,omitempty"`
	// Unsettled, if Lines is not known yet, is the split's position in the table, from 1.
	Unsettled int `json:"unsettled,omitempty"`
}

// Blocks reads a split as Hadoop delivers it: UTF-8, with a line feed after each line.
//
// A split that ends inside quotes is a fault. So if no earlier split has a fault, this
// one starts outside quotes, and a quoted line break is never misread. Likewise a split whose last line
// may belong to a footer fails with the code WholeFile, so no footer is read as rows.
func (l Layout) Blocks(lines io.Reader, s Stretch, requests []Request, workers int) iter.Seq2[*Block, error] {
	if l.Usual.Numeric == nil { // nothing is known of the first rows
		l.Usual.Numeric = make([]bool, len(l.Names))
	}
	buffered := bufio.NewReader(lines)
	options := Options{Missing: l.Missing, MissingIn: l.MissingIn, Quotes: l.Quotes, KeepEmptyRows: l.KeepEmptyRows, Footer: l.Footer}
	file := &textFile{name: l.File, source: buffered, options: options, release: func() {}, lines: s.Lines, cutOff: !s.Last,
		isSplit: true, closesFile: s.Last && !s.First, watchEscapes: l.Unsure, dialect: &dialect{
			syntax: syntax{separator: l.Separator, lineEnd: '\n', boxed: l.Boxed}.withQuotes(l.Quotes),
			file:   l.File, decimal: l.Decimal, names: l.Names, header: l.Header, asides: l.Asides, usual: l.Usual, split: s.Unsettled,
		}}
	for ; s.First && file.lines < l.Skipped; file.lines++ {
		_, _ = buffered.ReadBytes('\n') // a failure comes back with the next read
	}
	t := &Table{columns: file.dialect.columns(l.Partition), inputs: []Input{{Name: l.File, Partition: l.Partition}}, options: options, first: file, offset: s.Rows}
	return t.Blocks(requests, workers)
}
