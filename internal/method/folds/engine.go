package folds

// This file runs any round over one side of a fold.

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/round"
)

// Prefix starts the name of a round that runs over a fold. The round's own name follows.
const Prefix = "fold-"

// Of returns an engine whose rounds see only the side's rows.
func (s Side) Of(whole round.Engine) round.Engine {
	env := whole.Env()
	env.Progress = env.Progress.Within(fmt.Sprintf("Fold %d of %d", s.Fold+1, s.Folds))
	return engine{whole, s, env}
}

type engine struct {
	round.Engine
	side Side
	env  parallel.Env
}

func (e engine) Env() parallel.Env { return e.env }

func (e engine) Table() table.Source { return source{e.Engine.Table(), e.side.storage} }

type source struct {
	table.Source
	storage table.Storage
}

func (s source) Storage() table.Storage { return s.storage }

func (e engine) Run(inner round.Job) (round.Data, error) { return e.Engine.Run(job{inner, e.side}) }

type job struct {
	round.Job
	side Side
}

type plan struct {
	Side  Side            `json:"side"`
	Round json.RawMessage `json:"round"`
}

// Load makes the job of a round over a fold, given what makes the round's own.
func Load(text []byte, load func(plan []byte) (round.Job, error)) (round.Job, error) {
	var p plan
	if err := json.Unmarshal(text, &p); err != nil {
		return nil, err
	}
	inner, err := load(p.Round)
	return job{inner, p.Side}, err
}

func (j job) Plan() ([]byte, error) {
	inner, err := j.Job.Plan()
	if err != nil {
		return nil, err
	}
	return json.Marshal(plan{j.side, inner})
}

// Info has every column kept, since the next fold reads it too.
func (j job) Info() round.Info {
	info := j.Job.Info()
	info.Columns, _ = j.side.reading(info.Columns)
	info.Name, info.Numbered, info.Once = Prefix+info.Name, true, false
	return info
}

func (j job) Map(split *round.Split) error { return j.Job.Map(j.narrowed(split)) }

func (j job) MapTo(w io.Writer, split *round.Split) error { return j.Job.MapTo(w, j.narrowed(split)) }

func (j job) narrowed(split *round.Split) *round.Split {
	own, narrow := j.Job.Info().Columns, *split
	_, at := j.side.reading(own)
	chosen := parallel.Map(split.Workers, split.Blocks, func(block *table.Block) (*table.Block, error) {
		parts, err := j.side.parts(block, at)
		rows := parts[:0]
		for row, part := range parts {
			if j.side.has(part) {
				rows = append(rows, row)
			}
		}
		return (&table.Block{Rows: block.Rows, Runs: block.Runs, Columns: block.Columns[:len(own)]}).Select(rows), err
	})
	narrow.Blocks = func(yield func(*table.Block, error) bool) {
		for block, err := range chosen {
			if (err != nil || block.Rows > 0) && !yield(block, err) {
				return
			}
		}
	}
	return &narrow
}
