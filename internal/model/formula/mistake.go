package formula

// This file shows a mistake at its place in the text.

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/gevreg/gevreg/internal/base/words"
)

// SyntaxError is a mistake at one place in a formula or a condition.
type SyntaxError struct {
	In      string // the flag that gave the text; empty for the formula
	Source  string // empty until the error has been through Locate
	At      int    // in bytes
	Problem string
	// OfTable says that the text is sound, but does not suit this table.
	OfTable bool
}

func (e *SyntaxError) Error() string {
	const context = 60
	text := fmt.Sprintf("in %s, %s", cmp.Or(e.In, "the formula"), words.OneLine(e.Problem))
	if e.Source == "" {
		return text
	}
	before, after := []rune(e.Source[:e.At]), []rune(e.Source[e.At:])
	before, after = before[max(0, len(before)-context):], after[:min(len(after), context)]
	return fmt.Sprintf("%s\n  %s\n  %s^", text, words.OneLine(string(before)+string(after)), strings.Repeat(" ", len(before)))
}

// Mistake returns an error that points at e.
func (e *Expr) Mistake(format string, args ...any) error {
	return &SyntaxError{At: e.At, Problem: fmt.Sprintf(format, args...)}
}

// Mismatch is Mistake, for a part that could be right for another table.
func (e *Expr) Mismatch(format string, args ...any) error {
	return &SyntaxError{At: e.At, Problem: fmt.Sprintf(format, args...), OfTable: true}
}

// Locate gives a mistake the text that it is in, and the flag that gave it. Other errors pass through.
func Locate(err error, flag, source string) error {
	if mistake, ok := errors.AsType[*SyntaxError](err); ok && mistake.In == "" && mistake.At <= len(source) {
		mistake.In, mistake.Source = flag, source
	}
	return err
}
