package table

// This file decides which cells are missing in each column.

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gevreg/gevreg/internal/base/notice"
)

// DefaultMissing lists how R, pandas, SQL, Hive, Excel and Weka write a missing value.
var DefaultMissing = []string{"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", `\N`, "?"}

// neverValues are the error cells of spreadsheets, in English, German, French and Spanish, and pandas' marks. They are missing in a column of any Type.
var neverValues = setOf(`#DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR! #NA #NV #N/D #WERT! #BEZUG! #ZAHL! #VALEUR! #NOM? #NOMBRE! #¡DIV/0! #¡VALOR! #¡REF! #¡NUM! <NA> NaT`)

// blanks could be labels, and so are missing only among numbers, dates, flags or codes. They are in lower case.
var blanks = setOf(`- -- --- – — . .. ... none nil na n/a n.a. n.a n/d nan -nan null (null) <null> [null] (blank) (empty) missing`)

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// isError also knows LibreOffice's codes, and what Excel shows in a column that is too narrow.
func isError(text string) bool {
	return neverValues[text] || strings.HasPrefix(text, "Err:5") || len(text) > 2 && strings.Trim(text, "#") == ""
}

func isBlank(text string) bool { return len(text) <= len("(blank)") && blanks[strings.ToLower(text)] }

// Extending returns a list of marks, after the usual ones if it holds only numbers: a code such as -999 does not make NA a value.
func Extending(usual, list []string) []string {
	if len(list) > 0 && len(newMarks(list).sentinels) == len(list) {
		return slices.Concat(usual, list)
	}
	return slices.Clone(list)
}

// AddMissing takes one value of --na: MARKS, or COLUMN=MARKS, with commas between the marks.
// A name that holds "=" goes in backticks.
func (o *Options) AddMissing(value string) {
	column, list, named := strings.Cut(value, "=")
	if name, rest, quoted := strings.Cut(value, "`="); quoted && strings.HasPrefix(name, "`") {
		column, list = name[1:], rest
	}
	if !named {
		list = value
	}
	marks := strings.Split(list, ",")
	for i, mark := range marks {
		marks[i] = strings.TrimSpace(mark)
	}
	if !named {
		o.Missing = append(o.Missing, marks...)
		return
	}
	if o.MissingIn == nil {
		o.MissingIn = map[string][]string{}
	}
	column = strings.TrimSpace(column)
	o.MissingIn[column] = slices.DeleteFunc(append(marks, o.MissingIn[column]...), func(mark string) bool { return mark == "" })
}

// MissingLike takes the marks of a saved fit, wherever o has none. The table need not have the fit's columns.
func (o *Options) MissingLike(saved Options) {
	if o.Missing == nil {
		o.Missing = saved.Missing
	}
	o.savedMissingIn = saved.MissingIn
}

// matchMissing fills in the default, keys MissingIn by the table's own names, and adds the saved lists that apply.
func (o *Options) matchMissing(columns []string) error {
	if o.Missing == nil {
		o.Missing = DefaultMissing
	}
	matched := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(o.MissingIn)) {
		marks := o.MissingIn[name]
		i, err := Find(columns, name)
		if err != nil {
			return notice.New(NoMarkedColumn, "marks of missing cells name a column, but %w", err).With(append([]string{name}, marks...)...)
		}
		matched[columns[i]] = append(matched[columns[i]], marks...)
	}
	saved := map[string][]string{}
	for name, marks := range o.savedMissingIn {
		if i, err := Find(columns, name); err == nil {
			saved[columns[i]] = append(saved[columns[i]], marks...)
		}
	}
	maps.Copy(saved, matched)
	o.MissingIn = saved
	return nil
}

// marks are the cells that one column takes for missing.
type marks struct {
	words map[string]bool
	// sentinels are the marks that are numbers, such as -999.
	sentinels []float64
	// formatted says that some word, such as (1), would otherwise be read as a number.
	formatted bool
}

func newMarks(list []string) marks {
	m := marks{words: map[string]bool{"": true}}
	for _, mark := range list {
		m.words[mark] = true
		if v, ok := ParseNumber(mark); ok {
			m.sentinels = append(m.sentinels, v)
		} else {
			m.formatted = m.formatted || LooksNumeric(mark)
		}
	}
	return m
}

// marksFor returns each request's marks.
func (o *Options) marksFor(requests []Request, columns []string) []marks {
	all, none := slices.Repeat([]marks{newMarks(o.Missing)}, len(requests)), newMarks(nil)
	for name, list := range o.MissingIn {
		own := newMarks(Extending(o.Missing, list))
		column, _ := Find(columns, name) // Open has matched it
		for r, request := range requests {
			if !strings.EqualFold(norm.NFC.String(request.Name), name) {
				continue
			}
			if i, err := Find(columns, request.Name); err == nil && i == column {
				all[r] = own
			}
		}
	}
	for r, request := range requests {
		if request.Verbatim {
			all[r] = none
		}
	}
	return all
}
