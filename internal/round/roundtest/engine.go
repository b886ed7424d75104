// Package roundtest runs rounds as a cluster would, for tests: over several splits,
// with plans, records, blocks and results all passing through their serial forms.
package roundtest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/round"
)

// Open returns the table in a text.
func Open(t testing.TB, text string) *table.Table {
	t.Helper()
	opened, err := table.Open([]table.Input{{Name: "rows.csv", Open: func() (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(text)), nil
	}}}, table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return opened
}

// Engine cuts a table into Splits equal stretches.
type Engine struct {
	Source table.Source
	Splits int
	Load   func(name string, plan []byte) (round.Job, error)
	// Shuffled holds the size in bytes of each round's records.
	Shuffled []int
}

// Table returns Source.
func (e *Engine) Table() table.Source { return e.Source }

// Env has two workers.
func (e *Engine) Env() parallel.Env { return parallel.Env{Context: context.Background(), Workers: 2} }

// Passes counts the rounds run.
func (e *Engine) Passes() int { return len(e.Shuffled) }

// Run runs a job on the table.
func (e *Engine) Run(job round.Job) (round.Data, error) {
	var blocks []*table.Block
	total := 0
	for block, err := range e.Source.Blocks(job.Info().Columns, 2) {
		if err != nil {
			return nil, err
		}
		blocks, total = append(blocks, block), total+block.Rows
	}
	parts := round.NewParts(e.Splits)
	for _, block := range blocks {
		stretches := make([][]int, e.Splits)
		for row := range block.Rows {
			split := int(block.Number(row)) * e.Splits / total
			stretches[split] = append(stretches[split], row)
		}
		for split, rows := range stretches {
			if rows != nil {
				parts.Add(split, block.Take(rows))
			}
		}
	}
	return e.run(job, parts.Blocks())
}

func (e *Engine) run(job round.Job, inputs []iter.Seq2[*table.Block, error]) (round.Data, error) {
	plan, err := job.Plan()
	if err != nil {
		return nil, err
	}
	var mutex sync.Mutex
	var failure error
	made, splits := round.NewParts(job.Info().Parts), round.Splits(inputs, e.Env())
	outputs, texts := make([]bytes.Buffer, len(splits)), make([]bytes.Buffer, len(splits))
	err = parallel.For(len(splits), 2, func(i int) error {
		remote, err := e.Load(job.Info().Name, plan)
		if err != nil {
			return err
		}
		splits[i].Route = func(part int, block *table.Block) {
			var received table.Block
			text, err := block.AppendBinary(nil)
			mutex.Lock()
			defer mutex.Unlock()
			failure = errors.Join(failure, err, received.UnmarshalBinary(text))
			made.Add(part, &received)
		}
		splits[i].Text, splits[i].Share = &texts[i], 1/float64(len(splits))
		return remote.MapTo(&outputs[i], splits[i])
	})
	if err := errors.Join(err, failure); err != nil {
		return nil, err
	}
	if header := job.Info().Header; header != "" {
		for _, text := range slices.Insert(texts, 0, *bytes.NewBufferString(header)) {
			if _, err := text.WriteTo(job.Output().Stream); err != nil {
				return nil, err
			}
		}
	}
	var lines []string
	for i := range outputs {
		lines = slices.AppendSeq(lines, strings.Lines(outputs[i].String()))
	}
	slices.Sort(lines)
	shuffled := strings.Join(lines, "")
	e.Shuffled = append(e.Shuffled, len(shuffled))
	reducer, err := e.Load(job.Info().Name, plan)
	if err != nil {
		return nil, err
	}
	result, err := reducer.ReduceFrom(strings.NewReader(shuffled), nil)
	if err != nil {
		return nil, err
	}
	return madeData{e, made}, job.SetResult(result)
}

type madeData struct {
	*Engine
	parts *round.Parts
}

func (d madeData) Run(job round.Job) (round.Data, error) { return d.run(job, d.parts.Blocks()) }
