//go:build cluster

package test

// This file tries the HDFS client, and the settings and kinds of storage that other clusters have.

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// buildClient puts testdata/client in the local folder.
func (s session) buildClient() {
	s.Helper()
	build := exec.Command("go", "build", "-o", s.folder+"/", "./testdata/client")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+strings.TrimSpace(s.docker("version", "--format", "{{.Server.Arch}}").stdout))
	s.must(build)
}

// severalBlocks writes paper.csv, of over 3 MiB, and returns its hash.
func (s session) severalBlocks() string {
	s.Helper()
	s.write("paper.csv", s.run("gevreg", "simulate", "--rows", "120000").stdout)
	if size := len(s.read("paper.csv")); size < 3<<20 {
		s.Fatalf("the table has only %d bytes", size)
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(s.read("paper.csv"))))
}

// taskUsesHDFS runs a map that reads a file of the user's and writes a copy, with no help from Java.
func (s session) taskUsesHDFS(user string) {
	s.Helper()
	s.buildClient()
	hash := s.severalBlocks()
	s.write("one-line", "x\n")
	r := s.run("bash", "-ec", `export HADOOP_USER_NAME=$1
		hdfs dfs -mkdir -p "$0"; hdfs dfs -chmod 700 "$0"; hdfs dfs -D dfs.blocksize=1m -put paper.csv one-line "$0"
		hadoop jar "$HADOOP_HOME"/share/hadoop/tools/lib/hadoop-streaming-*.jar -D mapreduce.job.maps=1 -D mapreduce.map.maxattempts=1 \
			-files client -input "$0/one-line" -output "$0/out" -mapper "client $0/paper.csv" -numReduceTasks 0 \
			-cmdenv HADOOP_CONF_DIR=/none
		hdfs dfs -cat "$0/out/part-00000"; hdfs dfs -cat "$0/out/copy-0" | sha256sum; hdfs dfs -stat 'owner %u' "$0/out/copy-0"`, s.home+"/private", user)
	if strings.Count(r.stdout, hash) != 2 || !strings.Contains(r.stdout, "owner "+user) {
		s.Errorf("want the hash %s twice, and the owner %s:\n%s", hash, user, r.stdout)
	}
}

func TestTaskActsAsTheJobsUser(t *testing.T) {
	s := newSession(t)
	const staging = "/tmp/hadoop-yarn/staging"
	s.run("hdfs", "dfs", "-chmod", "1777", s.home, "/tmp", "/tmp/hadoop-yarn", staging, staging+"/history")
	s.taskUsesHDFS("guest")
}

func TestGetconfAgreesOnAwkwardFiles(t *testing.T) {
	s := newSession(t)
	s.check(os.CopyFS(s.folder+"/site", os.DirFS("../../internal/data/store/site/testdata/awkward")))
	s.write("site/core-site.xml", strings.ReplaceAll(s.read("site/core-site.xml"), "FOLDER", "/work/site"))
	r := s.run("bash", "-ec", `while IFS== read -r name _; do echo "$name=$(HADOOP_CONF_DIR=/work/site hdfs getconf -confKey "$name")"; done <site/want.txt`)
	if r.stdout != s.read("site/want.txt") {
		t.Errorf("got\n%s\nwant\n%s%s", r.stdout, s.read("site/want.txt"), r.stderr)
	}
}

func TestMountTable(t *testing.T) {
	s := newSession(t)
	s.paper(2000)
	links := `<property name="fs.defaultFS" value="viewfs://all/"/>`
	for point, target := range map[string]string{"/mine": strings.TrimPrefix(s.home, "hdfs://"), "/tmp": "/tmp"} {
		links += fmt.Sprintf(`<property name="fs.viewfs.mounttable.all.link.%s" value="hdfs://master:8020%s"/>`, point, target)
	}
	s.run("bash", "-ec", `cp -R "$HADOOP_HOME/etc/hadoop" site; sed -i "s|</configuration>|$0&|" site/core-site.xml`, links)
	mounted := func(command []string) []string { return append([]string{"env", "HADOOP_CONF_DIR=site"}, command...) }
	s.run(mounted(onHadoop(fit("viewfs:///mine/paper.csv", "viewfs://all/mine/fit", "--link", "logit")))...)
	s.says(s.run("gevreg", "summary", "--fit", s.home+"/fit"), "2,000 used")
	s.refused(s.try(mounted(fit("viewfs:///other/paper.csv", "fit"))...), "has no link")
	s.refused(s.try(fit("paper.csv", "s3a://bucket/fit")...), "not s3a://")
	s.leftNothing()
}

func TestFoldersThatTakeNoFileAreRefusedFirst(t *testing.T) {
	s := newSession(t)
	s.write("rows.csv", "y,x\n"+rows(0, 1000, "\n"))
	s.write("unfit.csv", "y,x\n"+rows(0, 1000, "\n")+"1,2,3\n") // a fit that began would stop here
	const command = "gevreg fit --formula y~x "
	r := s.run("bash", s.fixture("zone.sh"), command+"--data hdfs:///zone/rows.csv --out fit", command+"--data unfit.csv --out hdfs:///zone/new/fit",
		command+"--data unfit.csv --out hdfs:///vault", command+"--data unfit.csv --out hdfs:///full/fit", "hdfs dfs -ls -R /")
	t.Log(r.stdout)
	if strings.Count(r.stdout, "it is in an encryption zone") != 3 || strings.Count(r.stdout, "status 1") != 4 || strings.Contains(r.stdout, ".gevreg") {
		t.Error("want three zones and a quota refused, and nothing left")
	}
	s.says(r, "quota of /full")
}
