package command

// This file holds the hints about validating, explaining and watching a fit.

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/method/folds"
	"github.com/gevreg/gevreg/internal/output/fitfile"
	"github.com/gevreg/gevreg/internal/score"
)

var scoreHints = hints{
	score.TakenWhole:    always("If it is not, give its share with --non-events-kept."),
	score.NoTerms:       always("leave out --reasons"),
	score.FoldShapeHeld: always("--shape-sd 0.25 estimates it regardless."),
	folds.NoOrder:       always(", or choose another --fold-after"),
	folds.TooFewValues: func(n *notice.Notice) string {
		if n.Values == nil {
			return ""
		}
		return "use --folds " + n.Values[0]
	},
	"cannot-write-report": func(n *notice.Notice) string {
		if valueAt(n, 0) == string(store.Exists) {
			return "add --overwrite to replace it, or choose another --report"
		}
		return "choose another --report"
	},
}

// thresholdHint answers a flag that other programs have for the probability above which to act.
func thresholdHint(command *cli.Command, flag string) string {
	switch {
	case !slices.Contains([]string{"threshold", "cutoff", "cut-off"}, flag):
	case takes(command, "cost-miss"):
		return "the threshold comes from the costs, so for 0.1 give --cost-miss 9 --cost-alarm 1"
	case takes(command, "reasons"):
		return "compare the column p with your threshold, which gevreg evaluate finds from --cost-miss and --cost-alarm"
	}
	return ""
}

// ForLike points an error in reading a fit to --like, as its hint would be about --fit.
func ForLike(err error) error {
	n := notice.Of(err)
	if n.Code != fitfile.NoFit && n.Code != "needs-draws" {
		return err
	}
	return errors.New(n.Text + "; give --like the folder that gevreg fit --out wrote")
}
