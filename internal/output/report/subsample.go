package report

// This file makes the parts of a page that come from the fit's subsample. Their detail
// is set so that they take a small part of the time of even a quick fit.

import (
	"fmt"
	"slices"

	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/score"
)

const (
	pageDraws      = 96
	pagePredictors = 24
)

var pageDetail = score.Detail{Rows: 300, Points: 13, Levels: 16, CurvesOnly: true}

func effectSection(model *score.Fit) section {
	spec, sample := model.Model.Spec, model.Data.Subsample
	predictors := spec.Predictors()
	if sample == nil || predictors == nil {
		return section{}
	}
	s := section{Title: "Effects"}
	found, err := model.EffectsOn(sample.Raw, spec, model.OwnWeighting(), predictors[:min(len(predictors), pagePredictors)], pageDetail)
	if err != nil {
		s.Text = "They could not be computed: " + err.Error()
		return s
	}
	over := "all " + words.Count(found.Rows, "fitted row")
	if found.Sampled {
		over = "a weighted subsample of " + words.Count(found.Rows, "fitted row")
	}
	s.Text = "The mean probability of the event, with its 95% interval, when one predictor is set to a value and the others stay as they are. It is averaged over " + over + "; gevreg effects is more exact."
	s.Text = withWeighting(s.Text, found.Weighting)
	if len(predictors) > pagePredictors {
		s.Text += fmt.Sprintf(" These are the first %d of %d predictors.", pagePredictors, len(predictors))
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
		x, mean, lower, upper = append(x, p.Number), append(mean, 100*p.Mean), append(lower, 100*p.Lower), append(upper, 100*p.Upper)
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

func qualitySection(model *score.Fit) section {
	sample := model.Data.Subsample
	if sample == nil {
		return section{}
	}
	shares := []float64{0.01, 0.05, 0.1, 0.025}
	for share := 0.15; share < 1.01; share += 0.05 {
		shares = append(shares, share)
	}
	m, over := model.MetricsOn(sample.Rows, shares), "all the fitted rows"
	if !sample.Whole {
		over = "a weighted subsample of " + words.Count(sample.Rows.Len(), "fitted row")
	}
	return section{
		Title: "Calibration and lift",
		Text: withWeighting(fmt.Sprintf("The AUC is %.3f. These figures come from %s, so they flatter the model; gevreg evaluate gives them for held-out or new rows.",
			m.Model.AUC, over), model.OwnWeighting()),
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
