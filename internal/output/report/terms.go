package report

// This file makes the sections that help to read the estimates: the terms' importance, ratios and priors.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/score"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// mostUnfoldedRows is about a screen's worth.
const mostUnfoldedRows = 30

func importanceSection(overview *score.Overview) section {
	if overview == nil || len(overview.Terms) == 0 {
		return section{}
	}
	terms, total := slices.Clone(overview.Terms), score.Figure(0)
	slices.SortStableFunc(terms, func(a, b score.Importance) int { return cmp.Compare(b.SD, a.SD) })
	for _, t := range terms {
		total += t.SD
	}
	scale := linearAxis("", 0, float64(terms[0].SD), "")
	tables := []pageTable{{Header: []string{"term", "sd", "share", "coefficients"}, Axis: &scale}}
	for i, t := range terms {
		if i == mostUnfoldedRows {
			tables = append(tables, pageTable{Folded: fmt.Sprintf("The other %d", len(terms)-i), Header: tables[0].Header, Axis: &scale})
		}
		last, sd := &tables[len(tables)-1], float64(t.SD)
		last.Rows = append(last.Rows, pageRow{[]string{t.Term, figure("%.3f", t.SD), figure("%.1f%%", 100*t.SD/total), strconv.Itoa(t.Coefficients)}, scale.bar(0, sd, sd)})
	}
	return section{Title: "Importance", Tables: tables, Text: "How much each term moves the linear predictor: the sd of its contribution over the fitted rows, at the posterior means, " +
		"and that as a share of all the terms' sds. A spline's or a factor's columns count as one term. Correlated terms can stand in for one another."}
}

// ratioKind names what the exponential of a slope is, or gives "".
func ratioKind(family design.Family) string {
	switch {
	case family.Link == gevmodel.Logit:
		return "Odds"
	case family.Link == gevmodel.Cloglog || family.Link == gevmodel.GEV && !family.HasWalls():
		return "Hazard"
	}
	return ""
}

// ratioTable takes the estimates in the order of the model's parameters. A basis's columns have no ratio, as none can change alone.
func ratioTable(title string, m *design.Model, estimates []fitted.Estimate) []pageTable {
	rows := [][]string{{title, "ratio", "2.5%", "97.5%"}}
	for i, feature := range m.Spec.Features() {
		if slices.ContainsFunc(feature.Operands, func(o design.Operand) bool {
			v := m.Spec.Variables[o.Variable]
			return v.Spline != nil || v.Polynomial != nil
		}) {
			continue
		}
		e, row := estimates[i+1], []string{feature.Name}
		for _, slope := range []float64{e.Mean, e.Lower, e.Upper} {
			if row = append(row, digits(math.Exp(slope), int(max(3, min(2-math.Floor(math.Log10(e.SD)), 12))))); math.Abs(slope) > 700 {
				row[len(row)-1] = fmt.Sprintf("exp(%.4g)", slope)
			}
		}
		rows = append(rows, row)
	}
	if len(rows) == 1 {
		return nil
	}
	t := plainTable(rows)
	if len(t.Rows) > mostUnfoldedRows {
		t.Folded = fmt.Sprintf("%s: %d ratios", title, len(t.Rows))
	}
	return []pageTable{t}
}

func ratioSection(family design.Family, tables []pageTable) section {
	kind := ratioKind(family)
	if kind == "" || tables == nil {
		return section{}
	}
	return section{Title: kind + " ratios", Tables: tables, Text: "The exponential of each estimate and of its interval: the factor for one unit more, or for a level against its baseline, with the other terms as they are. " +
		"For a product it is a ratio of such ratios. A spline's or a polynomial's columns have none."}
}

func fitRatioSection(f *fitted.Fit) section {
	var estimates []fitted.Estimate
	for _, s := range f.Summary {
		estimates = append(estimates, fitted.Estimate{Mean: s.Mean, SD: s.SD, Lower: s.Lower, Upper: s.Upper})
	}
	return ratioSection(f.Model.Family, ratioTable("parameter", f.Model, estimates))
}

func priorKind(family design.Family) string {
	switch {
	case family.Priors == design.PlainPriors:
		return "plain: on the coefficients themselves"
	case family.Link == gevmodel.GEV:
		return "hazard, the default: on the log hazard"
	}
	return "the default: on the coefficients themselves"
}

func priorSection(m *design.Model) section {
	family := m.Family
	s := section{Title: "Priors", Facts: []Fact{
		{"Kind", priorKind(family)},
		{"Intercept", fmt.Sprintf("normal with mean 0 and sd %.4g, for the linear predictor at the columns' centres", family.InterceptSD)},
	}}
	if len(m.Slopes) > 0 {
		s.Facts = append(s.Facts, Fact{"Slopes", fmt.Sprintf("normal with mean 0 and sd %v, for a level or for one scale of a column, unless the data lay far outside that", family.SlopeSD)})
		rows := [][]string{{"parameter", "centre", "scale", "prior sd per unit"}}
		for _, slope := range m.Slopes {
			rows = append(rows, []string{slope.Name, digits(slope.Center, 4), digits(slope.Scale, 4), digits(slope.PriorSD, 4)})
		}
		s.Tables = []pageTable{plainTable(rows)}
		s.Tables[0].Folded = "Each slope's prior"
	}
	if family.EstimatesXi() {
		kind := map[string]string{design.HazardPriors: "logistic", design.PlainPriors: "normal"}[family.Priors]
		s.Facts = append(s.Facts, Fact{"ξ", fmt.Sprintf("%s with mean 0 and sd %v", kind, family.ShapeSD)})
	}
	if family.GroupSD > 0 {
		s.Facts = append(s.Facts, Fact{"Groups", fmt.Sprintf("each sd is half-normal with scale %v, for a slope per scale of its column; correlations are LKJ(1)", family.GroupSD)})
	}
	if family.HasWalls() && family.LogHazard != nil {
		s.Facts = append(s.Facts, Fact{"Stated at", fmt.Sprintf("a log hazard of %.3g: the priors are on the log hazard's intercept and slopes there, so that they do not pull on ξ", *family.LogHazard)})
	}
	return s
}
