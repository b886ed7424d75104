// Package hadoop runs each round as one Hadoop Streaming job, through gevmap and
// gevreduce. It drives Hadoop's own client, so it works wherever hadoop jar does.
package hadoop

// This file runs rounds, and owns the folders that they need.

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/version"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/task"
)

// Options are the user's choices. Only ContainerMB, Wait and Say have no useful zero.
type Options struct {
	Queue, JobName string
	ContainerMB    int
	// Properties are NAME=VALUE.
	Properties []string
	// Splits is about how many maps should read the table.
	Splits int
	// Binaries is the folder of gevmap and gevreduce, and Jar the Streaming jar.
	Binaries, Jar string
	// Scratch is the folder in which the engine makes its own.
	Scratch string
	// Wait limits how long a master daemon may stay silent.
	Wait time.Duration
	// DryRun, if set, gets the first job's command, and nothing is run or written.
	DryRun io.Writer
	// Store must reach the table's files and Scratch.
	Store store.Store
	// Say tells the user one line.
	Say func(line string)
}

// The defaults of Options.
const (
	// DefaultContainerMB passes YARN's stock check on virtual memory, 2.1 times this,
	// which Java and an idle Go program together fail in the stock 1024 MB.
	DefaultContainerMB = 2048
	DefaultWait        = 35 * time.Second
)

// ErrDryRun is returned by the first Run, once it has printed the command.
var ErrDryRun = errors.New("this was a dry run")

// Engine is a table on Hadoop.
type Engine struct {
	Options
	table   table.Source
	files   *table.Table // the same, or nil if it is not in files
	install *installation
	// work is the client's local folder, and scratch the folder that tasks can reach.
	work, scratch string

	env     parallel.Env // its context is also done once Close is called
	cancel  context.CancelFunc
	running sync.Mutex // held by Run, and guards all below
	made    []string   // the folders to remove
	source  *dataSet
	staged  []table.Request // what source holds, if it is not the table's own text
	inOrder bool            // the table's text cannot be read in splits
	passes  int
}

// New finds Hadoop and the binaries, and checks that the cluster answers. A nil env has the defaults.
// Cancelling its context kills a running job; call Close after in any case.
func New(t table.Source, env *parallel.Env, options Options) (*Engine, error) {
	install, err := findInstallation(options)
	if err != nil {
		return nil, err
	}
	name := "gevreg-" + strings.ToLower(rand.Text()[:12])
	e := &Engine{Options: options, table: t, install: install, env: env.OrDefault()}
	e.files, _ = t.(*table.Table)
	if e.work, err = filepath.Abs(filepath.Join(os.TempDir(), name)); err != nil {
		return nil, err
	}
	if e.scratch, err = install.scratchFolder(options.Store, options.Scratch, name+"-scratch"); err != nil {
		return nil, err
	}
	e.Say(install.describe())
	if options.DryRun == nil {
		if err := e.checkMasters(); err != nil {
			return nil, err
		}
	}
	e.env.Context, e.cancel = context.WithCancel(e.env.Context)
	return e, nil
}

// Close kills any running job, and removes the engine's folders. It may be called during a Run.
func (e *Engine) Close() {
	e.cancel()
	e.running.Lock()
	defer e.running.Unlock()
	for _, folder := range e.made {
		if err := e.Store.At(folder).RemoveAll(folder); err != nil {
			e.Say(fmt.Sprintf("warning: remove %s yourself: %v", folder, err))
		}
	}
	e.made = nil
}

// Table returns the table.
func (e *Engine) Table() table.Source { return e.table }

// Env returns the context, workers and progress of the driver's own work.
func (e *Engine) Env() parallel.Env { return e.env }

// Passes counts the jobs run.
func (e *Engine) Passes() int { return e.passes }

// Run runs a job on the table.
func (e *Engine) Run(job round.Job) (round.Data, error) {
	made, err := e.run(job, nil)
	if needsWholeFile(err) { // nothing was delivered, and this time the table is copied
		return e.run(job, nil)
	}
	return made, err
}

// needsWholeFile reports whether a split met what only a reader of the whole table can judge.
func needsWholeFile(err error) bool { return err != nil && notice.Of(err).Code == table.WholeFile }

// madeData is a data set that a round made.
type madeData struct {
	*Engine
	data *dataSet
}

func (d madeData) Run(job round.Job) (round.Data, error) { return d.run(job, d.data) }

// run reads the table if data is nil.
func (e *Engine) run(job round.Job, data *dataSet) (made round.Data, err error) {
	e.running.Lock()
	defer e.running.Unlock()
	defer func() {
		if err != nil {
			err, e.inOrder = cmp.Or(e.env.Err(), err), e.inOrder || needsWholeFile(err)
		}
	}()
	info := job.Info()
	plan, err := job.Plan()
	if err == nil {
		_, err = task.Load(info.Name, plan) // refuses a round that tasks do not know
	}
	if err = cmp.Or(e.env.Err(), err); err == nil && data == nil {
		err = e.stage(info.Columns)
	}
	if err != nil {
		return nil, err
	}
	data = cmp.Or(data, e.source)
	if (info.Numbered || info.Parts > 0) && !data.numbered() { // routed blocks are ordered by their rows' numbers
		if _, _, err := e.pass(round.Info{}, nil, data); err != nil {
			return nil, err
		}
	}
	result, output, err := e.pass(info, plan, data)
	if data.layouts != nil && e.env.Err() == nil {
		err = cmp.Or(e.files.Unchanged(), err)
	}
	if err == nil && info.Header != "" {
		err = e.deliver(textParts(output, data), info.Header, job.Output())
	}
	if err != nil {
		return nil, err
	}
	return madeData{e, partsOf(output, info.Parts)}, job.SetResult(result)
}

// makeFolders keeps both private, as they hold the user's rows.
func (e *Engine) makeFolders() error {
	if e.DryRun != nil {
		return nil
	}
	for _, folder := range []string{e.work, e.scratch} {
		system := e.Store.At(folder)
		err := system.MkdirAll(store.Join(folder, ".."), 0o777)
		if err == nil {
			err = system.MkdirAll(folder, 0o700)
		}
		if err != nil {
			return notice.New(BadScratch, "cannot make the scratch folder %s: %w; name a folder that you may write in", folder, err)
		}
		e.made = append(e.made, folder)
	}
	for name, path := range e.install.binaries {
		if err := os.Symlink(path, filepath.Join(e.work, name)); err != nil {
			return err
		}
	}
	return nil
}

// pass runs one Streaming job. It returns the round's result, and the folder of its output.
func (e *Engine) pass(info round.Info, plan []byte, data *dataSet) (result []byte, output string, err error) {
	e.passes++
	name := cmp.Or(info.Name, "count")
	output = store.Join(e.scratch, fmt.Sprintf("%d-%s", e.passes, name))
	arguments := e.arguments(name, data, output, reducers(info, data))
	if e.DryRun != nil {
		_, err := fmt.Fprintln(e.DryRun, shellLine(append([]string{e.install.program("hadoop")}, arguments...)))
		return nil, "", cmp.Or(err, ErrDryRun)
	}
	job := task.Job{Release: version.String(), Round: info.Name, Plan: plan, Layouts: data.layouts, Splits: data.splits}
	text, err := json.Marshal(job)
	if err == nil {
		err = os.WriteFile(filepath.Join(e.work, jobFile), text, 0o600)
	}
	r := &report{title: fmt.Sprintf("job %d (%s)", e.passes, name), say: e.Say, board: e.env.Progress, began: time.Now()}
	if err == nil {
		err = e.submit(r, arguments)
	}
	if err != nil {
		return nil, "", err
	}
	outcome, err := e.readOutcome(partFile(output, 0))
	switch {
	case err != nil:
		return nil, "", notice.New(task.BrokenJob, "cannot read the result of job %d in %s: %w", e.passes, output, err)
	case outcome.Failure != nil:
		return nil, "", outcome.Failure
	}
	r.finish(outcome.Tallies)
	return outcome.Result, output, data.learn(outcome.Tallies)
}

func (e *Engine) readOutcome(path string) (*task.Outcome, error) {
	part, err := e.Store.At(path).Open(path)
	if err != nil {
		return nil, err
	}
	outcome, err := task.ReadOutcome(part)
	return outcome, cmp.Or(err, part.Close())
}
