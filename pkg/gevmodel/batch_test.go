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

func TestInterpolatedLinksMatchOneAtATime(t *testing.T) {
	const n = 30 * tileRows
	rows := Simulate(newRand(7), Logit, 0, []float64{-0.5, 0.5}, n)
	slices.Sort(rows.Columns[0][:n/2]) // so that later tiles widen the range
	weighted := *rows
	weighted.NonEvents = floats.ScaleTo(make([]float64, n), 2.5, rows.NonEvents)
	// Some are too wide for a polynomial, and some have rows near a wall or behind it.
	thetas := [][]float64{{-4, 0.3, -0.1}, {-0.5, 0.1, 0.4}, {-1, 0, 0}, {-2, 0.5, 1e-9}, {-8, 1.5, 0.02}, {0, 0.5, 0.45}, {0, 1, 1}, {-3, 0.5, -0.5}, {-30, 9, 0}}
	for _, config := range []Config{{}, {NonEventsKept: 0.1}, {Link: Logit}, {Link: Probit}, {Link: Cloglog}, {Link: Loglog}} {
		config.Prior = Prior{SD: []float64{1, 1}}
		for _, rows := range []*Rows{rows, &weighted} {
			m := mustNew(t, config, rows)
			var points [][]float64
			for _, theta := range thetas {
				points = append(points, theta[:m.Dim()])
			}
			for k, got := range m.LogLikelihoods(points) {
				if want := m.LogLikelihood(points[k], nil, nil); got != want && !(math.Abs(got/want-1) <= interpolationError) {
					t.Errorf("%+v at %v: %v, want %v", config, points[k], got, want)
				}
			}
			if config.Link == GEV && !m.interpolate(new(terms), &m.tiles[0], m.tiles[0].column(0), m.point(points[0])) {
				t.Errorf("%+v was not interpolated", config)
			}
		}
	}
}

func TestInterpolatedProbabilitiesMatchTheLink(t *testing.T) {
	rng, at, got := newRand(8), make([]float64, 40), make([]float64, 40)
	for link := GEV; link <= Loglog; link++ {
		served := 0
		for range 2000 {
			low, span := 23*rng.Float64()*rng.Float64(), rng.Float64()
			for k := range at {
				at[k] = 0.5 - low + span*rng.Float64()
			}
			if !interpolateEvent(link, got, at) {
				continue
			}
			served++
			for k, eta := range at {
				if want := link.Prob(eta, 0); !(math.Abs(got[k]/want-1) <= 3*interpolationError) {
					t.Fatalf("%v at %v: %v, want %v", link, eta, got[k], want)
				}
			}
		}
		if served == 0 {
			t.Errorf("%v was never interpolated", link)
		}
	}
}
