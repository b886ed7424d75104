package hadoop

// This file puts the table where Hadoop can read it, and works out how Hadoop will split it.

import (
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/gevreg/gevreg/internal/parallel"
	"github.com/gevreg/gevreg/internal/store"
	"github.com/gevreg/gevreg/internal/table"
	"github.com/gevreg/gevreg/internal/task"
	"github.com/gevreg/gevreg/internal/words"
)

// usualSplit is HDFS's usual block. Each map costs a JVM, so a smaller table gets only one.
const usualSplit = 128 << 20

// file is one of the table's files, as a job reads it.
type file struct {
	input   table.Input
	layout  table.Layout
	address string
	size    int64
	packing string
	// obstacle says why Hadoop cannot read it where it is.
	obstacle string
}

func (e *Engine) stageTable() (*dataSet, error) {
	const readers = 8 // the time goes in waiting for HDFS
	var files []*file
	for f, err := range parallel.Map(readers, parallel.Each(e.table.Inputs()), e.inspect) {
		if err != nil {
			return nil, err
		}
		if f != nil {
			files = append(files, f)
		}
	}
	taken, said := map[string]bool{}, map[string]bool{}
	for i, f := range files {
		_, path := store.Cut(f.address)
		if f.obstacle == "" && taken[path] {
			f.obstacle = "another file system has a file at the same path"
		}
		if taken[path] = true; f.obstacle == "" {
			continue
		}
		if !said[f.obstacle] && e.DryRun == nil {
			e.Say(fmt.Sprintf("copying %s to the scratch folder as plain text, as %s", f.input.Name, f.obstacle))
		}
		said[f.obstacle] = true
		if err := e.copyFile(f, store.Join(e.scratch, fmt.Sprintf("table-%05d", i))); err != nil {
			return nil, err
		}
	}
	return cut(files, e.Splits), nil
}

// inspect returns nil for a file with no lines.
func (e *Engine) inspect(input table.Input) (f *file, err error) {
	f = &file{input: input}
	if f.layout, err = e.table.Layout(input); errors.Is(err, table.ErrEmpty) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if input.Path == "" {
		f.obstacle = "it is not a file"
		return f, nil
	}
	system := store.At(input.Path)
	if f.address, err = system.Abs(input.Path); err != nil {
		return nil, err
	}
	info, err := system.Stat(f.address)
	if err != nil {
		return nil, err
	}
	packing, wide, err := input.Packing()
	f.size, f.packing = info.Size(), packing
	switch _, path := store.Cut(f.address); {
	case !info.Mode().IsRegular():
		f.obstacle = "it is not a file"
	case !store.IsRemote(f.address) && store.IsRemote(e.scratch):
		f.obstacle = "the workers cannot see this machine's files"
	case store.IsRemote(f.address) && !e.install.onYARN:
		f.obstacle = "the local runner splits only local files as it is told"
	case wide:
		f.obstacle = "Hadoop cannot cut UTF-16 into lines"
	case packing == table.Zstd:
		f.obstacle = "Hadoop reads zstd only with its native library"
	case packing != packingByName(path):
		f.obstacle = "its name misleads Hadoop about its compression"
	case !addressable(path):
		f.obstacle = "Hadoop would skip or alter its name"
	}
	return f, errors.Join(err, e.closed())
}

// packingByName follows CompressionCodecFactory, which goes by the suffix alone.
func packingByName(name string) string {
	switch suffix := path.Ext(name); suffix {
	case ".gz":
		return table.Gzip
	case ".bz2":
		return table.Bzip2
	case ".deflate", ".snappy", ".lz4", ".zst", ".lzo", ".lzo_deflate":
		return suffix
	}
	return table.Plain
}

// addressable reports whether a path survives the trip to a task. FileInputFormat skips hidden
// files, Path refuses a colon, braces mean a glob or a property, and Java recodes by its locale.
func addressable(name string) bool {
	return !strings.ContainsAny(path.Base(name)[:1], "_.") && !strings.ContainsAny(name, `:\{}`) && strings.TrimSpace(name) == name &&
		!strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' })
}

func (e *Engine) copyFile(f *file, address string) error {
	f.address, f.packing = address, table.Plain
	write := func(w io.Writer) error {
		f.size = 0
		return f.input.CopyText(e.whileOpen(writerFunc(func(p []byte) (int, error) {
			f.size += int64(len(p))
			return w.Write(p)
		})))
	}
	if e.DryRun != nil {
		return write(io.Discard)
	}
	if err := store.At(address).Create(address, write); err != nil {
		return fmt.Errorf("cannot copy %s to %s: %w", words.OneLine(f.input.Name), address, err)
	}
	return nil
}

type writerFunc func(p []byte) (int, error)

func (w writerFunc) Write(p []byte) (int, error) { return w(p) }

// cut repeats mapred.FileInputFormat.getSplits, for a split size that the job then forces.
// Each mapper checks that it was given one of these splits.
func cut(files []*file, wanted int) *dataSet {
	data := &dataSet{splitSize: usualSplit}
	if wanted > 0 {
		var total int64
		for _, f := range files {
			total += f.size
		}
		data.splitSize = (total + int64(wanted) - 1) / int64(wanted)
	}
	for _, f := range files {
		// The lines above a header must all fall in the first split. Hadoop can split bzip2,
		// but it has lost and repeated lines in doing so (HADOOP-18321, HADOOP-18400).
		data.splitSize = max(data.splitSize, int64(f.layout.Start+len("\ufeff")))
		if f.packing == table.Bzip2 {
			data.splitSize = max(data.splitSize, f.size)
		}
	}
	for i, f := range files {
		data.files, data.layouts = append(data.files, f.address), append(data.layouts, f.layout)
		_, path := store.Cut(f.address)
		for start := int64(0); start < f.size; {
			const slop = 1.1
			split := task.Split{Path: path, Start: start, Length: f.size - start, Layout: i}
			if f.packing == table.Plain && float64(split.Length)/float64(data.splitSize) > slop {
				split.Length = data.splitSize
			}
			start += split.Length
			if split.First, split.Last = split.Start == 0, start == f.size; !split.First {
				split.Unsettled = len(data.splits) + 1
			}
			data.splits = append(data.splits, split)
		}
	}
	return data
}

// mapsHint is the mapreduce.job.maps that keeps Hadoop's own choice of size at or below splitSize.
func (d *dataSet) mapsHint() int64 {
	var total int64
	for _, split := range d.splits {
		total += split.Length
	}
	return total/d.splitSize + 1
}
