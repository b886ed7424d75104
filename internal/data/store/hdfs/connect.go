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

// connect returns a client whose NameNode has just answered. A client knows only
// one of a service's NameNodes, so stale, if given, is replaced.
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
	addresses := settings.NameNodes(authority)
	var explained error // one NameNode's refusal says more than another's silence
	for _, address := range addresses {
		if s.client, err = (nameNode{settings, authority, address}).answering(); err == nil {
			f.services[authority] = service{client: s.client}
			return s.client, nil
		}
		if _, ok := errors.AsType[*notice.Notice](err); ok {
			explained = cmp.Or(explained, err)
		}
	}
	if explained != nil {
		f.services[authority] = service{failure: explained, failedAt: time.Now()}
		return nil, explained
	}
	cause := err.Error() // the library nests its causes as text, and the last is the useful one
	cause = strings.TrimSpace(cause[strings.LastIndex(cause, ": ")+1:])
	err = fmt.Errorf("the NameNode at %s %w (%s); check that HDFS is running, and the address", strings.Join(addresses, " or "), store.ErrUnreachable, cause)
	f.services[authority] = service{failure: err, failedAt: time.Now()}
	return nil, err
}

// answering fails for a NameNode that is down, silent or on standby.
func (n nameNode) answering() (_ *hdfs.Client, err error) {
	options := hdfs.ClientOptions{
		Addresses: []string{n.address}, NamenodeDialFunc: dial, DatanodeDialFunc: dial,
		UseDatanodeHostname: n.settings.Is("dfs.client.use.datanode.hostname"),
	}
	if n.settings.Is("dfs.encrypt.data.transfer") {
		options.DataTransferProtection = hdfs.DataTransferProtectionPrivacy
	}
	if n.settings.Secured() {
		err = n.secure(&options)
	} else {
		options.User, err = n.settings.User()
	}
	if err != nil {
		return nil, err
	}
	client, err := hdfs.NewClient(options)
	if err == nil {
		if _, err = client.Stat("/"); err == nil {
			_, err = client.ServerDefaults() // the library keeps them without a lock, so they are fetched before it is shared
		}
		if err == nil {
			return client, nil
		}
		_ = client.Close() // it has failed already
	}
	if !n.settings.Secured() && !strings.Contains(err.Error(), "timeout") && n.wantsLogin() {
		return nil, notice.New(store.Kerberos, "the NameNode at %s needs Kerberos, and no site file says so; set HADOOP_CONF_DIR to the folder of the cluster's", n.address)
	}
	return nil, err
}

// exception is an error thrown in the NameNode.
type exception interface {
	error
	hdfs.Error
}

// isPassing reports whether an exception's class means only that this NameNode is not serving now.
func isPassing(class string) bool {
	return strings.HasSuffix(class, ".StandbyException") || strings.HasSuffix(class, ".RetriableException")
}

// isAnswer reports whether an error is the NameNode's verdict, which asking again will not change.
func isAnswer(err error) bool {
	if remote, ok := errors.AsType[exception](err); ok {
		return !isPassing(remote.Exception())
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
