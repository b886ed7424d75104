package design

// This file warns of levels that were probably not meant as levels.

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
)

// looseSpelling drops case, width, spaces, invisible characters and a final full stop.
func looseSpelling(level string) string {
	return strings.TrimRight(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Cc) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(level)), ".")
}

// Lookalikes lists the pairs of levels that may be one, spelt in two ways. Spreadsheets drop a code's leading zeros, and pandas adds ".0".
func Lookalikes(levels []string) (pairs []string) {
	first := make(map[string]string, len(levels))
	for _, level := range levels {
		parts := strings.Split(level, labelJoint)
		for i, part := range parts {
			parts[i] = looseSpelling(part)
			if number, ok := table.ParseNumber(part); ok && !table.IsLong(part) && !strings.ContainsAny(part, "eE") {
				parts[i] = table.FormatNumber(number)
			}
		}
		if earlier, seen := first[strings.Join(parts, labelJoint)]; seen {
			pairs = append(pairs, words.Quote(LevelLabel(earlier))+" and "+words.Quote(LevelLabel(level)))
		} else {
			first[strings.Join(parts, labelJoint)] = level
		}
	}
	return pairs
}

func (v Variable) warnOfLevels(t table.Type, f *Findings) {
	name, others := v.source().Label(), slices.DeleteFunc(slices.Clone(v.Levels), table.LooksNumeric)
	if pairs := Lookalikes(v.Levels); pairs != nil {
		f.Warn(notice.New(LookalikeLevels, "%s has levels that look alike, and each has its own slope: %s. If they are the same, give them one spelling.", name, words.List(pairs)).In(name))
	}
	if numbers := len(v.Levels) - len(others); !v.groupsCells() && !t.Digits && v.Intervals == nil && numbers >= 5 && len(others) <= 3 {
		f.Warn(notice.New(NumbersAsText, "%s is read as text, since most of its cells are %s, but its other %d levels are numbers. "+
			"If it is not numeric, write factor(%s).", name, words.QuoteAll(others), numbers, v.Expr).In(name).With(others...))
	}
}

// noteMergedSpellings tells of the first two cells that factor() takes for one number, since they could be different codes.
func (v Variable) noteMergedSpellings(e Evidence, f *Findings) {
	first := map[string]string{}
	for _, text := range slices.Sorted(maps.Keys(e.Levels)) {
		level := v.level(e.Levels[text])
		if earlier, seen := first[level]; seen {
			f.Note(notice.New(MergedLevels, "In %s, %s and %s are one level, as they are the same number. If they are different codes, start each with a letter.",
				v.source().Label(), words.Quote(earlier), words.Quote(text)).In(v.source().Label()).With(earlier, text))
			return
		}
		first[level] = text
	}
}
