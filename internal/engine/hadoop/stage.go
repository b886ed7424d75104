package hadoop

// This file puts the table where Hadoop can read it.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/table"
)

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
	if e.files == nil {
		return nil, table.ErrNotText
	}
	const readers = 8 // the time goes in waiting for HDFS
	var files []*file
	for f, err := range parallel.Map(readers, parallel.Each(e.files.Inputs()), e.inspect) {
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
	if f.layout, err = e.files.Layout(input); errors.Is(err, table.ErrEmpty) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if input.Path == "" {
		f.obstacle = "it is not a file"
		return f, nil
	}
	system := e.Store.At(input.Path)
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
		f.obstacle = "Hadoop reads only UTF-8"
	case packing == table.Zip:
		f.obstacle = "Hadoop reads no workbook or zip archive"
	case packing == table.Zstd:
		f.obstacle = "Hadoop reads zstd only with its native library"
	case packing == table.HadoopBlocks:
		f.obstacle = "Hadoop may need its native library for Snappy and LZ4"
	case packing == table.LZ4 || packing == table.Snappy:
		f.obstacle = "Hadoop frames " + packing + " in another way"
	case packing != packingByName(path):
		f.obstacle = "its name misleads Hadoop about its compression"
	case !addressable(path):
		f.obstacle = "Hadoop would skip or alter its name"
	}
	return f, errors.Join(err, e.env.Err())
}

// packingByName follows CompressionCodecFactory, which goes by the suffix alone.
func packingByName(name string) string {
	switch suffix := path.Ext(name); suffix {
	case ".gz":
		return table.Gzip
	case ".bz2":
		return table.Bzip2
	case ".deflate":
		return table.Deflate
	case ".snappy", ".lz4", ".zst", ".lzo", ".lzo_deflate":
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
	write := func(w io.Writer) (err error) {
		text, decoded := io.Pipe() // so that cancelling does not wait for a silent input
		defer text.Close()
		defer context.AfterFunc(e.env.Context, func() { text.Close() })()
		go func() { decoded.CloseWithError(f.input.CopyText(decoded)) }()
		f.size, err = io.Copy(w, text)
		return err
	}
	if e.DryRun != nil {
		return write(io.Discard)
	}
	err := e.Store.At(address).Create(address, write)
	if err != nil && notice.Of(err).Code != table.Damaged { // that is no fault of the scratch folder
		return notice.New(BadScratch, "cannot copy %s to %s: %w", words.OneLine(f.input.Name), address, err)
	}
	return err
}

type writerFunc func(p []byte) (int, error)

func (w writerFunc) Write(p []byte) (int, error) { return w(p) }
