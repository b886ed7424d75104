// Package local runs rounds on goroutines, over blocks that are parsed once and kept in memory.
package local

import (
	"cmp"
	"iter"
	"runtime"
	"slices"
	"sync"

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
	blocks []*table.Block
}

// New returns an engine for a table.
func New(t *table.Table, board *progress.Board) *Engine { return &Engine{table: t, progress: board} }

// Table returns the table.
func (e *Engine) Table() *table.Table { return e.table }

// Passes counts the rounds run.
func (e *Engine) Passes() int { return e.passes }

// Run runs a job on the table.
func (e *Engine) Run(job round.Job) (round.Data, error) {
	if columns := job.Info().Columns; !e.holds(columns) {
		return e.run(job, e.parse(columns))
	}
	return e.run(job, parallel.Each(e.blocks))
}

// holds reports whether the blocks in memory answer the requests.
func (e *Engine) holds(requests []table.Request) bool {
	if e.parsed == nil || !slices.EqualFunc(e.parsed, requests, func(a, b table.Request) bool { return a.Name == b.Name }) {
		return false
	}
	for i, request := range requests {
		lostText := func(b *table.Block) bool { return b.Columns[i].Codes == nil && b.Columns[i].Missing < b.Rows }
		if request.AsText && slices.ContainsFunc(e.blocks, lostText) {
			return false
		}
	}
	return true
}

func (e *Engine) parse(requests []table.Request) iter.Seq2[*table.Block, error] {
	return func(yield func(*table.Block, error) bool) {
		e.parsed, e.blocks = nil, nil
		rows := 0
		for block, err := range e.table.Blocks(requests, runtime.GOMAXPROCS(0)) {
			if !yield(block, err) || err != nil {
				return
			}
			e.blocks, rows = append(e.blocks, block), rows+block.Rows
			e.progress.Set("Reading: " + words.Count(rows, "row"))
		}
		e.parsed = slices.Clone(requests)
	}
}

func (e *Engine) run(job round.Job, splits ...iter.Seq2[*table.Block, error]) (round.Data, error) {
	e.passes++
	made := &parts{engine: e, blocks: make([][]*table.Block, job.Info().Parts)}
	cores, board, finished := runtime.GOMAXPROCS(0), e.progress, func(int) {}
	if len(splits) > 1 { // their own statuses would overwrite one another
		board, finished = nil, e.progress.Counter("Working on "+words.Count(len(splits), "shard"), len(splits))
	}
	err := parallel.For(len(splits), cores, func(i int) error {
		defer finished(1)
		return job.Map(&round.Split{
			Index: i, Count: len(splits), Blocks: splits[i], Workers: max(1, cores/len(splits)), Route: made.add, Progress: board,
		})
	})
	if err != nil {
		return nil, err
	}
	return made, job.Reduce()
}

// parts is a data set that a round made.
type parts struct {
	engine *Engine
	mutex  sync.Mutex
	blocks [][]*table.Block
}

func (p *parts) add(part int, block *table.Block) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.blocks[part] = append(p.blocks[part], block)
}

func (p *parts) Run(job round.Job) (round.Data, error) {
	splits := make([]iter.Seq2[*table.Block, error], len(p.blocks))
	for i, blocks := range p.blocks {
		slices.SortFunc(blocks, func(a, b *table.Block) int { return cmp.Compare(a.Number(0), b.Number(0)) })
		splits[i] = parallel.Each(blocks)
	}
	return p.engine.run(job, splits...)
}
