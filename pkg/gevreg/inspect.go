package gevreg

// This file describes a table with no fit: for a person, or for the mapper of a hand-typed job.

import (
	"cmp"
	"context"
	"io"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/method/inspect"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/output/fitfile"
	"github.com/gevreg/gevreg/internal/output/report"
	"github.com/gevreg/gevreg/internal/round"
)

// Description has a table's Rows, and the Name, Type, Missing cells and values of each of its Columns.
type Description = inspect.Description

// Inspect reads a table once, and says how a fit would understand it.
func Inspect(ctx context.Context, data Table, run Run) (_ *Description, err error) {
	defer asNotice(&err)
	if err := checked(data.check, run.check); err != nil {
		return nil, err
	}
	source := data.source()
	source.once = true
	found, err := on(ctx, source, run, inspect.Table)
	if err != nil {
		return nil, err
	}
	found.Advise(run.Hint)
	return found, nil
}

// SpecOptions are those of WriteSpec.
type SpecOptions struct {
	Design
	Family
	Run
	// Writer gets the spec, unless there is a Path.
	Writer    io.Writer
	Path      string
	Overwrite bool
}

// WriteSpec writes a formula, with the levels and priors of a table in files, for gevmap.
// If the Remarks hold a failure, the spec is written and the error has the code FailedDiagnostic.
func WriteSpec(ctx context.Context, data Table, formula string, options SpecOptions) (remarks Remarks, err error) {
	defer asNotice(&err)
	var c option.Check
	if len(data.Paths) == 0 || (options.Writer == nil) == (options.Path == "") {
		c.Reject("a spec needs a table in <Paths>, and either a Writer or a Path")
	}
	data.check(&c)
	request, family := options.request(&c, formula), options.family(&c, formula)
	refuseBars(&c, formula, "the mapper and the reducer, which use consensus")
	options.check(&c)
	if err = c.Err(); err == nil && options.Path != "" {
		err = checkOutput(options.Path, options.Overwrite, data)
	}
	if err != nil {
		return remarks, err
	}
	spec, err := on(ctx, data.source(), options.Run, func(engine round.Engine) (spec fitfile.Spec, err error) {
		surveyed, err := survey.Run(engine, request, family, survey.Sampling{Seed: options.seed(), RowsPerOutcome: survey.RowsPerOutcome})
		if err != nil {
			return spec, err
		}
		remarks, spec.Table = surveyed.Remarks, engine.Table().(*table.Table).SplitOptions()
		census := surveyed.Census
		remarks.Note(notice.New(RowsUsed, "%s of %s can be used, with %s.", words.Number(census.Used), words.Count(census.Rows, "row"), words.Count(census.Events, "event")))
		if surveyed.Model.Family.XiHeld {
			remarks.Note(notice.New(ShapeHeld, "%s.", report.HeldShape))
		}
		spec.Model, err = survey.Measured(engine, surveyed.Model)
		return spec, err
	})
	switch remarks.Advise(options.Hint); {
	case err != nil:
		return remarks, err
	case options.Path == "":
		err = spec.Write(options.Writer)
	default:
		err = storage.WriteFile(options.Path, spec.Write)
	}
	return remarks, cmp.Or(err, remarks.Err())
}
