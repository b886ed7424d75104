package design

// This file counts each level's outcomes, and chooses the level that the others are compared with.

import (
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/formula"
)

// LevelOutcomes weighs the fitted rows by the key of their outcome, and then by their cell. A missing cell is "".
type LevelOutcomes map[string]map[string]float64

func (l LevelOutcomes) add(key, cell string, weight float64) {
	if l[key] == nil {
		if len(l) == 2 { // a third outcome stops the run
			return
		}
		l[key] = map[string]float64{}
	}
	l[key][cell] += weight
}

// levelOutcomes counts the cells that are among a variable's levels so far.
func (c *cells) levelOutcomes(column *table.Column, levels map[string]table.Text, strata map[string]*Stratum) LevelOutcomes {
	weights := map[string][]float64{}
	if c.trials != nil {
		events, nonEvents := make([]float64, len(column.Texts)), make([]float64, len(column.Texts))
		for _, row := range c.used {
			events[column.Codes[row]] += c.weight(row) * c.outcome.Numbers[row]
			nonEvents[column.Codes[row]] += c.weight(row) * (c.trials[row] - c.outcome.Numbers[row])
		}
		weights[countedEvents], weights[countedNonEvents] = events, nonEvents
	} else if len(strata) <= 2 {
		for key, stratum := range strata {
			byCode := make([]float64, len(column.Texts))
			for i, row := range stratum.Rows {
				byCode[column.Codes[row]] += stratum.Sizes[i]
			}
			weights[key] = byCode
		}
	}
	counts := LevelOutcomes{}
	for key, byCode := range weights {
		for code, weight := range byCode {
			if _, listed := levels[column.Texts[code].Text]; weight > 0 && (listed || code == 0) {
				counts.add(key, column.Texts[code].Text, weight)
			}
		}
	}
	return counts
}

// outcomesByLevel counts from all the fitted rows or, under cut(), whose levels the profile cannot know, from the sample.
func (s *Spec) outcomesByLevel(variable int, e Evidence, sample *cells) (events, nonEvents []float64) {
	v := &s.Variables[variable]
	events, nonEvents = make([]float64, len(v.Levels)), make([]float64, len(v.Levels))
	indexes := map[string]int{}
	for i, level := range v.Levels {
		indexes[level] = i
	}
	indexOf := func(cell table.Text) int {
		if cell.Text == "" {
			return indexes[v.FillLevel]
		}
		if i, known := indexes[v.level(cell)]; known {
			return i
		}
		return indexes[v.Other]
	}
	if v.Intervals != nil {
		coded := v.coded(sample.variables[variable])
		rowEvents, rowNonEvents := sample.counts()
		for i, row := range sample.used {
			level := indexOf(coded.Texts[coded.Codes[row]])
			events[level], nonEvents[level] = events[level]+sample.inflation[row]*rowEvents[i], nonEvents[level]+sample.inflation[row]*rowNonEvents[i]
		}
		return events, nonEvents
	}
	eventKey := countedEvents
	if s.Trials == "" {
		eventKey = outcomeKey(table.Cell(s.Outcome.Event))
	}
	for key, weights := range e.Outcomes {
		into := nonEvents
		if key == eventKey {
			into = events
		}
		for _, cell := range slices.Sorted(maps.Keys(weights)) {
			into[indexOf(e.Levels[cell])] += weights[cell]
		}
	}
	return events, nonEvents
}

// thinBaseline is the count of either outcome under which a baseline's own uncertainty would widen every other level's interval.
const thinBaseline = 5

// chooseBaselines also records the levels' shares.
func (s *Spec) chooseBaselines(p *Profile, sample *cells, request Request, f *Findings) error {
	declared := make([]bool, len(s.Variables))
	f.OneOutcome = map[string]bool{}
	for i := range s.Variables {
		declared[i] = s.orderLevels(&s.Variables[i], request.Frame)
	}
	named, err := s.namedBaselines(request.Baselines)
	if err != nil {
		return err
	}
	for i := range s.Variables {
		v := &s.Variables[i]
		if v.Levels == nil {
			continue
		}
		events, nonEvents := s.outcomesByLevel(i, p.Variables[i], sample)
		v.Shares = floats.AddScaledTo(make([]float64, len(events)), events, 1/s.Kept(), nonEvents)
		floats.Scale(1/floats.Sum(v.Shares), v.Shares)
		v.noteThinLevels(events, nonEvents, f)
		at, isNamed := named[i]
		if commonest := floats.MaxIdx(v.Shares); !isNamed && !declared[i] && !request.Plain && min(events[0], nonEvents[0]) < thinBaseline && commonest > 0 {
			f.Note(notice.New(BaselineMoved, "The baseline is %s, the commonest level, since the first, %s, has %s and %s.",
				v.LevelName(v.Levels[commonest]), words.Quote(v.Levels[0]), words.Count(events[0], "event"), words.Count(nonEvents[0], "non-event")).In(v.source().Label()).With(v.Levels[commonest]))
			at = commonest
		}
		v.Levels, v.Shares = toFront(v.Levels, at), toFront(v.Shares, at)
		v.findOneOutcome(toFront(events, at), toFront(nonEvents, at), f.OneOutcome)
	}
	return nil
}

func (v *Variable) findOneOutcome(events, nonEvents []float64, found map[string]bool) {
	if v.Intervals != nil {
		return
	}
	for i, level := range v.Levels {
		if len(v.Levels) == 2 {
			level = v.Levels[1]
		}
		name := v.LevelName(level)
		found[name] = found[name] || (events[i] == 0) != (nonEvents[i] == 0)
	}
}

// manyThinLevels is the number at which pooling is worth the advice.
const manyThinLevels = 10

func (v *Variable) noteThinLevels(events, nonEvents []float64, f *Findings) {
	thin := 0
	for level := range events {
		if min(events[level], nonEvents[level]) < thinBaseline {
			thin++
		}
	}
	if name := v.source(); thin >= manyThinLevels && v.Intervals == nil {
		f.Note(notice.New(ThinLevels, "%d of the %d levels of %s have under %d of one outcome, so their slopes are mostly noise. (1 | %s) in its place would pool them.",
			thin, len(events), name.Label(), thinBaseline, name).In(name.Label()))
	}
}

func toFront[T any](list []T, at int) []T {
	return slices.Concat(list[at:at+1], list[:at], list[at+1:])
}

// namedBaselines returns the index of the level that the user chose, by variable.
func (s *Spec) namedBaselines(baselines map[string]string) (map[int]int, error) {
	var names []string
	for _, v := range s.Variables {
		name := ""
		if v.Levels != nil {
			name = v.source().Label()
		}
		names = append(names, name)
	}
	chosen := map[int]int{}
	choose := func(i int, text string) error {
		v := &s.Variables[i]
		level := v.level(s.typeOf(*v).Read(table.Cell(text)))
		if chosen[i] = slices.Index(v.Levels, level); chosen[i] < 0 {
			return notice.New(UnknownBaseline, "%s has no level %s to be its baseline; its levels are %s", names[i], words.Quote(level), words.QuoteAll(v.Levels)).In(names[i])
		}
		return nil
	}
	for i, v := range s.Variables {
		if v.call(formula.Relevel) == nil {
			continue
		}
		ref := v.call(formula.Relevel).Arg("ref")
		text := ref.Name
		if o, _ := v.options(); ref.Kind != formula.Text { // as in R, a number is a place
			if text = ref.String(); int(o["ref"][0]) <= len(v.Levels) {
				text = v.Levels[int(o["ref"][0])-1]
			}
		}
		if err := choose(i, text); err != nil {
			return nil, formula.Locate(ref.Mismatch("%s", notice.Of(err).Text), "", s.Formula)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(baselines)) {
		i, err := table.Find(names, name)
		if err != nil {
			return nil, notice.New(UnknownBaseline, "a baseline is given for %s, which is not a text column, factor(), cut() or lump() in the formula", words.Quote(name)).In(name)
		}
		if err := choose(i, baselines[name]); err != nil {
			return nil, err
		}
	}
	return chosen, nil
}
