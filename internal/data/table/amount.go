package table

// This file reads numbers that were formatted for people: $1,200.50, 8.90%, (1.200) and 1 200-.

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// currencyNames are those that no word or code is likely to spell, unlike ISO 4217's ALL and TOP.
var currencyNames = strings.Fields("USD EUR GBP CHF JPY CNY INR CAD AUD NZD SEK NOK DKK PLN CZK BRL MXN ZAR kr kr. zł Kč")

func isUnit(unit string) bool {
	symbol, size := utf8.DecodeLastRuneInString(unit)
	country := unit[:len(unit)-size] // as in US$ and R$
	return unit == "" || unit == "%" || slices.Contains(currencyNames, unit) ||
		unicode.Is(unicode.Sc, symbol) && len(country) <= 2 && !strings.ContainsFunc(country, func(r rune) bool { return r < 'A' || r > 'Z' })
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

// amount is a formatted number, taken apart.
type amount struct {
	digits   string // with any marks between them
	unit     string // a currency, or %
	negative bool
}

// splitAmount reports false if anything but a sign and a unit stands round the digits.
func splitAmount(text string) (a amount, ok bool) {
	const longest = 64
	if len(text) > longest {
		return a, false
	}
	text = width.Fold.String(text)
	start, end := strings.IndexFunc(text, isDigit), strings.LastIndexFunc(text, isDigit)+1
	if start < 0 {
		start = len(text)
		end = start
	} else if start > 0 && (text[start-1] == '.' || text[start-1] == ',') && !strings.HasSuffix(text[:start], "kr.") {
		start--
	}
	signs, unit := make([]byte, 0, longest), make([]byte, 0, longest)
	for side, affix := range [...]string{text[:start], text[end:]} {
		for _, r := range affix {
			switch {
			case r == '−' || r == '–':
				signs = append(signs, '-')
			case strings.ContainsRune("()+-", r):
				signs = append(signs, byte(r))
			case !unicode.IsSpace(r):
				unit = utf8.AppendRune(unit, r)
			}
		}
		if side == 0 {
			signs = append(signs, '#')
		}
	}
	a = amount{digits: text[start:end], unit: string(unit)}
	switch string(signs) {
	case "#", "+#":
	case "-#", "#-", "(#)":
		a.negative = true
	default:
		return a, false
	}
	if a.digits == "" { // a spreadsheet's accounting format writes zero as "$ -"
		return amount{digits: "0", unit: a.unit}, string(signs) == "-#" && a.unit != "" && a.unit != "%" && isUnit(a.unit)
	}
	return a, isUnit(a.unit)
}

// value reads the digits. Any other mark must stand between thousands, or between India's lakhs and crores.
func (a amount) value(decimal byte) (float64, bool) {
	whole, fraction, _ := strings.Cut(a.digits, string(decimal))
	plain := make([]byte, 0, 64)
	if a.negative {
		plain = append(plain, '-')
	}
	if at := strings.IndexFunc(whole, func(r rune) bool { return !isDigit(r) }); at >= 0 {
		mark, _ := utf8.DecodeRuneInString(whole[at:])
		if !strings.ContainsRune(",.'’", mark) && !unicode.Is(unicode.Zs, mark) || at < 1 || at > 3 || whole[0] == '0' {
			return 0, false
		}
		plain = append(plain, whole[:at]...)
		for more, rest := true, whole[at+utf8.RuneLen(mark):]; more; {
			var group string
			group, rest, more = strings.Cut(rest, string(mark))
			if len(group) != 3 && (len(group) != 2 || !more || mark != ',') || strings.ContainsFunc(group, func(r rune) bool { return !isDigit(r) }) {
				return 0, false
			}
			plain = append(plain, group...)
		}
	} else {
		plain = append(plain, whole...)
	}
	return parsePlain(append(append(plain, '.'), fraction...), '.')
}

// unsettledMark stands for the decimal mark of a file that has not shown which it uses. No text holds that byte.
const unsettledMark = 0xff

// parseAmount, while the mark is unsettled, reads only what can mean one thing.
func parseAmount(text string, decimal byte) (float64, bool) {
	a, ok := splitAmount(text)
	if !ok {
		return 0, false
	}
	if decimal != unsettledMark {
		return a.value(decimal)
	}
	withPoint, pointReads := a.value('.')
	withComma, commaReads := a.value(',')
	if !pointReads {
		return withComma, commaReads
	}
	return withPoint, !commaReads || withComma == withPoint
}

// CouldBeThousands reports whether a number such as 1.765 has one value with a decimal point, and another with a comma.
func CouldBeThousands(text string) bool {
	withPoint, pointReads := parseAmount(text, '.')
	withComma, commaReads := parseAmount(text, ',')
	return pointReads && commaReads && withPoint != withComma
}
