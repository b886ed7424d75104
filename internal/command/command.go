// Package command holds what the three programs share: their flags, and the rules
// for messages and exit statuses.
//
// Results go to standard output. Everything else goes to standard error, in lower
// case after the program's name, and says what to do.
package command

// This file runs a program and chooses its exit status.

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/internal/base/version"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/model/formula"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// The exit statuses, besides 0.
const (
	statusError     = 1
	statusUsage     = 2
	statusUntrusted = 3
)

// ErrDone ends a command early, and with success.
var ErrDone = errors.New("done")

// Usage is a mistake in the command line.
type Usage string

func (u Usage) Error() string { return string(u) }

// Alarm ends, with status 3, a command that has printed its result.
type Alarm string

func (a Alarm) Error() string { return string(a) }

// Run runs a program and returns its exit status.
func Run(app *cli.App, args []string) int {
	app.Version = fmt.Sprintf("%s (%s kernels)", version.String(), vec.Active.Name)
	app.DisableSliceFlagSeparator = true // a path can hold a comma
	app.ExitErrHandler = func(*cli.Context, error) {}
	app.OnUsageError = flagError
	app.HideHelpCommand = app.Commands == nil
	invoked, asJSON := app.Name, false
	guard := func(action cli.ActionFunc) cli.ActionFunc {
		return func(c *cli.Context) error {
			invoked, asJSON = c.Command.HelpName, c.Bool("json")
			if c.NArg() == 1 && !c.IsSet("fit") && takes(c.Command, "fit") {
				return Usage(fmt.Sprintf("%[1]s is not a flag; if it is the fit, write --fit %[1]s", words.Quote(c.Args().First())))
			}
			if c.Args().Present() {
				return Usage(fmt.Sprintf("%s is not a flag, and nothing after it was read as one; put each value after its flag, and quote a formula or a glob", words.Quote(c.Args().First())))
			}
			return action(c)
		}
	}
	for _, command := range app.Commands {
		command.OnUsageError, command.Action, command.HideHelpCommand = flagError, guard(command.Action), true
	}
	if app.Commands == nil {
		app.Action = guard(app.Action)
	} else {
		app.Action = noCommand
	}
	var caller *Caller
	app.Before = func(c *cli.Context) error {
		if caller = CallerOf(c); caller == nil && c.IsSet("caller") {
			return Usage(fmt.Sprintf("--caller cannot be %s; choose from python, r, shell", words.Quote(c.String("caller"))))
		}
		return nil
	}
	err := app.Run(args)
	if err == nil || errors.Is(err, ErrDone) {
		return 0
	}
	if wrong, ok := errors.AsType[wrongFlag](err); ok {
		invoked = wrong.command
	}
	if _, alarmed := errors.AsType[Alarm](err); asJSON && !alarmed {
		printError(err)
	}
	status, text, hasHelp := describe(err)
	switch {
	case caller != nil && status == statusUntrusted:
		caller.tell("alarm", text, noticeOf(err))
	case caller != nil:
		caller.tell("error", text, noticeOf(err))
	case hasHelp:
		fmt.Fprintf(os.Stderr, "%s: %s\nRun '%s --help' for the flags and an example.\n", app.Name, text, invoked)
	default:
		fmt.Fprintf(os.Stderr, "%s: %s\n", app.Name, text)
	}
	return status
}

func noticeOf(err error) *notice.Notice {
	n := *notice.Of(err)
	if _, ok := errors.AsType[Usage](err); ok {
		n.Code = option.Invalid
	}
	return &n
}

// printError gives a program that asked for JSON the error's code and place.
func printError(err error) {
	n := noticeOf(err)
	n.Hint = strings.TrimLeft(Hint(n), ",. ")
	_ = json.NewEncoder(os.Stdout).Encode(map[string]*notice.Notice{"error": n}) // standard error has it too
}

func takes(command *cli.Command, flag string) bool {
	return slices.ContainsFunc(command.Flags, func(f cli.Flag) bool { return slices.Contains(f.Names(), flag) })
}

// describe words an error, and says whether the command's help bears on it.
func describe(err error) (status int, text string, hasHelp bool) {
	status, text = statusError, words.OneLine(explain(err))
	if syntax, ok := errors.AsType[*formula.SyntaxError](err); ok {
		if text = syntax.Show(explain(syntax.Problem)); !syntax.OfTable {
			status = statusUsage
		}
	}
	_, unknownTopic := errors.AsType[cli.ExitCoder](err)
	found := notice.Of(err)
	if found.Code == option.Invalid {
		text = words.OneLine(withFlags(found))
	}
	if _, ok := errors.AsType[Usage](err); ok || unknownTopic || found.Code == option.Invalid {
		status, hasHelp = statusUsage, true
	}
	if _, alarmed := errors.AsType[Alarm](err); alarmed || found.Code == notice.FailedDiagnostic {
		status = statusUntrusted
	}
	return status, text, hasHelp
}

// Remarks returns a function that writes warnings or notes to standard error.
func Remarks(c *cli.Context) func(kind string, texts ...string) {
	return func(kind string, texts ...string) {
		for _, text := range texts {
			if caller := CallerOf(c); caller != nil {
				caller.tell(strings.Fields(kind)[0], text, &notice.Notice{Code: notice.Unclassified})
			} else {
				fmt.Fprintf(os.Stderr, "%s: %s: %s\n", c.App.Name, kind, words.OneLine(text))
			}
		}
	}
}

func noCommand(c *cli.Context) error {
	if !c.Args().Present() {
		return cli.ShowAppHelp(c)
	}
	var names []string
	for _, command := range c.App.Commands {
		names = append(names, command.Name)
	}
	return Usage(fmt.Sprintf("there is no command %s; choose from %s", words.Quote(c.Args().First()), strings.Join(names, ", ")))
}

type wrongFlag struct {
	Usage
	command string
}

func (w wrongFlag) Unwrap() error { return w.Usage }

// flagError rewords the messages of package flag, which write flags with one dash.
func flagError(c *cli.Context, err error, _ bool) error {
	text := strings.NewReplacer("flag -", "--", ": parse error", "; it needs a number", "argument: -", "argument: --").Replace(err.Error())
	if name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); unknown {
		text = "there is no flag --" + name
		var owners []string
		for _, other := range c.App.Commands {
			if takes(other, name) {
				owners = append(owners, other.Name)
			}
		}
		if hint := thresholdHint(c.Command, name); hint != "" {
			text += "; " + hint
		} else if owners != nil {
			text += " here; it belongs to " + strings.Join(owners, ", ")
		} else if nearest := cli.SuggestFlag(c.Command.Flags, name, true); nearest != "" && strings.HasPrefix(nearest, "--"+name[:min(len(name), 2)]) {
			text += "; did you mean " + nearest + "?"
		}
	}
	return wrongFlag{Usage(text), c.Command.HelpName}
}
