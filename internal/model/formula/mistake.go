package formula

// This file shows a mistake at its place in the text.

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
)

// SyntaxError is a mistake at one place in a formula or a condition.
type SyntaxError struct {
	Problem *notice.Notice
	In      string // what the text is; empty for the formula
	Source  string // empty until the error has been through Locate
	At      int    // in bytes
	// OfTable says that the text is sound, but does not suit this table.
	OfTable bool
}

func (e *SyntaxError) Error() string { return e.Show(e.Problem.Text) }

// Unwrap returns the problem, and so gives the error its code.
func (e *SyntaxError) Unwrap() error { return e.Problem }

// Show puts a wording of the problem above the text, with a caret at the place.
func (e *SyntaxError) Show(problem string) string {
	const context = 60
	text := fmt.Sprintf("in %s, %s", cmp.Or(e.In, "the formula"), words.OneLine(problem))
	if e.Source == "" {
		return text
	}
	before, after := []rune(e.Source[:e.At]), []rune(e.Source[e.At:])
	before, after = before[max(0, len(before)-context):], after[:min(len(after), context)]
	return fmt.Sprintf("%s\n  %s\n  %s^", text, words.OneLine(string(before)+string(after)), strings.Repeat(" ", len(before)))
}

// Mistake returns an error that points at e.
func (e *Expr) Mistake(format string, args ...any) error {
	return &SyntaxError{At: e.At, Problem: notice.New(BadFormula, format, args...)}
}

// Mismatch is Mistake, for a part that could be right for another table.
func (e *Expr) Mismatch(format string, args ...any) error {
	return &SyntaxError{At: e.At, Problem: notice.New(Unsuited, format, args...), OfTable: true}
}

// Locate gives a mistake the text that it is in, and says what that is. Other errors pass through.
func Locate(err error, in, source string) error {
	if mistake, ok := errors.AsType[*SyntaxError](err); ok && mistake.In == "" && mistake.At <= len(source) {
		mistake.In, mistake.Source = in, source
	}
	return err
}
