package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/method/consensus"
	"github.com/gevreg/gevreg/internal/method/exact"
	"github.com/gevreg/gevreg/internal/method/fit"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/output/fitfile"
	"github.com/gevreg/gevreg/internal/output/report"
	"github.com/gevreg/gevreg/internal/round"
)

func fitCommand() *cli.Command {
	return &cli.Command{
		Name:      "fit",
		Usage:     "fit a regression to a table, and save the posterior",
		UsageText: "gevreg fit --data PATH --formula FORMULA --out DIR [flags]",
		Description: `Examples:
  gevreg fit --data loans.csv --formula 'default ~ . - id' --out loans-fit
  gevreg fit --data claims/ --formula 'claim ~ age + factor(zone)' --exposure years --out claims-fit`,
		Flags: slices.Concat(outputFlags("save the fit in the folder `DIR`"), tableFlags(), designFlags(), methodFlags(), []cli.Flag{holdoutFlag()}),
		Action: func(c *cli.Context) error {
			flags := command.Read(c)
			job := fitJob{source: readSource(flags), request: readRequest(flags), family: readFamily(flags)}
			flags.Require("out")
			return job.run(flags)
		},
	}
}

func outputFlags(usage string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "out", Usage: usage},
		&cli.BoolFlag{Name: "overwrite", DisableDefaultText: true, Usage: "replace an earlier result at --out"},
	}
}

func methodFlags() []cli.Flag {
	return append([]cli.Flag{
		&cli.StringFlag{Name: "method", Value: fit.Methods[0], Usage: "`METHOD`: " + strings.Join(fit.Methods, ", ")},
		&cli.IntFlag{Name: "ess", Category: command.SamplerFlags, Value: 1000, Usage: "sample until every parameter has `N` effective draws"},
		&cli.IntFlag{Name: "sketch-rows", Category: command.SamplerFlags, Value: exact.DefaultSketchRows, Usage: "for exact, start with a sketch of about `N` rows"},
		&cli.StringFlag{Name: "check", Category: command.SamplerFlags, Value: exact.Checks[0], Usage: "for exact, `WHICH` draws to check on all rows: full (all), quick (200 first) or auto (quick on tall tables)"},
		&cli.IntFlag{Name: "shards", Category: command.SamplerFlags, Value: consensus.DefaultShards, Usage: "for consensus, deal the rows into `S` shards"},
		command.CombineFlag(), command.CorrectionFlag(),
	}, command.ChainFlags("1250 for consensus; mcmc runs until the diagnostics pass")...)
}

func readSettings(flags *command.Flags) fitted.Settings {
	s := flags.Chains()
	if s.Method = flags.Choice("method", fit.Methods...); s.Method == fitted.Exact {
		s.SketchRows, s.Check = flags.Whole("sketch-rows", 10, 1_000_000), flags.Choice("check", exact.Checks...)
		flags.Forbid("applies only to --method mcmc or consensus", "iterations", "keep", "init", "step")
	} else {
		flags.Forbid("applies only to --method exact", "sketch-rows", "check")
	}
	if s.Method == fitted.Consensus {
		s.Shards, s.Combine, s.Uncorrected = flags.Whole("shards", 1, consensus.MostShards), flags.Combine(), flags.Bool("no-correction")
		flags.Forbid("does not apply to --method consensus; use --iterations", "ess")
		return s
	}
	flags.Forbid("applies only to --method consensus", "shards", "combine", "no-correction")
	if flags.IsSet("iterations") {
		flags.Forbid("cannot go with --iterations, which fixes the number of draws", "ess")
		return s
	}
	flags.Forbid("needs --iterations; without it the warm-up takes as long as it needs", "keep")
	s.Iterations, s.Keep, s.ESS = 0, 0, float64(flags.Whole("ess", 100, 100_000))
	return s
}

func savedLine(folder store.Folder) string {
	return fmt.Sprintf("Saved in %s. Open %s in a browser for the plots.\n", folder.Path, store.Join(folder.Path, fitfile.ReportFile))
}

// fitJob is what fit and demo share.
type fitJob struct {
	source  source
	request design.Request
	family  design.Family
	truth   []float64
}

func (j fitJob) run(flags *command.Flags) error {
	settings := readSettings(flags)
	if j.source.cluster != nil && settings.Method == fitted.MCMC {
		flags.Reject("--method mcmc reads every row at every step, so it runs only on --engine local; choose another --method")
	}
	if err := flags.Mistake(); err != nil {
		return err
	}
	folder := fitfile.Folder(storage, flags.String("out"), flags.Bool("overwrite"))
	if folder.Path != "" {
		if err := folder.Check(); err != nil {
			return err
		}
	}
	var result *fitted.Fit
	err := j.source.with(func(engine round.Engine) (err error) {
		result, err = fit.Run(engine, j.request, j.family, settings)
		return err
	})
	if err != nil {
		return err
	}
	result.Diagnostics.Advise(command.Hint)
	result.Data.Paths, result.Data.Options = j.source.paths, j.source.options
	saved := ""
	if folder.Path != "" {
		if err := uninterrupted(func() error { return fitfile.Save(result, folder, report.Page(result)) }); err != nil {
			return err
		}
		saved = savedLine(folder)
	}
	if err := report.Text(os.Stdout, result, j.truth); err != nil {
		return err
	}
	fmt.Print(saved)
	return command.Failed(result.Diagnostics.Failures)
}
