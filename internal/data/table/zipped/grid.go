package zipped

// This file lays a sheet's cells out as CSV, with a line for each row.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
)

const (
	// mostCells counts the empty ones too, in the rows and columns that are in use.
	mostCells  = 50_000_000
	mostFilled = 5_000_000
)

var (
	errManyCells  = notice.New(table.OverLimit, "the sheet passes the limit of 50,000,000 cells; delete any stray cells far from the table, or save it as CSV")
	errManyMerged = notice.New(table.OverLimit, "merged cells fill more than the limit of 5,000,000 cells; give each row its own values")
)

type cell struct {
	text     string
	row      int32
	column   int16
	isNumber bool
	// isFormula says that the text is a formula's saved value.
	isFormula bool
}

func inOrder(a, b cell) int {
	return cmp.Or(cmp.Compare(a.row, b.row), cmp.Compare(a.column, b.column))
}

// grid holds the cells that are not empty, in order.
type grid struct {
	cells []cell
	// asText is how many more of a column's numbers are stored as text than as numbers.
	asText [excelize.MaxColumns + 1]int
	// The rest is for the notes.
	hiddenRows, filledDown int
	unsaved                string // a cell of the last row whose formula has no value
	percents, plain        [excelize.MaxColumns + 1]int
}

func (w *workbook) readGrid(s sheet) (*grid, error) {
	g, lastHidden, lastRow := &grid{}, 0, 0
	var firstFormula, firstBlank stored
	workedOut := !w.stale
	merged, err := scan(s.xml, func(c stored) error {
		if c.isFormula {
			firstFormula, workedOut = cmp.Or(firstFormula, c), workedOut || c.value != "0" && c.value != ""
			if c.value == "" && c.kind != "str" {
				firstBlank = cmp.Or(firstBlank, c)
			}
		}
		text, err := w.text(c)
		if text == "" {
			return err
		}
		if lastRow = max(lastRow, c.row); c.isHidden && c.row != lastHidden {
			g.hiddenRows, lastHidden = g.hiddenRows+1, c.row
		}
		if c.isNumber() {
			g.asText[c.column]--
		} else if table.Cell(text).IsNumber {
			g.asText[c.column]++
		}
		if c.isNumber() && w.formatOf(c).percent {
			g.percents[c.column]++
		} else if c.isNumber() && text != "0" {
			g.plain[c.column]++
		}
		g.cells = append(g.cells, cell{text, int32(c.row), int16(c.column), c.isNumber(), c.isFormula})
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("the sheet %s: %w", words.Quote(s.name), err)
	}
	// A library that writes a formula leaves its value out, or writes 0 and asks for all to be worked out.
	if !workedOut {
		firstBlank = firstFormula
	}
	if firstBlank.row > 0 && firstBlank.row < lastRow {
		return nil, notice.New(table.UnsavedFormula, "the formula in cell %s of the sheet %s has no saved value; open the workbook in a spreadsheet program, recalculate it and save it", firstBlank.name(), words.Quote(s.name))
	}
	slices.SortStableFunc(g.cells, inOrder)
	if firstBlank.row > 0 { // closing totals, as a rule
		g.unsaved = firstBlank.name()
		g.cells = slices.DeleteFunc(g.cells, func(c cell) bool { return c.isFormula && !workedOut })
	}
	return g, g.fillDown(merged)
}

// fillDown repeats a merged cell in each row that it spans. It is not repeated sideways, so a title stays one cell.
func (g *grid) fillDown(merged []string) error {
	var added []cell
	for _, ref := range merged {
		from, to, _ := strings.Cut(ref, ":")
		column, top, _ := excelize.CellNameToCoordinates(from) // a bad range matches no cell
		_, bottom, _ := excelize.CellNameToCoordinates(to)
		i, found := slices.BinarySearchFunc(g.cells, cell{row: int32(top), column: int16(column)}, inOrder)
		if !found {
			continue
		}
		bottom = min(bottom, int(g.cells[len(g.cells)-1].row))
		if g.filledDown += max(bottom-top, 0); g.filledDown > mostFilled {
			return errManyMerged
		}
		for c := g.cells[i]; int(c.row) < bottom; added = append(added, c) {
			c.row++
		}
	}
	if added != nil {
		g.cells = append(added, g.cells...) // first, so that they hide what a merged cell covers
		slices.SortStableFunc(g.cells, inOrder)
	}
	g.cells = slices.CompactFunc(g.cells, func(a, b cell) bool { return inOrder(a, b) == 0 })
	return nil
}

// csv leaves out the columns that hold nothing, and writes numbers with the decimal mark that the texts have.
func (g *grid) csv(decimal string) ([]byte, error) {
	if len(g.cells) == 0 {
		return nil, nil
	}
	var position [excelize.MaxColumns + 1]int // from 1
	size, width, rows := 0, 0, int(g.cells[len(g.cells)-1].row)
	for _, c := range g.cells {
		position[c.column], size = 1, size+len(c.text)
	}
	for column, used := range position {
		width += used
		position[column] = width
	}
	switch {
	case rows*width > mostCells:
		return nil, errManyCells
	case size > mostHeld: // one text can fill many cells
		return nil, errHeld
	}
	out, rest := make([]byte, 0, size+rows*width), g.cells
	for row := 1; row <= rows; row++ {
		for at := 1; at <= width; at++ {
			if len(rest) > 0 && int(rest[0].row) == row && position[rest[0].column] == at {
				out, rest = rest[0].appendTo(out, decimal), rest[1:]
			}
			out = append(out, ',')
		}
		out[len(out)-1] = '\n'
	}
	return out, nil
}

// texts says, for each column of the CSV, whether the sheet stores its numbers as text.
func (g *grid) texts() (declared []bool) {
	var used [excelize.MaxColumns + 1]bool
	for _, c := range g.cells {
		used[c.column] = true
	}
	for column := range used {
		if used[column] {
			declared = append(declared, g.asText[column] > 0)
		}
	}
	return declared
}

func (c cell) appendTo(out []byte, decimal string) []byte {
	text := c.text
	if c.isNumber && decimal == "," {
		text = strings.Replace(text, ".", ",", 1)
	}
	if c.row > 1 && !strings.ContainsAny(text, `,"`) { // quotes in the first row keep it from passing for a format's mark
		return append(out, text...)
	}
	return append(append(append(out, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

func (g *grid) notes(file string) (notes []*notice.Notice) {
	if g.hiddenRows > 0 {
		notes = append(notes, notice.New(table.HiddenRows, "%s hides or filters out %s. Hidden rows are read like the others.", file, words.Count(g.hiddenRows, "row")))
	}
	if g.filledDown > 0 {
		notes = append(notes, notice.New(table.MergedCells, "A merged cell of %s is read in every row that it spans, which fills %s.", file, words.Count(g.filledDown, "cell")))
	}
	if g.unsaved != "" {
		notes = append(notes, notice.New(table.UnsavedFormula, "The formulas in the last row of %s, from %s, have no saved values, and are read as empty.", file, g.unsaved))
	}
	var mixed []string
	for column, percents := range g.percents {
		if percents > 0 && g.plain[column] > 0 {
			name, _ := excelize.ColumnNumberToName(column)
			mixed = append(mixed, name)
		}
	}
	if mixed != nil {
		notes = append(notes, notice.New(table.MixedPercents, "Only some numbers in column %s of %s are formatted as percentages, and those are read as shown: 8.9 for 8.9%%, where a plain 0.089 stays 0.089. Give the column one format.", words.List(mixed), file))
	}
	return notes
}
