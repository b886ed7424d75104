package gevreg

// This file names a table, and opens it on an engine.

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/progress"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/calendar"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/store/hdfs"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/data/table/parquet"
	"github.com/gevreg/gevreg/internal/data/table/zipped"
	"github.com/gevreg/gevreg/internal/engine/hadoop"
	"github.com/gevreg/gevreg/internal/engine/local"
	"github.com/gevreg/gevreg/internal/round"
)

// Table is where the rows are: in Paths, or in Columns.
type Table struct {
	// Paths are files, folders of parts or globs, local or hdfs://, of text, Parquet, xlsx or zip. "-" is standard input.
	Paths []string
	// Sheet is the name of a workbook's sheet, or its position from 1. It is needed if several visible sheets hold cells.
	Sheet string
	// Columns must be equally long, and must not change during a call.
	Columns []Column

	// Missing replaces the usual marks of a missing cell, such as NA, and MissingIn gives columns lists of their
	// own. A list that holds only numbers adds to the others. A Model scores with its own unless these are set.
	Missing   []string
	MissingIn map[string][]string
	// Dates is the order of dates such as 1/2/2024: "dmy", "mdy" or "ymd". By default each column's cells settle it.
	Dates string

	// The rest settles what a text file does not say about itself, and is otherwise found from its first rows.

	Header    []string // the columns' names, for files that have none
	Decimal   string   // "." or ","
	Separator string   // one ASCII character
	Quotes    string   // "double", "backslash" or "none"
	Encoding  string   // such as "windows-1252"
	Skip      int      // lines above the header
	Footer    *int     // lines below the last row, blank ones aside; 0 says that every line is a row
}

// Column is a column in memory. Only one of its slices is set.
type Column struct {
	Name    string
	Numbers []float64 // NaN where missing
	Texts   []string  // labels, even if they spell numbers, or dates; empty, or a mark such as NA, where missing
	Bools   []bool
}

// Files is the Table in some paths.
func Files(paths ...string) Table { return Table{Paths: paths} }

// InMemory is the Table of some columns.
func InMemory(columns ...Column) Table { return Table{Columns: columns} }

func (t Table) isEmpty() bool { return len(t.Paths) == 0 && len(t.Columns) == 0 }

func (t Table) check(c *option.Check) {
	if t.isEmpty() || len(t.Paths) > 0 && len(t.Columns) > 0 {
		c.Reject("a table needs either <Paths> or columns in memory")
	}
	t.options(c)
}

func (t Table) options(c *option.Check) table.Options {
	if t.Decimal != "" {
		option.OneOf(c, "Decimal", &t.Decimal, ".", ",")
	}
	if t.Dates != "" {
		option.OneOf(c, "Dates", &t.Dates, string(calendar.DayFirst), string(calendar.MonthFirst), string(calendar.YearFirst))
	}
	if t.Quotes != "" {
		option.OneOf(c, "Quotes", &t.Quotes, table.QuotesDouble, table.QuotesBackslash, table.QuotesNone)
	}
	if t.Encoding != "" && !table.IsEncoding(t.Encoding) {
		c.Reject("<Encoding> cannot be %s; use a name such as windows-1252, iso-8859-2, shift_jis, gbk or utf-16le", words.Quote(t.Encoding))
	}
	if len(t.Separator) > 1 || strings.ContainsAny(t.Separator, "\"\r\n.-0123456789") {
		c.Reject("<Separator> needs one ASCII character that is no quote and no part of a number")
	}
	option.Within(c, "Skip", &t.Skip, 0, 0, 100_000)
	if t.Footer != nil {
		t.Footer = new(*t.Footer)
		option.Within(c, "Footer", t.Footer, 0, 0, 10_000)
	}
	missingIn := maps.Clone(t.MissingIn) // a Model keeps these, so it shares none with the caller
	for column, marks := range missingIn {
		missingIn[column] = slices.Clone(marks)
	}
	return table.Options{
		Columns: slices.Clone(t.Header), Missing: table.Extending(table.DefaultMissing, t.Missing), MissingIn: missingIn, Dates: calendar.Order(t.Dates),
		Decimal: t.Decimal, Separator: t.Separator, Quotes: t.Quotes, Encoding: t.Encoding, Skip: t.Skip, Footer: t.Footer, Sheet: t.Sheet,
	}
}

// storage connects to HDFS only when an address is used.
var storage = store.Store{Remote: hdfs.New()}

// source is a table that has been checked, and is yet to be opened.
type source struct {
	paths   []string
	columns []Column
	options table.Options
	// once says that the work makes one pass, so a pipe need not be kept.
	once bool
	// lost, unless it is nil, adds to an error in finding the files.
	lost func(error) error
}

func (t Table) source() source {
	return source{paths: slices.Clone(t.Paths), columns: t.Columns, options: t.options(&option.Check{})}
}

func (s source) open() (table.Source, func(), error) {
	if len(s.columns) > 0 {
		series := make([]table.Series, len(s.columns))
		for i, column := range s.columns {
			series[i] = table.Series(column)
		}
		opened, err := table.InMemory("", series, s.options)
		return opened, func() {}, err
	}
	list := storage.Inputs
	if s.once {
		list = storage.InputsOnce
	}
	inputs, err := list(s.paths)
	if err != nil && s.lost != nil {
		err = s.lost(err)
	}
	if err != nil {
		return nil, nil, err
	}
	s.options.Parquet, s.options.Unzip = parquet.Open, zipped.Open
	opened, err := table.Open(inputs, s.options)
	if err != nil {
		return nil, nil, err
	}
	return opened, opened.Close, nil
}

// on opens a table for some work, and leaves nothing behind, on the disk or on the cluster.
func on[R any](ctx context.Context, s source, run Run, work func(round.Engine) (R, error)) (result R, err error) {
	var opened table.Source
	var release func()
	s.once = s.once && run.Hadoop == nil
	for _, err = range parallel.Until(ctx, func(yield func(struct{}, error) bool) { // a pipe may stay silent
		var err error
		opened, release, err = s.open()
		yield(struct{}{}, err)
	}) {
	}
	if err != nil {
		return result, err
	}
	defer release()
	env := &parallel.Env{Context: ctx, Workers: run.Workers, Progress: &progress.Board{Notify: run.Progress}, Memory: cmp.Or(run.Memory, defaultMemory())}
	if run.Hadoop == nil {
		engine := local.Within(env.Memory, opened, env)
		defer engine.Close()
		return work(engine)
	}
	engine, err := hadoop.New(opened, env, run.Hadoop.options(&option.Check{}))
	if err != nil {
		return result, err
	}
	defer engine.Close()
	return work(engine)
}

func defaultMemory() int64 {
	limit := uint64(math.MaxInt64)
	for _, provider := range []memlimit.Provider{memlimit.FromCgroup, memlimit.FromSystem} {
		if size, err := provider(); err == nil {
			limit = min(limit, size)
		}
	}
	return int64(limit / 2)
}
