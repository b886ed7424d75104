package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/output/fitfile"
	"github.com/gevreg/gevreg/internal/output/report"
	"github.com/gevreg/gevreg/internal/round"
)

func specCommand() *cli.Command {
	return &cli.Command{
		Name:      "spec",
		Usage:     "write a formula, with the table's levels and priors, for gevmap --spec",
		UsageText: "gevreg spec --data PATH --formula FORMULA [--out FILE] [flags]",
		Description: `Example:
  gevreg spec --data loans.csv --formula 'default ~ . - id' --out spec.json
  cat loans.csv | gevmap --spec spec.json | sort | gevreduce --summary`,
		Flags:  slices.Concat(outputFlags("write to `FILE`, and not to standard output"), tableFlags(), designFlags()),
		Action: writeSpec,
	}
}

func writeSpec(c *cli.Context) error {
	flags := command.Read(c)
	data, request, family, out := readSource(flags), readRequest(flags), readFamily(flags), c.String("out")
	if err := flags.Mistake(); err != nil {
		return err
	}
	if out != "" {
		if err := cmp.Or(data.checkApart(out), storage.CheckFile(out, c.Bool("overwrite"))); err != nil {
			return err
		}
	}
	var spec fitfile.Spec
	var surveyed *survey.Survey
	err := data.with(func(engine round.Engine) (err error) {
		if surveyed, err = survey.Run(engine, request, family, survey.Sampling{Seed: command.DefaultSeed, RowsPerOutcome: survey.RowsPerOutcome}); err != nil {
			return err
		}
		spec.Table = engine.Table().(*table.Table).SplitOptions() // a command's table is in files
		spec.Model, err = survey.Measured(engine, surveyed.Model)
		return err
	})
	if err != nil {
		return err
	}
	surveyed.Advise(command.Hint)
	remark := command.Remarks(c)
	remark("note", append(surveyed.Notes, fmt.Sprintf("%s of %s can be used, with %s.",
		words.Number(surveyed.Census.Used), words.Count(surveyed.Census.Rows, "row"), words.Count(surveyed.Census.Events, "event")))...)
	remark("warning", surveyed.Warnings...)
	if spec.Model.Family.XiHeld {
		remark("note", report.HeldShape+".")
	}
	if out == "" {
		err = spec.Write(os.Stdout)
	} else {
		err = uninterrupted(func() error { return storage.WriteFile(out, spec.Write) })
	}
	return cmp.Or(err, command.Failed(surveyed.Failures))
}
