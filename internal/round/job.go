package round

// This file holds what an engine sees: a round with its types hidden.

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"sync"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/data/table"
)

// Job is one run of a round.
type Job interface {
	Info() Info
	// Output is set only in the process that called Write.
	Output() Output

	// Map and Reduce run the round in this process, with the records in memory.
	Map(split *Split) error
	Reduce() error

	// Plan is the round as JSON. The job that another process makes from it maps to
	// lines of records, and reduces those, once sorted, to a result for SetResult,
	// whose places table.SettlePlaces has settled by linesBefore.
	Plan() ([]byte, error)
	MapTo(w io.Writer, split *Split) error
	ReduceFrom(r io.Reader, linesBefore []int64) (result []byte, err error)
	SetResult(result []byte) error
}

// Load makes a job from the Plan of a round of type P.
func Load[P Round[V, R], V, R any](plan []byte) (Job, error) {
	var r P
	if err := json.Unmarshal(plan, &r); err != nil {
		return nil, err
	}
	return &job[V, R]{round: r}, nil
}

type job[V, R any] struct {
	round   Round[V, R]
	output  Output
	mutex   sync.Mutex
	records []record.Record[V]
	result  R
}

func (j *job[V, R]) Info() Info { return j.round.Info() }

func (j *job[V, R]) Output() Output { return j.output }

func (j *job[V, R]) Map(split *Split) error {
	return j.round.Map(split, func(key int, value V) {
		j.mutex.Lock()
		defer j.mutex.Unlock()
		j.records = append(j.records, record.Record[V]{Key: key, Value: value})
	})
}

func (j *job[V, R]) Reduce() (err error) {
	slices.SortStableFunc(j.records, func(a, b record.Record[V]) int { return cmp.Compare(a.Key, b.Key) })
	j.result, err = j.round.Reduce(parallel.Each(j.records))
	return err
}

func (j *job[V, R]) Plan() ([]byte, error) { return json.Marshal(j.round) }

func (j *job[V, R]) MapTo(w io.Writer, split *Split) error { return MapTo(w, j.round, split) }

// MapTo writes a split's records as lines.
func MapTo[V, R any](w io.Writer, r Round[V, R], split *Split) error {
	var failure error
	out, name := bufio.NewWriter(w), r.Info().Name
	err := r.Map(split, func(key int, value V) {
		failure = cmp.Or(failure, record.Write(out, name, record.Record[V]{Key: key, Value: value}))
	})
	return cmp.Or(err, failure, out.Flush())
}

func (j *job[V, R]) ReduceFrom(r io.Reader, linesBefore []int64) ([]byte, error) {
	result, err := j.round.Reduce(record.Read[V](r, j.Info().Name))
	if err != nil {
		return nil, err
	}
	table.SettlePlaces(&result, linesBefore)
	return json.Marshal(result)
}

func (j *job[V, R]) SetResult(result []byte) error { return json.Unmarshal(result, &j.result) }
