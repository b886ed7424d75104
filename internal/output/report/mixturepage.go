package report

// This file makes the page of a mixture.

import (
	"fmt"
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/score"
)

// MixturePage is Page for a mixture.
func MixturePage(m *fitted.Mixture, overview *score.Overview) store.File {
	d := m.Diagnostics
	var ratios []pageTable
	for k, c := range m.Components {
		ratios = append(ratios, ratioTable(fmt.Sprint("component ", k+1), m.Model, c.Coefficients)...)
	}
	return page{Title: m.Model.Spec.Formula, Lead: []string{d.Verdict}, Remarks: d.Remarks, Footer: besideSummary, Sections: []section{
		dataSection(m.Data, m.Origin, MixtureFacts(m)), shareSection(m), componentSection(m), ratioSection(m.Model.Family, ratios), mixturePriorSection(m),
		searchSection(m), qualitySection(overview, m.Model.Spec),
	}}.tests(overview).file()
}

func mixturePriorSection(m *fitted.Mixture) section {
	if m.Settings.Bound == fitted.UpperBound {
		return section{Title: "Priors", Text: "They are those of the paper that gives the upper bound."}
	}
	return section{Title: "Priors", Text: fmt.Sprintf("In each component, every coefficient of the centred and scaled columns is normal, with mean 0 and sd %.4g, unless the data lay far outside that.", m.Model.Family.SlopeSD)}
}

func shareSection(m *fitted.Mixture) section {
	scale := linearAxis("", 0, 100, "%")
	t := pageTable{Header: []string{"component", "share (%)", "2.5%", "97.5%"}, Axis: &scale}
	for k, c := range m.Components {
		w := c.Weight
		cells := pointCells(score.Estimate{Mean: w.Mean, Lower: w.Lower, Upper: w.Upper}, false)
		t.Rows = append(t.Rows, pageRow{append([]string{fmt.Sprint(k + 1)}, cells...), scale.bar(100*w.Lower, 100*w.Mean, 100*w.Upper)})
	}
	return section{Title: "Shares", Text: "The share of the rows that each component describes, with its 95% interval.", Tables: []pageTable{t}}
}

func componentSection(m *fitted.Mixture) section {
	s := section{Title: "Estimates", Text: "Each component's coefficients, in log odds, with 95% intervals. " + aboutBars}
	rows, names := make([][]estimateRow, len(m.Components)), m.Names()
	for k, c := range m.Components {
		for j, e := range c.Coefficients {
			rows[k] = append(rows[k], estimateRow{name: names[j], Estimate: e, unit: unitOf(m.Model, j)})
		}
	}
	scale := barAxis(slices.Concat(rows...))
	for k := range rows {
		s.Tables = append(s.Tables, estimateTables(fmt.Sprint("component ", k+1), rows[k], scale)...)
	}
	return s
}

func searchSection(m *fitted.Mixture) section {
	d := m.Diagnostics
	s := section{Title: "Search", Text: "The " + d.Objective + " should level off, and several starts should reach the best value."}
	var starts []float64
	for _, start := range d.Starts {
		starts = append(starts, start.Objective)
	}
	s.Charts = slices.Concat(belowBest("Trace", "step", d.Objective, d.Trace, true), belowBest("Starts", "start", d.Objective, starts, false))
	if len(d.Comparison) > 1 {
		s.Tables = []pageTable{plainTable(MixtureComparison(m))}
	}
	return s
}

// belowBest plots values less their greatest. It gives no chart if none is finite.
func belowBest(title, step, objective string, values []float64, joined bool) []chart {
	var x, y []float64
	for i, v := range values {
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			x, y = append(x, float64(i+1)), append(y, v)
		}
	}
	if y == nil {
		return nil
	}
	best := slices.Max(y)
	y = curveOf(y, func(v float64) float64 { return v - best })
	c := chart{Title: title, X: countAxis(step, 0.5, float64(len(values))+0.5), Y: linearAxis(fmt.Sprintf("%s, from its best of %.1f", objective, best), min(slices.Min(y), -1), 0, "")}
	if joined {
		c.line("main", "", x, y)
	}
	if !joined || len(x) <= 40 {
		c.spans("dot", x, y, y)
	}
	return []chart{c}
}
