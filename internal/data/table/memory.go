package table

// This file presents columns in memory as a table. They take Parquet's route through the
// parser, so they read as the same cells would in a text file.

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strconv"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
)

// Series is a named column. Only one of its slices is set.
type Series struct {
	Name    string
	Numbers []float64 // NaN where missing
	Texts   []string  // empty, or a mark, where missing
	Bools   []bool
}

func (s Series) rows() int { return len(s.Numbers) + len(s.Texts) + len(s.Bools) }

func (s Series) vector(from, to int) Vector {
	if len(s.Numbers) > 0 {
		return FloatVector(s.Numbers[from:to])
	}
	texts := make([][]byte, to-from)
	for i := range texts {
		if len(s.Texts) > 0 {
			texts[i] = bytes.TrimSpace([]byte(s.Texts[from+i]))
		} else {
			texts[i] = strconv.AppendBool(nil, s.Bools[from+i])
		}
	}
	return Vector{Texts: texts}
}

// Memory is a Source over a caller's slices, which must not change while it is in use. It is safe for concurrent use.
type Memory struct {
	name    string
	names   []string
	series  []Series
	options Options
}

// InMemory checks the columns' names and lengths. Of the options, only the marks of missing cells, the decimal mark and the order of dates apply.
func InMemory(name string, series []Series, options Options) (*Memory, error) {
	m := &Memory{name: cmp.Or(name, "the table"), series: slices.Clone(series), options: options}
	if len(series) == 0 || len(series) > mostColumns {
		return nil, notice.New(BadColumns, "%s has %s; a table needs from 1 to %s", m.name, words.Count(len(series), "column"), words.Number(mostColumns))
	}
	seen := map[string]int{}
	for i, s := range series {
		column := canonical(s.Name)
		switch {
		case column == "":
			return nil, notice.New(BadColumns, "%s: column %d has no name; give it one", m.name, i+1)
		case seen[column] > 0:
			return nil, notice.New(BadColumns, "%s: columns %d and %d are both called %s; rename one", m.name, seen[column], i+1, words.Quote(column))
		case s.rows() != max(len(s.Numbers), len(s.Texts), len(s.Bools)):
			return nil, notice.New(BadColumns, "%s: the column %s holds more than one of numbers, texts and bools; set only one", m.name, words.Quote(column))
		case s.rows() != series[0].rows():
			return nil, notice.New(BadColumns, "%s: the column %s has %s, but %s has %s; every column needs the same length",
				m.name, words.Quote(column), words.Count(s.rows(), "row"), words.Quote(m.names[0]), words.Number(series[0].rows()))
		}
		m.names, seen[column] = append(m.names, column), i+1
	}
	if err := m.options.matchMissing(m.names); err != nil {
		return nil, inFile(m.name, err)
	}
	return m, nil
}

// Name names the table in messages.
func (m *Memory) Name() string { return m.name }

// Label is Name.
func (m *Memory) Label() string { return m.name }

// Columns returns the names.
func (m *Memory) Columns() []string { return slices.Clip(m.names) }

// Notes is empty, as nothing is assumed.
func (m *Memory) Notes() []*notice.Notice { return nil }

// Storage counts no files.
func (m *Memory) Storage() Storage {
	declared := map[string]Kind{}
	for i, s := range m.series {
		if len(s.Texts) > 0 {
			declared[m.names[i]] = Label
		} else if len(s.Numbers) > 0 {
			declared[m.names[i]] = Number
		}
	}
	return Storage{Format: "columns in memory", Declared: declared, Dates: m.options.Dates, Decimal: m.options.Decimal}
}

// Blocks makes one pass, and yields copies of the requested columns.
func (m *Memory) Blocks(requests []Request, workers int) iter.Seq2[*Block, error] {
	return func(yield func(*Block, error) bool) {
		file := &columnarFile{next: (&seriesReader{series: m.series}).next, release: func() {}, dialect: &dialect{file: m.name, names: m.names, decimal: cmp.Or(m.options.Decimal, ".")[0], columnar: true}}
		t := &Table{columns: m.names, inputs: []Input{{Name: m.name}}, options: m.options, first: file}
		t.Blocks(requests, workers)(yield)
	}
}

type seriesReader struct {
	series []Series
	read   int
}

func (r *seriesReader) next(wanted []int, limit, _ int) (rows int, columns [][]Vector, err error) {
	from := r.read
	r.read = min(from+limit, r.series[0].rows())
	for _, i := range wanted {
		columns = append(columns, []Vector{r.series[i].vector(from, r.read)})
	}
	return r.read - from, columns, nil
}
