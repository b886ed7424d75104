package table

// This file takes rows out of a block, for a pass that sees only some of the table.

// Select is Take for rows in rising order that have yet to be checked: each keeps its number and its place.
func (b *Block) Select(rows []int) *Block {
	if len(rows) == b.Rows {
		return b
	}
	selected, from := &Block{Rows: len(rows), Columns: make([]Column, len(b.Columns))}, 0
	for i, row := range rows {
		for from+1 < len(b.Runs) && b.Runs[from+1].Start <= row {
			from++
		}
		if run := b.Runs[from]; i == 0 || row != rows[i-1]+1 || row == run.Start {
			further := int64(row - run.Start)
			run.Start, run.Number, run.Line = i, run.Number+further, run.Line+further
			selected.Runs = append(selected.Runs, run)
		}
	}
	for i, c := range b.Columns {
		if c.Codes == nil && c.Missing == 0 {
			selected.Columns[i].Numbers = Pick(c.Numbers, rows)
		} else {
			selected.Columns[i] = c.take(rows)
		}
	}
	return selected
}
