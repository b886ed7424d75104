package hdfs

// This file reads a file at any offset, from any number of goroutines.

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"slices"
	"sync"

	"github.com/colinmarc/hdfs/v2"
)

const (
	// mostCursors bounds a file's idle connections, each of which holds a DataNode's thread.
	mostCursors = 16
	// longestSkip is the gap that is cheaper to read through than to connect again.
	longestSkip = 256 << 10
)

// Open returns a file that is also an io.Seeker, and an io.ReaderAt that is safe for
// concurrent use. A replica that fails is replaced by the next.
func (f *FileSystem) Open(address string) (io.ReadCloser, error) {
	info, err := f.Stat(address)
	if err == nil {
		err = ordinary(info)
	}
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, refusal("is a directory")
	}
	source := &ranges{system: f, address: address, info: info}
	return struct {
		*io.SectionReader
		io.Closer
	}{io.NewSectionReader(source, 0, info.Size()), source}, nil
}

// ranges keeps the streams that earlier reads left open, so a read that goes on
// from any of them costs no new connection.
type ranges struct {
	system  *FileSystem
	address string
	info    fs.FileInfo

	mutex  sync.Mutex
	idle   []*cursor // the least recently used first
	closed bool
}

// ReadAt must be given a range within the file. It tries twice, since a stream that
// was left idle may have timed out, and its blocks may have moved.
func (r *ranges) ReadAt(p []byte, offset int64) (n int, err error) {
	c, err := r.take(offset)
	if err != nil {
		return 0, err
	}
	for range 2 {
		if c == nil {
			if c, err = r.open(); err != nil {
				return 0, err
			}
		}
		if n, err = c.read(p, offset); err == nil {
			return n, r.keep(c)
		}
		_ = c.file.Close() // it has failed already
		c = nil
	}
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return n, plain(err)
}

// take returns nil if it is better to open another cursor than to move one.
func (r *ranges) take(offset int64) (*cursor, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.closed {
		return nil, fs.ErrClosed
	}
	best := -1
	for i, c := range r.idle {
		if c.isNear(offset) && (best < 0 || c.offset > r.idle[best].offset) {
			best = i
		}
	}
	if best < 0 && len(r.idle) < mostCursors {
		return nil, nil
	}
	best = max(best, 0)
	c := r.idle[best]
	r.idle = slices.Delete(r.idle, best, best+1)
	return c, nil
}

func (r *ranges) keep(c *cursor) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.closed || len(r.idle) == mostCursors {
		return c.file.Close()
	}
	r.idle = append(r.idle, c)
	return nil
}

func (r *ranges) open() (*cursor, error) {
	var file *hdfs.FileReader
	err := r.system.at(r.address, func(client *hdfs.Client, path string) (err error) {
		file, err = client.Open(path)
		return err
	})
	if err != nil {
		return nil, err
	}
	if now := file.Stat(); now.Size() != r.info.Size() || !now.ModTime().Equal(r.info.ModTime()) {
		return nil, refusal("it changed while it was being read")
	}
	return &cursor{file: file, buffer: bufio.NewReaderSize(file, 1<<16)}, nil
}

func (r *ranges) Close() (err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, c := range r.idle {
		err = errors.Join(err, c.file.Close())
	}
	r.idle, r.closed = nil, true
	return err
}

// cursor is one stream of a file's bytes.
type cursor struct {
	file   *hdfs.FileReader
	buffer *bufio.Reader
	offset int64 // of the next byte that buffer gives
}

func (c *cursor) isNear(offset int64) bool {
	return c.offset <= offset && offset-c.offset <= longestSkip
}

func (c *cursor) read(p []byte, offset int64) (int, error) {
	if err := c.move(offset); err != nil {
		return 0, err
	}
	n, err := io.ReadFull(c.buffer, p)
	c.offset = offset + int64(n)
	return n, err
}

func (c *cursor) move(offset int64) error {
	if c.isNear(offset) {
		_, err := c.buffer.Discard(int(offset - c.offset))
		return err
	}
	// The library's Seek takes an offset in the file for one in the open block, and may
	// then go on reading the wrong block. Going to the end first makes it drop that block.
	if _, err := c.file.Seek(0, io.SeekEnd); err != nil {
		return err
	}
	c.buffer.Reset(c.file)
	_, err := c.file.Seek(offset, io.SeekStart)
	return err
}
