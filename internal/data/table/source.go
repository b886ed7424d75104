package table

// This file defines what engines and methods need of a table, wherever it is kept.

import (
	"cmp"
	"iter"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/calendar"
)

// Source is a table: a Table in files, or columns in Memory.
type Source interface {
	// Name names the table in messages, and Label all of its parts.
	Name() string
	Label() string
	// Columns are the names, in order. A name can be empty, or repeated.
	Columns() []string
	// Notes say what was assumed in reading it. Some are known only after a pass.
	Notes() []*notice.Notice
	Storage() Storage
	// Blocks makes one pass, and yields the requested columns. Every pass cuts the rows alike.
	// The blocks are the caller's own, so it may Recycle their numbers.
	Blocks(requests []Request, workers int) iter.Seq2[*Block, error]
}

// Storage says how a table is kept.
type Storage struct {
	Files  int
	Format string
	// Unread says what a column is, if gevreg cannot use it.
	Unread map[string]string
	// Declared has Label for each column that the file says is text, Number, Single or Duration for each that it says holds numbers,
	// and Date for moments in UTC.
	Declared map[string]Kind
	// Frame is nil unless the file says that it holds a data frame.
	Frame Frame
	// Dates and Decimal are the Options'.
	Dates   calendar.Order
	Decimal string
}

// Type settles a column's type.
func (s Storage) Type(column string, clues *Clues) Type {
	if s.Frame != nil && s.Declared[column] == Label && clues.Blanks > 0 { // they are values
		return Type{Kind: Label}
	}
	return s.stored(column, clues.Type(s.Declared[column], s.Dates))
}

// stored adds to a type how the column's numbers are kept.
func (s Storage) stored(column string, t Type) Type {
	if kind := cmp.Or(s.Frame[column].Stored, s.Declared[column]); kind == Single || kind == Duration {
		t.Stored = kind
	}
	t.ByValue = t.Kind == Label && s.Frame[column].Stored != ""
	return t
}

// HoldsDurations reports whether a column's numbers are days that were stored as durations.
func (s Storage) HoldsDurations(column string) bool {
	return s.stored(column, Type{}).Stored == Duration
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

// Key is the same for all the requests that one kept column may serve. It serves AsText only if none of its cells became Numbers.
func (r Request) Key() Request { return Request{Name: r.Name, Verbatim: r.Verbatim} }
