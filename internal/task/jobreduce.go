package task

// This file holds the reducer of the engine's jobs.

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/progress"
	"github.com/gevreg/gevreg/internal/data/table"
)

// Reduce writes one part of the data set or the text that the round makes, if it makes one.
// The first reducer writes the Outcome before that.
func (j *Job) Reduce(env Environment, board *progress.Board, in io.Reader, out io.Writer) error {
	board.Set("Reducing")
	reducers := max(env.Reduces, 1)
	if env.Partition >= reducers {
		return notice.New(BadEnvironment, "this is reducer %d of %d; mapreduce_task_partition counts from 0", env.Partition, reducers)
	}
	lines, w := &receiver{in: bufio.NewReaderSize(in, 1<<16), route: routes(reducers)[env.Partition]}, bufio.NewWriterSize(out, 1<<16)
	lines.next()
	if env.Partition == 0 {
		outcome, err := j.outcome(lines)
		if err != nil {
			return err
		}
		text, err := json.Marshal(outcome)
		if err != nil {
			return err
		}
		_, _ = fmt.Fprintf(w, "%s%s\n", outcomeMark, text) // Flush reports a failure
	}
	for ; lines.kind != noLine; lines.next() {
		switch lines.kind {
		case blockLine:
			_, _ = fmt.Fprintf(w, "%s%s", blockMark, lines.payload)
		case textLine:
			var text []byte
			if err := json.Unmarshal(lines.payload, &text); err != nil {
				return err
			}
			_, _ = w.Write(text)
		}
	}
	return cmp.Or(lines.failure, w.Flush())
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
	if len(outcome.Tallies) == len(j.Splits) {
		for _, split := range Settle(j.Splits, outcome.Tallies) {
			linesBefore = append(linesBefore, split.Lines)
		}
	}
	defer table.SettlePlaces(&outcome.Failure, linesBefore)
	if lines.kind == failureLine {
		return outcome, json.Unmarshal(lines.payload, &outcome.Failure)
	}
	job, err := j.load("gevreduce")
	switch {
	case err != nil:
	case len(outcome.Tallies) != len(j.Splits):
		err = notice.New(BrokenJob, "%d of the job's %d maps reached the reducer", len(outcome.Tallies), len(j.Splits))
	case job != nil:
		outcome.Result, err = job.ReduceFrom(lines, linesBefore)
	}
	if err != nil {
		outcome.Failure = notice.Of(err)
	}
	return outcome, nil
}
