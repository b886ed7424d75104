package round

// This file runs rounds in this process.

import (
	"bytes"
	"cmp"
	"io"
	"iter"
	"sync"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
)

// Over returns a data set in this process, with a split for each series of blocks.
// The blocks must hold the columns that its rounds ask for.
func Over(env parallel.Env, splits ...iter.Seq2[*table.Block, error]) Data {
	return inProcess{env.OrDefault(), splits}
}

type inProcess struct {
	env    parallel.Env
	splits []iter.Seq2[*table.Block, error]
}

func (d inProcess) Env() parallel.Env { return d.env }

func (d inProcess) Run(job Job) (Data, error) {
	info, text := job.Info(), job.Output().Stream
	if info.Header != "" {
		if _, err := io.WriteString(text, info.Header); err != nil {
			return nil, err
		}
	}
	env, finished := d.env, func(int) {}
	if n := len(d.splits); n > 1 { // their own statuses would overwrite one another
		env.Progress, finished = nil, env.Progress.Counter("Working on "+words.Count(n, "shard"), n)
	}
	made, splits := NewParts(info.Parts), Splits(d.splits, env)
	err := env.For(len(splits), func(i int) error {
		defer finished(1)
		splits[i].Route, splits[i].Text = made.Add, text
		return job.Map(splits[i])
	})
	if err := cmp.Or(env.Err(), err); err != nil {
		return nil, err
	}
	return inProcess{d.env, made.Blocks()}, job.Reduce()
}

// Collect returns what work makes of each block, in the blocks' order. Only data in this process allows it.
func Collect[T any](data Data, columns []table.Request, work func(*table.Block) (T, error)) ([]T, error) {
	return Run(data, collecting[T]{columns, work})
}

type collecting[T any] struct {
	columns []table.Request
	work    func(*table.Block) (T, error)
}

func (c collecting[T]) Info() Info { return Info{Name: "collect", Columns: c.columns} }

func (c collecting[T]) Map(split *Split, emit func(int, T)) error {
	return Fold(split, c.work, func(result T) error { emit(split.Index, result); return nil })
}

func (collecting[T]) Reduce(records iter.Seq2[record.Record[T], error]) (all []T, err error) {
	err = Each(records, func(result T) error { all = append(all, result); return nil })
	return all, err
}

// MapAll writes a round's records as lines, split by split, and leaves them for another process to reduce.
// Only data in this process allows it.
func MapAll[V, R any](w io.Writer, data Data, r Round[V, R]) error {
	_, err := Run(data, &mapping[V, R]{round: r, out: w, waiting: map[int]*bytes.Buffer{}})
	return err
}

type mapping[V, R any] struct {
	round   Round[V, R]
	mutex   sync.Mutex
	out     io.Writer
	waiting map[int]*bytes.Buffer // by split, for those before it
	written int
}

func (m *mapping[V, R]) Info() Info { return Info{Name: "map", Columns: m.round.Info().Columns} }

func (m *mapping[V, R]) Map(split *Split, _ func(int, struct{})) error {
	var lines bytes.Buffer
	err := MapTo(&lines, m.round, split)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if err == nil {
		m.waiting[split.Index] = &lines
	}
	for ; err == nil && m.waiting[m.written] != nil; m.written++ {
		_, err = m.waiting[m.written].WriteTo(m.out)
		delete(m.waiting, m.written)
	}
	return err
}

func (*mapping[V, R]) Reduce(iter.Seq2[record.Record[struct{}], error]) (struct{}, error) {
	return struct{}{}, nil
}
