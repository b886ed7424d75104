// Package identify finds the slopes that rows cannot settle, and that the prior therefore
// sets: those of collinear columns, and of columns that separate the outcomes.
package identify

// This file words the findings.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Sample is some of a table's rows, with the names of their columns.
type Sample struct {
	*gevmodel.Rows
	// Names are in θ's order. Baselines name each factor's level 0, or are empty where that is no level of one variable.
	Names, Baselines []string
	// AllEvents and AllNonEvents say that the table has no other row with that outcome.
	AllEvents, AllNonEvents bool
	// OneOutcome settles, for the names that it has, whether a level or an indicator separates the whole table's outcomes.
	OneOutcome map[string]bool
}

// Notes name each column whose slope rests on the prior.
func (s Sample) Notes() (notes []*notice.Notice) {
	where := ""
	if !s.AllEvents || !s.AllNonEvents {
		where = " in a sample of " + words.Count(s.Len(), "row")
	}
	groups := collinear(s.Rows)
	for _, group := range groups[:min(len(groups), mostNotes)] {
		notes = append(notes, notice.New(Collinear, "%s are exactly collinear%s. The data cannot tell their slopes apart, so the prior shares the effect among them; "+
			"predictions are unharmed. To read the slopes, leave out what is redundant.", list(s.named(group)), where).With(s.named(group)...))
	}
	if len(groups) > mostNotes {
		notes = append(notes, notice.New(Collinear, "Other sets of columns are collinear too: %s.", words.Number(len(groups)-mostNotes)))
	}
	separation := func(format string, names []string, where string) {
		if len(names) > 0 {
			notes = append(notes, notice.New(Separation, format+", so the prior sets its size.", list(names), where).With(names...))
		}
	}
	columns, levels, complete := s.separating()
	for _, scope := range slices.Compact([]string{"", where}) {
		elsewhere := func(name string) bool { return (s.OneOutcome[name] || where == "") != (scope == "") }
		if own := slices.DeleteFunc(slices.Clone(columns), elsewhere); len(own) == 1 {
			separation("%s separates events from non-events%s. The data give only the sign of its slope", own, scope)
		} else {
			separation("%s each separate events from non-events%s. The data give only the sign of each slope", own, scope)
		}
		separation("Only one outcome occurs in the rows of %s%s. That is separation: the data give only the sign of each effect", slices.DeleteFunc(slices.Clone(levels), elsewhere), scope)
	}
	if !complete {
		separation("%s together separate events from non-events%s. The data give only the direction of their effect", s.named(separatingTogether(s.Rows)), where)
	}
	return notes
}

const (
	mostNotes = 10
	mostNamed = 40
)

func (s Sample) named(columns []int) (names []string) {
	for _, column := range columns {
		names = append(names, s.Names[column])
	}
	return names
}

func list(names []string) string {
	last := len(names) - 1
	switch {
	case last == 0:
		return names[0]
	case last > mostNamed:
		return fmt.Sprintf("%s and %s more", strings.Join(names[:mostNamed], ", "), words.Number(len(names)-mostNamed))
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
