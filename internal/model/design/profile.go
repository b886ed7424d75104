package design

// This file gathers the evidence on which a Spec is completed.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/formula"
	"github.com/gevreg/gevreg/internal/model/stray"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// Profile describes some rows. Its size does not grow with their number.
type Profile struct {
	Rows       int64                    `json:"rows"`
	Complete   int64                    `json:"complete"`
	Used       int64                    `json:"used"`
	Excluded   int64                    `json:"excluded,omitempty"`
	Undecided  int64                    `json:"undecided,omitempty"`
	LabelsHeld []bool                   `json:"labels_held,omitempty"`
	HeldOut    int64                    `json:"held_out,omitempty"`
	Missing    []int64                  `json:"missing"` // for each of the spec's Columns
	Kept       []int64                  `json:"kept"`    // the missing cells of each in the rows used
	Outcomes   map[string]*OutcomeValue `json:"outcomes"`
	Variables  []Evidence               `json:"variables"`
	Clues      []table.Clues            `json:"clues"`    // of each column, as it was parsed
	Extremes   []stray.Extremes         `json:"extremes"` // of each column, in the rows used
}

// Evidence describes one variable. It covers held-out rows too, so that they can be scored.
type Evidence struct {
	// Stray is the first cell that cannot be read as a number.
	Stray *notice.Notice `json:"stray,omitempty"`
	// SpellingLost says that a block held only numbers, and did not keep their text.
	SpellingLost bool `json:"spelling_lost,omitempty"`

	// Levels are the distinct cells of the rows used, up to one past the limit.
	Levels map[string]table.Text `json:"levels,omitempty"`
	// Counts weighs each of the Levels, for lump().
	Counts map[string]float64 `json:"counts,omitempty"`
	// Outcomes divides the Levels' fitted rows by their outcome.
	Outcomes LevelOutcomes `json:"outcomes,omitempty"`
	// Range is the least and greatest number in the rows used.
	Range []float64 `json:"range,omitempty"`
	// Presence is gathered only if the spec KeepsMissing.
	Presence Presence `json:"presence,omitzero"`
	// Moments are gathered only for scale().
	Moments Moments `json:"moments,omitzero"`
}

// The most levels that a variable can have, and the most values that lump() can choose them from.
const (
	MostLevels = 500
	mostLumped = 200_000
)

// NewProfile returns the profile of no rows.
func (s *Spec) NewProfile() *Profile {
	n := len(s.Columns)
	return &Profile{
		LabelsHeld: make([]bool, len(s.soughtLabels())), Missing: make([]int64, n), Kept: make([]int64, n), Extremes: make([]stray.Extremes, n), Clues: make([]table.Clues, n),
		Outcomes: map[string]*OutcomeValue{}, Variables: make([]Evidence, len(s.Variables)),
	}
}

// Stratum is the used rows of a block that have one outcome. With trials, those with any event are one.
type Stratum struct {
	Rows  []int
	Sizes []float64 // how many observations each stands for
}

// Profile describes one block under a draft, and sorts its rows by outcome. It is quicker
// if it is given the Extremes of a profile with which this one will be merged.
func (s *Spec) Profile(block *table.Block, known ...stray.Extremes) (*Profile, map[string]*Stratum, error) {
	c, err := s.read(block)
	if err != nil {
		return nil, nil, err
	}
	p := s.NewProfile()
	for i := range s.required() {
		p.Missing[i] = int64(c.block.Columns[i].Missing - c.excluded)
	}
	coded := map[int]*table.Column{}
	for i, v := range s.Variables {
		if column := c.variables[i]; column.Codes == nil && !v.groupsCells() {
			p.Variables[i] = numberEvidence(c, column)
		} else {
			coded[i] = column.AsCodes()
			p.Variables[i] = textEvidence(c, coded[i], v)
		}
	}
	heldOut := c.holdOut()
	for i, v := range s.Variables {
		if v.Expr.Is(formula.Scale) {
			p.Variables[i].Moments = c.moments(c.variables[i].Numbers)
		}
	}
	if s.KeepsMissing {
		p.countKept(c)
	}
	p.Rows, p.Excluded, p.Complete = int64(block.Rows), int64(c.excluded), int64(c.complete)
	p.Undecided, p.LabelsHeld = int64(c.undecided), c.labelsHeld()
	p.Used, p.HeldOut, p.Extremes, p.Clues = int64(len(c.used)), int64(len(heldOut)), c.extremes(known), c.clues(block)
	strata := p.tallyOutcome(c, heldOut)
	for i, column := range coded {
		p.Variables[i].Outcomes = c.levelOutcomes(column, p.Variables[i].Levels, strata)
	}
	return p, strata, nil
}

func numberEvidence(c *cells, column *table.Column) Evidence {
	var e Evidence
	if low, high := vec.Range(c.pick(column.Numbers)); low <= high {
		e.SpellingLost, e.Range = true, []float64{low, high}
	}
	return e
}

func textEvidence(c *cells, column *table.Column, v Variable) Evidence {
	e, name, lumped := Evidence{Levels: map[string]table.Text{}}, v.source().Label(), v.call(formula.Lump) != nil
	counts, used := column.Counts(), make([]float64, len(column.Texts))
	for _, row := range c.used {
		used[column.Codes[row]] += c.copies(row)
	}
	if lumped {
		e.Counts = map[string]float64{}
	}
	for code := 1; code < len(column.Texts); code++ { // in order of appearance
		text := column.Texts[code]
		if !text.IsNumber && e.Stray == nil && counts[code] > 0 {
			e.Stray = table.NotNumber(text.Text).At(c.block.Place(slices.Index(column.Codes, uint16(code)))).In(name)
		}
		if used[code] > 0 && (lumped || len(e.Levels) <= MostLevels) {
			e.Levels[text.Text] = text
		}
		if used[code] > 0 && lumped {
			e.Counts[text.Text] += used[code]
		}
		if used[code] > 0 && text.IsNumber {
			e.widen([]float64{text.Number, text.Number})
		}
	}
	return e
}

func (e *Evidence) widen(other []float64) {
	if e.Range == nil {
		e.Range = other
	} else if other != nil {
		e.Range = []float64{min(e.Range[0], other[0]), max(e.Range[1], other[1])}
	}
}

// Merge adds the profile of the rows that follow. It refuses a variable with too
// many levels at once, so that a long table is not read to its end first.
func (s *Spec) Merge(p, next *Profile) error {
	p.Rows, p.Complete, p.Used = p.Rows+next.Rows, p.Complete+next.Complete, p.Used+next.Used
	p.Excluded, p.Undecided, p.HeldOut = p.Excluded+next.Excluded, p.Undecided+next.Undecided, p.HeldOut+next.HeldOut
	for i, held := range next.LabelsHeld {
		p.LabelsHeld[i] = p.LabelsHeld[i] || held
	}
	for i, n := range next.Missing {
		p.Missing[i], p.Kept[i] = p.Missing[i]+n, p.Kept[i]+next.Kept[i]
		p.Extremes[i].Merge(next.Extremes[i])
		p.Clues[i].Merge(next.Clues[i])
	}
	for _, key := range slices.Sorted(maps.Keys(next.Outcomes)) {
		from := next.Outcomes[key]
		to := p.outcomeValue(key, from.Text, from.First)
		to.Rows, to.Used, to.Weight = to.Rows+from.Rows, to.Used+from.Used, to.Weight+from.Weight
		to.HeldOut, to.NoExposure = to.HeldOut+from.HeldOut, cmp.Or(to.NoExposure, from.NoExposure)
	}
	for i, from := range next.Variables {
		to, v := &p.Variables[i], s.Variables[i]
		to.Moments.Merge(from.Moments)
		to.Stray, to.SpellingLost = cmp.Or(to.Stray, from.Stray), to.SpellingLost || from.SpellingLost
		to.widen(from.Range)
		to.Presence = Presence{to.Presence.Absent + from.Presence.Absent, to.Presence.Present + from.Presence.Present, to.Presence.Sum + from.Presence.Sum}
		limit, advice := MostLevels, fmt.Sprintf("pool its levels with (1 | %[1]s), or keep the common ones with lump(%[1]s, 20)", v.source())
		if v.call(formula.Lump) != nil {
			limit, advice = mostLumped, "group its values"
		}
		if to.Levels == nil {
			to.Levels, to.Counts, to.Outcomes = map[string]table.Text{}, map[string]float64{}, LevelOutcomes{}
		}
		if len(to.Levels) <= limit {
			maps.Copy(to.Levels, from.Levels)
			for text, count := range from.Counts {
				to.Counts[text] += count
			}
			for key, weights := range from.Outcomes {
				for cell, weight := range weights {
					to.Outcomes.add(key, cell, weight)
				}
			}
		}
		if len(to.Levels) <= limit {
			continue
		}
		t := s.typeOf(v)
		if t.Kind == table.Number { // the rows so far may belie the guess
			t = p.Clues[s.column(v.source().Name)].Type("", "")
		}
		if v.groupsCells() || t.Kind != table.Number && t.Kind != "" {
			return notice.New(TooManyLevels, "%s has over %s different values, such as %s, so it may be an identifier or a date; leave it out with '- %s' in the formula, or %s%s",
				words.Quote(v.source().Label()), words.Number(limit), words.Quote(slices.Min(slices.Collect(maps.Keys(to.Levels)))), v.Expr, advice, otherUse(v, t)).In(v.source().Label())
		}
	}
	return nil
}

// missingByColumn lists the columns that have missing cells, the worst first.
func (p *Profile) missingByColumn(s *Spec) []MissingCells {
	var missing []MissingCells
	for i, n := range p.Missing {
		if n > 0 {
			missing = append(missing, MissingCells{s.Columns[i].Name, n})
		}
	}
	slices.SortStableFunc(missing, func(a, b MissingCells) int { return cmp.Compare(b.Cells, a.Cells) })
	return missing
}

func (p *Profile) census(s *Spec) Census {
	return Census{
		Rows: p.Rows, Used: p.Used, Excluded: p.Excluded, Undecided: p.Undecided, HeldOut: p.HeldOut, Missing: p.missingByColumn(s),
		Incomplete: p.Rows - p.Excluded - p.Complete, Weightless: p.Complete - p.Used - p.HeldOut,
	}
}

func (p *Profile) whyDropped(s *Spec) string {
	why := p.census(s).WhyDropped()
	if p.HeldOut > 0 {
		why = strings.TrimPrefix(why+"; "+words.Number(p.HeldOut)+" held out", "; ")
	}
	return " (" + why + ")"
}
