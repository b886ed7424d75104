package groups

// This file looks for groups that the data cannot support, or that were probably not meant as they are.

import (
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/design"
)

// fewestRepeats is how many rows must share a level with an earlier one, unless that is a tenth of them. Only those show how the levels vary.
const fewestRepeats = 20

// review refuses a group whose spread the data could not show.
func (p *pile) review(surveyed *survey.Survey) (remarks notice.Remarks, err error) {
	rows, places := surveyed.Census.Used, p.places(len(p.settled[0].Columns))
	for g, d := range p.dictionaries {
		group, repeats := &p.groups[g], rows-int64(len(d.keys))
		name := group.Name()
		switch {
		case len(d.keys) == 1:
			return remarks, notice.New(OneLevel, "%s is %s in every row used, and effects need two or more levels to vary; remove %s from the formula",
				name, words.Quote(design.LevelLabel(d.keys[0])), group).In(name)
		case repeats < fewestRepeats && 10*repeats < rows && surveyed.Model.Spec.Trials == "":
			return remarks, notice.New(LevelPerRow, "%s has %s in %s, and one yes or no for each cannot show how they vary; remove %s from the formula",
				name, words.Count(len(d.keys), "level"), words.Count(rows, "row"), group).In(name)
		case slices.ContainsFunc(p.groups[:g], func(earlier design.Group) bool { return earlier.Name() == name }):
			continue
		}
		if pairs := design.Lookalikes(d.keys); pairs != nil {
			remarks.Warn(notice.New(design.LookalikeLevels, "%s has levels that look alike, and each has its own effect: %s. If they are the same, give them one spelling.", name, words.List(pairs)).In(name))
		}
		for h := range g {
			if other := &p.groups[h]; group.Intercept && other.Intercept && len(d.keys) == len(p.dictionaries[h].keys) && p.determines(places[g], places[h]) {
				remarks.Warn(notice.New(SameGroups, "%s and %s divide the rows alike, so the data cannot tell their sds apart. Keep one of the two terms.", other.Name(), name).In(name))
			}
		}
	}
	return remarks, nil
}

// determines reports whether rows that agree in one column agree in another.
func (p *pile) determines(column, other int) bool {
	seen := map[float64]float64{}
	for _, batch := range p.settled {
		for i, level := range batch.Columns[column] {
			if earlier, found := seen[level]; found && earlier != batch.Columns[other][i] {
				return false
			}
			seen[level] = batch.Columns[other][i]
		}
	}
	return true
}
