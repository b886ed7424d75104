package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
)

func summaryCommand() *cli.Command {
	return &cli.Command{
		Name:      "summary",
		Usage:     "print a saved fit's estimates and verdict",
		UsageText: "gevreg summary --fit DIR [--json] [--out DIR]",
		Description: `Example:
  gevreg summary --fit loans-fit`,
		Flags: append([]cli.Flag{&cli.StringFlag{Name: "fit", Usage: "the folder `DIR` that gevreg fit or gevreg mix wrote"}, jsonFlag()}, outputFlags("also copy the fit to the folder `DIR`")...),
		Action: func(c *cli.Context) error {
			flags := command.Read(c)
			model, err := loadModel(flags)
			if err != nil {
				return err
			}
			saved, err := save(model, readFolder(flags))
			if err != nil {
				return err
			}
			return printModel(flags, model, saved)
		},
	}
}
