package kerberos

// docker/test has the tests that need a KDC.

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/store"
)

func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("KRB5_CONFIG", "absent.conf:krb5.conf")
}

func TestSettings(t *testing.T) {
	inFolder(t, map[string]string{
		"krb5.conf": `includedir more
			[libdefaults]
			  # default_realm = COMMENT
			  default_realm = LATER
			  dns_canonicalize_hostname = fallback
			[realms]
			  A = {
			    auth_to_local_names = {
			      kdc = someone
			    }
			    kdc = two:750
			  }
			[domain_realm]
			  .example.test = A
			  odd.example.test = B`,
		"more/first.conf":     "[libdefaults]\ndefault_realm = A\n[realms]\nA = {\nkdc = one\n}",
		"more/first.conf.bak": "[realms]\nA = {\nkdc = stale\n}",
	})
	s, err := readSettings()
	if err != nil {
		t.Fatal(err)
	}
	if realms := s.forLibrary().Realms; len(realms) != 1 || !slices.Equal(realms[0].KDC, []string{"one:88", "two:750"}) {
		t.Errorf("the realms are %+v", realms)
	}
	got := []string{s.get("libdefaults/default_realm"), s.realmOf("a.b.example.test"), s.realmOf("odd.example.test"), s.realmOf("example.test")}
	if !slices.Equal(got, []string{"A", "A", "B", ""}) {
		t.Errorf("got %q", got)
	}
}

func TestCachesThatGiveNoTicket(t *testing.T) {
	inFolder(t, map[string]string{
		"krb5.conf":    "[libdefaults]\ndefault_ccache_name = FILE:cache_%{uid}",
		"many/primary": "tktTwo\n",
		"empty":        "",
		"cut":          "\x05\x04\x00\x0c\x00",
		"password":     "hunter2",
	})
	for name, want := range map[string]string{
		"":                 "/cache_" + strconv.Itoa(os.Getuid()) + "; run kinit",
		"FILE:none":        "there is no ticket in /",
		"DIR:many":         "many/tktTwo; run kinit",
		"DIR::many/tktOne": "many/tktOne; run kinit",
		"KCM:":             "type KCM",
		"KEYRING:session":  "export KRB5CCNAME=FILE:/tmp/krb5cc_",
		"empty":            "(it is not a ticket cache)",
		"cut":              "(it is not a ticket cache)",
		"password":         "(it is not a ticket cache)",
	} {
		t.Setenv("KRB5CCNAME", name)
		if _, err := Find(); err == nil || !strings.Contains(err.Error(), want) || notice.Of(err).Code != store.NoTicket {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}
