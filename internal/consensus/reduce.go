package consensus

// This file holds the reducer: it drops the burn-in and combines the draws.

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/diagnose"
	"github.com/gevreg/gevreg/internal/fitfile"
	"github.com/gevreg/gevreg/internal/record"
	"github.com/gevreg/gevreg/internal/sampler"
	"github.com/gevreg/gevreg/internal/seed"
	"github.com/gevreg/gevreg/internal/words"
)

// MostShards is far more than the method can use well.
const MostShards = 10_000

// Result is the combined posterior, as one chain in the user's units.
type Result struct {
	Names    []string           `json:"names"`
	Draws    diagnose.Draws     `json:"draws"`
	Summary  []diagnose.Summary `json:"summary"`
	Shards   []fitfile.Shard    `json:"shards"`
	Samplers []fitfile.Chain    `json:"samplers"`
	Warnings []string           `json:"warnings"`
}

// CheckKept refuses settings that leave too few draws to describe.
func CheckKept(iterations int, keep float64) error {
	if kept := iterations - sampler.BurnIn(iterations, keep); kept < diagnose.FewestDraws || kept > iterations {
		return fmt.Errorf("--keep %v of %s leaves %s, and at least %d are needed; raise --iterations or --keep",
			keep, words.Count(iterations, "iteration"), words.Count(kept, "draw"), diagnose.FewestDraws)
	}
	return nil
}

// Reduce combines the shards.
func (s Shards) Reduce(records iter.Seq2[record.Record[Message], error]) (*Result, error) {
	all, err := gather(records)
	if err != nil {
		return nil, err
	}
	filled := slices.DeleteFunc(slices.Clone(all), func(s *shard) bool { return s.Model == nil })
	model, err := sharedModel(filled)
	if err != nil {
		return nil, err
	}
	shared := all[0].Shared
	keep := cmp.Or(s.Settings.Keep, shared.Keep)
	if err := CheckKept(shared.Iterations, keep); err != nil {
		return nil, err
	}
	result := &Result{Names: model.Parameters.Names, Shards: make([]fitfile.Shard, len(all))}
	kept := make(diagnose.Draws, len(filled))
	for i, s := range filled {
		for g := sampler.BurnIn(shared.Iterations, keep) + 1; g <= shared.Iterations; g++ {
			kept[i] = append(kept[i], s.draws[g])
		}
		result.Shards[s.index] = describeShard(s, kept[i:i+1].Map(model.Parameters.Values))
		if s.Chain != nil {
			result.Samplers = append(result.Samplers, *s.Chain)
		}
	}
	rng := seed.Seed(shared.Seed).Branch(seed.Combining).Rand()
	combined, err := combine(kept, s.Settings.Combine, rng)
	if err != nil {
		return nil, err
	}
	if empty := len(all) - len(filled); empty > 0 {
		combined.addPrior(model.Precisions, float64(empty)/float64(len(all)), rng)
	}
	result.Draws = diagnose.Draws{combined.draws}.Map(model.Parameters.Values)
	result.Summary = result.Draws.Summarise()
	if slices.ContainsFunc(result.Summary, func(s diagnose.Summary) bool { return math.IsNaN(s.SD) || math.IsInf(s.SD, 0) }) {
		return nil, errors.New("a shard's draws ran off to infinity, as it has too few rows for so vague a prior; use fewer shards or tighter priors")
	}
	result.Warnings = warnings(all, filled, combined, result.Summary, keep)
	return result, nil
}

// sharedModel prefers the model of a shard that saw the columns' names.
func sharedModel(filled []*shard) (*ShardModel, error) {
	if len(filled) == 0 {
		return nil, errors.New("every shard is empty; check that gevmap was given rows")
	}
	chosen, events, nonEvents := filled[0], 0.0, 0.0
	for _, s := range filled {
		events, nonEvents = events+s.Events, nonEvents+s.NonEvents
		if s.Model.Named && !chosen.Model.Named {
			chosen = s
		}
		if a, b := s.Model.Parameters.Names, chosen.Model.Parameters.Names; s.Model.Named && !slices.EqualFunc(a, b, strings.EqualFold) {
			return nil, fmt.Errorf("shards %d and %d have different headers (%s; %s); put the columns in one order, or use gevmap --spec, which matches them by name",
				s.index, chosen.index, words.List(a[1:]), words.List(b[1:]))
		}
	}
	if events == 0 || nonEvents == 0 {
		return nil, fmt.Errorf("the shards hold %s and %s; a fit needs both, so check that the outcome is the first column", words.Count(events, "event"), words.Count(nonEvents, "non-event"))
	}
	return chosen.Model, nil
}

func describeShard(s *shard, values diagnose.Draws) fitfile.Shard {
	described := fitfile.Shard{Rows: s.Rows, Events: s.Events, NonEvents: s.NonEvents}
	for j := range values[0][0] {
		mean, sd := stat.MeanStdDev(values.Parameter(j)[0], nil)
		described.Means, described.SDs = append(described.Means, mean), append(described.SDs, sd)
	}
	return described
}
