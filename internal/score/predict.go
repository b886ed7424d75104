package score

// This file holds the round that writes one line for each row.

import (
	"fmt"
	"iter"
	"slices"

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
}

func (p *Predicted) add(next Predicted) error {
	*p = Predicted{p.Rows + next.Rows, p.Empty + next.Empty, p.Unseen + next.Unseen}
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
			return p, fmt.Errorf("--keep: in %s %w", t.Name(), err)
		}
		if slices.Contains(p.ownColumns(), t.Columns()[i]) {
			return p, fmt.Errorf("--keep: the output has a column %s of its own; rename the one in %s", words.Quote(t.Columns()[i]), t.Name())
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
	err := round.Fold(split, func(block *table.Block) (part, error) {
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
func (p Predict) Warnings(counts Predicted) (warnings []string) {
	among := func(rows int64) string { return words.Number(rows) + " of " + words.Count(counts.Rows, "row") }
	missing := counts.Empty
	switch {
	case counts.Unseen == 0:
	case p.Unseen == design.UnseenEmpty:
		missing -= counts.Unseen
		warnings = append(warnings, "p is empty in "+among(counts.Unseen)+", for a level that the fit never saw")
	case p.Unseen == design.UnseenAverage:
		warnings = append(warnings, "the average of the fitted levels stands in for one that the fit never saw in "+among(counts.Unseen))
	default:
		warnings = append(warnings, "the baseline stands in for a level that the fit never saw in "+among(counts.Unseen))
	}
	switch {
	case missing == 0:
	case p.Fit.Model.Spec.KeepsMissing:
		warnings = append(warnings, "p is empty in "+among(missing)+", for a missing cell in a column that had none in the fitted rows")
	default:
		warnings = append(warnings, "p is empty in "+among(missing)+", for a missing predictor")
	}
	return warnings
}
