//go:build cluster

package test

// This file runs commands on the cluster, and compares fits.

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// session is a user with a local folder, and a folder in HDFS.
type session struct {
	*testing.T
	folder, home string
}

func newSession(t *testing.T) session {
	t.Helper()
	s := session{t, t.TempDir(), "hdfs:///test/" + rand.Text()[:8]}
	if s.watch(s.script("status"), func(string) {}).status != 0 { // an earlier test may have broken it
		s.must(s.script("up"))
	}
	s.run("hdfs", "dfs", "-mkdir", "-p", s.home)
	t.Cleanup(func() { s.try("hdfs", "dfs", "-rm", "-r", "-skipTrash", s.home) })
	return s
}

// in returns the same session for a subtest.
func (s session) in(t *testing.T) session { return session{t, s.folder, s.home} }

func (s session) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

type result struct {
	stdout, stderr string
	status         int
	took           time.Duration
}

func (s session) script(arguments ...string) *exec.Cmd {
	s.Helper()
	path, err := filepath.Abs("../../scripts/cluster")
	s.check(err)
	command := exec.Command(path, arguments...)
	command.Dir = s.folder
	return command
}

// watch runs a command, and shows each line of its standard error to seen as it comes.
func (s session) watch(command *exec.Cmd, seen func(line string)) result {
	s.Helper()
	var stdout, stderr bytes.Buffer
	command.Stdout = &stdout
	pipe, err := command.StderrPipe()
	s.check(err)
	began := time.Now()
	s.check(command.Start())
	for lines := bufio.NewScanner(io.TeeReader(pipe, &stderr)); lines.Scan(); {
		seen(lines.Text())
	}
	_ = command.Wait() // the status says how it went
	return result{stdout.String(), stderr.String(), command.ProcessState.ExitCode(), time.Since(began)}
}

func (s session) must(command *exec.Cmd) result {
	s.Helper()
	return s.succeeded(s.watch(command, func(string) {}))
}

func (s session) succeeded(r result) result {
	s.Helper()
	if r.status != 0 {
		s.Fatalf("exit status %d\n%s%s", r.status, r.stdout, r.stderr)
	}
	return r
}

func (s session) edge(command ...string) *exec.Cmd {
	return s.script(append([]string{"run"}, command...)...)
}

// run runs a command on the edge node, which must succeed. With try it may fail.
func (s session) run(command ...string) result {
	s.Helper()
	return s.must(s.edge(command...))
}

func (s session) try(command ...string) result {
	s.Helper()
	return s.watch(s.edge(command...), func(string) {})
}

func (s session) docker(arguments ...string) result {
	s.Helper()
	return s.must(exec.Command("docker", arguments...))
}

func container(service string) string {
	return cmp.Or(os.Getenv("GEVREG_CLUSTER"), "gevreg") + "-" + service + "-1"
}

var workers = []string{"worker1", "worker2", "worker3"}

func (s session) write(name, text string) {
	s.Helper()
	path := filepath.Join(s.folder, name)
	s.check(os.MkdirAll(filepath.Dir(path), 0o750))
	s.check(os.WriteFile(path, []byte(text), 0o600))
}

func (s session) read(name string) string {
	s.Helper()
	text, err := os.ReadFile(filepath.Join(s.folder, name))
	s.check(err)
	return string(text)
}

// fixture copies a file of testdata to the local folder.
func (s session) fixture(name string) string {
	s.Helper()
	text, err := os.ReadFile("testdata/" + name)
	s.check(err)
	s.write(name, string(text))
	return name
}

// put copies a local file or folder to HDFS, and returns its address.
func (s session) put(name string) string {
	s.Helper()
	s.run("hdfs", "dfs", "-put", name, s.home)
	return s.home + "/" + name
}

// paper puts the paper's simulation in HDFS.
func (s session) paper(rows int) string {
	s.Helper()
	s.write("paper.csv", s.run("gevreg", "simulate", "--rows", strconv.Itoa(rows)).stdout)
	return s.put("paper.csv")
}

// fit is the command that fits y to the other columns.
func fit(data, out string, flags ...string) []string {
	return append([]string{"gevreg", "fit", "--data", data, "--formula", "y ~ .", "--out", out}, flags...)
}

func onHadoop(command []string, flags ...string) []string {
	return slices.Concat(command, []string{"--engine", "hadoop"}, flags)
}

// handTyped runs the bare mapper and reducer over a file that was put in HDFS, and returns the job's log and its output.
func (s session) handTyped(data string, maps int) (job result, summary string) {
	s.Helper()
	size := len(s.read(filepath.Base(data)))
	job = s.run("bash", "-c", `hadoop jar "$HADOOP_HOME"/share/hadoop/tools/lib/hadoop-streaming-*.jar "$@"`, "bash",
		"-D", fmt.Sprint("mapreduce.job.maps=", maps), "-D", fmt.Sprint("mapreduce.input.fileinputformat.split.minsize=", (size+maps-1)/maps),
		"-D", "stream.reduce.output=keyonlytext", "-files", "/usr/local/bin/gevmap,/usr/local/bin/gevreduce",
		"-input", data, "-output", s.home+"/bare", "-mapper", "gevmap", "-reducer", "gevreduce --summary", "-numReduceTasks", "1")
	s.says(job, fmt.Sprintf("number of splits:%d\n", maps))
	s.Logf("the hand-typed job took %.0f s", job.took.Seconds())
	return job, s.run("hdfs", "dfs", "-cat", s.home+"/bare/part-00000").stdout
}

func (s session) says(r result, texts ...string) {
	s.Helper()
	for _, text := range texts {
		if !strings.Contains(r.stdout+r.stderr, text) {
			s.Errorf("the output lacks %q:\n%s%s", text, r.stdout, r.stderr)
		}
	}
}

// refused wants a plain message, within a minute.
func (s session) refused(r result, texts ...string) {
	s.Helper()
	s.Logf("after %.0f s: %s", r.took.Seconds(), lastLine(r))
	if r.status != 1 || r.took > time.Minute || regexp.MustCompile(`Exception|\tat |goroutine `).MatchString(r.stderr) {
		s.Errorf("want a plain message and status 1 within a minute; got status %d after %v:\n%s", r.status, r.took, r.stderr)
	}
	s.says(r, texts...)
}

func lastLine(r result) string {
	lines := strings.Split(strings.TrimSpace(r.stderr), "\n")
	return lines[len(lines)-1]
}

func jobs(r result) []string {
	return slices.Compact(regexp.MustCompile(`job_(?:local)?\d+_\d+`).FindAllString(r.stderr, -1))
}

// workersUsed counts the NodeManagers that started a task of a job. Container 1 is its application master.
func (s session) workersUsed(job string) (used int) {
	s.Helper()
	task := regexp.MustCompile("Start request for container" + strings.TrimPrefix(job, "job") + `_\d+_0*([2-9]|[1-9]\d+) `)
	for _, worker := range workers {
		if task.MatchString(s.docker("logs", container(worker)).stderr) {
			used++
		}
	}
	return used
}

// leftNothing checks that no scratch folder and no application remain.
func (s session) leftNothing() {
	s.Helper()
	if listing := s.run("hdfs", "dfs", "-ls", "/tmp").stdout; strings.Contains(listing, "gevreg") {
		s.Errorf("a scratch folder is left:\n%s", listing)
	}
	if listing := s.run("yarn", "application", "-list").stdout; regexp.MustCompile(`gevreg.*\t *(RUNNING|ACCEPTED)\t *UNDEFINED`).MatchString(listing) {
		s.Errorf("an application is left:\n%s", listing)
	}
}

// tolerance bounds the error of a mean in sds, the ratio of sds, and the error of an interval's end in widths.
type tolerance struct{ mean, sd, tails float64 }

var (
	monteCarlo = tolerance{0.2, 1.16, 0.15}
	// Consensus that passes its check promises half a sd.
	corrected = tolerance{0.5, 1.2, 0.25}
)

type estimate struct{ mean, sd, low, high float64 }

func (s session) estimates(summary string) map[string]estimate {
	s.Helper()
	rows, err := csv.NewReader(strings.NewReader(summary)).ReadAll()
	s.check(err)
	found := map[string]estimate{}
	for _, row := range rows[1:] {
		number := func(column string) float64 {
			value, err := strconv.ParseFloat(row[slices.Index(rows[0], column)], 64)
			s.check(err)
			return value
		}
		name := strings.Join(row[:slices.Index(rows[0], "mean")], " ") // a mixture's has the component in it
		found[name] = estimate{number("mean"), number("sd"), number("q2.5"), number("q97.5")}
	}
	return found
}

func (s session) agrees(summary, reference string, limit tolerance) {
	s.Helper()
	got, want, worst := s.estimates(summary), s.estimates(reference), 0.0
	if len(got) != len(want) || len(want) == 0 {
		s.Fatalf("the parameters differ:\n%s\n%s", summary, reference)
	}
	for name, w := range want {
		g := got[name]
		off, ends := math.Abs(g.mean-w.mean)/w.sd, max(math.Abs(g.low-w.low), math.Abs(g.high-w.high))/(w.high-w.low)
		if worst = max(worst, off); !(off <= limit.mean && max(g.sd/w.sd, w.sd/g.sd) <= limit.sd && ends <= limit.tails) {
			s.Errorf("%s is %+v, and the reference has %+v", name, g, w)
		}
	}
	s.Logf("the worst mean is %.2f sds off", worst)
}
