package command

// This file adds to the library's notices what to type.

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
)

// hints words the hint for each code that has one. An error's hint is a clause, which follows its text after
// a semicolon unless it begins with a comma, a full stop or a space. A diagnostic's hint is sentences.
type hints map[notice.Code]func(n *notice.Notice) string

// always is a hint that needs nothing from its notice.
func always(hint string) func(*notice.Notice) string {
	return func(*notice.Notice) string { return hint }
}

// Hint returns what to type about a notice, or "".
func Hint(n *notice.Notice) string {
	for _, table := range []hints{dataHints, fileHints, layoutHints, modelHints, scoreHints, exportHints} {
		if word := table[n.Code]; word != nil {
			return word(n)
		}
	}
	return ""
}

// explain returns an error's text with its hint.
func explain(err error) string {
	hint := Hint(notice.Of(err))
	if hint != "" && !strings.ContainsAny(hint[:1], ",. ") {
		hint = "; " + hint
	}
	return err.Error() + hint
}

// oddFlags lists the options whose flag is not their name in kebab case.
var oddFlags = map[string]string{
	"Paths": "--data", "Header": "--columns", "Missing": "--na", "Properties": "-D", "FromZero": "--init zero", "Auto": "--components auto", "Models": "--fit", "Hadoop": "--engine hadoop",
	"MissingIn": "--na", "KeepMissing": "--missing indicator", "Baselines": "--baseline",
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

func flagText(option string) string {
	return cmp.Or(oddFlags[option], "--"+strings.ToLower(wordStart.ReplaceAllString(option, "$1-$2")))
}

// FlagOf names the flag that fills in one of the library's options, and the value that it must have, if only one will do.
func FlagOf(option string) (name, value string) {
	name, value, _ = strings.Cut(strings.TrimLeft(flagText(option), "-"), " ")
	return name, value
}

// withFlags gives the text of an invalid option, with a flag in place of each option that it names.
func withFlags(n *notice.Notice) string {
	done, rest := "", n.Text
	for _, name := range n.Values {
		before, after, _ := strings.Cut(rest, name)
		done, rest = done+before+flagText(name), after
	}
	return done + rest
}
