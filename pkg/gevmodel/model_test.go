package gevmodel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/numeric/newton"
	"github.com/gevreg/gevreg/internal/numeric/vec"
)

func newRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 7)) }

func mustNew(t testing.TB, config Config, batches ...*Rows) *Model {
	t.Helper()
	m, err := New(config, batches...)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func onEveryPath(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	defer func(before *vec.Path) { vec.Active = before }(vec.Active)
	for _, vec.Active = range vec.Paths {
		t.Run(vec.Active.Name, test)
	}
}

// textbookProb is each link's formula, written directly.
func textbookProb(link Link, eta, xi float64) float64 {
	switch link {
	case Logit:
		return 1 / (1 + math.Exp(-eta))
	case Probit:
		return (1 + math.Erf(eta/math.Sqrt2)) / 2
	case Loglog:
		return math.Exp(-math.Exp(-eta))
	case GEV:
		if xi != 0 {
			return 1 - math.Exp(-math.Pow(max(1-xi*eta, 0), -1/xi))
		}
	}
	return 1 - math.Exp(-math.Exp(eta))
}

// richRows has every kind of column, with 7 slopes.
func richRows(n int, exposure bool) *Rows {
	rng := newRand(1)
	draw := func(low, high float64) []float64 {
		v := make([]float64, n)
		for i := range v {
			v[i] = low + (high-low)*rng.Float64()
		}
		return v
	}
	codes := func(levels int) []uint16 {
		v := make([]uint16, n)
		for i := range v {
			v[i] = uint16(rng.IntN(levels))
		}
		return v
	}
	rows := &Rows{
		Events: draw(-1, 2), NonEvents: draw(0, 3), Offset: draw(-0.2, 0.2),
		Columns: [][]float64{draw(-1, 1), draw(0, 2)},
		Factors: []Factor{{Levels: 4, Codes: codes(4)}, {Levels: 3, Codes: codes(3), Values: draw(-1, 1)}},
	}
	for i, events := range rows.Events {
		rows.Events[i] = max(events, 0)
	}
	if exposure {
		rows.Exposure = draw(0.1, 2)
	}
	return rows
}

var (
	richPrior = Prior{Center: []float64{0.1, 1, 0.25, 0.2, 0.3, 0.05, -0.1}, SD: []float64{3, 1, 2, 1, 1, 2, 1, 0.5}, ShapeSD: 0.7, Power: 0.25}
	richBeta  = []float64{-0.5, 0.3, -0.2, 0.1, -0.15, 0.2, 0.25, -0.1}
)

func textbookLogLikelihood(config Config, rows *Rows, theta []float64, xi float64) (sum float64) {
	for i := range rows.Len() {
		eta := config.Intercept(theta) + rows.Offset[i] + theta[1]*rows.Columns[0][i] + theta[2]*rows.Columns[1][i]
		if code := rows.Factors[0].Codes[i]; code > 0 {
			eta += theta[2+code]
		}
		if code := rows.Factors[1].Codes[i]; code > 0 {
			eta += theta[5+code] * rows.Factors[1].Values[i]
		}
		p := textbookProb(config.Link, eta, xi)
		if rows.Exposure != nil {
			p = 1 - math.Pow(1-p, rows.Exposure[i])
		}
		if r := config.NonEventsKept; r > 0 {
			p /= p + r*(1-p)
		}
		sum += rows.Events[i]*math.Log(p) + rows.NonEvents[i]*math.Log(1-p)
	}
	return sum
}

func checkDerivatives(t *testing.T, name string, f newton.Func, x []float64) {
	t.Helper()
	d := len(x)
	grad, alone, hess := make([]float64, d), make([]float64, d), mat.NewSymDense(d, nil)
	value := f(x, grad, hess)
	if got := f(x, alone, nil); got != f(x, nil, nil) || math.Abs(got-value) > 1e-12*math.Abs(value) || !floats.EqualApprox(grad, alone, 1e-11) {
		t.Errorf("%s: the result depends on which derivatives are asked for", name)
	}
	want := fd.Gradient(nil, func(x []float64) float64 { return f(x, nil, nil) }, x, &fd.Settings{Formula: fd.Central})
	if !floats.EqualApprox(grad, want, 1e-6) {
		t.Errorf("%s: gradient %v, differences give %v", name, grad, want)
	}
	wantHess := mat.NewDense(d, d, nil)
	fd.Jacobian(wantHess, func(g, x []float64) { f(x, g, nil) }, x, &fd.JacobianSettings{Formula: fd.Central})
	if !mat.EqualApprox(hess, wantHess, 1e-6) {
		t.Errorf("%s: Hessian\n%.6v\ndifferences give\n%.6v", name, mat.Formatted(hess), mat.Formatted(wantHess))
	}
}

func TestEveryLinkAgainstItsFormulaAndFiniteDifferences(t *testing.T) {
	type variant struct {
		config Config
		xi     float64
	}
	variants := []variant{{Config{FixedXi: true, Xi: 0.4}, 0.4}}
	for _, link := range []Link{Logit, Probit, Cloglog, Loglog} {
		variants = append(variants, variant{Config{Link: link}, 0})
	}
	for _, xi := range []float64{0, 0.6, -0.3, 2e-4} {
		variants = append(variants, variant{Config{}, xi})
	}
	anchor := Anchor{X: []float64{0.2, -0.3, 0.1, 0, -0.1, 0.2, 0.1}, Offset: -0.9}
	onEveryPath(t, func(t *testing.T) {
		for _, v := range variants {
			for flags := range 8 {
				exposure := flags&1 != 0
				v.config.Prior, v.config.NonEventsKept = richPrior, 0.1*float64(flags&2)
				if flags&4 != 0 {
					v.config.Prior.LogHazard, v.config.Prior.LogisticShape = -2.5, true
				}
				name := fmt.Sprintf("%v, ξ %v, exposure %v, kept %v, h₀ %v", v.config.Link, v.xi, exposure, v.config.NonEventsKept, v.config.Prior.LogHazard)
				rows := richRows(700, exposure)
				m := mustNew(t, v.config, rows)
				theta := append(slices.Clone(richBeta), v.xi)[:m.Dim()]
				got, want := m.LogLikelihood(theta, nil, nil), textbookLogLikelihood(v.config, rows, theta, v.xi)
				if math.Abs(got-want) > 1e-10*math.Abs(want) {
					t.Errorf("%s: log-likelihood %v, want %v", name, got, want)
				}
				checkDerivatives(t, name, m.LogPosterior, theta)
				anchored := m.At(anchor)
				checkDerivatives(t, name+", anchored", anchored.LogPosterior, anchored.Phi(theta))
			}
		}
	})
}

func TestAnchoredDensityCarriesTheWholeJacobian(t *testing.T) {
	m := mustNew(t, Config{Prior: richPrior}, richRows(50, false))
	anchored := m.At(Anchor{X: []float64{0.2, -0.3, 0.1, 0, -0.1, 0.2, 0.1}, Offset: -1.1})
	theta := append(slices.Clone(richBeta), 0.5)
	phi := anchored.Phi(theta)
	if back := anchored.Theta(phi); !floats.EqualApprox(back, theta, 1e-13) {
		t.Fatalf("θ came back as %v", back)
	}
	jacobian := mat.NewDense(len(phi), len(phi), nil)
	fd.Jacobian(jacobian, func(y, x []float64) { copy(y, anchored.Theta(x)) }, phi, &fd.JacobianSettings{Formula: fd.Central})
	want, _ := mat.LogDet(jacobian)
	if got := anchored.LogPosterior(phi, nil, nil) - m.LogPosterior(theta, nil, nil); math.Abs(got-want) > 1e-7 {
		t.Errorf("log Jacobian %v, differences give %v", got, want)
	}
}

func TestPriorIsNormalToItsPower(t *testing.T) {
	m := mustNew(t, Config{Prior: Prior{SD: []float64{2, 4}, ShapeSD: 0.5, Power: 0.1}})
	if got, want := m.LogPosterior([]float64{2, 8, 1.5}, nil, nil), -0.1*(1+4+9)/2; math.Abs(got-want) > 1e-15 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestExtremes(t *testing.T) {
	inf := math.Inf(1)
	normalTail := -320007.6035512 // ln Φ(−800), from mpmath
	cases := []struct {
		link                     Link
		eta, xi, event, nonEvent float64
	}{
		{Logit, 800, 0, 0, -800},
		{Logit, -800, 0, -800, 0},
		{Probit, 800, 0, 0, normalTail},
		{Probit, -800, 0, normalTail, 0},
		{Cloglog, 800, 0, 0, -inf},
		{Cloglog, -800, 0, -800, 0},
		{Loglog, 800, 0, 0, -800},
		{Loglog, -800, 0, -inf, 0},
		{GEV, -800, 1e-12, -800 + 3.2e-7, 0},
		{GEV, -800, -1e-12, -800 - 3.2e-7, 0},
		{GEV, 1, 1e-12, math.Log1p(-math.Exp(-math.E)), -math.E},
		{GEV, 800, -0.5, 0, -401 * 401},
		{GEV, 0.5, 2, 0, -inf}, // on the wall
		{GEV, 800, 2, 0, -inf},
		{GEV, -2, -0.5, -inf, 0},
		{GEV, -800, -0.5, -inf, 0},
	}
	onEveryPath(t, func(t *testing.T) {
		for _, c := range cases {
			for _, exposure := range [][]float64{nil, {1}} {
				for events, want := range []float64{c.nonEvent, c.event} {
					rows := &Rows{Events: []float64{float64(events)}, NonEvents: []float64{float64(1 - events)}, Exposure: exposure}
					m := mustNew(t, Config{Link: c.link, Prior: Prior{SD: []float64{1}}}, rows)
					grad, hess := make([]float64, m.Dim()), mat.NewSymDense(m.Dim(), nil)
					got := m.LogLikelihood([]float64{c.eta, c.xi}[:m.Dim()], grad, hess)
					if got != want && !(math.Abs(got/want-1) < 1e-11) {
						t.Errorf("%+v, %d events, exposure %v: %v", c, events, exposure, got)
					}
					if got > -inf && !vec.AllFinite(append(grad, mat.Sum(hess))) {
						t.Errorf("%+v, %d events, exposure %v: derivatives %v, %v", c, events, exposure, grad, mat.Formatted(hess))
					}
				}
			}
		}
	})
}

var paperTruth = []float64{1, 2, 3, 4, 2}

func paperModel(t testing.TB, n, workers int) *Model {
	rows := Simulate(newRand(1), GEV, 2, paperTruth[:4], n)
	return mustNew(t, Config{Prior: Prior{SD: []float64{100, 100, 100, 100}, ShapeSD: 100}, Workers: workers}, rows)
}

func TestKernelPathsAgreeAndWorkersChangeNothing(t *testing.T) {
	m := paperModel(t, 100_000, 1)
	var twin float64
	onEveryPath(t, func(t *testing.T) {
		grad, other := make([]float64, 5), make([]float64, 5)
		value := m.LogLikelihood(paperTruth, grad, nil)
		if twin == 0 {
			twin = value
		}
		if math.Abs(value/twin-1) > 1e-12 {
			t.Errorf("log-likelihood %v, portable %v", value, twin)
		}
		if m.WithWorkers(5).LogLikelihood(paperTruth, other, nil) != value || !slices.Equal(grad, other) {
			t.Error("five workers give another result")
		}
	})
}

func TestModesRecoverTheTruth(t *testing.T) {
	for _, c := range []struct {
		config Config
		truth  []float64
	}{
		{Config{}, paperTruth},
		{Config{}, []float64{-2, 0.5, -0.4, -0.3}},
		{Config{}, []float64{-3, 2, 1, 5}}, // past the end of the grid
		{Config{FixedXi: true, Xi: -0.4}, []float64{-1.5, 0.5, 0.3}},
		{Config{Link: Probit}, []float64{-1, 0.5, 2}},
	} {
		coef, xi := c.truth, c.config.Xi
		if c.config.EstimatesXi() {
			coef, xi = c.truth[:len(coef)-1], c.truth[len(coef)-1]
		}
		c.config.Prior = Prior{SD: slices.Repeat([]float64{100}, len(coef)), ShapeSD: 100}
		m := mustNew(t, c.config, Simulate(newRand(2), c.config.Link, xi, coef, 30_000))
		modes, err := m.Modes()
		if err != nil {
			t.Fatal(err)
		}
		top := modes[0]
		for j, want := range m.At(top.Anchor).Phi(c.truth) {
			if off := (top.Phi[j] - want) / math.Sqrt(top.Covariance.At(j, j)); !(math.Abs(off) < 4) {
				t.Errorf("truth %v: found %v, %.1f sds off in coordinate %d", c.truth, top.Theta, off, j)
			}
		}
	}
}

// A consensus shard can hold any handful of rows.
func TestModesOfTinyTables(t *testing.T) {
	for seed := range uint64(60) {
		rows := Simulate(newRand(seed), GEV, 2, paperTruth[:4], int(seed%12))
		if seed%2 == 0 {
			rows.Offset = slices.Repeat([]float64{900}, rows.Len())
		}
		m := mustNew(t, Config{Prior: Prior{SD: []float64{100, 100, 100, 100}, ShapeSD: 100, Power: 1. / 12}}, rows)
		modes, err := m.Modes()
		if err != nil || math.IsInf(m.At(modes[0].Anchor).LogPosterior(modes[0].Phi, nil, nil), 0) {
			t.Errorf("seed %d: %v, %v", seed, modes, err)
		}
	}
}

func TestNewNamesWhatIsWrong(t *testing.T) {
	prior := Prior{SD: []float64{1, 1}}
	one := []float64{1}
	for want, rows := range map[string]*Rows{
		"Columns[0][0] is NaN":   {Events: one, NonEvents: one, Columns: [][]float64{{math.NaN()}}},
		"Events[0] is -1":        {Events: []float64{-1}, NonEvents: one, Columns: [][]float64{one}},
		"NonEvents has 0 values": {Events: one, Columns: [][]float64{one}},
		"code below 2":           {Events: one, NonEvents: one, Factors: []Factor{{Levels: 2, Codes: []uint16{2}}}},
		"Prior.SD has 2":         {Events: one, NonEvents: one},
		"no exposure":            {Events: one, NonEvents: one, Columns: [][]float64{one}, Exposure: []float64{0}},
	} {
		if _, err := New(Config{Prior: prior}, rows); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// BenchmarkLogLikelihood times every kernel path on one core, on the paper's table.
func BenchmarkLogLikelihood(b *testing.B) {
	const n = 100_000
	m := paperModel(b, n, 1)
	defer func(before *vec.Path) { vec.Active = before }(vec.Active)
	for _, grad := range [][]float64{nil, make([]float64, 5)} {
		var twin float64
		for _, vec.Active = range vec.Paths {
			b.Run(fmt.Sprintf("gradient=%v/%s", grad != nil, vec.Active.Name), func(b *testing.B) {
				for b.Loop() {
					m.LogLikelihood(paperTruth, grad, nil)
				}
				perRow := float64(b.Elapsed().Nanoseconds()) / float64(b.N) / n
				if vec.Active == vec.Paths[0] {
					twin = perRow
				}
				b.ReportMetric(perRow, "ns/row")
				b.ReportMetric(twin/perRow, "×portable")
			})
		}
	}
}
