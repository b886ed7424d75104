package table

// This file gathers what a column's cells say of its type, and settles the type.

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/data/calendar"
)

// Clues describes some cells of a column. Its size does not grow with their number.
type Clues struct {
	// Numbers counts the cells that only look like one too. Errors are missing under any Type, and Blanks under most.
	Numbers int64 `json:"numbers,omitempty"`
	Dates   int64 `json:"dates,omitempty"`
	Times   int64 `json:"times,omitempty"`
	Words   int64 `json:"words,omitempty"`
	Blanks  int64 `json:"blanks,omitempty"`
	Errors  int64 `json:"errors,omitempty"`
	// Flags lists the spellings of false and true as they first appear. NotFlags says that there are other cells.
	Flags    []string `json:"flags,omitempty"`
	NotFlags bool     `json:"not_flags,omitempty"`
	// Signs holds the first cell that shows each sign, and Units the first with each currency, or with %.
	Signs map[Sign]string   `json:"signs,omitempty"`
	Units map[string]string `json:"units,omitempty"`
	// Orders says how the dates read in each of calendar.Orders.
	Orders [len(calendar.Orders)]Reading `json:"orders,omitzero"`
}

// Sign is something about a cell that bears on how its column is read.
type Sign string

// The signs.
const (
	Padded     Sign = "padded"      // 007
	Long       Sign = "long"        // 100000000000000101
	Fraction   Sign = "fraction"    // 0.089, in a block that has units too
	Grouped    Sign = "grouped"     // 12.500
	Decimal    Sign = "decimal"     // 12.5
	Hundreds   Sign = "hundreds"    // 900
	Bracketed  Sign = "bracketed"   // (1,200)
	Dash       Sign = "dash"        // -
	Blank      Sign = "blank"       // None
	OpenDate   Sign = "open-date"   // 1/2/2024
	ShortYear  Sign = "short-year"  // 31-Jan-24
	Shifted    Sign = "shifted"     // 2024-01-31 08:00+02:00
	NeverValue Sign = "never-value" // #DIV/0!
)

// Reading is a column's dates in one order.
type Reading struct {
	// Impossible counts the cells that are no dates in it.
	Impossible int64 `json:"impossible,omitempty"`
	// Days holds the first and the last of the others.
	Days []float64 `json:"days,omitempty"`
}

func (r *Reading) see(days float64) {
	if r.Days == nil {
		r.Days = []float64{days, days}
	}
	r.Days[0], r.Days[1] = min(r.Days[0], days), max(r.Days[1], days)
}

// Counts returns how many rows have each code.
func (c *Column) Counts() []int64 {
	counts := make([]int64, len(c.Texts))
	for _, code := range c.Codes {
		counts[code]++
	}
	return counts
}

// Clues describes a column as it was parsed.
func (c *Column) Clues() (clues Clues) {
	if c.Codes == nil {
		clues.Numbers = int64(len(c.Numbers) - c.Missing)
		if clues.NotFlags = slices.ContainsFunc(c.Numbers, func(v float64) bool { return v*(v-1) > 0 || v*(v-1) < 0 }); !clues.NotFlags && clues.Numbers > 0 {
			clues.Flags = []string{"0", "1"}
		}
		return clues
	}
	clues.Signs, clues.Units = map[Sign]string{}, map[string]string{}
	for code, count := range c.Counts() {
		if code > 0 && count > 0 {
			clues.see(c.Texts[code], count)
		}
	}
	return clues
}

func (c *Clues) note(sign Sign, shown bool, cell Text) {
	if shown && c.Signs[sign] == "" {
		c.Signs[sign] = cell.Text
	}
}

func (c *Clues) see(cell Text, count int64) {
	switch {
	case cell.IsNumber:
		c.Numbers += count
		c.seeNumber(cell)
	case isError(cell.Text):
		c.Errors += count
		c.note(NeverValue, true, cell)
		return
	case isBlank(cell.Text):
		if c.Blanks += count; strings.EqualFold(cell.Text, "none") { // as likely a label as a mark
			c.Words += count
		}
		c.note(Blank, true, cell)
		c.note(Dash, cell.Text == "-", cell)
		return
	case c.seeDate(cell, count):
	case LooksNumeric(cell.Text):
		c.Numbers += count
	default:
		c.Words += count
	}
	if c.NotFlags {
		return
	}
	if line, truth := flagOf(cell); line == 0 {
		c.addFlag(flagPairs[0][truth])
	} else if c.NotFlags = line < 0; !c.NotFlags {
		c.addFlag(cell.Text)
	}
}

func (c *Clues) addFlag(spelling string) {
	if !slices.Contains(c.Flags, spelling) {
		c.Flags = append(c.Flags, spelling)
	}
}

func (c *Clues) seeNumber(cell Text) {
	c.note(Bracketed, strings.HasSuffix(cell.Text, ")"), cell)
	var a amount
	if saysMore(cell.Text) {
		a, _ = splitAmount(cell.Text)
	}
	if a.unit != "" {
		c.Units[a.unit] = cmp.Or(c.Units[a.unit], cell.Text)
		return
	}
	if c.Signs[Decimal] == "" && strings.Contains(cell.Text, ".") {
		grouped := CouldBeThousands(cell.Text)
		c.note(Grouped, grouped, cell)
		c.note(Decimal, !grouped, cell)
	}
	c.note(Hundreds, len(cell.Text) == 3 && cell.Number >= 100, cell)
	c.note(Padded, IsPadded(cell.Text), cell)
	c.note(Long, IsLong(cell.Text), cell)
	c.note(Fraction, cell.Number != 0 && math.Abs(cell.Number) < 1, cell)
}

// seeDate reports whether a cell is a date or a time.
func (c *Clues) seeDate(cell Text, count int64) bool {
	spelling, ok := calendar.Parse(cell.Text)
	if !ok {
		if _, ok = calendar.ParseClock(cell.Text); ok {
			c.Times += count
		}
		return ok
	}
	c.Dates += count
	c.note(OpenDate, spelling.Open, cell)
	c.note(ShortYear, spelling.ShortYear, cell)
	c.note(Shifted, spelling.Shifted, cell)
	for i, order := range calendar.Orders {
		if date, exists := spelling.In(order); exists {
			c.Orders[i].see(date.Days())
		} else {
			c.Orders[i].Impossible += count
		}
	}
	return true
}

// Merge adds the clues of the rows that follow.
func (c *Clues) Merge(next Clues) {
	c.Numbers, c.Dates, c.Times, c.Words, c.Blanks = c.Numbers+next.Numbers, c.Dates+next.Dates, c.Times+next.Times, c.Words+next.Words, c.Blanks+next.Blanks
	c.Errors, c.NotFlags = c.Errors+next.Errors, c.NotFlags || next.NotFlags
	for _, spelling := range next.Flags {
		c.addFlag(spelling)
	}
	c.Signs, c.Units = keepFirst(c.Signs, next.Signs), keepFirst(c.Units, next.Units)
	for i, reading := range next.Orders {
		c.Orders[i].Impossible += reading.Impossible
		for _, days := range reading.Days {
			c.Orders[i].see(days)
		}
	}
}

func keepFirst[K comparable](first, next map[K]string) map[K]string {
	if len(next) == 0 {
		return first
	}
	merged := maps.Clone(next)
	maps.Copy(merged, first)
	return merged
}

// TypeOfLevels is the type of a column that holds each of some texts once.
func TypeOfLevels(levels []string) Type {
	clues := Clues{Signs: map[Sign]string{}, Units: map[string]string{}}
	for _, level := range levels {
		clues.see(Cell(level), 1)
	}
	return clues.Type("", "")
}

// IsEmpty reports whether no cell holds a value.
func (c *Clues) IsEmpty() bool { return c.Numbers+c.Dates+c.Times+c.Words == 0 }

// Type goes by what most of the cells are, so one wrong cell is reported and does not change the column.
// Declared is what the file says of the column, and order what the user says of its dates; both can be empty.
func (c *Clues) Type(declared Kind, order calendar.Order) Type {
	flags, others := c.flags(), c.Dates+c.Times+c.Words
	switch {
	case flags[0] != "" && flags[0] != "0":
		return Type{Kind: Flag, Flags: flags}
	case c.Dates > c.Numbers+c.Times+c.Words:
		spelling, _ := calendar.Parse(c.Signs[OpenDate])
		return Type{Kind: Date, Order: c.order(order), Form: spelling.Form}
	case c.Times > c.Numbers+c.Dates+c.Words:
		return Type{Kind: Time}
	case others > 0 && others >= c.Numbers:
		return Type{Kind: Label}
	case declared == Label, c.Signs[Padded] != "":
		return Type{Kind: Label, Digits: c.Words == 0 || c.Blanks == 0} // beside words, a blank is one more
	}
	t := Type{Kind: Number, Flags: flags}
	for unit := range c.Units {
		t.Unit = max(t.Unit, unit)
	}
	return t
}

// flags returns the first spellings of false and true, if the column has both and nothing else. Only those two words mix with 0 and 1.
func (c *Clues) flags() (flags [2]string) {
	if c.NotFlags {
		return flags
	}
	worded := slices.DeleteFunc(slices.Clone(c.Flags), func(spelling string) bool { return slices.Contains(flagPairs[0], spelling) })
	if len(worded) == 0 {
		return [2]string(flagPairs[0])
	}
	first, _ := flagOf(Text{Text: worded[0]})
	for _, spelling := range worded {
		line, truth := flagOf(Text{Text: spelling})
		if line != first || len(worded) < len(c.Flags) && !slices.Contains(flagPairs[1][:2], strings.ToLower(spelling)) {
			return [2]string{}
		}
		flags[truth] = cmp.Or(flags[truth], spelling)
	}
	if flags[0] == "" || flags[1] == "" {
		return [2]string{}
	}
	return flags
}

// order is the one in which the most cells are dates. A year of two digits seldom comes first, so that
// reading competes only where it spans the shorter time.
func (c *Clues) order(given calendar.Order) calendar.Order {
	if c.Signs[OpenDate] == "" {
		return ""
	}
	if given != "" {
		return given
	}
	day, month, year := c.Orders[0], c.Orders[1], c.Orders[2]
	best, order := day, calendar.DayFirst
	if month.Impossible < day.Impossible {
		best, order = month, calendar.MonthFirst
	}
	switch {
	case year.Impossible < best.Impossible:
		return calendar.YearFirst
	case day.Impossible == month.Impossible, year.Impossible == best.Impossible && year.Days[1]-year.Days[0] < best.Days[1]-best.Days[0]:
		return Unsettled
	}
	return order
}

// Alters reports whether a type reads any of the cells as other than they were parsed.
func (c *Clues) Alters(t Type) bool {
	return c.Blanks > 0 && t.hasBlanks() || t.Kind == Date && c.Dates > 0 ||
		t.Flags[0] != "" && slices.ContainsFunc(c.Flags, func(spelling string) bool { return !slices.Contains(t.Flags[:], spelling) })
}

// Missing counts the cells that only a type takes for missing.
func (c *Clues) Missing(t Type) int64 {
	if t.hasBlanks() {
		return c.Errors + c.Blanks
	}
	return c.Errors
}

// Span returns the first and the last date of a column whose order is settled.
func (c *Clues) Span(t Type) (ends []string) {
	for _, days := range c.Orders[max(slices.Index(calendar.Orders[:], t.Order), 0)].Days {
		ends = append(ends, calendar.AfterDays(days).String())
	}
	return ends
}
