package design

// This file decides which value of the outcome is the event.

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
)

// Outcome is the left-hand side. With trials it counts events. Otherwise it takes
// two values, matched in any case; if they are not set, any usual spelling will do.
type Outcome struct {
	Expr     *formula.Expr `json:"expression"`
	Event    string        `json:"event,omitempty"`
	NonEvent string        `json:"non_event,omitempty"`
}

// usualOutcome reads a flag, or the −1 that stands beside 1.
func usualOutcome(text table.Text) (event, known bool) {
	if text.IsNumber && text.Number == -1 {
		return false, true
	}
	return table.Truth(text)
}

func outcomeKey(text table.Text) string {
	if text.IsNumber {
		return table.FormatNumber(text.Number)
	}
	return strings.ToLower(text.Text)
}

// classify reports whether a value is the event, and whether it is a known value at all. A fit of one pair of flags knows the others.
func (o Outcome) classify(text table.Text) (event, known bool) {
	if o.NonEvent == "" {
		return usualOutcome(text)
	}
	ownEvent, ownOther := table.Cell(o.Event), table.Cell(o.NonEvent)
	if key := outcomeKey(text); key == outcomeKey(ownEvent) || key == outcomeKey(ownOther) {
		return key == outcomeKey(ownEvent), true
	}
	eventTruth, first := usualOutcome(ownEvent)
	otherTruth, second := usualOutcome(ownOther)
	truth, third := table.Truth(text)
	known = first && second && third && eventTruth != otherTruth
	return known && truth == eventTruth, known
}

func (o Outcome) unknown(text string) *notice.Notice {
	if o.NonEvent == "" {
		return notice.New(NotAnOutcome, "%s is not an outcome; use 0 and 1", words.Quote(text)).With(text)
	}
	return notice.New(UnknownOutcome, "%s is neither the event, %s, nor the other outcome, %s; correct the cell", words.Quote(text), words.Quote(o.Event), words.Quote(o.NonEvent)).With(text)
}

func noExposure() *notice.Notice {
	return notice.New(EventWithoutExposure, "an event cannot happen with an exposure of 0; correct or remove the row")
}

// OutcomeValue tallies one value of the outcome.
type OutcomeValue struct {
	Text       string        `json:"text"` // as first spelled
	First      notice.Place  `json:"first"`
	Rows       int64         `json:"rows"`
	Used       int64         `json:"used"`
	HeldOut    int64         `json:"held_out,omitempty"`
	Weight     float64       `json:"weight"` // of the rows used
	NoExposure *notice.Place `json:"no_exposure,omitempty"`
}

// mostOutcomeValues bounds the tally when the outcome is not what the user thought.
const mostOutcomeValues = 50

// The keys under which counts of trials are tallied.
const (
	countedEvents    = "1"
	countedNonEvents = "0"
)

func (p *Profile) outcomeValue(key, text string, at notice.Place) *OutcomeValue {
	if p.Outcomes[key] == nil {
		if len(p.Outcomes) == mostOutcomeValues {
			return &OutcomeValue{}
		}
		p.Outcomes[key] = &OutcomeValue{Text: text, First: at}
	}
	return p.Outcomes[key]
}

func (v *OutcomeValue) use(c *cells, row int, count float64) {
	v.Used, v.Weight = v.Used+1, v.Weight+count*c.weight(row)
	if c.exposure != nil && c.exposure[row] == 0 && v.NoExposure == nil {
		v.NoExposure = new(c.block.Place(row))
	}
}

func (s *Stratum) add(row int, size float64) {
	s.Rows, s.Sizes = append(s.Rows, row), append(s.Sizes, size)
}

func (p *Profile) tallyCounts(c *cells) map[string]*Stratum {
	strata := map[string]*Stratum{countedEvents: {}, countedNonEvents: {}}
	for _, row := range c.used {
		events, stratum := c.outcome.Numbers[row], countedNonEvents
		if events > 0 {
			stratum = countedEvents
			p.outcomeValue(countedEvents, "events", notice.Place{}).use(c, row, events)
		}
		if events < c.trials[row] {
			p.outcomeValue(countedNonEvents, "non-events", notice.Place{}).use(c, row, c.trials[row]-events)
		}
		strata[stratum].add(row, c.trials[row]*c.weight(row))
	}
	return strata
}

func (p *Profile) tallyOutcome(c *cells, heldOut []int) map[string]*Stratum {
	if c.trials != nil {
		return p.tallyCounts(c)
	}
	coded, strata := c.outcome.AsCodes(), map[string]*Stratum{}
	values, stratumOf := make([]*OutcomeValue, len(coded.Texts)), make([]*Stratum, len(coded.Texts))
	values[0] = &OutcomeValue{}
	for row, code := range coded.Codes {
		if values[code] == nil {
			key := outcomeKey(coded.Texts[code])
			strata[key] = cmp.Or(strata[key], &Stratum{})
			values[code], stratumOf[code] = p.outcomeValue(key, coded.Texts[code].Text, c.block.Place(row)), strata[key]
		}
		values[code].Rows++
	}
	for code, stratum := range stratumOf {
		if stratum != nil {
			rows := int(values[code].Rows)
			stratum.Rows, stratum.Sizes = make([]int, 0, rows), make([]float64, 0, rows)
		}
	}
	for _, row := range heldOut {
		values[coded.Codes[row]].HeldOut++
	}
	for _, row := range c.used {
		values[coded.Codes[row]].use(c, row, 1)
		stratumOf[coded.Codes[row]].add(row, c.weight(row))
	}
	return strata
}

// decideOutcome returns the tallies of the event and of the other value.
func (s *Spec) decideOutcome(p *Profile) (event, nonEvent *OutcomeValue, err error) {
	name := words.Quote(s.Outcome.Expr.Label())
	keys := slices.SortedFunc(maps.Keys(p.Outcomes), func(a, b string) int {
		if more := p.Outcomes[b].Rows - p.Outcomes[a].Rows; more != 0 {
			return int(more)
		}
		return strings.Compare(a, b)
	})
	var listed []string
	for _, key := range keys {
		listed = append(listed, fmt.Sprintf("%s (%s)", words.Quote(p.Outcomes[key].Text), words.Count(p.Outcomes[key].Rows, "row")))
	}
	switch {
	case len(keys) > 2:
		third := p.Outcomes[keys[2]]
		return nil, nil, notice.New(ManyOutcomes, "the outcome needs two values, and has %s; correct the cells", words.List(listed)).At(third.First).In(s.Outcome.Expr.Label()).With(third.Text)
	case len(keys) == 1 && s.Trials != "":
		return nil, nil, notice.New(OneOutcome, "the outcome %s counts only %s; a fit needs both events and non-events", name, p.Outcomes[keys[0]].Text)
	case len(keys) == 1:
		return nil, nil, notice.New(OneOutcome, "the outcome %s has only one value, %s; a fit needs both events and non-events", name, listed[0])
	}
	first, firstKnown := usualOutcome(table.Cell(keys[0]))
	second, secondKnown := usualOutcome(table.Cell(keys[1]))
	kind := s.typeOf(Variable{Expr: s.Outcome.Expr})
	index := slices.Index(keys, outcomeKey(kind.Read(table.Cell(s.Outcome.Event))))
	if kind.Kind == table.Label && !table.Cell(keys[0]).IsNumber { // such as N and T, which are no pair
		firstKnown = false
	}
	switch {
	case s.Outcome.Event != "" && index < 0:
		return nil, nil, notice.New(UnknownEvent, "the event is given as %s, but the outcome %s has the values %s; choose one of those", words.Quote(s.Outcome.Event), name, words.List(listed)).With(keys...)
	case s.Outcome.Event != "":
	case !firstKnown || !secondKnown || first == second:
		return nil, nil, notice.New(UnclearEvent, "the outcome %s has the values %s; say which is the event", name, words.List(listed)).With(keys...)
	case first:
		index = 0
	default:
		index = 1
	}
	event, nonEvent = p.Outcomes[keys[index]], p.Outcomes[keys[1-index]]
	for _, v := range []*OutcomeValue{event, nonEvent} {
		if v.Used == 0 {
			return nil, nil, notice.New(OneOutcome, "every row in which the outcome %s is %s was dropped%s; a fit needs both values", name, words.Quote(v.Text), p.whyDropped(s))
		}
	}
	if event.NoExposure != nil {
		return nil, nil, noExposure().At(*event.NoExposure).In(s.Exposure)
	}
	if s.Trials == "" {
		s.Outcome.Event, s.Outcome.NonEvent = event.Text, nonEvent.Text
	}
	return event, nonEvent, nil
}
