package command

// This file holds the hints about validating, explaining and watching a fit.

import (
	"errors"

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

// ForLike points an error in reading a fit to --like, as its hint would be about --fit.
func ForLike(err error) error {
	n := notice.Of(err)
	if n.Code != fitfile.NoFit && n.Code != "needs-draws" {
		return err
	}
	return errors.New(n.Text + "; give --like the folder that gevreg fit --out wrote")
}
