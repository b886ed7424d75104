package main

// This file holds the flags that the commands which apply a saved fit share.

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/output/fitfile"
	"github.com/gevreg/gevreg/internal/score"
)

func fitFlag() cli.Flag {
	return &cli.StringFlag{Name: "fit", Usage: "the folder `DIR` that gevreg fit wrote"}
}

func drawsFlag(usual int) cli.Flag {
	return &cli.IntFlag{Name: "draws", Value: usual, Usage: "average over up to `N` of the fit's draws, evenly spaced"}
}

func unseenFlag() cli.Flag {
	return &cli.StringFlag{Name: "unseen", Value: design.UnseenError, Usage: "`RULE` for a level that the fit never saw: error, average (of the fitted levels), baseline, or empty (the row is not scored)"}
}

func ruleFlags() []cli.Flag {
	return []cli.Flag{unseenFlag(), &cli.Float64Flag{Name: "floor", Usage: "keep every probability between `P` and 1 - P"}}
}

func readRules(flags *command.Flags) score.Rules {
	return score.Rules{Floor: flags.Number("floor", 0, 0.5), Unseen: flags.Choice("unseen", design.UnseenError, design.UnseenAverage, design.UnseenBaseline, design.UnseenEmpty)}
}

// loadFit reads a fit, unless the command line has a mistake, and warns if the fit failed a diagnostic.
func loadFit(flags *command.Flags, path string) (*score.Fit, error) {
	draws := flags.Whole("draws", 1, command.MostIterations)
	if err := flags.Mistake(); err != nil {
		return nil, err
	}
	fit, err := loadForScoring(path, draws)
	if err == nil && len(fit.Failures) > 0 {
		command.Remarks(flags.Context)("warning", fmt.Sprintf("%s failed a diagnostic, so do not trust these results yet. %s", path, fit.Failures[0]))
	}
	return fit, err
}

// loadRegression is loadFit, for the commands that need posterior draws.
func loadRegression(flags *command.Flags, path string) (*score.Fit, error) {
	fit, err := loadFit(flags, path)
	if err == nil && !fit.HasDraws() {
		return nil, fmt.Errorf("%s holds a mixture, and this command takes only what gevreg fit wrote; a mixture goes with summary, predict and evaluate", path)
	}
	return fit, err
}

// readLike takes the marks of missing cells from a fit, unless the user gave others.
func (s *source) readLike(fit *score.Fit) { s.options.MissingLike(fit.Data.Options) }

func loadForScoring(path string, draws int) (*score.Fit, error) {
	if fitfile.IsMixture(storage, path) {
		saved, err := fitfile.LoadMixture(storage, path)
		if err != nil {
			return nil, err
		}
		return score.OfMixture(path, saved), nil
	}
	saved, err := fitfile.Load(storage, path)
	if err != nil {
		return nil, err
	}
	return score.Thin(path, saved, draws), nil
}
