package table

// This file splits a record into cells. A quote opens a cell only at its start;
// elsewhere it is an ordinary character, as in 5" nail.

import (
	"bytes"
	"errors"
)

var (
	errAfterQuote = errors.New(`text follows a closing quote; inside a quoted cell, write a quote twice ("")`)
	errOpenQuote  = errors.New("a quote opens here and never closes; close it or remove it")
)

// spaces, as a separator, stands for any run of spaces.
const spaces = ' '

func skipSpaces(line []byte, at int) int {
	for at < len(line) && line[at] == ' ' {
		at++
	}
	return at
}

// closingQuote returns the index of the quote that ends a cell whose text starts at from, or -1.
func closingQuote(text []byte, from int) int {
	for {
		i := bytes.IndexByte(text[from:], '"')
		if i < 0 {
			return -1
		}
		if from += i + 1; from == len(text) || text[from] != '"' {
			return from - 1
		}
		from++
	}
}

// nextCell returns the trimmed cell that starts at line[at], and where the one
// after it starts, which is past len(line) if there is none.
func nextCell(line []byte, at int, separator byte) (cell []byte, next int, err error) {
	at = skipSpaces(line, at)
	if at == len(line) || line[at] != '"' {
		end := at
		for end < len(line) && line[end] != separator {
			end++
		}
		return bytes.TrimSpace(line[at:end]), end + 1, nil
	}
	end := closingQuote(line, at+1)
	if end < 0 {
		return nil, 0, errOpenQuote
	}
	if cell = line[at+1 : end]; bytes.IndexByte(cell, '"') >= 0 {
		cell = bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
	}
	if end++; separator != spaces {
		end = skipSpaces(line, end)
	}
	if end < len(line) && line[end] != separator {
		return nil, 0, errAfterQuote
	}
	return bytes.TrimSpace(cell), end + 1, nil
}

func splitCells(line []byte, separator byte) (cells []string, err error) {
	for at := 0; at <= len(line); {
		var cell []byte
		if cell, at, err = nextCell(line, at, separator); err != nil {
			return cells, err
		}
		cells = append(cells, string(cell))
	}
	return cells, nil
}

// recordEnd returns the index of the line end that closes the first record of text,
// passing over any inside quotes. It is -1 if text stops first; open then says
// whether it stopped inside quotes.
func recordEnd(text []byte, separator, lineEnd byte) (end int, open bool) {
	for at := 0; ; {
		if end = bytes.IndexByte(text[at:], lineEnd); end >= 0 {
			end += at
		}
		limit := end
		if end < 0 {
			limit = len(text)
		}
		for at <= limit {
			quote := bytes.IndexByte(text[at:limit], '"')
			if quote < 0 {
				return end, false
			}
			quote += at
			at = quote + 1
			before := quote
			for separator != spaces && before > 0 && text[before-1] == ' ' {
				before--
			}
			if before > 0 && text[before-1] != separator {
				continue
			}
			if at = closingQuote(text, at) + 1; at == 0 {
				return -1, true
			}
		}
	}
}

// trimRecord removes a carriage return, and spaces that would count as separators.
func trimRecord(line []byte, separator byte) []byte {
	if separator == spaces {
		return bytes.TrimSpace(line)
	}
	for len(line) > 0 && line[len(line)-1] == '\r' {
		line = line[:len(line)-1]
	}
	return line
}

// isBlank also accepts the rows of bare separators that spreadsheets write, and DOS's end-of-file mark.
func isBlank(line []byte, separator byte) bool {
	for _, c := range line {
		if c != separator && c != ' ' && c != '\t' && c != '\r' && c != 0x1a {
			return false
		}
	}
	return true
}
