package vec

// This file reads decimal numbers from text.

import "math"

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

// ShortNumber reads a decimal at line[at:] whose digits make an integer below 2⁵³, and returns
// where it ends. That integer and its power of ten are both exact, so their quotient is
// correctly rounded (Clinger 1990): the same value that strconv gives.
func ShortNumber(line []byte, at int, decimal byte) (value float64, end int, ok bool) {
	var sign, digits uint64
	if at < len(line) { // without a branch, as signs cannot be predicted
		sign = (uint64(line[at]^'-') - 1) >> 63
	}
	at += int(sign)
	end = at
	for ; end < len(line) && line[end]-'0' < 10; end++ {
		digits = 10*digits + uint64(line[end]-'0')
	}
	count, decimals := end-at, 0
	if end < len(line) && line[end] == decimal {
		for end++; end < len(line) && line[end]-'0' < 10; end++ {
			digits = 10*digits + uint64(line[end]-'0')
		}
		decimals = end - at - count - 1
	}
	if count += decimals; count == 0 || count >= len(powersOfTen) || digits >= 1<<53 { // 20 digits can overflow
		return 0, end, false
	}
	return math.Float64frombits(math.Float64bits(float64(int64(digits))/powersOfTen[decimals]) | sign<<63), end, true
}

// SpareBytes is the capacity that a line needs beyond its length, for ShortCells to use the vector path.
const SpareBytes = 80

// ShortCells reads the cells from line[at:] into the given row of one column after another, until a
// cell is not a ShortNumber or a column lacks the row. It also stops at a cell whose spelling may matter:
// one with a leading zero, as in 007, or with 16 digits and no mark. It returns how many it read, and where the next
// starts, which is past the line's end after its last. The separator must be no part of a number.
func ShortCells(columns [][]float64, row int, line []byte, at int, separator, decimal byte) (cells, next int) {
	if cap(line)-len(line) >= SpareBytes {
		if len(columns) >= 4 && columns[3] != nil {
			cells, at = Active.tinyCells(columns, row, line, at, separator, decimal)
		}
		more, next := Active.shortCells(columns[cells:], row, line, at, separator, decimal)
		if cells, at = cells+more, next; cells == len(columns) {
			return cells, at
		}
	}
	more, next := shortCells(columns[cells:], row, line, at, separator, decimal) // the kernel stops at a cell of 16 bytes
	return cells + more, next
}

func shortCells(columns [][]float64, row int, line []byte, at int, separator, decimal byte) (cells, next int) {
	for ; cells < len(columns) && row < len(columns[cells]); cells++ {
		value, end, ok := ShortNumber(line, at, decimal)
		if !ok || end < len(line) && line[end] != separator || end-at > 1 && line[at] == '0' && line[at+1] != decimal || math.Abs(value) >= 1e15 {
			break
		}
		columns[cells][row], at = value, end+1
	}
	return cells, at
}
