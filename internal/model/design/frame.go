package design

// This file heeds what a data frame says of its columns: the order of categories, time zones and durations.

import (
	"cmp"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/formula"
)

// orderLevels puts a variable's levels as its column's categories are, and reports whether there are any.
func (s *Spec) orderLevels(v *Variable, frame table.Frame) bool {
	source := v.source()
	categories := frame[source.Name].Levels
	if source.Kind != formula.Column || v.needsNumbers() || len(categories) == 0 {
		return false
	}
	places := map[string]int{} // negative, so that lump()'s own level comes last
	for i, category := range slices.Backward(categories) {
		places[v.level(s.typeOf(*v).Read(table.Cell(category)))] = i - len(categories)
	}
	slices.SortStableFunc(v.Levels, func(a, b string) int { return cmp.Compare(places[a], places[b]) })
	return true
}

// checkRanks refuses < and > on ordered categories, unless their spelling ranks them alike.
func checkRanks(frame table.Frame, pending ...*formula.Expr) error {
	for ; len(pending) > 0; pending = slices.Concat(pending[1:], pending[0].Args) {
		if e := pending[0]; e.Kind == formula.Operator && slices.Contains([]string{"<", "<=", ">", ">="}, e.Name) {
			for _, side := range e.Args {
				if column := frame[side.Name]; side.Kind == formula.Column && column.Ordered && !slices.IsSortedFunc(column.Levels, bySpelling) {
					return notice.New(RankedLabels, "%s would go by the labels' spelling, and not by the order of the categories; list those that you mean, as in %s %%in%% c(%q, %q)",
						e, side, column.Levels[0], column.Levels[1]).In(side.Name)
				}
			}
		}
	}
	return nil
}

func bySpelling(a, b string) int {
	if x, y := table.Cell(a), table.Cell(b); x.IsNumber && y.IsNumber {
		return cmp.Compare(x.Number, y.Number)
	}
	return cmp.Compare(a, b)
}

// ZoneWarnings names the columns that the spec reads by another clock than the frame shows.
func (s *Spec) ZoneWarnings(frame table.Frame) (warnings []*notice.Notice) {
	for _, request := range s.Columns {
		if zone := frame[request.Name].Zone; zone != "" {
			n := notice.New(ReadInUTC, "%s is in the time zone %s, and its instants are read in UTC, where some have another date.", request.Name, zone)
			warnings = append(warnings, n.In(request.Name).With(zone))
		}
	}
	return warnings
}

// DurationWarnings names the columns that hold durations, but were fitted as numbers, whose unit is not known.
func (s *Spec) DurationWarnings(storage table.Storage) (warnings []*notice.Notice) {
	for _, request := range s.Columns {
		if storage.HoldsDurations(request.Name) && s.Types[request.Name].Stored != table.Duration {
			warnings = append(warnings, notice.New(ReadInDays, "%s holds durations, which are read in days, but was fitted as plain numbers. If those had another unit, convert it.", request.Name).In(request.Name))
		}
	}
	return warnings
}
