package design

// This file settles the types of a spec's columns. They are guessed from the start of the table,
// and the profile, which sees all of it, is made again in the rare case that the guess changed what it found.

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/calendar"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/formula"
	"github.com/gevreg/gevreg/internal/model/stray"
)

// Typed returns a block, which was read with the given requests, with its cells as the spec reads them.
func (s *Spec) Typed(block *table.Block, read []table.Request) *table.Block {
	typed := *block
	typed.Columns = slices.Clone(block.Columns)
	for i, request := range read {
		if t := s.Types[request.Name]; !request.Verbatim && (t.Kind != table.Number || t.Stored == table.Single || block.Columns[i].Codes != nil) {
			typed.Columns[i] = t.Apply(block.Columns[i])
		}
	}
	return &typed
}

// computed lists the expressions that are wanted as numbers, as against the columns that are taken as they are.
func (s *Spec) computed() []*formula.Expr {
	all := append(slices.Clone(s.Offsets), s.Where, s.trials(), columnNamed(s.Weights), columnNamed(s.Exposure))
	for _, e := range append(s.groupings(), s.Outcome.Expr) {
		if e != nil && e.Kind != formula.Column {
			all = append(all, e)
		}
	}
	for _, v := range s.Variables {
		if v.source().Kind != formula.Column || v.needsNumbers() {
			all = append(all, v.source())
		}
	}
	return slices.DeleteFunc(all, func(e *formula.Expr) bool { return e == nil })
}

func (s *Spec) computedColumns() (names []string) {
	for _, e := range s.computed() {
		names = append(names, e.Columns()...)
	}
	return names
}

// columnNamed is nil for no name.
func columnNamed(name string) *formula.Expr {
	if name == "" {
		return nil
	}
	return &formula.Expr{Kind: formula.Column, Name: name}
}

// GuessTypes prepares a draft for its first profile.
func (s *Spec) GuessTypes(ctx context.Context, source table.Source) error {
	if err := checkRanks(source.Storage().Frame, s.computed()...); err != nil {
		return err
	}
	var names []string
	s.storage = source.Storage()
	for i, request := range s.Columns {
		names = append(names, request.Name)
		s.Columns[i].AsText = request.AsText || s.storage.Declared[request.Name] == table.Label
	}
	return s.setTypes(table.GuessTypes(ctx, source, names, s.computedColumns()))
}

func (s *Spec) setTypes(types map[string]table.Type) error {
	s.Types = types
	for _, v := range s.Variables {
		if v.Expr.Kind == formula.Column && s.hasLevels(v) {
			s.Columns[s.column(v.Expr.Name)].AsText = true
		}
	}
	for _, e := range s.computed() {
		if err := e.CheckTypes(types); err != nil {
			return err
		}
	}
	return nil
}

// typeOf gives the type of a variable that is a column, even inside factor() or lump().
func (s *Spec) typeOf(v Variable) table.Type {
	if source := v.source(); source.Kind == formula.Column && !v.needsNumbers() {
		return s.Types[source.Name]
	}
	return table.Type{}
}

// hasLevels reports whether each of a draft variable's cells is a level.
func (s *Spec) hasLevels(v Variable) bool {
	kind := s.typeOf(v).Kind
	return v.groupsCells() || kind != "" && kind != table.Number
}

// SettleTypes takes the types from a profile of the whole table, and reports whether that has to be made again.
func (s *Spec) SettleTypes(p *Profile) (again bool, err error) {
	types, computed := map[string]table.Type{}, append(s.computedColumns(), columnsOf(s.groupings()...)...)
	for i, request := range s.Columns {
		clues, guess := &p.Clues[i], s.Types[request.Name]
		settled := s.storage.Type(request.Name, clues)
		if types[request.Name] = settled; settled == guess {
			continue
		}
		again = again || clues.Alters(guess) || clues.Alters(settled) || settled.Kind != guess.Kind && slices.Contains(computed, request.Name)
	}
	err = s.setTypes(types)
	for i, v := range s.Variables {
		again = again || s.hasLevels(v) && p.Variables[i].SpellingLost
	}
	return again, err
}

// clues describes a block as it was parsed. The cells of rows that the condition leaves out bear on
// the order of dates and on leading zeros, but cannot make a column of numbers into one of labels.
func (c *cells) clues(parsed *table.Block) []table.Clues {
	all := make([]table.Clues, len(parsed.Columns))
	for i := range parsed.Columns {
		if all[i] = parsed.Columns[i].Clues(); c.excluded > 0 && i < c.spec.required() {
			blanked := blank(parsed.Columns[i], c.out)
			chosen := blanked.Clues()
			all[i].Numbers, all[i].Words, all[i].Units = chosen.Numbers, chosen.Words, chosen.Units
		}
	}
	return all
}

// reviewTypes refuses the numbers that cannot be computed with, and says how cells were read.
func (s *Spec) reviewTypes(p *Profile, frame table.Frame, f *Findings) error {
	computed := s.computedColumns()
	for i, v := range s.Variables {
		if !s.hasLevels(v) {
			computed = append(computed, v.source().Columns()...)
		} else if name := v.Expr.Name; v.Expr.Kind == formula.Column && s.Types[name].Digits && frame[name].Levels == nil {
			f.Note(DigitsNote(name, &p.Clues[s.column(name)]))
		} else {
			v.noteMergedSpellings(p.Variables[i], f)
		}
	}
	for i, request := range s.Columns {
		if conflict := s.storage.Conflict(request.Name, &p.Clues[i]); conflict != nil && slices.Contains(computed, request.Name) {
			return conflict
		}
		f.Note(s.storage.Notes(request.Name, &p.Clues[i])...)
		if ends := p.Extremes[i]; len(ends) > 0 && slices.Contains(computed, request.Name) && !s.readsAsDate(request.Name) && !slices.ContainsFunc(ends, func(v stray.Value) bool { return !spellsDate(v.Value) }) {
			f.Warn(notice.New(DatesAsNumbers, "%s holds numbers such as %.0f, which look like dates, and so leap at the end of each month. Write year(%s) or month(%[3]s), or save them as 2024-01-31.",
				request.Name, ends[0].Value, formula.Quote(request.Name)).In(request.Name))
		}
	}
	for _, e := range s.computed() {
		for _, name := range e.Divided() {
			if long := p.Clues[s.column(name)].Signs[table.Long]; long != "" {
				return notice.New(LongDivided, "%s holds numbers such as %s, whose last digits are lost in arithmetic, so %%%% cannot be taken of it", name, long).In(name)
			}
		}
	}
	return nil
}

func spellsDate(v float64) bool {
	_, isDate := calendar.Parse(table.FormatNumber(v))
	return isDate && v > 1900_00_00 && v < 2100_00_00
}

// readsAsDate reports whether some term takes the year, month or weekday of a column.
func (s *Spec) readsAsDate(column string) bool {
	return slices.ContainsFunc(s.predictors(), func(e *formula.Expr) bool { return e.TakesPartOf(column) })
}

// checkUnits refuses a block that is being scored, if its units are not the fit's. A fit checks the whole table's.
func (c *cells) checkUnits(parsed *table.Block) {
	for i, request := range c.spec.Columns[:c.spec.required()] {
		if t := c.spec.Types[request.Name]; t.Kind == table.Number && parsed.Columns[i].Codes != nil && !request.AsText {
			clues := parsed.Columns[i].Clues()
			if conflict := clues.Conflict(request.Name, t.Unit); conflict != nil && c.failure == nil {
				c.failure = conflict.At(notice.Place{File: parsed.Place(0).File})
			}
		}
	}
}

// DigitsNote explains why a column of numbers has levels.
func DigitsNote(name string, clues *table.Clues) *notice.Notice {
	reason := "is stored as text"
	if padded := clues.Signs[table.Padded]; padded != "" {
		reason = "has leading zeros, as in " + words.Quote(padded)
	}
	return notice.New(DigitsAsLabels, "%s %s, so its values are labels. If it is a quantity, write %s(%s).", name, reason, formula.AsNumeric, formula.Quote(name)).In(name)
}

// otherUse adds, to advice on a column with too many levels, how its type could make it a number.
func otherUse(v Variable, t table.Type) string {
	switch name := v.source().String(); {
	case t.Kind == table.Date:
		return ". For its parts write year(" + name + "), factor(month(" + name + ")) or factor(weekday(" + name + ")), and for a trend as.numeric(" + name + ")"
	case t.Digits:
		return ". It is stored as text or has leading zeros; if it is a quantity, write as.numeric(" + name + ")"
	}
	return ""
}

// HasDates reports whether reading another table takes a look at it first, which a pipe must be kept for.
func (s *Spec) HasDates() bool { return s.dateColumns() != nil }

func (s *Spec) dateColumns() (names []string) {
	for _, request := range s.Columns {
		if t := s.Types[request.Name]; t.Kind == table.Date && t.Order != table.Unsettled {
			names = append(names, request.Name)
		}
	}
	return names
}

// ForTable returns the spec with its dates in the order of another table. Where that table leaves
// the order open, the fit's holds, if the dates are written as the fitted ones were.
func (s *Spec) ForTable(ctx context.Context, source table.Source) *Spec {
	dates := slices.DeleteFunc(s.dateColumns(), func(name string) bool { _, err := table.Find(source.Columns(), name); return err != nil })
	if len(dates) == 0 {
		return s
	}
	d := *s
	d.Types = maps.Clone(s.Types)
	for name, found := range table.GuessTypes(ctx, source, dates, dates) {
		if own := d.Types[name]; found.Order != table.Unsettled || found.Form != own.Form {
			own.Order = cmp.Or(found.Order, source.Storage().Dates, own.Order)
			d.Types[name] = own
		}
	}
	return &d
}
