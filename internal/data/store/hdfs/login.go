package hdfs

// This file says who the user is to a secured cluster, and with what protection.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"path"
	"slices"
	"strings"

	"github.com/colinmarc/hdfs/v2"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/store/hdfs/sasl"
	"github.com/gevreg/gevreg/internal/data/store/kerberos"
	"github.com/gevreg/gevreg/internal/data/store/site"
)

// nameNode is one address of a name service.
type nameNode struct {
	settings         *site.Site
	service, address string
}

// secure logs in, and sets the options with which the library takes over.
func (n nameNode) secure(options *hdfs.ClientOptions) error {
	levels, err := protections(n.settings, "dfs.data.transfer.protection")
	if err != nil {
		return err
	}
	// The library takes a floor, and goes higher if a DataNode asks.
	if i := slices.IndexFunc(sasl.Levels, func(level sasl.Protection) bool { return slices.Contains(levels, level) }); i >= 0 && options.DataTransferProtection == "" {
		options.DataTransferProtection, options.SkipSaslForPrivilegedDatanodePorts = string(sasl.Levels[i]), true
	}
	// The first login is made here, since the library would turn its error into text.
	first, user, err := n.login()
	options.User = user
	options.NamenodeDialFunc = func(context.Context, string, string) (conn net.Conn, err error) {
		if conn, first = first, nil; conn == nil {
			conn, _, err = n.login()
		}
		return conn, err
	}
	return err
}

// wantsLogin asks, since a secured NameNode may hang up on a plain client before its reason is read.
func (n nameNode) wantsLogin() bool {
	raw, err := dial(context.Background(), "tcp", n.address)
	if err != nil {
		return false
	}
	defer raw.Close()
	return sasl.Required(raw)
}

func protections(settings *site.Site, property string) (levels []sasl.Protection, err error) {
	for _, name := range settings.List(property) {
		level := sasl.Protection(strings.ToLower(name))
		if !slices.Contains(sasl.Levels, level) {
			return nil, notice.New(store.BadSettings, "%s lists %q; it takes authentication, integrity and privacy", property, name)
		}
		levels = append(levels, level)
	}
	return levels, nil
}

func (n nameNode) login() (conn net.Conn, user string, err error) {
	accepted, err := protections(n.settings, "hadoop.rpc.protection")
	if err != nil {
		return nil, "", err
	}
	if accepted == nil {
		accepted = []sasl.Protection{sasl.Authentication}
	}
	mechanism, user, err := n.credentials()
	if err != nil {
		return nil, "", err
	}
	raw, err := dial(context.Background(), "tcp", n.address)
	if err != nil {
		return nil, "", err
	}
	if conn, err = sasl.Login(raw, mechanism, accepted); err == nil {
		return conn, user, nil
	}
	_ = raw.Close() // it has failed already
	if _, ok := errors.AsType[sasl.Mismatch](err); ok {
		err = notice.New(store.BadSettings, "cannot log in to the NameNode at %s, as %w; check Hadoop's site files", n.address, err)
	} else if remote, ok := errors.AsType[*sasl.Exception](err); ok && !isPassing(remote.Class) {
		err = notice.New(store.Kerberos, "the NameNode at %s did not let %s log in (%w)", n.address, user, err)
	} else if errors.Is(err, io.EOF) {
		err = notice.New(store.Kerberos, "the NameNode at %s hung up as %s logged in; it does so if hadoop.security.auth_to_local has no rule for that name", n.address, user)
	}
	return nil, "", err
}

// credentials prefers a token to a ticket, as Hadoop's own client does.
func (n nameNode) credentials() (mechanism sasl.Mechanism, user string, err error) {
	token, err := findToken(n.service, n.address)
	switch {
	case err != nil:
		return nil, "", err
	case token != nil:
		user, err = ownerOf(token)
		return sasl.Token(token.Identifier, token.Password), user, err
	case n.settings.InTask:
		return nil, "", notice.New(store.Kerberos, "the job has no token for hdfs://%s; list it in mapreduce.job.hdfs-servers", n.service)
	}
	ticket, err := kerberos.Find()
	if err != nil {
		return nil, "", err
	}
	return sasl.Kerberos(ticket, n.principal), ticket.Principal, nil
}

// principal checks the name that the NameNode gives itself against the site files, and adds their realm.
func (n nameNode) principal(service, host string) (string, error) {
	const property = "dfs.namenode.kerberos.principal"
	claimed := service + "/" + host
	expected, realm, _ := strings.Cut(n.settings.Get(property), "@")
	whole := strings.TrimSuffix(claimed+"@"+realm, "@")
	pattern, _, _ := strings.Cut(n.settings.Get(property+".pattern"), "@")
	if matched, _ := path.Match(strings.ReplaceAll(pattern, "/", " "), service+" "+host); matched || expected == claimed { // Hadoop's * spans a slash
		return whole, nil
	}
	if own, _, _ := net.SplitHostPort(n.address); expected == service+"/_HOST" && isNameOf(own, host) {
		return whole, nil
	}
	return "", sasl.Mismatch(fmt.Sprintf("it calls itself %s, and %s is %q", claimed, property, n.settings.Get(property)))
}

// isNameOf reports whether a name is a host's own, or the one that DNS gives to its address.
func isNameOf(host, name string) bool {
	same := func(other string) bool { return strings.EqualFold(strings.TrimSuffix(other, "."), name) }
	if same(host) {
		return true
	}
	numbers, _ := net.LookupHost(host) // what DNS does not know is not a match
	return slices.ContainsFunc(numbers, func(number string) bool {
		names, _ := net.LookupAddr(number)
		return slices.ContainsFunc(names, same)
	})
}
