// Package option checks a caller's settings, in which the zero value always asks for the default.
package option

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
)

// Invalid is the code of a setting that cannot be used. Its Values are the options that the text names, in order.
const Invalid notice.Code = "invalid-option"

// Check keeps the first mistake.
type Check struct{ first *notice.Notice }

// Err returns it, or nil.
func (c *Check) Err() error {
	if c.first == nil {
		return nil
	}
	return c.first
}

var named = regexp.MustCompile(`<(\w+)>`)

// Reject records a mistake. The format puts each option's name in angle brackets.
func (c *Check) Reject(format string, args ...any) {
	var names []string
	for _, match := range named.FindAllStringSubmatch(format, -1) {
		names = append(names, match[1])
	}
	c.first = cmp.Or(c.first, notice.New(Invalid, named.ReplaceAllString(format, "$1"), args...).With(names...))
}

// Within sets an option that is zero to its usual value, and otherwise holds it to a closed range.
func Within[T int | float64](c *Check, name string, value *T, usual, low, high T) {
	write := func(v T) string {
		if v >= 1 {
			return words.Number(v)
		}
		return strconv.FormatFloat(float64(v), 'f', -1, 64)
	}
	if inside := *value >= low && *value <= high; *value == 0 {
		*value = usual
	} else if !inside {
		c.Reject("<"+name+"> must be between %s and %s, not %v", write(low), write(high), *value)
	}
}

// OneOf puts an option in lower case, and holds it to some choices, of which the first is the default.
func OneOf(c *Check, name string, value *string, choices ...string) {
	given := *value
	if *value = cmp.Or(strings.ToLower(given), choices[0]); !slices.Contains(choices, *value) {
		c.Reject("<"+name+"> cannot be %s; choose from %s", words.Quote(given), strings.Join(choices, ", "))
	}
}

// Unset rejects an option that is set, and would be ignored for the given reason.
func Unset[T comparable](c *Check, name string, value T, reason string) {
	if value != *new(T) {
		c.Reject("<" + name + "> " + reason)
	}
}
