// Package notice holds what gevreg has to tell a user, as values: errors, and a fit's diagnostics.
//
// A notice's text names no flag, since the library has none. What to type is a hint, which
// package command words from the notice's code and values.
package notice

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gevreg/gevreg/internal/base/words"
)

// Code names a kind of notice. Codes are stable across releases, and texts are not.
type Code string

// Unclassified is the code of an error from the system or from another library, and of the diagnostics in a fit of format version 2.
const Unclassified Code = "unclassified"

// Notice is an error or a diagnostic.
type Notice struct {
	// Kind is set only in a diagnostic.
	Kind Kind `json:"kind,omitempty"`
	Code Code `json:"code"`
	// Text says what is so, and what to do as far as that needs no flag. An error's is a clause, and a diagnostic's is sentences.
	Text  string `json:"text"`
	Place Place  `json:"place,omitzero"`
	// Column is the table's column that the notice is about.
	Column string `json:"column,omitempty"`
	// Values are what else a program or a hint needs. The code says what they are.
	Values []string `json:"values,omitempty"`
	// Hint, which only a caller of the library sets, says what to do in that caller's terms.
	Hint string `json:"hint,omitempty"`

	cause error
}

// New makes a notice. As in fmt.Errorf, %w wraps a cause.
func New(code Code, format string, args ...any) *Notice {
	err := fmt.Errorf(format, args...)
	return &Notice{Code: code, Text: err.Error(), cause: errors.Unwrap(err)}
}

// At sets the place.
func (n *Notice) At(place Place) *Notice {
	n.Place = place
	return n
}

// In sets the column.
func (n *Notice) In(column string) *Notice {
	n.Column = column
	return n
}

// With sets the values.
func (n *Notice) With(values ...string) *Notice {
	n.Values = values
	return n
}

// Error gives the place, if there is one, and the text.
func (n *Notice) Error() string {
	switch {
	case n.Place == Place{}:
		return n.Text
	case n.Column == "":
		return fmt.Sprintf("%v: %s", n.Place, n.Text)
	}
	return fmt.Sprintf("%v, column %s: %s", n.Place, words.Quote(n.Column), n.Text)
}

// Unwrap returns the cause.
func (n *Notice) Unwrap() error { return n.cause }

// Of returns the outermost notice in an error's chain, or else an Unclassified one that wraps it.
// The text takes in whatever was put round it.
func Of(err error) *Notice {
	n, ok := errors.AsType[*Notice](err)
	switch {
	case !ok:
		return &Notice{Code: Unclassified, Text: err.Error(), cause: err}
	case error(n) == err: //nolint:errorlint // the question is whether anything wraps it
		return n
	}
	whole := *n
	whole.Text, whole.cause = strings.Replace(err.Error(), n.Error(), n.Text, 1), err
	return &whole
}

// Place is a line of a file, or a row of a table that has no lines, counted from 1.
type Place struct {
	File string `json:"file"`
	Line int64  `json:"line"`
	// Split, unless it is 0, says that Line counts from the start of that split of the
	// table, whose own place is not known yet. table.SettlePlaces clears it.
	Split int `json:"split,omitempty"`
	// IsRow says that Line counts rows.
	IsRow bool `json:"is_row,omitempty"`
}

func (p Place) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.IsRow:
		return fmt.Sprintf("%s, row %d", p.File, p.Line)
	case p.Split > 0:
		return fmt.Sprintf("%s, line %d of split %d", p.File, p.Line, p.Split)
	}
	return fmt.Sprintf("%s, line %d", p.File, p.Line)
}
