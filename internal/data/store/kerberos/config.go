package kerberos

// This file reads the little of krb5.conf that gevreg needs. The library's own reader
// follows no includes, and fails on settings that it does not know.

import (
	"cmp"
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/store"
)

// settings has each relation's values, in order, under a path such as "realms/EXAMPLE.COM/kdc".
type settings struct {
	files  []string // of those that KRB5_CONFIG lists, the ones that exist
	values map[string][]string
}

func readSettings() (*settings, error) {
	s := &settings{values: map[string][]string{}}
	for _, path := range filepath.SplitList(cmp.Or(os.Getenv("KRB5_CONFIG"), "/etc/krb5.conf")) {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) { // DNS may still name the KDC
			continue
		}
		path, err := filepath.Abs(path)
		if err == nil {
			err = s.read(path, 0)
		}
		if err != nil {
			return nil, notice.New(store.Kerberos, "cannot read Kerberos's settings in %s: %w", path, err)
		}
		s.files = append(s.files, path)
	}
	return s, nil
}

var (
	include  = regexp.MustCompile(`^include(dir)?\s+(.+)`)
	included = regexp.MustCompile(`^([\w-]+|[^.].*\.conf)$`) // the files of a folder that count
)

func (s *settings) read(path string, depth int) error {
	const deepest = 10
	if depth > deepest {
		return errors.New("its includes form a loop")
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	within := []string{""}
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		name, value, isRelation := strings.Cut(line, "=")
		name, value = strings.TrimSpace(name), strings.Trim(value, " \t\"")
		switch found := include.FindStringSubmatch(line); {
		case line == "" || line[0] == '#' || line[0] == ';':
		case found != nil && found[1] == "":
			err = s.read(found[2], depth+1)
		case found != nil:
			err = s.readFolder(found[2], depth+1)
		case line[0] == '[':
			section, _, _ := strings.Cut(line[1:], "]")
			within = []string{section}
		case line[0] == '}':
			within = within[:max(len(within)-1, 1)]
		case value == "{":
			within = append(within, name)
		case isRelation && value != "":
			key := strings.Join(within, "/") + "/" + name
			s.values[key] = append(s.values[key], value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *settings) readFolder(folder string, depth int) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if err == nil && !entry.IsDir() && included.MatchString(entry.Name()) {
			err = s.read(filepath.Join(folder, entry.Name()), depth)
		}
	}
	return err
}

// get returns the first value, which is the one that counts.
func (s *settings) get(key string) string { return cmp.Or(s.values[key]...) }

// realmOf returns the realm to which [domain_realm] assigns a host, or "".
func (s *settings) realmOf(host string) string {
	for rest, more := host, true; more; _, rest, more = strings.Cut(rest, ".") {
		if realm := s.get("domain_realm/." + rest); realm != "" && rest != host {
			return realm
		}
		if realm := s.get("domain_realm/" + rest); realm != "" {
			return realm
		}
	}
	return ""
}

// forLibrary asks for AES keys only, since older kinds protect messages in other formats.
func (s *settings) forLibrary() *config.Config {
	c := config.New()
	c.LibDefaults.DefaultTGSEnctypeIDs = []int32{
		etypeID.AES256_CTS_HMAC_SHA1_96, etypeID.AES128_CTS_HMAC_SHA1_96, etypeID.AES256_CTS_HMAC_SHA384_192, etypeID.AES128_CTS_HMAC_SHA256_128,
	}
	c.LibDefaults.DNSLookupKDC = true // for a realm with no kdc of its own
	if limit, err := strconv.Atoi(s.get("libdefaults/udp_preference_limit")); err == nil {
		c.LibDefaults.UDPPreferenceLimit = limit
	}
	for key, hosts := range s.values {
		if path := strings.Split(key, "/"); len(path) == 3 && path[0] == "realms" && path[2] == "kdc" {
			realm := config.Realm{Realm: path[1]}
			for _, host := range hosts {
				host = strings.TrimPrefix(strings.TrimPrefix(host, "tcp/"), "udp/")
				if _, _, err := net.SplitHostPort(host); err != nil {
					host += ":88"
				}
				realm.KDC = append(realm.KDC, host)
			}
			c.Realms = append(c.Realms, realm)
		}
	}
	return c
}
