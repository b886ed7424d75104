package table

// This file takes rows out of a block, for a pass that sees only some of the table.

// Select is Take for rows that have yet to be checked: each keeps its number and its place. The result
// is for this process alone, so Take from it what is to be sent on. It keeps the list of rows.
func (b *Block) Select(rows []int) *Block {
	if len(rows) == b.Rows {
		return b
	}
	selected := &Block{Rows: len(rows), Columns: make([]Column, len(b.Columns)), Runs: b.Runs, Selected: rows}
	if b.Selected != nil {
		selected.Selected = Pick(b.Selected, rows)
	}
	for i, c := range b.Columns {
		selected.Columns[i] = c.take(rows)
	}
	return selected
}

// inRuns returns where a row stands among those that the Runs describe.
func (b *Block) inRuns(row int) int {
	if b.Selected == nil {
		return row
	}
	return b.Selected[row]
}
