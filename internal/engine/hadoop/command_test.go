package hadoop

import (
	"errors"
	"os/exec"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/option"
)

func TestPrintedCommandMeansTheSameToAShell(t *testing.T) {
	t.Parallel()
	shell, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("there is no shell to ask")
	}
	words := []string{"a b", `it's "$(echo x)"`, "*", "", "plain/path-1.jar", `{\,}`}
	got, err := exec.Command(shell, "-c", shellLine(append([]string{"printf", `%s\n`}, words...))).Output()
	if want := strings.Join(words, "\n") + "\n"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestCheckProperty(t *testing.T) {
	t.Parallel()
	for property, allowed := range map[string]bool{
		"mapreduce.job.priority=LOW": true, "mapreduce.map.memory.mb=4096": true, "a=b=c, d": true, "empty=": true,
		"mapreduce.job.reduces=2": false, "mapred.map.tasks=3": false, "name": false, "=1": false,
	} {
		var c option.Check
		CheckProperty(&c, property)
		if err := c.Err(); (err == nil) != allowed {
			t.Errorf("%s: %v", property, err)
		}
	}
}

func TestReport(t *testing.T) {
	t.Parallel()
	const submitted = `26/12/25 21:48:12 INFO mapreduce.JobSubmitter: number of splits:5
26/12/25 21:48:12 INFO mapreduce.JobSubmitter: Submitting tokens for job: job_1798235198800_12345
`
	const running = submitted + "2026-12-25 21:48:13,101 INFO mapreduce.Job: Running job: job_1798235198800_12345\n"
	const timedOut = "Task Id : attempt_1798235198800_12345_m_000000_0, Status : FAILED\nAttemptID:attempt_1798235198800_12345_m_000000_0 "
	for name, c := range map[string]struct {
		log, failure string
		toKill       bool
	}{
		"cut off before the id is announced": {submitted, "Submitting tokens", true},
		"cut off while running":              {running, "Running job", true},
		"refused": {submitted + "26/12/25 21:48:13 ERROR streaming.StreamJob: Error Launching job : org.apache.hadoop.yarn.exceptions.YarnException: unknown queue: none\nStreaming Command Failed!",
			"job 1 failed: unknown queue: none job-queue", false},
		"timed out": {running + timedOut + "Timed out after 20 secs\n", "no progress for 20 s, the limit that mapreduce.task.timeout sets job-timed-out", true},
		"timed out on Hadoop 3": {running + timedOut + "task timeout set: 20s, taskTimedOut: true; task stuck timeout set: 600s, taskStuck: false\n",
			"no progress for 20 s, the limit that mapreduce.task.timeout sets job-timed-out", true},
		"stuck": {running + timedOut + "task timeout set: 20s, taskTimedOut: false; task stuck timeout set: 600s, taskStuck: true\n",
			"within 600 s, the limit that mapreduce.task.stuck.timeout-ms sets job-timed-out", true},
		"task failed": {running + `26/12/25 21:48:20 INFO mapreduce.Job: Task Id : attempt_1798235198800_12345_m_000000_0, Status : FAILED
Error: java.lang.RuntimeException: PipeMapRed.waitOutputThreads(): subprocess failed with code 137
	at org.apache.hadoop.streaming.PipeMapRed.waitOutputThreads(PipeMapRed.java:325)
26/12/25 21:48:30 INFO mapreduce.Job: Job job_1798235198800_12345 failed with state FAILED due to: Task failed task_1798235198800_12345_m_000000`,
			"code 137 job-out-of-memory application_1798235198800_12345", false},
	} {
		r := &report{title: "job 1", say: func(string) {}}
		for line := range strings.Lines(c.log) {
			r.read(line)
		}
		n := notice.Of(r.failure(errors.New("exit status 1"), &installation{onYARN: true}))
		got := n.Text + " " + string(n.Code) + " " + n.Values[1]
		if !strings.Contains(got, c.failure) || strings.Contains(got, "Exception") || (r.unfinishedJob() == "job_1798235198800_12345") != c.toKill || r.maps != 5 {
			t.Errorf("%s: %s; would kill %q", name, got, r.unfinishedJob())
		}
	}
}
