package report

// This file writes the results of evaluate, validate, compare and effects for a terminal.

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/score"
)

// figure writes a dash for what is not defined.
func figure(format string, value score.Figure) string {
	if math.IsNaN(float64(value)) || math.IsInf(float64(value), 0) {
		return "-"
	}
	return fmt.Sprintf(format, float64(value))
}

// digits writes a number to some significant digits, with an exponent only if it is tiny.
func digits(v float64, n int) string {
	if size := math.Abs(v); size >= 1e-6 && size < 1e15 {
		return strconv.FormatFloat(v, 'f', max(0, n-1-int(math.Floor(math.Log10(size)))), 64)
	}
	return strconv.FormatFloat(v, 'g', n, 64)
}

func percent(share float64) string {
	if math.IsNaN(share) {
		return "-"
	}
	return uncertain(digits(100*share, 3), share) + "%"
}

// uncertain returns a share's text, in percent, with more digits if rounding has made it 0 or 100.
func uncertain(text string, share float64) string {
	switch shown, _ := strconv.ParseFloat(text, 64); {
	case shown <= 0 && share > 0:
		return digits(100*share, 2)
	case shown >= 100 && share < 1:
		return strconv.FormatFloat(100*share, 'f', 1-int(math.Floor(math.Log10(100*(1-share)))), 64)
	}
	return text
}

// weightingText says what a table was taken to stand for, or nothing if it is not down-sampled.
func weightingText(w score.Weighting) string {
	if w.NonEventsKept < 1 {
		return fmt.Sprintf("Each non-event is weighted by 1/%v, to stand for the whole population.", w.NonEventsKept)
	}
	return ""
}

func withWeighting(text string, w score.Weighting) string {
	return strings.TrimSpace(text + " " + weightingText(w))
}

func basisFacts(b score.Basis) []Fact {
	text := words.Number(b.Scored) + map[string]string{
		score.HeldOut:        " of %s that were held out of the fitting",
		score.NewRows:        " of %s, which is not the table that was fitted",
		score.FittedRows:     " of %s that were fitted",
		score.CrossValidated: " of %s, each scored by a fit that left it out",
	}[b.Kind]
	text = fmt.Sprintf(text, b.Table)
	if b.Kind == score.CrossValidated && b.Fitted > 0 {
		text += fmt.Sprintf("; the earliest %s were only fitted", words.Number(b.Fitted))
	}
	if b.Dropped > 0 {
		text += fmt.Sprintf("; %s of its rows could not be scored, or were filtered out", words.Number(b.Dropped))
	}
	if b.New > 0 {
		text += fmt.Sprintf("; %s had a new level, and got the average over such levels", words.Number(b.New))
	}
	if b.Unseen > 0 {
		text += fmt.Sprintf("; %s had a level that the fit never saw", words.Number(b.Unseen))
	}
	if weighting := weightingText(b.Weighting); weighting != "" {
		return []Fact{{"Rows", text}, {"Weights", weighting}}
	}
	return []Fact{{"Rows", text}}
}

func factLines(facts []Fact) (text string) {
	for _, fact := range facts {
		text += wrap(fmt.Sprintf("%-9s", fact.Label), fact.Text)
	}
	return text
}

// remarkLines starts with an empty line, if there are any.
func remarkLines(r notice.Remarks) (text string) {
	for i, lines := range [][]string{r.Notes, r.Warnings, r.Failures} {
		for _, line := range lines {
			text += wrap([]string{"Note: ", "Warning: ", "Failed: "}[i], line)
		}
	}
	if text != "" {
		text = "\n" + text
	}
	return text
}

// sizeText drops the decimals that weights give to a large count.
func sizeText(observations float64) string {
	if observations >= 100 {
		observations = math.Round(observations)
	}
	return words.Number(observations)
}

func countCells(label string, c score.Counts) []string {
	return []string{
		label, sizeText(c.Observations), fmt.Sprintf("%.1f", c.Expected), words.Number(c.Observed),
		percent(c.Expected / c.Observations), percent(c.Observed / c.Observations),
	}
}

func countHeader(label string) [][]string {
	return [][]string{{label, "size", "expected", "observed", "mean p", "event rate"}}
}

func topRows(tops []score.Top) [][]string {
	rows := [][]string{{"highest p", "event rate", "recall", "lift"}}
	for _, t := range tops {
		rows = append(rows, []string{fmt.Sprintf("top %.0f%%", 100*t.Share), percent(float64(t.Precision)), percent(float64(t.Recall)), figure("%.1f", t.Lift)})
	}
	return rows
}

// figuresText gives the facts, the scores, the top of the ranking, the calibration and any decision.
func figuresText(facts []Fact, f score.Figures, g score.Grouping) string {
	tables := []string{
		factLines(append(facts, Fact{"Events", eventsText(f)})), Table(scoreRows(f)), Table(statisticRows(f.Statistics)), Table(topRows(f.Top)), Table(binRows(f.Calibration)),
	}
	if g.By != "" {
		tables = append(tables, Table(groupRows(g)))
	}
	if d := f.Decision; d != nil {
		tables = append(tables, factLines([]Fact{{"Decision", decisionText(d)}}), Table(decisionRows(d)))
	}
	return strings.Join(tables, "\n")
}

// EvaluationText gives the figures, and what is amiss.
func EvaluationText(e *score.Evaluation) string {
	return figuresText(basisFacts(e.Rows), e.Figures, e.Grouping) + remarkLines(e.Remarks)
}

func validationFacts(v *score.Validation) []Fact {
	return append([]Fact{{"Model", v.Formula + "; " + v.Link + " link"}, {"Folds", foldingText(v)}}, basisFacts(v.Rows)...)
}

// ValidationText gives the pooled figures, and then each fold's.
func ValidationText(v *score.Validation) string {
	return figuresText(validationFacts(v), v.Figures, v.Grouping) + "\n" + Table(foldRows(v)) + remarkLines(v.Remarks)
}

func comparisonFacts(c *score.Comparison) []Fact {
	method := "expected log predictive density (elpd) of those rows; higher is better"
	if c.Method == score.PSISLOO {
		method = "expected log predictive density (elpd), each row left out in turn by PSIS-LOO; higher is better"
	}
	return append(basisFacts(c.Rows), Fact{"Score", method})
}

func standingRows(c *score.Comparison) [][]string {
	rows := [][]string{{"fit", "elpd", "difference", "se"}}
	if c.Method == score.PSISLOO {
		rows[0] = append(rows[0], "rows with high k")
	}
	for _, s := range c.Fits {
		row := []string{s.Fit, figure("%.1f", s.ELPD), figure("%.1f", s.Difference), figure("%.1f", s.SE), words.Number(s.Unreliable)}
		rows = append(rows, row[:len(rows[0])])
	}
	return rows
}

// rivalRows is nil if the rows were fitted.
func rivalRows(c *score.Comparison) [][]string {
	if c.Fits[0].Figures == nil {
		return nil
	}
	rows := [][]string{briefHeader(c.Fits[0].Figures.Decision != nil, "fit")}
	for _, s := range c.Fits {
		rows = append(rows, briefCells(*s.Figures, s.Fit))
	}
	return rows
}

// ComparisonText ranks the fits, and ends with the verdict.
func ComparisonText(c *score.Comparison) string {
	text := factLines(comparisonFacts(c)) + "\n" + Table(standingRows(c))
	if rows := rivalRows(c); rows != nil {
		text += "\n" + Table(rows)
	}
	return text + remarkLines(c.Remarks) + "\n" + wrap("", c.Verdict)
}

// pointCells writes an estimate in percentage points, to the precision that its interval supports.
func pointCells(e score.Estimate, signed bool) (cells []string) {
	for _, v := range []float64{e.Mean, e.Lower, e.Upper} {
		cell := Rounded(100*v, 100*(e.Upper-e.Lower)/4)
		if signed && v > 0 {
			cell = "+" + cell
		} else if !signed {
			cell = uncertain(cell, v)
		}
		cells = append(cells, cell)
	}
	return cells
}

// EffectsText lists the average effects and, if asked, the curves.
func EffectsText(e *score.Effects, withCurves bool) string {
	over := "all " + words.Count(e.Rows, "row")
	if e.Sampled {
		over = "a weighted sample of " + words.Count(e.Rows, "row") + ", whose error is in the intervals"
	}
	rows, curves := [][]string{{"predictor", "effect", "2.5%", "97.5%"}}, ""
	for _, p := range e.Predictors {
		for _, change := range p.Changes {
			rows = append(rows, append([]string{fmt.Sprintf("%s: from %s to %s", p.Predictor, change.From, change.To)}, pointCells(change.Estimate, true)...))
		}
		if p.Slope != nil {
			rows = append(rows, append([]string{p.Predictor + ": slope, per unit"}, pointCells(*p.Slope, true)...))
		}
		curve := [][]string{{p.Predictor, "mean p (%)", "2.5%", "97.5%"}}
		for _, point := range p.Curve {
			curve = append(curve, append([]string{point.Value}, pointCells(point.Estimate, false)...))
		}
		if withCurves {
			curves += "\n" + Table(curve)
		}
	}
	about := "The change in the event's probability, in percentage points, when one predictor changes and the others stay as they are. It is averaged over " + over + "."
	return wrap("", withWeighting(about, e.Weighting)) + "\n" + Table(rows) + curves + remarkLines(e.Remarks)
}
