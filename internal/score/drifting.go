package score

// This file holds the round that sorts a table's predictors and scores into the fitted rows' bins.

import (
	"iter"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fingerprint"
	"github.com/gevreg/gevreg/internal/round"
)

// Binned weighs the cells of one column.
type Binned struct {
	Bins    []float64 `json:"bins"`
	Unseen  float64   `json:"unseen"`
	Outside float64   `json:"outside"`
	Missing float64   `json:"missing"`
	// Lacking counts the rows that cannot be scored for want of the cell.
	Lacking int64 `json:"lacking"`
	// Strangers are the first few unseen levels, in alphabetical order.
	Strangers []string `json:"strangers,omitempty"`
}

func (b *Binned) add(next Binned) {
	const mostStrangers = 5
	if b.Bins == nil {
		b.Bins = make([]float64, len(next.Bins))
	}
	floats.Add(b.Bins, next.Bins)
	b.Unseen, b.Outside, b.Missing, b.Lacking = b.Unseen+next.Unseen, b.Outside+next.Outside, b.Missing+next.Missing, b.Lacking+next.Lacking
	b.Strangers = slices.Compact(slices.Sorted(slices.Values(append(b.Strangers, next.Strangers...))))
	b.Strangers = b.Strangers[:min(len(b.Strangers), mostStrangers)]
}

// shares are of the cells that are not missing. They are 0 if there is none.
func (b Binned) shares() []float64 {
	shares := slices.Clone(b.Bins)
	if total := floats.Sum(b.Bins) + b.Unseen; total > 0 {
		floats.Scale(1/total, shares)
	}
	return shares
}

type binner struct {
	watched
	Spread
	places map[string]int // each listed level's bin
}

func newBinner(w watched, s Spread) binner {
	b := binner{w, s, map[string]int{}}
	for bin, levels := range s.Levels {
		for _, level := range levels {
			b.places[level] = bin
		}
	}
	return b
}

// leaveOut takes the weight from the rows that lack a cell for want of which the fit dropped rows too. They are not in the reference.
func (b binner) leaveOut(column *table.Column, weights []float64) {
	for row := 0; !b.filled && b.Missing > 0 && row < len(weights); row++ {
		if column.IsMissing(row) {
			weights[row] = 0
		}
	}
}

// count takes a weight for each row.
func (b binner) count(column *table.Column, weights []float64) Binned {
	found := Binned{Bins: make([]float64, b.bins())}
	if !b.filled {
		found.Lacking = int64(column.Missing)
	}
	if b.level != nil {
		b.countLevels(&found, column.AsCodes(), weights)
		return found
	}
	numbers, _, _ := column.AsNumbers() // none if there is text, which encoding refuses
	for i, v := range numbers {
		if math.IsNaN(v) {
			found.Missing += weights[i]
			continue
		}
		if found.Bins[sort.SearchFloat64s(b.Breaks, v)] += weights[i]; outside(b.span, v) {
			found.Outside += weights[i]
		}
	}
	return found
}

func (b binner) countLevels(found *Binned, column *table.Column, weights []float64) {
	byCode := make([]float64, len(column.Texts))
	for row, code := range column.Codes {
		byCode[code] += weights[row]
	}
	found.Missing = byCode[0]
	for code := 1; code < len(byCode); code++ {
		level, seen := b.level(column.Texts[code])
		switch bin, listed := b.places[level]; {
		case byCode[code] == 0:
		case !seen:
			found.Unseen, found.Strangers = found.Unseen+byCode[code], append(found.Strangers, column.Texts[code].Text)
		case listed:
			found.Bins[bin] += byCode[code]
		default:
			found.Bins[len(found.Bins)-1] += byCode[code]
		}
	}
}

// Drifting is the round.
type Drifting struct {
	Fit       *Fit       `json:"fit"`
	Reference *Reference `json:"reference"`
	// Where, unless it is nil, uses the rows that meet a condition.
	Where *design.Spec `json:"where,omitempty"`
	// Sizes reads the fit's weights and trials, if the table has them.
	Sizes *design.Spec `json:"sizes"`
}

// Drifted describes some rows.
type Drifted struct {
	Rows        int64           `json:"rows"`
	Scored      int64           `json:"scored"`
	Fingerprint fingerprint.Sum `json:"fingerprint"`
	// Weight and Expected sum the scored rows' weights, and those times p.
	Weight   float64 `json:"weight"`
	Expected float64 `json:"expected"`
	// Columns has the predictors, and then the score.
	Columns []Binned `json:"columns"`
}

func (d *Drifted) add(next Drifted) error {
	d.Rows, d.Scored, d.Fingerprint = d.Rows+next.Rows, d.Scored+next.Scored, d.Fingerprint+next.Fingerprint
	d.Weight, d.Expected = d.Weight+next.Weight, d.Expected+next.Expected
	if d.Columns == nil && next.Columns != nil {
		d.Columns = make([]Binned, len(next.Columns))
	}
	for j, column := range next.Columns {
		d.Columns[j].add(column)
	}
	return nil
}

func (d Drifting) predictors() *design.Spec {
	return d.Fit.Model.Spec.ForPredicting(design.UnseenAverage)
}

// Info names the round. The predictors come first.
func (d Drifting) Info() round.Info {
	return round.Info{Name: "drift", Columns: design.Union(d.predictors(), d.Where, d.Sizes), Once: true}
}

// Map emits the split's counts.
func (d Drifting) Map(split *round.Split, emit func(int, Drifted)) error {
	var total Drifted
	var binners []binner
	spec, read, model, scores := d.predictors(), d.Info().Columns, d.Fit.forecaster(), newBinner(watchedScore, d.Reference.Score)
	inputs, cellsOf := d.Fit.watched()
	for j, w := range inputs {
		binners = append(binners, newBinner(w, d.Reference.Predictors[j]))
	}
	err := round.Fold(split, func(block *table.Block) (part Drifted, err error) {
		if d.Where != nil {
			chosen, err := d.Where.EncodeFrom(block, read)
			if err != nil || chosen.Len() == 0 {
				return part, err
			}
			block = block.Select(chosen.Used)
		}
		rows, err := spec.Encode(block)
		if err != nil {
			return part, err
		}
		sizes, err := d.Sizes.Sizes(d.Sizes.Own(block, read))
		columns := cellsOf(block)
		for j, b := range binners {
			b.leaveOut(&columns[j], sizes)
		}
		p, weights, hashes := model.forecast(rows, false).event, table.Pick(sizes, rows.Used), spec.Hashes(block)
		part = Drifted{Rows: int64(block.Rows), Scored: int64(rows.Len()), Weight: floats.Sum(weights), Expected: floats.Dot(weights, p)}
		for _, row := range rows.Used {
			part.Fingerprint += fingerprint.Sum(hashes[row])
		}
		for j, b := range binners {
			part.Columns = append(part.Columns, b.count(&columns[j], sizes))
		}
		part.Columns = append(part.Columns, scores.count(&table.Column{Numbers: p}, weights))
		return part, err
	}, total.add)
	emit(split.Index, total)
	return err
}

// Reduce adds up the counts.
func (Drifting) Reduce(records iter.Seq2[record.Record[Drifted], error]) (total Drifted, err error) {
	err = round.Each(records, total.add)
	return total, err
}
