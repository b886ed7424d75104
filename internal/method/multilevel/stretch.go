package multilevel

// This file adds up a stretch of the chains, and fits each level's frame to it.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// stretch adds up some of a chain's states.
type stretch struct {
	count          int
	natural, score []float64
	information    []float32 // by row
	// moments holds, for each effect u with score s and information w, the sums of u², su, wu and wu².
	moments [4][]float64
	// globals holds each state's, and forces those on the spreads' coordinates.
	globals, forces [][]float64
}

func newStretch(m *model) *stretch {
	s := &stretch{natural: make([]float64, m.dim), score: make([]float64, m.dim), information: make([]float32, m.rows)}
	for i := range s.moments {
		s.moments[i] = make([]float64, m.dim)
	}
	return s
}

func (s *stretch) sums() [][]float64 { return append([][]float64{s.natural, s.score}, s.moments[:]...) }

func (s *stretch) reset() {
	for _, sums := range s.sums() {
		clear(sums)
	}
	clear(s.information)
	s.count, s.globals, s.forces = 0, nil, nil
}

// informer receives the rows' information.
type informer struct {
	*traffic
	rows []float32
}

// Collect implements gevmodel.Effects.
func (n informer) Collect(information []float64, first int) {
	for i, w := range information {
		n.rows[first+i] += float32(w)
	}
	for _, b := range n.blocks {
		if b.k > 1 {
			continue
		}
		w := information
		if column := b.columns[0]; column != nil {
			w = n.room(len(information))
			vec.Mul(w, information, column[first:])
			vec.Mul(w, w, column[first:])
		}
		b.level.AddScattered(b.effects(n.sums).Data, w, first)
	}
}

// record adds the chain's state.
func (s *stretch) record(c *chain) {
	u, w := c.here.natural, c.grad
	force := slices.Clone(c.force[c.fixed:])
	for j := 0; j < c.fixed && c.metric != nil; j++ {
		floats.AddScaled(force, c.force[j], c.metric.carried.RawRowView(j))
	}
	s.count, s.globals, s.forces = s.count+1, append(s.globals, slices.Clone(u[:c.globals])), append(s.forces, force)
	c.passes++
	clear(w)
	c.traffic.effects, c.traffic.sums = u, w
	c.pooled.Information(u[:c.fixed], informer{&c.traffic, s.information})
	vec.Add(s.natural, s.natural, u)
	vec.Add(s.score, s.score, c.here.score)
	vec.AddProduct(s.moments[0], u, u)
	vec.AddProduct(s.moments[1], c.here.score, u)
	vec.Mul(w, w, u)
	vec.Add(s.moments[2], s.moments[2], w)
	vec.AddProduct(s.moments[3], w, u)
}

// average turns the first stretch into the mean of them all.
func average(stretches []*stretch) *stretch {
	mean := stretches[0]
	for _, s := range stretches[1:] {
		mean.count, mean.globals, mean.forces = mean.count+s.count, append(mean.globals, s.globals...), append(mean.forces, s.forces...)
		for i, sums := range mean.sums() {
			vec.Add(sums, sums, s.sums()[i])
		}
		for i, v := range s.information {
			mean.information[i] += v
		}
	}
	for _, sums := range mean.sums() {
		floats.Scale(1/float64(mean.count), sums)
	}
	for i := range mean.information {
		mean.information[i] /= float32(mean.count)
	}
	return mean
}

// parabola matches the mean slope and curvature of each level's log-likelihood.
func (s *stretch) parabola(b *block) parabola {
	p := parabola{newTriangle(b), vec.Columns{Rows: b.levels, Data: slices.Clone(b.effects(s.score).Data)}}
	for i := range b.k {
		for j := range i + 1 {
			w := p.w.at(i, j)
			for row, level := range b.level.Of() {
				w[level] += float64(s.information[row]) * b.value(i, row) * b.value(j, row)
			}
		}
	}
	for i := range b.k {
		for j := range b.k {
			vec.AddProduct(p.b.At(i), p.w.at(i, j), b.effects(s.natural).At(j))
		}
	}
	return p
}

// skewed corrects the parabola of a block with one coefficient. The likelihood of a level without events is a wall, and
// a larger sd stretches its effect away from that, far more than the parabola says. A frame moves u with the log sd at
// the speed v = Λ(u + b/P)/P, for P = W + Λ, and the force on the log sd varies least for the line v that minimises
// E[v²(w + Λ) + v'² − 4Λuv], by Stein's identity. So this returns the parabola whose frame has that speed. It sets
// widths to the new frame's units over the old, and weighted to each effect's mean, weighted by its information.
func (s *stretch) skewed(b *block, plain parabola, widths, weighted []float64) parabola {
	fitted := parabola{newTriangle(b), vec.Columns{Rows: b.levels, Data: make([]float64, b.levels)}}
	sd, _, _ := b.warps[0].at(s.natural[b.spreadAt])
	prior := 1 / (sd * sd)
	for j, w := range plain.w.Data {
		at := b.effectsAt + j
		u, total := s.natural[at], w+prior
		// These are moments about the mean. In terms of them, the plain frame's error has no noise if the likelihood is a parabola.
		variance, scoreU, wU := s.moments[0][at]-u*u, s.moments[1][at]-s.score[at]*u, s.moments[2][at]-w*u
		wUU := s.moments[3][at] - 2*u*wU - w*u*u
		slope, sum := prior/total, u+plain.b.Data[j]/total
		byLevel, bySlope := slope*wU, slope*(wUU+sum*wU-scoreU-2*w*variance)
		second := wUU + prior*variance + 1
		turn := (wU*byLevel - total*bySlope) / (total*second - wU*wU)
		turn = min(max(turn, -slope/2), 1-slope)
		speed := slope*sum - (byLevel+wU*turn)/total
		fresh := prior / (slope + turn)
		fitted.w.Data[j], fitted.b.Data[j] = max(fresh-prior, 0), fresh*(speed/(slope+turn)-u)
		if widths[at] = math.Sqrt(fresh / total); w > 0 {
			weighted[at] += wU / w
		}
	}
	return fitted
}
