package report

// This file lays out a page's coefficients, with a bar for each.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
)

const aboutBars = "So that they can be compared, the bars show a numeric slope per unit of its column's spread; the figures are per unit."

type estimateRow struct {
	name string
	fitted.Estimate
	unit float64 // what the bar multiplies by; 0 for no bar
	more []string
}

// unitOf gives the scale of a parameter's column, 1 for a level, and 0 for what is not a slope.
func unitOf(m *design.Model, parameter int) float64 {
	if parameter < 1 || parameter > len(m.Slopes) {
		return 0
	}
	return m.Slopes[parameter-1].Scale
}

// barAxis lets the widest tenth of many intervals run off its ends, as they would squeeze the rest.
func barAxis(rows []estimateRow) *axis {
	reaches := []float64{0}
	for _, r := range rows {
		reaches = append(reaches, r.unit*math.Abs(r.Mean), r.unit*max(-r.Lower, r.Upper))
	}
	slices.Sort(reaches)
	limit, low, high := 3*reaches[len(reaches)*9/10], 0.0, 0.0
	for _, r := range rows {
		low, high = min(low, max(r.unit*r.Lower, -limit)), max(high, min(r.unit*r.Upper, limit))
	}
	a := linearAxis("", low, high, "")
	if low == high {
		a.Ticks = nil
	}
	return &a
}

// estimateTables folds away each term that has many levels.
func estimateTables(title string, rows []estimateRow, a *axis, more ...string) []pageTable {
	const mostUnfolded = 15
	term := func(r estimateRow) string {
		name, _, _ := strings.Cut(r.name, "[")
		return name
	}
	sizes, places := map[string]int{}, map[string]int{}
	for _, r := range rows {
		sizes[term(r)]++
	}
	tables := []pageTable{{Header: append([]string{title, "mean", "2.5%", "97.5%", "sd"}, more...), Axis: a}}
	for _, r := range rows {
		name := term(r)
		if sizes[name] > mostUnfolded && places[name] == 0 {
			places[name] = len(tables)
			tables = append(tables, pageTable{Folded: fmt.Sprintf("%s: %d coefficients", name, sizes[name]), Header: tables[0].Header, Axis: a})
		}
		row := pageRow{Cells: append([]string{r.name, Rounded(r.Mean, r.SD), Rounded(r.Lower, r.SD), Rounded(r.Upper, r.SD), Rounded(r.SD, r.SD)}, r.more...)}
		if r.unit > 0 {
			row.Bar = a.bar(r.unit*r.Lower, r.unit*r.Mean, r.unit*r.Upper)
		}
		tables[places[name]].Rows = append(tables[places[name]].Rows, row)
	}
	return tables
}
