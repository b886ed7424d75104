package notice

// This file holds the diagnostics that come with a result.

import (
	"slices"
	"strings"
)

// Kind says how much a diagnostic matters.
type Kind string

// The kinds. A result with a Failure is not to be used.
const (
	Failure Kind = "failure"
	Warning Kind = "warning"
	Note    Kind = "note"
)

// Remarks is a result's diagnostics. The three lists hold the Notices of each kind as people read them.
type Remarks struct {
	Failures []string  `json:"failures,omitzero"`
	Warnings []string  `json:"warnings,omitzero"`
	Notes    []string  `json:"notes,omitzero"`
	Notices  []*Notice `json:"notices,omitempty"`
}

func (r *Remarks) lines(kind Kind) *[]string {
	switch kind {
	case Failure:
		return &r.Failures
	case Warning:
		return &r.Warnings
	default:
		return &r.Notes
	}
}

// Add records copies of some notices, as one kind.
func (r *Remarks) Add(kind Kind, notices ...*Notice) {
	for _, n := range notices {
		own := *n
		own.Kind = kind
		r.Notices, *r.lines(kind) = append(r.Notices, &own), append(*r.lines(kind), own.Advised())
	}
}

// Fail records failures.
func (r *Remarks) Fail(notices ...*Notice) { r.Add(Failure, notices...) }

// Warn records warnings.
func (r *Remarks) Warn(notices ...*Notice) { r.Add(Warning, notices...) }

// Note records notes.
func (r *Remarks) Note(notices ...*Notice) { r.Add(Note, notices...) }

// FailedDiagnostic is the code of the error that stands for a result's failures.
const FailedDiagnostic Code = "failed-diagnostic"

// Err lists the failures, or is nil if there are none.
func (r *Remarks) Err() error {
	if len(r.Failures) == 0 {
		return nil
	}
	return New(FailedDiagnostic, "a diagnostic failed. %s", strings.Join(r.Failures, " "))
}

// Join returns the remarks of all, in order.
func Join(all ...Remarks) (joined Remarks) {
	for _, r := range all {
		joined.Failures, joined.Warnings = append(joined.Failures, r.Failures...), append(joined.Warnings, r.Warnings...)
		joined.Notes, joined.Notices = append(joined.Notes, r.Notes...), append(joined.Notices, r.Notices...)
	}
	return joined
}

// Advise gives each notice that lacks one a hint. A nil function gives none.
func (r *Remarks) Advise(hint func(*Notice) string) {
	for _, n := range r.Notices {
		if lines := *r.lines(n.Kind); hint != nil && n.Hint == "" {
			n.Hint = hint(n)
			if i := slices.Index(lines, n.Text); i >= 0 {
				lines[i] = n.Advised()
			}
		}
	}
}

// Classify makes notices of the lines in a file that was saved with no codes.
func (r *Remarks) Classify() {
	if r.Notices != nil {
		return
	}
	for _, kind := range []Kind{Note, Warning, Failure} {
		for _, text := range *r.lines(kind) {
			r.Notices = append(r.Notices, &Notice{Kind: kind, Code: Unclassified, Text: text})
		}
	}
}

// Advised is a diagnostic's text, and then its hint.
func (n *Notice) Advised() string {
	if n.Hint == "" {
		return n.Text
	}
	return n.Text + " " + n.Hint
}
