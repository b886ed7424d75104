package hdfs

// These tests need no daemon. docker/test has those that do.

import (
	"os"
	"strings"
	"testing"

	"github.com/colinmarc/hdfs/v2"
)

func withSettings(t *testing.T, settings string) *FileSystem {
	t.Helper()
	text := "<configuration>"
	for _, setting := range strings.Fields(settings) {
		name, value, _ := strings.Cut(setting, "=")
		text += `<property name="` + name + `" value="` + value + `"/>`
	}
	folder := t.TempDir()
	if err := os.WriteFile(folder+"/core-site.xml", []byte(text+"</configuration>"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HADOOP_CONF_DIR", folder)
	return New()
}

func TestAbs(t *testing.T) {
	const services = ` dfs.ha.namenodes.pair=a dfs.namenode.rpc-address.pair.a=one dfs.ha.namenodes.other=a dfs.namenode.rpc-address.other.a=two
		fs.viewfs.mounttable.all.link./data=hdfs://other/big fs.viewfs.mounttable.all.link./far/away=s3a://bucket/
		fs.viewfs.mounttable.default.linkFallback=hdfs://pair/rest`
	for _, c := range []struct{ usual, address, want string }{
		{"hdfs://pair", "hdfs:///a/../b", "hdfs://pair/b"},
		{"hdfs://pair", "HDFS://pair:8020/a", "hdfs://pair/a"},
		{"hdfs://pair", "hdfs://other:8020/a", "hdfs://other/a"},
		{"hdfs://pair:8020/", "hdfs:///a", "hdfs://pair/a"},
		{"hdfs://host", "hdfs://host:8020/a", "hdfs://host/a"},
		{"hdfs://pair", "viewfs://all/data/a", "hdfs://other/big/a"},
		{"hdfs://pair", "viewfs:///a", "hdfs://pair/rest/a"},
		{"viewfs://all", "viewfs:///data", "hdfs://other/big"},
		{"viewfs://all", "viewfs:///database", "has no link"},
		{"viewfs://all", "viewfs:///far/away/a", "not s3a://"},
		{"viewfs://all", "hdfs:///a", "names no NameNode"},
	} {
		got, err := withSettings(t, "fs.defaultFS="+c.usual+services).Abs(c.address)
		if got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%+v: got %s and %v", c, got, err)
		}
	}
}

func TestPrincipal(t *testing.T) {
	const property = "dfs.namenode.kerberos.principal"
	for settings, want := range map[string]string{
		property + "=nn/_HOST@A":                         "nn/localhost@A",
		property + "=nn/localhost":                       "nn/localhost",
		property + "=other@A " + property + ".pattern=*": "nn/localhost@A",
		property + "=hdfs/_HOST@A":                       "",
		property + "=nn/other@A":                         "",
		"":                                               "",
	} {
		site, err := withSettings(t, settings).site()
		if err != nil {
			t.Fatal(err)
		}
		for _, address := range []string{"LocalHost:8020", "127.0.0.1:8020"} {
			if got, err := (nameNode{site, "pair", address}).principal("nn", "localhost"); got != want || (err == nil) != (want != "") {
				t.Errorf("%s at %s: got %q and %v", settings, address, got, err)
			}
		}
	}
}

func TestFindToken(t *testing.T) {
	text := func(s string) string { return string(byte(len(s))) + s }
	file := "HDTS\x00\x03"
	for owner, name := range map[string][2]string{
		"by-service": {hdfs.HDFSDelegationTokenKind, "ha-hdfs:pair"},
		"by-number":  {hdfs.HDFSDelegationTokenKind, "127.0.0.1:1"},
		"of-yarn":    {"RM_DELEGATION_TOKEN", "127.0.0.1:2"},
	} {
		file += text(owner) + text("\x00"+text(owner)+text("renewer")) + text("password") + text(name[0]) + text(name[1])
	}
	path := t.TempDir() + "/tokens"
	if err := os.WriteFile(path, []byte(file+"\x00"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HADOOP_TOKEN_FILE_LOCATION", path)
	for want, place := range map[string][2]string{"by-service": {"pair", "localhost:3"}, "by-number": {"localhost:1", "localhost:1"}, "": {"other", "localhost:2"}} {
		var owner string
		token, err := findToken(place[0], place[1])
		if token != nil {
			owner, err = ownerOf(token)
		}
		if owner != want || err != nil {
			t.Errorf("%v: got %q and %v, want %q", place, owner, err, want)
		}
	}
}
