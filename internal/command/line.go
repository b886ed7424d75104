package command

// This file writes the command line down, for a report.

import (
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/base/words"
)

// Line spells the command as a shell would take it, from the flags that are set. It hides the values
// of Hadoop's properties, which may be keys, and whatever in an address could be one.
func (f *Flags) Line() string {
	line := []string{f.Command.HelpName}
	for _, flag := range f.Command.Flags {
		name := flag.Names()[0]
		if !f.IsSet(name) {
			continue
		}
		switch flag.(type) {
		case *cli.BoolFlag:
			if f.Bool(name) {
				line = append(line, "--"+name)
			}
		case *cli.StringSliceFlag:
			for _, value := range f.StringSlice(name) {
				line = append(line, Spelt(name, value))
			}
		default:
			line = append(line, Spelt(name, f.String(name)))
		}
	}
	return strings.Join(line, " ")
}

// Spelt writes one flag and its value, with no secret.
func Spelt(name, value string) string {
	if name == "D" {
		property, _, _ := strings.Cut(value, "=")
		return "-D " + shellWord(property+"="+words.Hidden)
	}
	return "--" + name + " " + shellWord(words.Public(value))
}

// shellWord keeps control characters, such as a tab between cells, visible and on one line.
func shellWord(text string) string {
	if text == words.OneLine(text) {
		return words.Shell(text)
	}
	quoted := strconv.Quote(text)
	return "$'" + strings.ReplaceAll(quoted[1:len(quoted)-1], "'", `\'`) + "'"
}
