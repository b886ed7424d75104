package main

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/output/report"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

func evaluateCommand() *cli.Command {
	return &cli.Command{
		Name:      "evaluate",
		Usage:     "say how well a fit predicts its held-out rows, or another table",
		UsageText: "gevreg evaluate --fit DIR [--data PATH] [--by COLUMN] [flags]",
		Description: `Without --data it reads the table that was fitted.

Examples:
  gevreg evaluate --fit loans-fit --by region
  gevreg evaluate --fit loans-fit --data next-year.csv --cost-miss 5000 --cost-alarm 400`,
		Flags: append([]cli.Flag{fitFlag(), drawsFlag(), byFlag()}, testingFlags()...),
		Action: func(c *cli.Context) error {
			flags := command.Read(c)
			data, options := readTable(flags), gevreg.EvaluateOptions{Judging: readJudging(flags), By: c.String("by")}
			model, err := loadModel(flags)
			if err != nil {
				return err
			}
			return show(flags, &options.Run, func(ctx context.Context) (*gevreg.Evaluation, error) {
				return model.Evaluate(ctx, data, options)
			}, report.EvaluationText)
		},
	}
}
