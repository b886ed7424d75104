package rowset

// This file merges rows that have equal predictors.

import (
	"encoding/binary"
	"math"

	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Tally holds each distinct row once, with its counts added up.
type Tally struct {
	limit             int
	index             map[string]int // nil once past the limit
	distinct          gevmodel.Rows
	events, nonEvents []float64
}

// NewTally returns a tally that gives up at more than limit distinct rows.
func NewTally(limit int) *Tally { return &Tally{limit: limit, index: map[string]int{}} }

// Add counts a batch in. Nil stands for a batch with too many distinct rows.
func (t *Tally) Add(batch *gevmodel.Rows) {
	if batch == nil || t.index == nil {
		*t = Tally{}
		return
	}
	var (
		fresh []int
		key   []byte
	)
	columns := predictors(batch)
	for i := range batch.Len() {
		key = key[:0]
		for _, values := range columns {
			if *values != nil {
				key = binary.LittleEndian.AppendUint64(key, math.Float64bits((*values)[i]))
			}
		}
		for _, f := range batch.Factors {
			key = binary.LittleEndian.AppendUint16(key, f.Codes[i])
		}
		at, found := t.index[string(key)]
		if !found {
			if at = len(t.index); at == t.limit {
				*t = Tally{}
				return
			}
			t.index[string(key)], fresh, t.events, t.nonEvents = at, append(fresh, i), append(t.events, 0), append(t.nonEvents, 0)
		}
		t.events[at] += batch.Events[i]
		t.nonEvents[at] += batch.NonEvents[i]
	}
	Append(&t.distinct, Take(batch, fresh))
}

// Len counts the distinct rows.
func (t *Tally) Len() int { return len(t.index) }

// Rows returns the distinct rows, or nil if there were too many.
func (t *Tally) Rows() *gevmodel.Rows {
	if t.index == nil {
		return nil
	}
	rows := t.distinct
	rows.Events, rows.NonEvents = t.events, t.nonEvents
	return &rows
}

// mostDistinct bounds the memory and time that Compact can waste.
const mostDistinct = 1 << 16

// Compact returns the batches' distinct rows or, if there are very many, the batches as they are.
func Compact(batches ...*gevmodel.Rows) []*gevmodel.Rows {
	tally := NewTally(mostDistinct)
	for _, batch := range batches {
		tally.Add(batch)
	}
	if distinct := tally.Rows(); distinct != nil {
		return []*gevmodel.Rows{distinct}
	}
	return batches
}
