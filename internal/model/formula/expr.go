// Package formula reads R's model formulas. It knows their syntax and their
// algebra of terms, and of a table only its header.
package formula

// This file defines expressions and writes them as text.

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Kind says which fields of an Expr are set.
type Kind int

// The kinds of expression.
const (
	Column   Kind = iota // Name
	Number               // Value, and Name if it is TRUE, FALSE, Inf, or has more digits than Value keeps
	Call                 // Name and Args
	Operator             // Name, and one or two Args
	Group                // one of Args, in parentheses
	Dot                  // all other columns
	Text                 // Name, which stood in quotes
)

// Expr is a node of a formula. In JSON it is its source text.
type Expr struct {
	Kind  Kind
	Name  string
	Value float64
	Args  []*Expr
	// Key is the name that an argument was given, as in df = 4.
	Key string
	// Doubled says that | was written ||.
	Doubled bool
	// At is where the expression starts in its source, in bytes.
	At int
}

var constants = map[string]float64{"TRUE": 1, "FALSE": 0, "Inf": math.Inf(1)}

// String returns source text that parses to the same expression.
func (e *Expr) String() string { return e.text(Quote) }

// Label returns the expression as it is named in results, without backticks.
func (e *Expr) Label() string { return e.text(func(name string) string { return name }) }

func (e *Expr) text(column func(string) string) string {
	args := make([]string, len(e.Args))
	for i, arg := range e.Args {
		if args[i] = arg.text(column); arg.Key != "" {
			args[i] = arg.Key + " = " + args[i]
		}
	}
	switch {
	case e.Kind == Column:
		return column(e.Name)
	case e.Kind == Number:
		return cmp.Or(e.Name, formatNumber(e.Value))
	case e.Kind == Text:
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(e.Name) + `"`
	case e.Kind == Dot:
		return "."
	case e.Kind == Call || e.Kind == Group:
		return e.Name + "(" + strings.Join(args, ", ") + ")"
	case len(args) == 1:
		return e.Name + args[0]
	case strings.Contains(":^/", e.Name): // R writes these with no spaces
		return args[0] + e.Name + args[1]
	}
	return args[0] + " " + e.Name + " " + args[1]
}

// MarshalText writes the source text.
func (e *Expr) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText parses source text.
func (e *Expr) UnmarshalText(text []byte) error {
	parsed, err := ParseExpr(string(text))
	if err == nil {
		*e = *parsed
	}
	return err
}

// Walk visits e and everything in it, and stops at an error.
func (e *Expr) Walk(visit func(*Expr) error) error {
	err := visit(e)
	for _, arg := range e.Args {
		if err == nil {
			err = arg.Walk(visit)
		}
	}
	return err
}

// Columns lists the columns that e reads, in order, with any repeats.
func (e *Expr) Columns() (names []string) {
	if e.Kind == Column {
		return []string{e.Name}
	}
	for _, arg := range e.Args {
		names = append(names, arg.Columns()...)
	}
	return names
}

// Is reports whether e is a call of the named function.
func (e *Expr) Is(function string) bool { return e.Kind == Call && e.Name == function }

func startsName(r rune) bool { return unicode.IsLetter(r) || r == '_' || r == '.' }

func continuesName(r rune) bool { return startsName(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// Quote puts a column's name in backticks if a formula needs them.
func Quote(name string) string {
	_, reserved := constants[name]
	plain := !reserved && name != "" && name[0] != '.' && startsName([]rune(name)[0]) &&
		!strings.ContainsFunc(name, func(r rune) bool { return !continuesName(r) })
	if plain {
		return name
	}
	return "`" + strings.NewReplacer(`\`, `\\`, "`", "\\`").Replace(name) + "`"
}

// formatNumber writes every digit that the value needs, and an exponent only at the extremes.
func formatNumber(v float64) string {
	if v >= 1e15 || v < 1e-4 {
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}
