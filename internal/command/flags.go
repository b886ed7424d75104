package command

// This file reads flags and checks their values.

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/gevreg/gevreg/internal/base/words"
)

// JobFlag is how gevreg --engine hadoop tells gevmap and gevreduce what to do.
func JobFlag() cli.Flag {
	return &cli.StringFlag{Name: "job", Usage: "run the round in `FILE`; only gevreg --engine hadoop passes this"}
}

// Flags reads a command's flags, and keeps the first mistake.
type Flags struct {
	*cli.Context
	mistake error
}

// Read starts reading a command's flags.
func Read(c *cli.Context) *Flags { return &Flags{Context: c} }

// Mistake returns the first mistake, as a Usage.
func (f *Flags) Mistake() error { return f.mistake }

// Reject records a mistake.
func (f *Flags) Reject(problem string) { f.mistake = cmp.Or[error](f.mistake, Usage(problem)) }

// Require rejects a command line that lacks any of the flags.
func (f *Flags) Require(names ...string) {
	for _, name := range names {
		if !f.IsSet(name) || f.String(name) == "" {
			f.Reject("--" + name + " is required")
		}
	}
}

// Forbid rejects a command line that has any of the flags, which would be ignored.
func (f *Flags) Forbid(reason string, names ...string) {
	for _, name := range names {
		if f.IsSet(name) {
			f.Reject("--" + name + " " + reason)
		}
	}
}

// RequirePipedInput rejects a command that would sit waiting at a terminal.
func (f *Flags) RequirePipedInput() {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		f.Reject("standard input is a terminal; pipe the input in")
	}
}

// Choice returns a flag's value, in lower case, which must be one of the choices.
func (f *Flags) Choice(name string, choices ...string) string {
	value := strings.ToLower(f.String(name))
	if !slices.Contains(choices, value) {
		f.Reject(fmt.Sprintf("--%s cannot be %s; choose from %s", name, words.Quote(f.String(name)), strings.Join(choices, ", ")))
	}
	return value
}

// given returns a flag's value, or the zero value if it is not set, which asks the library for its default.
func given[T comparable](f *Flags, name string, read func(string) T) (value T) {
	if !f.IsSet(name) {
		return value
	}
	if read(name) == value {
		f.Reject(fmt.Sprintf("--%s cannot be %s; leave it out for the default", name, words.Quote(f.String(name))))
	}
	return read(name)
}

// Text returns a flag that cannot be empty, or "" if it is not set.
func (f *Flags) Text(name string) string { return given(f, name, f.String) }

// Whole returns a flag that cannot be 0, or 0 if it is not set.
func (f *Flags) Whole(name string) int { return given(f, name, f.Int) }

// Number is Whole, for a number that need not be.
func (f *Flags) Number(name string) float64 { return given(f, name, f.Float64) }

// Interval is Whole, for a time.
func (f *Flags) Interval(name string) time.Duration { return given(f, name, f.Duration) }

// List returns the values of a flag that can repeat, each split at commas.
func (f *Flags) List(name string) (items []string) {
	for _, value := range f.StringSlice(name) {
		for item := range strings.SplitSeq(value, ",") {
			items = append(items, strings.TrimSpace(item))
		}
	}
	return items
}
