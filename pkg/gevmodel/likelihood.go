package gevmodel

// This file sums the rows' terms into the log-likelihood and its derivatives.

import (
	"math"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// LogLikelihood returns the log-likelihood at θ, without binomial coefficients,
// and sets grad and hess to its derivatives unless they are nil. Where an observed
// outcome is impossible it returns −Inf, and the derivatives mean nothing.
//
// It panics if an argument does not have the model's dimension.
func (m *Model) LogLikelihood(theta, grad []float64, hess *mat.SymDense) float64 {
	upTo := m.orderOf(theta, grad, hess)
	if !vec.AllFinite(theta) {
		return math.Inf(-1)
	}
	total := m.sumTiles(m.point(theta), upTo)
	if !(total.value > math.Inf(-1)) { // NaN comes only from a predictor that overflows
		return math.Inf(-1)
	}
	if grad != nil {
		copy(grad, m.centered(total.grad))
	}
	if hess != nil {
		m.finishHessian(hess, total.hess)
	}
	return total.value
}

func (m *Model) orderOf(theta, grad []float64, hess *mat.SymDense) order {
	switch {
	case len(theta) != m.dim || grad != nil && len(grad) != m.dim || hess != nil && hess.SymmetricDim() != m.dim:
		panic("gevmodel: an argument does not have the model's dimension")
	case hess != nil:
		return withHessian
	case grad != nil:
		return withGradient
	}
	return valueOnly
}

// sums accumulates tiles. Its arrays have the spare slot, and factors are not yet centred.
type sums struct {
	value float64
	grad  []float64
	hess  []float64 // by rows, with each pair of parameters on one side of the diagonal
}

func (m *Model) newSums(upTo order) (s sums) {
	if upTo >= withGradient {
		s.grad = make([]float64, m.dim+1, m.dim+1+cacheLine)
	}
	if upTo == withHessian {
		s.hess = make([]float64, (m.dim+1)*(m.dim+1))
	}
	return s
}

// The tiles are summed in chunks whose number depends on the model alone, so the
// order of additions is the same on any number of cores.
const (
	leastChunkTiles = 8
	mostChunks      = 64
	hessianBudget   = 1 << 21 // float64 values in all chunks' Hessians
	cacheLine       = 8       // float64 values; padding keeps two workers' sums apart
)

func (m *Model) sumTiles(p *point, upTo order) sums {
	chunks := min(len(m.tiles)/leastChunkTiles, mostChunks)
	if upTo == withHessian {
		chunks = min(chunks, max(2, hessianBudget/(m.dim*m.dim)))
	}
	chunks = max(chunks, 1)
	parts := make([]sums, chunks)
	var impossible atomic.Bool                                     // then no other row matters
	_ = parallel.For(chunks, m.config.Workers, func(c int) error { // no chunk fails
		w := termsPool.Get().(*terms)
		defer termsPool.Put(w)
		part := m.newSums(upTo)
		for i := c * len(m.tiles) / chunks; i < (c+1)*len(m.tiles)/chunks && !impossible.Load(); i++ {
			if m.addTile(&part, w, &m.tiles[i], p, upTo); !(part.value > math.Inf(-1)) {
				impossible.Store(true)
			}
		}
		parts[c] = part
		return nil
	})
	total := parts[0]
	for _, part := range parts[1:] {
		total.value += part.value
		floats.Add(total.grad, part.grad)
		floats.Add(total.hess, part.hess)
	}
	return total
}

func (m *Model) addTile(s *sums, w *terms, t *tile, p *point, upTo order) {
	m.evaluate(w, t, p, upTo)
	s.value += vec.Dot(t.weight, w.value[:])
	if upTo == valueOnly {
		return
	}
	r := w.scratch[:t.rows()]
	vec.Mul(r, t.weight, w.byEta[:])
	t.project(s.grad, r, m.columns)
	if m.freeXi {
		s.grad[m.dim-1] += vec.Dot(t.weight, w.byXi[:])
	}
	if upTo == withHessian {
		m.addTileHessian(s.hess, w, t)
	}
}

// addTileHessian fills, for each numeric column, its products with the columns
// before it and with the factors; then the products of pairs of factors.
func (m *Model) addTileHessian(hess []float64, w *terms, t *tile) {
	stride := m.dim + 1
	row := func(j int) []float64 { return hess[j*stride:][:stride] }
	r, product := w.scratch[:t.rows()], w.spare[:t.rows()]
	if m.freeXi {
		vec.Mul(r, t.weight, w.byEtaXi[:])
		t.project(row(m.dim-1), r, m.columns)
		row(m.dim - 1)[m.dim-1] += vec.Dot(t.weight, w.byXiXi[:])
	}
	vec.Mul(r, t.weight, w.byEtaEta[:])
	t.project(row(0), r, 0)
	x := vec.Columns{Rows: t.rows(), Data: t.x[:m.columns*t.rows()]}
	w.weighted.Resize(t.rows(), m.columns)
	vec.ScaleRows(w.weighted, x, r)
	w.gram = append(w.gram[:0], make([]float64, m.columns*m.columns)...)
	vec.AddGram(w.gram, w.weighted, x)
	for j := range m.columns {
		t.project(row(1+j), w.weighted.At(j), 0)
		for k := range j + 1 {
			row(1 + j)[1+k] += w.gram[k*m.columns+j]
		}
	}
	for a, f := range t.factors {
		copy(product, r)
		if f.values != nil {
			vec.Mul(product, r, f.values)
		}
		for _, g := range t.factors[a:] {
			for i, slot := range f.slots {
				term := product[i]
				if g.values != nil {
					term *= g.values[i]
				}
				hess[int(slot)*stride+int(g.slots[i])] += term
			}
		}
	}
}

// centered turns X'r, from project, into (X − centre)'r, in place.
func (m *Model) centered(sum []float64) []float64 {
	floats.AddScaled(sum[1+m.columns:m.coefficients()], -sum[0], m.center[m.columns:])
	return sum
}

// finishHessian gathers each entry from where addTileHessian left it, and centres the factors.
func (m *Model) finishHessian(hess *mat.SymDense, raw []float64) {
	out, stride, last := hess.RawSymmetric(), m.dim+1, m.coefficients()
	center, first := make([]float64, m.dim), make([]float64, m.dim)
	copy(center[1+m.columns:], m.center[m.columns:])
	for j := range m.dim {
		row := out.Data[j*out.Stride:][:m.dim]
		copy(row[j:], raw[j*stride+j:])
		for k := j; k <= m.columns; k++ {
			row[k] = raw[k*stride+j]
		}
		if last < m.dim {
			row[last] = raw[last*stride+j]
		}
		if j == 0 {
			copy(first, row)
		}
		vec.AddScaled(row[j:], first[j:], -center[j])
		vec.AddScaled(row[j:], center[j:], center[j]*first[0]-first[j])
	}
}
