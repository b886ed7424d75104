package task

// This file holds what passes between the Hadoop engine and its tasks: the job that
// it ships, and the outcome that it reads back. Both sides are always of one release.

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/progress"
	"github.com/gevreg/gevreg/internal/base/version"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/round"
)

// Job is one round over some splits.
type Job struct {
	Release string `json:"release"`
	// Round is empty in a job that only counts rows.
	Round string          `json:"round"`
	Plan  json.RawMessage `json:"plan"`
	// Layouts are of the table's files. There are none if an earlier job made the data.
	Layouts []table.Layout `json:"layouts"`
	// Splits are in the order of their rows, which is not the order of Hadoop's partitions.
	Splits []Split `json:"splits"`
}

// Split is one map's input.
type Split struct {
	// Path has no scheme or server. Start and Length are in stored bytes.
	Path   string `json:"path"`
	Start  int64  `json:"start"`
	Length int64  `json:"length"`
	Layout int    `json:"layout"`
	table.Stretch
}

// Tally is what a mapper read. The engine numbers rows and lines from these.
type Tally struct {
	Lines int64 `json:"lines"`
	// Rows is -1 if the round stopped reading early.
	Rows int64 `json:"rows"`
	// PeakBytes is the most memory that the mapper held, or 0 if its system does not say.
	PeakBytes int64 `json:"peak_bytes"`
}

// Outcome is the first line of a job's output. It has a tally for each split, and
// either the round's result or the failure that comes first in the table.
type Outcome struct {
	Tallies []Tally `json:"tallies"`
	// Failure is an error that running the task again would only repeat. Hadoop has no
	// exit status for that, so it travels as a record, and the task succeeds.
	Failure *notice.Notice  `json:"failure,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
}

// The lines of a job's output start with one of these.
const (
	outcomeMark = "outcome\t"
	blockMark   = "block\t"
)

// ReadOutcome reads the start of a job's first part file.
func ReadOutcome(part io.Reader) (*Outcome, error) {
	line, err := bufio.NewReader(part).ReadBytes('\n')
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{}
	return outcome, json.Unmarshal(bytes.TrimPrefix(line, []byte(outcomeMark)), outcome)
}

// Settle returns the splits, each told how many rows and lines come before it.
func Settle(splits []Split, tallies []Tally) []Split {
	settled := make([]Split, len(splits))
	var rows, lines int64
	for i, split := range splits {
		if split.First {
			lines = 0
		}
		split.Rows, split.Lines, split.Unsettled = rows, lines, 0
		settled[i], rows, lines = split, rows+tallies[i].Rows, lines+tallies[i].Lines
	}
	return settled
}

// load returns nil for a job that only counts rows.
func (j *Job) load(program string) (round.Job, error) {
	if j.Release != version.String() {
		return nil, notice.New(OtherRelease, "%s is version %s, but gevreg is %s; build the three commands together", program, version.String(), j.Release)
	}
	if j.Round == "" {
		return nil, nil
	}
	return Load(j.Round, j.Plan)
}

// Stage is Job.Map or Job.Reduce.
type Stage func(j *Job, env Environment, board *progress.Board, in io.Reader, out io.Writer) error

// Serve runs one stage of the job in a file, from standard input to standard output.
func Serve(path string, env Environment, stage Stage) error {
	if !env.InJob() {
		return notice.New(NotInJob, "this is not a task of a Hadoop job")
	}
	board := &progress.Board{}
	defer Heartbeat(os.Stderr, board, HeartbeatInterval)()
	var job Job
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &job)
	}
	if err != nil {
		return notice.New(BrokenJob, "cannot use the job's file: %w", err)
	}
	return stage(&job, env, board, os.Stdin, os.Stdout)
}
