package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
)

func summaryCommand() *cli.Command {
	return &cli.Command{
		Name:      "summary",
		Usage:     "print a saved fit's estimates and verdict",
		UsageText: "gevreg summary --fit DIR [--json]",
		Description: `Example:
  gevreg summary --fit loans-fit`,
		Flags: []cli.Flag{&cli.StringFlag{Name: "fit", Usage: "the folder `DIR` that gevreg fit or gevreg mix wrote"}, jsonFlag()},
		Action: func(c *cli.Context) error {
			model, err := loadModel(command.Read(c))
			switch {
			case err != nil:
				return err
			case c.Bool("json"):
				return printJSON(model)
			}
			return model.WriteSummary(os.Stdout)
		},
	}
}
