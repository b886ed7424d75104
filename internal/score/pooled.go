package score

// This file adds group-level effects to a row's draws. A level that was fitted has its own. Any other has
// a normal one, with mean 0 and the group's covariance under each draw, which is averaged over.

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// GroupDraws holds one group's effects.
type GroupDraws struct {
	// Keys are in byte order.
	Keys []string `json:"keys"`
	// Draws and Means have an element for each coefficient. Draws holds those of one level after another.
	Draws []record.Singles `json:"draws"`
	Means []record.Floats  `json:"means"`
	// Novel is the chance that one more row has a new level: the share of the rows that are alone in theirs (Good 1953).
	Novel float64 `json:"novel"`
}

func groupOf(levels fitted.Levels) GroupDraws {
	var alone, all int64
	for _, rows := range levels.Rows {
		alone, all = alone+oneIf(rows == 1), all+rows
	}
	g := GroupDraws{Keys: levels.Keys, Novel: float64(alone) / float64(all)}
	for k, summaries := range levels.Summary {
		means := make([]float64, len(summaries))
		for level, s := range summaries {
			means[level] = s.Mean
		}
		g.Draws, g.Means = append(g.Draws, levels.Draws[k]), append(g.Means, means)
	}
	return g
}

// Level returns a coefficient's draws at one level.
func (g GroupDraws) Level(coefficient, level int) []float32 {
	draws := len(g.Draws[coefficient]) / len(g.Keys)
	return g.Draws[coefficient][level*draws:][:draws]
}

// thinned keeps the draws at some places, which ascend.
func (g GroupDraws) thinned(places []int) GroupDraws {
	if len(places) == len(g.Level(0, 0)) {
		return g
	}
	thin := g
	thin.Draws = nil
	for k := range g.Draws {
		draws := make([]float32, 0, len(places)*len(g.Keys))
		for level := range g.Keys {
			all := g.Level(k, level)
			for _, place := range places {
				draws = append(draws, all[place])
			}
		}
		thin.Draws = append(thin.Draws, draws)
	}
	return thin
}

// newLevel is the place of a level that was not fitted.
const newLevel = -1

// levelsOf returns the place of each of a block's keys.
func (g GroupDraws) levelsOf(m *design.Membership) []int {
	levels := make([]int, len(m.Keys))
	for code, key := range m.Keys {
		var known bool
		if levels[code], known = slices.BinarySearch(g.Keys, key); !known {
			levels[code] = newLevel
		}
	}
	return levels
}

// Covariance is one element of a group's, under each draw.
type Covariance struct {
	I, J  int
	Draws []float64
}

// Covariances lists those of each group, on or above the diagonal, that can differ from 0.
func (f *Fit) Covariances() (all [][]Covariance) {
	rest := f.Draws[f.Model.Parameters().Block(design.SpreadsName).Start:]
	product := func(a, b []float64) []float64 { return floats.MulTo(make([]float64, len(a)), a, b) }
	for _, g := range f.Model.Spec.Groups {
		var own []Covariance
		size := len(g.Coefficients())
		sds := rest[:size]
		rest = rest[size:]
		for i, sd := range sds {
			own = append(own, Covariance{i, i, product(sd, sd)})
			for j := i + 1; j < size && !g.Independent; j++ {
				own, rest = append(own, Covariance{i, j, product(rest[0], product(sd, sds[j]))}), rest[1:]
			}
		}
		all = append(all, own)
	}
	return all
}

// Quadrature returns the points and weights by which a standard normal is averaged over: the trapezoid rule, at steps of 0.4 from −6 to 6.
// Its error falls as exp(−π²/(0.4·sd)) or faster under every link, and a rare outcome's mass, which lies near z = sd, is within reach.
func Quadrature() (points, weights []float64) {
	for k := -15; k <= 15; k++ {
		z := float64(k) * 2 / 5
		points, weights = append(points, z), append(weights, math.Exp(-z*z/2))
	}
	floats.Scale(1/floats.Sum(weights), weights)
	return points, weights
}

// scatter gives each draw a normal quantile of its own, in the golden ratio's order, so that neighbouring draws get unlike ones.
func scatter(draws int) []float64 {
	turns, order, quantiles := make([]float64, draws), make([]int, draws), make([]float64, draws)
	for k := range turns {
		_, turns[k] = math.Modf(float64(k+1) * math.Phi)
	}
	floats.Argsort(turns, order)
	for rank, k := range order {
		quantiles[k] = distuv.UnitNormal.Quantile((float64(rank) + 0.5) / float64(draws))
	}
	return quantiles
}

// pooling is what depends only on the fit.
type pooling struct {
	groups                   []GroupDraws
	covariances              [][]Covariance
	points, weights, scatter []float64
}

func newPooling(f *Fit) *pooling {
	if f.Groups == nil {
		return nil
	}
	p := &pooling{groups: f.Groups, covariances: f.Covariances(), scatter: scatter(len(f.Draws[0]))}
	p.points, p.weights = Quadrature()
	return p
}

// pooledRows is the working space for one block.
type pooledRows struct {
	*pooling
	rows   design.Encoded
	levels [][]int
	// shift and sd are those of the row at hand. sd matters only if it hasNew.
	shift, sd []float64
	hasNew    bool

	row               *gevmodel.RowDraws
	scratch, averaged []float64
}

func (p *pooling) on(rows design.Encoded) *pooledRows {
	if p == nil {
		return nil
	}
	space := func() []float64 { return make([]float64, len(p.scatter)) }
	own := &pooledRows{pooling: p, rows: rows, shift: space(), sd: space(), scratch: space(), averaged: space()}
	for g := range p.groups {
		own.levels = append(own.levels, p.groups[g].levelsOf(&rows.Groups[g]))
	}
	return own
}

// moveTo sums the effects of a row's known levels, and the variances of its new ones.
func (p *pooledRows) moveTo(i int) {
	if p == nil {
		return
	}
	clear(p.shift)
	clear(p.sd)
	p.hasNew = false
	for g, row := 0, p.rows.Used[i]; g < len(p.groups); g++ {
		m := &p.rows.Groups[g]
		if level := p.levels[g][m.Codes[row]]; level != newLevel {
			for k := range m.Values {
				value := m.Value(k, row)
				for draw, effect := range p.groups[g].Level(k, level) {
					p.shift[draw] += value * float64(effect)
				}
			}
			continue
		}
		p.hasNew = true
		for _, c := range p.covariances[g] {
			times := m.Value(c.I, row) * m.Value(c.J, row)
			if c.I != c.J {
				times *= 2
			}
			floats.AddScaled(p.sd, times, c.Draws)
		}
	}
	for k := 0; p.hasNew && k < len(p.sd); k++ {
		p.sd[k] = math.Sqrt(max(p.sd[k], 0))
	}
}

// apply gives the draws of the row at hand, from those of its fixed part.
func (p *pooledRows) apply(row *gevmodel.RowDraws) rowDraws {
	if p == nil {
		return row
	}
	if row.Shift(p.shift); !p.hasNew {
		return row
	}
	p.row = row
	return p
}

// Prob averages over the new levels that the row could have.
func (p *pooledRows) Prob(event bool) []float64 {
	clear(p.averaged)
	for k, z := range p.points {
		vec.Affine(p.scratch, p.sd, z, 0)
		floats.AddScaled(p.averaged, p.weights[k], p.row.ProbShifted(event, p.scratch))
	}
	return p.averaged
}

// scattered gives each draw one of those levels, so that an interval includes their spread.
func (p *pooledRows) scattered() []float64 {
	vec.Mul(p.scratch, p.sd, p.scatter)
	return p.row.ProbShifted(true, p.scratch)
}

// groupTerms lists the groups' parts of the linear predictor, given the fixed terms. A new level's is 0.
//
// Under the GEV link the effects u add to the log hazard, which moves η by (1 − ξη)(1 − exp(−ξΣu))/ξ. Each has its share of that.
func (f *Fit) groupTerms(fixed []term) (all []term) {
	addEffects := func(g int, sums []float64, rows design.Encoded) {
		m := &rows.Groups[g]
		levels := f.Groups[g].levelsOf(m)
		for i, row := range rows.Used {
			for k := 0; k < len(m.Values) && levels[m.Codes[row]] != newLevel; k++ {
				sums[i] += m.Value(k, row) * f.Groups[g].Means[k][levels[m.Codes[row]]]
			}
		}
	}
	xi := 0.0
	if shape, estimated := f.Model.Fixed().Shape(); estimated {
		xi = f.Means[shape]
	} else if f.Model.Family.Xi != nil {
		xi = *f.Model.Family.Xi
	}
	for g := range f.Groups {
		all = append(all, term{name: f.Model.Spec.Groups[g].String(), coefficients: len(f.Groups[g].Keys) * len(f.Groups[g].Means), add: func(sums []float64, rows design.Encoded) {
			if xi == 0 {
				addEffects(g, sums, rows)
				return
			}
			own, total, eta := make([]float64, len(sums)), make([]float64, len(sums)), slices.Repeat(f.Means[:1], len(sums))
			addEffects(g, own, rows)
			for other := range f.Groups {
				addEffects(other, total, rows)
			}
			for _, t := range fixed {
				t.add(eta, rows)
			}
			if rows.Offset != nil {
				floats.Add(eta, rows.Offset)
			}
			for i, u := range total {
				u = cmp.Or(xi*u, 1e-30)
				sums[i] += own[i] * max(1-xi*eta[i], 0) * -math.Expm1(-u) / u
			}
		}})
	}
	return all
}
