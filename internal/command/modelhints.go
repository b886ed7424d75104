package command

import (
	"fmt"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/method/consensus"
	"github.com/gevreg/gevreg/internal/method/exact"
	"github.com/gevreg/gevreg/internal/method/groups"
	"github.com/gevreg/gevreg/internal/method/inspect"
	"github.com/gevreg/gevreg/internal/method/mixture"
	"github.com/gevreg/gevreg/internal/method/sampler"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/model/formula"
	"github.com/gevreg/gevreg/internal/model/identify"
	"github.com/gevreg/gevreg/internal/model/stray"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// This file holds the hints about formulas, designs and methods.

var modelHints = hints{
	formula.NoIntercept: always("a small --intercept-sd holds it near 0"),
	gevmodel.NoMode:     always(", or try another --link"),

	table.NotANumber:     mendCell,
	table.NotADate:       mendDate,
	table.UnclearDate:    always(dateOrders),
	table.OtherDateOrder: always(". If they all have another order, name it with --dates"),
	table.DashForZero:    marking(". If it means missing, add %s"),

	design.NotFinite:        mendNotFinite,
	design.CodeNotFinite:    marking("if it is, add %s"),
	design.FractionalTrials: always("for fractions use --weights or --exposure"),
	design.NotACount:        always("correct the row, or check --trials"),
	design.TooManyEvents:    always(", or check --trials"),
	design.NotAnOutcome:     always(", or name other values with gevreg spec --event"),
	design.ManyOutcomes:     marking(", add %s if that one means missing, or give --trials if these are counts"),
	design.UnclearEvent:     always(" with --event"),
	design.UnknownEvent:     always(", and give it to --event"),
	design.UnseenLevel: choosing(1, map[string]string{
		"shares":    ", or go on with --unseen average",
		"no-shares": ", or fit again and use --unseen average, which needs the levels' shares of the rows; this fit did not save them",
	}),
	design.UnknownBaseline:  always("check --baseline"),
	design.NoRowChosen:      always("check --where"),
	design.AllHeldOut:       always("use a smaller --holdout"),
	design.IsNAInFormula:    always("--missing indicator keeps it, and adds is.na() itself"),
	design.UncoveredValues:  always(", or pick rows with --where"),
	design.BiasedDropping:   func(n *notice.Notice) string { return "Consider --missing indicator, or leaving out " + n.Column + "." },
	design.NumbersAsText:    marking("If it is, add %s."),
	design.OffsetAsExposure: filling("If %s is time at risk, use --exposure instead."),
	identify.Separation:     always("The prior's width is --prior-sd."),
	stray.Found:             marking("If it stands for a missing cell, add %s."),
	inspect.MostlyNumbers:   marking("If it means missing, add %s."),

	sampler.PoorMixing: choosing(1, map[string]string{
		"length":    "Raise --iterations, or leave it out to run until the diagnostics pass.",
		"threshold": "--link logit will too, unless the events lie at both ends of a column.",
		"shape":     "Try a fixed shape (--xi 0), or fewer predictors.",
		"groups":    simplerGroups,
		"other":     "Try --link logit, a tighter prior (--prior-sd 1), or fewer predictors.",
	}),
	groups.LevelsMixing:     always(simplerGroups),
	groups.TooManyRows:      always(". Name that share with --non-events-kept; on the local engine, --memory raises the limit"),
	sampler.RivalShapes:     always("Fit each with --xi and compare them, or improve the formula."),
	sampler.NearlyCollinear: always(", or lower --prior-sd"),
	sampler.ImpossibleStart: always("use --init mode"),
	exact.RoughSketch:       filling("Try --sketch-rows %s, or --method mcmc."),
	exact.RoughShards:       always("Use fewer shards, or --method exact."),
	exact.UnlikeShards:      always("If the shards are stretches of a sorted file, shuffle its rows; otherwise use fewer shards, or --method exact."),

	consensus.NoRecords:         always("pipe the output of gevmap in, and look for an error from it"),
	consensus.MissingRecords:    always(", and on Hadoop use -numReduceTasks 1"),
	consensus.DamagedRecords:    always("run gevmap again"),
	consensus.DifferentSettings: always("run every mapper with the same flags"),
	consensus.DifferentHeaders:  always(", or use gevmap --spec, which matches them by name"),
	consensus.EmptyShards:       always("check that gevmap was given rows"),
	consensus.TooFewDraws:       always("raise --iterations or --keep"),
	consensus.StuckChains:       always("raise --iterations, or lower --step"),
	consensus.StraysInShards:    marking("If it stands for a missing cell, add %s. That flag belongs to gevreg spec, whose file gevmap takes."),
	consensus.VaguePriors:       always("Give gevmap the file of gevreg spec, which has the default priors, or fix the shape with --xi 0."),
	consensus.SortedSplits:      always("Shuffle its rows, or use gevreg fit, which deals them at random."),
	consensus.FewDistinctDraws:  always("Raise --iterations."),
	consensus.ShortChains:       always("Raise --iterations."),
	consensus.WarmUpKept:        always("Give gevmap and gevreduce the same --keep."),

	mixture.TooManyComponents:   fewerComponents,
	mixture.UnsuitedFeatures:    always(", or use --membership constant"),
	mixture.CoarseFeature:       always("If so, leave it out of the formula, or use --membership constant."),
	mixture.Breakdown:           always(", or lower --prior-sd"),
	mixture.NarrowIntervals:     choosing(0, map[string]string{fitted.Constant: "For intervals that cover, leave out --method vb."}),
	mixture.SubsampleOnly:       always("Raise --subsample-rows, or use --engine local to fit them all."),
	mixture.SharesNotIdentified: always("Use --components auto."),
	mixture.MoreComponents:      always("Raise --max-components."),
	mixture.EmptyComponent:      filling("Try --components %s."),
	mixture.PriorBound:          always("The prior's width is --prior-sd."),
	mixture.LoneStart:           always("Raise --starts."),
	mixture.NotConverged: choosing(0, map[string]string{
		"bound":     "Leave out --bound upper.",
		"passes":    "Raise --max-passes, or try fewer components.",
		"subsample": "Raise --max-passes or --subsample-rows, or try fewer components.",
	}),
}

// valueAt returns "" past the last value, as a notice may come from a file.
func valueAt(n *notice.Notice, index int) string {
	if index >= len(n.Values) {
		return ""
	}
	return n.Values[index]
}

// filling is a hint that holds the first value.
func filling(format string) func(*notice.Notice) string {
	return func(n *notice.Notice) string { return fmt.Sprintf(format, valueAt(n, 0)) }
}

// choosing is a hint that depends on one value.
func choosing(index int, choices map[string]string) func(*notice.Notice) string {
	return func(n *notice.Notice) string { return choices[valueAt(n, index)] }
}

// marking is a hint that holds the flag which makes the values missing.
func marking(format string) func(*notice.Notice) string {
	return func(n *notice.Notice) string { return fmt.Sprintf(format, missingFlag(n.Column, n.Values...)) }
}

func mendCell(n *notice.Notice) (hint string) {
	switch flag := missingFlag(n.Column, valueAt(n, 0)); valueAt(n, 1) {
	case "word":
		hint = " or, if it means missing, add " + flag
	case "infinite":
		hint = ", or drop its row with " + flag
	case "formatted":
		hint = ", or set the decimal mark with --decimal"
	case "thousands":
		return decimalMarks
	}
	if variable := valueAt(n, 2); variable != "" {
		hint += ". If the column holds categories, write factor(" + variable + ")"
	}
	return hint
}

func mendNotFinite(n *notice.Notice) string {
	cell, fate, instead := valueAt(n, 2), valueAt(n, 3), valueAt(n, 4)
	if fate == "" {
		return leaveRowsOut(n)
	}
	if cell == "" {
		return ", or empty the cell that is at fault, which makes it missing"
	}
	hint := ", or add " + missingFlag(n.Column, cell) + " to leave such rows unscored"
	if fate == "filled" {
		hint = ", or add " + missingFlag(n.Column, cell) + " to score such cells as missing ones"
	}
	if instead != "" {
		hint += ". If 0 is a true value, fit again with " + instead
	}
	return hint
}

func leaveRowsOut(n *notice.Notice) (hint string) {
	if n.Values != nil {
		hint = ", or leave such rows out with --where"
	}
	if condition := valueAt(n, 0); condition != "" {
		hint += " " + words.Shell(condition)
	}
	if exposure := valueAt(n, 1); exposure != "" {
		hint += ". If it is time at risk, --exposure " + words.Shell(exposure) + " in place of the offset takes zeros too"
	}
	return hint
}

func fewerComponents(n *notice.Notice) string {
	if most := valueAt(n, 0); most != "0" {
		return "use --components " + most + ", or leave terms out of the formula"
	}
	return ", or use gevreg fit --link logit"
}

const (
	simplerGroups = "A term with only a row or two to a level, or with several slopes, is the usual cause: simplify it. Failing that, lower --group-sd."
	dateOrders    = "say which with --dates dmy, mdy or ymd"
	decimalMarks  = "name the decimal mark with --decimal , or --decimal ."
)

func mendDate(n *notice.Notice) string {
	if n.Values == nil {
		return ""
	}
	return " or, if it means missing, add " + missingFlag(n.Column, n.Values...)
}
