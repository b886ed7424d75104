package table

// This file splits a record into cells. A quote opens a cell only at its start;
// elsewhere it is an ordinary character, as in 5" nail.

import (
	"bytes"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
)

var (
	errAfterQuote = notice.New(AfterQuote, `text follows a closing quote; inside a quoted cell, write a quote twice ("")`)
	errOpenQuote  = notice.New(OpenQuote, "a quote opens here and never closes; close it or remove it")
)

// The values of Options.Quotes.
const (
	QuotesDouble    = "double"
	QuotesBackslash = "backslash"
	QuotesNone      = "none"
)

// spaces, as a separator, stands for any run of spaces.
const spaces = ' '

// syntax is what it takes to cut text into records and cells.
type syntax struct {
	separator, lineEnd byte
	backslash          bool // a quote inside quotes is \", and not ""
	unquoted           bool // a quote is never special
	boxed              bool // each record has a pipe at both ends, as in Markdown
}

func (s syntax) withQuotes(quotes string) syntax {
	s.backslash, s.unquoted = quotes == QuotesBackslash, quotes == QuotesNone
	return s
}

func skipSpaces(line []byte, at int) int {
	for at < len(line) && line[at] == ' ' {
		at++
	}
	return at
}

// closingQuote returns the index of the quote that ends a cell whose text starts at from, or -1.
func (s syntax) closingQuote(text []byte, from int) int {
	for s.backslash && from < len(text) && text[from] != '"' {
		if text[from] == '\\' {
			from++
		}
		from++
	}
	for from < len(text) {
		i := bytes.IndexByte(text[from:], '"')
		if i < 0 {
			break
		}
		if from += i + 1; s.backslash || from == len(text) || text[from] != '"' {
			return from - 1
		}
		from++
	}
	return -1
}

func (s syntax) unescape(cell []byte) []byte {
	switch {
	case s.backslash && bytes.IndexByte(cell, '\\') >= 0:
		plain := make([]byte, 0, len(cell))
		for i := 0; i < len(cell); i++ {
			if cell[i] == '\\' && i+1 < len(cell) && (cell[i+1] == '"' || cell[i+1] == '\\') {
				i++
			}
			plain = append(plain, cell[i])
		}
		return plain
	case bytes.IndexByte(cell, '"') >= 0:
		return bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
	}
	return cell
}

// nextCell returns the trimmed cell that starts at line[at], and where the one
// after it starts, which is past len(line) if there is none.
func (s syntax) nextCell(line []byte, at int) (cell []byte, next int, err error) {
	at = skipSpaces(line, at)
	if at == len(line) || line[at] != '"' || s.unquoted {
		end := at
		for end < len(line) && line[end] != s.separator {
			end++
		}
		return bytes.TrimSpace(line[at:end]), end + 1, nil
	}
	end := s.closingQuote(line, at+1)
	if end < 0 {
		return nil, 0, errOpenQuote
	}
	cell = s.unescape(line[at+1 : end])
	if end++; s.separator != spaces {
		end = skipSpaces(line, end)
	}
	if end < len(line) && line[end] != s.separator {
		return nil, 0, errAfterQuote
	}
	return bytes.TrimSpace(cell), end + 1, nil
}

// splitCells stops one cell past the limit on columns.
func (s syntax) splitCells(line []byte) (cells []string, err error) {
	for at := 0; at <= len(line) && len(cells) <= mostColumns; {
		var cell []byte
		if cell, at, err = s.nextCell(line, at); err != nil {
			return cells, err
		}
		cells = append(cells, string(cell))
	}
	return cells, nil
}

// recordEnd returns the index of the line end that closes the first record of text,
// passing over any inside quotes. It is -1 if text stops first; open then says
// whether it stopped inside quotes.
func (s syntax) recordEnd(text []byte) (end int, open bool) {
	for at := 0; ; {
		if end = bytes.IndexByte(text[at:], s.lineEnd); end >= 0 {
			end += at
		}
		limit := end
		if end < 0 {
			limit = len(text)
		}
		for at <= limit {
			quote := bytes.IndexByte(text[at:limit], '"')
			if quote < 0 || s.unquoted {
				return end, false
			}
			quote += at
			at = quote + 1
			before := quote
			for s.separator != spaces && before > 0 && text[before-1] == ' ' {
				before--
			}
			if before > 0 && text[before-1] != s.separator {
				continue
			}
			if at = s.closingQuote(text, at) + 1; at == 0 {
				return -1, true
			}
		}
	}
}

// trimRecord removes a carriage return, and spaces or a box's sides that would count as separators.
func (s syntax) trimRecord(line []byte) []byte {
	if s.separator == spaces {
		return bytes.TrimSpace(line)
	}
	if s.boxed {
		inside, _ := unbox(line)
		return inside
	}
	for len(line) > 0 && line[len(line)-1] == '\r' {
		line = line[:len(line)-1]
	}
	return line
}

// isBlank also accepts the rows of bare separators that spreadsheets write, and DOS's end-of-file mark.
func (s syntax) isBlank(line []byte) bool {
	for _, c := range line {
		if c != s.separator && c != ' ' && c != '\t' && c != '\r' && c != 0x1a {
			return false
		}
	}
	return true
}

// hidesRows reports whether a record of several lines would be as many whole rows if its quotes
// were ordinary characters, as they are in what Hive and most databases write with tabs or pipes.
func (s syntax) hidesRows(record []byte, width int) bool {
	if s.separator == ',' || s.separator == ';' || s.separator == spaces {
		return false
	}
	var numeric []bool // the columns that hold a number in every line
	for line := range bytes.SplitSeq(record, []byte{s.lineEnd}) {
		if bytes.Count(line, []byte{s.separator}) != width-1 {
			return false
		}
		first := numeric == nil
		if first {
			numeric = make([]bool, width)
		}
		for i, cell := range bytes.Split(line, []byte{s.separator}) {
			numeric[i] = (first || numeric[i]) && LooksNumeric(string(bytes.TrimSpace(cell)))
		}
	}
	return slices.Contains(numeric, true)
}
