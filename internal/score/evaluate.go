package score

// This file holds the round that judges one fit.

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/round"
)

// Evaluating is the round that adds up a fit's scores.
type Evaluating struct {
	Subject
	Floor float64 `json:"floor,omitempty"`
	By    string  `json:"by,omitempty"`
	Costs Costs   `json:"costs,omitzero"`
}

// Evaluated describes some rows, on each side.
type Evaluated struct {
	Account Account `json:"account"`
	Sides   [2]Sums `json:"sides"`
}

func newEvaluated() Evaluated { return Evaluated{Sides: [2]Sums{newSums(), newSums()}} }

const mostGroups = 500

func (e Evaluating) merge(total *Evaluated) func(Evaluated) error {
	return func(next Evaluated) error {
		total.Account.add(next.Account)
		for side := range total.Sides {
			if total.Sides[side].add(next.Sides[side]); len(total.Sides[side].Groups) > mostGroups {
				return notice.New(ManyGroups, "%s has over %d different values; choose a column that holds groups", words.Quote(e.By), mostGroups).In(e.By)
			}
		}
		return nil
	}
}

// Info names the round. The column of groups comes last.
func (e Evaluating) Info() round.Info {
	info := e.info("evaluate")
	if e.By != "" {
		info.Columns = append(info.Columns, table.Request{Name: e.By, Verbatim: true})
	}
	return info
}

// Map emits the split's sums.
func (e Evaluating) Map(split *round.Split, emit func(int, Evaluated)) error {
	total, read, model := newEvaluated(), design.Union(e.Judged, e.Fitted), e.Fit.forecaster()
	err := round.Fold(split, func(block *table.Block) (Evaluated, error) {
		part := newEvaluated()
		rows, err := e.encode(block, read)
		if err != nil {
			return part, err
		}
		part.Account = rows.account
		f := model.forecast(rows.Encoded, false)
		for i, row := range rows.Used {
			sums := &part.Sides[rows.sides[i]]
			tally := sums.addRow(rows.Rows, f, i, e.Floor)
			if sums.act(tally, e.Costs.threshold()); e.By != "" {
				group := cellText(&block.Columns[len(read)], row)
				sums.Groups[group] = sums.Groups[group].plus(tally)
			}
		}
		return part, nil
	}, e.merge(&total))
	emit(split.Index, total)
	return err
}

// cellText reads a verbatim column.
func cellText(column *table.Column, row int) string {
	if column.IsMissing(row) {
		return ""
	}
	return column.Texts[column.Codes[row]].Text
}

// Reduce merges the sums.
func (e Evaluating) Reduce(records iter.Seq2[record.Record[Evaluated], error]) (Evaluated, error) {
	total := newEvaluated()
	err := round.Each(records, e.merge(&total))
	return total, err
}

// Evaluation says how well a fit foretold some rows.
type Evaluation struct {
	Fit  string `json:"fit"`
	Rows Basis  `json:"rows"`
	Figures
	Grouping
	notice.Remarks
}

// Grouping has a Group for each value of a column, if one was named.
type Grouping struct {
	By     string  `json:"by,omitempty"`
	Groups []Group `json:"groups,omitempty"`
}

func (s *Sums) grouping(by string, kept float64) Grouping {
	g := Grouping{By: by}
	for value, tally := range s.Groups {
		g.Groups = append(g.Groups, Group{value, tally.counts(kept)})
	}
	slices.SortFunc(g.Groups, func(a, b Group) int { return compareCells(a.Value, b.Value) })
	return g
}

// groupColumn spells a name, unless it is empty, as the table does.
func groupColumn(t table.Source, by string) (string, error) {
	if by == "" {
		return "", nil
	}
	i, err := table.Find(t.Columns(), by)
	if err != nil {
		return "", fmt.Errorf("cannot group the rows: in %s %w", t.Name(), err)
	}
	return t.Columns()[i], nil
}

// Group is the rows that share a value of --by.
type Group struct {
	Value string `json:"value"`
	Counts
}

// Evaluate judges a fit in one pass. by, unless it is empty, names a column of groups.
func Evaluate(engine round.Engine, fit *Fit, choice Choice, by string) (*Evaluation, error) {
	t := engine.Table()
	subject, err := newSubject(fit, engine, choice)
	if err != nil {
		return nil, err
	}
	if by, err = groupColumn(t, by); err != nil {
		return nil, err
	}
	found, err := round.Run(engine, Evaluating{Subject: subject, Floor: choice.Floor, By: by, Costs: choice.Costs})
	if err != nil {
		return nil, err
	}
	basis, err := subject.basis(t.Label(), choice, found.Account, [2]int64{found.Sides[unfitted].Rows, found.Sides[wasFitted].Rows})
	if err != nil {
		return nil, err
	}
	sums := newSums()
	for _, side := range basis.sides() {
		sums.add(found.Sides[side])
	}
	e := &Evaluation{fit.Name, basis, sums.figures(fit.baseRate(), basis.NonEventsKept, choice.Costs), sums.grouping(by, basis.NonEventsKept), notice.Remarks{Warnings: []string{}}}
	if basis.Kind == FittedRows {
		e.Warn(notice.New(Flattered, "These are the rows that were fitted, so the scores flatter the model."))
	}
	e.Warn(slices.Concat(fit.overlapWarnings(found.Account), e.amiss())...)
	e.Note(basis.notes(TakenWhole)...)
	return e, nil
}

// compareCells puts numbers first, by value.
func compareCells(a, b string) int {
	x, aIsNumber := table.ParseNumber(a)
	y, bIsNumber := table.ParseNumber(b)
	if aIsNumber && bIsNumber {
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(a, b))
	}
	return cmp.Or(cmp.Compare(oneIf(bIsNumber), oneIf(aIsNumber)), cmp.Compare(a, b))
}
