package design

// This file defines the terms whose coefficients vary by group. A spec does not list their
// levels, which may be millions: a block's rows are encoded with its own labels.

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/formula"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// mostCoefficients bounds a group's, whose correlations grow as their square.
const mostCoefficients = 12

// Group is a term with a bar.
type Group struct {
	// By gives the labels whose combinations are its levels.
	By        []*formula.Expr `json:"by"`
	Intercept bool            `json:"intercept"`
	// Terms, of the spec's Variables, are those whose slopes vary.
	Terms []Term `json:"terms,omitempty"`
	// Independent says that the coefficients are not correlated.
	Independent bool `json:"independent,omitempty"`

	features []Feature
	source   *formula.Expr // in a draft
}

// Name is what follows the bar, as in comm:mom.
func (g *Group) Name() string {
	var labels []string
	for _, e := range g.By {
		labels = append(labels, e.Label())
	}
	return joinProduct(labels)
}

// Coefficients names them: 1 for the intercept, and then the slopes.
func (g *Group) Coefficients() (names []string) {
	if g.Intercept {
		names = []string{"1"}
	}
	for _, f := range g.features {
		names = append(names, f.Name)
	}
	return names
}

// String spells the term, as in (1 + x | g).
func (g *Group) String() string {
	left, bar := g.Coefficients(), " | "
	if !g.Intercept {
		left = append([]string{"0"}, left...)
	}
	if g.Independent {
		bar = " || "
	}
	return "(" + strings.Join(left, " + ") + bar + g.Name() + ")"
}

// Spreads names its parameters: the sds, and then any correlations in the order (0,1), (0,2), …, (1,2), ….
func (g *Group) Spreads() (names []string) {
	coefficients := g.Coefficients()
	for _, name := range coefficients {
		names = append(names, "sd("+name+"|"+g.Name()+")")
	}
	for i := 0; i < len(coefficients) && !g.Independent; i++ {
		for _, other := range coefficients[i+1:] {
			names = append(names, "cor("+coefficients[i]+","+other+"|"+g.Name()+")")
		}
	}
	return names
}

// labelJoint stands between the parts of a level's key. No cell holds it, so "a:b" with "c" differs from "a" with "b:c".
const labelJoint = "\x00"

// LevelLabel gives a level's key as it is shown. One of several parts goes in quotes if it holds a colon.
func LevelLabel(key string) string {
	parts := strings.Split(key, labelJoint)
	for i, part := range parts {
		if len(parts) > 1 && strings.ContainsAny(part, `:"`) {
			parts[i] = strconv.Quote(part)
		}
	}
	return joinProduct(parts)
}

// EffectName names a coefficient's effect at a level, as in 1|branch[0042].
func (g *Group) EffectName(coefficient, key string) string {
	return coefficient + "|" + g.Name() + "[" + LevelLabel(key) + "]"
}

// slopes presents a group's terms as a design of their own, over the same variables.
func (s *Spec) slopes(g *Group) *Spec {
	return &Spec{Variables: s.Variables, Terms: g.Terms, features: g.features}
}

func (s *Spec) addGroups(bars []formula.Bar) error {
	for _, bar := range bars {
		g := Group{By: bar.By, Intercept: bar.Intercept, Independent: bar.Independent, source: bar.Source}
		for _, e := range bar.By {
			if e.String() == s.Outcome.Expr.String() {
				return e.Mistake("%s is the outcome, so it cannot also group the rows", e)
			}
			if err := s.want(e); err != nil {
				return err
			}
			if e.Kind == formula.Column {
				s.Columns[s.column(e.Name)].AsText = true
			}
		}
		for _, product := range bar.Products {
			g.Terms = append(g.Terms, Term{Variables: product})
		}
		for _, earlier := range s.Groups {
			if err := g.repeats(&earlier); err != nil {
				return err
			}
		}
		s.slopes(&g).markLogicals()
		s.Groups = append(s.Groups, g)
	}
	return nil
}

func (g *Group) repeats(earlier *Group) error {
	sorted := func(g *Group) []string {
		return slices.Compact(slices.Sorted(slices.Values(strings.Split(g.Name(), ":"))))
	}
	shared := func(t Term) bool {
		return slices.ContainsFunc(earlier.Terms, func(other Term) bool { return slices.Equal(t.Variables, other.Variables) })
	}
	advice := "remove one"
	switch {
	case !slices.Equal(sorted(g), sorted(earlier)):
		return nil
	case g.Intercept && earlier.Intercept && len(g.Terms)+len(earlier.Terms) > 0:
		advice = "a term has an intercept unless it starts with 0, as in (0 + x | " + g.Name() + ")"
	case (!g.Intercept || !earlier.Intercept) && !slices.ContainsFunc(g.Terms, shared):
		return nil
	}
	return &formula.SyntaxError{At: g.source.At, Problem: notice.New(RepeatedGroup, "an effect by %s is given twice; %s", g.Name(), advice)}
}

// completeGroups follows the levels and the shapes of the variables.
func (s *Spec) completeGroups(p *Profile, sample *cells, f *Findings) error {
	for i := range s.Groups {
		g := &s.Groups[i]
		own := s.slopes(g)
		own.chooseContrasts()
		if !g.Intercept { // as in R, the first factor then has all its levels
			if t := slices.IndexFunc(own.Terms, func(t Term) bool { return len(t.Variables) == 1 && s.Variables[t.Variables[0]].Levels != nil }); t >= 0 {
				own.Terms[t].WithBaseline = own.Terms[t].Variables
			}
		}
		width := len(g.Coefficients())
		for _, term := range own.Terms {
			if s.isConstant(term, p) || s.width(term) == 0 {
				return g.source.Mismatch("%s is the same in every row used, so it has no slope to vary", s.productName(term))
			}
			width += s.spreadWidth(term)
			if v := s.Variables[term.Variables[0]]; len(term.Variables) == 1 && v.Levels == nil && !v.needsNumbers() {
				v.warnIfFarFromZero(g, sample.variables[term.Variables[0]], sample.rowWeights, f)
			}
		}
		if width > mostCoefficients {
			return g.source.Mismatch("this term has %d coefficients for each level, and the limit is %d; for a factor f, (1 | g) + (1 | g:f) pools its levels too", width, mostCoefficients)
		}
		own.spreadBases()
		g.Terms = own.Terms
		if len(g.By) == 1 && g.Intercept && slices.ContainsFunc(s.Terms, func(t Term) bool {
			return len(t.Variables) == 1 && s.hasLevels(s.Variables[t.Variables[0]]) && s.Variables[t.Variables[0]].Other == "" && s.productName(t) == g.Name()
		}) {
			f.Warn(notice.New(FixedAndPooled, "%s has both a slope and a pooled effect for each level, which the data cannot tell apart. Keep one of the two terms.", g.Name()).In(g.Name()))
		}
	}
	return nil
}

// farFromZero is the distance, in sds, at which a slope's ordinary spread would need an intercept's that the prior rules out.
const farFromZero = 5

func (v Variable) warnIfFarFromZero(g *Group, column *table.Column, rowWeights []float64, f *Findings) {
	numbers, _, _ := column.AsNumbers()
	values, weights := Present(numbers, rowWeights)
	if mean, sd := stat.PopMeanStdDev(values, weights); math.Abs(mean) > farFromZero*sd && sd > 0 {
		unit := math.Pow10(-int(math.Floor(math.Log10(sd))))
		f.Warn(notice.New(UncentredSlope, "The levels of %s are compared where %s is 0, far from the rows, so the sd of its slope will come out too small. Before the bar, write I(%[2]s %[3]s %[4]s).",
			g.Name(), v.Expr, map[bool]string{true: "-", false: "+"}[mean > 0], table.FormatNumber(math.Round(math.Abs(mean)*unit)/unit)).In(v.Expr.Label()))
	}
}

// groupings lists what follows the bars.
func (s *Spec) groupings() (all []*formula.Expr) {
	for _, g := range s.Groups {
		all = append(all, g.By...)
	}
	return all
}

// OnlyGroups reports whether a column serves for nothing but to name groups.
func (s *Spec) OnlyGroups(column string) bool {
	return s.Groups != nil && slices.Contains(columnsOf(s.groupings()...), column) &&
		!slices.Contains(columnsOf(append(s.predictors(), s.Outcome.Expr, s.trials(), columnNamed(s.Weights), columnNamed(s.Exposure))...), column)
}

// Membership places a block's rows in one Group. Its slices have an element for every row of the block, used or not.
type Membership struct {
	// Codes index Keys. Code 0 is a missing label, and its key is empty.
	Codes []uint16
	Keys  []string
	// Values has what each coefficient multiplies. It is nil for the intercept.
	Values [][]float64
}

// Value returns what a coefficient multiplies in a row.
func (m *Membership) Value(coefficient, row int) float64 {
	if m.Values[coefficient] == nil {
		return 1
	}
	return m.Values[coefficient][row]
}

// levels leaves out the Values.
func (c *cells) levels(g *Group) Membership {
	m := c.labels(g.By[0])
	for _, e := range g.By[1:] {
		m = m.crossed(c.labels(e))
	}
	return m
}

func (c *cells) membership(g *Group, numbers [][][]float64, levels [][]uint16) Membership {
	m := c.levels(g)
	if g.Intercept {
		m.Values = [][]float64{nil}
	}
	var slopes gevmodel.Rows
	c.spec.slopes(g).addTerms(&slopes, numbers, levels)
	columns := slopes.Columns
	for _, f := range slopes.Factors {
		for level := 1; level < f.Levels; level++ {
			column := make([]float64, len(c.used))
			for i, code := range f.Codes {
				if int(code) == level {
					column[i] = f.Value(i)
				}
			}
			columns = append(columns, column)
		}
	}
	for _, f := range g.features {
		values := make([]float64, c.block.Rows)
		for i, row := range c.used {
			values[row] = columns[f.Index-1][i]
		}
		m.Values = append(m.Values, values)
	}
	return m
}

// labels gives a missing cell a level of its own if the spec keeps such rows.
func (c *cells) labels(e *formula.Expr) Membership {
	var column *table.Column
	if e.Kind == formula.Column {
		column = c.value(e).AsCodes()
	} else {
		column = (&table.Column{Numbers: e.Evaluate(c.block.Rows, c)}).AsCodes()
	}
	m := Membership{Codes: column.Codes, Keys: make([]string, len(column.Texts))}
	for code, text := range column.Texts {
		if m.Keys[code] = text.Text; e.Kind == formula.Column && c.spec.Types[e.Name].Kind == table.Number && !table.IsPadded(text.Text) {
			m.Keys[code] = text.ByValue()
		}
	}
	if (c.spec.KeepsMissing || c.spec.Unseen == "") && slices.Contains(m.Codes, 0) {
		m.Codes, m.Keys = slices.Clone(m.Codes), append(m.Keys, missingLevel)
		for row, code := range m.Codes {
			if code == 0 {
				m.Codes[row] = uint16(len(m.Keys) - 1)
			}
		}
	}
	return m
}

// crossed has a level for each pair of labels. A pair that lacks either is missing.
func (m Membership) crossed(other Membership) Membership {
	pairs, codes := Membership{Codes: make([]uint16, len(m.Codes)), Keys: []string{""}}, map[[2]uint16]uint16{}
	for row, code := range m.Codes {
		pair := [2]uint16{code, other.Codes[row]}
		if pair[0] != 0 && pair[1] != 0 && codes[pair] == 0 {
			codes[pair], pairs.Keys = uint16(len(pairs.Keys)), append(pairs.Keys, m.Keys[pair[0]]+labelJoint+other.Keys[pair[1]])
		}
		pairs.Codes[row] = codes[pair]
	}
	return pairs
}

// SpreadSD is the scale of the half-normal prior on the sd of a group's coefficient. The rows' one column is what that multiplies.
func (m *Model) SpreadSD(g *Group, coefficient int, rows *gevmodel.Rows) float64 {
	if g.Intercept {
		coefficient--
	}
	if coefficient < 0 || m.Family.Priors == HazardPriors && g.features[coefficient].indicator {
		return m.Family.GroupSD
	}
	scale := Measure(rows).sd(0)
	if m.Family.Priors == HazardPriors {
		_, robust := medianScale(rows.Columns[0], m.Spec.populationWeights(rows), scale)
		scale = min(scale, robust)
	}
	if !(scale > 1e-100) { // a product can be constant
		scale = 1
	}
	return m.Family.GroupSD / scale
}
