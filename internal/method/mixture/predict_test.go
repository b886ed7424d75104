package mixture_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/gevreg/gevreg/internal/method/mixture"
	"github.com/gevreg/gevreg/internal/method/mixture/mixturetest"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// plainly returns a row's gates and its components' probabilities, for parameters in the order of m.Covariance.
func plainly(m *fitted.Mixture, parameters, row []float64) (gates, events []float64) {
	x := []float64{1}
	for j, slope := range m.Model.Slopes {
		x = append(x, (row[j]-slope.Center)*slope.PriorSD/m.Settings.PriorSD)
	}
	for k, c := range m.Components {
		gate := parameters[len(m.Components)*len(x)+k]
		if c.FeatureMean != nil {
			normal, _ := distmv.NewNormal(c.FeatureMean, mat.NewSymDense(len(row), slices.Concat(c.FeatureCovariance...)), nil)
			gate *= normal.Prob(x[1:])
		}
		gates, events = append(gates, gate), append(events, 1/(1+math.Exp(-floats.Dot(parameters[k*len(x):][:len(x)], x))))
	}
	floats.Scale(1/floats.Sum(gates), gates)
	return gates, events
}

func TestPredictionsMatchTheirFormulas(t *testing.T) {
	data := mixturetest.Simulate(5000, 3, 7)
	const n = 300 // more than a tile
	rows := &gevmodel.Rows{Events: slices.Repeat([]float64{1, 0, 0}, n/3), NonEvents: slices.Repeat([]float64{0, 1, 0}, n/3)}
	for _, column := range data.Columns {
		floats.AddConst(2, column)
		rows.Columns = append(rows.Columns, column[:n])
	}
	for _, s := range []settings{{Components: 3}, {Components: 2, Method: fitted.Variational, Membership: fitted.Features, Starts: 1, MaxPasses: 20}} {
		m := fit(t, engineOf(t, data), s)
		var parameters, weights []float64
		for _, c := range m.Components {
			parameters, weights = append(parameters, c.Standardised...), append(weights, c.Weight.Mean)
		}
		parameters = append(parameters, weights...)
		covariance := mat.NewDense(len(parameters), len(parameters), slices.Concat(m.Covariance...))
		got, worst := mixture.NewPredictor(m.Model, m.Components, m.Covariance).Predict(rows, true), 0.0
		for i := range n {
			row := []float64{data.Columns[0][i], data.Columns[1][i], data.Columns[2][i], data.Columns[3][i]}
			logOdds := func(at []float64) float64 {
				p := floats.Dot(plainly(m, at, row))
				return math.Log(p / (1 - p))
			}
			gradient := mat.NewVecDense(len(parameters), fd.Gradient(nil, logOdds, parameters, &fd.Settings{Formula: fd.Central}))
			reach := 1.959964 * math.Sqrt(mat.Inner(gradient, covariance, gradient))
			members, events := plainly(m, parameters, row)
			p := floats.Dot(members, events)
			want := []float64{p, 1 - p, 1 / (1 + math.Exp(reach-logOdds(parameters))), 1 / (1 + math.Exp(-reach-logOdds(parameters)))}
			worst = max(worst, floats.Distance([]float64{got.Event[i], got.NonEvent[i], got.Lower[i], got.Upper[i]}, want, 1))
			for k, event := range events {
				members[k] *= []float64{event / p, (1 - event) / (1 - p), 1}[i%3]
				worst = max(worst, math.Abs(got.Membership.At(k)[i]-members[k]))
			}
			if got.Component(i) != 1+floats.MaxIdx(members) {
				t.Fatalf("row %d is in component %d, with probabilities %v", i, got.Component(i), members)
			}
		}
		within(t, "the largest gap", worst, 1e-6)
	}
}

func TestPredictionIntervalsCover(t *testing.T) {
	const tables, n = 30, 50
	coverage := 0.0
	for seed := range uint64(tables) {
		data := mixturetest.Simulate(5000, 2, 200+seed)
		m := fit(t, engineOf(t, data), settings{Components: 2, Starts: 2})
		rows := &gevmodel.Rows{Events: make([]float64, n), NonEvents: make([]float64, n), Columns: mixturetest.Simulate(n, 1, seed).Columns}
		got := mixture.NewPredictor(m.Model, m.Components, m.Covariance).Predict(rows, true)
		for i := range n {
			x, p := []float64{1, rows.Columns[0][i], rows.Columns[1][i], rows.Columns[2][i], rows.Columns[3][i]}, 0.0
			for k, share := range mixturetest.Shares[2] {
				p += share / (1 + math.Exp(-floats.Dot(mixturetest.Coefficients[k], x)))
			}
			if got.Lower[i] <= p && p <= got.Upper[i] {
				coverage += 1.0 / (tables * n)
			}
		}
	}
	if t.Logf("the coverage is %.3f", coverage); coverage < 0.9 || coverage > 0.99 {
		t.Error("want 0.90 to 0.99")
	}
}
