package table

// This file decides whether a file's numbers have decimal points or decimal commas.

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
)

// markClues is what a file's first rows show of its decimal mark. Each map is by the mark.
type markClues struct {
	// certain counts the cells that can be read with only that decimal mark, such as 1,5 and 1.234.567.
	certain map[byte]int
	// doubtful is the first cell such as 1,234.
	doubtful map[byte]string
	// besideWhole says that some column mixes such cells with small whole numbers, as thousands would.
	// hundreds counts the different ones of three digits, which are unlikely among decimals.
	besideWhole map[byte]bool
	hundreds    map[byte]int
}

func findMarkClues(records []sampled, columns int) markClues {
	clues := markClues{map[byte]int{}, map[byte]string{}, map[byte]bool{}, map[byte]int{}}
	for j := range columns {
		var mark byte
		whole, hundreds := false, map[string]bool{}
		for _, r := range records {
			if j >= len(r.cells) {
				continue
			}
			a, ok := splitAmount(r.cells[j])
			if !ok {
				continue
			}
			_, withPoint := a.value('.')
			_, withComma := a.value(',')
			switch at := strings.IndexAny(a.digits, ".,"); {
			case at >= 0 && withPoint && withComma:
				mark = a.digits[at]
				clues.doubtful[mark] = cmp.Or(clues.doubtful[mark], r.cells[j])
			case at >= 0 && withPoint:
				clues.certain['.']++
			case at >= 0 && withComma:
				clues.certain[',']++
			case withPoint && len(a.digits) <= 3 && a.digits != "0":
				if whole = true; len(a.digits) == 3 {
					hundreds[a.digits] = true
				}
			}
		}
		clues.besideWhole[mark], clues.hundreds[mark] = clues.besideWhole[mark] || whole, max(clues.hundreds[mark], len(hundreds))
	}
	return clues
}

// findDecimal goes by the cells that can be read in only one way. Failing those it follows the table's first file, and then the
// custom of its separator. Where the cells go against that custom the mark stays unsettled, so that those in doubt are refused if they are used.
func (d *dialect) findDecimal(records []sampled, options Options) {
	if options.Decimal != "" {
		d.decimal = options.Decimal[0]
		return
	}
	d.decimal = '.'
	if d.separator == ',' && !slices.ContainsFunc(records, func(r sampled) bool { return bytes.IndexByte(r.line, '"') >= 0 }) && showsPoint(records) {
		return
	}
	switch clues := findMarkClues(records, len(d.names)); {
	case clues.certain[','] > clues.certain['.']:
		d.decimal = ','
	case clues.certain['.'] > 0:
	case options.firstDecimal != 0 && d.separator != ',':
		d.decimal = options.firstDecimal
	case clues.hundreds['.'] > 1, d.separator != ',' && clues.hundreds['.'] > 0,
		d.separator == ';' && (clues.besideWhole['.'] || clues.besideWhole[','] || len(clues.doubtful) != 1),
		d.separator != ',' && d.separator != ';' && clues.doubtful[','] != "" && !clues.besideWhole[',']:
		d.decimal = unsettledMark
	case d.separator == ';':
		if clues.doubtful[','] != "" {
			d.decimal = ','
		}
		d.assume(notice.New(MaybeThousands, "%s in %s could be a decimal or thousands, and is read as a decimal.", words.Quote(clues.doubtful[d.decimal]), d.file))
		return
	case clues.doubtful[','] != "":
		d.assume(notice.New(MaybeThousands, "%s in %s could be a decimal or thousands, and is read as thousands.", words.Quote(clues.doubtful[',']), d.file))
	}
	if d.decimal == ',' {
		d.assume(notice.New(DecimalComma, "Commas in the numbers of %s are read as decimal marks.", d.file))
	}
}

// showsPoint spares the commonest kind of file a look at every cell.
func showsPoint(records []sampled) bool {
	return slices.ContainsFunc(records, func(r sampled) bool {
		return slices.ContainsFunc(r.cells, func(cell string) bool {
			_, isNumber := ParseNumber(cell)
			return isNumber && strings.Contains(cell, ".") && !CouldBeThousands(cell)
		})
	})
}

// settledMark is the decimal mark as Options gives it.
func (d *dialect) settledMark() string {
	if d.decimal == unsettledMark {
		return ""
	}
	return string(d.decimal)
}
