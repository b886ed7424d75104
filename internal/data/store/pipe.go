package store

// This file lets a pipe be read more than once.

import (
	"cmp"
	"io"
	"math"
	"os"
	"sync"

	"github.com/gevreg/gevreg/internal/base/notice"
)

// pipeMemory is how much of a pipe is kept in memory. The rest goes to a temporary file.
const pipeMemory = 64 << 20

// replay keeps what has been read of a pipe. It reads no further than it is asked to, so a fault is found at once.
type replay struct {
	pipe    io.Reader
	limit   int64
	guard   sync.Mutex
	head    []byte
	tail    *os.File
	size    int64
	stopped error // io.EOF at the end
}

// standardInput reads a redirected file where it lies, and needs no copy of it.
func standardInput(pipe func(opener) opener) opener {
	info, err := os.Stdin.Stat()
	if err == nil && info.Mode().IsRegular() {
		if start, err := os.Stdin.Seek(0, io.SeekCurrent); err == nil {
			return func() (io.ReadCloser, error) {
				return section{io.NewSectionReader(os.Stdin, start, info.Size()-start)}, nil
			}
		}
	}
	return pipe(func() (io.ReadCloser, error) { return io.NopCloser(os.Stdin), nil })
}

type section struct{ *io.SectionReader }

func (section) Close() error { return nil }

// remembered keeps a pipe's bytes, since a table may be read more than once.
func remembered(open opener) opener {
	once := sync.OnceValues(func() (*replay, error) {
		pipe, err := open()
		return &replay{pipe: pipe, limit: pipeMemory}, err
	})
	return func() (io.ReadCloser, error) {
		r, err := once()
		return io.NopCloser(io.NewSectionReader(r, 0, math.MaxInt64)), err
	}
}

// ReadAt serves readers that go from the start to the end, and may return less than they ask for.
func (r *replay) ReadAt(p []byte, offset int64) (n int, err error) {
	r.guard.Lock()
	defer r.guard.Unlock()
	switch inMemory := int64(len(r.head)); {
	case offset < inMemory:
		return copy(p, r.head[offset:]), nil
	case offset < r.size:
		return r.tail.ReadAt(p[:min(int64(len(p)), r.size-offset)], offset-inMemory)
	case r.stopped != nil:
		return 0, r.stopped
	}
	n, err = r.pipe.Read(p)
	if r.stopped = cmp.Or(r.keep(p[:n]), err); n > 0 {
		return n, nil
	}
	return 0, r.stopped
}

func (r *replay) keep(p []byte) (err error) {
	if r.size += int64(len(p)); r.size <= r.limit {
		r.head = append(r.head, p...)
		return nil
	}
	if r.tail == nil {
		if r.tail, err = os.CreateTemp("", "gevreg-pipe-"); err == nil {
			_ = os.Remove(r.tail.Name()) // an open file lives on, and then goes however the process ends
		}
	}
	if err == nil {
		_, err = r.tail.Write(p)
	}
	if err != nil {
		return notice.New(NoRoom, "no copy of the pipe can be kept for a second pass: %w; set TMPDIR to a folder with room", err)
	}
	return nil
}
