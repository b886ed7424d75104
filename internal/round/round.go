// Package round is the contract between methods and engines. Every pass over the
// data is a Round, written once; an Engine runs it in this process or as a job.
package round

// This file holds what a method sees.

import (
	"io"
	"iter"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/data/table"
)

// Round maps each split to records of type V, and reduces them to a result R. The
// Round itself is the plan: it, V and R must all survive JSON.
type Round[V, R any] interface {
	Info() Info
	// Map never sees more than one split, and may run at the same time as others.
	Map(split *Split, emit func(key int, value V)) error
	// Reduce gets the records in order of key. Those of one key come in any order.
	Reduce(records iter.Seq2[record.Record[V], error]) (R, error)
}

// Info is what an engine needs to know of a round.
type Info struct {
	Name    string
	Columns []table.Request
	// Parts is the number of splits in the data set that the round makes, if it makes one.
	Parts int
	// Header is the first line, with its line feed, of the text that the round writes, if it writes any.
	Header string
	// Numbered says that the round goes by rows' numbers in the table. Hadoop learns those in
	// its first job, so it runs one that only counts if this round would be the first.
	Numbered bool
	// Once says that no later round reads the same columns, so the engine need not keep them.
	Once bool
}

// Split is one mapper's share of the data.
type Split struct {
	// Index is the split's position, among Count.
	Index, Count int
	// Share, unless it is 0, is about what part of the data's rows it holds.
	Share float64
	// Before is what has been added to its rows' numbers since the first pass, in which a cluster numbers each split from 0.
	Before int64
	// Blocks can be read once.
	Blocks iter.Seq2[*table.Block, error]
	// Env has this mapper's share of the workers.
	parallel.Env
	// Route adds a block to one part of the new data set. A part's blocks are later
	// read in order of their first rows' numbers.
	Route func(part int, block *table.Block)
	// Text takes whole lines from a round that has a Header, one call at a time. The
	// splits' texts are put together in the table's order.
	Text io.Writer
}

// Fold does work on the split's blocks in parallel, and passes the results to fold
// in the blocks' order, so that sums do not depend on scheduling.
func Fold[T any](split *Split, work func(*table.Block) (T, error), fold func(T) error) error {
	unlessCancelled := func(block *table.Block) (result T, err error) {
		if err := split.Err(); err != nil {
			return result, err
		}
		return work(block)
	}
	for result, err := range parallel.Map(split.Workers, split.Blocks, unlessCancelled) {
		if err == nil {
			err = fold(result)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Skim is Fold for a round that keeps no part of a block's memory once fold has returned, which lets the engine use it again.
func Skim[T any](split *Split, work func(*table.Block) (T, error), fold func(T) error) error {
	type worked struct {
		result T
		done   func()
	}
	return Fold(split, func(block *table.Block) (worked, error) {
		result, err := work(block)
		return worked{result, block.Done}, err
	}, func(next worked) error {
		if next.done != nil {
			defer next.done()
		}
		return fold(next.result)
	})
}

// Each passes the records' values to fold, and stops at an error.
func Each[V any](records iter.Seq2[record.Record[V], error], fold func(V) error) error {
	for r, err := range records {
		if err == nil {
			err = fold(r.Value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Data is a set of splits that an engine holds: the user's table, or what a round made.
type Data interface {
	// Run runs a job over the splits. It returns the data set that the job made, if any.
	// Once the context is done it stops, with the context's error.
	Run(job Job) (Data, error)
	// Env is for the work between rounds too. Its Context and Workers are set.
	Env() parallel.Env
}

// Engine is a table, and the means to run rounds over it.
type Engine interface {
	Data
	Table() table.Source
	// Passes counts the rounds run so far, on the table or on data made from it.
	Passes() int
}

// Run runs a round and returns its result.
func Run[V, R any](data Data, r Round[V, R]) (R, error) {
	result, _, err := Make(data, r)
	return result, err
}

// Make runs a round that makes a new data set.
func Make[V, R any](data Data, r Round[V, R]) (R, Data, error) {
	j := &job[V, R]{round: r}
	made, err := data.Run(j)
	return j.result, made, err
}

// Output is where a round's text goes. Only one of the two is set.
type Output struct {
	// Stream gets the header, and then every line.
	Stream io.Writer
	// Parts, which only the Hadoop engine takes, gets a file for each split, in order and
	// each with the header. It must move or copy them, as they are temporary.
	Parts func(files []string) error
}

// Write runs a round that has a Header. Its memory does not grow with the table.
func Write[V, R any](engine Engine, r Round[V, R], out Output) (R, error) {
	j := &job[V, R]{round: r, output: out}
	_, err := engine.Run(j)
	return j.result, err
}
