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

func (v Variable) warnOfLevels(t table.Type, f *Findings) {
	first := map[string]string{}
	var pairs, others []string
	for _, level := range v.Levels {
		loose := looseSpelling(level)
		if t.Digits { // a spreadsheet drops leading zeros
			loose = strings.TrimLeft(loose, "0")
		}
		if earlier, seen := first[loose]; seen {
			pairs = append(pairs, words.Quote(earlier)+" and "+words.Quote(level))
		} else {
			first[loose] = level
		}
		if !table.LooksNumeric(level) {
			others = append(others, level)
		}
	}
	name := v.source().Label()
	if pairs != nil {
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
