package mixture

// This file sums the likelihood and its derivatives over rows. The parameters are
// θ = (w₁ … w_K, a₁ … a_K₋₁), with shares π = softmax(a, 0). For a row with y = ±1,
//
//	pₖ = σ(y wₖ'x),   qₖ = 1 − pₖ,   f = Σ πₖpₖ,   rₖ = πₖpₖ/f
//
// and the score is u = (rₖqₖ y x for each k; r − π).

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Theta is the parameters of a mixture, in some Basis.
type Theta struct {
	Components int           `json:"components"`
	Values     record.Floats `json:"values"`
}

func (t Theta) width() int { return (len(t.Values)+1)/t.Components - 1 }

func (t Theta) coefficients(k int) []float64 { return t.Values[k*t.width():][:t.width()] }

// odds is the index of a₁.
func (t Theta) odds() int { return t.Components * t.width() }

func (t Theta) logShares() []float64 {
	logs := append(slices.Clone(t.Values[t.odds():]), 0)
	floats.AddConst(-floats.LogSumExp(logs), logs)
	return logs
}

func (t Theta) shares() []float64 {
	shares := t.logShares()
	for k, v := range shares {
		shares[k] = math.Exp(v)
	}
	return shares
}

// Sums are totals over rows at one θ. The matrices are upper triangles, stored by row.
type Sums struct {
	// LogLikelihood has one element.
	LogLikelihood record.Floats `json:"log_likelihood"`
	Score         record.Floats `json:"score"`
	// Expected is Fisher's information, Σ uu' f/(1 − f).
	Expected record.Floats `json:"expected"`
	// Outer is Σ uu', and Within holds Σ rₖqₖ(qₖ − pₖ) xx' for each k. The observed information follows from them.
	Outer  record.Floats `json:"outer"`
	Within record.Floats `json:"within"`
}

func newSums(theta Theta, observed bool) Sums {
	size := len(theta.Values)
	s := Sums{LogLikelihood: make([]float64, 1), Score: make([]float64, size), Expected: make([]float64, size*size)}
	if observed {
		s.Outer, s.Within = make([]float64, size*size), make([]float64, theta.odds()*theta.width())
	}
	return s
}

func (s Sums) merge(other Sums) {
	floats.Add(s.LogLikelihood, other.LogLikelihood)
	floats.Add(s.Score, other.Score)
	floats.Add(s.Expected, other.Expected)
	floats.Add(s.Outer, other.Outer)
	floats.Add(s.Within, other.Within)
}

// leastMiss stands in for a smaller 1 − f. Such a row carries no information, and its score is only rounding error.
const leastMiss = 1e-12

type workspace struct{ x, members, misses, scores, weighted, scratch vec.Columns }

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// sumsOver sums over rows, each of which has events or non-events but not both. Unless observed is set it leaves out Outer and Within.
func sumsOver(theta Theta, basis Basis, rows *gevmodel.Rows, observed bool) Sums {
	s := newSums(theta, observed)
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	logShares, shares, d := theta.logShares(), theta.shares(), theta.width()
	for first := 0; first < rows.Len(); first += tileRows {
		basis.load(&w.x, rows, first)
		n := w.x.Rows
		w.members.Resize(n, len(shares))
		w.misses.Resize(n, len(shares))
		w.scores.Resize(n, len(theta.Values))
		w.weighted.Resize(n, len(theta.Values))
		w.scratch.Resize(n, 5)
		counts, signs, miss, value, spare := w.scratch.At(0), w.scratch.At(1), w.scratch.At(2), w.scratch.At(3), w.scratch.At(4)
		vec.Add(counts, rows.Events[first:], rows.NonEvents[first:])
		vec.Sub(signs, rows.Events[first:], rows.NonEvents[first:])
		vec.Div(signs, signs, counts)

		clear(miss)
		for k, share := range shares {
			predictor(value, w.x, theta.coefficients(k), rows, first)
			vec.Mul(value, value, signs)
			vec.LogSigmoid.Apply(w.members.At(k), w.misses.At(k), value, 1)
			vec.Affine(w.members.At(k), w.members.At(k), 1, logShares[k])
			vec.Affine(spare, w.misses.At(k), share, 0)
			vec.Add(miss, miss, spare)
		}
		vec.Softmax(value, spare, w.members)
		s.LogLikelihood[0] += vec.Dot(counts, value)

		for k, share := range shares {
			r, q := w.members.At(k), w.misses.At(k)
			vec.Mul(value, r, q)
			vec.Mul(spare, value, signs)
			vec.ScaleRows(w.scores.From(k*d), w.x, spare)
			if k < len(shares)-1 {
				vec.Affine(w.scores.At(theta.odds()+k), r, 1, -share)
			}
			if s.Within != nil {
				vec.Affine(spare, q, 2, -1)
				vec.Mul(spare, spare, value)
				vec.Mul(spare, spare, counts)
				vec.ScaleRows(w.weighted, w.x, spare)
				vec.AddGram(s.Within[k*d*d:], w.x, w.weighted)
			}
		}
		vec.AddDots(s.Score, w.scores, counts)
		if s.Outer != nil {
			vec.ScaleRows(w.weighted, w.scores, counts)
			vec.AddGram(s.Outer, w.scores, w.weighted)
		}
		vec.Fill(spare, leastMiss)
		vec.Max(spare, spare, miss)
		vec.Div(value, counts, spare)
		vec.Affine(miss, miss, -1, 1)
		vec.Mul(value, value, miss)
		vec.ScaleRows(w.weighted, w.scores, value)
		vec.AddGram(s.Expected, w.scores, w.weighted)
	}
	return s
}
