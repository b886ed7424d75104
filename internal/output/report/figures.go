package report

// This file lays out the figures of scored rows, as tables that serve both a terminal and a page.

import (
	"fmt"
	"math"
	"strconv"

	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/score"
)

func eventsText(f score.Figures) string {
	return fmt.Sprintf("%s observed in %s (%s), and %.1f expected", words.Number(f.Observed), sizeText(f.Observations), percent(f.Observed/f.Observations), f.Model.Expected)
}

func scoreRows(f score.Figures) [][]string {
	m, base := f.Model, f.BaseRate
	return [][]string{
		{"score", "model", "base rate", "better is"},
		{"log loss", figure("%#.4g", m.LogLoss), figure("%#.4g", base.LogLoss), "lower"},
		{"Brier score", figure("%#.4g", m.Brier), figure("%#.4g", base.Brier), "lower"},
		{"AUC", figure("%.4f", m.AUC), figure("%.4f", base.AUC), "higher"},
		{"average precision", figure("%.4f", m.AveragePrecision), figure("%.4f", base.AveragePrecision), "higher"},
	}
}

func statisticRows(s score.Statistics) [][]string {
	row := func(name, format string, v score.Interval, ideal string) []string {
		return []string{name, figure(format, v.Value), figure(format, v.Lower), figure(format, v.Upper), ideal}
	}
	return [][]string{
		{"figure", "value", "2.5%", "97.5%", "ideal"},
		row("AUC", "%.4f", s.AUC, "1"), row("Gini", "%.4f", s.Gini, "1"), row("KS", "%.4f", s.KS, "1"),
		row("calibration slope", "%.3f", s.Slope, "1"), row("calibration intercept", "%.3f", s.Intercept, "0"), row("observed/expected", "%.3f", s.ObservedOverExpected, "1"),
	}
}

func binRows(bins []score.Counts) [][]string {
	rows := countHeader("bin, by rising p")
	for i, bin := range bins {
		rows = append(rows, countCells(strconv.Itoa(i+1), bin))
	}
	return rows
}

func groupRows(g score.Grouping) [][]string {
	rows := countHeader(g.By)
	for _, group := range g.Groups {
		if group.Value == "" {
			group.Value = "(empty)"
		}
		rows = append(rows, countCells(group.Value, group.Counts))
	}
	return rows
}

func decisionText(d *score.Decision) string {
	against := func(saving float64, other string) string {
		if saving < 0 {
			return "costs " + sizeText(-saving) + " more than acting on " + other
		}
		return "saves " + sizeText(saving) + " over acting on " + other
	}
	return fmt.Sprintf("A miss costs %v and a false alarm %v, so act where p is above %s. That %s, and %s.",
		exactly(d.Miss), exactly(d.Alarm), digits(d.Threshold, 4), against(d.SavingOverAll, "all"), against(d.SavingOverNone, "none"))
}

func exactly(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

func decisionRows(d *score.Decision) [][]string {
	row := func(name string, caught, missed, alarms float64) []string {
		return []string{name, sizeText(caught + alarms), sizeText(caught), sizeText(missed), sizeText(alarms), sizeText(d.Miss*missed + d.Alarm*alarms)}
	}
	return [][]string{
		{"act on", "size", "caught", "missed", "false alarms", "cost"},
		row("p > "+digits(d.Threshold, 4), d.Caught, d.Missed, d.FalseAlarms), row("all", d.Caught+d.Missed, 0, d.FalseAlarms+d.Cleared), row("none", 0, d.Caught+d.Missed, 0),
	}
}

// briefHeader and briefCells set several sets of figures side by side.
func briefHeader(decided bool, first ...string) []string {
	if first = append(first, "log loss", "AUC", "Gini", "KS", "slope", "O/E"); decided {
		return append(first, "cost")
	}
	return first
}

func briefCells(f score.Figures, first ...string) []string {
	first = append(first, figure("%#.4g", f.Model.LogLoss), figure("%.4f", f.AUC.Value), figure("%.3f", f.Gini.Value), figure("%.3f", f.KS.Value),
		figure("%.2f", f.Slope.Value), figure("%.2f", f.ObservedOverExpected.Value))
	if f.Decision != nil {
		return append(first, sizeText(f.Decision.Cost))
	}
	return first
}

func foldRows(v *score.Validation) [][]string {
	rows := [][]string{briefHeader(v.Decision != nil, "fold", "fitted", "scored", "events")}
	for _, fold := range v.Folds {
		name := strconv.Itoa(fold.Fold)
		if fold.From != "" {
			name += ", from " + fold.From
		}
		rows = append(rows, briefCells(fold.Figures, name, words.Number(fold.Fitted), words.Number(fold.Scored), sizeText(fold.Observed)))
	}
	return append(rows, briefCells(v.Figures, "pooled", "", words.Number(v.Rows.Scored), sizeText(v.Observed)))
}

func foldingText(v *score.Validation) string {
	switch r := v.Rule; {
	case r.After != "":
		return fmt.Sprintf("%d, in order of %s: each fits all the earlier rows, and scores the next stretch", r.Folds, r.After)
	case r.By != "":
		return fmt.Sprintf("%d, with the rows of each %s together; seed %d", r.Folds, r.By, r.Seed)
	default:
		return fmt.Sprintf("%d, at random; seed %d", r.Folds, r.Seed)
	}
}

// headline sums the figures up in a sentence.
func headline(rows string, f score.Figures) string {
	within := func(v score.Interval, format string) string {
		if math.IsNaN(float64(v.Lower)) {
			return figure(format, v.Value)
		}
		return fmt.Sprintf(format+" ("+format+" to "+format+")", v.Value, v.Lower, v.Upper)
	}
	ratio := "observed over expected events is " + within(f.ObservedOverExpected, "%.2f")
	if math.IsNaN(float64(f.AUC.Value)) {
		return fmt.Sprintf("On %s, %s.", rows, ratio)
	}
	return fmt.Sprintf("On %s the AUC is %s, and %s.", rows, within(f.AUC, "%.3f"), ratio)
}
