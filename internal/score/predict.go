package score

// This file holds the round that writes one line for each row.

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/round"
)

// Predict is the round that writes probabilities as CSV.
type Predict struct {
	Fit *Fit `json:"fit"`
	Rules
	Keep []string `json:"keep,omitempty"`
	// WithOutcome says that the outcome is read, to choose each row's component.
	WithOutcome bool `json:"with_outcome,omitempty"`
	// Memberships is the number of columns that give a component's probability: 0, or one for each.
	Memberships int `json:"memberships,omitempty"`
	// Exact writes every digit, and text as it is.
	Exact bool `json:"exact,omitempty"`
}

func (p *Predicted) add(next Predicted) error {
	p.Add(next)
	return nil
}

// NewPredict checks that a table has the columns that are needed, and those to keep.
// Only a mixture has memberships.
func NewPredict(fit *Fit, t table.Source, keep []string, rules Rules, withMemberships bool) (Predict, error) {
	p := Predict{Fit: fit, Rules: rules}
	if withMemberships {
		p.Memberships = len(fit.Mixture.Components)
	}
	if err := fit.Model.Spec.ForPredicting(rules.Unseen).Lacks(t.Columns()); err != nil {
		return p, fmt.Errorf("%s lacks a predictor of %s: %w", t.Name(), fit.Name, err)
	}
	p.WithOutcome = fit.Mixture != nil && fit.Model.Spec.ForOutcome().Lacks(t.Columns()) == nil
	for _, name := range keep {
		i, err := table.Find(t.Columns(), name)
		if err != nil {
			return p, fmt.Errorf("cannot keep a column: in %s %w", t.Name(), err)
		}
		if slices.Contains(p.ownColumns(), t.Columns()[i]) {
			return p, notice.New(OwnColumn, "the output has a column %s of its own; rename the one in %s", words.Quote(t.Columns()[i]), t.Name()).In(t.Columns()[i])
		}
		if !slices.Contains(p.Keep, t.Columns()[i]) {
			p.Keep = append(p.Keep, t.Columns()[i])
		}
	}
	return p, nil
}

// Info names the round. The kept columns come last.
func (p Predict) Info() round.Info {
	info := round.Info{Name: "predict", Columns: p.Fit.Scorer(p.Rules, p.WithOutcome).Columns(), Header: p.header(), Once: true}
	for _, name := range p.Keep {
		info.Columns = append(info.Columns, table.Request{Name: name, Verbatim: true})
	}
	return info
}

// Map writes the split's lines.
func (p Predict) Map(split *round.Split, emit func(int, Predicted)) error {
	type part struct {
		text   []byte
		counts Predicted
	}
	var total Predicted
	scorer := p.Fit.Scorer(p.Rules, p.WithOutcome)
	err := round.Skim(split, func(block *table.Block) (part, error) {
		found, err := scorer.Score(block)
		if err != nil {
			return part{}, err
		}
		return part{p.lines(block.Columns[len(scorer.columns):], found), found.Predicted}, nil
	}, func(next part) error {
		if _, err := split.Text.Write(next.text); err != nil {
			return err
		}
		return total.add(next.counts)
	})
	emit(split.Index, total)
	return err
}

// Reduce adds up the counts.
func (Predict) Reduce(records iter.Seq2[record.Record[Predicted], error]) (total Predicted, err error) {
	err = round.Each(records, total.add)
	return total, err
}

// Warnings describes the rows that need the user's attention.
func (p Predict) Warnings(counts Predicted) (warnings []*notice.Notice) {
	warn := func(code notice.Code, rows int64, format string) {
		if rows > 0 {
			warnings = append(warnings, notice.New(code, format, counts.share(rows)).With(fmt.Sprint(rows)))
		}
	}
	missing := counts.Empty
	switch p.Unseen {
	case design.UnseenEmpty:
		missing -= counts.Unseen
		warn(UnseenRows, counts.Unseen, "p is empty in %s, for a level that the fit never saw")
	case design.UnseenAverage:
		warn(UnseenRows, counts.Unseen, "the average of the fitted levels stands in for one that the fit never saw in %s")
	default:
		warn(UnseenRows, counts.Unseen, "the baseline stands in for a level that the fit never saw in %s")
	}
	if p.Fit.Model.Spec.KeepsMissing {
		warn(MissingRows, missing, "p is empty in %s, for a missing cell in a column that had none in the fitted rows")
	} else {
		warn(MissingRows, missing, "p is empty in %s, for a missing predictor")
	}
	for _, kind := range []struct {
		code notice.Code
		Flagged
		format string
	}{
		{FilledRows, counts.Filled, "a missing cell was filled in for %s (%s)"},
		{NewLevelRows, counts.New, "a level is new or missing in %s (%s), so p is the average over such levels there"},
		{OutsideRows, counts.Outside, "a value lies beyond the fitted range in %s (%s), so p is an extrapolation there"},
	} {
		columns := slices.SortedFunc(maps.Keys(kind.Columns), func(a, b string) int { return cmp.Or(cmp.Compare(kind.Columns[b], kind.Columns[a]), cmp.Compare(a, b)) })
		var listed []string
		for _, column := range columns {
			listed = append(listed, words.Number(kind.Columns[column])+" in "+column)
		}
		if kind.Rows > 0 {
			warnings = append(warnings, notice.New(kind.code, kind.format, counts.share(kind.Rows), words.List(listed)).With(append([]string{fmt.Sprint(kind.Rows)}, columns...)...))
		}
	}
	return warnings
}

func (p Predicted) share(rows int64) string {
	return words.Number(rows) + " of " + words.Count(p.Rows, "row")
}

// Notes says which flags the fit cannot give.
func (p Predict) Notes() []*notice.Notice {
	if p.Fit.Data.Ranges != nil {
		return nil
	}
	return []*notice.Notice{notice.New(NotSaved, "%s was saved without its columns' ranges, so no value is flagged as beyond them; for that, fit it again", p.Fit.Name)}
}
