package report

// This file makes the pages of evaluate, validate and compare, and the like sections of a fit's page.

import (
	"fmt"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/score"
)

const aboutFigures = "The AUC is the chance that an event is ranked above a non-event, and Gini is 2·AUC − 1. KS is the widest gap between the two outcomes' distributions of p. " +
	"A calibration slope under 1 means that the probabilities are too far apart, and an intercept over 0 that they are too low. The intervals are for the sampling of these rows."

// resultSections show some rows' figures. The facts come first.
func resultSections(title string, facts []Fact, f score.Figures, g score.Grouping) []section {
	results := section{
		Title: title, Facts: append(facts, Fact{"Events", eventsText(f)}), After: aboutFigures,
		Tables: []pageTable{plainTable(statisticRows(f.Statistics)), plainTable(scoreRows(f)), plainTable(topRows(f.Top)), plainTable(binRows(f.Calibration))},
	}
	results.Tables[3].Folded = "Expected and observed events in each bin"
	if f.ROC != nil {
		c := rocChart()
		c.line("main", "model", inPercent(f.ROC.NonEvents), inPercent(f.ROC.Events))
		results.Charts = []chart{c}
	}
	if len(f.Calibration) > 1 {
		results.Charts = append(results.Charts, calibrationChart(f.Calibration))
	}
	sections := []section{results}
	if d := f.Decision; d != nil {
		sections = append(sections, section{Title: "Decision", Text: decisionText(d), Tables: []pageTable{plainTable(decisionRows(d))}})
	}
	if g.By != "" {
		t := plainTable(groupRows(g))
		if len(g.Groups) > mostUnfoldedRows {
			t.Folded = words.Count(len(g.Groups), "value")
		}
		sections = append(sections, section{Title: "By " + g.By, Tables: []pageTable{t}})
	}
	return sections
}

func inPercent(shares []float64) []float64 {
	return curveOf(shares, func(share float64) float64 { return 100 * share })
}

func rocChart() chart {
	c := chart{Title: "ROC curve", X: linearAxis("share of non-events, from the highest p", 0, 100, "%"), Y: linearAxis("share of events", 0, 100, "%")}
	c.line("guide", "chance", []float64{0, 100}, []float64{0, 100})
	return c
}

var rowKinds = map[string]string{score.HeldOut: "held-out row", score.NewRows: "row", score.FittedRows: "fitted row", score.CrossValidated: "cross-validated row"}

func rowsScored(b score.Basis) string { return words.Count(b.Scored, rowKinds[b.Kind]) }

func validationSections(v *score.Validation) []section {
	return slices.Insert(resultSections("Cross-validation", validationFacts(v), v.Figures, v.Grouping), 1, section{
		Title: "Folds", Tables: []pageTable{plainTable(foldRows(v))},
		Text: "Each fold is a fit of its own, with knots, levels and priors learnt from its rows alone. O/E is observed over expected events.",
	})
}

// tests puts the results on rows that were not fitted at the head of a fit's page.
func (p page) tests(overview *score.Overview) page {
	var lead []string
	var sections []section
	failed := len(p.Failures) > 0
	if overview != nil && overview.HeldOut != nil {
		e := overview.HeldOut
		lead, sections = append(lead, headline(rowsScored(e.Rows), e.Figures)), resultSections("Held-out rows", basisFacts(e.Rows), e.Figures, e.Grouping)
		p.Remarks = notice.Join(p.Remarks, e.Remarks)
	}
	if overview != nil && overview.CrossValidated != nil {
		v := overview.CrossValidated
		lead, sections = append(lead, headline(rowsScored(v.Rows), v.Figures)), append(sections, validationSections(v)...)
		p.Remarks = notice.Join(p.Remarks, v.Remarks)
	}
	if p.Lead, p.Sections = append(lead, p.Lead...), append(sections, p.Sections...); failed { // which matters more
		slices.Reverse(p.Lead)
	}
	if lead == nil {
		p.Notes = append(slices.Clone(p.Notes), "This page has no test on rows that were left out of the fit. A holdout gives one, as does gevreg validate for a regression.")
	}
	return p
}

// EvaluationPage is the page of evaluate.
func EvaluationPage(e *score.Evaluation, formula, command string) store.File {
	return page{Title: formula, Lead: []string{headline(rowsScored(e.Rows), e.Figures)}, Remarks: e.Remarks, Sections: append(
		resultSections("Results", basisFacts(e.Rows), e.Figures, e.Grouping),
		section{Title: "Origin", Facts: append([]Fact{{"Fit", e.Fit}}, originFacts(e.Rows.Fingerprint, command)...)},
	)}.file()
}

// ValidationPage is the page of validate.
func ValidationPage(v *score.Validation, command string) store.File {
	return page{Title: v.Formula, Lead: []string{headline(rowsScored(v.Rows), v.Figures)}, Remarks: v.Remarks, Sections: append(
		validationSections(v), section{Title: "Origin", Facts: originFacts(v.Rows.Fingerprint, command)},
	)}.file()
}

// FitFact says in a line what a fit is.
func FitFact(name string, f *fitted.Fit) Fact {
	text := fmt.Sprintf("%s; %s link; fitted to %s", f.Model.Spec.Formula, f.Model.Family.Link, words.Count(f.Data.Used, "row"))
	if f.Data.Paths != nil {
		text += " of " + words.List(f.Data.Paths)
	}
	if f.Data.Sum != 0 {
		text += ", with fingerprint " + f.Data.Sum.String()
	}
	return Fact{name, text}
}

// ComparisonPage is the page of compare. The facts say what each fit is.
func ComparisonPage(c *score.Comparison, fits []Fact, command string) store.File {
	ranking := section{Title: "Ranking", Facts: comparisonFacts(c), Tables: []pageTable{plainTable(standingRows(c))}}
	sections := []section{ranking}
	if rows := rivalRows(c); rows != nil {
		s, roc := section{Title: "Side by side", Tables: []pageTable{plainTable(rows)}, After: aboutFigures + " O/E is observed over expected events."}, rocChart()
		for k, fit := range c.Fits {
			f := fit.Figures
			if f.ROC != nil {
				roc.line(fmt.Sprint("colour", k%4), fit.Fit, inPercent(f.ROC.NonEvents), inPercent(f.ROC.Events))
			}
			if len(f.Calibration) > 1 {
				s.Charts = append(s.Charts, calibrationChart(f.Calibration))
				s.Charts[len(s.Charts)-1].Title += " of " + fit.Fit
			}
			s.Tables = append(s.Tables, plainTable(statisticRows(f.Statistics)))
			s.Tables[k+1].Folded = fit.Fit + ", with intervals"
		}
		s.Charts = slices.Insert(s.Charts, 0, roc)
		sections = append(sections, s)
	}
	return page{Title: "Comparison of " + words.Count(len(c.Fits), "fit"), Lead: []string{c.Verdict}, Remarks: c.Remarks, Sections: append(
		sections, section{Title: "Origin", Facts: append(fits, originFacts(c.Rows.Fingerprint, command)...)},
	)}.file()
}
