package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/output/fitfile"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/score"
)

func predictCommand() *cli.Command {
	return &cli.Command{
		Name:      "predict",
		Usage:     "write each row's probability, with its 95% interval, as CSV",
		UsageText: "gevreg predict --fit DIR --data PATH [--keep COLUMN] [--out FILE] [flags]",
		Description: `Examples:
  gevreg predict --fit loans-fit --data applicants.csv --keep id --out scores.csv
  gevreg predict --fit loans-fit --data hdfs:///applicants --engine hadoop --out hdfs:///scores`,
		Flags: slices.Concat([]cli.Flag{
			fitFlag(), drawsFlag(score.DefaultDraws),
			&cli.StringSliceFlag{Name: "keep", Usage: "copy these `COLUMNS` to the output"},
			&cli.BoolFlag{Name: "component-probabilities", DisableDefaultText: true, Usage: "for a mixture, add each component's probability"},
		}, ruleFlags(), outputFlags("write to `FILE`, and not to standard output; on Hadoop, an hdfs:// address gets part files"), tableFlags()),
		Action: predict,
	}
}

func predict(c *cli.Context) error {
	flags := command.Read(c)
	flags.Require("fit")
	data, rules := readSource(flags), readRules(flags)
	fit, err := loadFit(flags, c.String("fit"))
	if err != nil {
		return err
	}
	withMemberships := c.Bool("component-probabilities")
	if withMemberships && fit.Mixture == nil {
		return command.Usage("--component-probabilities applies only to a mixture, which gevreg mix writes")
	}
	if fit.Mixture != nil && c.IsSet("draws") {
		return command.Usage("--draws does not apply to a mixture, which has none; leave it out")
	}
	if err := storage.CheckApart(c.String("out"), fitfile.Files(storage, c.String("fit"))); err != nil {
		return err
	}
	data.readLike(fit)
	var notes, warnings []string
	err = data.writing(c.String("out"), c.Bool("overwrite"), func(engine round.Engine, out round.Output) error {
		t := engine.Table()
		plan, err := score.NewPredict(fit, t, keptColumns(flags, t), rules, withMemberships)
		if err != nil {
			return err
		}
		notes = t.Notes()
		counts, err := round.Write(engine, plan, out)
		warnings = plan.Warnings(counts)
		return err
	})
	if err == nil {
		command.Remarks(c)("note", notes...)
		command.Remarks(c)("warning", warnings...)
	}
	return err
}

// keptColumns splits at commas, unless every value is a column's whole name.
func keptColumns(flags *command.Flags, t table.Source) []string {
	for _, name := range flags.StringSlice("keep") {
		if _, err := table.Find(t.Columns(), name); err != nil {
			return flags.List("keep")
		}
	}
	return flags.StringSlice("keep")
}
