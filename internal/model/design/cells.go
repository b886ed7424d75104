package design

// This file reads and checks a block's values, and decides which rows are used.

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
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
	c := &cells{spec: s, block: block, used: make([]int, block.Rows)}
	for i := range c.used {
		c.used[i] = i
	}
	c.applyWhere()
	for i := range s.required() {
		if column := &c.block.Columns[i]; column.Missing > 0 && !s.mayLack(i) {
			c.used = slices.DeleteFunc(c.used, column.IsMissing)
		}
	}
	c.complete = len(c.used)
	c.weights = c.amounts(s.Weights, "a weight")
	c.used = dropZeros(c.used, c.weights)
	c.trials = c.amounts(s.Trials, "a number of trials")
	if s.Outcome.Expr != nil {
		c.outcome = c.value(s.Outcome.Expr)
	}
	if c.trials != nil {
		c.checkCounts()
		c.used = dropZeros(c.used, c.trials)
	}
	c.exposure = c.amounts(s.Exposure, "an exposure")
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

func (c *cells) fail(row int, column string, problem *notice.Notice) {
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
		c.fail(row, name, notANumber(column.Texts[column.Codes[row]].Text))
		return make([]float64, c.block.Rows)
	}
	return numbers
}

// Numbers serves an expression, in which the words true and false are 1 and 0.
func (c *cells) Numbers(name string) []float64 {
	column := c.block.Columns[c.spec.column(name)]
	column.Texts = slices.Clone(column.Texts)
	for code, text := range column.Texts {
		if truth := slices.IndexFunc([]string{"false", "true"}, func(word string) bool { return strings.EqualFold(word, text.Text) }); truth >= 0 {
			column.Texts[code].IsNumber, column.Texts[code].Number = true, float64(truth)
		}
	}
	return c.asNumbers(name, &column)
}

// Texts serves an expression that compares text.
func (c *cells) Texts(name string, byValue bool) (codes []uint16, texts []string) {
	column, spelling := c.block.Columns[c.spec.column(name)].AsCodes(), Variable{ByValue: byValue}
	for _, text := range column.Texts {
		texts = append(texts, spelling.level(text))
	}
	return column.Codes, texts
}

func notANumber(cell string) *notice.Notice {
	kind, problem := "formatted", "a plain number; save the column without currency signs, percent signs or thousands separators"
	if !table.LooksNumeric(cell) {
		kind, problem = "word", "a number; correct the cell"
	} else if strings.Contains(strings.ToLower(cell), "inf") {
		kind, problem = "infinite", "a finite number; correct the cell"
	}
	return notice.New(NotANumber, "%s is not %s", words.Quote(cell), problem).With(cell, kind)
}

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
				codes, texts := c.Texts(names[0], true)
				name, cell = names[0], texts[codes[row]]
				given = fmt.Sprintf(" where %s is %s", formula.Quote(name), cell)
			}
			problem := notice.New(NotFinite, "%s is not a finite number%s; correct the row", e, given).With(c.spec.otherRemedies(e)...)
			if value, err := strconv.ParseFloat(cell, 64); err == nil && stray.IsCode(value) {
				problem = notice.New(CodeNotFinite, "%s is not a finite number%s, which looks like a code for a missing cell", e, given).With(cell)
			}
			c.fail(row, name, problem)
			break
		}
	}
	return values
}

// otherRemedies gives the values of a NotFinite notice. Neither remedy changes the other rows' values,
// as a floor would. Rows that are only being scored have no such remedy.
func (s *Spec) otherRemedies(e *formula.Expr) []string {
	if s.Unseen != "" {
		return nil
	}
	if !e.Is("log") && !e.Is("log2") && !e.Is("log10") {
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

func (c *cells) amounts(name, what string) []float64 {
	if name == "" {
		return nil
	}
	values := c.column(name)
	for _, row := range c.used {
		if values[row] < 0 {
			c.fail(row, name, notice.New(NegativeAmount, "%s cannot be negative, and this is %v; correct or remove the row", what, values[row]))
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
			c.fail(row, c.spec.Trials, notice.New(FractionalTrials, "%v is not a whole number of trials", n))
		case k < 0 || k != math.Trunc(k):
			c.fail(row, name, notice.New(NotACount, "%v is not a count; with trials the outcome is the number of events, not their share", k))
		case k > n:
			c.fail(row, name, notice.New(TooManyEvents, "there are more events (%v) than trials (%v); correct the row", k, n))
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
