package hadoop

// This file runs one Streaming job, and takes in what it found.

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/version"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/task"
)

// pass returns the round's result, and the folder of its output.
func (e *Engine) pass(info round.Info, plan []byte, data *dataSet) (result []byte, output string, err error) {
	e.passes++
	name := cmp.Or(info.Name, "count")
	output = store.Join(e.scratch, fmt.Sprintf("%d-%s", e.passes, name))
	job := &task.Job{
		Release: version.String(), Round: info.Name, Plan: plan, Columns: info.Columns, Table: data.common, Held: data.held,
		Keep: data.common != nil && !info.Once && info.Header == "", Parts: info.Parts, Splits: data.splits, Settled: data.rows != nil,
	}
	reducers := max(info.Parts, 1)
	if info.Header != "" {
		reducers = 0
	}
	arguments := e.arguments(name, output, reducers)
	if e.DryRun != nil {
		_, err := fmt.Fprintln(e.DryRun, shellLine(append([]string{e.install.program("hadoop")}, arguments...)))
		return nil, "", cmp.Or(err, ErrDryRun)
	}
	r := &report{title: fmt.Sprintf("job %d (%s)", e.passes, name), say: e.Say, board: e.env.Progress, began: time.Now()}
	maps := data.maps()
	if err = e.ship(job, maps, output); err == nil {
		err = e.stream(r, arguments)
	}
	var outcome *task.Outcome
	if err == nil {
		outcome, err = e.outcome(job, output, len(maps), reducers)
	}
	if data.common != nil && e.env.Err() == nil {
		err = cmp.Or(e.files.Unchanged(), err)
	}
	if err != nil {
		return nil, "", err
	}
	r.finish(outcome.Tallies)
	return outcome.Result, output, e.learn(job, data, output, outcome.Tallies)
}

// indexFile is a job's input. Hadoop starts a map for each of its lines.
func indexFile(output string) string { return output + "-splits" }

func (e *Engine) ship(job *task.Job, maps []string, output string) error {
	text, err := json.Marshal(job)
	if err == nil {
		err = os.WriteFile(filepath.Join(e.work, jobFile), text, 0o600)
	}
	if err != nil {
		return err
	}
	err = e.Store.At(output).Create(indexFile(output), func(w io.Writer) error {
		_, err := io.WriteString(w, strings.Join(maps, "\n")+"\n")
		return err
	})
	if err != nil { // an encryption zone or a full quota takes a folder, but no file
		return notice.New(BadScratch, "cannot write in the scratch folder %s: %w", e.scratch, err)
	}
	return nil
}

// outcome fails with the job's own failure, if it has one.
func (e *Engine) outcome(job *task.Job, output string, maps, reducers int) (outcome *task.Outcome, err error) {
	var text []byte
	if reducers == 0 {
		text, err = e.reduceHere(job, output, maps)
	} else {
		text, err = e.Store.ReadFile(partFile(output, 0))
	}
	if outcome = new(task.Outcome); err == nil {
		err = json.Unmarshal(text, outcome)
	}
	switch {
	case err != nil:
		return nil, notice.New(task.BrokenJob, "cannot read the result of job %d in %s: %w", e.passes, output, err)
	case outcome.Failure != nil:
		return nil, outcome.Failure
	}
	return outcome, nil
}

// reduceHere serves a job with no reducer, whose maps print only a few small records each.
func (e *Engine) reduceHere(job *task.Job, output string, maps int) ([]byte, error) {
	parts := make([][]byte, maps)
	err := parallel.For(len(parts), requests, func(i int) (err error) {
		parts[i], err = e.Store.ReadFile(partFile(output, i))
		return err
	})
	if err != nil {
		return nil, err
	}
	var printed bytes.Buffer
	lines := slices.SortedFunc(bytes.Lines(bytes.Join(parts, nil)), bytes.Compare)
	err = job.Reduce(task.Task{}, bytes.NewReader(bytes.Join(lines, nil)), &printed)
	return printed.Bytes(), err
}

func (e *Engine) learn(job *task.Job, data *dataSet, output string, tallies []task.Tally) error {
	err := data.learn(tallies)
	for i := 0; i < len(tallies) && err == nil && data.common != nil; i++ {
		err = e.files.Learn(tallies[i].Found)
	}
	if err == nil && job.Keep && readToTheEnd(tallies) {
		e.kept = data.kept(output, job.Columns, tallies)
		for i := 0; i < len(tallies) && e.Splits == 0; i++ {
			e.kept.sizes = append(e.kept.sizes, tallies[i].KeptBytes)
		}
	}
	return err
}
