package design

// This file lists the codes of the package's notices.

import "github.com/gevreg/gevreg/internal/base/notice"

// The codes. A notice has Values only where its line says so.
const (
	NotFinite            notice.Code = "not-finite" // in a fit: a condition that leaves such rows out, or ""; any column that could be the exposure. In scoring those are "", and then: the cell, if it alone is at fault; whether a row that lacks it is "filled" or "unscored"; any term that takes it
	NegativeAmount       notice.Code = "negative-amount"
	FractionalTrials     notice.Code = "fractional-trials"
	NotACount            notice.Code = "not-a-count"
	TooManyEvents        notice.Code = "too-many-events"
	EventWithoutExposure notice.Code = "event-without-exposure"
	UnknownOutcome       notice.Code = "unknown-outcome" // the cell
	NotAnOutcome         notice.Code = "not-an-outcome"  // the cell, where no event was named
	ManyOutcomes         notice.Code = "many-outcomes"   // the third commonest value
	OneOutcome           notice.Code = "one-outcome"
	UnclearEvent         notice.Code = "unclear-event" // the outcome's two values
	UnknownEvent         notice.Code = "unknown-event" // the outcome's two values
	OutcomeReused        notice.Code = "outcome-reused"
	CodeNotFinite        notice.Code = "code-not-finite" // the cell
	UnseenLevel          notice.Code = "unseen-level"    // the cell; then, if rows are being scored, "shares" or "no-shares" as the levels can be averaged or not
	UnknownBaseline      notice.Code = "unknown-baseline"
	NoRows               notice.Code = "no-rows"
	NoRowChosen          notice.Code = "no-row-chosen"
	AllHeldOut           notice.Code = "all-held-out"
	NoUsableRow          notice.Code = "no-usable-row"
	AlwaysMissing        notice.Code = "always-missing"
	IsNAInFormula        notice.Code = "is-na-in-formula"
	UncoveredValues      notice.Code = "uncovered-values"
	Identifier           notice.Code = "identifier" // an error for levels, and a note for numbers
	TooManyLevels        notice.Code = "too-many-levels"
	TooManyParameters    notice.Code = "too-many-parameters"
	ExtremeScale         notice.Code = "extreme-scale"
	DamagedModel         notice.Code = "damaged-model"
	UnheldLabel          notice.Code = "unheld-label"    // the text that no row holds
	BiasedDropping       notice.Code = "biased-dropping" // its Column lacks the most cells
	LookalikeLevels      notice.Code = "lookalike-levels"
	NumbersAsText        notice.Code = "numbers-as-text"    // the levels that are no numbers
	OffsetAsExposure     notice.Code = "offset-as-exposure" // what may be time at risk
	MergedLevels         notice.Code = "merged-levels"      // the two spellings
	BaselineMoved        notice.Code = "baseline-moved"     // the new baseline
	ConstantTerm         notice.Code = "constant-term"
	FewerKnots           notice.Code = "fewer-knots"
	DigitsAsLabels       notice.Code = "digits-as-labels"
	LongDivided          notice.Code = "long-divided"
	NestedNumbers        notice.Code = "nested-numbers"
	GivenTwice           notice.Code = "given-twice" // the trials or the weights
	RepeatedGroup        notice.Code = "repeated-group"
	FixedAndPooled       notice.Code = "fixed-and-pooled"
	ThinLevels           notice.Code = "thin-levels"
	RankedLabels         notice.Code = "ranked-labels"
	ReadInDays           notice.Code = "read-in-days"
	ReadInUTC            notice.Code = "read-in-utc" // the column's own zone
	DatesAsNumbers       notice.Code = "dates-as-numbers"
	UncentredSlope       notice.Code = "uncentred-slope"
	MissingKept          notice.Code = "missing-kept"
)
