package report

// This file makes the page of a fit, from its draws.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/score"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Page is a fit's report. The overview is nil in a fit of format version 2.
func Page(f *fitted.Fit, overview *score.Overview) store.File {
	d := f.Diagnostics
	return page{
		Title: f.Model.Spec.Formula, Lead: []string{d.Verdict}, Remarks: d.Remarks, Approximate: f.Settings.Method == fitted.Consensus && d.Correction == nil, Footer: besideSummary,
		Sections: []section{
			dataSection(f.Data, f.Origin, Facts(f)), importanceSection(overview), estimateSection(f), groupSection(f), fitRatioSection(f), effectSection(overview, f.Model.Spec),
			priorSection(f.Model), linkSection(f), chainSection(f), shardSection(f), qualitySection(overview, f.Model.Spec),
		},
	}.tests(overview).file()
}

func estimateSection(f *fitted.Fit) section {
	var rows []estimateRow
	for j, name := range f.Model.Parameters().Names {
		s := f.Summary[j]
		rows = append(rows, estimateRow{name, fitted.Estimate{Mean: s.Mean, SD: s.SD, Lower: s.Lower, Upper: s.Upper}, unitOf(f.Model, j),
			[]string{words.Number(int(math.RoundToEven(s.ESSBulk))), fmt.Sprintf("%.3f", s.Rhat)}})
	}
	return section{
		Title: "Estimates", Text: "Posterior means and 95% intervals, on the scale of the link. " + aboutBars,
		Tables: estimateTables("parameter", rows, barAxis(rows), "ESS", "R-hat"),
	}
}

func curveOf(x []float64, f func(float64) float64) []float64 {
	y := make([]float64, len(x))
	for i, v := range x {
		y[i] = f(v)
	}
	return y
}

func linkSection(f *fitted.Fit) section {
	family, eta := f.Model.Family, floats.Span(make([]float64, 91), -6, 3)
	s := section{Title: "Link", Text: "The link turns the linear predictor into a probability."}
	c := chart{Title: "The link's curve", X: linearAxis("linear predictor", -6, 3, ""), Y: linearAxis("probability", 0, 1, "")}
	curve := func(link gevmodel.Link, xi float64) []float64 {
		return curveOf(eta, func(v float64) float64 { return link.Prob(v, xi) })
	}
	xi, label := 0.0, family.Link.String()
	if family.Link == gevmodel.GEV {
		s.Text += " At ξ = 0 the GEV link is cloglog. Above 0 it reaches certainty sooner and leaves rare events more likely; below 0 it reaches a probability of 0."
		if family.EstimatesXi() {
			shape := f.Summary[shapeIndex(f)]
			xi, s.Charts = shape.Mean, []chart{shapeChart(f)}
			c.band(eta, curve(gevmodel.GEV, shape.Lower), curve(gevmodel.GEV, shape.Upper))
		} else {
			xi = *family.Xi
		}
		label = fmt.Sprintf("GEV, ξ = %.3g", xi)
	}
	for k, other := range []gevmodel.Link{gevmodel.Logit, gevmodel.Cloglog} {
		if other != family.Link {
			c.line(fmt.Sprint("colour", k+1), other.String(), eta, curve(other, 0))
		}
	}
	c.line("main", label, eta, curve(family.Link, xi))
	s.Charts = append(s.Charts, c)
	return s
}

func shapeIndex(f *fitted.Fit) int { return 1 + len(f.Model.Slopes) }

// shapeChart shows as much of the prior as leaves the posterior visible.
func shapeChart(f *fitted.Fit) chart {
	shape, priorSD := shapeIndex(f), f.Model.Family.ShapeSD
	s, draws := f.Summary[shape], slices.Concat(f.Draws.Parameter(shape)...)
	sd := cmp.Or(s.SD, 1e-6)
	low := min(s.Lower-2*sd, max(-2.5*priorSD, s.Mean-12*sd))
	high := max(s.Upper+2*sd, min(2.5*priorSD, s.Mean+12*sd))
	x, counts := floats.Span(make([]float64, 151), low, high), make([]float64, 151)
	for _, v := range draws {
		counts[max(0, min(int((v-low)/(x[1]-x[0])+0.5), len(x)-1))] += 1 / float64(len(draws))
	}
	width := max(1.06*sd*math.Pow(float64(len(draws)), -0.2), x[1]-x[0]) // Silverman's rule
	posterior := curveOf(x, func(v float64) float64 {
		return floats.Dot(counts, curveOf(x, distuv.Normal{Mu: v, Sigma: width}.Prob))
	})
	shapePrior := f.Model.Config().Prior
	prior := curveOf(x, func(xi float64) float64 {
		logDensity, _, _ := shapePrior.ShapeLogDensity(xi)
		return math.Exp(logDensity)
	})
	c := chart{Title: "ξ against its prior", X: linearAxis("ξ", low, high, ""), Y: linearAxis("density", 0, max(slices.Max(posterior), slices.Max(prior)), "")}
	c.band(x, make([]float64, len(x)), posterior)
	c.line("main", "posterior", x, posterior)
	c.line("colour1", fmt.Sprintf("prior, sd %v", priorSD), x, prior)
	return c
}

const mostPanels = 6

// worst picks the parameters to plot: ξ, and then those of the least merit.
func worst(f *fitted.Fit, merit func(j int) float64) []int {
	merits, order := make([]float64, len(f.Summary)), make([]int, len(f.Summary))
	for j := range merits {
		if merits[j] = merit(j); f.Model.Family.EstimatesXi() && j == shapeIndex(f) {
			merits[j] = math.Inf(-1)
		}
	}
	floats.ArgsortStable(merits, order)
	return order[:min(len(order), mostPanels)]
}

func chainSection(f *fitted.Fit) section {
	const mostPoints = 150
	s, names := section{Title: "Traces", Text: "Each chain has its own colour. They should overlap, like noise, with no drift."}, f.Model.Parameters().Names
	if len(f.Draws) == 1 {
		s.Text = "The draws should look like noise, with no drift."
	}
	if len(names) > mostPanels {
		s.Text += fmt.Sprintf(" These are %d of the %d parameters, chosen for having the fewest effective draws.", mostPanels, len(names))
	}
	for _, j := range worst(f, func(j int) float64 { return f.Summary[j].ESSBulk }) {
		chains := f.Draws.Parameter(j)
		all, n := slices.Concat(chains...), len(chains[0])
		c := chart{Title: names[j], X: linearAxis("draw", 0, float64(n), ""), Y: linearAxis("", slices.Min(all), slices.Max(all), "")}
		x := floats.Span(make([]float64, max(2, min(n, mostPoints))), 0, float64(n-1))
		for k, chain := range chains {
			c.line(fmt.Sprint("thin colour", k%4), "", x, curveOf(x, func(i float64) float64 { return chain[int(i)] }))
		}
		s.Charts = append(s.Charts, c)
	}
	return s
}

func shardSection(f *fitted.Fit) section {
	shards, names := f.Diagnostics.Shards, f.Model.Parameters().Names
	if shards == nil {
		return section{}
	}
	s := section{Title: "Shards", Text: "Each shard's mean, with two sds either side, against the combined 95% interval. " +
		"A shard whose stroke misses the band disagrees with the rest. The parameters on which they disagree most come first, after any ξ."}
	agreement := func(j int) (sum float64) {
		for _, shard := range shards {
			if shard.Means != nil && shard.SDs[j] > 0 {
				z := (shard.Means[j] - f.Summary[j].Mean) / shard.SDs[j]
				sum -= z * z
			}
		}
		return sum
	}
	for _, j := range worst(f, agreement) {
		var x, mean, lower, upper []float64
		for k, shard := range shards {
			if shard.Means != nil {
				m, sd := shard.Means[j], shard.SDs[j]
				x, mean, lower, upper = append(x, float64(k+1)), append(mean, m), append(lower, m-2*sd), append(upper, m+2*sd)
			}
		}
		all, ends := f.Summary[j], []float64{0.5, float64(len(shards)) + 0.5}
		c := chart{Title: names[j], X: countAxis("shard", ends[0], ends[1]), Y: linearAxis("", slices.Min(append(lower, all.Lower)), slices.Max(append(upper, all.Upper)), "")}
		c.band(ends, []float64{all.Lower, all.Lower}, []float64{all.Upper, all.Upper})
		c.spans("colour1", x, lower, upper)
		c.spans("dot colour1", x, mean, mean)
		s.Charts = append(s.Charts, c)
	}
	rows := [][]string{{"shard", "rows", "events", "event rate"}}
	for k, shard := range shards {
		rows = append(rows, []string{strconv.Itoa(k + 1), words.Number(shard.Rows), words.Number(shard.Events), percent(shard.Events / (shard.Events + shard.NonEvents))})
	}
	s.Tables = []pageTable{plainTable(rows)}
	s.Tables[0].Folded = "Rows and events in each shard"
	return s
}

// countAxis has ticks only at whole numbers.
func countAxis(label string, low, high float64) axis {
	a := linearAxis(label, low, high, "")
	if high-low <= 5 {
		a.Ticks = nil
		for v := math.Ceil(low); v <= high; v++ {
			a.mark(v, tickLabel(v, 1))
		}
	}
	return a
}
