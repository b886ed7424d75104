package report

// This file makes the parts of a page that come from the fit's overview.

import (
	"fmt"
	"slices"

	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/score"
)

func effectSection(overview *score.Overview, spec *design.Spec) section {
	if overview == nil || overview.Effects == nil {
		return section{}
	}
	s, found := section{Title: "Effects"}, overview.Effects
	over := "all " + words.Count(found.Rows, "fitted row")
	if found.Sampled {
		over = "a weighted subsample of " + words.Count(found.Rows, "fitted row")
	}
	s.Text = "The mean probability of the event, with its 95% interval, when one predictor is set to a value and the others stay as they are. It is averaged over " + over + "; gevreg effects is more exact."
	s.Text = withWeighting(s.Text, found.Weighting)
	if all := len(spec.Predictors()); all > len(found.Predictors) {
		s.Text += fmt.Sprintf(" These are the first %d of %d predictors.", len(found.Predictors), all)
	}
	for _, warning := range found.Warnings {
		s.Text += " " + warning
	}
	highest := 0.0 // one scale for all, so that a weak effect looks weak
	for _, e := range found.Predictors {
		for _, point := range e.Curve {
			highest = max(highest, 100*point.Upper)
		}
	}
	scale := linearAxis("mean probability", 0, highest, "%")
	for _, e := range found.Predictors {
		if e.Categorical {
			s.Tables = append(s.Tables, levelTable(e, &scale))
		} else if len(e.Curve) > 1 {
			s.Charts = append(s.Charts, curveChart(e, scale))
		}
	}
	return s
}

func curveChart(e score.Effect, scale axis) chart {
	var x, mean, lower, upper []float64
	for _, p := range e.Curve {
		number, _ := table.ParseNumber(p.Value)
		x, mean, lower, upper = append(x, number), append(mean, 100*p.Mean), append(lower, 100*p.Lower), append(upper, 100*p.Upper)
	}
	c := chart{Title: e.Predictor, X: linearAxis("", x[0], x[len(x)-1], ""), Y: scale}
	c.band(x, lower, upper)
	c.line("main", "", x, mean)
	return c
}

func levelTable(e score.Effect, scale *axis) pageTable {
	t := pageTable{Header: []string{e.Predictor, "mean p (%)", "2.5%", "97.5%"}, Axis: scale}
	if e.Omitted > 0 {
		t.Header[0] += fmt.Sprintf(" (%d of %d levels)", len(e.Curve), len(e.Curve)+e.Omitted)
	}
	for _, p := range e.Curve {
		t.Rows = append(t.Rows, pageRow{append([]string{p.Value}, pointCells(p.Estimate, false)...), scale.bar(100*p.Lower, 100*p.Mean, 100*p.Upper)})
	}
	return t
}

func qualitySection(overview *score.Overview, spec *design.Spec) section {
	if overview == nil || len(overview.Metrics.Top) < 3 || overview.Metrics.Calibration == nil {
		return section{}
	}
	m, over := overview.Metrics, "all the fitted rows"
	if !overview.Whole {
		over = "a weighted subsample of " + words.Count(overview.Rows, "fitted row")
	}
	return section{
		Title: "On the fitted rows",
		Text: withWeighting(fmt.Sprintf("The AUC is %.3f. These figures come from %s, so they flatter the model; gevreg evaluate gives them for held-out or new rows.",
			m.Model.AUC, over), score.Weighting{NonEventsKept: spec.Kept()}),
		Charts: []chart{calibrationChart(m.Calibration), gainChart(m.Top)}, Tables: []pageTable{plainTable(topRows(m.Top[:3]))},
	}
}

func calibrationChart(bins []score.Counts) chart {
	var expected, observed []float64
	for _, bin := range bins {
		expected, observed = append(expected, 100*bin.Expected/bin.Observations), append(observed, 100*bin.Observed/bin.Observations)
	}
	low, high := slices.Min(slices.Concat(expected, observed)), slices.Max(slices.Concat(expected, observed))
	scale := logAxis
	if low < high*1e-5 || high < 10*low {
		scale, low = linearAxis, 0
	}
	c := chart{Title: "Calibration", X: scale("predicted, in bins of equal size", low, high, "%"), Y: scale("observed event rate", low, high, "%")}
	c.line("guide", "perfect", []float64{low, high}, []float64{low, high})
	c.spans("dot", expected, observed, observed)
	return c
}

func gainChart(tops []score.Top) chart {
	x, y := []float64{0}, []float64{0}
	for _, t := range tops {
		x, y = append(x, 100*t.Share), append(y, 100*float64(t.Recall))
	}
	slices.Sort(x)
	slices.Sort(y) // recall rises with the share
	c := chart{Title: "Lift", X: linearAxis("share of rows, from the highest p", 0, 100, "%"), Y: linearAxis("share of events found", 0, 100, "%")}
	c.line("main", "model", x, y)
	c.line("guide", "chance", []float64{0, 100}, []float64{0, 100})
	return c
}
