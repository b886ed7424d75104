package design

// This file reads and checks a block's values, and decides which rows are used.

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/formula"
	"github.com/gevreg/gevreg/internal/model/stray"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// cells holds a value for every row of a block, used or not.
type cells struct {
	spec  *Spec
	block *table.Block
	// used lists the rows that are complete and count for something.
	used               []int
	out                []int // those that the condition leaves out
	excluded, complete int
	undecided          int // of those excluded

	outcome                           *table.Column
	trials, weights, exposure, offset []float64 // nil if not in the spec
	variables                         []*table.Column
	failure                           error // the first

	// In a Sample, these count the rows and the observations that each row stands for.
	inflation, rowWeights []float64
}

func (s *Spec) read(block *table.Block) (*cells, error) {
	c := &cells{spec: s, block: s.Typed(block, s.Columns), used: make([]int, block.Rows)}
	for i := range c.used {
		c.used[i] = i
	}
	if s.Unseen != "" && s.Where == nil {
		c.checkUnits(block)
	}
	c.applyWhere()
	for i := range s.required() {
		if column := &c.block.Columns[i]; column.Missing > 0 && !s.mayLack(i) {
			c.used = slices.DeleteFunc(c.used, column.IsMissing)
		}
	}
	c.complete = len(c.used)
	c.weights = c.amounts(columnNamed(s.Weights), "a weight")
	c.used = dropZeros(c.used, c.weights)
	c.trials = c.amounts(s.trials(), "a number of trials")
	if s.Outcome.Expr != nil {
		c.outcome = c.value(s.Outcome.Expr)
	}
	if c.trials != nil {
		c.checkCounts()
		c.used = dropZeros(c.used, c.trials)
	}
	c.exposure = c.amounts(columnNamed(s.Exposure), "an exposure")
	for _, e := range s.Offsets {
		if c.offset == nil {
			c.offset = make([]float64, block.Rows)
		}
		vec.Add(c.offset, c.offset, c.numbers(e))
	}
	for _, v := range s.Variables {
		c.variables = append(c.variables, c.variable(v))
	}
	return c, c.failure
}

func dropZeros(rows []int, amounts []float64) []int {
	if amounts == nil {
		return rows
	}
	return slices.DeleteFunc(rows, func(row int) bool { return amounts[row] == 0 })
}

// Reject keeps the first fault.
func (c *cells) Reject(row int, column string, problem *notice.Notice) {
	if c.failure == nil {
		c.failure = problem.At(c.block.Place(row)).In(column)
	}
}

// value returns a bare column as it is, since it may be text, and computes anything else.
func (c *cells) value(e *formula.Expr) *table.Column {
	if e.Kind == formula.Column {
		return &c.block.Columns[c.spec.column(e.Name)]
	}
	return &table.Column{Numbers: c.numbers(e)}
}

func (c *cells) column(name string) []float64 {
	return c.asNumbers(name, &c.block.Columns[c.spec.column(name)])
}

func (c *cells) asNumbers(name string, column *table.Column) []float64 {
	numbers, row, ok := column.AsNumbers()
	if !ok {
		c.Reject(row, name, table.NotNumber(column.Texts[column.Codes[row]].Text))
		return make([]float64, c.block.Rows)
	}
	return numbers
}

// Numbers serves an expression, in which a flag is 1 or 0, and a date counts days.
func (c *cells) Numbers(name string) []float64 {
	column, t := c.block.Columns[c.spec.column(name)], c.spec.Types[name]
	column.Texts = slices.Clone(column.Texts)
	for code := 1; code < len(column.Texts); code++ {
		text := &column.Texts[code]
		if truth, isFlag := table.Truth(*text); isFlag && (t.Kind == table.Flag || strings.EqualFold(text.Text, strconv.FormatBool(truth))) {
			if text.IsNumber, text.Number = true, 0; truth {
				text.Number = 1
			}
		} else if t.Kind == table.Date {
			if !text.IsDate {
				c.rejectDate(name, &column, uint16(code))
			}
			text.IsNumber = true
		}
	}
	return c.asNumbers(name, &column)
}

func (c *cells) rejectDate(name string, column *table.Column, code uint16) {
	if row := slices.Index(column.Codes, code); row >= 0 && c.failure == nil {
		date, problem := c.spec.Types[name].Date(column.Texts[code])
		if column.Texts[code].Number = date.Days(); problem != nil {
			c.Reject(row, name, problem)
		}
	}
}

// Cells serves an expression that goes by a column's type.
func (c *cells) Cells(name string) (*table.Column, table.Type) {
	return c.block.Columns[c.spec.column(name)].AsCodes(), c.spec.Types[name]
}

// RoundsQuotients is the spec's.
func (c *cells) RoundsQuotients() bool { return c.spec.RoundsQuotients }

// numbers computes an expression, which must be finite on the rows used.
func (c *cells) numbers(e *formula.Expr) []float64 {
	values := e.Evaluate(c.block.Rows, c)
	if e.Kind == formula.Column {
		return values
	}
	for _, row := range c.used {
		if !vec.IsFinite(values[row]) {
			name, given, cell := "", "", ""
			if names := e.Columns(); names != nil {
				column, _ := c.Cells(names[0])
				name, cell = names[0], column.Texts[column.Codes[row]].ByValue()
				given = fmt.Sprintf(" where %s is %s", formula.Quote(name), cell)
			}
			problem := notice.New(NotFinite, "%s is not a finite number%s; correct the row", e, given).With(c.spec.otherRemedies(e, cell)...)
			if value, err := strconv.ParseFloat(cell, 64); err == nil && stray.IsCode(value) {
				problem = notice.New(CodeNotFinite, "%s is not a finite number%s, which looks like a code for a missing cell", e, given).With(cell)
			}
			c.Reject(row, name, problem)
			break
		}
	}
	return values
}

// otherRemedies gives the values of a NotFinite notice. Neither remedy for a fit changes the other rows' values,
// as a floor would.
func (s *Spec) otherRemedies(e *formula.Expr, cell string) []string {
	if s.Unseen != "" {
		return s.scoringRemedies(e, cell)
	}
	if !isLog(e) {
		return []string{""}
	}
	condition := e.Args[0].String() + " > 0"
	if s.Where != nil {
		condition = fmt.Sprintf("(%s) & %s", s.Where, condition)
	}
	if slices.Contains(s.Offsets, e) && e.Args[0].Kind == formula.Column {
		return []string{condition, e.Args[0].Name}
	}
	return []string{condition}
}

func isLog(e *formula.Expr) bool { return e.Is("log") || e.Is("log2") || e.Is("log10") }

// scoringRemedies offers to take the cell for missing, unless another column may be the one at fault.
func (s *Spec) scoringRemedies(e *formula.Expr, cell string) []string {
	names := slices.Compact(slices.Sorted(slices.Values(e.Columns())))
	if len(names) != 1 {
		return []string{"", "", "", "unscored"}
	}
	fate, instead := "unscored", ""
	if s.mayLack(s.column(names[0])) {
		fate = "filled"
	}
	_ = e.Walk(func(part *formula.Expr) error { // the visitor never fails
		if cell == "0" && isLog(part) && part.Args[0].Kind == formula.Column && !slices.Contains(s.Offsets, e) {
			instead = "log1p(" + part.Args[0].String() + ")"
		}
		return nil
	})
	return []string{"", "", cell, fate, instead}
}

func (c *cells) amounts(e *formula.Expr, what string) []float64 {
	if e == nil {
		return nil
	}
	values, name := c.numbers(e), e.Label()
	for _, row := range c.used {
		if values[row] < 0 {
			c.Reject(row, name, notice.New(NegativeAmount, "%s cannot be negative, and this is %v; correct or remove the row", what, values[row]))
			break
		}
	}
	return values
}

func (c *cells) checkCounts() {
	events, name := c.numbers(c.spec.Outcome.Expr), c.spec.Outcome.Expr.Label()
	c.outcome = &table.Column{Numbers: events}
	for _, row := range c.used {
		switch k, n := events[row], c.trials[row]; {
		case c.failure != nil:
			return
		case n != math.Trunc(n):
			c.Reject(row, c.spec.Trials, notice.New(FractionalTrials, "%v is not a whole number of trials", n))
		case k < 0 || k != math.Trunc(k):
			c.Reject(row, name, notice.New(NotACount, "%v is not a count; with trials the outcome is the number of events, not their share", k))
		case k > n:
			c.Reject(row, name, notice.New(TooManyEvents, "there are more events (%v) than trials (%v); correct the row", k, n))
		}
	}
}

// pick returns the values of the rows used, without a copy if that is all of them.
func (c *cells) pick(values []float64) []float64 {
	if len(c.used) == len(values) {
		return values
	}
	return table.Pick(values, c.used)
}

func (c *cells) weight(row int) float64 {
	if c.weights == nil {
		return 1
	}
	return c.weights[row]
}

// copies counts the observations that a row stands for.
func (c *cells) copies(row int) float64 {
	if c.trials == nil {
		return c.weight(row)
	}
	return c.weight(row) * c.trials[row]
}
