package main

// This file holds the flags that choose an engine, and starts work on it.

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/gevreg/gevreg/internal/base/progress"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/engine/hadoop"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

func engineFlags() []cli.Flag {
	return append(hadoopFlags(),
		&cli.StringFlag{Name: "memory", DefaultText: "half of what the machine or its container has", Usage: "spill the table to disk beyond about `SIZE` of memory, such as 4GB"},
		&cli.StringFlag{Name: "engine", Value: "local", Usage: "`ENGINE`: local or hadoop"})
}

func hadoopFlags() []cli.Flag {
	const category = "With --engine hadoop"
	return []cli.Flag{
		&cli.IntFlag{Name: "splits", Category: category, DefaultText: "one for each 128 MiB", Usage: "read the table in about `N` maps"},
		&cli.StringFlag{Name: "queue", Category: category, Usage: "submit to the YARN queue `NAME`"},
		&cli.StringFlag{Name: "job-name", Category: category, DefaultText: "gevreg", Usage: "start each job's name with `TEXT`"},
		&cli.IntFlag{Name: "container-mb", Category: category, Value: hadoop.DefaultContainerMB, Usage: "ask for `N` MB for each map and reducer"},
		&cli.StringSliceFlag{Name: "D", Category: category, KeepSpace: true, Usage: "set a Hadoop property, as `NAME=VALUE`"},
		&cli.DurationFlag{Name: "wait", Category: category, Value: hadoop.DefaultWait, Usage: "give up if the NameNode or the ResourceManager is silent for `TIME`, such as 10m"},
		&cli.StringFlag{Name: "binaries", Category: category, DefaultText: "beside gevreg", Usage: "ship the gevmap and gevreduce in `DIR`"},
		&cli.StringFlag{Name: "streaming-jar", Category: category, DefaultText: "found under HADOOP_HOME", Usage: "Hadoop's Streaming jar is `FILE`"},
		&cli.StringFlag{Name: "scratch", Category: category, DefaultText: "/tmp in HDFS", Usage: "make the jobs' temporary folder in `DIR`"},
		&cli.BoolFlag{Name: "dry-run", Category: category, DisableDefaultText: true, Usage: "print the first job's command, and stop"},
	}
}

var joinedProperty = regexp.MustCompile(`^-D[\w.-]+=`)

// spaceProperties accepts -Dname=value, as Hadoop does.
func spaceProperties(args []string) (spaced []string) {
	for _, arg := range args {
		if joinedProperty.MatchString(arg) {
			spaced, arg = append(spaced, "-D"), arg[len("-D"):]
		}
		spaced = append(spaced, arg)
	}
	return spaced
}

func readRun(flags *command.Flags) gevreg.Run {
	run := gevreg.Run{Hint: command.Hint, Command: flags.Line()}
	if flags.IsSet("memory") {
		size, _ := humanize.ParseBytes(flags.String("memory")) // what is no size is refused as too small
		run.Memory = int64(max(1, min(size, math.MaxInt64)))
	}
	if flags.String("engine") == "" || flags.Choice("engine", "local", "hadoop") != "hadoop" {
		for _, flag := range hadoopFlags() {
			flags.Forbid("applies only to --engine hadoop", flag.Names()...)
		}
		return run
	}
	run.Hadoop = &gevreg.Hadoop{
		Queue: flags.String("queue"), JobName: flags.String("job-name"), Splits: flags.Whole("splits"), ContainerMB: flags.Whole("container-mb"),
		Properties: flags.StringSlice("D"), Wait: flags.Interval("wait"),
		Binaries: flags.String("binaries"), StreamingJar: flags.String("streaming-jar"), Scratch: flags.String("scratch"),
		Log: func(line string) { fmt.Fprintf(os.Stderr, "gevreg: %s\n", words.OneLine(line)) },
	}
	if caller := command.CallerOf(flags.Context); caller != nil {
		run.Hadoop.Log = caller.Progress
	}
	if flags.Bool("dry-run") {
		run.Hadoop.DryRun = os.Stdout
	}
	return run
}

// start does work, unless the command line has a mistake, and shows its progress. Signals
// are caught only where there is something to undo: a job, or if writing, a file half written.
func start[R any](flags *command.Flags, run *gevreg.Run, writing bool, work func(context.Context) (R, error)) (result R, err error) {
	if err := flags.Mistake(); err != nil {
		return result, err
	}
	if run.Hadoop != nil {
		defer ignoreBrokenPipe()() // or the job would be left running
	} else if caller := command.CallerOf(flags.Context); caller != nil {
		board := &progress.Board{}
		run.Progress = board.Set
		defer board.Watch(progressInterval, caller.Progress)()
	} else { // jobs report line by line
		board := &progress.Board{}
		run.Progress = board.Set
		defer showProgress(board)()
	}
	if run.Hadoop == nil && !writing {
		return work(context.Background())
	}
	err = catchingSignals(func(ctx context.Context) (err error) {
		result, err = work(ctx)
		return err
	})
	if errors.Is(err, gevreg.ErrDryRun) {
		return result, command.ErrDone
	}
	return result, err
}

const progressInterval = 100 * time.Millisecond

// showProgress logs to a file or a pipe. On a terminal it rewrites one line, with no escape codes, and blanks it at the end.
func showProgress(board *progress.Board) (stop func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return board.Log(os.Stderr, "gevreg")
	}
	began, width := time.Now(), 0
	stopWatching := board.Watch(progressInterval, func(status string) {
		line := fmt.Sprintf("%s (%.0f s)", status, time.Since(began).Seconds())
		width = max(width, len(line))
		fmt.Fprintf(os.Stderr, "\r%-*s", width, line)
	})
	return func() {
		stopWatching()
		fmt.Fprintf(os.Stderr, "\r%*s\r", width, "")
	}
}
