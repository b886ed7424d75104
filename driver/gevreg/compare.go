package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/output/report"
	"github.com/gevreg/gevreg/internal/score"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

func compareCommand() *cli.Command {
	draws := drawsFlag()
	draws.DefaultText = fmt.Sprintf("%d, or %d to leave out each fitted row", score.DefaultDraws, score.LeaveOutDraws)
	return &cli.Command{
		Name:      "compare",
		Usage:     "say which of several fits predicts best",
		UsageText: "gevreg compare --fit DIR --fit DIR... [--data PATH] [flags]",
		Description: `It scores the rows that no fit was fitted to. If there are none, it leaves out each fitted row in turn.

Examples:
  gevreg compare --fit gev-fit --fit logit-fit
  gevreg compare --fit champion --fit challenger --data next-year.csv --report compare.html`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringSliceFlag{Name: "fit", KeepSpace: true, Usage: "a folder `DIR` that gevreg fit wrote; give two or more"}, draws,
		}, testingFlags()),
		Action: compare,
	}
}

func compare(c *cli.Context) (err error) {
	flags, paths := command.Read(c), c.StringSlice("fit")
	data, options, models := readTable(flags), readJudging(flags), make([]*gevreg.Model, len(paths))
	return show(flags, &options.Run, func(ctx context.Context) (*gevreg.Comparison, error) {
		for i, path := range paths {
			if models[i], err = gevreg.Load(ctx, path); err != nil {
				return nil, err
			}
		}
		return gevreg.Compare(ctx, models, data, options)
	}, report.ComparisonText)
}
