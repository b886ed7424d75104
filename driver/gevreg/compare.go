package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/output/report"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/score"
)

func compareCommand() *cli.Command {
	return &cli.Command{
		Name:      "compare",
		Usage:     "say which of several fits of the same rows predicts best",
		UsageText: "gevreg compare --fit DIR --fit DIR... [--data PATH] [flags]",
		Description: `It scores the held-out rows if there are any, and otherwise leaves out each fitted row in turn.

Example:
  gevreg compare --fit gev-fit --fit logit-fit`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringSliceFlag{Name: "fit", KeepSpace: true, Usage: "a folder `DIR` that gevreg fit wrote; give two or more"}, drawsFlag(score.CompareDraws),
		}, ruleFlags(), judgingFlags()),
		Action: compare,
	}
}

func compare(c *cli.Context) error {
	flags, paths := command.Read(c), c.StringSlice("fit")
	if len(paths) < 2 {
		flags.Reject("give --fit two or more times")
	}
	flags.Whole("draws", 100, command.MostIterations)
	j := readJudging(flags)
	if err := flags.Mistake(); err != nil {
		return err
	}
	fits := make([]*score.Fit, len(paths))
	for i, path := range paths {
		var err error
		if fits[i], err = loadRegression(flags, path); err != nil {
			return err
		}
	}
	if err := score.Comparable(fits); err != nil {
		return err
	}
	return judge(j, fits[0], func(engine round.Engine) (*score.Comparison, error) {
		return score.Compare(engine, fits, j.choice)
	}, report.ComparisonText)
}
