package table

// This file gives a column's cells the meaning of its type. The parser knows nothing of types, since they are
// settled only when the whole table has been seen, so blocks are kept as they were parsed, and typed on use.

import (
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/calendar"
)

// Kind is what a column holds.
type Kind string

// The kinds. A Date may have a time of day, and a Time has nothing else.
const (
	Number Kind = "number"
	Date   Kind = "date"
	Time   Kind = "time"
	Flag   Kind = "flag"
	Label  Kind = "label"
)

// The special ways in which a Number is stored. A Duration is read in days.
const (
	Single   Kind = "float32"
	Duration Kind = "duration"
)

// Type says how a column's cells are read. The zero value takes them as they are.
type Type struct {
	Kind Kind `json:"kind"`
	// Order is that of dates such as 1/2/2024, if the column has any.
	Order calendar.Order `json:"order,omitempty"`
	// Form is how those are written: the mark between their fields, and then the digits of their years.
	Form string `json:"form,omitempty"`
	// Unit is a Number's currency, or %, if its cells show one.
	Unit string `json:"unit,omitempty"`
	// Flags are the column's own spellings of false and true, which every other spelling takes. A Number has them if it is only ever 0 or 1.
	Flags [2]string `json:"flags,omitzero"`
	// Digits says that a Label's cells are numbers, as postcodes are.
	Digits bool `json:"digits,omitempty"`
	// ByValue says that a Label's cells are a frame's categories of numbers, so 9.0 is 9.
	ByValue bool `json:"by_value,omitempty"`
	// Stored is Single or Duration, if the fitted table said so. A Single that another table has widened is read as it was then.
	Stored Kind `json:"stored,omitempty"`
}

// Unsettled is the Order of a column whose every date could be read in two ways. Its cells stay as they are spelt.
const Unsettled calendar.Order = "unsettled"

// flagPairs lists false and true, in lower case. A column is a Flag only if it keeps to the pairs of one line.
var flagPairs = [][]string{
	{"0", "1"}, {"false", "true", "f", "t"}, {"no", "yes", "n", "y"},
	{"nein", "ja"}, {"falsch", "wahr"}, {"non", "oui"}, {"faux", "vrai"}, {"falso", "verdadero"},
}

// flagOf returns the line of flagPairs that a cell is in, or -1, and its truth as 0 or 1.
func flagOf(cell Text) (line, truth int) {
	switch {
	case cell.IsNumber && (cell.Number == 0 || cell.Number == 1):
		return 0, int(cell.Number)
	case cell.IsNumber || len(cell.Text) > len("verdadero"):
		return -1, 0
	}
	lower := strings.ToLower(cell.Text)
	for line, pairs := range flagPairs {
		if at := slices.Index(pairs, lower); at >= 0 {
			return line, at % 2
		}
	}
	return -1, 0
}

// Truth reads any usual spelling of false or true.
func Truth(cell Text) (truth, ok bool) {
	line, value := flagOf(cell)
	return value == 1, line >= 0
}

// IsSpelt reports whether the cells are labels that only their spelling tells apart.
func (t Type) IsSpelt() bool { return t.Kind == Label && !t.ByValue }

func (t Type) hasBlanks() bool { return t.Kind != Label || t.Digits }

// Read returns a cell as the type has it. A missing one is the zero Text, and one that does not suit the type is left alone.
func (t Type) Read(cell Text) Text {
	switch {
	case t.Kind == "":
	case !cell.IsNumber && (isError(cell.Text) || t.hasBlanks() && isBlank(cell.Text)):
		return Text{}
	case cell.IsNumber && t.Stored == Single && shortened(cell.Number) != cell.Number:
		return NumberCell(shortened(cell.Number))
	case cell.IsNumber && t.ByValue:
		cell.Text = cell.ByValue()
	case t.Kind == Date && t.Order != Unsettled && !cell.IsDate:
		if date, problem := t.Date(cell); problem == nil {
			return Text{Text: date.String(), Number: date.Days(), IsDate: true}
		}
	case t.Kind == Flag, t.Flags[0] != "" && !cell.IsNumber:
		if line, truth := flagOf(cell); line >= 0 {
			return Text{Text: t.Flags[truth], IsNumber: t.Kind == Number, Number: float64(truth)}
		}
	}
	return cell
}

// Apply is Read for a whole column, with which the result may share memory.
func (t Type) Apply(c Column) Column {
	if t.Kind == Flag || t.Kind == Date {
		c = *c.AsCodes()
	}
	if t.Stored == Single {
		c.Numbers = allShortened(c.Numbers)
	}
	own, blanked := false, false
	for code := 1; code < len(c.Texts); code++ {
		if read := t.Read(c.Texts[code]); read != c.Texts[code] {
			if !own {
				c.Texts, own = slices.Clone(c.Texts), true
			}
			c.Texts[code], blanked = read, blanked || read.Text == ""
		}
	}
	if !blanked {
		return c
	}
	kept, renumbered := c.Texts[:1], make([]uint16, len(c.Texts))
	for code, text := range c.Texts {
		if text.Text != "" {
			renumbered[code], kept = uint16(len(kept)), append(kept, text)
		}
	}
	typed := Column{Codes: make([]uint16, len(c.Codes)), Texts: kept}
	for row, code := range c.Codes {
		if typed.Codes[row] = renumbered[code]; typed.Codes[row] == 0 {
			typed.Missing++
		}
	}
	return typed
}

// Date reads a cell of any kind of column as a date, or says why it cannot.
func (t Type) Date(cell Text) (date calendar.Date, problem *notice.Notice) {
	spelling, ok := calendar.Parse(cell.Text)
	switch {
	case !ok && cell.IsNumber:
		return date, notice.New(NotADate, "%s is a number, and not a date; save the column as dates, such as 2024-01-31", cell.Text)
	case !ok:
		return date, notice.New(NotADate, "%s is not a date; write it as 2024-01-31", words.Quote(cell.Text)).With(cell.Text)
	case t.Order == "" || t.Order == Unsettled:
		if date, ok = spelling.Alone(); !ok || spelling.Open && t.Order == Unsettled {
			return date, notice.New(UnclearDate, "the date %s could start with the day or the month, or with the year, and the column does not settle which", words.Quote(cell.Text))
		}
	default:
		if date, ok = spelling.In(t.Order); !ok {
			return date, notice.New(OtherDateOrder, "%s is not a date as %s, which is how the column is read; give its dates one spelling", words.Quote(cell.Text), t.Order.Words())
		}
	}
	if date.DoubtfulCentury {
		return date, notice.New(NotADate, "%s could be in %d or in %d; save the column with years of four digits", words.Quote(cell.Text), date.Year()-100, date.Year())
	}
	return date, nil
}
