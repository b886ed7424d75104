package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/method/fit"
	"github.com/gevreg/gevreg/internal/method/folds"
	"github.com/gevreg/gevreg/internal/output/report"
	"github.com/gevreg/gevreg/internal/score"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

func validateCommand() *cli.Command {
	const category = "Folds"
	flags := slices.Concat(fitFlags("also fit all the rows, and save that in the folder `DIR`, with these results in its report"), costFlags(), []cli.Flag{
		&cli.IntFlag{Name: "folds", Category: category, Value: folds.Default, Usage: "make `K` fits, each tested on rows that it left out"},
		&cli.StringFlag{Name: "fold-by", Category: category, Usage: "keep the rows that share a value of `COLUMN`, such as a customer, in one fold"},
		&cli.StringFlag{Name: "fold-after", Category: category, Usage: "fit the past and test the future, in order of a `COLUMN` of dates or numbers"},
		byFlag(), drawsFlag(), reportFlag(), jsonFlag(),
	})
	for _, flag := range flags {
		switch flag.Names()[0] {
		case "ess":
			flag.(*cli.IntFlag).DefaultText = fmt.Sprintf("%d in a fold, and %d for --out", score.FoldESS, fit.DefaultESS)
		case "draws":
			flag.(*cli.IntFlag).DefaultText = fmt.Sprintf("%d, or %d beyond %s", score.FoldDraws, score.TallFoldDraws, words.Count(score.TallRows, "row"))
		case "overwrite":
			flag.(*cli.BoolFlag).Usage += " or --report"
		}
	}
	return &cli.Command{
		Name:      "validate",
		Usage:     "cross-validate a regression: say how well it predicts rows that it was not fitted to",
		UsageText: "gevreg validate --data PATH --formula FORMULA [--folds K] [flags]",
		Description: `It takes the flags of gevreg fit.

Examples:
  gevreg validate --data loans.csv --formula 'default ~ . - customer' --fold-by customer
  gevreg validate --data loans.csv --formula 'default ~ . - opened' --fold-after opened --out loans-fit`,
		Flags:  flags,
		Action: validate,
	}
}

func validate(c *cli.Context) error {
	flags := command.Read(c)
	like, err := takeSettings(flags)
	if err != nil {
		return err
	}
	data, options := readTable(flags), gevreg.ValidateOptions{
		FitOptions: readFit(flags), Folds: flags.Whole("folds"), FoldBy: flags.Text("fold-by"), FoldAfter: flags.Text("fold-after"),
		Draws: flags.Whole("draws"), By: c.String("by"), Costs: readCosts(flags), Report: readReport(flags),
	}
	limitGarbage()
	v, failure := start(flags, &options.Run, options.Report.Path != "", func(ctx context.Context) (*gevreg.Validation, error) {
		return gevreg.Validate(ctx, data, c.String("formula"), options)
	})
	if v == nil {
		return failure
	}
	saved, err := save(v.Model, options.Folder)
	if err != nil {
		return err
	}
	if command.CallerOf(c) != nil {
		saved = ""
	}
	warnOfColumns(c, like, v.Model)
	err = printResult(flags, v, func(v *gevreg.Validation) string {
		return report.ValidationText(v.Validation) + finalText(v.Model) + saved
	})
	if err == nil && failure != nil {
		return command.Alarm(failure.Error())
	}
	return err
}

// finalText is the summary of the fit to all the rows, if there is one.
func finalText(model *gevreg.Model) string {
	if model == nil {
		return ""
	}
	var text strings.Builder
	_ = model.WriteSummary(&text) // a Builder never fails
	return "\nThe fit to all the rows:\n" + text.String()
}
