// Package words formats counts, lists and users' text for messages.
package words

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var english = message.NewPrinter(language.English)

// Number writes a count with thousands separators, and decimals only if it has any.
func Number[T int | int64 | float64](n T) string {
	if v := float64(n); v != math.Trunc(v) {
		return english.Sprintf("%.2f", v)
	}
	return english.Sprintf("%.0f", float64(n))
}

// Count writes a number and a noun, which takes an s unless there is one.
func Count[T int | int64 | float64](n T, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "s"):
		return Number(n) + " " + noun + "es"
	}
	return Number(n) + " " + noun + "s"
}

// List joins items with commas. After ten it counts the rest.
func List(items []string) string {
	const most = 10
	if len(items) > most {
		return fmt.Sprintf("%s and %s more", strings.Join(items[:most], ", "), Number(len(items)-most))
	}
	return strings.Join(items, ", ")
}

// Quote writes a user's text in quotes, cut short if it is long.
func Quote(text string) string {
	const most = 60
	if runes := []rune(text[:min(len(text), 4*most+4)]); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return strconv.Quote(text)
}

// QuoteAll is the List of the quoted items.
func QuoteAll(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = Quote(item)
	}
	return List(quoted)
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Shell writes text as one word of a POSIX shell.
func Shell(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// OneLine replaces control characters, so that text cannot start a new line or steer a terminal.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
