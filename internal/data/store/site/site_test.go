package site

import (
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
	s := find(t, map[string]string{
		"core-site.xml": "service=pair fs.defaultFS=hdfs://${service}/ loop=${loop}",
		"hdfs-site.xml": "more.xml dfs.ha.namenodes.other=x dfs.namenode.rpc-address.other.x=z:1",
		"more.xml":      "dfs.ha.namenodes.pair=one,two dfs.namenode.rpc-address.pair.one=a:9000 dfs.namenode.rpc-address.pair.two=${env.SECOND} more.xml",
		"yarn-site.xml": "yarn.resourcemanager.ha.enabled=true yarn.resourcemanager.ha.rm-ids=r,s yarn.resourcemanager.hostname.r=c yarn.resourcemanager.address.s=d:8050",
	})
	for want, got := range map[string][]string{
		"hdfs://pair":   {s.DefaultFS()},
		"a:9000 b:8020": s.NameNodes("pair"),
		"host:8020":     s.NameNodes("host"),
		"host:9000":     s.NameNodes("host:9000"),
		"c:8032 d:8050": s.ResourceManagers(),
		"${loop}":       {s.Get("loop")},
	} {
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	}
	if err := s.RefuseKerberos(); err != nil {
		t.Error(err)
	}
}

func TestKerberosIsRefusedByName(t *testing.T) {
	err := find(t, map[string]string{"core-site.xml": "hadoop.security.authentication=Kerberos"}).RefuseKerberos()
	if err == nil || !strings.Contains(err.Error(), "Kerberos") {
		t.Errorf("got %v", err)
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
