package report

// This file writes a mixture for a terminal.

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/model/fitted"
)

// MixtureText writes the data used, the comparison, the estimates and the verdict.
func MixtureText(w io.Writer, m *fitted.Mixture) error {
	var out strings.Builder
	for _, fact := range MixtureFacts(m) {
		out.WriteString(wrap(fmt.Sprintf("%-9s", fact.Label), fact.Text))
	}
	if m.Settings.Auto {
		out.WriteString("\n" + Table(MixtureComparison(m)))
	}
	for k := range m.Components {
		out.WriteString("\n" + Table(MixtureEstimates(m, k)))
	}
	out.WriteString("\n")
	d := m.Diagnostics
	for i, texts := range [][]string{d.Notes, d.Warnings, d.Failures, {d.Verdict}} {
		for _, text := range texts {
			out.WriteString(wrap([]string{"Note: ", "Warning: ", "Failed: ", ""}[i], text))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// MixtureFacts says what was fitted, to what, and how.
func MixtureFacts(m *fitted.Mixture) []Fact {
	facts := Facts(&fitted.Fit{Data: m.Data, Posterior: fitted.Posterior{Model: m.Model}})
	set, d := m.Settings, m.Diagnostics
	method := "Fisher scoring, with Laplace intervals"
	switch {
	case set.Bound == fitted.UpperBound:
		method = "variational Bayes with the paper's upper bound"
	case set.Method == fitted.Variational:
		method = "variational Bayes"
	}
	search := words.Count(len(d.Starts), "start") + " on all rows"
	if d.SubsampleRows > 0 && (set.Bound != fitted.UpperBound || set.SubsampleOnly) {
		search = words.Count(len(d.Starts), "start") + " on " + words.Count(d.SubsampleRows, "row")
		if !set.SubsampleOnly {
			search += ", then " + words.Count(d.Iterations, "pass") + " over all"
		}
	}
	mixture := words.Count(len(m.Components), "component")
	if set.Auto {
		mixture += fmt.Sprintf(", chosen from 1 to %d", len(d.Comparison))
	}
	if set.Membership == fitted.Features {
		mixture += "; the predictors inform membership"
	}
	for _, c := range d.Comparison {
		if c.Components == len(m.Components) {
			mixture += fmt.Sprintf("; %s %.2f", d.Measure, c.Value)
		}
	}
	facts = slices.DeleteFunc(facts, func(f Fact) bool { return f.Label == "Method" })
	return append(facts, Fact{"Mixture", mixture}, Fact{"Method", fmt.Sprintf("%s: %s; seed %d", method, search, set.Seed)})
}

// MixtureComparison is the table, with its header, of the numbers of components tried.
func MixtureComparison(m *fitted.Mixture) [][]string {
	d := m.Diagnostics
	rows := [][]string{{"components", d.Measure, d.Criterion, "converged", "chosen"}}
	answer := map[bool]string{true: "yes", false: "no"}
	for _, c := range d.Comparison {
		rows = append(rows, []string{
			fmt.Sprint(c.Components), fmt.Sprintf("%.1f", c.Value), fmt.Sprintf("%.1f", c.Score), answer[c.Converged], answer[c.Components == len(m.Components)],
		})
	}
	return rows
}

// MixtureEstimates is the table, with its header, of one component's weight and coefficients.
func MixtureEstimates(m *fitted.Mixture, k int) [][]string {
	rows, names := [][]string{{fmt.Sprint("component ", k+1), "mean", "sd", "2.5%", "97.5%"}}, append([]string{fitted.WeightName}, m.Names()...)
	for j, e := range append([]fitted.Estimate{m.Components[k].Weight}, m.Components[k].Coefficients...) {
		rows = append(rows, []string{names[j], Rounded(e.Mean, e.SD), Rounded(e.SD, e.SD), Rounded(e.Lower, e.SD), Rounded(e.Upper, e.SD)})
	}
	return rows
}
