package main

import (
	"context"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/output/report"
	"github.com/gevreg/gevreg/internal/score"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

func driftCommand() *cli.Command {
	return &cli.Command{
		Name:      "drift",
		Usage:     "say how far new rows' predictors and probabilities have moved from the fitted ones",
		UsageText: "gevreg drift --fit DIR --data PATH [flags]",
		Description: `It needs no outcome, and exits with status 3 if anything is past a limit.

Example:
  gevreg drift --fit loans-fit --data this-month.csv --report drift.html`,
		Flags: slices.Concat([]cli.Flag{
			fitFlag(), jsonFlag(), reportFlag(), overwriteFlag("--report"),
			&cli.Float64Flag{Name: "max-psi", Value: score.DefaultMaxPSI, Usage: "the `LIMIT` on each population stability index"},
			&cli.Float64Flag{Name: "max-share", Value: score.DefaultMaxShare, Usage: "the `LIMIT` on a column's shares of unseen and of out-of-range cells, and on the rise in that of missing ones"},
			&cli.StringFlag{Name: "where", Category: command.DataFlags, DefaultText: "all", Usage: "use only the rows that meet a `CONDITION`"},
		}, tableFlags()),
		Action: drift,
	}
}

func drift(c *cli.Context) error {
	flags := command.Read(c)
	flags.Require("fit", "data")
	data, options := readTable(flags), gevreg.DriftOptions{
		Where: c.String("where"), MaxPSI: flags.Number("max-psi"), MaxShare: flags.Number("max-share"), Report: readReport(flags), Run: readRun(flags),
	}
	model, err := loadModel(flags)
	if err != nil {
		return err
	}
	var found *gevreg.Drift
	err = show(flags, &options.Run, func(ctx context.Context) (_ *gevreg.Drift, err error) {
		found, err = model.Drift(ctx, data, options)
		return found, err
	}, report.DriftText)
	if err == nil && found.Drifted {
		return command.Alarm("the rows have drifted past a limit")
	}
	return err
}
