package command

// This file rewords advice for a caller's language, in which a flag is a keyword argument and a command is a function.

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/model/design"
)

// language holds formats. The zero value is the shell's, and rewords nothing.
type language struct {
	assign, truth, list, pair string
	// phrases are replaced before flags and commands are.
	phrases []string
	// hints are for what only a data frame can cause.
	hints map[notice.Code]string
}

var languages = map[string]language{
	"shell": {},
	"python": {
		assign: "=", truth: "True", list: "[%s]", pair: "{%s: %s}",
		phrases: []string{
			"give --fit the folder that gevreg fit --out wrote", "name a folder that save() wrote", "the folder that gevreg fit --out wrote", "a fit, or its folder",
			"another --out", "another path", "--out fit", `"fit"`, "a saved fit lists their effects in levels.csv", "their effects are in .levels",
		},
		hints: map[notice.Code]string{design.ReadInUTC: "For the local clock, drop the zone, as with .dt.tz_localize(None)."},
	},
	"r": {
		assign: " = ", truth: "TRUE", list: "c(%s)", pair: "list(%s = %s)",
		phrases: []string{
			"give --fit the folder that gevreg fit --out wrote", "name a folder that gevreg_save() wrote", "another --out", "another path", "--out fit", `"fit"`,
			"a saved fit lists their effects in levels.csv", "ranef() gives their effects", "gevreg evaluate and compare", "gevreg_evaluate()",
			"gevreg evaluate", "gevreg_evaluate()", "gevreg fit", "gevreg()", "Use gevreg validate, fit with", "Fit with", "another table with --data", "another table with newdata =",
		},
		hints: map[notice.Code]string{design.ReadInUTC: "For the local clock, pass the column through format()."},
	},
}

// shellTalk matches a user's text in quotes, which stays as it is; a command; or a flag and the word after it.
var shellTalk = regexp.MustCompile(`\\"|"(?:[^"\\\n]|\\.)*"|\bgevreg\s([a-z]+)\b|(?:^|[\s(])(--[a-z][a-z-]*|-D\b)(?:(\s+)((?:'[^']*'|\\')+|[,.]|\S*[^\s.,;:)]))?`)

func (l language) reword(text string, app *cli.App) string {
	if l.assign == "" {
		return text
	}
	for phrase := range slices.Chunk(l.phrases, 2) {
		text = regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(phrase[0]), " ", `\s`)).ReplaceAllLiteralString(text, phrase[1])
	}
	var done strings.Builder
	for at := shellTalk.FindStringSubmatchIndex(text); at != nil; at = shellTalk.FindStringSubmatchIndex(text) {
		start, end, own := at[1], at[1], ""
		if at[2] >= 0 && app.Command(text[at[2]:at[3]]) != nil && l.assign == "=" { // R has few of the commands
			start, own = at[0], text[at[2]:at[3]]+"()"
		} else if at[4] >= 0 {
			start, end, own = at[4], at[5], text[at[4]:at[5]]
			if flag := findFlag(app, strings.TrimLeft(own, "-")); flag != nil {
				own = l.keyword(flag)
				if at[8] >= 0 && isValue(flag, text[at[8]:at[9]], text[:start], text[at[9]:]) {
					end, own = at[9], own+l.value(flag, text[at[8]:at[9]])
				}
			}
			own = strings.TrimSpace(own)
		}
		done.WriteString(text[:start] + own)
		text = text[end:]
	}
	return done.String() + text
}

func findFlag(app *cli.App, name string) cli.Flag {
	for _, command := range app.Commands {
		for _, flag := range command.Flags {
			if flag.Names()[0] == name {
				return flag
			}
		}
	}
	return nil
}

func (l language) keyword(flag cli.Flag) string {
	name := flag.Names()[0]
	name = cmp.Or(map[string]string{"D": "properties", "as": "as_"}[name], strings.ReplaceAll(name, "-", "_")) + l.assign
	if _, isSwitch := flag.(*cli.BoolFlag); isSwitch {
		return name + l.truth
	}
	return name
}

var (
	notProse = regexp.MustCompile(`^'|^[A-Z]+$|[\d=<>!]`)
	// choices are the words that advice gives as values.
	choices = strings.Fields(`auto average backslash baseline cloglog consensus constant dmy double empty exact features full gev hadoop indicator
		local logit lower mcmc mode none plain quick upper vb walk zero`)
)

// isValue tells a flag's value from the prose that may follow it.
func isValue(flag cli.Flag, word, before, after string) bool {
	switch _, isSwitch := flag.(*cli.BoolFlag); {
	case isSwitch:
		return false
	case word == "," || word == ".":
		return flag.Names()[0] == "decimal"
	}
	return notProse.MatchString(word) || slices.Contains(choices, word) || strings.HasSuffix(before, "as in ") || strings.HasPrefix(after, " in place of")
}

func (l language) value(flag cli.Flag, word string) string {
	if strings.HasPrefix(word, "'") {
		word = strings.ReplaceAll(word[1:len(word)-1], `'\''`, "'")
	}
	listed := func(items string) string {
		quoted := strings.Split(items, ",")
		for i, item := range quoted {
			quoted[i] = strconv.Quote(item)
		}
		return fmt.Sprintf(l.list, strings.Join(quoted, ", "))
	}
	column, rest, paired := strings.Cut(word, "=")
	if name, after, quoted := strings.Cut(word, "`="); quoted && strings.HasPrefix(name, "`") {
		column, rest = name[1:], after
	}
	_, err := strconv.ParseFloat(word, 64)
	switch name := flag.Names()[0]; {
	case name == "na" && paired:
		return fmt.Sprintf(l.pair, strconv.Quote(column), listed(rest))
	case name == "baseline" && paired:
		return fmt.Sprintf(l.pair, strconv.Quote(column), strconv.Quote(rest))
	case name == "columns" || name == "na":
		return listed(word)
	case err == nil:
		return word
	}
	return strconv.Quote(word)
}
