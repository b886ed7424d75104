// Package local runs rounds on goroutines, over blocks that are parsed once and kept.
package local

import (
	"io"
	"iter"
	"math"
	"runtime"
	"slices"

	"github.com/gevreg/gevreg/internal/parallel"
	"github.com/gevreg/gevreg/internal/progress"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/table"
	"github.com/gevreg/gevreg/internal/words"
)

// Engine treats the whole table as one split.
type Engine struct {
	table    *table.Table
	progress *progress.Board
	passes   int

	parsed []table.Request // nil until a pass has ended
	shelf  shelf
}

// New returns an engine that keeps all of a table in memory.
func New(t *table.Table, board *progress.Board) *Engine { return Within(math.MaxInt64, t, board) }

// workingMemory is about what a fit needs besides the table.
const workingMemory = 128 << 20

// Within returns an engine that spills to disk what would take it past some bytes of memory. It must be closed.
func Within(memory int64, t *table.Table, board *progress.Board) *Engine {
	return &Engine{table: t, progress: board, shelf: shelf{budget: memory - workingMemory}}
}

// Close removes what was spilled.
func (e *Engine) Close() { e.shelf.empty() }

// Table returns the table.
func (e *Engine) Table() *table.Table { return e.table }

// Passes counts the rounds run.
func (e *Engine) Passes() int { return e.passes }

// Run runs a job on the table.
func (e *Engine) Run(job round.Job) (round.Data, error) {
	info := job.Info()
	if info.Header != "" {
		if _, err := io.WriteString(job.Output().Stream, info.Header); err != nil {
			return nil, err
		}
	}
	switch {
	case e.holds(info.Columns):
		return e.run(job, e.shelf.all())
	case info.Once || info.Header != "":
		return e.run(job, e.stream(info.Columns))
	}
	return e.run(job, e.parse(info.Columns))
}

// holds reports whether the blocks kept answer the requests.
func (e *Engine) holds(requests []table.Request) bool {
	if e.parsed == nil || !slices.EqualFunc(e.parsed, requests, func(a, b table.Request) bool { return a.Name == b.Name && a.Verbatim == b.Verbatim }) {
		return false
	}
	for i, request := range requests {
		lostText := func(b *table.Block) bool { return b.Columns[i].Codes == nil && b.Columns[i].Missing < b.Rows }
		if request.AsText && slices.ContainsFunc(slices.Concat(e.shelf.blocks, e.shelf.spilled), lostText) {
			return false
		}
	}
	return true
}

// stream reads the table, and keeps none of it.
func (e *Engine) stream(requests []table.Request) iter.Seq2[*table.Block, error] {
	return func(yield func(*table.Block, error) bool) {
		rows := 0
		for block, err := range e.table.Blocks(requests, runtime.GOMAXPROCS(0)) {
			if !yield(block, err) || err != nil {
				return
			}
			rows += block.Rows
			e.progress.Set("Reading: " + words.Count(rows, "row"))
		}
	}
}

func (e *Engine) parse(requests []table.Request) iter.Seq2[*table.Block, error] {
	return func(yield func(*table.Block, error) bool) {
		limitGarbage()
		e.parsed = nil
		e.shelf.empty()
		for block, err := range e.stream(requests) {
			if err == nil {
				err = e.shelf.add(block)
			}
			if !yield(block, err) || err != nil {
				return
			}
		}
		e.parsed = slices.Clone(requests)
	}
}

func (e *Engine) run(job round.Job, blocks ...iter.Seq2[*table.Block, error]) (round.Data, error) {
	e.passes++
	cores := runtime.GOMAXPROCS(0)
	made, splits := round.NewParts(job.Info().Parts), round.Splits(blocks, cores)
	board, finished := e.progress, func(int) {}
	if len(splits) > 1 { // their own statuses would overwrite one another
		board, finished = nil, e.progress.Counter("Working on "+words.Count(len(splits), "shard"), len(splits))
	}
	err := parallel.For(len(splits), cores, func(i int) error {
		defer finished(1)
		splits[i].Route, splits[i].Text, splits[i].Progress = made.Add, job.Output().Stream, board
		return job.Map(splits[i])
	})
	if err != nil {
		return nil, err
	}
	return madeData{e, made}, job.Reduce()
}

// madeData is a data set that a round made.
type madeData struct {
	engine *Engine
	parts  *round.Parts
}

func (d madeData) Run(job round.Job) (round.Data, error) {
	return d.engine.run(job, d.parts.Blocks()...)
}
