package score

// This file holds the round that writes one line for each row.

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/gevreg/gevreg/internal/design"
	"github.com/gevreg/gevreg/internal/fitfile"
	"github.com/gevreg/gevreg/internal/record"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/table"
	"github.com/gevreg/gevreg/internal/words"
)

// Rules are what the user chose about awkward rows.
type Rules struct {
	// Floor keeps every probability between itself and 1 − Floor.
	Floor  float64 `json:"floor,omitempty"`
	Unseen string  `json:"unseen"`
}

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

// Predicted counts the rows.
type Predicted struct {
	Rows int64 `json:"rows"`
	// Empty rows got no probability. Unseen rows had a level that the fit never saw.
	Empty  int64 `json:"empty"`
	Unseen int64 `json:"unseen"`
	// Zeros and Ones had a probability of exactly that, before any floor.
	Zeros int64 `json:"zeros"`
	Ones  int64 `json:"ones"`
}

func (p *Predicted) add(next Predicted) error {
	*p = Predicted{p.Rows + next.Rows, p.Empty + next.Empty, p.Unseen + next.Unseen, p.Zeros + next.Zeros, p.Ones + next.Ones}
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
	p.WithOutcome = fit.forecaster().hasComponents() && fit.Model.Spec.ForOutcome().Lacks(t.Columns()) == nil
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

func (p Predict) ownColumns() []string {
	names := []string{"p", "p_lower", "p_upper"}
	if p.Fit.forecaster().hasComponents() {
		names = append(names, "component")
	}
	for k := range p.Memberships {
		names = append(names, fmt.Sprint("p_component_", k+1))
	}
	return names
}

func (p Predict) specs() (predictors, outcome *design.Spec) {
	if p.WithOutcome {
		outcome = p.Fit.Model.Spec.ForOutcome()
	}
	return p.Fit.Model.Spec.ForPredicting(p.Unseen), outcome
}

// Info names the round. The kept columns come last.
func (p Predict) Info() round.Info {
	info := round.Info{Name: "predict", Columns: design.Union(p.specs()), Once: true}
	for _, name := range p.Keep {
		info.Columns, info.Header = append(info.Columns, table.Request{Name: name, Verbatim: true}), info.Header+csvCell(name)+","
	}
	info.Header += strings.Join(p.ownColumns(), ",") + "\n"
	return info
}

// Map writes the split's lines.
func (p Predict) Map(split *round.Split, emit func(int, Predicted)) error {
	type part struct {
		text   []byte
		counts Predicted
	}
	var total Predicted
	predictors, outcome := p.specs()
	read, model := design.Union(predictors, outcome), p.Fit.forecaster()
	err := round.Fold(split, func(block *table.Block) (part, error) {
		rows, err := predictors.EncodeFrom(block, read)
		if err == nil && outcome != nil {
			err = addOutcome(rows, outcome, block, read)
		}
		if err != nil {
			return part{}, err
		}
		f := model.forecast(rows.Rows, true)
		counts := Predicted{Rows: int64(block.Rows), Empty: int64(rows.Dropped), Unseen: int64(rows.Unseen)}
		for i := range f.event {
			counts.Zeros, counts.Ones = counts.Zeros+oneIf(f.event[i] == 0), counts.Ones+oneIf(f.nonEvent[i] < printsAsOne)
		}
		return part{p.lines(block.Rows, block.Columns[len(read):], rows.Used, f, model.hasComponents()), counts}, nil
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

func oneIf(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

// addOutcome fills in the counts of the rows that have an outcome.
func addOutcome(rows design.Encoded, outcome *design.Spec, block *table.Block, read []table.Request) error {
	known, err := outcome.EncodeFrom(block, read)
	for k, row := range known.Used {
		if i, found := slices.BinarySearch(rows.Used, row); found {
			rows.Events[i], rows.NonEvents[i] = known.Events[k], known.NonEvents[k]
		}
	}
	return err
}

func (p Predict) lines(rows int, kept []table.Column, used []int, f forecast, withComponents bool) []byte {
	text, i := make([]byte, 0, rows*(40+12*len(kept))), 0
	for row := range rows {
		for _, column := range kept {
			if !column.IsMissing(row) {
				text = append(text, csvCell(column.Texts[column.Codes[row]].Text)...)
			}
			text = append(text, ',')
		}
		scored := i < len(used) && used[i] == row
		for _, values := range [...][]float64{f.event, f.lower, f.upper} {
			if scored {
				text = appendProbability(text, floored(values[i], p.Floor))
			}
			text = append(text, ',')
		}
		if !withComponents {
			text = text[:len(text)-1]
		} else if scored {
			text = strconv.AppendInt(text, int64(f.components[i]), 10)
		}
		for k := range p.Memberships {
			if text = append(text, ','); scored {
				text = appendProbability(text, f.membership.At(k)[i])
			}
		}
		text, i = append(text, '\n'), i+int(oneIf(scored))
	}
	return text
}

// printsAsOne is the gap below 1 that 15 digits cannot show.
const printsAsOne = 5e-16

// appendProbability writes six digits, or more where six would round to 1.
func appendProbability(text []byte, p float64) []byte {
	if p > 0.9999 {
		return strconv.AppendFloat(text, p, 'g', 15, 64)
	}
	return strconv.AppendFloat(text, p, 'g', 6, 64)
}

// csvCell quotes a user's text where CSV needs it, and keeps a spreadsheet from running it.
func csvCell(text string) string {
	if text = fitfile.Cell(text); strings.ContainsAny(text, ",\";\t\r\n") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// Warnings describes the rows that need the user's attention.
func (p Predicted) Warnings(rules Rules) (warnings []string) {
	missing := p.Empty
	switch of := " of " + words.Count(p.Rows, "row"); {
	case p.Unseen > 0 && rules.Unseen == design.UnseenEmpty:
		missing -= p.Unseen
		warnings = append(warnings, "p is empty in "+words.Number(p.Unseen)+of+", for a level that the fit never saw")
	case p.Unseen > 0:
		warnings = append(warnings, "the baseline stands in for a level that the fit never saw in "+words.Number(p.Unseen)+of)
	}
	if missing > 0 {
		warnings = append(warnings, fmt.Sprintf("p is empty in %s of %s, for a missing predictor", words.Number(missing), words.Count(p.Rows, "row")))
	}
	for exact, rows := range []int64{p.Zeros, p.Ones} {
		if rows > 0 && rules.Floor == 0 {
			warnings = append(warnings, fmt.Sprintf("p is exactly %d in %s, which the model takes to be certain; --floor 1e-6 keeps p that far from 0 and 1", exact, words.Count(rows, "row")))
		}
	}
	return warnings
}
