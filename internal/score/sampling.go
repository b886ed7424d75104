package score

// This file draws the rows over which effects are averaged.

import (
	"fmt"
	"slices"

	"github.com/gevreg/gevreg/internal/design"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/survey"
	"github.com/gevreg/gevreg/internal/table"
	"github.com/gevreg/gevreg/internal/words"
)

// FindEffects samples the table in one round, and describes the named predictors, or all of them.
func FindEffects(engine round.Engine, fit *Fit, choice Choice, only []string, detail Detail) (*Effects, error) {
	t := engine.Table()
	predictors, err := choosePredictors(fit, only)
	if err != nil {
		return nil, err
	}
	subject, err := newSubject(fit, t, choice)
	if err != nil {
		return nil, err
	}
	sample, err := survey.Draw(engine, subject.Judged, survey.Sampling{RowsPerOutcome: survey.RowsPerOutcome, Seed: 1})
	if err != nil {
		return nil, err
	}
	if sample == nil {
		return nil, fmt.Errorf("no row of %s can be used, as each lacks a cell or was not chosen%s", t.Name(), subject.whereHint())
	}
	return fit.EffectsOn(sample, subject.Judged, predictors, detail)
}

func choosePredictors(fit *Fit, only []string) ([]design.Predictor, error) {
	all := fit.Model.Spec.Predictors()
	if len(all) == 0 {
		return nil, fmt.Errorf("%s has no predictor", fit.Name)
	}
	var names []string
	for _, p := range all {
		names = append(names, p.Name)
	}
	var wanted []int
	for _, name := range only {
		i, err := table.Find(names, name)
		if err != nil {
			return nil, fmt.Errorf("--curve: %s is not a predictor of %s; they are %s", words.Quote(name), fit.Name, words.QuoteAll(names))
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
