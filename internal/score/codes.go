package score

// This file lists the codes of the errors and warnings of scoring.

import "github.com/gevreg/gevreg/internal/base/notice"

// A code has no Values unless its line names them.
const (
	NoRows          notice.Code = "nothing-to-score"        // no row of the table can be scored
	Filtered        notice.Code = "rows-filtered"           // the table lacks rows or a column, and a condition applies. Values: the condition
	NotFitted       notice.Code = "not-the-fitted-table"    // the fit's own table has changed
	NoPredictor     notice.Code = "no-such-predictor"       // effects are asked of what is no predictor
	ManyGroups      notice.Code = "too-many-groups"         // the column of groups has too many values
	OwnColumn       notice.Code = "kept-column-clashes"     // a column to keep is named like one of the output's
	OtherHoldout    notice.Code = "unlike-holdouts"         // two fits held out different rows
	OtherPopulation notice.Code = "unlike-populations"      // two fits kept different shares of the non-events
	OtherRows       notice.Code = "unlike-rows"             // two fits were fitted to different rows
	OtherOutcome    notice.Code = "unlike-outcomes"         // two fits have different outcomes
	NoTerms         notice.Code = "mixture-has-no-reasons"  // reasons are asked of a mixture
	NotSaved        notice.Code = "not-saved-with-fit"      // the fit is from a release that did not save what is needed; an error, or a note
	Flattered       notice.Code = "scored-on-fitted-rows"   // a warning: the rows were not held out
	Overlapping     notice.Code = "scored-rows-overlap"     // a warning: some of the rows were fitted. Values: the fit
	WrongLevel      notice.Code = "miscalibrated-level"     // a warning: the events are far from those expected. Values: whether p is too "low" or "high"
	WrongSlope      notice.Code = "miscalibrated-slope"     // a warning: the calibration slope is far from 1
	NoRanking       notice.Code = "no-better-than-chance"   // a warning: the AUC's interval reaches 0.5
	TakenWhole      notice.Code = "table-taken-as-whole"    // a note: the fitted table was down-sampled, and this one is assumed not to be
	DriftTakenWhole notice.Code = "drift-from-population"   // the same, where nothing can say otherwise
	FoldShapeHeld   notice.Code = "fold-shape-held"         // a note: a fold had too few events to estimate xi
	FewRows         notice.Code = "too-few-rows-for-drift"  // a warning: chance could pass the limit
	OneOutcome      notice.Code = "scored-one-outcome"      // a warning: every row has the same outcome
	HighParetoK     notice.Code = "loo-pareto-k"            // a warning: leaving one out is unreliable. Values: the fit
	NotShown        notice.Code = "effect-not-shown"        // a warning. Values: where the predictor cannot be set
	UnseenRows      notice.Code = "rows-with-unseen-levels" // a warning. Values: the number of rows
	FilledRows      notice.Code = "rows-with-filled-cells"  // a warning. Values: the number of rows, and then the columns
	NewLevelRows    notice.Code = "new-level-rows"
	OutsideRows     notice.Code = "rows-out-of-range"       // a warning. Values: the number of rows, and then the columns
	MissingRows     notice.Code = "rows-with-missing-cells" // a warning. Values: the number of rows
)
