package command

// This file holds the hints about tables, engines, saved files and scoring.

import (
	"errors"
	"regexp"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/output/fitfile"
	"github.com/gevreg/gevreg/internal/score"
	"github.com/gevreg/gevreg/internal/task"
)

var dataHints = hints{
	record.Damaged:      always("run gevmap again"),
	record.OtherRelease: always("use gevmap and gevreduce from one release"),

	store.NotFound:      always("check the path given to --data"),
	store.CannotWrite:   always("choose another --out"),
	store.Occupied:      always("choose another --out"),
	store.Exists:        always("add --overwrite to replace it, or choose another --out"),
	store.NotAFile:      always("choose another --out, or leave it out to write to standard output"),
	store.CurrentFolder: always(", such as --out fit"),

	table.NoParquet:      always("use gevreg fit --method consensus"),
	table.LongCells:      always(", and out of --keep"),
	table.NotUTF8:        always(", or name its encoding, as in --encoding windows-1252 or utf-16le"),
	table.NoHeader:       always(", or name the columns with --columns y,x1,x2"),
	table.UnlikeHeader:   always(", or none with --columns"),
	table.AfterQuote:     always(`. If the file writes \" as Spark does, add --quotes backslash; if it never quotes cells, --quotes none`),
	table.OpenQuote:      always(", or add --quotes none if the file never quotes cells"),
	table.JoiningQuotes:  always("add --quotes none if the quotes are ordinary characters, or --quotes double if this is one row"),
	table.PlainQuotes:    always("--quotes chooses another rule."),
	table.DecimalComma:   always("--decimal chooses the mark."),
	table.MaybeThousands: always("--decimal , or --decimal . names the decimal mark."),
	table.NoColumn:       findColumn,
	table.NoMarkedColumn: func(n *notice.Notice) string {
		mark := n.Values[0] + "=" + strings.Join(n.Values[1:], ",")
		return missingFlag(n.Values[0], n.Values[1:]...) + ` reads as COLUMN=MARKS, so for a mark that holds "=", put its column first: ` + missingFlag("COLUMN", mark)
	},

	task.NotInJob:     always("--job works only inside a job of gevreg --engine hadoop"),
	task.OtherRelease: always(", or point --binaries at ones that match"),
	task.ManyReducers: always("use -numReduceTasks 1"),

	fitfile.NoFit:  always("give --fit the folder that gevreg fit --out wrote"),
	fitfile.NoSpec: always("write one with gevreg spec, and on Hadoop ship it with -files"),

	score.Filtered:        always("--where TRUE takes them all"),
	score.NotFitted:       always("name the fitted table with --data, or name this one to score it as new"),
	score.OtherHoldout:    always("fit both with the same --holdout and --seed, or name with --data a table that neither saw"),
	score.OtherPopulation: always("fit both with --non-events-kept at the share that the table kept"),
	score.OtherRows:       always("name with --data a table that neither saw, or give both the same table and --where. If one drops rows for missing cells, add --where '!is.na(COLUMN)' to the other"),
	score.OtherOutcome:    always("give both the same table, outcome, --event and weights"),
	score.Flattered:       always("Use gevreg validate, fit with --holdout 0.3, or name another table with --data."),
	score.HighParetoK:     always("Fits made with --holdout 0.3 need no such estimate."),

	// The codes of package gevreg and of the engines are spelt out, since gevmap and gevreduce must not link those.
	"no-own-table":            always(" with --data"),
	"needs-draws":             always("a mixture goes with summary, predict, evaluate and drift"),
	"cannot-spill":            always(", or raise --memory"),
	"hadoop-framework":        always("choose one with -D"),
	"no-streaming-jar":        always("name it with --streaming-jar"),
	"no-binaries":             always("name the folder of gevmap and gevreduce with --binaries"),
	"bad-binary":              always(", and pass --binaries DIR"),
	"bad-scratch":             always("--scratch names the folder"),
	"job-failed":              withLogs(""),
	"job-out-of-memory":       withLogs("raise --container-mb"),
	"job-timed-out":           withLogs("raise it with -D, in milliseconds"),
	"job-container-too-large": withLogs("lower --container-mb"),
	"job-queue":               withLogs("choose another --queue"),
	"job-input-damaged":       withLogs(", and --engine local will name it"),
	"job-cannot-execute":      withLogs(", so if the workers are not that, build them with the workers' GOARCH and pass --binaries"),
}

var functionCall = regexp.MustCompile(`^[a-zA-Z][\w.]*\(.+\)$`)

func findColumn(n *notice.Notice) string {
	const noFormula = " A flag such as --by takes a column's name, and computes nothing; add that column to the table"
	switch isCall := functionCall.MatchString(valueAt(n, 0)); {
	case isCall && strings.HasSuffix(n.Text, "?"):
		return noFormula
	case isCall:
		return "." + noFormula
	case len(n.Values) > 1:
		return ". If the file has no header, name its columns with --columns"
	}
	return ""
}

// withLogs follows the hint about a failed job with the way to its logs, if it has any.
func withLogs(hint string) func(*notice.Notice) string {
	return func(n *notice.Notice) string {
		if n.Values[1] == "" {
			return hint
		}
		return hint + ". For the tasks' own messages, run: yarn logs -applicationId " + n.Values[1]
	}
}

// missingFlag words the flag that gives one column its marks, such as --na x=-999, ready for a shell.
func missingFlag(column string, marks ...string) string {
	if strings.Contains(column, "=") {
		column = "`" + column + "`"
	}
	return "--na " + words.Shell(column+"="+strings.Join(marks, ","))
}

// ForMapper points an error in a row to gevreg spec, since gevmap has no flags for reading a table.
func ForMapper(err error, hasSpec bool) error {
	n, ok := errors.AsType[*notice.Notice](err)
	switch {
	case !ok || n.Place.Line == 0:
	case hasSpec:
		return errors.New(explain(err) + ". gevmap takes the columns, and how to read them, from --spec; if this file differs from the spec's, run gevreg spec on it")
	case n.Column != "":
		fault := *n
		fault.Text, _, _ = strings.Cut(n.Text, "; ")
		return errors.New(fault.Error() + "; correct the cell. Without --spec, gevmap reads only numbers, with a 0/1 outcome first; for anything else, write a spec with gevreg spec")
	}
	return err
}
