package task

// This file lists the rounds that a task can be asked to run.

import (
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/method/consensus"
	"github.com/gevreg/gevreg/internal/method/exact"
	"github.com/gevreg/gevreg/internal/method/folds"
	"github.com/gevreg/gevreg/internal/method/groups"
	"github.com/gevreg/gevreg/internal/method/inspect"
	"github.com/gevreg/gevreg/internal/method/mixture"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/score"
)

var loaders = map[string]func(plan []byte) (round.Job, error){
	"profile":           round.Load[survey.Profile],
	"gather":            round.Load[groups.Gather],
	"measure":           round.Load[survey.Measure],
	"sketch":            round.Load[exact.Sketching],
	"check":             round.Load[exact.Checking],
	"scoring":           round.Load[mixture.Scoring],
	"evaluate":          round.Load[score.Evaluating],
	"sample":            round.Load[score.Sampling],
	"compare":           round.Load[score.Comparing],
	"draw":              round.Load[survey.Drawing],
	"inspect":           round.Load[inspect.Tallying],
	"deal":              round.Load[consensus.Deal],
	"drift":             round.Load[score.Drifting],
	"folds":             round.Load[folds.Scouting],
	"predict":           round.Load[score.Predict],
	consensus.RoundName: round.Load[consensus.Shards],
}

// Load makes the job of a named round from its plan.
func Load(name string, plan []byte) (round.Job, error) {
	name, folded := strings.CutPrefix(name, folds.Prefix)
	load, ok := loaders[name]
	if !ok {
		return nil, notice.New(LocalOnly, "the round %q cannot run as a Streaming job; use the local engine", name).With(name)
	}
	if folded {
		return folds.Load(plan, load)
	}
	return load(plan)
}
