package design

// This file learns the knots, polynomials, intervals and lumps of a formula, and
// gives each column of a basis its own term.

import (
	"cmp"
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/basis"
	"github.com/gevreg/gevreg/internal/model/formula"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// learnShapes takes each range, and the moments for scale(), from the whole table, and all else from the sample.
func (s *Spec) learnShapes(p *Profile, sample *cells, f *Findings) error {
	for i := range s.Variables {
		v := &s.Variables[i]
		if !v.needsNumbers() {
			continue
		}
		o, err := v.options()
		if err != nil {
			return err
		}
		values, weights := Present(sample.variables[i].Numbers, sample.rowWeights)
		switch low, high := p.Variables[i].Range[0], p.Variables[i].Range[1]; {
		case values == nil:
			err = v.Expr.Mismatch("%s is missing in nearly every row; leave it out", v.source())
		case low == high:
			err = v.Expr.Mismatch("%s is %s in every row used; leave it out", v.source(), table.FormatNumber(low))
		case v.Expr.Is(formula.Spline):
			err = v.learnSpline(o, basis.NewSample(values, weights), low, high, f)
		case v.Expr.Is(formula.Scale):
			err = v.learnScaling(o, p.Variables[i].Moments)
		case v.Expr.Is(formula.Poly):
			err = v.learnPolynomial(o, basis.NewSample(values, weights))
		default:
			err = v.learnIntervals(o, values, weights, low, high)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (v *Variable) learnSpline(o options, sample *basis.Sample, low, high float64, f *Findings) error {
	if ends := o["Boundary.knots"]; ends != nil {
		low, high = ends[0], ends[1]
	}
	knots, wanted := o["knots"], len(o["knots"])+1
	if knots == nil {
		wanted = int(o["df"][0])
		knots = basis.QuantileKnots(sample, wanted, low, high)
	}
	switch v.Spline = basis.NewSpline(knots, low, high); {
	case v.Spline.Width() == wanted:
	case o["knots"] != nil:
		return v.Expr.Mismatch("the knots must differ, and lie strictly between %s and %s", table.FormatNumber(low), table.FormatNumber(high))
	default:
		f.Note(notice.New(FewerKnots, "%s has %s, not %d, because many rows share one value and so some knots coincide. To place them yourself, write ns(%s, knots = c(...)).",
			v.Expr.Label(), words.Count(v.Spline.Width(), "column"), wanted, v.source()))
	}
	return nil
}

func (v *Variable) learnPolynomial(o options, sample *basis.Sample) error {
	degree := int(o["degree"][0])
	if o.flag("raw", false) {
		v.Polynomial = basis.Powers(degree)
		return nil
	}
	if distinct := len(sample.Distinct()); distinct <= degree {
		return v.Expr.Mismatch("%s has only %s, too few for a polynomial of degree %d", v.source(), words.Count(distinct, "distinct value"), degree)
	}
	if v.Polynomial = basis.Orthogonal(sample, degree); !v.Polynomial.Valid() {
		return v.Expr.Mismatch("the powers of %s are too large or too small to compute with; rescale it", v.source())
	}
	return nil
}

// learnScaling follows R, in which the scale is the root mean square about the centre, whichever that is.
func (v *Variable) learnScaling(o options, m Moments) error {
	setting := func(name string, learnt, none float64) float64 {
		switch arg := v.Expr.Arg(name); {
		case arg == nil || arg.Name == "TRUE":
			return learnt
		case arg.Name == "FALSE":
			return none
		}
		return o[name][0]
	}
	center := setting("center", m.Means[0], 0)
	squares := m.Squares[0] + m.Weight*(m.Means[0]-center)*(m.Means[0]-center)
	if v.Scaling = (&basis.Scaling{Center: center, Scale: setting("scale", math.Sqrt(squares/max(m.Weight-1, m.Weight/2)), 1)}); !v.Scaling.Valid() {
		return v.Expr.Misuse("needs a finite center, and a scale that is not 0")
	}
	return nil
}

// moments measures a variable over the rows used. As in R, a row of many trials counts once.
func (c *cells) moments(values []float64) Moments {
	rows := &gevmodel.Rows{Columns: make([][]float64, 1)}
	for _, row := range c.used {
		if !math.IsNaN(values[row]) {
			rows.Columns[0], rows.Events, rows.NonEvents = append(rows.Columns[0], values[row]), append(rows.Events, 0), append(rows.NonEvents, c.weight(row))
		}
	}
	return Measure(rows)
}

// learnIntervals makes levels only of the intervals that the rows reach.
func (v *Variable) learnIntervals(o options, values, weights []float64, low, high float64) error {
	v.Intervals = &basis.Intervals{Breaks: basis.GivenBreaks(o["breaks"]), ClosedLeft: !o.flag("right", true), ClosedEnds: o.flag("include.lowest", false)}
	if len(o["breaks"]) == 1 {
		v.Intervals.Breaks, v.Intervals.Stretch = basis.EqualBreaks(int(o["breaks"][0]), low, high), true
	}
	first, last := v.Intervals.Find(low), v.Intervals.Find(high)
	if first < 0 || last < 0 || !v.Intervals.Valid() {
		return &formula.SyntaxError{At: v.call(formula.Cut).At, OfTable: true, Problem: notice.New(UncoveredValues,
			"%s runs from %s to %s, which the intervals do not cover; start the breaks with -Inf and end them with Inf",
			v.source(), table.FormatNumber(low), table.FormatNumber(high))}
	}
	labels := v.Intervals.Labels()
	if v.Levels = slices.Clone(labels[first : last+1]); v.call(formula.Lump) == nil {
		return nil
	}
	counts := map[string]float64{}
	for i, value := range values {
		counts[labels[v.Intervals.Find(value)]] += weights[i]
	}
	return v.lump(counts)
}

// otherLevel is what forcats calls the lumped levels.
const otherLevel = "Other"

// lump keeps the commonest Levels in their order, and adds one for the rest. Ties go to the earlier level.
func (v *Variable) lump(counts map[string]float64) error {
	o, err := v.options()
	if err != nil {
		return err
	}
	total, ranked := 0.0, slices.Clone(v.Levels)
	for _, level := range v.Levels {
		total += counts[level]
	}
	slices.SortStableFunc(ranked, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	kept := map[string]bool{}
	for rank, level := range ranked {
		if o["n"] != nil && float64(rank) < o["n"][0] || o["prop"] != nil && counts[level] > o["prop"][0]*total || o["min"] != nil && counts[level] >= o["min"][0] {
			kept[level] = true
		}
	}
	if len(kept) < len(v.Levels) {
		v.Other = otherLevel
		v.Levels = append(slices.DeleteFunc(v.Levels, func(level string) bool { return !kept[level] || level == otherLevel }), otherLevel)
	}
	if len(v.Levels) > MostLevels {
		return notice.New(TooManyLevels, "%s keeps %s, and the limit is %d; keep fewer", v.Expr, words.Count(len(v.Levels), "level"), MostLevels)
	}
	return nil
}

// part returns which column the term takes of its variable at a place.
func (t Term) part(place int) int {
	if t.Parts == nil {
		return 0
	}
	return t.Parts[place]
}

// spreadWidth counts the columns of a term that spreadBases has yet to see. It saturates as width does.
func (s *Spec) spreadWidth(t Term) int {
	width := s.width(t)
	for _, v := range t.Variables {
		width = min(width*s.Variables[v].parts(), 1<<20)
	}
	return width
}

// spreadBases replaces each term by one for every choice of its variables' columns.
func (s *Spec) spreadBases() {
	spread := s.Terms[:0:0]
	for _, term := range s.Terms {
		choices := s.spreadWidth(term) / s.width(term)
		for choice := range choices {
			one := term
			for rest, place := choice, 0; choices > 1 && place < len(term.Variables); place++ {
				parts := s.Variables[term.Variables[place]].parts()
				one.Parts, rest = append(one.Parts, rest%parts), rest/parts
			}
			spread = append(spread, one)
		}
	}
	s.Terms = spread
}

// hasParts reports whether a stored term takes only columns that exist.
func (s *Spec) hasParts(t Term) bool {
	for place, part := range t.Parts {
		if len(t.Parts) != len(t.Variables) || part < 0 || part >= s.Variables[t.Variables[place]].parts() {
			return false
		}
	}
	return t.Parts == nil || len(t.Parts) > 0
}
