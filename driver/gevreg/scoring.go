package main

// This file holds what the commands that apply a saved fit share.

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/score"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

func fitFlag() cli.Flag {
	return &cli.StringFlag{Name: "fit", Usage: "the folder `DIR` that gevreg fit wrote"}
}

func drawsFlag() *cli.IntFlag {
	return &cli.IntFlag{Name: "draws", Value: score.DefaultDraws, Usage: "average over up to `N` of the fit's draws, evenly spaced"}
}

func unseenFlag() cli.Flag {
	return &cli.StringFlag{Name: "unseen", Value: design.UnseenError, Usage: "`RULE` for a level that the fit never saw: error, average (of the fitted levels), baseline, or empty (the row is not scored)"}
}

func ruleFlags() []cli.Flag {
	return []cli.Flag{unseenFlag(), &cli.Float64Flag{Name: "floor", Usage: "keep every probability between `P` and 1 - P"}}
}

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", DisableDefaultText: true, Usage: "print the result as JSON"}
}

func byFlag() cli.Flag {
	return &cli.StringFlag{Name: "by", Usage: "also give expected and observed events for each value of `COLUMN`"}
}

func reportFlag() cli.Flag {
	return &cli.StringFlag{Name: "report", Usage: "also write the result as a page, to `FILE`"}
}

func readReport(flags *command.Flags) gevreg.Report {
	if !flags.IsSet("report") {
		return gevreg.Report{}
	}
	return gevreg.Report{Path: flags.Text("report"), Overwrite: flags.Bool("overwrite")}
}

func costFlags() []cli.Flag {
	const category = "Decision"
	return []cli.Flag{
		&cli.Float64Flag{Name: "cost-miss", Category: category, DefaultText: "none", Usage: "the `COST` of not acting on an event; with --cost-alarm it gives a threshold"},
		&cli.Float64Flag{Name: "cost-alarm", Category: category, DefaultText: "none", Usage: "the `COST` of acting on a non-event"},
	}
}

func readCosts(flags *command.Flags) gevreg.Costs {
	return gevreg.Costs{CostMiss: flags.Number("cost-miss"), CostAlarm: flags.Number("cost-alarm")}
}

// testingFlags serve evaluate and compare.
func testingFlags() []cli.Flag {
	return slices.Concat(ruleFlags(), judgingFlags(), costFlags(), []cli.Flag{reportFlag(), overwriteFlag("--report")})
}

// judgingFlags serve the commands that read the fit's own table unless given another.
func judgingFlags() []cli.Flag {
	return append(tableFlags(), jsonFlag(),
		&cli.StringFlag{Name: "where", Category: command.DataFlags, DefaultText: "the fit's", Usage: "use only the rows that meet a `CONDITION`; TRUE takes all"},
		&cli.Float64Flag{
			Name: "non-events-kept", Category: command.DataFlags, DefaultText: "the fit's for the fitted table, and 1 for any other",
			Usage: "the table holds this `SHARE` of its population's non-events, so weight them",
		})
}

func readScoring(flags *command.Flags) gevreg.Scoring {
	return gevreg.Scoring{Draws: flags.Whole("draws"), Unseen: flags.Text("unseen"), Floor: flags.Float64("floor")}
}

func readJudging(flags *command.Flags) gevreg.Judging {
	return gevreg.Judging{Where: flags.String("where"), NonEventsKept: flags.Number("non-events-kept"), Scoring: readScoring(flags), Costs: readCosts(flags), Report: readReport(flags), Run: readRun(flags)}
}

// loadModel reads --fit, unless the command line has a mistake.
func loadModel(flags *command.Flags) (*gevreg.Model, error) {
	if flags.Require("fit"); flags.Mistake() != nil {
		return nil, flags.Mistake()
	}
	return gevreg.Load(context.Background(), flags.String("fit"))
}

// show does work, and prints its result as text or as JSON.
func show[R any](flags *command.Flags, run *gevreg.Run, work func(context.Context) (R, error), text func(R) string) error {
	result, err := start(flags, run, flags.IsSet("report"), work)
	if err != nil {
		return err
	}
	return printResult(flags, result, text)
}

func printResult[R any](flags *command.Flags, result R, text func(R) string) error {
	if caller := command.CallerOf(flags.Context); caller != nil {
		encoded, err := json.Marshal(result)
		if err != nil {
			return err
		}
		return caller.Result(encoded, text(result))
	}
	if flags.Bool("json") {
		return printJSON(result)
	}
	_, err := fmt.Print(text(result))
	return err
}

// printModel prints a fit's summary. The line that says where it was saved is only for a person.
func printModel(flags *command.Flags, model *gevreg.Model, saved string, truth ...float64) error {
	var text strings.Builder
	if err := model.WriteSummary(&text, truth...); err != nil {
		return err
	}
	if command.CallerOf(flags.Context) == nil {
		text.WriteString(saved)
	}
	return printResult(flags, model, func(*gevreg.Model) string { return text.String() })
}

func printJSON[T any](result T) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// remark writes notes and warnings to standard error.
func remark(c *cli.Context, remarks gevreg.Remarks) {
	if caller := command.CallerOf(c); caller != nil {
		caller.Notices(remarks.Notices)
		return
	}
	command.Remarks(c)("note", remarks.Notes...)
	command.Remarks(c)("warning", remarks.Warnings...)
}
