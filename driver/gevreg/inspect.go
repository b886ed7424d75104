package main

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/output/report"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

func inspectCommand() *cli.Command {
	return &cli.Command{
		Name:      "inspect",
		Usage:     "show how a table is understood, and fit nothing",
		UsageText: "gevreg inspect --data PATH [flags]",
		Description: `Example:
  gevreg inspect --data loans.csv`,
		Flags:  append(tableFlags(), jsonFlag()),
		Action: inspectTable,
	}
}

func inspectTable(c *cli.Context) error {
	flags := command.Read(c)
	flags.Require("data")
	data, run := readTable(flags), readRun(flags)
	return show(flags, &run, func(ctx context.Context) (*gevreg.Description, error) { return gevreg.Inspect(ctx, data, run) }, report.InspectionText)
}
