package main

// This file holds the flags that name a table and its columns, and opens the table.

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/progress"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/data/table/parquet"
	"github.com/gevreg/gevreg/internal/engine/hadoop"
	"github.com/gevreg/gevreg/internal/engine/local"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/round"
)

func tableFlags() []cli.Flag {
	return append([]cli.Flag{
		&cli.StringSliceFlag{Name: "data", Category: command.DataFlags, KeepSpace: true, Usage: "`PATH` of a file, a folder of parts or a glob, local or hdfs://; - is standard input"},
		&cli.StringSliceFlag{Name: "columns", Category: command.DataFlags, Usage: "`NAMES`, with commas between, for files that have no header"},
		&cli.StringSliceFlag{Name: "na", Category: command.DataFlags, DefaultText: strings.Join(table.DefaultMissing, ","), Usage: "`MARKS` that mean missing, besides an empty cell; COLUMN=MARKS for one column"},
		&cli.StringFlag{Name: "decimal", Category: command.DataFlags, DefaultText: "found from the first rows", Usage: "decimal `MARK`: . or ,"},
		&cli.StringFlag{Name: "separator", Category: command.DataFlags, DefaultText: "found from the first rows", Usage: "`CHARACTER` between cells, or tab, space or hive"},
		&cli.StringFlag{Name: "quotes", Category: command.DataFlags, DefaultText: "found from the first rows", Usage: "`STYLE` of a quote inside quotes: double or backslash; none if cells are never quoted"},
		&cli.StringFlag{Name: "encoding", Category: command.DataFlags, DefaultText: "UTF-8, or as a byte-order mark says", Usage: "`NAME` of the text's encoding, such as windows-1252"},
		&cli.IntFlag{Name: "skip", Category: command.DataFlags, DefaultText: "found from the first rows", Usage: "pass over `N` lines above each file's header"},
	}, engineFlags()...)
}

// source is a table that has not been opened yet.
type source struct {
	paths    []string
	options  table.Options
	inputs   func() ([]table.Input, error)
	cluster  *hadoop.Options // nil for the local engine
	memory   int64           // for the local engine; 0 is the default
	streamed bool            // the work keeps none of the table
}

func readSource(flags *command.Flags) source {
	flags.Require("data")
	return readOptionalSource(flags)
}

func readOptionalSource(flags *command.Flags) source {
	s := source{paths: flags.StringSlice("data"), options: table.Options{Columns: flags.List("columns")}}
	for _, value := range flags.StringSlice("na") {
		s.options.AddMissing(value)
	}
	if flags.IsSet("decimal") {
		s.options.Decimal = flags.Choice("decimal", ".", ",")
	}
	if flags.IsSet("quotes") {
		s.options.Quotes = flags.Choice("quotes", table.QuotesDouble, table.QuotesBackslash, table.QuotesNone)
	}
	if s.options.Encoding = flags.String("encoding"); flags.IsSet("encoding") && !table.IsEncoding(s.options.Encoding) {
		flags.Reject(fmt.Sprintf("--encoding cannot be %s; use a name such as windows-1252, iso-8859-2, shift_jis, gbk or utf-16le", words.Quote(s.options.Encoding)))
	}
	s.options.Separator, s.options.Skip = readSeparator(flags), flags.Whole("skip", 0, 100_000)
	s.cluster, s.memory = readEngine(flags), readMemory(flags)
	s.inputs = func() ([]table.Input, error) { return storage.Inputs(s.paths) }
	return s
}

var namedSeparators = map[string]string{"tab": "\t", `\t`: "\t", "space": " ", "hive": "\x01", `\x01`: "\x01", `\001`: "\x01"}

func readSeparator(flags *command.Flags) string {
	typed := flags.String("separator")
	separator := cmp.Or(namedSeparators[strings.ToLower(typed)], typed)
	if flags.IsSet("separator") && (len(separator) != 1 || strings.ContainsAny(separator, "\"\r\n.-0123456789")) {
		flags.Reject("--separator needs one ASCII character that is no quote and no part of a number, or one of tab, space and hive")
	}
	return separator
}

// readOnce keeps no copy of a pipe, for work that makes one pass.
func (s source) readOnce() source {
	if s.streamed = true; s.cluster == nil {
		s.inputs = func() ([]table.Input, error) { return storage.InputsOnce(s.paths) }
	}
	return s
}

// with opens the table, and shows progress on a terminal while work runs.
func (s source) with(work func(engine round.Engine) error) error {
	return s.guarded(func(ctx context.Context) error { return s.within(ctx, work) })
}

// guarded catches signals if there may be a job to kill.
func (s source) guarded(work func(ctx context.Context) error) error {
	if s.cluster == nil {
		return work(context.Background())
	}
	return catchingSignals(work)
}

// within is with, until ctx is done.
func (s source) within(ctx context.Context, work func(engine round.Engine) error) error {
	env := &parallel.Env{Context: ctx, Progress: &progress.Board{}}
	if s.cluster == nil && term.IsTerminal(int(os.Stderr.Fd())) { // jobs report line by line
		defer showProgress(env.Progress)()
	}
	var t *table.Table
	s.options.Parquet = parquet.Open
	err := until(ctx, func() error { // a pipe may stay silent
		inputs, err := s.inputs()
		if err == nil {
			t, err = table.Open(inputs, s.options)
		}
		return err
	})
	if err != nil {
		return err
	}
	defer t.Close()
	if s.cluster != nil {
		return onHadoop(t, env, *s.cluster, work)
	}
	if !s.streamed {
		limitGarbage()
	}
	engine := local.Within(cmp.Or(s.memory, defaultMemory()), t, env)
	defer engine.Close()
	return work(engine)
}

// showProgress rewrites one line, with no escape codes, and blanks it at the end.
func showProgress(board *progress.Board) (stop func()) {
	began, width := time.Now(), 0
	stopWatching := board.Watch(100*time.Millisecond, func(status string) {
		line := fmt.Sprintf("%s (%.0f s)", status, time.Since(began).Seconds())
		width = max(width, len(line))
		fmt.Fprintf(os.Stderr, "\r%-*s", width, line)
	})
	return func() {
		stopWatching()
		fmt.Fprintf(os.Stderr, "\r%*s\r", width, "")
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

func readFamily(flags *command.Flags) design.Family {
	return flags.Family(design.Family{Priors: flags.Priors()})
}

func holdoutFlag() cli.Flag {
	return &cli.Float64Flag{Name: "holdout", Category: command.DataFlags, DefaultText: "none", Usage: "keep a random `SHARE` of the rows out of the fit, for evaluate and compare"}
}

func readRequest(flags *command.Flags) design.Request {
	flags.Require("formula")
	r := design.Request{
		Formula: flags.String("formula"), Event: strings.TrimSpace(flags.String("event")), Baselines: map[string]string{},
		Trials: flags.String("trials"), Weights: flags.String("weights"), Exposure: flags.String("exposure"), Where: flags.String("where"),
	}
	if flags.IsSet("holdout") && flags.Number("holdout", 0, 0.99) > 0 {
		r.Holdout = &design.Holdout{Share: flags.Float64("holdout"), Seed: flags.Uint64("seed")}
	}
	r.KeepMissing, r.NonEventsKept = flags.Choice("missing", "drop", "indicator") == "indicator", flags.NonEventsKept()
	if r.Trials != "" {
		flags.Forbid("cannot go with --trials, under which the outcome counts events", "event")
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
