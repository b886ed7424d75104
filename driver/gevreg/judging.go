package main

// This file holds what evaluate, compare and effects share: they read the fit's own table unless given another.

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/score"
)

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", DisableDefaultText: true, Usage: "print the result as JSON"}
}

func printJSON[T any](result T) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

func judgingFlags() []cli.Flag {
	return append(tableFlags(), jsonFlag(),
		&cli.StringFlag{Name: "where", Category: command.DataFlags, DefaultText: "the fit's", Usage: "use only the rows that meet a `CONDITION`; TRUE takes all"},
		&cli.Float64Flag{
			Name: "non-events-kept", Category: command.DataFlags, DefaultText: "the fit's for the fitted table, and 1 for any other",
			Usage: "the table holds this `SHARE` of its population's non-events, so weight them",
		})
}

type judging struct {
	data   source
	choice score.Choice
	json   bool
}

func readJudging(flags *command.Flags) judging {
	j := judging{data: readOptionalSource(flags), json: flags.Bool("json")}
	if j.choice = (score.Choice{Rules: readRules(flags), Where: flags.String("where"), OwnTable: !flags.IsSet("data")}); j.choice.OwnTable {
		flags.Forbid("needs --data; the fit's own table is read as it was then", "columns", "na", "decimal")
	}
	j.choice.NonEventsKept = flags.NonEventsKept()
	return j
}

// judge runs work on the table, and prints its result.
func judge[R interface {
	Advise(func(*notice.Notice) string)
}](j judging, fit *score.Fit, work func(round.Engine) (R, error), text func(R) string) error {
	data := j.data
	data.streamed = true
	if j.choice.OwnTable {
		if data.paths, data.options = fit.Data.Paths, fit.Data.Options; data.paths == nil || slices.Contains(data.paths, "-") {
			return fmt.Errorf("%s was not fitted to a file; name the table with --data", fit.Name)
		}
		data.options.MissingIn = nil // readLike restores those that the table still has
	}
	data.readLike(fit)
	data.inputs = func() ([]table.Input, error) {
		inputs, err := storage.Inputs(data.paths)
		if err != nil && j.choice.OwnTable {
			err = fmt.Errorf("%w. That is where %s found its table; if it has moved, name it with --data", err, fit.Name)
		}
		return inputs, err
	}
	var result R
	err := data.with(func(engine round.Engine) (err error) {
		if result, err = work(engine); err == nil {
			result.Advise(command.Hint)
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case j.json:
		return printJSON(result)
	}
	_, err = fmt.Print(text(result))
	return err
}
