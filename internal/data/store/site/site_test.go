package site

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func find(t *testing.T, files map[string]string) *Site {
	t.Helper()
	home := t.TempDir()
	folder := filepath.Join(home, "etc", "hadoop")
	if err := os.MkdirAll(folder, 0o750); err != nil {
		t.Fatal(err)
	}
	for name, entries := range files {
		text := `<configuration xmlns:xi="http://www.w3.org/2001/XInclude">`
		for _, entry := range strings.Fields(entries) {
			if name, value, ok := strings.Cut(entry, "="); ok {
				text += "<property><name>" + name + "</name><value>\n " + value + " </value></property>"
			} else {
				text += `<xi:include href="` + entry + `"/>`
			}
		}
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text+"</configuration>"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("HADOOP_HOME", home)
	t.Setenv("HADOOP_CONF_DIR", "")
	s, err := Find()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAddresses(t *testing.T) {
	t.Setenv("SECOND", "b")
	t.Setenv("EMPTY", "")
	s := find(t, map[string]string{
		"core-site.xml": "service=pair fs.defaultFS=hdfs://${service}/ loop=${loop} defaults=${env.EMPTY-a}${env.EMPTY:-b}${env.GEVREG_UNSET-c}",
		"hdfs-site.xml": "more.xml dfs.ha.namenodes.other=x dfs.namenode.rpc-address.other.x=z:1",
		"more.xml":      "dfs.ha.namenodes.pair=one,two dfs.namenode.rpc-address.pair.one=a:9000 dfs.namenode.rpc-address.pair.two=${env.SECOND}",
		"yarn-site.xml": "yarn.resourcemanager.ha.enabled=true yarn.resourcemanager.ha.rm-ids=r,s yarn.resourcemanager.hostname.r=c yarn.resourcemanager.address.s=d:8050",
	})
	for want, got := range map[string][]string{
		"hdfs://pair":   {s.DefaultFS()},
		"a:9000 b:8020": s.NameNodes("pair"),
		"z:1":           s.NameNodes("other:8020"),
		"host:8020":     s.NameNodes("host"),
		"host:9000":     s.NameNodes("host:9000"),
		"c:8032 d:8050": s.ResourceManagers(),
		"bc":            {s.Get("defaults")},
		"${loop}":       {s.Get("loop")},
	} {
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

// docker/test checks that hdfs getconf gives the same values.
func TestAwkwardFiles(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/awkward")); err != nil {
		t.Fatal(err)
	}
	core, _ := os.ReadFile(folder + "/core-site.xml")
	if err := os.WriteFile(folder+"/core-site.xml", bytes.ReplaceAll(core, []byte("FOLDER"), []byte(folder)), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HADOOP_CONF_DIR", folder)
	s, err := Find()
	if err != nil {
		t.Fatal(err)
	}
	wanted, _ := os.ReadFile(folder + "/want.txt")
	for line := range strings.SplitSeq(strings.TrimSpace(string(wanted)), "\n") {
		if name, want, _ := strings.Cut(line, "="); s.Get(name) != want || want == "" {
			t.Errorf("%s is %q, want %q", name, s.Get(name), want)
		}
	}
}

func TestFilesThatCannotBeRead(t *testing.T) {
	for text, want := range map[string]string{
		`<configuration><include href="absent.xml"/></configuration>`:            "it includes absent.xml",
		`<configuration><include href="core-site.xml"/></configuration>`:         "includes itself",
		`<configuration><include href="ftp://files.invalid/a"/></configuration>`: "over ftp",
		`<?xml version="1.0" encoding="runic"?><configuration/>`:                 "encoding runic",
		`<configuration>`: "unexpected EOF",
		``:                "no XML",
	} {
		folder := t.TempDir()
		if err := os.WriteFile(folder+"/core-site.xml", []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		t.Setenv("HADOOP_CONF_DIR", folder)
		if _, err := Find(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestATaskGoesByItsJob(t *testing.T) {
	t.Chdir(t.TempDir())
	job := `<configuration><property><name>fs.defaultFS</name><value>hdfs://job</value></property>
		<property><name>mapreduce.job.user.name</name><value>ada</value></property></configuration>`
	if err := os.WriteFile("job.xml", []byte(job), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HADOOP_USER_NAME", "yarn")
	for attempt, want := range map[string]string{"": "yarn hdfs://site", "attempt_1_0001_m_000000_0": "ada hdfs://job"} {
		t.Setenv("mapreduce_task_attempt_id", attempt)
		s := find(t, map[string]string{"core-site.xml": "fs.defaultFS=hdfs://site"})
		if name, err := s.User(); err != nil || name+" "+s.DefaultFS() != want {
			t.Errorf("got %s %s and %v, want %s", name, s.DefaultFS(), err, want)
		}
	}
}
