package round

// This file holds a data set in memory.

import (
	"cmp"
	"iter"
	"slices"
	"sync"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/data/table"
)

// Parts collects the blocks that a round routes.
type Parts struct {
	mutex  sync.Mutex
	blocks [][]*table.Block
}

// NewParts returns n empty parts.
func NewParts(n int) *Parts { return &Parts{blocks: make([][]*table.Block, n)} }

// Add is a Split's Route.
func (p *Parts) Add(part int, block *table.Block) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.blocks[part] = append(p.blocks[part], block)
}

// Blocks returns each part's blocks, in the order of their rows.
func (p *Parts) Blocks() []iter.Seq2[*table.Block, error] {
	parts := make([]iter.Seq2[*table.Block, error], len(p.blocks))
	for i, blocks := range p.blocks {
		slices.SortFunc(blocks, func(a, b *table.Block) int { return cmp.Compare(a.Number(0), b.Number(0)) })
		parts[i] = parallel.Each(blocks)
	}
	return parts
}

// Splits makes a split of each part, and shares the workers among them.
func Splits(parts []iter.Seq2[*table.Block, error], env parallel.Env) []*Split {
	splits := make([]*Split, len(parts))
	env.Workers = max(1, env.Workers/max(len(parts), 1))
	for i, blocks := range parts {
		splits[i] = &Split{Index: i, Count: len(parts), Blocks: blocks, Env: env}
	}
	return splits
}
