package folds

// This file holds the round that looks at the whole table, to make the folds about equally large.

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/calendar"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fingerprint"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/round/priority"
)

// Scouting is the round. It reads the model's columns too, to know which rows can be used.
type Scouting struct {
	Division
	Draft *design.Spec `json:"draft"`
	// Floor, in a second try, is where the keys' threshold starts.
	Floor *float64 `json:"floor,omitempty"`
}

// Scouted describes some rows.
type Scouted struct {
	Rows    int64 `json:"rows"`
	Used    int64 `json:"used"`
	HeldOut int64 `json:"held_out"`
	// Clues has those of each of the draft's columns.
	Clues []table.Clues `json:"clues"`
	// The rest is of those used. Keyless rows lack the rule's cell.
	Keyless     int64                    `json:"keyless"`
	Fingerprint fingerprint.Sum          `json:"fingerprint"`
	Keys        priority.Sample[keyList] `json:"keys"`
}

type keyList []float64

func (k keyList) Take(rows []int) keyList { return table.Pick(k, rows) }

// sampledKeys places a break between parts to within about half a percent of the rows.
const sampledKeys = 10_000

func newScouted() Scouted { return Scouted{Keys: priority.Sample[keyList]{Limit: sampledKeys}} }

func (s *Scouted) add(next Scouted) error {
	s.Rows, s.Used, s.HeldOut, s.Keyless = s.Rows+next.Rows, s.Used+next.Used, s.HeldOut+next.HeldOut, s.Keyless+next.Keyless
	s.Fingerprint += next.Fingerprint
	s.Keys.Merge(&next.Keys)
	for i, clues := range next.Clues {
		if i == len(s.Clues) {
			s.Clues = append(s.Clues, table.Clues{})
		}
		s.Clues[i].Merge(clues)
	}
	return nil
}

// Info names the round.
func (s Scouting) Info() round.Info {
	columns, _ := s.reading(s.Draft.Columns)
	return round.Info{Name: "folds", Columns: columns, Numbered: s.column() != "" || s.Draft.Holdout != nil}
}

// Map emits the split's counts, and a sample of its keys.
func (s Scouting) Map(split *round.Split, emit func(int, Scouted)) error {
	total, from := newScouted(), seed.Seed(s.Seed).Branch(seed.Subsampling)
	if s.Floor != nil {
		total.Keys.Threshold = *s.Floor
	}
	_, at := s.reading(s.Draft.Columns)
	err := round.Fold(split, func(block *table.Block) (Scouted, error) {
		part, hashes := newScouted(), s.Draft.Hashes(block)
		used, heldOut, err := s.Draft.Usable(block)
		var keys, present, priorities []float64
		if err == nil && at >= 0 {
			keys, err = s.keys(block, at)
		}
		part.Rows, part.Used, part.HeldOut = int64(block.Rows), int64(len(used)), int64(len(heldOut))
		for i := range s.Draft.Columns {
			part.Clues = append(part.Clues, block.Columns[i].Clues())
		}
		for _, row := range used {
			switch part.Fingerprint += fingerprint.Sum(hashes[row]); {
			case keys == nil:
			case math.IsNaN(keys[row]):
				part.Keyless++
			default:
				present, priorities = append(present, keys[row]), append(priorities, 1/from.Branch(int(block.Number(row))).Uniform())
			}
		}
		part.Keys.Offer(present, nil, slices.Repeat([]float64{1}, len(present)), priorities)
		return part, err
	}, total.add)
	if total.Keys.Trim(); s.Floor == nil {
		total.Keys.Thin(split.Share)
	}
	emit(split.Index, total)
	return err
}

// Reduce merges the splits.
func (Scouting) Reduce(records iter.Seq2[record.Record[Scouted], error]) (Scouted, error) {
	total := newScouted()
	err := round.Each(records, total.add)
	total.Keys.Trim()
	return total, err
}

// Divide makes one pass, and settles the parts.
func Divide(engine round.Engine, request design.Request, rule Rule) (d Division, found Scouted, err error) {
	t := engine.Table()
	for _, name := range []*string{&rule.By, &rule.After} {
		if *name == "" {
			continue
		}
		i, err := table.Find(t.Columns(), *name)
		if err != nil {
			return d, found, fmt.Errorf("cannot make the folds: in %s %w", t.Name(), err)
		}
		*name = t.Columns()[i]
	}
	draft, err := design.Draft(request, t.Columns())
	if err == nil {
		err = draft.GuessTypes(engine.Env().Context, t)
	}
	if err != nil {
		return d, found, fmt.Errorf("%s: %w", t.Name(), err)
	}
	if d.Rule = rule; rule.column() != "" {
		d.Type = table.GuessTypes(engine.Env().Context, t, []string{rule.column()}, []string{rule.After})[rule.column()]
	}
	found, err = round.Run(engine, Scouting{Division: d, Draft: draft})
	if floor, short := found.Keys.Short(); short && err == nil {
		found, err = round.Run(engine, Scouting{d, draft, &floor})
	}
	if err != nil {
		return d, found, err
	}
	d.storage = settled(t.Storage(), draft.Columns, found.Clues)
	rows := map[float64]float64{}
	for _, batch := range found.Keys.Batches {
		for _, key := range batch.Rows {
			rows[key]++
		}
	}
	switch most := len(rows); {
	case found.Used == 0: // the first fit will say why
	case rule.After != "" && most <= rule.Folds:
		err = tooFew(most-1, notice.New(TooFewValues, "%s has %s in the rows that can be used, and %d folds in its order need %d", words.Quote(rule.After), words.Count(most, "different value"), rule.Folds, rule.Folds+1))
	case rule.By != "" && most < rule.Folds:
		err = tooFew(most, notice.New(TooFewValues, "%s has %s in the rows that can be used, too few for %d folds", words.Quote(rule.By), words.Count(most, "different value"), rule.Folds))
	case found.Used < int64(rule.Folds):
		err = tooFew(int(found.Used), notice.New(TooFewValues, "%s has %s that can be used, too few for %d folds", t.Name(), words.Count(found.Used, "row"), rule.Folds))
	case rule.After != "":
		d.cut(rows)
	case rule.By != "":
		d.balance(rows)
	}
	return d, found, err
}

// settled declares the columns whose leading zeros make them labels, and the order of dates if the table has just one.
func settled(storage table.Storage, columns []table.Request, clues []table.Clues) table.Storage {
	declared, orders := map[string]table.Kind{}, map[calendar.Order]bool{}
	maps.Copy(declared, storage.Declared)
	for i := range clues {
		t := storage.Type(columns[i].Name, &clues[i])
		if t.Digits {
			declared[columns[i].Name] = table.Label
		}
		if t.Order != "" {
			orders[t.Order] = true
		}
	}
	for order := range orders {
		if len(orders) == 1 && order != table.Unsettled {
			storage.Dates = order
		}
	}
	storage.Declared = declared
	return storage
}

// tooFew gives a notice the most folds that would do.
func tooFew(most int, n *notice.Notice) error {
	if most >= 2 {
		return n.With(strconv.Itoa(most))
	}
	return n
}

// cut gives each part in turn as near as it can to an equal share of the rows that are left, and leaves each later part a value.
func (d *Division) cut(rows map[float64]float64) {
	values := slices.Sorted(maps.Keys(rows))
	left, next := floats.Sum(slices.Collect(maps.Values(rows))), 0
	for later := d.Folds; later > 0; later-- {
		taken := rows[values[next]]
		for next++; next < len(values)-later && taken+rows[values[next]]/2 < left/float64(later+1); next++ {
			taken += rows[values[next]]
		}
		d.Keys, left = append(d.Keys, values[next]), left-taken
	}
}

// mostBalanced is the number of groups beyond which chance evens the folds out.
const mostBalanced = 1000

// balance leaves the small groups to their hashes, and gives each of the largest, in turn, to the part that is smallest so far.
// Ties go by lot: in the keys' own order, the groups that are moved would all come from the first parts.
func (d *Division) balance(rows map[float64]float64) {
	groups := slices.SortedFunc(maps.Keys(rows), func(a, b float64) int {
		_, lotA := d.byHash(a)
		_, lotB := d.byHash(b)
		return cmp.Or(cmp.Compare(rows[b], rows[a]), cmp.Compare(lotA, lotB), cmp.Compare(a, b))
	})
	largest, sizes := groups[:min(len(groups), mostBalanced)], make([]float64, d.Folds)
	for _, key := range groups[len(largest):] {
		part, _ := d.byHash(key)
		sizes[part] += rows[key]
	}
	d.Keys, d.Parts = slices.Sorted(slices.Values(largest)), make([]int, len(largest))
	for _, key := range largest {
		i, _ := slices.BinarySearch(d.Keys, key)
		d.Parts[i] = floats.MinIdx(sizes)
		sizes[d.Parts[i]] += rows[key]
	}
}

// Warnings tells of the rows that the rule could not place.
func (d Division) Warnings(found Scouted) []*notice.Notice {
	if found.Keyless == 0 {
		return nil
	}
	fate := "Each goes to a fold by itself."
	if d.After != "" {
		fate = "They are neither fitted nor tested."
	}
	return []*notice.Notice{notice.New(NoKey, "%s is missing in %s. %s", d.column(), words.Count(found.Keyless, "row"), fate).In(d.column())}
}

// Start spells the least value that a fold tests, under After.
func (d Division) Start(fold int) string {
	switch {
	case d.After == "":
		return ""
	case d.Type.Kind == table.Date:
		return calendar.AfterDays(d.Keys[fold]).String()
	}
	return table.FormatNumber(d.Keys[fold])
}
