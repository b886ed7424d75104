// Package report presents a fit to a person.
package report

// This file writes a fit for a terminal.

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Text writes the data used, the estimates and the verdict. truth, unless nil, adds a column.
func Text(w io.Writer, f *fitted.Fit, truth []float64) error {
	var out strings.Builder
	out.WriteString(factLines(Facts(f)))
	out.WriteString("\n" + estimates(f, truth) + "\n")
	d := f.Diagnostics
	for _, group := range []struct {
		label string
		texts []string
	}{{"Note: ", d.Notes}, {"Warning: ", d.Warnings}, {"Failed: ", d.Failures}, {"", []string{d.Verdict}}} {
		for _, text := range group.texts {
			out.WriteString(wrap(group.label, text))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// Fact is one labelled line about a fit.
type Fact struct{ Label, Text string }

// HeldShape says why a fit has no ξ.
const HeldShape = "xi is held at 0, which is cloglog, as there are under 20 of the rarer outcome for each coefficient"

// Facts says what was fitted, to what, and how.
func Facts(f *fitted.Fit) []Fact {
	spec, family, data := f.Model.Spec, f.Model.Family, f.Data
	link := family.Link.String() + " link"
	if family.Link == gevmodel.GEV {
		if link = "GEV link, xi estimated"; family.Xi != nil {
			link = fmt.Sprintf("GEV link, xi fixed at %v", *family.Xi)
		}
		if family.XiHeld {
			link = "GEV link; " + HeldShape
		}
	}
	rows := fmt.Sprintf("%s used, %s dropped", words.Number(data.Used), words.Number(data.Dropped()))
	if data.Dropped() > 0 {
		rows += " (" + data.WhyDropped() + ")"
	}
	if data.HeldOut > 0 {
		rows += fmt.Sprintf(", %s held out for gevreg evaluate and compare", words.Number(data.HeldOut))
	}
	if spec.Where != nil {
		rows += "; only where " + spec.Where.String()
	}
	event := fmt.Sprintf("%s = %s", spec.Outcome.Expr.Label(), spec.Outcome.Event)
	if spec.Trials != "" {
		event = fmt.Sprintf("%s out of %s", spec.Outcome.Expr.Label(), spec.Trials)
	}
	total := data.Events + data.NonEvents
	event += fmt.Sprintf(", in %s of %s (%.3g%%)", words.Number(data.Events), words.Number(total), 100*data.Events/total)
	if spec.Weights != "" {
		event += ", weighted by " + spec.Weights
	}
	if kept := spec.Kept(); kept < 1 {
		event += fmt.Sprintf("; with %v of the non-events kept, that is %.3g%% of the population, which the fit describes", kept, 100*data.Events/(data.Events+data.NonEvents/kept))
	}
	if spec.Exposure != "" {
		link += ", hazard multiplied by " + spec.Exposure
	}
	facts := []Fact{{"Model", spec.Formula + "; " + link}, {"Rows", rows}, {"Event", event}}
	var baselines []string
	for _, v := range spec.Variables {
		if len(v.Levels) > 1 {
			baselines = append(baselines, v.LevelName(v.Levels[0]))
		}
	}
	if baselines != nil {
		facts = append(facts, Fact{"Baseline", strings.Join(baselines, ", ")})
	}
	if f.Pooling != nil {
		facts = append(facts, Fact{"Groups", groupSizes(f)})
	}
	facts = append(facts, Fact{"Method", method(f)})
	if f.Diagnostics.Check != nil {
		facts = append(facts, Fact{"Check", check(f.Diagnostics)})
	}
	return facts
}

func check(d fitted.Diagnostics) string {
	c, passes := d.Check, words.Count(d.Passes, "pass")+" over the data"
	if c.Sketches == 0 {
		return fmt.Sprintf("%s; no sketch to check, as all %s were sampled directly", passes, words.Count(c.SketchRows, "distinct row"))
	}
	if c.Checked == 0 {
		return fmt.Sprintf("%s; a sketch of %s, not checked, as the chains gave up", passes, words.Count(c.SketchRows, "row"))
	}
	text := fmt.Sprintf("%s; a sketch of %s; %s checked on all rows; estimated error %.2g sds",
		passes, words.Count(c.SketchRows, "row"), words.Count(c.Checked, "draw"), c.Error)
	if c.Weighted {
		text += " before weighting"
	}
	return text
}

func method(f *fitted.Fit) string {
	set, d := f.Settings, f.Diagnostics
	text := fmt.Sprintf("%s: %s of %s", set.Method, words.Count(d.Chains, "chain"), words.Count(d.DrawsPerChain, "draw"))
	switch {
	case d.ShortRunRows > 0:
		text = fmt.Sprintf("a short run on %s, as the fit was bound to fail", words.Count(d.ShortRunRows, "row"))
	case set.Method == fitted.Consensus:
		kind := "approximate"
		if d.Correction != nil {
			kind = "corrected"
		}
		text = fmt.Sprintf("consensus (%s): %s, %s kept of %s, combiner %s", kind, words.Count(set.Shards, "shard"),
			words.Number(d.DrawsPerChain), words.Count(set.Iterations, "iteration"), set.Combine)
	}
	return fmt.Sprintf("%s; seed %d", text, set.Seed)
}

// Rounded writes a value to the precision that its sd supports.
func Rounded(value, sd float64) string {
	if !(sd > 0) {
		return strconv.FormatFloat(value, 'g', 4, 64)
	}
	place := int(math.Floor(math.Log10(sd))) - 1
	if place < -7 || place > 7 {
		return strconv.FormatFloat(value, 'e', min(max(int(math.Floor(math.Log10(max(math.Abs(value), sd))))-place, 1), 12), 64)
	}
	return strconv.FormatFloat(value, 'f', max(-place, 0), 64)
}

func estimates(f *fitted.Fit, truth []float64) string {
	rows := [][]string{{"parameter", "mean", "sd", "2.5%", "97.5%", "ESS", "R-hat"}}
	for j, name := range f.Model.Parameters().Names {
		s := f.Summary[j]
		rows = append(rows, []string{
			name, Rounded(s.Mean, s.SD), Rounded(s.SD, s.SD), Rounded(s.Lower, s.SD), Rounded(s.Upper, s.SD),
			words.Number(int(math.RoundToEven(s.ESSBulk))), fmt.Sprintf("%.3f", s.Rhat),
		})
	}
	for i := 0; truth != nil && i < len(rows); i++ {
		cell := "truth"
		if i > 0 {
			cell = fmt.Sprint(truth[i-1])
		}
		rows[i] = append([]string{rows[i][0], cell}, rows[i][1:]...)
	}
	return Table(rows)
}
