package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/output/report"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/score"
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
			fitFlag(), drawsFlag(score.DefaultDraws), unseenFlag(),
			&cli.StringSliceFlag{Name: "curve", Usage: "describe only this `COLUMN`, and print the probability over its range"},
			&cli.IntFlag{Name: "rows", Value: 10_000, Usage: "average over a sample of up to `N` rows"},
			&cli.IntFlag{Name: "points", Value: 21, Usage: "give a curve `N` points"},
		}, judgingFlags()),
		Action: effects,
	}
}

func effects(c *cli.Context) error {
	flags := command.Read(c)
	flags.Require("fit")
	j, only := readJudging(flags), c.StringSlice("curve")
	detail := score.Detail{Rows: flags.Whole("rows", 100, 2*survey.RowsPerOutcome), Points: flags.Whole("points", 2, 1000), NoCurves: only == nil && !j.json}
	fit, err := loadRegression(flags, c.String("fit"))
	if err != nil {
		return err
	}
	for _, remark := range fit.Remarks { // collinearity or separation can leave an effect to the prior
		command.Remarks(c)("note on the fit", remark)
	}
	return judge(j, fit, func(engine round.Engine) (*score.Effects, error) {
		return score.FindEffects(engine, fit, j.choice, only, detail)
	}, func(e *score.Effects) string { return report.EffectsText(e, only != nil) })
}
