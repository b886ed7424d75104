package main

// This file holds the flags that name a table and its columns.

import (
	"cmp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

func tableFlags() []cli.Flag {
	return append([]cli.Flag{
		&cli.StringSliceFlag{Name: "data", Category: command.DataFlags, KeepSpace: true, Usage: "`PATH` of a file, a folder of parts or a glob, local or hdfs://; - is standard input"},
		&cli.StringFlag{Name: "sheet", Category: command.DataFlags, DefaultText: "the only one", Usage: "`NAME` of a workbook's sheet, or its position from 1"},
		&cli.StringSliceFlag{Name: "columns", Category: command.DataFlags, Usage: "`NAMES`, with commas between, for files that have no header"},
		&cli.StringSliceFlag{Name: "na", Category: command.DataFlags, DefaultText: strings.Join(table.DefaultMissing, ","), Usage: "`MARKS` that mean missing, besides an empty cell; COLUMN=MARKS for one column"},
		&cli.StringFlag{Name: "decimal", Category: command.DataFlags, DefaultText: "found from the first rows", Usage: "decimal `MARK`: . or ,"},
		&cli.StringFlag{Name: "dates", Category: command.DataFlags, DefaultText: "found from each column", Usage: "`ORDER` of dates such as 1/2/2024: dmy, mdy or ymd"},
		&cli.StringFlag{Name: "separator", Category: command.DataFlags, DefaultText: "found from the first rows", Usage: "`CHARACTER` between cells, or tab, space or hive"},
		&cli.StringFlag{Name: "quotes", Category: command.DataFlags, DefaultText: "found from the first rows", Usage: "`STYLE` of a quote inside quotes: double or backslash; none if cells are never quoted"},
		&cli.StringFlag{Name: "encoding", Category: command.DataFlags, DefaultText: "UTF-8, or as a byte-order mark says", Usage: "`NAME` of the text's encoding, such as windows-1252"},
		&cli.IntFlag{Name: "skip", Category: command.DataFlags, DefaultText: "found from the first rows", Usage: "pass over `N` lines above each file's header"},
		&cli.IntFlag{Name: "footer", Category: command.DataFlags, DefaultText: "found from the last lines", Usage: "pass over each file's last `N` lines that are not blank; 0 if all are rows"},
	}, engineFlags()...)
}

var namedSeparators = map[string]string{"tab": "\t", `\t`: "\t", "space": " ", "hive": "\x01", `\x01`: "\x01", `\001`: "\x01"}

func readTable(flags *command.Flags) gevreg.Table {
	var marks table.Options
	for _, value := range flags.StringSlice("na") {
		marks.AddMissing(value)
	}
	separator := flags.Text("separator")
	var footer *int
	if flags.IsSet("footer") {
		footer = new(flags.Int("footer"))
	}
	return gevreg.Table{
		Paths: flags.StringSlice("data"), Sheet: flags.Text("sheet"), Header: flags.List("columns"), Missing: marks.Missing, MissingIn: marks.MissingIn, Decimal: flags.Text("decimal"), Dates: flags.Text("dates"),
		Separator: cmp.Or(namedSeparators[strings.ToLower(separator)], separator), Quotes: flags.Text("quotes"), Encoding: flags.Text("encoding"), Skip: flags.Int("skip"), Footer: footer,
	}
}

func designFlags() []cli.Flag {
	return append([]cli.Flag{
		&cli.StringFlag{Name: "formula", Category: command.ModelFlags, Usage: "`FORMULA` as in R, such as 'y ~ . - id' or 'y ~ log(income) + factor(month)'"},
		&cli.StringFlag{Name: "event", Category: command.ModelFlags, DefaultText: "1, true or yes", Usage: "the outcome's `VALUE` that is the event"},
		&cli.StringFlag{Name: "trials", Category: command.ModelFlags, Usage: "`COLUMN` of trials; the outcome then counts events"},
		&cli.StringFlag{Name: "weights", Category: command.ModelFlags, Usage: "`COLUMN` of frequencies: weight 3 is three copies"},
		&cli.StringFlag{Name: "exposure", Category: command.ModelFlags, Usage: "`COLUMN` that multiplies the hazard, such as time at risk"},
		&cli.StringFlag{Name: "where", Category: command.DataFlags, Usage: "use only the rows that meet a `CONDITION`, such as 'age >= 18 & region != \"north\"'"},
		&cli.StringFlag{Name: "missing", Category: command.ModelFlags, Value: "drop", Usage: "`RULE` for a row with a missing predictor: drop, or indicator to keep it"},
		&cli.StringSliceFlag{Name: "baseline", Category: command.ModelFlags, DefaultText: "the first level, unless it is thin", Usage: "`COLUMN=LEVEL` to compare the other levels with"},
		command.PriorsFlag(),
	}, command.FamilyFlags(design.Family{}.WithDefaults(), "the predictor at the columns' centres", "a level's slope, and of a slope per unit of its column's spread")...)
}

func readFamily(flags *command.Flags) gevreg.Family {
	f := flags.Family()
	return gevreg.Family{Link: f.Link, Xi: f.Xi, Priors: flags.String("priors"), InterceptSD: f.InterceptSD, PriorSD: f.SlopeSD, ShapeSD: f.ShapeSD, GroupSD: flags.Number("group-sd")}
}

func holdoutFlag() cli.Flag {
	return &cli.Float64Flag{Name: "holdout", Category: command.DataFlags, DefaultText: "none", Usage: "keep a random `SHARE` of the rows out of the fit, for evaluate and compare"}
}

func readDesign(flags *command.Flags) gevreg.Design {
	flags.Require("data", "formula")
	r := gevreg.Design{
		Event: flags.String("event"), Trials: flags.String("trials"), Weights: flags.String("weights"), Exposure: flags.String("exposure"), Where: flags.String("where"),
		KeepMissing: flags.Choice("missing", "drop", "indicator") == "indicator", Baselines: map[string]string{},
		NonEventsKept: flags.Number("non-events-kept"), Holdout: flags.Float64("holdout"), Seed: readSeed(flags),
	}
	for _, pair := range flags.StringSlice("baseline") {
		column, level, ok := strings.Cut(pair, "=")
		if !ok {
			flags.Reject("--baseline needs COLUMN=LEVEL, such as region=north")
		}
		r.Baselines[strings.TrimSpace(column)] = strings.TrimSpace(level)
	}
	return r
}

func readSeed(flags *command.Flags) *uint64 {
	if !flags.IsSet("seed") {
		return nil
	}
	return new(flags.Uint64("seed"))
}
