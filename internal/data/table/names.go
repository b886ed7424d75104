package table

// This file finds a column by the name that a user typed.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xrash/smetrics"
	"golang.org/x/text/unicode/norm"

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
			return 0, fmt.Errorf("columns %d and %d are both called %s; rename one", found[0]+1, found[1]+1, words.Quote(name))
		}
	}
	return 0, fmt.Errorf("there is no column %s%s", words.Quote(name), suggestion(columns, name))
}

func suggestion(columns []string, name string) string {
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
	if nearest != "" {
		return fmt.Sprintf("; did you mean %s?", words.Quote(nearest))
	}
	text := "; the columns are " + words.QuoteAll(columns)
	if slices.ContainsFunc(columns, LooksNumeric) {
		text += ". If the file has no header, name its columns with --columns"
	}
	return text
}
