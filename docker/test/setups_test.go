//go:build cluster

package test

// This file runs on clusters other than the default one.

import (
	"path/filepath"
	"strings"
	"testing"
)

// otherCluster has its own volumes, but needs the usual cluster's ports.
func otherCluster(t *testing.T, options ...string) session {
	t.Helper()
	s := session{T: t, folder: t.TempDir()}
	s.must(s.script("down"))
	t.Setenv("GEVREG_CLUSTER", strings.TrimSuffix(container("other"), "-1"))
	t.Cleanup(func() { s.must(s.script("down", "--delete")) })
	s.must(s.script(append([]string{"up"}, options...)...))
	return newSession(t)
}

func TestPaperSizing(t *testing.T) {
	s := otherCluster(t, "--sizing", "paper")
	s.says(s.must(s.script("status")), "24 vcores and 98304 MB")
	s.says(s.run("yarn", "node", "-status", "worker1:45454"), "Memory-Capacity : 32768MB", "CPU-Capacity : 8 vcores")
	data := s.paper(100_000)
	job, summary := s.handTyped(data, 12)
	s.agrees(summary, s.reference(data), corrected)
	assigned := 0
	for line := range strings.Lines(s.docker("logs", container("master")).stderr) {
		if strings.Contains(line, "Assigned container container"+strings.TrimPrefix(jobs(job)[0], "job")) {
			if assigned++; !strings.Contains(line, "of capacity <memory:1024,") {
				t.Errorf("a container is not 1 GB: %s", line)
			}
		}
	}
	if assigned < 14 {
		t.Errorf("%d containers; want a master, 12 maps and a reducer", assigned)
	}
}

func TestStockMemoryChecks(t *testing.T) {
	stock, err := filepath.Abs("testdata/stock.xml")
	if err != nil {
		t.Fatal(err)
	}
	s := otherCluster(t, "--sizing", stock)
	data := s.paper(100_000)
	r := s.run(onHadoop(fit(data, "fit", append(vague, "--method", "consensus", "--shards", "2", "--iterations", "10000")...))...)
	if t.Log(r.stderr); strings.Contains(r.stderr, "task failed") {
		t.Error("a task failed")
	}
	s.agrees(s.read("fit/summary.csv"), s.reference(data), corrected)
	// The checks are on: they kill the same mapper in a container of the stock size.
	small := s.try(onHadoop(fit(data, "small", slow...), "--container-mb", "1024", "-D", "mapreduce.map.maxattempts=2")...)
	s.says(small, "virtual memory", "raise --container-mb")
	s.leftNothing()
}

func TestHadoop3(t *testing.T) {
	s := otherCluster(t, "--hadoop", "3.4.2")
	data := s.paper(100_000)
	reference := s.reference(data)
	r := s.run(onHadoop(fit(data, s.home+"/fit", append(vague, "--method", "consensus", "--shards", "3")...), "--splits", "2")...)
	t.Log(r.stderr)
	s.says(r, "hadoop-streaming-3.4.2.jar")
	s.agrees(s.run("hdfs", "dfs", "-cat", s.home+"/fit/summary.csv").stdout, reference, corrected)
	s.leftNothing()

	coded := s.home + "/coded"
	s.run("bash", "-ec", `hdfs ec -enablePolicy -policy "$1"; hdfs dfs -mkdir -p "$0/inner"; hdfs ec -setPolicy -path "$0" -policy "$1"; hdfs dfs -put paper.csv "$0"`, coded, "XOR-2-1-1024k")
	s.refused(s.try(fit(coded+"/paper.csv", "fit")...), "erasure coding")
	s.refused(s.try(fit(data, coded+"/inner/fit")...), "erasure coding")
	plain := coded + "/plain"
	s.run("bash", "-ec", `hdfs dfs -mkdir "$0"; hdfs ec -setPolicy -path "$0" -replicate; hdfs dfs -put paper.csv "$0"`, plain)
	s.run(fit(plain+"/paper.csv", plain+"/inner/fit", "--link", "logit")...)
}
