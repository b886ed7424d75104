package hadoop

// This file reads the log of Hadoop's client, and tells the user what matters in it.

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/progress"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/task"
)

// These are the same on Hadoop 2 and 3, whose dates and loggers' names differ.
var (
	idLine       = regexp.MustCompile(`(?:Submitting tokens for job|Running job): (job_\w+)$`)
	progressLine = regexp.MustCompile(`: +map (\d+)% reduce (\d+)%$`)
	endLine      = regexp.MustCompile(`Job job_\w+ (?:completed successfully|failed with state (\w+) due to: ?(.*))`)
	splitsLine   = regexp.MustCompile(`number of splits:(\d+)$`)
	shuffleLine  = regexp.MustCompile(`^Map output materialized bytes=(\d+)$`)
	errorLine    = regexp.MustCompile(`(?:ERROR \S*StreamJob: |^Exception in thread "main" |^Caused by: |^java\.lang\.Exception: )(.*)`)
	javaClass    = regexp.MustCompile(`(?:Error: |Error Launching job : )?(?:(?:[a-z]+\.)+\w+(?:Exception|Error): )*`)
)

// progressEvery keeps a long job's log short.
const progressEvery = 5 * time.Second

// report follows one job. It is safe for concurrent use.
type report struct {
	title string
	say   func(line string)
	board *progress.Board
	began time.Time

	mutex            sync.Mutex
	id               string
	submitted, shown time.Time
	started          time.Time // of the application master
	advanced, ended  bool
	maps, shuffled   int64

	attemptFailed bool // the next line says why
	// These explain a failure, the most telling first.
	attempt, verdict, complaint, last string
}

func (r *report) read(line string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	line = strings.TrimSpace(line)
	var found []string
	matches := func(pattern *regexp.Regexp) bool {
		found = pattern.FindStringSubmatch(line)
		return found != nil
	}
	switch {
	case line == "" || strings.HasPrefix(line, "at "):
		return
	case matches(idLine):
		if r.id = found[1]; strings.Contains(line, "Running job") {
			r.submitted, r.shown = time.Now(), time.Now()
			r.say(fmt.Sprintf("%s: %s, with %s", r.title, r.id, words.Count(r.maps, "map")))
		}
	case matches(progressLine):
		r.started, r.advanced = cmp.Or(r.started, time.Now()), r.advanced || found[1] != "0"
		status := fmt.Sprintf("%s: map %s%%, reduce %s%%", r.title, found[1], found[2])
		r.board.Set(status)
		if r.advanced && time.Since(r.shown) >= progressEvery {
			r.shown = time.Now()
			r.say(status)
		}
	case matches(endLine):
		if r.ended, r.verdict = true, found[2]; found[1] == "KILLED" {
			r.verdict = "it was killed: " + found[2]
		}
	case r.ended && strings.HasPrefix(line, "Failing this attempt."): // the verdict goes on
		r.verdict += "; " + strings.TrimPrefix(line, "Failing this attempt.")
	case matches(splitsLine):
		r.maps, _ = strconv.ParseInt(found[1], 10, 64)
	case matches(shuffleLine):
		r.shuffled, _ = strconv.ParseInt(found[1], 10, 64)
	case r.attemptFailed:
		r.attempt = line
		r.say(fmt.Sprintf("%s: a task failed: %s", r.title, tidy(line)))
	case matches(errorLine):
		r.complaint = cmp.Or(r.complaint, found[1])
	}
	r.attemptFailed, r.last = strings.HasSuffix(line, "Status : FAILED"), line
}

// timeOuts are Hadoop's words for a task that it gave up on, none of which names the setting.
var timeOuts = []struct {
	words   *regexp.Regexp
	meaning string
}{
	{regexp.MustCompile(`AttemptID:\S+ Timed out after (\d+) secs.*`), silentTask},
	{regexp.MustCompile(`AttemptID:\S+ task timeout set: (\d+)s, taskTimedOut: true.*`), silentTask}, // Hadoop 3.3 on
	{regexp.MustCompile(`AttemptID:.* stuck timeout set: (\d+)s, taskStuck: true.*`), "a task did not start within $1 s, the limit that mapreduce.task.stuck.timeout-ms sets"},
}

const silentTask = "a task showed no progress for $1 s, the limit that mapreduce.task.timeout sets"

// tidy drops the names of Java's classes from a message, explains a time-out, and cuts it short.
func tidy(message string) string {
	const most = 400
	for _, timeOut := range timeOuts {
		message = timeOut.words.ReplaceAllString(message, timeOut.meaning)
	}
	message = javaClass.ReplaceAllString(message, "")
	return strings.TrimRight(strings.ToValidUTF8(message[:min(len(message), most)], ""), ". ")
}

// stage is what a job can wait for.
type stage string

const (
	unsubmitted stage = "the cluster to accept it"
	queued      stage = "its turn in the queue"
	idle        stage = "a map to start and advance"
)

// waiting says how long the job has been at its stage. Once a map has advanced, that is 0.
func (r *report) waiting() (time.Duration, stage) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch {
	case r.advanced || r.ended:
		return 0, ""
	case r.submitted.IsZero():
		return time.Since(r.began), unsubmitted
	case r.started.IsZero():
		return time.Since(r.submitted), queued
	}
	return time.Since(r.started), idle
}

// application is YARN's name for the job.
func (r *report) application() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return strings.Replace(r.id, "job", "application", 1)
}

// The methods below are called once the log has ended.

func (r *report) unfinishedJob() string {
	// A job that was refused has an id too, but also a complaint.
	if r.ended || r.submitted.IsZero() && r.complaint != "" {
		return ""
	}
	return r.id
}

func (r *report) finish(tallies []task.Tally) {
	line := fmt.Sprintf("%s: done in %.0f s, with %s shuffled", r.title, time.Since(r.began).Seconds(), words.Count(r.shuffled, "byte"))
	var peak int64
	for _, tally := range tallies {
		peak = max(peak, tally.PeakBytes)
	}
	if peak > 0 {
		line += fmt.Sprintf("; the largest gevmap held %.0f MB", float64(peak)/1e6)
	}
	r.say(line)
}

func (r *report) failure(exit error, in *installation) error {
	verdict := r.verdict
	if verdict == "NA" { // the local runner's only one
		verdict = ""
	}
	reason := tidy(cmp.Or(r.attempt, verdict, r.complaint, r.last, exit.Error()))
	mentions := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(reason) }
	code, application := JobFailed, ""
	switch {
	case mentions(`the limit that \S+ sets`):
		code = TimedOut
	case mentions(`beyond .* memory limit|Java heap space|code 137`):
		code = OutOfMemory
	case mentions(`(?i)max(imum)? (container capability|allowed allocation|configured)`):
		code = LargeContainer
	case mentions(`(?i)queue`):
		code = BadQueue
	case mentions(`(?i)end of (input )?stream|crc|checksum`):
		code, reason = BadInput, reason+"; a file of the table may be cut off or damaged"
	case in.onYARN && in.dynamic && mentions(`code (1|127)\b|Broken pipe|Stream closed`):
		code, reason = CannotExecute, reason+"; gevmap and gevreduce are linked to this machine's C library, which the workers may lack, so build them with CGO_ENABLED=0"
	case in.onYARN && mentions(`code (2|126|127)\b|Broken pipe|Stream closed|Error in configuring object|error=8`):
		code, reason = CannotExecute, reason+"; gevmap and gevreduce were built for "+in.platform
	}
	if in.onYARN && r.attempt != "" {
		application = r.application()
	}
	return notice.New(code, "%s failed: %s", r.title, reason).With(in.platform, application)
}
