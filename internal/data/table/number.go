package table

// This file decides what is a number, and reads it.

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// parseNumber reads a finite decimal number, with or without an exponent.
func parseNumber(cell []byte, decimal byte) (float64, bool) {
	if value, end, ok := vec.ShortNumber(cell, 0, decimal); ok && end == len(cell) {
		return value, true
	}
	for _, c := range cell { // strconv would also take Inf, hexadecimal and underscores
		if c-'0' >= 10 && c != decimal && c != '-' && c != '+' && c != 'e' && c != 'E' {
			return 0, false
		}
	}
	if decimal != '.' {
		cell = bytes.Replace(cell, []byte{decimal}, []byte{'.'}, 1)
	}
	value, err := strconv.ParseFloat(string(cell), 64)
	return value, err == nil
}

// ParseNumber reads a finite number with a decimal point.
func ParseNumber(text string) (float64, bool) { return parseNumber([]byte(text), '.') }

// FormatNumber gives a number's one spelling as a level or an outcome.
func FormatNumber(v float64) string {
	if size := math.Abs(v); size >= 1e21 || size > 0 && size < 1e-6 {
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	return strconv.FormatFloat(v+0, 'f', -1, 64) // adding 0 turns −0 into 0
}

var formattedNumber = regexp.MustCompile(
	`^[-+−('\s]*(?:\p{Sc}[-−(\pZ]*)?(?:(?:\d{1,3}(?:[,.'’\pZ]\d{2,3})+(?:[.,]\d*)?|\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?|(?i:inf|infinity))[\pZ]*[%\p{Sc}]?[-)]?$`)

// LooksNumeric reports whether a person would call the text a number, as with
// "$1,200", "12%" or "Inf". Such cells are refused, and never taken for levels.
func LooksNumeric(text string) bool { return formattedNumber.MatchString(width.Fold.String(text)) }

// IsText applies the rule that a column is numeric if most of its cells look so.
func IsText(words, numbers int64) bool { return words > 0 && words >= numbers }

// SafeCell puts an apostrophe before text that a spreadsheet would run as a formula.
func SafeCell(text string) string {
	if _, isNumber := ParseNumber(text); text != "" && strings.ContainsAny(text[:1], "=+-@\t\r") && !isNumber {
		return "'" + text
	}
	return text
}
