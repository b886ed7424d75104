package score

// This file draws the rows over which effects are averaged.

import (
	"fmt"
	"iter"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/round"
)

// FindEffects samples the table in one round, and describes the named predictors, or all of them.
func FindEffects(engine round.Engine, fit *Fit, choice Choice, only []string, detail Detail) (*Effects, error) {
	t := engine.Table()
	predictors, err := choosePredictors(fit, only)
	if err != nil {
		return nil, err
	}
	subject, err := newSubject(fit, engine, choice)
	if err != nil {
		return nil, err
	}
	sample, weighting, err := subject.sample(engine, choice)
	if err != nil {
		return nil, err
	}
	if sample == nil {
		return nil, subject.withCondition(notice.New(NoRows, "no row of %s can be used, as each lacks a cell or was not chosen", t.Name()))
	}
	e, err := fit.EffectsOn(engine.Env(), sample, subject.Judged, weighting, predictors, detail)
	if err == nil {
		e.Note(weighting.notes(TakenWhole)...)
	}
	return e, err
}

var effectSampling = survey.Sampling{RowsPerOutcome: survey.RowsPerOutcome, Seed: 1}

// sample takes the trouble to recognise the fitted table only where the weights depend on that.
func (s Subject) sample(engine round.Engine, choice Choice) (*design.Sample, Weighting, error) {
	if weighting := s.Fit.weighting(choice, false); weighting == s.Fit.weighting(choice, true) {
		sample, err := survey.Draw(engine, s.Judged, effectSampling)
		return sample, weighting, err
	}
	found, err := survey.Sample(engine, effectSampling,
		func(asked survey.Sampling) round.Round[Sampled, Sampled] { return Sampling{s, asked} }, func(found Sampled) survey.Strata { return found.Sample })
	same := s.Fit.recognises(found.Account)
	if err == nil && choice.OwnTable && !same {
		err = fmt.Errorf("%s %w", engine.Table().Label(), errChanged)
	}
	return found.Sample.Joined(), s.Fit.weighting(choice, same), err
}

// Sampling is the round that draws a sample, as survey.Drawing does, and also takes the account by which the fitted table is known.
type Sampling struct {
	Subject
	Asked survey.Sampling `json:"asked"`
}

// Sampled describes some rows.
type Sampled struct {
	Account Account       `json:"account"`
	Sample  survey.Strata `json:"sample"`
}

// Info names the round.
func (e Sampling) Info() round.Info { return e.info("sample") }

// Map takes account of each block on its way to the drawing.
func (e Sampling) Map(split *round.Split, emit func(int, Sampled)) error {
	type accounted struct {
		block   *table.Block
		account Account
	}
	total, inner, read := Sampled{}, *split, e.Info().Columns
	blocks := parallel.Map(split.Workers, split.Blocks, func(block *table.Block) (accounted, error) {
		rows, err := e.encode(block, read)
		own := *block
		own.Columns = own.Columns[:len(e.Judged.Columns)] // they are the first of the union
		return accounted{&own, rows.account}, err
	})
	inner.Blocks = func(yield func(*table.Block, error) bool) {
		for next, err := range blocks {
			if total.Account.add(next.account); !yield(next.block, err) {
				return
			}
		}
	}
	err := survey.Drawing{Spec: e.Judged, Sampling: e.Asked}.Map(&inner, func(_ int, sample survey.Strata) { total.Sample = sample })
	if err == nil {
		emit(split.Index, total)
	}
	return err
}

// Reduce merges the accounts and the samples.
func (e Sampling) Reduce(records iter.Seq2[record.Record[Sampled], error]) (total Sampled, err error) {
	total.Sample, err = survey.Drawing{Spec: e.Judged, Sampling: e.Asked}.Reduce(func(yield func(record.Record[survey.Strata], error) bool) {
		for next, err := range records {
			if total.Account.add(next.Value.Account); !yield(record.Record[survey.Strata]{Key: next.Key, Value: next.Value.Sample}, err) {
				return
			}
		}
	})
	return total, err
}

func choosePredictors(fit *Fit, only []string) ([]design.Predictor, error) {
	all := fit.Model.Spec.Predictors()
	if len(all) == 0 {
		return nil, notice.New(NoPredictor, "%s has no predictor", fit.Name)
	}
	var names []string
	for _, p := range all {
		names = append(names, p.Name)
	}
	var wanted []int
	for _, name := range only {
		i, err := table.Find(names, name)
		if err != nil && fit.Model.Spec.OnlyGroups(name) {
			return nil, notice.New(NoPredictor, "%s only names groups; the fit's levels.csv has the effect of each", words.Quote(name)).In(name)
		}
		if err != nil {
			return nil, notice.New(NoPredictor, "%s is not a predictor of %s; they are %s", words.Quote(name), fit.Name, words.QuoteAll(names)).In(name)
		}
		if !slices.Contains(wanted, i) {
			wanted = append(wanted, i)
		}
	}
	if only == nil {
		return all, nil
	}
	return table.Pick(all, wanted), nil
}
