// Package local runs rounds on goroutines, over columns that are parsed once and kept.
package local

import (
	"iter"
	"math"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/round"
)

// Engine treats the whole table as one split. It runs one round at a time.
type Engine struct {
	source table.Source
	env    parallel.Env
	passes int
	shelf  shelf
}

// New returns an engine that keeps what it parses in memory. A nil env has the defaults.
func New(source table.Source, env *parallel.Env) *Engine { return Within(math.MaxInt64, source, env) }

// workingMemory is about what a fit needs besides the table.
const workingMemory = 128 << 20

// Within returns an engine that spills to disk what would take it past some bytes of memory. It must be closed.
func Within(memory int64, source table.Source, env *parallel.Env) *Engine {
	own := env.OrDefault()
	return &Engine{source: source, env: own, shelf: shelf{budget: memory - workingMemory, workers: own.Workers}}
}

// Close removes what was spilled.
func (e *Engine) Close() { e.shelf.empty() }

// Table returns the table.
func (e *Engine) Table() table.Source { return e.source }

// Env returns the context, workers and progress.
func (e *Engine) Env() parallel.Env { return e.env }

// Passes counts the rounds run.
func (e *Engine) Passes() int { return e.passes }

// Run runs a job on the table.
func (e *Engine) Run(job round.Job) (round.Data, error) {
	info := job.Info()
	return counted{round.Over(e.env, e.shelf.blocks(info.Columns, e.read, !info.Once && info.Header == "")), e}.Run(job)
}

func (e *Engine) read(requests []table.Request) iter.Seq2[*table.Block, error] {
	return func(yield func(*table.Block, error) bool) {
		rows := 0
		for block, err := range parallel.Until(e.env.Context, e.source.Blocks(requests, e.env.Workers)) {
			if !yield(block, err) || err != nil {
				return
			}
			rows += block.Rows
			e.env.Progress.Set("Reading: " + words.Count(rows, "row"))
		}
	}
}

// counted is a data set whose rounds add to an engine's passes.
type counted struct {
	round.Data
	engine *Engine
}

func (d counted) Run(job round.Job) (round.Data, error) {
	d.engine.passes++
	made, err := d.Data.Run(job)
	if err != nil {
		return nil, err
	}
	return counted{made, d.engine}, nil
}
