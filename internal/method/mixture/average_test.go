package mixture_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/method/mixture"
	"github.com/gevreg/gevreg/internal/method/mixture/mixturetest"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

func TestABlendHasTheIntervalOfItsMean(t *testing.T) {
	m := fit(t, engineOf(t, mixturetest.Simulate(5000, 2, 7)), settings{Components: 2, Starts: 2})
	const n = 300 // more than a tile
	rows := &gevmodel.Rows{Events: make([]float64, n), NonEvents: make([]float64, n), Columns: mixturetest.Simulate(n, 1, 8).Columns}
	blend := &design.Blend{Rows: rows, Shares: floats.Span(make([]float64, n), 1, 9)}
	floats.Scale(1/floats.Sum(blend.Shares), blend.Shares)
	first, second := m.Components[0], m.Components[1]
	parameters := slices.Concat(first.Standardised, second.Standardised, []float64{first.Weight.Mean, second.Weight.Mean})
	logOdds := func(at []float64) float64 {
		p, columns := 0.0, blend.Rows.Columns
		for i, share := range blend.Shares {
			p += share * floats.Dot(plainly(m, at, []float64{columns[0][i], columns[1][i], columns[2][i], columns[3][i]}))
		}
		return math.Log(p / (1 - p))
	}
	gradient := mat.NewVecDense(len(parameters), fd.Gradient(nil, logOdds, parameters, &fd.Settings{Formula: fd.Central}))
	reach := 1.959964 * math.Sqrt(mat.Inner(gradient, mat.NewDense(len(parameters), len(parameters), slices.Concat(m.Covariance...)), gradient))
	predictor, center := mixture.NewPredictor(m.Model, m.Components, m.Covariance), logOdds(parameters)
	got := predictor.Predict(blend.Rows, true)
	want := []float64{
		1 / (1 + math.Exp(-center)), 1 / (1 + math.Exp(center)), 1 / (1 + math.Exp(reach-center)), 1 / (1 + math.Exp(-reach-center)),
		floats.Dot(blend.Shares, got.Membership.At(1)),
	}
	predictor.Average(got, 3, blend)
	within(t, "the gap", floats.Distance([]float64{got.Event[3], got.NonEvent[3], got.Lower[3], got.Upper[3], got.Membership.At(1)[3]}, want, 1), 1e-6)
}
