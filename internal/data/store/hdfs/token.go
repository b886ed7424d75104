package hdfs

// This file finds the delegation token with which YARN lets a task act for the job's user.

import (
	"net"
	"os"
	"slices"

	"github.com/colinmarc/hdfs/v2"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/store"
)

// findToken returns the token for a name service or for its NameNode's address, or nil.
func findToken(service, address string) (*hdfs.Token, error) {
	path := os.Getenv("HADOOP_TOKEN_FILE_LOCATION")
	if path == "" {
		return nil, nil
	}
	credentials, err := hdfs.LoadCredentialsFile(path)
	if err != nil {
		return nil, notice.New(store.BadSettings, "cannot read the tokens that HADOOP_TOKEN_FILE_LOCATION names: %w", err)
	}
	names := []string{"ha-hdfs:" + service, address}
	if host, port, err := net.SplitHostPort(address); err == nil {
		numbers, _ := net.LookupHost(host) // a host that is not known fails when it is dialled
		for _, number := range numbers {
			names = append(names, net.JoinHostPort(number, port))
		}
	}
	for _, token := range credentials.Tokens {
		if token.Kind == hdfs.HDFSDelegationTokenKind && slices.Contains(names, token.Service) {
			return token, nil
		}
	}
	return nil, nil
}

// ownerOf reads the user's name, which follows a version in the identifier. Its length
// is one byte up to 127, and otherwise 0x8f and a byte.
func ownerOf(token *hdfs.Token) (string, error) {
	rest := token.Identifier[min(1, len(token.Identifier)):]
	if len(rest) > 0 && rest[0] == 0x8f {
		rest = rest[1:]
	}
	if len(rest) == 0 || len(rest) <= int(rest[0]) {
		return "", notice.New(store.BadSettings, "the token for %s in HADOOP_TOKEN_FILE_LOCATION is damaged", token.Service)
	}
	return string(rest[1:][:rest[0]]), nil
}
