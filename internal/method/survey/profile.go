package survey

// This file holds the first round of every method.

import (
	"iter"
	"slices"
	"sync/atomic"

	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/stray"
	"github.com/gevreg/gevreg/internal/round"
)

// Profile is the round that gathers the evidence for a draft spec, and a subsample.
type Profile struct {
	Draft    *design.Spec `json:"draft"`
	Sampling Sampling     `json:"sampling"`
}

// Profiled describes some rows.
type Profiled struct {
	Profile *design.Profile `json:"profile"`
	Strata  Strata          `json:"strata"`
	Prints  Prints          `json:"prints"`
}

// Info names the round.
func (p Profile) Info() round.Info {
	return round.Info{Name: "profile", Columns: p.Draft.Columns, Numbered: p.Draft.Holdout != nil}
}

// Map emits the split's profile.
func (p Profile) Map(split *round.Split, emit func(int, Profiled)) error {
	type part struct {
		profile *design.Profile
		offers  map[string]offer
		prints  Prints
	}
	total := Profiled{p.Draft.NewProfile(), Strata{}, Prints{}}
	var known atomic.Pointer[[]stray.Extremes] // a copy of the total's. How old it is changes nothing but the time.
	known.Store(new([]stray.Extremes))
	err := round.Skim(split, func(block *table.Block) (part, error) {
		profile, strata, err := p.Draft.Profile(block, *known.Load()...)
		return part{profile, p.Sampling.draw(split, block, strata), printsOf(p.Draft.Hashes(block), strata)}, err
	}, func(next part) error {
		total.Strata.offer(next.offers, p.Sampling)
		total.Prints.merge(next.prints)
		extremes := slices.Clone(total.Profile.Extremes)
		for i := range extremes {
			extremes[i] = slices.Clone(extremes[i])
		}
		known.Store(&extremes)
		return p.Draft.Merge(total.Profile, next.profile)
	})
	if err != nil {
		return err
	}
	total.Strata.thin(split, p.Sampling)
	emit(split.Index, total)
	return nil
}

// Reduce merges the profiles.
func (p Profile) Reduce(records iter.Seq2[record.Record[Profiled], error]) (Profiled, error) {
	total := Profiled{p.Draft.NewProfile(), Strata{}, Prints{}}
	err := round.Each(records, func(next Profiled) error {
		total.Strata.merge(next.Strata, p.Sampling)
		total.Prints.merge(next.Prints)
		return p.Draft.Merge(total.Profile, next.Profile)
	})
	total.Strata.trim()
	return total, err
}

func (p Profile) run(data round.Data) (Profiled, error) {
	return Sample(data, p.Sampling, func(s Sampling) round.Round[Profiled, Profiled] { return Profile{p.Draft, s} }, func(found Profiled) Strata { return found.Strata })
}
