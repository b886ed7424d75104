// Package hadoop runs each round as one Hadoop Streaming job, through gevmap and
// gevreduce. It drives Hadoop's own client, so it works wherever hadoop jar does.
package hadoop

// This file runs rounds, and owns the folders that they need.

import (
	"cmp"
	"context"
	"crypto/rand"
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
	staged  []*file
	// source is the table's files, and kept the blocks of the columns last parsed.
	source, kept *dataSet
	passes       int
	// stream runs a job. Tests replace it.
	stream func(r *report, arguments []string) error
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
	e.stream = e.submit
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
func (e *Engine) Run(job round.Job) (round.Data, error) { return madeData{Engine: e}.Run(job) }

// madeData is a data set that a round made or, with none, the table.
type madeData struct {
	*Engine
	data *dataSet
}

func (d madeData) Run(job round.Job) (round.Data, error) {
	d.running.Lock()
	defer d.running.Unlock()
	made, err := d.run(job, d.data)
	if err != nil && notice.Of(err).Code == table.WholeFile && d.keepFilesWhole() { // nothing was delivered
		d.Say("reading each file in one map, as " + err.Error())
		made, err = d.run(job, nil)
	}
	if err != nil {
		return nil, cmp.Or(d.env.Err(), err)
	}
	return madeData{d.Engine, made}, nil
}

// run reads the table if data is nil.
func (e *Engine) run(job round.Job, data *dataSet) (made *dataSet, err error) {
	info := job.Info()
	plan, err := job.Plan()
	if err == nil {
		_, err = task.Load(info.Name, plan) // refuses a round that tasks do not know
	}
	if err = cmp.Or(e.env.Err(), err); err == nil && e.made == nil {
		err = e.makeFolders()
	}
	if err == nil && data == nil {
		data, err = e.input(info.Columns)
	}
	if err != nil {
		return nil, err
	}
	if (info.Numbered || info.Parts > 0) && !data.numbered() { // routed blocks are ordered by their rows' numbers
		if _, _, err := e.pass(round.Info{Columns: info.Columns}, nil, data); err != nil {
			return nil, err
		}
		if data, err = e.input(info.Columns); err != nil {
			return nil, err
		}
	}
	result, output, err := e.pass(info, plan, data)
	if err == nil && info.Header != "" {
		err = e.deliver(output, len(data.splits), info.Header, job.Output())
	}
	if err != nil {
		return nil, err
	}
	return partsOf(output, info.Parts), job.SetResult(result)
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
