package report

// This file lays text out in columns and lines.

import (
	"strings"

	"golang.org/x/text/width"

	"github.com/gevreg/gevreg/internal/base/words"
)

// columns counts the cells that text takes on a terminal.
func columns(text string) (n int) {
	for _, r := range text {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
		n++
	}
	return n
}

// Table aligns the first column to the left, and the rest to the right.
func Table(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for k, cell := range row {
			widths[k] = max(widths[k], columns(cell))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		for k, cell := range row {
			padding := strings.Repeat(" ", widths[k]-columns(cell))
			if k == 0 {
				out.WriteString(words.OneLine(cell) + padding)
			} else {
				out.WriteString("  " + padding + words.OneLine(cell))
			}
		}
		out.WriteByte('\n')
	}
	return out.String()
}

const lineWidth = 100

// wrap breaks text between words, and indents what follows the first line by the label's width.
func wrap(label, text string) string {
	lines, indent := []string{label}, strings.Repeat(" ", len(label))
	for i, word := range strings.Split(words.OneLine(text), " ") {
		switch last := &lines[len(lines)-1]; {
		case i == 0:
			*last += word
		case columns(*last)+1+columns(word) > lineWidth:
			lines = append(lines, indent+word)
		default:
			*last += " " + word
		}
	}
	return strings.Join(lines, "\n") + "\n"
}
