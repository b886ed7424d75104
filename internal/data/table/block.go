package table

// This file defines parsed rows, and where in the files they came from.

import (
	"cmp"
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/record"
)

// Block is some rows of a table, by column. It is shared, so it is never changed.
type Block struct {
	Rows    int      `json:"rows"`
	Columns []Column `json:"columns"` // in the order requested
	Runs    []Run    `json:"runs"`
	// Selected, in a block from Select, gives each row's place in the block that the Runs describe.
	Selected []int `json:"-"`
	// Done, unless it is nil, hands the numbers' memory back to the engine. Only round.Skim calls it.
	Done func() `json:"-"`
}

// Run says that from row Start of a block, rows follow one another in the table and in the file.
type Run struct {
	Start  int   `json:"start"`
	Number int64 `json:"number"` // in the table, from 0
	notice.Place
}

func (b *Block) run(row int) Run {
	row = b.inRuns(row)
	i, found := slices.BinarySearchFunc(b.Runs, row, func(r Run, row int) int { return cmp.Compare(r.Start, row) })
	if !found {
		i--
	}
	run := b.Runs[i]
	further := int64(row - run.Start)
	run.Start, run.Number, run.Line = row, run.Number+further, run.Line+further
	return run
}

// Number returns a row's number in the table, which is its identity.
func (b *Block) Number(row int) int64 {
	if len(b.Runs) == 1 {
		return b.Runs[0].Number + int64(b.inRuns(row))
	}
	return b.run(row).Number
}

// Place returns where a row starts.
func (b *Block) Place(row int) notice.Place { return b.run(row).Place }

// Take returns a block of the given rows, which have been checked already. Places
// would outweigh the cells, so it keeps only the first row's number and place.
func (b *Block) Take(rows []int) *Block {
	first := b.run(rows[0])
	first.Start = 0
	taken := &Block{Rows: len(rows), Runs: []Run{first}}
	for _, c := range b.Columns {
		taken.Columns = append(taken.Columns, c.take(rows))
	}
	return taken
}

// Column holds Numbers if every cell in the block is missing, or a number whose spelling does not matter, and
// otherwise Codes into Texts. Another block may hold the same column the other way.
type Column struct {
	Numbers record.Floats `json:"numbers,omitempty"` // NaN where missing
	Codes   []uint16      `json:"codes,omitempty"`   // 0 where missing
	Texts   []Text        `json:"texts,omitempty"`   // Texts[0] stands for missing
	Missing int           `json:"missing,omitempty"`
}

// Text is one distinct cell.
type Text struct {
	Text     string  `json:"text"`
	IsNumber bool    `json:"is_number,omitempty"`
	Number   float64 `json:"number,omitempty"`
	// IsDate, which only a Type sets, says that Text is a date's one spelling, and Number its days since 1970.
	IsDate bool `json:"-"`
}

// IsMissing reports whether a cell is empty or marked as missing.
func (c *Column) IsMissing(row int) bool {
	if c.Codes != nil {
		return c.Codes[row] == 0
	}
	return math.IsNaN(c.Numbers[row])
}

// AsNumbers returns the cells as numbers, or the first row that holds something else.
func (c *Column) AsNumbers() (numbers []float64, badRow int, ok bool) {
	if c.Codes == nil {
		return c.Numbers, 0, true
	}
	numbers = make([]float64, len(c.Codes))
	for i, code := range c.Codes {
		switch text := c.Texts[code]; {
		case code == 0:
			numbers[i] = math.NaN()
		case text.IsNumber:
			numbers[i] = text.Number
		default:
			return nil, i, false
		}
	}
	return numbers, 0, true
}

// Plainest returns the column in the form that parsing gives it when its text is not asked for.
func (c Column) Plainest() Column {
	if c.Codes == nil || slices.ContainsFunc(c.Texts[1:], func(t Text) bool { return !t.IsNumber || saysMore(t.Text) }) {
		return c
	}
	numbers, _, _ := c.AsNumbers()
	return Column{Numbers: numbers, Missing: c.Missing}
}

// As gives a kept column the form that parsing would for a request, so that no round depends on those before it.
func (c Column) As(r Request) Column {
	if r.AsText || r.Verbatim {
		return *c.AsCodes()
	}
	return c.Plainest()
}

// Bytes is about the memory that the column takes.
func (c *Column) Bytes() int64 {
	const textBytes = 40
	size := 8*len(c.Numbers) + 2*len(c.Codes)
	for _, t := range c.Texts {
		size += textBytes + len(t.Text)
	}
	return int64(size)
}

// AsCodes returns the column as Codes and Texts. Numbers get their shortest spelling.
func (c *Column) AsCodes() *Column {
	if c.Codes != nil {
		return c
	}
	coded := &Column{Codes: make([]uint16, len(c.Numbers)), Texts: []Text{{}}, Missing: c.Missing}
	seen := map[float64]uint16{}
	last, code := math.NaN(), uint16(0)
	for i, v := range c.Numbers {
		if math.IsNaN(v) {
			continue
		}
		if v != last {
			if last, code = v, seen[v]; code == 0 {
				code = uint16(len(coded.Texts))
				seen[v], coded.Texts = code, append(coded.Texts, NumberCell(v))
			}
		}
		coded.Codes[i] = code
	}
	return coded
}

func (c *Column) take(rows []int) (taken Column) {
	for i := 0; i < len(rows) && (c.Missing > 0 || c.Codes != nil); i++ {
		if c.IsMissing(rows[i]) {
			taken.Missing++
		}
	}
	if c.Codes == nil {
		taken.Numbers = Pick(c.Numbers, rows)
		return taken
	}
	taken.Codes, taken.Texts = Pick(c.Codes, rows), []Text{{}}
	renumbered := make([]uint16, len(c.Texts))
	for i, code := range taken.Codes {
		if code != 0 && renumbered[code] == 0 {
			renumbered[code], taken.Texts = uint16(len(taken.Texts)), append(taken.Texts, c.Texts[code])
		}
		taken.Codes[i] = renumbered[code]
	}
	return taken
}

// Pick returns the values at the given rows. Nil stays nil.
func Pick[T any](values []T, rows []int) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}
