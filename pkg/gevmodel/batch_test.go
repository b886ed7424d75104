package gevmodel

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestRemaindersMatchEachRowsOwnExpansion(t *testing.T) {
	anchor, rng := Anchor{X: []float64{0.2, -0.3, 0.1, 0, -0.1, 0.2, 0.1}, Offset: -0.4}, newRand(5)
	for _, config := range []Config{{}, {FixedXi: true, Xi: 0.3}, {Link: Probit}} {
		config.Prior = richPrior
		const n = 30
		rows := richRows(n, true)
		for i := range n { // a row with both outcomes would get the sum of two remainders
			if rows.Events[i] > 0 {
				rows.NonEvents[i] = 0
			}
		}
		all := mustNew(t, config, rows).At(anchor)
		center := all.Phi(append(slices.Clone(richBeta), 0.3)[:config.Dim()])
		d, points := len(center), make([][]float64, 5)
		for k := range points {
			for _, v := range center {
				points[k] = append(points[k], v+0.1*rng.NormFloat64())
			}
		}
		for i, got := range all.Remainders(center, points) {
			alone := *rows
			alone.Events, alone.NonEvents = make([]float64, n), make([]float64, n)
			alone.Events[i], alone.NonEvents[i] = rows.Events[i], rows.NonEvents[i]
			row, grad, hess := mustNew(t, config, &alone).At(anchor), make([]float64, d), mat.NewSymDense(d, nil)
			value, squares := row.LogLikelihood(center, grad, hess), 0.0
			for _, p := range points {
				step := mat.NewVecDense(d, floats.SubTo(make([]float64, d), p, center))
				squares += math.Pow(row.LogLikelihood(p, nil, nil)-value-floats.Dot(grad, step.RawVector().Data)-mat.Inner(step, hess, step)/2, 2)
			}
			if want := math.Sqrt(squares / 5); math.Abs(got/want-1) > 1e-8 {
				t.Errorf("%v, row %d: %v, want %v", config.Link, i, got, want)
			}
		}
	}
}

func TestManyPointsAndTheWall(t *testing.T) {
	rows := &Rows{Events: []float64{1, 0, 0}, NonEvents: []float64{0, 1, 1}, Columns: [][]float64{{-1, 0.25, -4}}}
	m := mustNew(t, Config{Prior: Prior{SD: []float64{1, 1}}}, rows)
	thetas := [][]float64{{0, 1, 2}, {0, 1, 5}, {0, 1, -0.25}, {0, 1, -2}}
	for k, got := range m.LogLikelihoods(thetas) {
		clearance := []float64{0.5, -0.25, 0.75, -1}[k]
		if want := m.LogLikelihood(thetas[k], nil, nil); got != want || m.Clearance(thetas[k]) != clearance || math.IsInf(got, -1) != (clearance < 0) {
			t.Errorf("at %v: %v, want %v; clearance %v", thetas[k], got, want, m.Clearance(thetas[k]))
		}
	}
}

func TestManyLogitPointsMatchOneAtATime(t *testing.T) {
	for _, n := range []int{1, 2, 7, 33, 1500} {
		m := mustNew(t, Config{Link: Logit, Prior: Prior{SD: []float64{1, 1}}}, Simulate(newRand(6), Logit, 0, []float64{-1, 1}, n))
		thetas := [][]float64{{-1, 1}, {-30, 2}, {40, 0}, {60, 0}, {0, 800}, {-800, 1}}
		for k, got := range m.LogLikelihoods(thetas) {
			if want := m.LogLikelihood(thetas[k], nil, nil); !(math.Abs(got-want) <= 1e-13*(1-want)) {
				t.Errorf("%d rows at %v: %v, want %v", n, thetas[k], got, want)
			}
		}
	}
}
