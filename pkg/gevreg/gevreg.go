// Package gevreg is Bayesian regression for rare yes/no outcomes on tall tables. The gevreg
// command is a thin layer over it, and gives the same results.
//
// Start with [Fit], which takes a [Table] of files or of columns in memory, and returns a [Model].
// [Model.Save] writes the folder that the command writes, and [Load] reads one from any release.
// [Model.Predict] scores a table, a [Scorer] one row at a time, and [Model.Evaluate] says how good the scores are.
// [Validate] cross-validates a formula, and [Model.Drift] says whether new rows are still like the fitted ones.
//
// In every struct of options the zero value asks for the default. The fields have the meanings, and
// mostly the names, of the command's flags, which the manual describes.
//
// The package leaves the process alone: it prints nothing, catches no signal and does not tune the collector.
// A call ends early, with the context's error, once its context is done.
package gevreg

// This file holds what every call shares.

import (
	"context"
	"errors"
	"math"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/method/exact"
	"github.com/gevreg/gevreg/internal/method/sampler"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/formula"
	"github.com/gevreg/gevreg/internal/model/stray"
	"github.com/gevreg/gevreg/internal/score"
)

type (
	// Notice is an error or a diagnostic. Every error that this package returns is a *Notice, which
	// wraps its cause. It has these fields:
	//
	//	Kind    Failure, Warning or Note in a diagnostic, and empty in an error
	//	Code    what kind of thing happened; stable across releases
	//	Text    the same for a person
	//	Place   the File and Line, where there are any
	//	Column  the table's column, where there is one
	//	Values  what else belongs to it; where a cell or a level is at fault, that comes first
	//	Hint    what [Run.Hint] gave
	Notice = notice.Notice
	// Code names a kind of Notice.
	Code = notice.Code
	// Kind says how much a diagnostic matters.
	Kind = notice.Kind
	// Place has a File and a Line, counted from 1, or 0 for the whole file. IsRow says that
	// Line counts the rows of a table that has no lines. For one in memory, File only describes it.
	Place = notice.Place
	// Remarks holds a result's diagnostics: as Notices, and as the lines of its Failures, Warnings and Notes.
	Remarks = notice.Remarks
)

// The kinds. A result with a Failure is not to be used.
const (
	Failure = notice.Failure
	Warning = notice.Warning
	Note    = notice.Note
)

// Codes that come from reading, fitting and scoring a table. docs/library.md says what they mean.
const (
	BadFormula    = formula.BadFormula
	NoColumn      = table.NoColumn
	RaggedRow     = table.Ragged
	NotANumber    = table.NotANumber
	Identifier    = design.Identifier
	TooManyLevels = design.TooManyLevels
	UnseenLevel   = design.UnseenLevel
	StrayValues   = stray.Found
	PoorMixing    = sampler.PoorMixing
	RivalSlopes   = sampler.RivalSlopes
	RivalShapes   = sampler.RivalShapes
	RoughSketch   = exact.RoughSketch
	MissingRows   = score.MissingRows
	UnseenRows    = score.UnseenRows
	FilledRows    = score.FilledRows
	OutsideRows   = score.OutsideRows
	WrongLevel    = score.WrongLevel
	WrongSlope    = score.WrongSlope
	NoRanking     = score.NoRanking
	Overlapping   = score.Overlapping
	NotSaved      = score.NotSaved
	Unclassified  = notice.Unclassified
)

// Codes of the calls themselves.
const (
	// Stopped wraps the error of a context that is done.
	Stopped Code = "stopped"
	// InvalidOption has as its Values the options that its text names.
	InvalidOption = option.Invalid
	// FailedDiagnostic comes with a Model from Fit and Mix, and as a warning with whatever that Model gives.
	FailedDiagnostic = notice.FailedDiagnostic
	// NeedsDraws says that a mixture was given where only a regression will do.
	NeedsDraws Code = "needs-draws"
	// NoOwnTable says that a Model's own table was asked for, and is not in files that can be found.
	NoOwnTable Code = "no-own-table"
	// NotScored says that a Row gets no probability. Its Values are the columns whose cells are missing.
	NotScored Code = "not-scored"
	// RowsUsed and ShapeHeld are the notes in which WriteSpec says what a fit's summary would.
	RowsUsed  Code = "rows-used"
	ShapeHeld Code = "shape-held"
	// NotTested is a warning that a Model's report lacks the results on its held-out rows.
	NotTested Code = "held-out-not-scored"
	// CannotReport says that a Report cannot be written. Its Values are the code of the cause.
	CannotReport Code = "cannot-write-report"
	// AbsentColumn says that a Row lacks its Column.
	AbsentColumn Code = "absent-column"
)

// Run says how a call does its work. None of it changes a result, except that Hadoop's splits choose another subsample.
type Run struct {
	// Workers limits the goroutines that are kept busy. The default is every core.
	Workers int
	// Progress is told of each stage, and often of how far it has got, one call at a time. The work waits for it.
	Progress func(status string)
	// Memory, in bytes, is where the table starts to spill to disk. The default is half of what the machine or its container has.
	Memory int64
	// Hadoop, unless it is nil, runs each pass over the table as a Streaming job.
	Hadoop *Hadoop
	// Hint words what to do about a diagnostic in the caller's own terms, or gives "". It is saved with a Model.
	Hint func(*Notice) string
	// Command says how the caller was run. It is saved with a Model and shown in reports, so it must hold no secret.
	Command string
}

func (r Run) check(c *option.Check) {
	option.Within(c, "Workers", &r.Workers, 0, 1, math.MaxInt32)
	if r.Memory != 0 && r.Memory < 100e6 {
		c.Reject("<Memory> needs at least 100MB; a number with no unit counts bytes")
	}
	if r.Hadoop != nil {
		option.Unset(c, "Memory", r.Memory, "applies only to the local engine; on Hadoop use <ContainerMB>")
		r.Hadoop.options(c)
	}
}

// checked runs some checks, and returns the first mistake.
func checked(checks ...func(*option.Check)) error {
	var c option.Check
	for _, check := range checks {
		check(&c)
	}
	return c.Err()
}

// asNotice is deferred by every exported function that can fail.
func asNotice(err *error) {
	switch {
	case errors.Is(*err, context.Canceled) || errors.Is(*err, context.DeadlineExceeded):
		*err = notice.New(Stopped, "%w", *err)
	case *err != nil:
		*err = notice.Of(*err)
	}
}
