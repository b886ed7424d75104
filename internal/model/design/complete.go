package design

// This file completes a draft from the profile of the whole table.

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/formula"
	"github.com/gevreg/gevreg/internal/model/stray"
)

// Findings are what completing a spec has to tell the user.
type Findings struct {
	Census Census
	notice.Remarks
	Strays []stray.Column
	// OneOutcome says, by name, whether a level has only one outcome in all the fitted rows. The slope of a variable
	// with two levels stands for both. It lacks the levels that were not counted, such as those of cut().
	OneOutcome map[string]bool
}

// Complete follows SettleTypes. It settles the event, the levels, the knots and the terms. The table has rows, and the sample is nil only if no row is used.
func (s *Spec) Complete(p *Profile, request Request, sample *Sample) (*Findings, error) {
	switch {
	case p.Excluded == p.Rows:
		return nil, notice.New(NoRowChosen, "none of the %s meets the condition %s; text is matched exactly, in its case", words.Count(p.Rows, "row"), s.Where)
	case p.Used == 0 && p.HeldOut > 0:
		return nil, notice.New(AllHeldOut, "no row is left to fit%s", p.whyDropped(s))
	case p.Used == 0:
		return nil, notice.New(NoUsableRow, "no row can be used%s; leave such columns out of the formula", p.whyDropped(s))
	}
	if err := s.checkPresent(p); err != nil {
		return nil, err
	}
	for i := range s.Variables {
		if err := s.decideLevels(&s.Variables[i], &p.Variables[i]); err != nil {
			return nil, err
		}
	}
	event, nonEvent, err := s.decideOutcome(p)
	if err != nil {
		return nil, err
	}
	f := &Findings{Census: p.census(s), Strays: s.strays(p)}
	s.warnOfLabels(p, f)
	f.Warn(s.ZoneWarnings(request.Frame)...)
	if err := s.reviewTypes(p, request.Frame, f); err != nil {
		return nil, err
	}
	f.Census.Events, f.Census.NonEvents = event.Weight, nonEvent.Weight
	sampled, err := s.readSample(sample)
	if err != nil {
		return nil, err
	}
	if err := s.learnShapes(p, sampled, f); err != nil {
		return nil, formula.Locate(err, "", s.Formula)
	}
	if err := cmp.Or(s.checkNested(), s.checkIdentifiers(p, sampled, f)); err != nil {
		return nil, err
	}
	if s.KeepsMissing {
		s.addIndicators(p, sampled, request.Plain, f)
	}
	if err := s.chooseBaselines(p, sampled, request, f); err != nil {
		return nil, err
	}
	f.compareDropped(event, nonEvent)
	s.chooseContrasts()
	s.dropConstants(p, f)
	if err := s.checkSize(); err != nil {
		return nil, err
	}
	if err := s.completeGroups(p, sampled, f); err != nil {
		return nil, formula.Locate(err, "", s.Formula)
	}
	s.spreadBases()
	s.compile()
	for _, v := range s.Variables {
		v.warnOfLevels(s.typeOf(v), f)
	}
	return f, nil
}

func (s *Spec) decideLevels(v *Variable, e *Evidence) error {
	if !s.hasLevels(*v) {
		if e.Stray == nil {
			return nil
		}
		word := *e.Stray
		return word.With(append(slices.Clone(word.Values), v.Expr.String())...)
	}
	texts := slices.Collect(maps.Values(e.Levels))
	v.ByValue = s.typeOf(*v).Kind != table.Label && v.groupsCells() && !slices.ContainsFunc(texts, func(t table.Text) bool { return !t.IsNumber })
	slices.SortFunc(texts, func(a, b table.Text) int {
		if v.ByValue || s.typeOf(*v).Kind == table.Flag { // false comes first
			return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.Text, b.Text))
		}
		return cmp.Compare(a.Text, b.Text)
	})
	for _, text := range texts {
		v.Levels = append(v.Levels, v.level(text))
	}
	if v.Levels = slices.Compact(v.Levels); v.call(formula.Lump) == nil {
		return nil
	}
	counts := map[string]float64{}
	for _, text := range texts {
		counts[v.level(text)] += e.Counts[text.Text]
	}
	return v.lump(counts)
}

// level returns the name of the level that a cell belongs to.
func (v *Variable) level(cell table.Text) string {
	switch {
	case v.Logical && cell.IsNumber:
		return strings.ToUpper(strconv.FormatBool(cell.Number != 0))
	case v.ByValue:
		return cell.ByValue()
	}
	return cell.Text
}

// compareDropped warns when the dropped rows' event rate is over three standard
// errors from that of the rest, and dropping them moves the rate by over 2% of itself.
func (f *Findings) compareDropped(event, nonEvent *OutcomeValue) {
	all, used := float64(event.Rows-event.HeldOut+nonEvent.Rows-nonEvent.HeldOut), float64(event.Used+nonEvent.Used)
	if all <= used || f.Census.Incomplete == 0 {
		return
	}
	before, after := float64(event.Rows-event.HeldOut)/all, float64(event.Used)/used
	dropped := float64(event.Rows-event.HeldOut-event.Used) / (all - used)
	if math.Abs(dropped-after) > 3*math.Sqrt(before*(1-before)*(1/used+1/(all-used))) && math.Abs(after/before-1) > 0.02 {
		f.Warn(notice.New(BiasedDropping,
			"Dropping rows with missing cells moves the event rate from %.3g%% to %.3g%%, so the fit may not describe the whole table.",
			100*before, 100*after).In(f.Census.Missing[0].Column))
	}
}

func (s *Spec) isConstant(term Term, p *Profile) bool {
	return !slices.ContainsFunc(term.Variables, func(i int) bool {
		v, span := s.Variables[i], p.Variables[i].Range
		return len(v.Levels) > 1 || v.Levels == nil && span[0] != span[1]
	})
}

// productName names a term by what its variables are made from.
func (s *Spec) productName(term Term) string {
	var labels []string
	for _, i := range term.Variables {
		labels = append(labels, s.Variables[i].source().Label())
	}
	return joinProduct(labels)
}

func (s *Spec) dropConstants(p *Profile, f *Findings) {
	s.Terms = slices.DeleteFunc(s.Terms, func(term Term) bool {
		constant := s.isConstant(term, p)
		if constant {
			f.Note(notice.New(ConstantTerm, "%s is the same in every row used, so it is left out.", s.productName(term)))
		}
		return constant || s.width(term) == 0
	})
}

const mostParameters = 2000

func errTooManyParameters(n int, widest string) error {
	return notice.New(TooManyParameters, "the model has at least %s parameters, and the limit is %s; leave some terms out of the formula%s", words.Number(n), words.Number(mostParameters), widest)
}

func (s *Spec) checkSize() error {
	total := 1
	for _, term := range s.Terms {
		total += s.spreadWidth(term)
	}
	if total <= mostParameters {
		return nil
	}
	var parts []string
	for _, v := range slices.MaxFunc(s.Terms, func(a, b Term) int { return s.spreadWidth(a) - s.spreadWidth(b) }).Variables {
		parts = append(parts, s.Variables[v].Expr.String())
	}
	return errTooManyParameters(total, ", such as the widest, "+joinProduct(parts))
}
