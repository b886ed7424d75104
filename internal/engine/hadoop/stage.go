package hadoop

// This file puts the table where tasks can read it.

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/task"
)

// requests is how many files are worked on at once. The time goes in waiting for HDFS.
const requests = 8

// file is one of the table's files, as a job reads it.
type file struct {
	task.File
	size      int64
	stretches []table.Stretch // nil if it is read whole
}

// input returns the data set that serves a round's columns, for the least work.
func (e *Engine) input(columns []table.Request) (data *dataSet, err error) {
	switch {
	case e.kept.serves(columns):
		return e.kept, nil
	case e.files == nil:
		e.kept, err = e.stageMemory(columns)
		return e.kept, err
	case e.source != nil:
		return e.source, nil
	}
	inputs := e.files.Inputs()
	e.staged = make([]*file, len(inputs))
	var say sync.Once
	err = parallel.For(len(inputs), requests, func(i int) (err error) {
		if err := e.env.Err(); err != nil {
			return err
		}
		var obstacle string
		if e.staged[i], obstacle, err = e.find(inputs[i]); err != nil || obstacle == "" {
			return err
		}
		if e.DryRun == nil {
			say.Do(func() { e.Say(fmt.Sprintf("copying %s to the scratch folder, as %s", e.table.Label(), obstacle)) })
		}
		return e.copyFile(inputs[i], e.staged[i], store.Join(e.scratch, fmt.Sprintf("table-%05d", i)))
	})
	if err != nil {
		return nil, err
	}
	each := splitBytes(e.staged, e.Splits)
	err = parallel.For(len(inputs), requests, func(i int) (err error) {
		if f := e.staged[i]; f.size > each {
			f.stretches, err = e.files.Cut(inputs[i], f.size, each)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	e.source = &dataSet{splits: gather(e.staged, each), common: new(e.files.Common())}
	return e.source, nil
}

// keepFilesWhole reports whether that is a change.
func (e *Engine) keepFilesWhole() (changed bool) {
	for _, f := range e.staged {
		changed, f.stretches = changed || len(f.stretches) > 1, nil
	}
	e.source, e.kept = &dataSet{splits: gather(e.staged, splitBytes(e.staged, e.Splits)), common: e.source.common}, nil
	return changed
}

// find also says why tasks cannot read the file where it is, if they cannot.
func (e *Engine) find(input table.Input) (f *file, obstacle string, err error) {
	f = &file{File: task.File{Name: input.Name, Partition: input.Partition}}
	if input.Path == "" {
		return f, "it is not a file", nil
	}
	system := e.Store.At(input.Path)
	if f.Address, err = system.Abs(input.Path); err != nil {
		return nil, "", err
	}
	info, err := system.Stat(f.Address)
	switch {
	case err != nil:
		return nil, "", err
	case !info.Mode().IsRegular() || strings.HasPrefix(f.Address, "/dev/") || strings.HasPrefix(f.Address, "/proc/"): // those differ between processes
		obstacle = "it is not a file"
	case !store.IsRemote(f.Address) && store.IsRemote(e.scratch):
		obstacle = "the workers cannot see this machine's files"
	case !utf8.ValidString(f.Address):
		obstacle = "a file's name is not UTF-8"
	}
	if f.size = info.Size(); obstacle == "" && f.Name == f.Address {
		f.Name = ""
	}
	return f, obstacle, nil
}

// addressable reports whether a path survives the trip to a task. Path refuses a colon,
// braces mean a glob or a property, and Java recodes by its locale.
func addressable(name string) bool {
	return !strings.ContainsAny(name, `:\{}`) && !strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' })
}

func (e *Engine) copyFile(input table.Input, f *file, address string) error {
	f.Address = address
	write := func(w io.Writer) (err error) {
		content, read := io.Pipe() // so that cancelling does not wait for a silent input
		defer content.Close()
		defer context.AfterFunc(e.env.Context, func() { content.Close() })()
		go func() {
			source, err := input.Open()
			if err == nil {
				_, err = io.Copy(read, source)
				_ = source.Close() // it was only read
			}
			read.CloseWithError(err)
		}()
		f.size, err = io.Copy(w, content)
		return err
	}
	if e.DryRun != nil {
		return write(io.Discard)
	}
	if err := e.Store.At(address).Create(address, write); err != nil {
		return notice.New(BadScratch, "cannot copy %s to %s: %w", words.OneLine(input.Name), address, err)
	}
	return nil
}
