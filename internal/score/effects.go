package score

// This file finds what each predictor does to the probability. It sets the predictor's raw
// column to one value in every row of a sample and encodes the rows again, so splines,
// transforms and products all follow.

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/basis"
	"github.com/gevreg/gevreg/internal/model/design"
)

// Estimate is a posterior mean, with the central 95%.
type Estimate struct {
	Mean  float64 `json:"mean"`
	Lower float64 `json:"q2.5"`
	Upper float64 `json:"q97.5"`
}

// Effect describes one column of the table.
type Effect struct {
	Predictor   string `json:"predictor"`
	Categorical bool   `json:"categorical"`
	// Slope is the mean derivative of the probability. A predictor with steps, or with two values, has none.
	Slope *Estimate `json:"slope,omitempty"`
	// Changes run between a number's quartiles, or from the baseline to each other level.
	Changes []Change `json:"changes"`
	Curve   []Point  `json:"curve"`
	// Omitted counts the levels that are not shown.
	Omitted int `json:"levels_omitted,omitempty"`
}

// Change is the mean difference in probability between two values.
type Change struct {
	From string `json:"from"`
	To   string `json:"to"`
	Estimate
}

// Point is the mean probability with a predictor at one value.
type Point struct {
	Value string `json:"value"`
	Estimate
}

// Effects describes the predictors, in the formula's order.
type Effects struct {
	Fit string `json:"fit"`
	// Rows counts those averaged over. Sampled says that they stand for more.
	Rows    int  `json:"rows"`
	Sampled bool `json:"sampled"`
	Weighting
	Predictors []Effect `json:"predictors"`
	notice.Remarks
}

// Detail sets the work that effects take.
type Detail struct {
	Rows, Points int
	// Levels is the most to show of one predictor, the commonest. 0 is all.
	Levels int
	// CurvesOnly leaves out the slopes and the changes of numbers.
	CurvesOnly bool
	// NoCurves leaves out the curves of numbers.
	NoCurves bool
}

// EffectsOn describes the given predictors over a sample, which was drawn with a spec for the fit.
func (f *Fit) EffectsOn(env parallel.Env, sample *design.Sample, drawnWith *design.Spec, weighting Weighting, predictors []design.Predictor, detail Detail) (*Effects, error) {
	whole, err := weigh(sample, drawnWith, weighting.NonEventsKept)
	if err != nil {
		return nil, err
	}
	s := &scenarios{Detail: detail, model: newRegression(f), spec: f.Model.Spec.ForPredicting(drawnWith.Unseen), read: drawnWith.Columns, whole: whole}
	if err := s.thin(f.thinned(8)); err != nil {
		return nil, err
	}
	e := &Effects{Fit: f.Name, Rows: s.few.block.Rows, Weighting: weighting, Predictors: make([]Effect, len(predictors)), Remarks: notice.Remarks{Warnings: []string{}}}
	e.Sampled = e.Rows < sample.Block.Rows || slices.Max(sample.Inflation) > 1
	skipped := make([][]string, len(predictors))
	err = env.For(len(predictors), func(i int) error { // a value that cannot be encoded is only skipped
		e.Predictors[i], skipped[i] = s.effect(predictors[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i, values := range skipped {
		if values != nil {
			e.Warn(notice.New(NotShown, "%s is not shown at %s, where the formula cannot be computed for every row.", predictors[i].Name, words.List(values)).In(predictors[i].Name).With(values...))
		}
	}
	return e, nil
}

func (s *scenarios) effect(p design.Predictor) (e Effect, skipped []string) {
	column := slices.IndexFunc(s.read, func(r table.Request) bool { return r.Name == p.Name })
	numbers, _, numeric := s.whole.block.Columns[column].AsNumbers()
	e = Effect{Predictor: p.Name, Categorical: !numeric || p.Levels != nil || s.read[column].AsText && p.Jumps, Changes: []Change{}, Curve: []Point{}}
	var values []table.Text
	if e.Categorical {
		values, e.Omitted = s.levels(p, column)
	} else if present, shares := design.Present(numbers, s.whole.shares); present != nil {
		spread := basis.NewSample(present, shares)
		if !s.NoCurves {
			values = grid(spread, s.Points)
		}
		if !s.CurvesOnly {
			s.addChange(&e, column, spread)
			s.addSlope(&e, column, spread, p)
		}
	}
	var first *averages
	for _, value := range values {
		draws := s.at(column, value)
		switch {
		case draws == nil:
			skipped = append(skipped, value.Text)
			continue
		case first == nil:
			first = draws
		case e.Categorical:
			e.Changes = append(e.Changes, Change{e.Curve[0].Value, value.Text, s.change(draws, first, 1)})
		}
		e.Curve = append(e.Curve, Point{value.Text, s.probability(draws)})
	}
	return e, skipped
}

// levels lists the fit's levels or, for a column that is only compared with text, the sample's values.
func (s *scenarios) levels(p design.Predictor, column int) (values []table.Text, omitted int) {
	cells, shares, names := s.whole.block.Columns[column].AsCodes(), map[string]float64{}, slices.Clone(p.Levels)
	byCode := make([]float64, len(cells.Texts))
	for row, code := range cells.Codes {
		byCode[code] += s.whole.shares[row]
	}
	for code := 1; code < len(byCode); code++ {
		if shares[cells.Texts[code].Text] = byCode[code]; p.Levels == nil {
			names = append(names, cells.Texts[code].Text)
		}
	}
	most := cmp.Or(s.Levels, len(names))
	if p.Levels == nil {
		slices.SortFunc(names, compareCells)
		most = cmp.Or(s.Levels, s.Points)
	}
	commonest := slices.SortedStableFunc(slices.Values(names[1:]), func(a, b string) int { return cmp.Compare(shares[b], shares[a]) })
	for i, name := range names {
		if i == 0 || slices.Index(commonest, name) < most-1 {
			values = append(values, table.Cell(name))
		}
	}
	return values, len(names) - len(values)
}

// short rounds a value to a thousandth of a span or finer.
func short(v, span float64) float64 {
	unit := math.Pow10(3 - int(math.Floor(math.Log10(span))))
	if rounded := math.Round(v*unit) / unit; math.Abs(rounded-v) < math.Abs(v)/10 {
		return rounded
	}
	return v
}

// grid spans the 1st to the 99th percentile in equal steps, unless there are few values.
func grid(spread *basis.Sample, points int) (cells []table.Text) {
	values := spread.Distinct()
	if len(values) > points {
		low, high := spread.Quantile(0.01), spread.Quantile(0.99)
		if low == high {
			low, high = values[0], values[len(values)-1]
		}
		values = floats.Span(make([]float64, points), low, high)
		for i, v := range values {
			values[i] = short(v, high-low)
		}
	}
	for _, v := range values {
		cells = append(cells, table.NumberCell(v))
	}
	return cells
}

// addChange goes between the quartiles or, where those are equal, farther out.
func (s *scenarios) addChange(e *Effect, column int, spread *basis.Sample) {
	for _, tail := range []float64{0.25, 0.1, 0.01, 0} {
		low, high := spread.Observed(tail), spread.Observed(1-tail)
		if low == high {
			continue
		}
		from, to := table.NumberCell(low), table.NumberCell(high)
		if before, after := s.at(column, from), s.at(column, to); before != nil && after != nil {
			e.Changes = append(e.Changes, Change{from.Text, to.Text, s.change(after, before, 1)})
		}
		return
	}
}

// addSlope takes forward differences at two steps, and gives none if they disagree, as they do for sqrt(x) at 0.
func (s *scenarios) addSlope(e *Effect, column int, spread *basis.Sample, p design.Predictor) {
	if p.Jumps || len(spread.Distinct()) <= 2 {
		return
	}
	own, _, _ := s.few.block.Columns[column].AsNumbers() // as the whole sample's were
	span := cmp.Or(spread.Quantile(0.75)-spread.Quantile(0.25), spread.Quantile(1)-spread.Quantile(0))
	base := s.average(column, table.Column{Numbers: own})
	var slopes []Estimate
	for _, step := range []float64{1e-6 * span, 1e-5 * span} {
		moved := slices.Clone(own)
		floats.AddConst(step, moved)
		draws := s.average(column, table.Column{Numbers: moved})
		if draws == nil || base == nil {
			return
		}
		slopes = append(slopes, s.change(draws, base, step))
	}
	if fine := slopes[0]; math.Abs(fine.Mean-slopes[1].Mean) <= 0.02*(math.Abs(fine.Mean)+fine.Upper-fine.Lower) {
		e.Slope = &fine
	}
}
