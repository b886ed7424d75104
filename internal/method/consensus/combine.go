package consensus

// This file holds the weighted averages.

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
	"github.com/gevreg/gevreg/internal/numeric/symmetric"
)

// The combiners.
const (
	Covariance     = "covariance" // the default
	Diagonal       = "diagonal"
	Equal          = "equal"
	Semiparametric = "semiparametric"
)

// Combiners lists them.
var Combiners = []string{Covariance, Diagonal, Equal, Semiparametric}

// source is one set of draws, with the normal distribution that fits them.
type source struct {
	draws     *mat.Dense // a draw in each row
	mean      *mat.VecDense
	precision *mat.SymDense
	// singular says that the draws have no full covariance, so precision is diagonal.
	singular bool
}

// leastConditioning is the share of a parameter's variance that the others must leave unexplained.
const leastConditioning = 1e-14

func newSource(draws [][]float64, diagonal bool) *source {
	d := len(draws[0])
	s := &source{draws: mat.NewDense(len(draws), d, nil), mean: mat.NewVecDense(d, nil)}
	for g, draw := range draws {
		s.draws.SetRow(g, draw)
		floats.AddScaled(s.mean.RawVector().Data, 1/float64(len(draws)), draw)
	}
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, s.draws, nil)
	if !diagonal {
		root, ok := symmetric.Root(&covariance)
		for j := 0; ok && j < d; j++ {
			ok = root.At(j, j)*root.At(j, j) > leastConditioning*covariance.At(j, j)
		}
		if s.singular = !ok; ok {
			s.precision, _ = symmetric.Inverse(&covariance)
			return s
		}
	}
	s.precision = mat.NewSymDense(d, nil)
	for j := range d {
		// A chain that never moved says nothing, and must not get infinite weight.
		if variance := covariance.At(j, j); math.Sqrt(variance) > 1e-13*math.Abs(s.mean.AtVec(j)) {
			s.precision.SetSym(j, j, 1/variance)
		} else {
			s.singular = true
		}
	}
	return s
}

// pool is the product of the sources' normal distributions.
type pool struct {
	sources    []*source
	covariance *mat.SymDense // (Σ Wₛ)⁻¹
	mean       *mat.VecDense
	draws      [][]float64
}

func newPool(sources []*source) (*pool, error) {
	d := sources[0].mean.Len()
	total, pull := mat.NewSymDense(d, nil), mat.NewVecDense(d, nil)
	for _, s := range sources {
		var own mat.VecDense
		own.MulVec(s.precision, s.mean)
		pull.AddVec(pull, &own)
		total.AddSym(total, s.precision)
	}
	covariance, ok := symmetric.Inverse(total)
	if !ok {
		return nil, notice.New(StuckChains, "the shards' chains did not move, so they cannot be weighted")
	}
	p := &pool{sources: sources, covariance: covariance, mean: mat.NewVecDense(d, nil)}
	p.mean.MulVec(covariance, pull)
	return p, nil
}

// deviations returns the source's draws less the pool's mean. Working with these
// keeps the digits of a parameter that is far from 0.
func (p *pool) deviations(s *source) *mat.Dense {
	var centered mat.Dense
	centered.Apply(func(_, j int, v float64) float64 { return v - p.mean.AtVec(j) }, s.draws)
	return &centered
}

func (p *pool) setDraws(deviations *mat.Dense) {
	n, _ := deviations.Dims()
	p.draws = make([][]float64, n)
	for g := range p.draws {
		p.draws[g] = deviations.RawRowView(g)
		floats.Add(p.draws[g], p.mean.RawVector().Data)
	}
}

// average sets draw g to (Σ Wₛ)⁻¹ Σ Wₛ θₛg or, if equal, to the plain mean.
func (p *pool) average(equal bool) {
	n, d := p.sources[0].draws.Dims()
	sum := mat.NewDense(n, d, nil)
	for _, s := range p.sources {
		term := p.deviations(s)
		if equal {
			term.Scale(1/float64(len(p.sources)), term)
		} else {
			var weight mat.Dense
			weight.Mul(s.precision, p.covariance)
			term.Mul(term, &weight)
		}
		sum.Add(sum, term)
	}
	p.setDraws(sum)
}

// combine takes each shard's draws as one chain.
func combine(shards diagnose.Draws, combiner string, rng *rand.Rand) (*pool, error) {
	sources := make([]*source, len(shards))
	for i, draws := range shards {
		sources[i] = newSource(draws, combiner == Diagonal)
	}
	p, err := newPool(sources)
	switch {
	case err != nil:
		return nil, err
	case combiner == Semiparametric:
		p.multiplyKernels(rng)
	default:
		p.average(combiner == Equal)
	}
	return p, nil
}

// addPrior folds in the share of the prior that the empty shards hold. Their posterior
// is normal, so it is drawn here, and weighted by covariance whatever the combiner.
func (p *pool) addPrior(precisions []float64, share float64, rng *rand.Rand) {
	d := len(precisions)
	prior := &source{draws: mat.NewDense(len(p.draws), d, nil), mean: mat.NewVecDense(d, nil), precision: mat.NewSymDense(d, nil)}
	for j, precision := range precisions {
		prior.precision.SetSym(j, j, share*precision)
	}
	prior.draws.Apply(func(_, j int, _ float64) float64 { return rng.NormFloat64() / math.Sqrt(share*precisions[j]) }, prior.draws)
	if both, err := newPool([]*source{newSource(p.draws, false), prior}); err == nil { // the prior makes it positive definite
		both.average(false)
		p.draws = both.draws
	}
}

// disagreement is Σ (μₛ − μ)'Wₛ(μₛ − μ), which is χ² with (S − 1)d degrees of
// freedom if the shards are random samples of one table with normal posteriors.
func (p *pool) disagreement() (chiSquared, freedom float64) {
	for _, s := range p.sources {
		var gap mat.VecDense
		gap.SubVec(s.mean, p.mean)
		chiSquared += mat.Inner(&gap, s.precision, &gap)
	}
	return chiSquared, float64((len(p.sources) - 1) * p.mean.Len())
}
