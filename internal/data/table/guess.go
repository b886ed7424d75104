package table

// This file looks at the start of a table, so that the first pass seldom has to be made again.

import (
	"cmp"
	"context"
	"slices"
)

// GuessTypes types columns by the first block. For those that are needed before a row can be chosen or computed, it reads
// on until each has shown a value and the order of its dates. A fault ends the look, and is left for the pass that follows to report.
func GuessTypes(ctx context.Context, source Source, columns, needed []string) map[string]Type {
	storage, types := source.Storage(), map[string]Type{}
	var requests []Request
	for _, name := range columns {
		if types[name] = storage.stored(name, Type{Kind: Number}); !slices.Contains([]Kind{Number, Single, Duration}, storage.Declared[name]) {
			requests = append(requests, Request{Name: name})
		}
	}
	if requests == nil {
		return types
	}
	clues := make([]Clues, len(requests))
	for block, err := range source.Blocks(requests, 0) { // with no workers, nothing is read ahead
		if cmp.Or(err, ctx.Err()) != nil {
			break
		}
		open := false
		for i, r := range requests {
			clues[i].Merge(block.Columns[i].Clues())
			types[r.Name] = storage.Type(r.Name, &clues[i])
			open = open || (clues[i].IsEmpty() || types[r.Name].Order == Unsettled) && slices.Contains(needed, r.Name)
		}
		if !open {
			break
		}
	}
	return types
}
