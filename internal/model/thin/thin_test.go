package thin

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// example is a fit to a normal column, a rare flag, and crossed factors of 15 and 12 levels. One level has no event.
type example struct {
	config gevmodel.Config
	rows   *gevmodel.Anchored
	mode   gevmodel.Mode
	hess   *mat.SymDense
	levels *Levels
}

func newExample(t *testing.T, link gevmodel.Link) example {
	t.Helper()
	const n = 6000
	rng := rand.New(rand.NewPCG(1, 2))
	rows := gevmodel.Simulate(rng, link, 0, []float64{-3, 0.5}, n)
	flag, a, b := make([]float64, n), make([]uint16, n), make([]uint16, n)
	for i := range n {
		if flag[i], a[i], b[i] = 2+3*float64(rng.IntN(20)/19), uint16(rng.IntN(15)), uint16(rng.IntN(12)); a[i] == 4 {
			rows.Events[i], rows.NonEvents[i] = 0, 1
		}
	}
	rows.Columns, rows.Factors = append(rows.Columns, flag), []gevmodel.Factor{{Levels: 15, Codes: a}, {Levels: 12, Codes: b}}
	center := append([]float64{0.1, 2.2}, slices.Repeat([]float64{0.07}, rows.Slopes()-2)...)
	e := example{config: gevmodel.Config{Link: link, Prior: gevmodel.Prior{SD: slices.Repeat([]float64{2.5}, 1+len(center)), Center: center, ShapeSD: 0.1}}}
	model, err := gevmodel.New(e.config, rows)
	if err != nil {
		t.Fatal(err)
	}
	if e.mode, err = model.RoughMode(); err != nil {
		t.Fatal(err)
	}
	e.rows, e.hess = model.At(e.mode.Anchor), mat.NewSymDense(model.Dim(), nil)
	e.rows.LogLikelihood(e.mode.Phi, nil, e.hess)
	if e.levels = Find(Factors(center, rows), model, e.mode.Anchor, e.mode.Phi, nil); e.levels == nil || len(e.levels.factors) != 3 {
		t.Fatalf("want the flag and both factors, got %+v", e.levels)
	}
	return e
}

// near moves each element of the mode by up to an sd.
func (e example) near() []float64 {
	phi := slices.Clone(e.mode.Phi)
	for j := range phi {
		phi[j] += math.Sin(float64(1+j*j)) * math.Sqrt(e.mode.Covariance.At(j, j))
	}
	return phi
}

var (
	links   = []gevmodel.Link{gevmodel.Logit, gevmodel.Cloglog, gevmodel.GEV}
	central = &fd.Settings{Formula: fd.Central}
)

func TestStraightCarriesItsJacobianAndGradient(t *testing.T) {
	for _, link := range links {
		e := newExample(t, link)
		s := e.levels.Straight(e.config.Precisions())
		for _, y := range [][]float64{e.mode.Phi, e.near()} {
			bent, jacobian := s.Bend(y), mat.NewDense(len(y), len(y), nil)
			fd.Jacobian(jacobian, func(phi, y []float64) { copy(phi, s.Bend(y).Phi) }, y, &fd.JacobianSettings{Formula: fd.Central})
			if want, sign := mat.LogDet(jacobian); sign != 1 || math.Abs(bent.LogJacobian-want) > 1e-6 {
				t.Errorf("%v: the log Jacobian is %v, differences give %v", link, bent.LogJacobian, want)
			}
			grad := make([]float64, len(y))
			e.rows.LogPosterior(bent.Phi, grad, nil)
			bent.PullBack(grad)
			want := fd.Gradient(nil, func(y []float64) float64 {
				b := s.Bend(y)
				return e.rows.LogPosterior(b.Phi, nil, nil) + b.LogJacobian
			}, y, central)
			if !floats.EqualApprox(grad, want, 1e-4) {
				t.Errorf("%v: gradient %v, differences give %v", link, grad, want)
			}
		}
	}
}

func TestBendSolvesItsEquationFarIntoBothTails(t *testing.T) {
	for _, skew := range []float64{-5, -0.3, 0, 0.6, 1, 2} {
		for _, share := range []float64{1e-6, 0.5, 1} {
			m := mixed{newCurve(skew), share}
			for _, y := range []float64{-30, -4, -0.5, -2e-4, 5e-5, 0.01, 2, 7, 30} {
				u, slope, _ := m.bend(y)
				if g, g1, _ := m.at(u); !(u*y > 0 && math.Abs(2*g/(y*y)-1) < 1e-6 && math.Abs(slope*g1/y-1) < 1e-6) {
					t.Errorf("%+v bends %v to %v, with slope %v", m, y, u, slope)
				}
			}
		}
	}
}

func TestExcessHasItsDerivatives(t *testing.T) {
	for _, link := range links {
		e := newExample(t, link)
		excess, phi := e.levels.Excess(e.hess), e.near()
		d := len(phi)
		grad, hess, wantHess := make([]float64, d), mat.NewSymDense(d, nil), mat.NewDense(d, d, nil)
		excess.Add(phi, grad, hess)
		if want := fd.Gradient(nil, func(phi []float64) float64 { return excess.Add(phi, nil, nil) }, phi, central); !floats.EqualApprox(grad, want, 1e-6) {
			t.Errorf("%v: gradient %v, differences give %v", link, grad, want)
		}
		fd.Jacobian(wantHess, func(grad, phi []float64) {
			clear(grad)
			excess.Add(phi, grad, nil)
		}, phi, &fd.JacobianSettings{Formula: fd.Central})
		if !mat.EqualApprox(hess, wantHess, 1e-6) {
			t.Errorf("%v: the Hessian is not that of differences", link)
		}
	}
}

// The curves are those of these two links. Under GEV they match only the skew.
func TestExcessMendsMostOfAQuadraticsErrorAlongALevel(t *testing.T) {
	for _, link := range []gevmodel.Link{gevmodel.Logit, gevmodel.Cloglog} {
		e := newExample(t, link)
		grad, excess := make([]float64, len(e.mode.Phi)), e.levels.Excess(e.hess)
		value := e.rows.LogLikelihood(e.mode.Phi, grad, nil)
		for j := 3; j < 3+14; j++ {
			for _, step := range []float64{-0.7, 0.7} {
				phi := slices.Clone(e.mode.Phi)
				phi[j] += step
				phi[0] += step * (e.config.Prior.Center[j-1] + e.mode.Anchor.X[j-1]) // so that no other level moves
				move := mat.NewVecDense(len(phi), floats.SubTo(make([]float64, len(phi)), phi, e.mode.Phi))
				missed := e.rows.LogLikelihood(phi, nil, nil) - value - floats.Dot(grad, move.RawVector().Data) - mat.Inner(move, e.hess, move)/2
				if got := excess.Add(phi, nil, nil); math.Abs(got/missed-1) > 0.15 {
					t.Errorf("%v: slope %d moved by %v: the excess is %v, and the quadratic misses %v", link, j, step, got, missed)
				}
			}
		}
	}
}

func TestThickLevelsAreLeftAlone(t *testing.T) {
	rows := &gevmodel.Rows{Events: []float64{30, 40}, NonEvents: []float64{500, 500}, Factors: []gevmodel.Factor{{Levels: 2, Codes: []uint16{0, 1}}}}
	model, err := gevmodel.New(gevmodel.Config{Link: gevmodel.Logit, Prior: gevmodel.Prior{SD: []float64{1, 1}}}, rows)
	if err != nil {
		t.Fatal(err)
	}
	if l := Find(Factors(nil, rows), model, gevmodel.Anchor{X: []float64{0}}, []float64{-2.7, 0.2}, nil); l != nil {
		t.Errorf("found %+v", l.factors[0])
	}
}

// Under a negative ξ an event cannot happen far down the predictor. Those that do hold the mode against their walls.
func TestAWallHidesTheLevels(t *testing.T) {
	t.Parallel()
	const n, xi = 4000, -0.6
	for _, stray := range []bool{false, true} {
		rng := rand.New(rand.NewPCG(1, 2))
		rows, codes := gevmodel.Simulate(rng, gevmodel.GEV, xi, []float64{-0.5, 0.4}, n), make([]uint16, n)
		for i := range codes {
			codes[i] = uint16(rng.IntN(12))
		}
		rows.Factors = []gevmodel.Factor{{Levels: 12, Codes: codes}}
		for i := 0; i < 12 && stray; i++ {
			codes[i], rows.Columns[0][i], rows.Events[i], rows.NonEvents[i] = uint16(i), -8, 1, 0
		}
		model, err := gevmodel.New(gevmodel.Config{Link: gevmodel.GEV, FixedXi: true, Xi: xi, Prior: gevmodel.Prior{SD: slices.Repeat([]float64{2.5}, 13)}}, rows)
		if err != nil {
			t.Fatal(err)
		}
		mode, err := model.RoughMode()
		if err != nil {
			t.Fatal(err)
		}
		if levels := Find(Factors(nil, rows), model, mode.Anchor, mode.Phi, nil); (levels == nil) != stray {
			t.Errorf("with stray events %v, found %+v", stray, levels)
		}
	}
}
