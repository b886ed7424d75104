package report

// This file shows each group's spread, and its highest and lowest levels.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

func groupSizes(f *fitted.Fit) string {
	var sizes []string
	for g, levels := range f.Pooling.Groups {
		if size := words.Count(levels.Count, "level") + " of " + f.Model.Spec.Groups[g].Name(); !slices.Contains(sizes, size) {
			sizes = append(sizes, size)
		}
	}
	return strings.Join(sizes, ", ") + "; a saved fit lists their effects in levels.csv"
}

// levelsAtEachEnd is how many of a group's are shown.
const levelsAtEachEnd = 8

func groupSection(f *fitted.Fit) section {
	if f.Pooling == nil {
		return section{}
	}
	scale := "linear predictor"
	if f.Model.Family.Link == gevmodel.GEV {
		scale = "log hazard"
	}
	s := section{Title: "Groups", Text: fmt.Sprintf("How far the levels of each term differ, and up to %d of its highest and lowest, with 95%% intervals. An effect adds to the %s. "+
		"A level with few events is drawn towards 0, and has a wide interval. Every level is in levels.csv.", levelsAtEachEnd, scale)}
	names := f.Model.Parameters().Names
	for g, levels := range f.Pooling.Groups {
		group := &f.Model.Spec.Groups[g]
		for k, coefficient := range group.Coefficients() {
			sd, term := f.Summary[slices.Index(names, group.Spreads()[k])], coefficient+" | "+group.Name()
			s.Facts = append(s.Facts, Fact{term, fmt.Sprintf("sd %s (%s to %s), over %s", Rounded(sd.Mean, sd.SD), Rounded(sd.Lower, sd.SD), Rounded(sd.Upper, sd.SD), words.Count(levels.Count, "level"))})
			s.Tables = append(s.Tables, extremeLevels(term, levels, k))
		}
	}
	return s
}

func extremeLevels(term string, levels fitted.Levels, coefficient int) pageTable {
	effects, order := levels.Summary[coefficient], make([]int, levels.Count)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(effects[b].Mean, effects[a].Mean) })
	omitted := max(len(order)-2*levelsAtEachEnd, 0)
	if omitted > 0 {
		order = slices.Delete(order, levelsAtEachEnd, levelsAtEachEnd+omitted)
	}
	low, high := 0.0, 0.0
	for _, level := range order {
		low, high = min(low, effects[level].Lower), max(high, effects[level].Upper)
	}
	scale := linearAxis("", low, high, "")
	t := pageTable{Header: []string{term, "mean", "2.5%", "97.5%", "rows", "events"}, Axis: &scale}
	for i, level := range order {
		if i == levelsAtEachEnd && omitted > 0 {
			t.Rows = append(t.Rows, pageRow{Cells: []string{"(" + words.Count(omitted, "other level") + ")", "", "", "", "", ""}})
		}
		e := effects[level]
		t.Rows = append(t.Rows, pageRow{[]string{
			design.LevelLabel(levels.Keys[level]), Rounded(e.Mean, e.SD), Rounded(e.Lower, e.SD), Rounded(e.Upper, e.SD), words.Number(levels.Rows[level]), words.Number(levels.Events[level]),
		}, scale.bar(e.Lower, e.Mean, e.Upper)})
	}
	return t
}
