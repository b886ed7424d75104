package store

// This file gives local paths and hdfs:// addresses the same few operations.

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
)

// FileSystem is the local disk, or HDFS. Its paths are whole addresses.
type FileSystem interface {
	// Abs gives the one spelling of a path.
	Abs(path string) (string, error)
	Stat(path string) (fs.FileInfo, error)
	// List returns the names in a folder, sorted.
	List(folder string) ([]string, error)
	Open(path string) (io.ReadCloser, error)
	// Create may call write again from the start, if the first copy does not arrive.
	Create(path string, write func(io.Writer) error) error
	MkdirAll(path string, mode fs.FileMode) error
	Rename(from, to string) error
	RemoveAll(path string) error
}

// Store is the file systems that a program can reach. The zero Store has only the local disk.
type Store struct {
	// Remote serves every address that has a scheme.
	Remote FileSystem
}

var scheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]+://[^/]*`)

// Cut splits hdfs://host/a/b into hdfs://host and /a/b. A local path has no server.
// Nothing is unescaped: as in hadoop fs, a space or a percent sign stands for itself.
func Cut(address string) (server, path string) {
	server = scheme.FindString(address)
	return server, address[len(server):]
}

// IsRemote reports whether a path is an address with a scheme.
func IsRemote(path string) bool { return scheme.MatchString(path) }

// At returns the file system that holds a path.
func (s Store) At(path string) FileSystem {
	if s.Remote != nil && IsRemote(path) {
		return s.Remote
	}
	return disk{}
}

// Join is filepath.Join, but it keeps the two slashes of an address.
func Join(folder string, names ...string) string {
	if server, rest := Cut(folder); server != "" {
		return server + path.Join(append([]string{"/", rest}, names...)...)
	}
	return filepath.Join(append([]string{folder}, names...)...)
}

func parentOf(path string) string { return Join(path, "..") }

// ReadFile returns a file's content.
func (s Store) ReadFile(path string) ([]byte, error) {
	file, err := s.At(path).Open(path)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(file)
	return content, errors.Join(err, file.Close())
}

type disk struct{}

func (disk) Abs(path string) (string, error)              { return filepath.Abs(path) }
func (disk) Stat(path string) (fs.FileInfo, error)        { return os.Stat(path) }
func (disk) Open(path string) (io.ReadCloser, error)      { return os.Open(path) }
func (disk) MkdirAll(path string, mode fs.FileMode) error { return os.MkdirAll(path, mode) }
func (disk) Rename(from, to string) error                 { return os.Rename(from, to) }
func (disk) RemoveAll(path string) error                  { return os.RemoveAll(path) }

func (disk) List(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

func (disk) Create(path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 1<<16)
	return cmp.Or(write(buffered), buffered.Flush(), file.Sync(), file.Close())
}
