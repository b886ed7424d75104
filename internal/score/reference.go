package score

// This file describes how the fitted rows' predictors and scores were spread, for drift to compare with.

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/basis"
	"github.com/gevreg/gevreg/internal/model/design"
)

// Reference is saved with a fit. It comes from the subsample, and describes the population.
type Reference struct {
	// Score is that of OverviewDraws draws.
	Score      Spread   `json:"score"`
	MeanP      float64  `json:"mean_p"`
	Predictors []Spread `json:"predictors"`
}

// Spread divides a column's values into bins.
type Spread struct {
	Name string `json:"name"`
	// A number's bins end at the Breaks, which they include, and one more follows.
	Breaks []float64 `json:"breaks,omitempty"`
	// Any other column's bins hold Levels. The last also takes those that are not listed.
	Levels [][]string `json:"levels,omitempty"`
	// Shares are of the cells that are not Missing.
	Shares  []float64 `json:"shares"`
	Missing float64   `json:"missing"`
	// Novel, for a column with group-level effects, is the share of unseen cells that is to be expected with no drift.
	Novel float64 `json:"novel,omitempty"`
}

func (s Spread) bins() int { return max(len(s.Levels), len(s.Breaks)+1) }

// watched is one of the model's inputs. Drift knows it only by this.
type watched struct {
	name string
	// A number has the span of the fitted rows. Any other input has level, which names a cell's, or reports that it is unseen.
	span  [2]float64
	level func(cell table.Text) (name string, seen bool)
	// filled says that a row was fitted even if it lacked the cell.
	filled bool
	// open says that there may be any number of levels. novel is a Spread's.
	open  bool
	novel float64
	// shares has each level's share of all the fitted rows, and missing that of the missing cells. Each is nil unless the fit saved it.
	shares  map[string]float64
	missing *float64
	// dropped says that the census has the missing cells of all the rows, as they were not fitted.
	dropped bool
}

// sharpen replaces the subsample's shares by those of all the fitted rows, and says which it could.
func (w watched) sharpen(s Spread) (_ Spread, exactMissing, exactBins bool) {
	if w.missing != nil && !w.dropped {
		s.Missing = *w.missing
	}
	if w.shares != nil {
		places := newBinner(w, s).places
		s.Shares = make([]float64, s.bins())
		for _, level := range slices.Sorted(maps.Keys(w.shares)) {
			bin, listed := places[level]
			if !listed {
				bin = len(s.Shares) - 1
			}
			s.Shares[bin] += w.shares[level]
		}
		floats.Scale(1/floats.Sum(s.Shares), s.Shares)
	}
	return s, w.missing != nil || w.dropped, w.shares != nil
}

// saved finds the shares that the fit took from all its rows: those of a variable's levels, and the mean of is.na().
func (f *Fit) saved(in design.Input) (shares map[string]float64, missing *float64) {
	spec := f.Model.Spec
	if v := in.Categorical; v != nil && len(v.Shares) == len(v.Levels) {
		shares = map[string]float64{}
		for i, level := range v.Levels {
			shares[level] = v.Shares[i]
		}
		missing = new(shares[v.FillLevel])
		delete(shares, v.FillLevel)
		return shares, missing
	}
	if !spec.KeepsMissing || slices.Contains(spec.NeverMissing, in.Name) {
		return nil, new(0.0)
	}
	// A mixture's means may be its subsample's, and a down-sampled table's are not its population's.
	if i := spec.MissingIndicator(in.Name); i >= 0 && f.HasDraws() && spec.Kept() == 1 {
		return nil, new(f.Model.Slopes[i].Mean)
	}
	return nil, nil
}

// watched has an element for each input, and gives their cells in a block that starts with the columns for predicting.
func (f *Fit) watched() (all []watched, cells func(*table.Block) []table.Column) {
	spec := f.Model.Spec.ForPredicting(design.UnseenAverage)
	inputs := spec.Inputs()
	for _, in := range inputs {
		span, numeric := f.Data.Ranges[in.Name]
		w := watched{name: in.Name, span: span, filled: in.Filled && spec.KeepsMissing}
		w.shares, w.missing = f.saved(in)
		w.dropped = !w.filled && slices.ContainsFunc(spec.Columns, func(c table.Request) bool { return c.Name == in.Name })
		group := slices.IndexFunc(spec.Groups, func(g design.Group) bool { return g.Name() == in.Name })
		switch v := in.Categorical; {
		case v != nil:
			w.level = func(cell table.Text) (string, bool) {
				i := v.LevelOf(cell)
				return v.Levels[max(i, 0)], i >= 0
			}
		case in.Dated: // new rows have new dates, so only their absence is news
			w.level = func(table.Text) (string, bool) { return "any", true }
		case group >= 0 && !numeric:
			w.open, w.novel, w.level = true, f.Groups[group].Novel, func(cell table.Text) (string, bool) {
				_, seen := slices.BinarySearch(f.Groups[group].Keys, cell.Text)
				return design.LevelLabel(cell.Text), seen
			}
		case !numeric: // the formula only tests it, as in zone == "north"
			w.open, w.level = true, func(cell table.Text) (string, bool) { return cell.ByValue(), true }
		}
		all = append(all, w)
	}
	return all, func(block *table.Block) []table.Column { return spec.Cells(inputs, block) }
}

// reference takes the subsample's rows with their probabilities and their weights in the population.
func (f *Fit) reference(p, weights []float64) *Reference {
	raw, census := f.Data.Subsample.Raw.Block, f.Data.Census
	describe := func(w watched, s Spread, column *table.Column) Spread {
		found := newBinner(w, s).count(column, weights)
		s.Shares, s.Missing = found.shares(), found.Missing/floats.Sum(weights)
		return s
	}
	r := &Reference{MeanP: floats.Dot(p, weights) / floats.Sum(weights), Predictors: []Spread{}}
	r.Score = describe(watchedScore, Spread{Name: watchedScore.name, Breaks: deciles(p, weights, true)}, &table.Column{Numbers: p})
	inputs, cellsOf := f.watched()
	columns := cellsOf(f.Model.Spec.ForPredicting(design.UnseenAverage).Own(raw, f.Model.Spec.Columns))
	for j, w := range inputs {
		column, s := &columns[j], Spread{Name: w.name, Novel: w.novel}
		if numbers, _, _ := column.AsNumbers(); w.level == nil {
			s.Breaks = deciles(numbers, weights, false)
		} else {
			s.Levels = packLevels(w, column.AsCodes(), weights)
		}
		s = describe(w, s, column)
		if i := slices.IndexFunc(census.Missing, func(m design.MissingCells) bool { return m.Column == w.name }); i >= 0 && !w.filled {
			s.Missing = float64(census.Missing[i].Cells) / float64(census.Rows-census.Excluded)
		}
		r.Predictors = append(r.Predictors, s)
	}
	return r
}

var watchedScore = watched{name: "score", span: [2]float64{0, 1}}

// deciles finds the breaks on up to 4,000 of the values. A value that spans a decile, or that is the greatest, gets a bin to itself.
// With midway each break lies between two values, so that rounding cannot move a tie across it.
func deciles(values, weights []float64, midway bool) (breaks []float64) {
	const bins, most = 10, 4000
	var some, theirs []float64
	for i, stride := 0, (len(values)+most-1)/most; i < len(values); i += stride {
		if !math.IsNaN(values[i]) {
			some, theirs = append(some, values[i]), append(theirs, weights[i])
		}
	}
	if some == nil {
		return nil
	}
	sample := basis.NewSample(some, theirs)
	distinct, previous := sample.Distinct(), -1
	for k := 1; k < bins; k++ {
		at := sort.SearchFloat64s(distinct, sample.Observed(float64(k)/bins))
		for _, i := range []int{at - 1, at} {
			switch last := len(distinct) - 1; {
			case i < 0 || i == last && (midway || last > 0) || i < at && at != previous && at != last:
			case midway:
				breaks = append(breaks, distinct[i]/2+distinct[i+1]/2)
			default:
				breaks = append(breaks, distinct[i])
			}
		}
		previous = at
	}
	slices.Sort(breaks)
	return slices.Compact(breaks)
}

// packLevels gives each level with 1% of the weight a bin. The rarer ones, whose shares are mostly noise, are packed into bins of 5%.
// If they may be thousands, those that a sample shows most would be there by luck, so all go in one.
func packLevels(w watched, column *table.Column, weights []float64) (bins [][]string) {
	const common, packed = 0.01, 0.05
	byCode, shares, total := make([]float64, len(column.Texts)), map[string]float64{}, 0.0
	for row, code := range column.Codes {
		byCode[code] += weights[row]
	}
	for code := 1; code < len(byCode); code++ {
		name, _ := w.level(column.Texts[code])
		shares[name], total = shares[name]+byCode[code], total+byCode[code]
	}
	names := slices.SortedFunc(maps.Keys(shares), func(a, b string) int { return cmp.Or(cmp.Compare(shares[b], shares[a]), cmp.Compare(a, b)) })
	rest, held, left := []string{}, 0.0, total
	for _, name := range names {
		if w.open && shares[name] < common*total {
			break
		}
		rest, held, left = append(rest, name), held+shares[name], left-shares[name]
		if shares[name] >= common*total || held >= packed*total && left >= common*total {
			bins, rest, held = append(bins, rest), []string{}, 0
		}
	}
	return append(bins, rest)
}
