package task

// This file holds the files that tasks read and write for themselves. Java's pipe is far slower, and takes only lines.

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"iter"
	"os"
	"slices"
	"sync/atomic"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/table"
)

// Spool holds a file on the local disk until it is whole, since a write to HDFS may have to start again.
// It keeps its first failure for Save.
type Spool struct {
	*bufio.Writer
	file    *os.File
	encoded []byte
}

// NewSpool makes one in a folder, or in the temporary one for "". It must be discarded.
func NewSpool(folder string) (*Spool, error) {
	file, err := os.CreateTemp(folder, "gevreg-spool-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // so that a killed task leaves nothing; where that fails, Discard removes it
	return &Spool{Writer: bufio.NewWriterSize(file, 1<<18), file: file}, nil
}

// AddBlock adds to a file of blocks, in which each follows its length in 32 bits. A length of 0 ends the file.
func (s *Spool) AddBlock(block *table.Block) (bytes int64) {
	s.encoded, _ = block.AppendBinary(s.encoded[:0])
	s.addEncoded(s.encoded)
	return int64(len(s.encoded))
}

func (s *Spool) addEncoded(block []byte) {
	_, _ = s.Write(binary.LittleEndian.AppendUint32(nil, uint32(len(block))))
	_, _ = s.Write(block)
}

// EndBlocks must follow the last block.
func (s *Spool) EndBlocks() { s.addEncoded(nil) }

// Save copies what was written to a new file.
func (s *Spool) Save(storage store.Store, folder, name string) error {
	system := storage.At(folder)
	if err := cmp.Or(s.Flush(), system.MkdirAll(folder, 0o700)); err != nil {
		return err
	}
	return system.Create(store.Join(folder, name), func(w io.Writer) error {
		_, err := io.CopyBuffer(w, io.NewSectionReader(s.file, 0, 1<<62), make([]byte, 1<<20))
		return err
	})
}

// Discard frees the disk.
func (s *Spool) Discard() {
	_ = s.file.Close() // nothing more is wanted of it
	_ = os.Remove(s.file.Name())
}

// readBlocks reads a file of blocks.
func readBlocks(open func() (io.ReadCloser, error)) iter.Seq2[*table.Block, error] {
	return func(yield func(*table.Block, error) bool) {
		file, err := open()
		if err == nil {
			defer func() { _ = file.Close() }() // it was only read
		}
		var encoded []byte
		for in := bufio.NewReaderSize(file, 1<<16); err == nil; {
			var length uint32
			if err = binary.Read(in, binary.LittleEndian, &length); err != nil {
				break
			} else if length == 0 {
				return
			}
			block := &table.Block{}
			encoded = slices.Grow(encoded[:0], int(length))[:length]
			if _, err = io.ReadFull(in, encoded); err == nil {
				err = block.UnmarshalBinary(encoded)
			}
			if err == nil && !yield(block, nil) {
				return
			}
		}
		yield(nil, notice.New(BrokenJob, "cannot read the rows that an earlier job left in the scratch folder: %w", err))
	}
}

// watch opens files, and remembers a failure of their file system. Unlike a fault in a table, that may pass.
type watch struct {
	store   store.Store
	failure atomic.Pointer[error]
}

type seekable interface {
	io.ReadSeekCloser
	io.ReaderAt
}

func (w *watch) opener(f File) func() (io.ReadCloser, error) {
	return func() (io.ReadCloser, error) {
		file, err := w.store.Open(f.Address)
		if errors.Is(err, store.ErrUnreachable) {
			w.see(err)
		}
		if file, ok := file.(seekable); ok {
			return watched{file, w}, err
		}
		return file, err
	}
}

func (w *watch) see(err error) {
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a failure
		w.failure.CompareAndSwap(nil, &err)
	}
}

type watched struct {
	seekable
	*watch
}

func (w watched) Read(p []byte) (int, error) {
	n, err := w.seekable.Read(p)
	w.see(err)
	return n, err
}

func (w watched) ReadAt(p []byte, offset int64) (int, error) {
	n, err := w.seekable.ReadAt(p, offset)
	w.see(err)
	return n, err
}
