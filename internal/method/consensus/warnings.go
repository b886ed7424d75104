package consensus

// This file lists the signs that an uncorrected fit is far from the full-data posterior.

import (
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
)

const (
	// eventsPerParameter is the usual rule for a regression's likelihood to be near normal.
	eventsPerParameter = 10
	significance       = 0.001
	// A single chain, of a method that is approximate anyway, is held to looser limits.
	poorRhat = 1.05
	poorESS  = 100
)

func significant(chiSquared, freedom float64) bool {
	return freedom > 0 && chiSquared > (distuv.ChiSquared{K: freedom}).Quantile(1-significance)
}

func warnings(filled []*shard, combined *pool, summary []diagnose.Summary, keep float64) (list []*notice.Notice) {
	rarer := func(s *shard) float64 { return min(s.Events, s.NonEvents) }
	fewest := rarer(filled[0])
	for _, s := range filled {
		fewest = min(fewest, rarer(s))
	}
	if d := len(summary); len(filled) > 1 && fewest < eventsPerParameter*float64(d) {
		list = append(list, notice.New(ThinShards, "A shard holds only %s of the rarer outcome for %s, under %d for each, so its posterior is far from normal. Use fewer shards.",
			words.Number(fewest), words.Count(d, "parameter"), eventsPerParameter))
	}
	if low, high, differ := eventRates(filled); differ && !filled[0].Dealt {
		list = append(list, notice.New(SortedSplits, "The splits' event rates disagree, from %.3g%% to %.3g%%, so the file is probably sorted.", 100*low, 100*high))
	}
	if chiSquared, freedom := combined.disagreement(); significant(chiSquared, freedom) {
		list = append(list, notice.New(ShardsDisagree, "The shards disagree more than chance allows (chi-squared %.0f on %.0f degrees of freedom). Use fewer shards.", chiSquared, freedom))
	}
	if slices.ContainsFunc(combined.sources, func(s *source) bool { return s.singular }) {
		list = append(list, notice.New(FewDistinctDraws, "A shard has too few distinct draws to estimate its covariance, so it was weighted by its variances alone."))
	}
	if mixing := diagnose.Worst(summary); mixing.Rhat > poorRhat || mixing.ESSBulk < poorESS {
		list = append(list, notice.New(ShortChains, "The draws have mixed poorly (R-hat %.2f, bulk ESS %.0f).", mixing.Rhat, mixing.ESSBulk))
	}
	if shared := filled[0].Shared; keep > shared.Keep {
		list = append(list, notice.New(WarmUpKept, "Keeping %v includes draws from the warm-up, since the mappers kept %v.", keep, shared.Keep))
	}
	return list
}

// DroppedWarning counts rows that a mapper could not use.
func DroppedWarning(rows int64) *notice.Notice {
	return notice.New(DroppedRows, "Dropped %s with a missing cell or no weight.", words.Count(rows, "row"))
}

// eventRates applies Pearson's test of equal rates.
func eventRates(shards []*shard) (low, high float64, differ bool) {
	var events, trials, chiSquared float64
	for _, s := range shards {
		events, trials = events+s.Events, trials+s.Events+s.NonEvents
	}
	overall := events / trials
	low = 1
	for _, s := range shards {
		n := s.Events + s.NonEvents
		rate := s.Events / n
		low, high = min(low, rate), max(high, rate)
		chiSquared += n * (rate - overall) * (rate - overall) / (overall * (1 - overall))
	}
	return low, high, significant(chiSquared, float64(len(shards)-1))
}
