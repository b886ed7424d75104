package hdfs

// This file connects to NameNodes, and puts a time limit on every wait.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"strings"
	"syscall"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/store"
)

const (
	dialLimit = 5 * time.Second
	// silenceLimit is how long a node may take over one read or write.
	silenceLimit = 15 * time.Second
	// rememberFor keeps a run of calls from each waiting for the same dead NameNode.
	rememberFor = 5 * time.Second
)

// impatient times out each call, where a deadline on the file would limit its size.
type impatient struct{ net.Conn }

func (c impatient) Read(p []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(silenceLimit)); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}

func (c impatient) Write(p []byte) (int, error) {
	if err := c.SetWriteDeadline(time.Now().Add(silenceLimit)); err != nil {
		return 0, err
	}
	return c.Conn.Write(p)
}

func dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: dialLimit}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return impatient{conn}, nil
}

// service is the connection to one name service.
type service struct {
	client   *hdfs.Client
	failure  error
	failedAt time.Time
}

// connect returns a client whose NameNode has just answered. The library never
// recovers a connection that broke during a read, so stale, if given, is replaced.
func (f *FileSystem) connect(authority string, stale *hdfs.Client) (*hdfs.Client, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	s := f.services[authority]
	if s.client != nil && s.client != stale || s.failure != nil && time.Since(s.failedAt) < rememberFor {
		return s.client, s.failure
	}
	settings, err := f.site()
	if err != nil {
		return nil, err
	}
	options := hdfs.ClientOptionsFromConf(settings.Properties)
	options.NamenodeDialFunc, options.DatanodeDialFunc = dial, dial
	if options.User, err = settings.User(); err != nil {
		return nil, err
	}
	addresses := settings.NameNodes(authority)
	for _, address := range addresses {
		options.Addresses = []string{address}
		if options.KerberosClient != nil {
			if options.Token, err = findToken(authority, address); err != nil {
				return nil, err
			} else if options.Token == nil {
				return nil, settings.RefuseKerberos()
			}
		}
		if s.client, err = answering(options); err == nil {
			f.services[authority] = service{client: s.client}
			return s.client, nil
		}
		if remote, ok := errors.AsType[exception](err); ok && strings.Contains(remote.Message(), "SIMPLE authentication is not enabled") {
			return nil, notice.New(store.Kerberos, "the NameNode at %s needs Kerberos, which gevreg does not support; fetch the table with hadoop fs -get", address)
		}
	}
	cause := err.Error() // the library nests its causes as text, and the last is the useful one
	cause = strings.TrimSpace(cause[strings.LastIndex(cause, ": ")+1:])
	err = fmt.Errorf("the NameNode at %s %w (%s); check that HDFS is running, and the address", strings.Join(addresses, " or "), store.ErrUnreachable, cause)
	f.services[authority] = service{failure: err, failedAt: time.Now()}
	return nil, err
}

// answering fails for a NameNode that is down, silent or on standby.
func answering(options hdfs.ClientOptions) (*hdfs.Client, error) {
	client, err := hdfs.NewClient(options)
	if err != nil {
		return nil, err
	}
	if _, err = client.Stat("/"); err == nil {
		_, err = client.ServerDefaults() // the library keeps them without a lock, so they are fetched before it is shared
	}
	if err != nil {
		_ = client.Close() // it has failed already
		return nil, err
	}
	return client, nil
}

// exception is an error thrown in the NameNode.
type exception interface {
	error
	hdfs.Error
}

// isAnswer reports whether an error is the NameNode's verdict, which asking again will not change.
func isAnswer(err error) bool {
	if remote, ok := errors.AsType[exception](err); ok {
		return !strings.HasSuffix(remote.Exception(), ".StandbyException")
	}
	_, refused := errors.AsType[refusal](err)
	return refused || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrExist) || errors.Is(err, fs.ErrPermission) ||
		errors.Is(err, fs.ErrInvalid) || errors.Is(err, syscall.ENOTEMPTY)
}

// plain cuts a remote exception down to its first line.
func plain(err error) error {
	if remote, ok := errors.AsType[exception](err); ok {
		line, _, _ := strings.Cut(remote.Message(), "\n")
		return errors.New(cmp.Or(strings.TrimSpace(line), remote.Exception()))
	}
	return err
}
