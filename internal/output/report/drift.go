package report

// This file presents the result of drift, for a terminal and as a page.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/score"
)

func fittedShare(share float64, estimated bool) string {
	if estimated {
		return "about " + percent(share)
	}
	return percent(share)
}

func driftFacts(d *score.Drift) []Fact {
	rows := fmt.Sprintf("%s of %s, against those that %s was fitted to", words.Number(d.Rows), d.Table, d.Fit)
	if d.Scored < d.Rows {
		rows += fmt.Sprintf("; %s cannot be scored, for a missing cell", words.Number(d.Rows-d.Scored))
	}
	facts := []Fact{{"Rows", rows}, {"Mean p", fmt.Sprintf("%s, against %s in the fitted rows", percent(float64(d.MeanP)), fittedShare(d.FittedMeanP, d.Sample > 0))}}
	if d.Sample > 0 {
		facts = append(facts, Fact{"Sample", fmt.Sprintf("the fitted mean, and the bins of p and of numbers, are estimated from %s of those rows", words.Number(d.Sample))})
	}
	var unseen []string
	for _, s := range d.Predictors {
		if s.UnseenLevels != nil {
			unseen = append(unseen, fmt.Sprintf("%s has %s", s.Name, words.QuoteAll(s.UnseenLevels)))
		}
	}
	if unseen != nil {
		facts = append(facts, Fact{"Unseen", strings.Join(unseen, "; ")})
	}
	return facts
}

func shiftRows(d *score.Drift) [][]string {
	rows := [][]string{{"predictor", "PSI", "past limit", "missing", "was", "unseen", "out of range"}}
	for _, s := range d.Predictors {
		rows = append(rows, []string{s.Name, figure("%.3f", s.PSI), strings.Join(s.Past, ", "), percent(s.Missing), fittedShare(s.FittedMissing, s.MissingEstimated), percent(s.Unseen), percent(s.OutOfRange)})
	}
	return slices.Insert(rows, 1, []string{d.Prediction.Name, figure("%.3f", d.Prediction.PSI), strings.Join(d.Prediction.Past, ", "), "-", "-", "-", "-"})
}

// DriftText lists the prediction and then the predictors, worst first, and ends with the verdict.
func DriftText(d *score.Drift) string {
	return factLines(driftFacts(d)) + "\n" + Table(shiftRows(d)) + remarkLines(d.Remarks) + "\n" + wrap("", d.Verdict)
}

// DriftPage also shows each column's bins.
func DriftPage(d *score.Drift, command string) store.File {
	bins := section{Title: "Bins", Text: "Each bin's share of the cells. The stroke starts at the fitted rows' share, and its dot is at the new one."}
	for i, s := range append([]score.Shift{d.Prediction}, d.Predictors...) {
		if len(s.Bins) == 0 {
			continue
		}
		highest := 0.0
		for _, b := range s.Bins {
			highest = max(highest, 100*b.Fitted, 100*b.New)
		}
		scale := linearAxis("", 0, highest, "%")
		t := pageTable{Header: []string{s.Name, "fitted", "new"}, Axis: &scale}
		if s.BinsEstimated {
			t.Header[1] = "fitted (estimate)"
		}
		for _, b := range s.Bins {
			t.Rows = append(t.Rows, pageRow{[]string{b.Label, percent(b.Fitted), percent(b.New)}, scale.bar(100*b.Fitted, 100*b.New, 100*b.New)})
		}
		if i > 0 && len(s.Past) == 0 {
			t.Folded = fmt.Sprintf("%s: PSI %.3f", s.Name, s.PSI)
		}
		bins.Tables = append(bins.Tables, t)
	}
	return page{Title: "Drift from " + d.Fit, Lead: []string{d.Verdict}, Alarmed: d.Drifted, Remarks: d.Remarks, Sections: []section{
		{
			Title: "Stability", Tables: []pageTable{plainTable(shiftRows(d))},
			Text: "The population stability index (PSI) is 0 if the shares of a column's bins are as they were. By a rule of thumb, under 0.1 is stable, and over 0.25 is a large shift. The predictors are listed worst first.",
		},
		bins, {Title: "Data", Facts: append(driftFacts(d), originFacts(d.Fingerprint, command)...)},
	}}.file()
}
