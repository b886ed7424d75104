package table

// This file decides what is a number, and reads it.

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/calendar"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// parseNumber reads a finite number, plain or formatted.
func parseNumber(cell []byte, decimal byte) (float64, bool) {
	if value, ok := parsePlain(cell, decimal); ok {
		return value, true
	}
	if len(cell) > 2 && isLetter(cell[0]) && isLetter(cell[len(cell)-1]) { // most words are spared a closer look
		return 0, false
	}
	return parseAmount(string(cell), decimal)
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 }

// parsePlain reads a finite decimal number, with or without an exponent.
func parsePlain(cell []byte, decimal byte) (float64, bool) {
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

// ParseNumber reads a plain, finite number with a decimal point.
func ParseNumber(text string) (float64, bool) { return parsePlain([]byte(text), '.') }

// Cell reads text that comes from no file, as one with decimal points would be read.
func Cell(text string) Text {
	if number, ok := parseNumber([]byte(text), '.'); ok {
		return Text{Text: text, IsNumber: true, Number: number}
	}
	return Text{Text: text}
}

// NumberCell gives a number its one spelling.
func NumberCell(v float64) Text { return Text{Text: FormatNumber(v), IsNumber: true, Number: v} }

// ByValue gives a number its one spelling, unless it has more digits than its value keeps.
func (t Text) ByValue() string {
	if t.IsNumber && math.Abs(t.Number) < 1e15 {
		return FormatNumber(t.Number)
	}
	return t.Text
}

// NotNumber says why a cell cannot be read as one.
func NotNumber(cell string) *notice.Notice {
	kind, problem := "word", "is not a number; correct the cell"
	_, isDate := calendar.Parse(cell)
	switch {
	case CouldBeThousands(cell):
		kind, problem = "thousands", "could be a decimal or thousands, and the file does not settle which"
	case isDate:
		kind, problem = "date", "is a date, and the column is read as numbers"
	case !LooksNumeric(cell):
	case strings.Contains(strings.ToLower(cell), "inf"):
		kind, problem = "infinite", "is not a finite number; correct the cell"
	default:
		kind, problem = "formatted", "is not a number as the file writes them; correct the cell"
	}
	return notice.New(NotANumber, "%s %s", words.Quote(cell), problem).With(cell, kind)
}

// IsPadded reports whether a number has a leading zero, as codes do.
func IsPadded[S string | []byte](cell S) bool {
	return len(cell) > 1 && cell[0] == '0' && cell[1]-'0' < 10
}

// IsLong reports whether a whole number has more digits than a float64 keeps apart.
func IsLong[S string | []byte](cell S) bool {
	const exactDigits = 15
	if len(cell) > 0 && cell[0] == '-' {
		cell = cell[1:]
	}
	digits := 0
	for digits < len(cell) && cell[digits]-'0' < 10 {
		digits++
	}
	return digits > exactDigits && digits == len(cell)
}

// saysMore reports whether a number's spelling holds more than its value does: a leading zero, further digits or a unit.
func saysMore[S string | []byte](cell S) bool {
	for i := range len(cell) {
		if c := cell[i]; c-'0' >= 10 && strings.IndexByte(".,-+eE' ()", c) < 0 {
			return true
		}
	}
	return IsPadded(cell) || IsLong(cell)
}

// FormatNumber gives a number's one spelling as a level or an outcome.
func FormatNumber(v float64) string {
	if size := math.Abs(v); size >= 1e21 || size > 0 && size < 1e-6 {
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	return strconv.FormatFloat(v+0, 'f', -1, 64) // adding 0 turns −0 into 0
}

var formattedNumber = regexp.MustCompile(
	`^[-+−('\s]*(?:\p{Sc}[-−(\pZ]*)?(?:(?:\d{1,3}(?:[,.'’\pZ]\d{2,3})+(?:[.,]\d*)?|\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?|(?i:inf|infinity))[\pZ]*[%\p{Sc}]?[-)]?$`)

// LooksNumeric reports whether a person would call the text a number, even if it cannot be read
// as one, as with "1,20,0" or "Inf". Such cells are refused, and never taken for levels.
func LooksNumeric(text string) bool {
	if text == "" || isLetter(text[0]) && text[0]|0x20 != 'i' {
		return false
	}
	return formattedNumber.MatchString(width.Fold.String(text))
}

// SafeCell puts an apostrophe before text that a spreadsheet would run as a formula.
func SafeCell(text string) string {
	if _, isNumber := ParseNumber(text); text != "" && strings.ContainsAny(text[:1], "=+-@\t\r") && !isNumber {
		return "'" + text
	}
	return text
}
