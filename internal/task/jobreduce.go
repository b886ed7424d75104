package task

// This file holds the reducer of the engine's jobs.

import (
	"bufio"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"io"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
)

// Reduce writes one part of the data set that the round makes, if it makes one. The first reducer prints the Outcome.
func (j *Job) Reduce(t Task, in io.Reader, out io.Writer) error {
	t.Board.Set("Reducing")
	reducers := max(t.Reduces, 1)
	if t.Partition >= reducers {
		return notice.New(BadEnvironment, "this is reducer %d of %d; mapreduce_task_partition counts from 0", t.Partition, reducers)
	}
	lines := &receiver{in: bufio.NewReaderSize(in, 1<<16), route: routes(reducers)[t.Partition]}
	lines.next()
	if t.Partition == 0 {
		outcome, err := j.outcome(lines)
		if err == nil {
			err = json.NewEncoder(out).Encode(outcome)
		}
		if err != nil {
			return err
		}
	}
	for lines.kind != noLine && lines.kind != blockLine { // a failure leaves records unread
		lines.next()
	}
	if j.Parts == 0 {
		return lines.failure
	}
	return savePart(t, lines)
}

func savePart(t Task, lines *receiver) error {
	part, err := NewSpool("")
	if err != nil {
		return err
	}
	defer part.Discard()
	var block []byte
	for ; lines.kind == blockLine && err == nil; lines.next() {
		block, err = base64.StdEncoding.AppendDecode(block[:0], lines.payload)
		part.addEncoded(block)
	}
	if part.EndBlocks(); err != nil || lines.failure != nil {
		return cmp.Or(err, lines.failure)
	}
	return part.Save(t.Store, t.Output, RowsFile(t.Partition))
}

func (j *Job) outcome(lines *receiver) (*Outcome, error) {
	outcome := &Outcome{}
	for ; lines.kind == tallyLine; lines.next() {
		var tally Tally
		if err := json.Unmarshal(lines.payload, &tally); err != nil {
			return nil, err
		}
		outcome.Tallies = append(outcome.Tallies, tally)
	}
	var linesBefore []int64
	if splits := j.Splits; len(outcome.Tallies) == len(splits) {
		if !j.Settled {
			splits = Settle(splits, outcome.Tallies)
		}
		for _, split := range splits {
			linesBefore = append(linesBefore, split.Before.Lines)
		}
	}
	defer table.SettlePlaces(outcome, linesBefore)
	if lines.kind == failureLine {
		return outcome, json.Unmarshal(lines.payload, &outcome.Failure)
	}
	job, err := j.load("gevreduce")
	switch {
	case err != nil:
	case len(outcome.Tallies) != len(j.Splits):
		err = notice.New(BrokenJob, "%d of the job's %d splits reached the reducer", len(outcome.Tallies), len(j.Splits))
	case job != nil:
		outcome.Result, err = job.ReduceFrom(lines, linesBefore)
	}
	if err != nil {
		outcome.Failure = notice.Of(err)
	}
	return outcome, nil
}
