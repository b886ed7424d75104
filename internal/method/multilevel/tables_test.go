package multilevel

// This file draws from the priors and gives the rows' probabilities, from the model's definition and none of the sampler's code.

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// design names what a table has. Its columns are x, one that is constant within the first term's levels, and a factor.
type design struct {
	name                     string
	link                     gevmodel.Link
	heldXi, kept, farMean    float64
	offset, exposure         bool
	slopes                   int
	apart, nested, crossed   bool // the slopes are terms of their own; further terms
	bare, defaultShapePriors bool // no column at all; priors on the log hazard, and a logistic one for ξ
}

var designs = []design{
	{name: "logit, crossed and nested", link: gevmodel.Logit, nested: true, crossed: true},
	{name: "logit, down-sampled, a correlated slope", link: gevmodel.Logit, kept: 0.3, slopes: 1, offset: true},
	{name: "logit, exposure, a slope far from 0", link: gevmodel.Logit, exposure: true, slopes: 1, farMean: 4},
	{name: "probit, two correlated slopes", link: gevmodel.Probit, slopes: 2, crossed: true},
	{name: "cloglog, uncorrelated slopes far from 0", link: gevmodel.Cloglog, slopes: 2, apart: true, farMean: 4, exposure: true},
	{name: "loglog, down-sampled, no column", link: gevmodel.Loglog, bare: true, kept: 0.5, nested: true},
	{name: "gev, default priors, exposure", link: gevmodel.GEV, defaultShapePriors: true, exposure: true, crossed: true},
	{name: "gev, offset, a correlated slope", link: gevmodel.GEV, offset: true, slopes: 1},
	{name: "gev, fixed shape, down-sampled", link: gevmodel.GEV, heldXi: -0.3, defaultShapePriors: true, kept: 0.4, nested: true},
}

// problem returns a table without outcomes.
func (d design) problem(rng *rand.Rand, n, levels int) Problem {
	column := func(value func(i int) float64) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = value(i)
		}
		return values
	}
	term := func(levels int, level func(i int) int, coefficients ...Coefficient) Term {
		t := Term{Levels: levels, Coefficients: coefficients}
		for i := range n {
			t.Level = append(t.Level, int32(level(i)))
		}
		return t
	}
	rows := &gevmodel.Rows{Events: make([]float64, n), NonEvents: make([]float64, n)}
	config := gevmodel.Config{Link: d.link, FixedXi: d.heldXi != 0, Xi: d.heldXi, NonEventsKept: d.kept, Prior: gevmodel.Prior{SD: []float64{0.7}, ShapeSD: 0.15}}
	x := column(func(int) float64 { return d.farMean + rng.NormFloat64() })
	if !d.bare {
		rows.Columns = [][]float64{x, column(func(i int) float64 { return float64(i%levels) / float64(levels) })}
		rows.Factors = []gevmodel.Factor{{Levels: 2}}
		for i := range n {
			rows.Factors[0].Codes = append(rows.Factors[0].Codes, uint16(i%levels%2))
		}
		config.Prior.SD, config.Prior.Center = []float64{0.7, 0.3, 0.6, 0.4}, []float64{d.farMean + 0.3, 0.2, 0.4}
	}
	if d.defaultShapePriors {
		config.Prior.LogisticShape, config.Prior.LogHazard = true, -1.5
	}
	if d.offset {
		rows.Offset = column(func(int) float64 { return 0.3*rng.NormFloat64() - 0.5 })
	}
	if d.exposure {
		rows.Exposure = column(func(int) float64 { return 0.2 + rng.Float64() })
	}
	intercept := Coefficient{Scale: 0.7}
	coefficients := []Coefficient{intercept, {x, 0.4 / (1 + d.farMean/2)}, {column(func(int) float64 { return rng.NormFloat64() }), 0.5}}[:1+d.slopes]
	first := func(i int) int { return i % levels }
	terms := []Term{term(levels, first, coefficients...)}
	if d.apart {
		terms = nil
		for _, c := range coefficients {
			terms = append(terms, term(levels, first, c))
		}
	}
	if d.nested {
		terms = append(terms, term(2*levels+1, func(i int) int { return i % (2 * levels) }, intercept)) // the last has no rows
	}
	if d.crossed {
		terms = append(terms, term(3, func(int) int { return rng.IntN(3) }, Coefficient{Scale: 0.4}))
	}
	return Problem{config, []*gevmodel.Rows{rows}, terms}
}

// correlationRoot draws LKJ(1), which is uniform over the correlation matrices, by rejection.
func correlationRoot(rng *rand.Rand, k int) (correlations []float64, root *mat.TriDense) {
	for k > 1 {
		correlations = correlations[:0]
		matrix := mat.NewSymDense(k, nil)
		for i := range k {
			matrix.SetSym(i, i, 1)
			for j := i + 1; j < k; j++ {
				matrix.SetSym(i, j, 2*rng.Float64()-1)
				correlations = append(correlations, matrix.At(i, j))
			}
		}
		if factor, root := new(mat.Cholesky), new(mat.TriDense); factor.Factorize(matrix) {
			factor.LTo(root)
			return correlations, root
		}
	}
	return nil, unit
}

var unit = mat.NewTriDense(1, mat.Lower, []float64{1})

// drawTruth draws all the parameters from their priors, in the order of summariesOf, and gives each row's probability.
func drawTruth(rng *rand.Rand, p Problem) (truth, chances []float64) {
	prior, rows, xi := p.Config.Prior, p.Rows[0], p.Config.Xi
	for _, sd := range prior.SD {
		truth = append(truth, sd*rng.NormFloat64())
	}
	if p.Config.EstimatesXi() {
		if xi = prior.ShapeSD * rng.NormFloat64(); prior.LogisticShape {
			xi = prior.ShapeSD * math.Sqrt(3) / math.Pi * math.Log(rng.ExpFloat64()/rng.ExpFloat64())
		}
		truth = append(truth, xi)
	}
	truth, chances = p.Config.ThetaOfPsi(truth), make([]float64, rows.Len())
	var effects []float64
	for _, term := range p.Terms {
		k, first := len(term.Coefficients), len(effects)
		correlations, root := correlationRoot(rng, k)
		z := make([]float64, k*term.Levels)
		for i := range z {
			z[i] = rng.NormFloat64()
		}
		for c, coefficient := range term.Coefficients {
			sd := coefficient.Scale * math.Abs(rng.NormFloat64())
			truth = append(truth, sd)
			for level := range term.Levels {
				effects = append(effects, sd*dot(root.RawTriangular().Data[c*k:][:c+1], z[level*k:]))
			}
			for i, level := range term.Level {
				effect := effects[first+c*term.Levels+int(level)]
				if coefficient.Values != nil {
					effect *= coefficient.Values[i]
				}
				chances[i] += effect
			}
		}
		truth = append(truth, correlations...)
	}
	for i, effect := range chances {
		chances[i] = chanceOf(p, i, truth, xi, effect)
	}
	return append(truth, effects...), chances
}

func chanceOf(p Problem, i int, theta []float64, xi, effect float64) float64 {
	rows, center, eta := p.Rows[0], p.Config.Prior.Center, theta[0]
	if center != nil {
		eta += theta[1]*(rows.Columns[0][i]-center[0]) + theta[2]*(rows.Columns[1][i]-center[1]) + theta[3]*(float64(rows.Factors[0].Codes[i])-center[2])
	}
	if rows.Offset != nil {
		eta += rows.Offset[i]
	}
	var survival float64
	switch t := eta + effect; p.Config.Link {
	case gevmodel.Logit:
		survival = 1 / (1 + math.Exp(t))
	case gevmodel.Probit:
		survival = math.Erfc(t/math.Sqrt2) / 2
	case gevmodel.Cloglog:
		survival = math.Exp(-math.Exp(t))
	case gevmodel.Loglog:
		survival = -math.Expm1(-math.Exp(-t))
	case gevmodel.GEV:
		survival = math.Exp(-math.Exp(effect - math.Log(max(1-xi*eta, 0))/xi))
	}
	if rows.Exposure != nil {
		survival = math.Pow(survival, rows.Exposure[i])
	}
	if kept := p.Config.NonEventsKept; kept != 0 {
		return (1 - survival) / (1 - survival + kept*survival)
	}
	return 1 - survival
}

// simulate fills in the outcomes of so many trials a row, and returns the truth.
func simulate(rng *rand.Rand, p Problem, trials int) []float64 {
	truth, chances := drawTruth(rng, p)
	for i, chance := range chances {
		for range trials {
			if rng.Float64() < chance {
				p.Rows[0].Events[i]++
			} else {
				p.Rows[0].NonEvents[i]++
			}
		}
	}
	return truth
}

// summariesOf lists the globals' summaries, and then the effects'.
func summariesOf(r *Result) (all []diagnose.Summary) {
	all = append(all, r.Summary...)
	for _, term := range r.Effects {
		for _, effects := range term {
			all = append(all, effects.Summary...)
		}
	}
	return all
}

func mustSample(t *testing.T, p Problem, s Settings) *Result {
	t.Helper()
	r, err := Sample(p, s, parallel.Env{Workers: 2})
	if err != nil {
		t.Fatal(err)
	}
	return r
}
