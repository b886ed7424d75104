// Command gevmap is the Hadoop Streaming mapper of consensus Monte Carlo. It reads
// rows, and writes draws from its shard's posterior, keyed by iteration.
package main

import (
	"cmp"
	"os"
	"runtime"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/internal/base/progress"
	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/store/hdfs"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/data/table/parquet"
	"github.com/gevreg/gevreg/internal/data/table/zipped"
	"github.com/gevreg/gevreg/internal/method/consensus"
	"github.com/gevreg/gevreg/internal/method/fit"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/output/fitfile"
	"github.com/gevreg/gevreg/internal/task"
)

func main() {
	os.Exit(command.Run(&cli.App{
		Name:      "gevmap",
		Usage:     "sample shards of a table, as a Hadoop Streaming mapper or in a pipe",
		UsageText: "gevmap [flags] < ROWS",
		Description: `Without --spec, the rows are numbers, with the 0/1 outcome first and an optional header.
Under Hadoop the input is one shard. Otherwise it is dealt at random into --shards shards.

Example:
  cat rows.csv | gevmap --shards 12 | sort | gevreduce --summary`,
		Flags: slices.Concat([]cli.Flag{
			&cli.IntFlag{Name: "shards", Value: consensus.DefaultShards, Usage: "outside Hadoop, deal the rows into `S` shards"},
			&cli.StringFlag{Name: "spec", Usage: "take the formula, levels, link and priors from `FILE`, written by gevreg spec"},
			command.JobFlag(),
		}, command.FamilyFlags(task.VagueFamily, "the intercept", "each slope, on the raw scale"), command.ChainFlags("")),
		Action: run,
	}, os.Args))
}

func run(c *cli.Context) error {
	env, err := task.ReadEnvironment(os.Getenv)
	if err != nil {
		return err
	}
	if c.IsSet("job") {
		runtime.GOMAXPROCS(env.Cores)
		return task.Serve(c.String("job"), task.Task{
			Environment: env, Store: store.Store{Remote: hdfs.New()}, Formats: table.Options{Parquet: parquet.Open, Unzip: zipped.Open},
		}, (*task.Job).Map)
	}
	flags := command.Read(c)
	mapper := task.Mapper{Family: flags.Family(), NonEventsKept: flags.Number("non-events-kept"), Settings: flags.Chains(), Env: env, Progress: &progress.Board{}, Remark: command.Remarks(c), Hint: command.Hint}
	mapper.Settings.Method, mapper.Settings.Shards = fitted.Consensus, flags.Whole("shards")
	var check option.Check
	mapper.Family.Check(&check)
	design.CheckNonEventsKept(&check, mapper.NonEventsKept)
	fit.Complete(&check, &mapper.Settings, false)
	if env.InJob() && mapper.Settings.Shards != env.Maps {
		flags.Forbid("differs from the job's number of maps, each of which is one shard; leave it out", "shards")
	}
	if c.IsSet("spec") {
		flags.Forbid("cannot go with --spec, which holds the model; give it to gevreg spec", "link", "xi", "intercept-sd", "prior-sd", "shape-sd", "non-events-kept")
	}
	flags.RequirePipedInput()
	if err := cmp.Or(flags.Mistake(), check.Err()); err != nil {
		return err
	}
	if c.IsSet("spec") {
		if mapper.Spec, err = fitfile.LoadSpec(c.String("spec")); err != nil {
			return err
		}
	}
	if env.InJob() {
		runtime.GOMAXPROCS(env.Cores) // 0 leaves it as it is
		defer task.Heartbeat(os.Stderr, mapper.Progress, task.HeartbeatInterval)()
	}
	mapper.Workers = runtime.GOMAXPROCS(0)
	return command.ForMapper(mapper.Run(os.Stdin, os.Stdout), mapper.Spec != nil)
}
