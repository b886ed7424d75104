package main

import (
	"context"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/output/report"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

func effectsCommand() *cli.Command {
	return &cli.Command{
		Name:      "effects",
		Usage:     "give each predictor's average effect on the probability",
		UsageText: "gevreg effects --fit DIR [--curve COLUMN] [--data PATH] [flags]",
		Description: `Without --data it averages over the table that was fitted.

Examples:
  gevreg effects --fit loans-fit
  gevreg effects --fit loans-fit --curve income --where 'age < 30'`,
		Flags: slices.Concat([]cli.Flag{
			fitFlag(), drawsFlag(), unseenFlag(),
			&cli.StringSliceFlag{Name: "curve", Usage: "describe only this `COLUMN`, and print the probability over its range"},
			&cli.IntFlag{Name: "rows", Value: 10_000, Usage: "average over a sample of up to `N` rows"},
			&cli.IntFlag{Name: "points", Value: 21, Usage: "give a curve `N` points"},
		}, judgingFlags()),
		Action: effects,
	}
}

func effects(c *cli.Context) error {
	flags, only := command.Read(c), c.StringSlice("curve")
	data, options := readTable(flags), gevreg.EffectsOptions{
		Judging: readJudging(flags), Curve: only, Rows: flags.Whole("rows"), Points: flags.Whole("points"), NoCurves: only == nil && !c.Bool("json"),
	}
	model, err := loadModel(flags)
	if err != nil {
		return err
	}
	for _, n := range model.Diagnostics() { // collinearity or separation can leave an effect to the prior
		if n.Kind != notice.Failure && !model.IsMixture() {
			command.Remarks(c)("note on the fit", n.Advised())
		}
	}
	return show(flags, &options.Run, func(ctx context.Context) (*gevreg.Effects, error) {
		return model.Effects(ctx, data, options)
	}, func(e *gevreg.Effects) string { return report.EffectsText(e, only != nil) })
}
