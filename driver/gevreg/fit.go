package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/method/consensus"
	"github.com/gevreg/gevreg/internal/method/exact"
	"github.com/gevreg/gevreg/internal/method/fit"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/output/fitfile"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

func fitCommand() *cli.Command {
	return &cli.Command{
		Name:      "fit",
		Usage:     "fit a regression to a table, and save the posterior",
		UsageText: "gevreg fit --data PATH --formula FORMULA --out DIR [flags]",
		Description: `Examples:
  gevreg fit --data loans.csv --formula 'default ~ . - id' --out loans-fit
  gevreg fit --data claims/ --formula 'claim ~ age + factor(zone)' --exposure years --out claims-fit
  gevreg fit --like loans-fit --data this-year.csv --out new-fit`,
		Flags: fitFlags("save the fit in the folder `DIR`"),
		Action: func(c *cli.Context) error {
			flags := command.Read(c)
			like, err := takeSettings(flags)
			if err != nil {
				return err
			}
			data, options := readTable(flags), readFit(flags)
			flags.Require("out")
			return fitAndSave(flags, &options.Run, nil, func(ctx context.Context) (*gevreg.Model, error) {
				model, err := gevreg.Fit(ctx, data, c.String("formula"), options)
				warnOfColumns(c, like, model)
				return model, err
			})
		},
	}
}

// fitFlags serve fit and validate, in which --out has its own meaning.
func fitFlags(out string) []cli.Flag {
	groupSD := &cli.Float64Flag{Name: "group-sd", Category: command.ModelFlags, Value: design.DefaultGroupSD, Usage: "prior `SCALE` of the sd of group-level effects, such as (1 | branch)"}
	return slices.Concat(tableFlags(), designFlags(), methodFlags(), []cli.Flag{groupSD, holdoutFlag(), likeFlag()}, outputFlags(out))
}

func readFit(flags *command.Flags) gevreg.FitOptions {
	return gevreg.FitOptions{Design: readDesign(flags), Family: readFamily(flags), Sampling: readSampling(flags), Run: readRun(flags), Folder: readFolder(flags)}
}

func outputFlags(usage string) []cli.Flag {
	return []cli.Flag{&cli.StringFlag{Name: "out", Usage: usage}, overwriteFlag("--out")}
}

func overwriteFlag(where string) cli.Flag {
	return &cli.BoolFlag{Name: "overwrite", DisableDefaultText: true, Usage: "replace an earlier result at " + where}
}

func methodFlags() []cli.Flag {
	return append([]cli.Flag{
		&cli.StringFlag{Name: "method", Value: fit.Methods[0], Usage: "`METHOD`: " + strings.Join(fit.Methods, ", ") + "; a formula with a bar has its own"},
		&cli.IntFlag{Name: "ess", Category: command.SamplerFlags, Value: fit.DefaultESS, Usage: "sample until every parameter has `N` effective draws"},
		&cli.IntFlag{Name: "sketch-rows", Category: command.SamplerFlags, Value: exact.DefaultSketchRows, Usage: "for exact, start with a sketch of about `N` rows; the default grows with the table"},
		&cli.StringFlag{Name: "check", Category: command.SamplerFlags, Value: exact.Checks[0], Usage: "for exact, `WHICH` draws to check on all rows: full (all), quick (200 first) or auto (quick on tall tables)"},
		&cli.IntFlag{Name: "shards", Category: command.SamplerFlags, Value: consensus.DefaultShards, Usage: "for consensus, deal the rows into `S` shards"},
		command.CombineFlag(), command.CorrectionFlag(),
	}, command.ChainFlags("1250 for consensus; mcmc runs until the diagnostics pass")...)
}

func readSampling(flags *command.Flags) gevreg.Sampling {
	chains := flags.Chains()
	return gevreg.Sampling{
		Method: flags.Text("method"), ESS: flags.Whole("ess"), SketchRows: flags.Whole("sketch-rows"), Check: flags.Text("check"),
		Shards: flags.Whole("shards"), Combine: flags.Text("combine"), NoCorrection: flags.Bool("no-correction"),
		Iterations: chains.Iterations, Keep: chains.Keep, Kernel: chains.Kernel, FromZero: chains.FromZero, Step: chains.Step,
	}
}

func readFolder(flags *command.Flags) gevreg.Folder {
	return gevreg.Folder{Path: flags.String("out"), Overwrite: flags.Bool("overwrite")}
}

// fitAndSave is what fit, mix and demo share. A model that failed a diagnostic is saved and printed all the same.
func fitAndSave(flags *command.Flags, run *gevreg.Run, truth []float64, fit func(context.Context) (*gevreg.Model, error)) error {
	limitGarbage()
	model, failure := start(flags, run, false, fit)
	if model == nil {
		return failure
	}
	saved, err := save(model, readFolder(flags))
	if err != nil {
		return err
	}
	return cmp.Or(printModel(flags, model, saved, truth...), failure)
}

// save returns the line that says where, unless the folder has no path.
func save(model *gevreg.Model, folder gevreg.Folder) (string, error) {
	if folder.Path == "" {
		return "", nil
	}
	err := catchingSignals(func(ctx context.Context) error { return model.Save(ctx, folder) })
	page := store.Join(folder.Path, fitfile.ReportFile)
	if store.IsRemote(page) {
		return fmt.Sprintf("Saved in %s. For the plots, fetch %s with hdfs dfs -get.\n", folder.Path, page), err
	}
	return fmt.Sprintf("Saved in %s. Open %s in a browser for the plots.\n", folder.Path, page), err
}
