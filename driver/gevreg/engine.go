package main

// This file holds the flags that choose an engine, and runs work on Hadoop.

import (
	"errors"
	"fmt"
	"os"
	"regexp"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/engine/hadoop"
	"github.com/gevreg/gevreg/internal/round"
)

func engineFlags() []cli.Flag {
	return append(hadoopFlags(), memoryFlag(), &cli.StringFlag{Name: "engine", Value: "local", Usage: "`ENGINE`: local or hadoop"})
}

func hadoopFlags() []cli.Flag {
	const category = "With --engine hadoop"
	return []cli.Flag{
		&cli.IntFlag{Name: "splits", Category: category, DefaultText: "one for each 128 MiB", Usage: "read the table in about `N` maps"},
		&cli.StringFlag{Name: "queue", Category: category, Usage: "submit to the YARN queue `NAME`"},
		&cli.StringFlag{Name: "job-name", Category: category, DefaultText: "gevreg", Usage: "start each job's name with `TEXT`"},
		&cli.IntFlag{Name: "container-mb", Category: category, Value: hadoop.DefaultContainerMB, Usage: "ask for `N` MB for each map and reducer"},
		&cli.StringSliceFlag{Name: "D", Category: category, KeepSpace: true, Usage: "set a Hadoop property, as `NAME=VALUE`"},
		&cli.DurationFlag{Name: "wait", Category: category, Value: hadoop.DefaultWait, Usage: "give up if the first job is queued, or a master is silent, for `TIME`, such as 10m"},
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

// readEngine returns nil for the local engine.
func readEngine(flags *command.Flags) *hadoop.Options {
	if flags.Choice("engine", "local", "hadoop") != "hadoop" {
		for _, flag := range hadoopFlags() {
			flags.Forbid("applies only to --engine hadoop", flag.Names()...)
		}
		return nil
	}
	options := &hadoop.Options{
		Queue: flags.String("queue"), JobName: words.OneLine(flags.String("job-name")), ContainerMB: flags.Whole("container-mb", 512, 1<<20),
		Properties: flags.StringSlice("D"), Wait: flags.Duration("wait"),
		Binaries: flags.String("binaries"), Jar: flags.String("streaming-jar"), Scratch: flags.String("scratch"), Store: storage,
		Say: func(line string) { fmt.Fprintf(os.Stderr, "gevreg: %s\n", words.OneLine(line)) },
	}
	if flags.IsSet("splits") {
		options.Splits = flags.Whole("splits", 1, 100_000)
	}
	if flags.Bool("dry-run") {
		options.DryRun = os.Stdout
	}
	if options.Wait <= 0 {
		flags.Reject("--wait must be a time above zero, such as 10m")
	}
	for _, property := range options.Properties {
		if err := hadoop.CheckProperty(property); err != nil {
			flags.Reject(err.Error())
		}
	}
	return options
}

// onHadoop leaves nothing on the cluster, even if the context ends during a job or between two.
func onHadoop(t table.Source, env *parallel.Env, options hadoop.Options, work func(round.Engine) error) error {
	engine, err := hadoop.New(t, env, options)
	if err != nil {
		return err
	}
	defer ignoreBrokenPipe()() // or the job would be left running
	defer engine.Close()
	if err = until(env.Context, func() error { return work(engine) }); errors.Is(err, hadoop.ErrDryRun) {
		return command.ErrDone
	}
	return err
}
