package table

// This file finds a column by the name that a user typed.

import (
	"slices"
	"strings"

	"github.com/xrash/smetrics"
	"golang.org/x/text/unicode/norm"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
)

// Find returns the index of the one column called name. Case counts only where it must.
func Find(columns []string, name string) (int, error) {
	name = norm.NFC.String(name)
	for _, same := range []func(string, string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		var found []int
		for i, column := range columns {
			if column != "" && same(column, name) {
				found = append(found, i)
			}
		}
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return 0, notice.New(BadColumns, "columns %d and %d are both called %s; rename one", found[0]+1, found[1]+1, words.Quote(name))
		}
	}
	if nearest := nearestTo(name, columns); nearest != "" {
		return 0, notice.New(NoColumn, "there is no column %s; did you mean %s?", words.Quote(name), words.Quote(nearest)).With(name)
	}
	values := []string{name}
	if i := slices.IndexFunc(columns, LooksNumeric); i >= 0 {
		values = append(values, columns[i])
	}
	return 0, notice.New(NoColumn, "there is no column %s; the columns are %s", words.Quote(name), words.QuoteAll(columns)).With(values...)
}

// nearestTo returns the column that a name may be a slip for, or "".
func nearestTo(name string, columns []string) string {
	const short = 200 // edit distance takes quadratic time
	nearest, least := "", len(name)/3+2
	for _, column := range columns {
		if column == "" || len(column) > short || len(name) > short {
			continue
		}
		if distance := smetrics.WagnerFischer(strings.ToLower(column), strings.ToLower(name), 1, 1, 1); distance < least && distance < len(name) {
			nearest, least = column, distance
		}
	}
	return nearest
}
