package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/output/fitfile"
	"github.com/gevreg/gevreg/internal/output/report"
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
			flags := command.Read(c)
			if flags.Require("fit"); flags.Mistake() != nil {
				return flags.Mistake()
			}
			if fitfile.IsMixture(storage, c.String("fit")) {
				saved, err := fitfile.LoadMixture(storage, c.String("fit"))
				if err != nil {
					return err
				}
				if c.Bool("json") {
					return printJSON(report.SummariseMixture(saved))
				}
				return report.MixtureText(os.Stdout, saved)
			}
			saved, err := fitfile.Load(storage, c.String("fit"))
			if err != nil {
				return err
			}
			if c.Bool("json") {
				return printJSON(report.Summarise(saved))
			}
			return report.Text(os.Stdout, saved, nil)
		},
	}
}
