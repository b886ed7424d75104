package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/method/inspect"
	"github.com/gevreg/gevreg/internal/output/report"
	"github.com/gevreg/gevreg/internal/round"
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
	data := readSource(flags)
	if err := flags.Mistake(); err != nil {
		return err
	}
	var found *inspect.Description
	err := data.readOnce().with(func(engine round.Engine) (err error) {
		if found, err = inspect.Table(engine); err == nil {
			found.Advise(command.Hint)
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case c.Bool("json"):
		return printJSON(found)
	}
	return report.InspectionText(os.Stdout, found)
}
