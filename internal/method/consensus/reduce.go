package consensus

// This file holds the reducer: it drops the burn-in and combines the draws.

import (
	"cmp"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/method/sampler"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// MostShards is far more than the method can use well.
const MostShards = 10_000

// Result is the combined posterior, as one chain in the user's units.
type Result struct {
	Names       []string           `json:"names"`
	Draws       diagnose.Draws     `json:"draws"`
	Summary     []diagnose.Summary `json:"summary"`
	Diagnostics fitted.Diagnostics `json:"diagnostics"`
}

// checkKept refuses settings that leave too few draws to describe.
func checkKept(iterations int, keep float64) error {
	if kept := iterations - sampler.BurnIn(iterations, keep); kept < diagnose.FewestDraws || kept > iterations {
		return notice.New(TooFewDraws, "keeping %v of %s leaves %s, and at least %d are needed",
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
	if err := checkKept(shared.Iterations, keep); err != nil {
		return nil, err
	}
	s.Env = s.Env.OrDefault()
	result := &Result{Names: model.Parameters.Names, Diagnostics: fitted.Diagnostics{Shards: make([]fitted.Shard, len(all))}}
	d := &result.Diagnostics
	kept := make(diagnose.Draws, len(filled))
	for i, s := range filled {
		for g := sampler.BurnIn(shared.Iterations, keep) + 1; g <= shared.Iterations; g++ {
			kept[i] = append(kept[i], s.draws[g])
		}
		d.Shards[s.index] = describeShard(s, kept[i:i+1].Map(model.Parameters.Values))
		if s.Chain != nil {
			d.Samplers = append(d.Samplers, *s.Chain)
		}
	}
	var dropped int64
	for _, s := range all {
		dropped += s.Dropped
	}
	if dropped > 0 {
		d.Warn(DroppedWarning(dropped))
	}
	from := seed.Seed(shared.Seed)
	combined, err := s.applyRule(result, model, kept, len(all), from.Branch(seed.Combining).Rand())
	if !s.Settings.Uncorrected && !slices.ContainsFunc(filled, func(s *shard) bool { return s.Sketch == nil }) {
		if err := s.correct(result, model, filled, len(kept[0]), from); err != nil {
			return nil, err
		}
		if result.Draws != nil {
			return result, nil
		}
	}
	if err != nil {
		return nil, err
	}
	d.Warn(warnings(filled, combined, result.Summary, keep)...)
	d.Verdict = fmt.Sprintf("This fit is approximate: uncorrected consensus of %s can be many posterior sds from the full-data answer, and it cannot tell how many.", words.Count(len(all), "shard"))
	if len(all) == 1 {
		d.Verdict = "One shard held all the rows, so this is a single chain on the full-data posterior, with no other to check it against."
	}
	return result, nil
}

// applyRule combines the shards' draws in ψ, the coordinates in which each had its share of the prior.
func (s Shards) applyRule(result *Result, model *ShardModel, kept diagnose.Draws, shards int, rng *rand.Rand) (*pool, error) {
	values := model.Parameters.Values
	if config := model.Config; config != nil {
		kept, values = kept.Map(config.Psi), func(psi []float64) []float64 { return model.Parameters.Values(config.ThetaOfPsi(psi)) }
	}
	combined, err := combine(kept, s.Settings.Combine, rng)
	if err != nil {
		return nil, err
	}
	if empty := shards - len(kept); empty > 0 {
		combined.addPrior(model.Precisions, float64(empty)/float64(shards), rng)
	}
	draws := diagnose.Draws{combined.draws}.Map(values)
	summary := draws.Summarise(s.Env.Workers)
	if slices.ContainsFunc(summary, func(s diagnose.Summary) bool { return !vec.IsFinite(s.SD) }) {
		return nil, notice.New(RunawayChain, "a shard's draws ran off to infinity, as it has too few rows for so vague a prior; use fewer shards or tighter priors")
	}
	result.Draws, result.Summary = draws, summary
	return combined, nil
}

// sharedModel prefers the model of a shard that saw the columns' names.
func sharedModel(filled []*shard) (*ShardModel, error) {
	if len(filled) == 0 {
		return nil, notice.New(EmptyShards, "every shard is empty")
	}
	chosen, events, nonEvents := filled[0], 0.0, 0.0
	for _, s := range filled {
		events, nonEvents = events+s.Events, nonEvents+s.NonEvents
		if s.Model.Named && !chosen.Model.Named {
			chosen = s
		}
		if a, b := s.Model.Parameters.Names, chosen.Model.Parameters.Names; s.Model.Named && !slices.EqualFunc(a, b, strings.EqualFold) {
			return nil, notice.New(DifferentHeaders, "shards %d and %d have different headers (%s; %s); put the columns in one order",
				s.index, chosen.index, words.List(a[1:]), words.List(b[1:]))
		}
	}
	if events == 0 || nonEvents == 0 {
		return nil, notice.New(ShardsLackOutcome, "the shards hold %s and %s; a fit needs both, so check that the outcome is the first column", words.Count(events, "event"), words.Count(nonEvents, "non-event"))
	}
	return chosen.Model, nil
}

func describeShard(s *shard, values diagnose.Draws) fitted.Shard {
	described := fitted.Shard{Rows: s.Rows, Events: s.Events, NonEvents: s.NonEvents}
	for j := range values[0][0] {
		mean, sd := stat.MeanStdDev(values.Parameter(j)[0], nil)
		described.Means, described.SDs = append(described.Means, mean), append(described.SDs, sd)
	}
	return described
}
