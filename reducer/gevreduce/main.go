// Command gevreduce is the Hadoop Streaming reducer of consensus Monte Carlo. It
// reads the records of gevmap, drops the burn-in, and writes the weighted draws.
package main

import (
	"cmp"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/internal/base/progress"
	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/store/hdfs"
	"github.com/gevreg/gevreg/internal/method/consensus"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/task"
)

func main() {
	os.Exit(command.Run(&cli.App{
		Name:      "gevreduce",
		Usage:     "combine the draws of gevmap, as a Hadoop Streaming reducer or in a pipe",
		UsageText: "gevreduce [flags] < RECORDS",
		Description: `Prints a header, then one tab-separated line for each kept draw. It exits 3 if it cannot
vouch that they are within half a posterior sd of the full-data answer.

Example:
  cat rows.csv | gevmap --shards 12 | sort | gevreduce --summary`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "summary", DisableDefaultText: true, Usage: "print each parameter's mean, sd, quantiles and diagnostics as CSV, in place of the draws"},
			&cli.Float64Flag{Name: "keep", Category: command.SamplerFlags, DefaultText: "as given to gevmap", Usage: "`SHARE` of the iterations to keep"},
			command.CombineFlag(), command.CorrectionFlag(), command.JobFlag(),
		},
		Action: run,
	}, os.Args))
}

func run(c *cli.Context) error {
	env, err := task.ReadEnvironment(os.Getenv)
	if err != nil {
		return err
	}
	if c.IsSet("job") {
		return task.Serve(c.String("job"), task.Task{Environment: env, Store: store.Store{Remote: hdfs.New()}}, (*task.Job).Reduce)
	}
	flags := command.Read(c)
	reducer := task.Reducer{Summary: c.Bool("summary"), Env: env, Remark: command.Remarks(c), Hint: command.Hint, Reporter: os.Stderr}
	reducer.Settings = fitted.Settings{Combine: c.String("combine"), Keep: flags.Number("keep"), Uncorrected: c.Bool("no-correction")}
	var check option.Check
	option.OneOf(&check, "Combine", &reducer.Settings.Combine, consensus.Combiners...)
	option.Within(&check, "Keep", &reducer.Settings.Keep, 0, 1e-6, 1)
	flags.RequirePipedInput()
	if err := cmp.Or(flags.Mistake(), check.Err()); err != nil {
		return err
	}
	if env.InJob() {
		defer task.Heartbeat(os.Stderr, &progress.Board{}, task.HeartbeatInterval)()
	}
	return reducer.Run(os.Stdin, os.Stdout)
}
