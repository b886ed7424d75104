//go:build cluster

package test

// This file breaks the cluster, or asks it for what it cannot give.

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// slow makes the last job of a fit sample for minutes.
var slow = []string{"--method", "consensus", "--shards", "1", "--iterations", "1000000"}

func (s session) absent(name string) {
	s.Helper()
	if _, err := os.Stat(s.folder + "/" + name); err == nil {
		s.Errorf("%s was left behind", name)
	}
}

func TestMistakes(t *testing.T) {
	s := newSession(t)
	data, out := s.paper(2000), s.home+"/fit"
	s.refused(s.try(onHadoop(fit(s.home+"/none.csv", out))...), "none.csv", "does not exist")
	s.refused(s.try(onHadoop(fit(s.home+"/*/*.csv", out))...), "does not exist")
	s.refused(s.try(fit(data, out, "--data", strings.Replace(data, "///", "//master/", 1))...), "named twice")
	s.run(fit(data, out, "--link", "logit")...)
	s.refused(s.try(onHadoop(fit(data, out))...), "already holds a fit", "--overwrite")
	s.run(fit(data, out, "--link", "probit", "--overwrite")...)
	s.says(s.run("gevreg", "summary", "--fit", out), "probit")
	s.refused(s.try(onHadoop(fit(data, s.home, "--overwrite"))...), "will not be replaced")
	s.refused(s.try(append([]string{"env", "HADOOP_USER_NAME=guest"}, fit(data, s.home+"/other")...)...), "permission denied")
	s.refused(s.try(onHadoop(fit(data, "fit"), "--queue", "none")...), "unknown queue", "--queue")
	s.refused(s.try(onHadoop(fit(data, "fit"), "--container-mb", "9000")...), "lower --container-mb")
	s.run("gevreg", "spec", "--data", data, "--formula", "y ~ .", "--out", s.home+"/spec.json")
	s.says(s.run("hdfs", "dfs", "-cat", s.home+"/spec.json"), `"gevreg spec"`)
	if listing := s.run("hdfs", "dfs", "-ls", s.home).stdout; !strings.Contains(listing, "Found 3 items") {
		t.Errorf("want only the table, the fit and the spec:\n%s", listing)
	}
	s.absent("fit")
	s.leftNothing()
}

func TestBinariesForAnotherProcessor(t *testing.T) {
	s := newSession(t)
	other := map[string]string{"amd64": "s390x"}[strings.TrimSpace(s.docker("version", "--format", "{{.Server.Arch}}").stdout)]
	if other == "" {
		other = "ppc64le"
	}
	build := exec.Command("go", "build", "-o", s.folder+"/other/", "../../mapper/gevmap", "../../reducer/gevreduce")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+other)
	s.must(build)
	s.refused(s.try(onHadoop(fit(s.paper(2000), "fit"), "--binaries", "other")...), "built for linux/"+other)
	s.leftNothing()
}

// signal sends one to the command that the edge node is running.
func (s session) signal(signal syscall.Signal) {
	s.Helper()
	edge := s.docker("ps", "--quiet", "--filter", "name="+strings.TrimSuffix(container("edge"), "1")).stdout
	s.docker("kill", "--signal", strconv.Itoa(int(signal)), strings.TrimSpace(edge))
}

// stoppedBy wants the last job killed, and nothing left.
func (s session) stoppedBy(signal syscall.Signal, r result) {
	s.Helper()
	ids := jobs(r)
	last := ids[len(ids)-1]
	if s.says(r, "killed "+last, "interrupted"); r.status != 1 {
		s.Errorf("exit status %d after %v", r.status, signal)
	}
	s.says(s.run("yarn", "application", "-status", strings.Replace(last, "job", "application", 1)), "Final-State : KILLED")
	s.absent("fit")
	s.leftNothing()
}

func TestSlowShardOutlivesTheTimeOutButNotCtrlC(t *testing.T) {
	s := newSession(t)
	const timeOut = 20 * time.Second
	sent := false
	r := s.watch(s.edge(onHadoop(fit(s.paper(100_000), "fit", slow...),
		"-D", fmt.Sprint("mapreduce.task.timeout=", timeOut.Milliseconds()), "-D", "mapreduce.task.timeout.check-interval-ms=1000")...), func(line string) {
		if strings.Contains(line, "job 3 (consensus): map") && !sent {
			sent = true
			time.Sleep(3 * timeOut)
			s.signal(syscall.SIGINT)
		}
	})
	if t.Log(r.stderr); strings.Contains(r.stderr, "(consensus): a task failed") {
		t.Error("the shard was killed")
	}
	s.stoppedBy(syscall.SIGINT, r)
}

func TestSigtermKillsAJobThatHasNotStarted(t *testing.T) {
	s := newSession(t)
	s.stoppedBy(syscall.SIGTERM, s.watch(s.edge(onHadoop(fit(s.paper(2000), "fit"))...), func(line string) {
		if strings.Contains(line, "job 1 (profile): job_") {
			s.signal(syscall.SIGTERM)
		}
	}))
}

func TestQueuedJobWaits(t *testing.T) {
	s := newSession(t)
	data := s.paper(2000)
	// The queue's share for application masters holds only one of this size.
	const large = "yarn.app.mapreduce.am.resource.mb=4096"
	blocker := s.run("bash", "-c", `hadoop jar "$HADOOP_HOME"/share/hadoop/tools/lib/hadoop-streaming-*.jar "$@"`, "bash",
		"-D", large, "-input", data, "-output", s.home+"/blocker", "-mapper", "sleep 300", "-background")
	stop := sync.OnceFunc(func() { s.run("mapred", "job", "-kill", jobs(blocker)[0]) })
	t.Cleanup(stop)
	mentions := 0
	r := s.succeeded(s.watch(s.edge(onHadoop([]string{"gevreg", "spec", "--data", data, "--formula", "y ~ ."}, "-D", large, "--wait", "10s")...), func(line string) {
		if strings.Contains(line, "(YARN: ") {
			if mentions++; mentions == 2 {
				stop()
			}
		}
	}))
	t.Log(r.stderr)
	s.says(r, "waiting for its turn in the queue, 4", "AM resource limit exceeded", "2,000 rows")
	s.leftNothing()
}

func TestTimeOutNamesItsSetting(t *testing.T) {
	s := newSession(t)
	// No task's Java starts within this limit.
	r := s.try(onHadoop(fit(s.paper(2000), "fit"), "--splits", "1", "-D", "mapreduce.map.maxattempts=2",
		"-D", "mapreduce.task.timeout=10", "-D", "mapreduce.task.progress-report.interval=1", "-D", "mapreduce.task.timeout.check-interval-ms=10")...)
	s.refused(r, "the limit that mapreduce.task.timeout sets; raise it with -D")
	s.leftNothing()
}

// stopDaemon stops one of the master's daemons until the end of the test.
func (s session) stopDaemon(name string) {
	s.Helper()
	s.docker("exec", container("master"), "bash", "-c", `pid=$(<"/run/$0.pid"); kill "$pid"; while kill -0 "$pid"; do sleep 0.2; done`, name)
	s.Cleanup(func() {
		s.must(s.script("down"))
		s.must(s.script("up"))
	})
}

func TestMastersThatDoNotAnswer(t *testing.T) {
	s := newSession(t)
	data := s.paper(100_000)
	t.Run("frozen", func(t *testing.T) {
		s := s.in(t)
		signal := func(name string) {
			s.docker("exec", container("master"), "bash", "-c", `kill "$0" "$(</run/resourcemanager.pid)"`, name)
		}
		signal("-STOP")
		defer signal("-CONT")
		s.refused(s.try(onHadoop(fit(data, "fit"))...), "the ResourceManager at master:8032 does not answer")
	})
	t.Run("stopped", func(t *testing.T) {
		s := s.in(t)
		var stopped time.Time
		r := s.watch(s.edge(onHadoop(fit(data, "fit", slow...))...), func(line string) {
			if strings.Contains(line, "job 3 (consensus): map") && stopped.IsZero() {
				stopped = time.Now()
				s.stopDaemon("resourcemanager")
			}
		})
		r.took = time.Since(stopped)
		s.refused(r, "the ResourceManager at master:8032 does not answer")
		s.refused(s.try(onHadoop(fit(data, "fit"))...), "the ResourceManager at master:8032 does not answer")

		// A frozen daemon still accepts connections.
		s.docker("exec", container("master"), "bash", "-c", `kill -STOP "$(</run/namenode.pid)"`)
		s.refused(s.try(fit(data, "fit")...), "the NameNode at master:8020 does not answer")
		s.docker("stop", "--time", "1", container("master"))
		s.refused(s.try(onHadoop(fit(data, "fit"))...), "the NameNode at master:8020 does not answer")
		s.refused(s.try(fit("paper.csv", s.home+"/fit")...), "the NameNode at master:8020 does not answer")
		s.absent("fit")
	})
	t.Run("data survives down and up", func(t *testing.T) {
		if s := s.in(t); s.run("hdfs", "dfs", "-cat", data).stdout != s.read("paper.csv") {
			t.Error("the table changed")
		}
	})
	s.try("hdfs", "dfs", "-rm", "-r", "-skipTrash", "/tmp/gevreg-*") // the stranded job may have written again
}

func TestKilledWorkerChangesNothing(t *testing.T) {
	s := newSession(t)
	data := s.paper(100_000)
	command := func(out string) []string {
		return onHadoop(fit(data, out, "--method", "consensus", "--shards", "4", "--iterations", "10000"), "--splits", "2")
	}
	calm := s.run(command("calm")...)
	victim := ""
	r := s.succeeded(s.watch(s.edge(command(s.home+"/disturbed")...), func(line string) {
		if !strings.Contains(line, "job 3 (consensus): map") || victim != "" {
			return
		}
		for _, worker := range workers {
			if strings.Contains(s.docker("top", container(worker)).stdout, "YarnChild") {
				victim = worker
			}
		}
		if victim != "" {
			s.docker("kill", container(victim))
		}
	}))
	t.Logf("undisturbed, %.0f s; with %s killed, %.0f s:\n%s", calm.took.Seconds(), victim, r.took.Seconds(), r.stderr)
	if victim == "" {
		t.Fatal("no worker was running a task")
	}
	if got := s.run("hdfs", "dfs", "-cat", s.home+"/disturbed/summary.csv").stdout; got != s.read("calm/summary.csv") {
		t.Errorf("got\n%s\nwant\n%s", got, s.read("calm/summary.csv"))
	}
}

func TestWritesOutliveADataNode(t *testing.T) {
	s := newSession(t)
	s.write("rows.csv", "y,x\n"+rows(0, 1000, "\n"))
	s.docker("kill", container("worker1")) // the NameNode goes on offering it for ten seconds
	r := s.run(fit("rows.csv", s.home+"/fit", "--link", "logit")...)
	t.Logf("saved in %.0f s", r.took.Seconds())
	s.says(s.run("gevreg", "summary", "--fit", s.home+"/fit"), "900 used")
}

func TestNameServiceFailsOver(t *testing.T) {
	s := newSession(t)
	s.write("rows.csv", "y,x\n"+rows(0, 1000, "\n"))
	if r := s.run("bash", s.fixture("failover.sh")); strings.Count(r.stdout, "900 used") != 2 {
		t.Errorf("want the fit once from each NameNode:\n%s%s", r.stdout, r.stderr)
	}
}
