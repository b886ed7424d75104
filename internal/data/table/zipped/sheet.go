package zipped

// This file reads a sheet's XML (ECMA-376, part 1, 18.3).

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"golang.org/x/net/html/charset"
)

// stored is a cell as the file has it. Rows and columns count from 1.
type stored struct {
	row, column int
	kind, value string
	style       int
	isFormula   bool
	isHidden    bool // its row is
}

func (c stored) name() string {
	name, _ := excelize.CoordinatesToCellName(c.column, c.row)
	return name
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// scan visits the cells in order, and returns the merged ranges. An error from visit ends it.
func scan(content []byte, visit func(stored) error) (merged []string, err error) {
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.CharsetReader = charset.NewReaderLabel
	var c stored
	var value []byte
	var depth int
	var inData, inValue, inReading bool // a reading spells out Japanese text, and is no part of it
	for {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) && depth == 0 {
			return merged, nil
		} else if err != nil {
			return nil, fmt.Errorf("after row %d: %w", c.row, err)
		}
		switch e := token.(type) {
		case xml.CharData:
			if inValue {
				value = append(value, e...)
			}
		case xml.StartElement:
			switch name := e.Name.Local; {
			case name == "sheetData":
				inData = true
			case name == "mergeCell":
				merged = append(merged, attribute(e, "ref"))
			case !inData:
			case name == "row":
				err = c.startRow(e)
			case name == "c":
				value, err = value[:0], c.start(e)
			case name == "f":
				c.isFormula = true
			case name == "rPh":
				inReading = true
			}
			depth, inValue = depth+1, inData && !inReading && (e.Name.Local == "v" || e.Name.Local == "t")
		case xml.EndElement:
			switch depth, inValue = depth-1, false; e.Name.Local {
			case "sheetData":
				inData = false
			case "rPh":
				inReading = false
			case "c":
				if c.value = string(value); inData && (c.value != "" || c.isFormula) {
					err = visit(c)
				}
			}
		}
		if err != nil {
			return nil, err
		}
	}
}

// startRow and start take the next place where a writer gives none.
func (c *stored) startRow(e xml.StartElement) (err error) {
	row, hidden := c.row+1, attribute(e, "hidden")
	if r := attribute(e, "r"); r != "" {
		row, err = strconv.Atoi(r)
	}
	if err != nil || row < 1 || row > excelize.TotalRows {
		return fmt.Errorf("the row after %d has no number that a sheet can have", c.row)
	}
	*c = stored{row: row, isHidden: hidden == "1" || hidden == "true"}
	return nil
}

func (c *stored) start(e xml.StartElement) (err error) {
	c.column, c.kind, c.isFormula = c.column+1, attribute(e, "t"), false
	c.style, _ = strconv.Atoi(attribute(e, "s")) // none is the first
	if r := attribute(e, "r"); r != "" {
		c.column, c.row, err = excelize.CellNameToCoordinates(r)
	}
	if err == nil && (c.row < 1 || c.column > excelize.MaxColumns) {
		err = errors.New("a cell lies outside the sheet")
	}
	return err
}

var errFilled = errors.New("the sheet holds a value")

// isEmpty is false for a damaged sheet, which may be the one that is meant.
func (w *workbook) isEmpty(s sheet) bool {
	_, err := scan(s.xml, func(c stored) error {
		if text, err := w.text(c); err == nil && text == "" && !c.isFormula {
			return nil
		}
		return errFilled
	})
	return err == nil
}

var (
	lineBreak = regexp.MustCompile(`\s*[\r\n]\s*`)
	escape    = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)
)

// oneLine keeps the lines of the CSV in step with the sheet's rows.
func oneLine(text string) string {
	if strings.ContainsAny(text, "\r\n") {
		text = lineBreak.ReplaceAllString(text, " ")
	}
	return strings.TrimSpace(text)
}

// unescaped reads _x000D_ and its like, which stand for the characters that XML cannot hold.
func unescaped(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escape.ReplaceAllStringFunc(text, func(code string) string {
		r, _ := strconv.ParseUint(code[2:6], 16, 16)
		return string(rune(r))
	})
}
