package score

// This file decides which of a table's rows a fit is judged on. The table is known to be
// the fitted one by its counts and its columns' means, so its name and format do not matter.

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fingerprint"
	"github.com/gevreg/gevreg/internal/model/rowset"
	"github.com/gevreg/gevreg/internal/round"
)

// Choice is what the user said about the rows to judge.
type Choice struct {
	Rules
	// Where, unless it is empty, replaces the fit's condition.
	Where string `json:"where,omitempty"`
	// OwnTable says that the table is the one that the fit names, and so must not have changed.
	OwnTable bool `json:"own_table,omitempty"`
	// NonEventsKept, unless it is 0, is the share of its population's non-events that the table holds.
	NonEventsKept float64 `json:"non_events_kept,omitempty"`
	Costs         Costs   `json:"costs,omitzero"`
}

// Subject is a fit, set against a table.
type Subject struct {
	Fit *Fit `json:"fit"`
	// Judged encodes every row that could be scored.
	Judged *design.Spec `json:"judged"`
	// Fitted picks the rows that were fitted, should this be the same table. It is nil if the table lacks its columns.
	Fitted *design.Spec `json:"fitted,omitempty"`
	// SkipFitted spares scoring those rows.
	SkipFitted bool `json:"skip_fitted,omitempty"`
}

func newSubject(fit *Fit, engine round.Engine, choice Choice) (s Subject, err error) {
	own, t := fit.Model.Spec, engine.Table()
	s = Subject{Fit: fit, SkipFitted: choice.OwnTable && own.Holdout != nil && choice.Where == ""}
	if s.Judged, err = own.ForJudging(engine.Env().Context, choice.Unseen, choice.Where, t); err != nil {
		return s, err
	}
	if err := s.Judged.Lacks(t.Columns()); err != nil {
		return s, s.withCondition(fmt.Errorf("%s lacks a column that %s uses: %w", t.Name(), fit.Name, err))
	}
	if own.Lacks(t.Columns()) == nil {
		s.Fitted = own
	}
	return s, nil
}

// withCondition adds the condition on the rows, if there is one, to an error that it may have caused.
func (s Subject) withCondition(err error) error {
	if s.Judged.Where == nil {
		return err
	}
	return notice.New(Filtered, "%w. Rows are chosen by %s", err, s.Judged.Where).With(s.Judged.Where.String())
}

func (s Subject) numbered() bool { return s.Fitted != nil && s.Fitted.Holdout != nil }

// info describes a round that reads the subject's columns once.
func (s Subject) info(name string) round.Info {
	return round.Info{Name: name, Columns: design.Union(s.Judged, s.Fitted), Numbered: s.numbered(), Once: true}
}

// Account says what a subject made of some rows.
type Account struct {
	Rows   int64 `json:"rows"`
	Usable int64 `json:"usable"`
	Unseen int64 `json:"unseen"`
	// New rows have a level with no group-level effect of its own.
	New int64 `json:"new,omitempty"`
	// Print is of the usable rows.
	Print fingerprint.Print `json:"print"`
	// The rest describes the rows that Fitted picks. Foreign says that it could not encode them.
	Foreign bool           `json:"foreign,omitempty"`
	Picked  int64          `json:"picked"`
	Events  float64        `json:"events"`
	Moments design.Moments `json:"moments"`
}

func (a *Account) add(next Account) {
	a.Rows, a.Usable, a.Unseen = a.Rows+next.Rows, a.Usable+next.Usable, a.Unseen+next.Unseen
	a.New += next.New
	a.Foreign, a.Picked, a.Events = a.Foreign || next.Foreign, a.Picked+next.Picked, a.Events+next.Events
	a.Moments.Merge(next.Moments)
	a.Print.Merge(next.Print)
}

// The two sides into which rows are sorted, as indexes.
const (
	unfitted = iota
	wasFitted
)

// judged is a block's rows to score, with the side of each.
type judged struct {
	design.Encoded
	sides   []int
	account Account
}

func (s Subject) encode(block *table.Block, read []table.Request) (judged, error) {
	rows, err := s.Judged.EncodeFrom(block, read)
	if err != nil {
		return judged{}, err
	}
	j := judged{rows, make([]int, rows.Len()), Account{Rows: int64(block.Rows), Usable: int64(rows.Len()), Unseen: int64(rows.Unseen), New: s.Fit.newRows(rows), Foreign: true}}
	hashes := s.Judged.Hashes(s.Judged.Own(block, read))
	for i, row := range rows.Used {
		j.account.Print.Add(hashes[row], rows.Events[i] > 0)
	}
	if s.Fitted != nil {
		if picked, err := s.Fitted.EncodeFrom(block, read); err == nil {
			j.mark(picked)
		}
	}
	if s.SkipFitted {
		var rest []int
		for i, side := range j.sides {
			if side == unfitted {
				rest = append(rest, i)
			}
		}
		j.Rows, j.Used, j.sides = rowset.Take(j.Rows, rest), table.Pick(j.Used, rest), make([]int, len(rest))
	}
	return j, nil
}

func (j *judged) mark(picked design.Encoded) {
	a := &j.account
	a.Foreign, a.Picked, a.Events, a.Moments = false, int64(picked.Len()), floats.Sum(picked.Events), design.Measure(picked.Rows)
	for i, row := range j.Used {
		if _, found := slices.BinarySearch(picked.Used, row); found {
			j.sides[i] = wasFitted
		}
	}
}

// recognises reports whether the account is of the table that was fitted.
func (f *Fit) recognises(a Account) bool {
	near := func(got, want float64) bool { return math.Abs(got-want) <= 1e-9*want }
	return !a.Foreign && a.Picked == f.Data.Used && near(a.Events, f.Data.Events) && near(a.Moments.Weight, f.Data.Events+f.Data.NonEvents) &&
		(!f.HasDraws() || f.Model.Describes(a.Moments)) // a mixture may be centred on its subsample
}

// What the rows that were scored are to the fit.
const (
	HeldOut    = "held-out"
	NewRows    = "new"
	FittedRows = "fitted"
	// CrossValidated rows were each scored by a fit that left them out.
	CrossValidated = "cross-validated"
)

// Basis describes the rows that were scored.
type Basis struct {
	Table  string `json:"table"`
	Kind   string `json:"kind"`
	Scored int64  `json:"scored"`
	// Fitted rows were left out in favour of the held-out ones. Dropped rows could not be scored, or failed --where.
	Fitted  int64 `json:"left_out_as_fitted"`
	Dropped int64 `json:"dropped"`
	Unseen  int64 `json:"with_unseen_levels"`
	// New rows have a level with no group-level effect of its own.
	New int64 `json:"with_new_levels,omitempty"`
	// Fingerprint is of all the rows that could be scored, the fitted ones too.
	Fingerprint fingerprint.Sum `json:"fingerprint"`
	Weighting
}

var errChanged = notice.New(NotFitted, "no longer holds the rows that were fitted, in their order")

// basis settles which sides count, given the rows scored on each.
func (s Subject) basis(name string, choice Choice, a Account, scored [2]int64) (Basis, error) {
	b := Basis{Table: name, Kind: NewRows, Scored: scored[unfitted] + scored[wasFitted], Dropped: a.Rows - a.Usable, Unseen: a.Unseen, New: a.New, Fingerprint: a.Print.Sum}
	same := s.Fit.recognises(a)
	switch b.Weighting = s.Fit.weighting(choice, same); {
	case !same && choice.OwnTable:
		return b, fmt.Errorf("%s %w", name, errChanged)
	case b.Scored == 0:
		return b, s.withCondition(notice.New(NoRows, "none of the %s of %s can be scored, as each lacks a cell or was not chosen", words.Count(a.Rows, "row"), name))
	case same && scored[unfitted] > 0:
		b.Kind, b.Scored, b.Fitted = HeldOut, scored[unfitted], a.Usable-scored[unfitted]
	case same:
		b.Kind = FittedRows
	}
	return b, nil
}

// sides lists those that count.
func (b Basis) sides() []int {
	if b.Kind == HeldOut {
		return []int{unfitted}
	}
	return []int{unfitted, wasFitted}
}
