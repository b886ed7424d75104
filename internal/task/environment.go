// Package task is the Streaming side of gevreg: what gevmap and gevreduce do
// between standard input and standard output.
package task

// This file reads what Hadoop tells a task, and keeps the task alive.

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/progress"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/method/consensus"
)

// Environment is a task's place in its job. Outside Hadoop it is the zero value.
type Environment struct {
	Maps, Reduces, Partition int
	// Cores is what the container was given. Go would otherwise use all of the node's.
	Cores int
	// Input is the file that the split is from, and Start is in its bytes.
	Input string
	Start int
	// LongestLine, unless it is 0, is the length from which Hadoop drops a line.
	LongestLine int
	// Output is the folder whose files Hadoop moves to the job's output if this attempt is the one that counts.
	Output string
	// Retried says that Hadoop will try again if this attempt fails.
	Retried bool
}

var localPath = regexp.MustCompile(`^file:/+`)

// ReadEnvironment reads the job's properties, which Streaming exports as variables.
func ReadEnvironment(getenv func(string) string) (env Environment, err error) {
	number := func(name string) int {
		text := getenv(name)
		n, failure := strconv.Atoi(text)
		if text != "" && (failure != nil || n < 0) {
			err = notice.New(BadEnvironment, "the variable %s must be a whole number, not %q", name, text)
		}
		return n
	}
	env = Environment{
		Maps: number("mapreduce_job_maps"), Reduces: number("mapreduce_job_reduces"), Partition: number("mapreduce_task_partition"),
		Cores: number("mapreduce_map_cpu_vcores"), Input: getenv("mapreduce_map_input_file"), Start: number("mapreduce_map_input_start"),
		LongestLine: number("mapreduce_input_linerecordreader_line_maxlength"),
		Output:      localPath.ReplaceAllString(getenv("mapreduce_task_output_dir"), "/"),
	}
	id := getenv("mapreduce_task_attempt_id")
	if attempt, failure := strconv.Atoi(id[strings.LastIndexByte(id, '_')+1:]); failure == nil && !strings.HasPrefix(id, "attempt_local") {
		env.Retried = attempt+1 < number("mapreduce_map_maxattempts")
	}
	if err == nil && (getenv("mapreduce_job_maps") == "") != (getenv("mapreduce_task_partition") == "") {
		err = notice.New(BadEnvironment, "set both mapreduce_job_maps and mapreduce_task_partition, as Hadoop does, or neither")
	}
	if err == nil && env.Maps == 0 && getenv("mapreduce_job_maps") != "" {
		err = notice.New(BadEnvironment, "the variable mapreduce_job_maps must be at least 1")
	}
	return env, err
}

// InJob reports whether the process is one task among several.
func (e Environment) InJob() bool { return e.Maps > 0 }

func (e Environment) checkShard() error {
	if e.Partition >= e.Maps || e.Maps > consensus.MostShards {
		return notice.New(BadEnvironment, "this is shard %d of %d; mapreduce_task_partition counts from 0, and there can be at most %d shards", e.Partition, e.Maps, consensus.MostShards)
	}
	return nil
}

// checkLines refuses what can make Hadoop's own reader lose rows with no error.
func (e Environment) checkLines() error {
	switch {
	case strings.HasSuffix(e.Input, ".bz2"): // see also HADOOP-18321 and HADOOP-18400
		return notice.New(LossyReader, "Hadoop reads a cut-off .bz2 file as a shorter table, and can lose lines where it splits a whole one; unpack %s, or fit it with gevreg's Hadoop engine", e.Input)
	case e.LongestLine > 0 && e.LongestLine <= table.LongestRecord:
		return notice.New(LossyReader, "Hadoop would drop any line of %d bytes or more; give the job -D mapreduce.input.linerecordreader.line.maxlength=2147483647", e.LongestLine)
	}
	return nil
}

// peakBytes reads Linux's high-water mark of resident memory. getrusage's would
// include that of the Java process from which this one was forked.
func peakBytes() int64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, mark, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int64
	_, _ = fmt.Sscan(mark, &kilobytes) // it stays 0 on other systems
	return kilobytes << 10
}

// HeartbeatInterval is well inside any usable mapreduce.task.timeout, whose default is ten minutes.
const HeartbeatInterval = 2 * time.Second

// Heartbeat writes Hadoop's status line from a timer. Hadoop kills a task that is
// silent for too long, and does not count its use of the processor as progress.
func Heartbeat(w io.Writer, board *progress.Board, interval time.Duration) (stop func()) {
	board.Set("Reading")
	return board.Watch(interval, func(status string) {
		_, _ = fmt.Fprintf(w, "reporter:status:%s\n", status) // if Hadoop has gone, so will the task
	})
}
