package task

// This file holds what passes between the Hadoop engine and its tasks: the job that
// it ships, and the outcome that it reads back. Both sides are always of one release.

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/progress"
	"github.com/gevreg/gevreg/internal/base/version"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/round"
)

// Job is one round over some splits.
type Job struct {
	Release string `json:"release"`
	// Round is empty in a job that only counts rows.
	Round string          `json:"round"`
	Plan  json.RawMessage `json:"plan"`
	// Columns are read from Table or, if that is nil, from files of blocks that hold Held.
	Columns []table.Request `json:"columns"`
	Table   *table.Common   `json:"table,omitempty"`
	Held    []table.Request `json:"held,omitempty"`
	// Keep has each map leave the blocks that it parses in its RowsFile.
	Keep bool `json:"keep,omitempty"`
	// Parts is as in round.Info.
	Parts int `json:"parts,omitempty"`
	// Splits are in the order of their rows, which is not the order of Hadoop's partitions.
	Splits []Split `json:"splits"`
	// Settled says that the splits' Before is known.
	Settled bool `json:"settled,omitempty"`
}

// Split is some whole files, or a stretch of one.
type Split struct {
	Files []File `json:"files"`
	table.Stretch
	// Share is about what part of the rows it holds.
	Share  float64 `json:"share"`
	Before Before  `json:"before"`
}

// File is one of the table's, or one of blocks.
type File struct {
	// Address is where a task finds it, and Name, unless it is the same, what the user calls it.
	Address   string            `json:"address"`
	Name      string            `json:"name,omitempty"`
	Partition []table.Partition `json:"partition,omitempty"`
}

// Before counts the table's rows before a split, and the lines of the file in which it starts.
type Before struct {
	Rows  int64 `json:"rows"`
	Lines int64 `json:"lines"`
}

// Tally is what a mapper read.
type Tally struct {
	// Rows is -1 if the round stopped reading early.
	Rows  int64       `json:"rows"`
	Found table.Found `json:"found"`
	// Numeric says, for each column kept, that some of its cells lost their spelling.
	Numeric   []bool `json:"numeric,omitempty"`
	KeptBytes int64  `json:"kept_bytes,omitempty"`
	// PeakBytes is the most memory that the mapper held, or 0 if its system does not say.
	PeakBytes int64 `json:"peak_bytes"`
}

// RowsFile names the blocks that a map keeps, or that a reducer is routed.
func RowsFile(index int) string { return fmt.Sprintf("rows-%05d", index) }

// TextFile names the text that a map writes.
func TextFile(index int) string { return fmt.Sprintf("text-%05d", index) }

// Outcome is what the first reducer prints. It has a tally for each split, and
// either the round's result or the failure that comes first in the table.
type Outcome struct {
	Tallies []Tally `json:"tallies"`
	// Failure is an error that running the task again would only repeat. Hadoop has no
	// exit status for that, so it travels as a record, and the task succeeds.
	Failure *notice.Notice  `json:"failure,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
}

// Settle returns the splits, each told how many rows and lines come before it.
func Settle(splits []Split, tallies []Tally) []Split {
	settled := slices.Clone(splits)
	var before Before
	for i, tally := range tallies {
		if splits[i].Start == 0 {
			before.Lines = 0
		}
		settled[i].Before, before = before, Before{before.Rows + tally.Rows, before.Lines + tally.Found.Lines}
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

// Task is what a stage has to work with, besides its job.
type Task struct {
	Environment
	Board *progress.Board
	Store store.Store
	// Formats has the Parquet and Unzip with which to read the table.
	Formats table.Options
}

// Stage is Job.Map or Job.Reduce.
type Stage func(j *Job, t Task, in io.Reader, out io.Writer) error

// Serve runs one stage of the job in a file, from standard input to standard output.
func Serve(path string, t Task, stage Stage) error {
	if !t.InJob() {
		return notice.New(NotInJob, "this is not a task of a Hadoop job")
	}
	t.Board = &progress.Board{}
	defer Heartbeat(os.Stderr, t.Board, HeartbeatInterval)()
	var job Job
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &job)
	}
	if err != nil {
		return notice.New(BrokenJob, "cannot use the job's file: %w", err)
	}
	return stage(&job, t, os.Stdin, os.Stdout)
}
