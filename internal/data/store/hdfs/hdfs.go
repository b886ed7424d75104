// Package hdfs is the store.FileSystem of hdfs:// and viewfs:// addresses. It speaks to the daemons
// itself, so it needs no Java; Hadoop's site files, if any, supply the name services.
// In a Streaming task it has the job's settings, and acts as the job's user.
package hdfs

// This file holds the operations.

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/store/site"
)

// FileSystem connects to each name service when it is first used.
type FileSystem struct {
	site     func() (*site.Site, error)
	mutex    sync.Mutex
	services map[string]service
}

// New returns a file system that has not connected to anything.
func New() *FileSystem {
	return &FileSystem{site: sync.OnceValues(site.Find), services: map[string]service{}}
}

const scheme = "hdfs://"

// Abs fills in the default file system, for an address such as hdfs:///data, and follows viewfs's links.
func (f *FileSystem) Abs(address string) (string, error) {
	settings, err := f.site()
	if err != nil {
		return "", err
	}
	kind, authority, rest := split(address)
	usualKind, usual, _ := split(settings.DefaultFS())
	if authority == "" && kind == usualKind {
		authority = usual
	}
	if kind == "viewfs" {
		target := settings.Mounted(authority, rest)
		if target == "" {
			return "", notice.New(store.BadSettings, "the mount table in Hadoop's site files has no link for %s; name a path under one of its links, or an hdfs:// address", address)
		}
		kind, authority, rest = split(target)
	}
	switch {
	case kind != "hdfs":
		return "", notice.New(store.Unsupported, "gevreg reads local paths and HDFS, not %s://; copy the files with hadoop fs -cp, or hadoop distcp", cmp.Or(kind, "file"))
	case authority == "":
		return "", notice.New(store.BadSettings, "%s names no NameNode, and fs.defaultFS is not HDFS; write hdfs://HOST:PORT%s, or set HADOOP_CONF_DIR", address, rest)
	case usualKind == "hdfs" && slices.Equal(settings.NameNodes(authority), settings.NameNodes(usual)):
		authority = usual
	}
	return store.Join(scheme+settings.Service(authority), rest), nil
}

func split(address string) (kind, authority, path string) {
	server, path := store.Cut(address)
	kind, authority, _ = strings.Cut(server, "://")
	return strings.ToLower(kind), authority, path
}

// at runs an operation on the NameNode, and once more on a new connection if that one broke.
func (f *FileSystem) at(address string, operation func(client *hdfs.Client, path string) error) error {
	address, err := f.Abs(address)
	if err != nil {
		return err
	}
	server, path := store.Cut(address)
	var client *hdfs.Client
	for range 2 {
		if client, err = f.connect(server[len(scheme):], client); err != nil {
			return err
		}
		if err = operation(client, path); err == nil || isAnswer(err) {
			break
		}
	}
	return plain(err)
}

// Stat describes a file or a folder.
func (f *FileSystem) Stat(address string) (info fs.FileInfo, err error) {
	err = f.at(address, func(client *hdfs.Client, path string) (err error) {
		info, err = client.Stat(path)
		return err
	})
	return info, err
}

// List returns the names in a folder.
func (f *FileSystem) List(address string) (names []string, err error) {
	err = f.at(address, func(client *hdfs.Client, path string) error {
		folder, err := client.Open(path)
		if err != nil {
			return err
		}
		if !folder.Stat().IsDir() {
			return refusal("not a directory")
		}
		names, err = folder.Readdirnames(0)
		return err
	})
	slices.Sort(names)
	return names, err
}

// MkdirAll makes a folder and those above it, under HDFS's usual umask.
func (f *FileSystem) MkdirAll(address string, mode fs.FileMode) error {
	return f.at(address, func(client *hdfs.Client, name string) error {
		for above := name; ; above = path.Dir(above) { // a new folder inherits its erasure coding
			info, err := client.Stat(above)
			if err == nil {
				if err := ordinary(info); err != nil {
					return err
				}
				return client.MkdirAll(name, mode&^0o022)
			}
			if !errors.Is(err, fs.ErrNotExist) || above == "/" {
				return err
			}
		}
	})
}

// Rename moves a file or a folder within one name service.
func (f *FileSystem) Rename(from, to string) error {
	from, fromErr := f.Abs(from)
	to, toErr := f.Abs(to)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return err
	}
	server, destination := store.Cut(to)
	if origin, _ := store.Cut(from); origin != server { // two links of one mount table
		return refusal("it is in another name service")
	}
	return f.at(from, func(client *hdfs.Client, path string) error { return client.Rename(path, destination) })
}

// RemoveAll deletes at once, and not by way of the trash.
func (f *FileSystem) RemoveAll(address string) error {
	return f.at(address, func(client *hdfs.Client, path string) error { return client.RemoveAll(path) })
}

// writeTries leaves time for the NameNode to stop offering a DataNode that has died.
const writeTries = 6

// Create writes the file again if a DataNode fails, since the library cannot mend a pipeline.
func (f *FileSystem) Create(address string, write func(io.Writer) error) (err error) {
	for try := range writeTries {
		time.Sleep(time.Duration(try) * time.Second)
		var file *hdfs.FileWriter
		if err = f.at(address, func(client *hdfs.Client, path string) (err error) {
			if err = client.RemoveAll(path); err == nil {
				file, err = create(client, path)
			}
			return err
		}); err != nil {
			return err
		}
		sink := &watched{file: file}
		buffered := bufio.NewWriterSize(sink, 1<<16)
		if err := write(buffered); err != nil && sink.failure == nil {
			_ = file.Close() // the content is at fault, and the caller removes the file
			return err
		}
		if err = cmp.Or(buffered.Flush(), finish(file)); err == nil {
			return nil
		}
		if remote, ok := errors.AsType[exception](err); ok && strings.HasSuffix(remote.Exception(), "QuotaExceededException") {
			return notice.New(store.NoRoom, "%w", plain(err))
		}
	}
	return notice.New(store.NoRoom, "HDFS did not take the file in %d tries (%w); check that its DataNodes are running, have room, and can be reached from this machine", writeTries, plain(err))
}

// watched tells HDFS's failures from those of the content.
type watched struct {
	file    io.Writer
	failure error
}

func (w *watched) Write(p []byte) (n int, err error) {
	n, w.failure = w.file.Write(p)
	return n, w.failure
}

// finish closes a file, which succeeds only once the DataNodes have reported its last block.
func finish(file *hdfs.FileWriter) error {
	err := file.Close()
	for pause := 10 * time.Millisecond; hdfs.IsErrReplicating(err) && pause < silenceLimit; pause *= 2 {
		time.Sleep(pause)
		err = file.Close()
	}
	return err
}
