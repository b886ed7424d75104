// Package kerberos finds the ticket that the user has from kinit, and gets services'
// tickets with it. It asks for no password, and no key appears in any of its errors.
package kerberos

// This file finds the ticket, and says what is wrong with it.

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jcmturner/gokrb5/v8/credentials"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/store"
)

// Ticket is a ticket-granting ticket that has not expired.
type Ticket struct {
	// Principal is the user, as in ada@EXAMPLE.COM.
	Principal string

	path     string
	settings *settings
	user     *credentials.Credentials
	granting messages.Ticket
	key      types.EncryptionKey
}

// Find reads the ticket cache afresh, so a ticket that was renewed meanwhile is used.
func Find() (*Ticket, error) {
	s, err := readSettings()
	if err != nil {
		return nil, err
	}
	path, err := s.cachePath()
	if err != nil {
		return nil, err
	}
	cache, err := readCache(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, notice.New(store.NoTicket, "the cluster uses Kerberos, and there is no ticket in %s; run kinit", path)
	} else if err != nil {
		return nil, notice.New(store.NoTicket, "cannot read the Kerberos ticket in %s (%w); run kinit", path, err)
	}
	user := cache.GetClientCredentials()
	t := &Ticket{Principal: user.CName().PrincipalNameString() + "@" + user.Realm(), path: path, settings: s, user: user}
	entries := slices.DeleteFunc(cache.GetEntries(), func(c *credentials.Credential) bool {
		return !c.Server.PrincipalName.Equal(grantor(user.Realm()))
	})
	if len(entries) == 0 {
		return nil, notice.New(store.NoTicket, "%s holds no ticket-granting ticket for %s; run kinit", path, t.Principal)
	}
	latest := slices.MaxFunc(entries, func(a, b *credentials.Credential) int { return a.EndTime.Compare(b.EndTime) })
	if !time.Now().Before(latest.EndTime) {
		return nil, notice.New(store.ExpiredTicket, "the Kerberos ticket of %s expired at %s; run kinit", t.Principal, latest.EndTime.Format("2006-01-02 15:04:05 MST"))
	}
	if t.granting.Unmarshal(latest.Ticket) != nil {
		return nil, notice.New(store.NoTicket, "the Kerberos ticket in %s is damaged; run kinit", path)
	}
	t.key = latest.Key
	return t, nil
}

// cachePath goes by KRB5CCNAME, then by krb5.conf, and then by the user's number.
func (s *settings) cachePath() (string, error) {
	uid := strconv.Itoa(os.Getuid())
	usual := "/tmp/krb5cc_" + uid
	configured := strings.NewReplacer("%{uid}", uid, "%{euid}", uid, "%{USERID}", uid, "%{TEMP}", os.TempDir(),
		"%{username}", os.Getenv("USER")).Replace(s.get("libdefaults/default_ccache_name"))
	chosen := os.Getenv("KRB5CCNAME")
	kind, path, hasKind := strings.Cut(cmp.Or(chosen, configured, usual), ":")
	switch {
	case !hasKind:
		path = kind
	case kind == "FILE":
	case kind == "DIR" && strings.HasPrefix(path, ":"): // one cache of a collection
		path = path[1:]
	case kind == "DIR":
		primary, _ := os.ReadFile(filepath.Join(path, "primary")) // without it, the cache is tkt
		path = filepath.Join(path, cmp.Or(strings.TrimSpace(string(primary)), "tkt"))
	default:
		if _, err := os.Stat(usual); chosen != "" || err != nil { // where Hadoop's own client looks
			return "", notice.New(store.NoTicket, "Kerberos tickets are kept in a cache of type %s, which neither gevreg nor Hadoop's client can read; "+
				"run export KRB5CCNAME=FILE:%s, and then kinit", kind, usual)
		}
		path = usual
	}
	return filepath.Abs(path)
}

// readCache gives its own reason, as the library's may quote the file, and it panics on one that is cut short.
func readCache(path string) (cache *credentials.CCache, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	defer func() {
		if recover() != nil || err != nil {
			cache, err = nil, errors.New("it is not a ticket cache")
		}
	}()
	cache = new(credentials.CCache)
	return cache, cache.Unmarshal(slices.Clip(content))
}

// JavaEnvironment returns the variables that lead Hadoop's client to the same ticket and
// settings. Java reads neither KRB5_CONFIG nor the cache's name in krb5.conf.
func (t *Ticket) JavaEnvironment() []string {
	variables := []string{"KRB5CCNAME=FILE:" + t.path}
	if os.Getenv("KRB5_CONFIG") != "" && len(t.settings.files) > 0 {
		variables = append(variables, "HADOOP_OPTS=-Djava.security.krb5.conf="+t.settings.files[0]+" "+os.Getenv("HADOOP_OPTS"))
	}
	return variables
}
