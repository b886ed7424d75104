package vec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// on runs f with path active.
func on(path *Path, f func()) {
	defer func(before *Path) { Active = before }(Active)
	Active = path
	f()
}

func near(got, want, relative, absolute float64) bool {
	return got == want || math.Abs(got-want) <= relative*math.Abs(want)+absolute && !math.IsInf(want, 0)
}

// spread mixes ordinary values with tiny ones and ones far in the tails.
func spread(rng *rand.Rand, n int) []float64 {
	scales := []float64{1e-9, 0.01, 0.5, 1, 1, 3, 10, 40, 150}
	t := make([]float64, n)
	for i := range t {
		t[i] = rng.NormFloat64() * scales[rng.IntN(len(scales))]
	}
	return t
}

// compareWithTwin runs a kernel on every length up to several unrolled
// iterations. Its outputs end in a sentinel, which a stray store would change.
func compareWithTwin(t *testing.T, outputs int, relative, absolute float64, prepare func(rng *rand.Rand, n int) func(out [][]float64)) {
	t.Helper()
	const sentinel = 12345
	rng := rand.New(rand.NewPCG(1, 2))
	for n := range 200 {
		kernel := prepare(rng, n)
		results := make([][][]float64, len(Paths))
		for p, path := range Paths {
			out := make([][]float64, outputs)
			for k := range out {
				whole := append(make([]float64, n), sentinel)
				results[p], out[k] = append(results[p], whole), whole[:n]
			}
			on(path, func() { kernel(out) })
			for k, whole := range results[p] {
				for i, got := range whole {
					if want := results[0][k][i]; !near(got, want, relative, absolute) {
						t.Fatalf("%s, output %d, element %d of %d: %v, twin gives %v", path.Name, k, i, n, got, want)
					}
				}
			}
		}
	}
}

func TestCurvesMatchTheirTwins(t *testing.T) {
	for curve := range curveCount {
		t.Run(fmt.Sprint(curve), func(t *testing.T) {
			compareWithTwin(t, 3, 2e-13, 1e-40, func(rng *rand.Rand, n int) func([][]float64) {
				u, sign := spread(rng, n), float64(1-2*rng.IntN(2))
				return func(out [][]float64) {
					curve.Apply(out[0], nil, u, sign)
					curve.Apply(out[1], out[2], u, sign)
				}
			})
		})
	}
}

func TestGEVLogHazardMatchesItsTwin(t *testing.T) {
	shapes := []float64{0, 1e-12, -1e-12, 1e-5, 0.1, -0.1, 0.5, -0.9, 2, 7}
	compareWithTwin(t, 4, 1e-13, 0, func(rng *rand.Rand, n int) func([][]float64) {
		eta, xi := spread(rng, n), shapes[n%len(shapes)]
		return func(out [][]float64) {
			GEVLogHazard(out[0], nil, nil, eta, xi)
			GEVLogHazard(out[1], out[2], out[3], eta, xi)
		}
	})
}

func TestAlgebraMatchesItsTwin(t *testing.T) {
	// Small integers make every order of summation exact.
	integers := func(rng *rand.Rand, n int) []float64 {
		v := make([]float64, n)
		for i := range v {
			v[i] = float64(rng.IntN(2001) - 1000)
		}
		return v
	}
	compareWithTwin(t, 5, 0, 0, func(rng *rand.Rand, n int) func([][]float64) {
		columns := rng.IntN(6)
		a, b, x, beta := integers(rng, n), integers(rng, n), integers(rng, n*columns), integers(rng, columns)
		betas := integers(rng, 4*(columns+1))
		return func(out [][]float64) {
			LinearFour(out[4][:n/4*4], x, betas)
			Add(out[0], a, b)
			Mul(out[1], a, b)
			Linear(out[2], x, beta, 7)
			for i := range n {
				out[3][i] = Dot(a[:i], b)
			}
		}
	})
}

func TestPackingMatchesItsTwin(t *testing.T) {
	compareWithTwin(t, 2, 0, 0, func(rng *rand.Rand, n int) func([][]float64) {
		values, others, limit := spread(rng, n), spread(rng, n), rng.NormFloat64()
		return func(out [][]float64) {
			for i := Pack(out[0], values, limit); i < n; i++ {
				out[0][i] = -1
			}
			Unpack(out[1], others, values, limit)
		}
	})
}

func TestCurvesAtKnownPoints(t *testing.T) {
	inf := math.Inf(1)
	// Finite values are from mpmath at 50 digits.
	points := []struct {
		curve           Curve
		u, value, slope float64
	}{
		{NegExp, 1, -math.E, -math.E},
		{NegExp, -800, 0, 0},
		{NegExp, 800, -inf, -inf},
		{NegExp, -inf, 0, 0},
		{NegExp, inf, -inf, -inf},
		{LogCloglog, -800, -800, 1},
		{LogCloglog, 800, 0, 0},
		{LogCloglog, -inf, -inf, 1},
		{LogCloglog, inf, 0, 0},
		{LogSigmoid, 0, -math.Ln2, 0.5},
		{LogSigmoid, -800, -800, 1},
		{LogSigmoid, 800, 0, 0},
		{LogPhi, 800, 0, 0},
		{LogCloglog, -20, -20.00000000103058, 0.9999999989694232},
		{LogCloglog, 0, -0.4586751453870819, 0.5819767068693265},
		{LogCloglog, 3, -1.8921786966284627e-09, 3.800542511235663e-08},
		{LogSigmoid, -3, -3.048587351573742, 0.9525741268224333},
		{LogSigmoid, 30, -9.357622968839737e-14, 9.357622968839299e-14},
		{LogPhi, -800, -320007.60355182335, 800.0012499960937},
		{LogPhi, -31, -484.85396362717927, 31.032191276777723},
		{LogPhi, -5, -15.064998393988725, 5.186503967125842},
		{LogPhi, 0, -0.6931471805599453, 0.7978845608028654},
		{LogPhi, 2, -0.02301290932896349, 0.055247862678989956},
		{LogPhi, 6, -9.865876455243758e-10, 6.075882855817676e-09},
	}
	for _, path := range Paths {
		for _, p := range points {
			value, slope := make([]float64, 1), make([]float64, 1)
			on(path, func() { p.curve.Apply(value, slope, []float64{p.u}, 1) })
			if !near(value[0], p.value, 2e-14, 0) || !near(slope[0], p.slope, 2e-14, 0) {
				t.Errorf("%s, curve %d at %v: %v and %v, want %v and %v", path.Name, p.curve, p.u, value[0], slope[0], p.value, p.slope)
			}
		}
	}
}

// avo hands out registers 16 to 31 when it runs short. They exist only under
// AVX-512, so a processor that has it would not reveal the mistake.
func TestAVX2KernelsUseOnlyAVX2Registers(t *testing.T) {
	assembly, err := os.ReadFile("kernels_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	wide := regexp.MustCompile(`\b([XY](1[6-9]|[23]\d)|[ZK]\d+)\b`)
	for _, function := range strings.Split(string(assembly), "\nTEXT ·")[1:] {
		name, body, _ := strings.Cut(function, "(")
		if strings.HasSuffix(name, "AVX2") && wide.MatchString(body) {
			t.Errorf("%s uses %s", name, wide.FindString(body))
		}
	}
}

func TestRangeSkipsNaN(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := range 200 {
		values, low, high := spread(rng, n), math.Inf(1), math.Inf(-1)
		for i := range values {
			if values[i] += float64(n%3-1) * 1000; rng.IntN(3) == 0 {
				values[i] = math.NaN()
			} else {
				low, high = min(low, values[i]), max(high, values[i])
			}
		}
		for _, path := range Paths {
			if gotLow, gotHigh := path.extremes(values); gotLow != low || gotHigh != high {
				t.Fatalf("%s gives %v to %v for %v", path.Name, gotLow, gotHigh, values)
			}
		}
	}
}

func TestLevelKernelsMatchTheirTwins(t *testing.T) {
	compareWithTwin(t, 4, 0, 0, func(rng *rand.Rand, n int) func([][]float64) {
		const first = 3
		count, of, values := 1+rng.IntN(max(n, 1)), make([]int32, first+n), make([]float64, n+1)
		for i := range of {
			of[i], values[i%len(values)] = int32(rng.IntN(count)), float64(rng.IntN(2001)-1000) // so that every sum is exact
		}
		levels := NewLevels(of, count)
		return func(out [][]float64) {
			for range min(n, 2) { // the second adds to the first
				levels.AddGathered(out[0], values, first)
				levels.AddScattered(out[1], values[:n], first)
				AddScaled(out[2], values, 3)
			}
			for i := range n {
				out[3][i] = Sum(values[:i])
			}
		}
	})
}

func TestScatteringLongRuns(t *testing.T) {
	of := slices.Concat(slices.Repeat([]int32{2}, 300), []int32{0}, slices.Repeat([]int32{1}, 200), slices.Repeat([]int32{2}, 99))
	levels, ones := NewLevels(of, 3), slices.Repeat([]float64{1}, len(of))
	for _, span := range [][2]int{{0, 600}, {299, 301}, {300, 301}, {301, 501}, {500, 600}, {600, 600}} {
		got, want := make([]float64, 3), make([]float64, 3)
		levels.AddScattered(got, ones[span[0]:span[1]], span[0])
		if scatter(want, ones[span[0]:span[1]], of[span[0]:]); levels.ends == nil || !slices.Equal(got, want) {
			t.Errorf("rows %v: %v, want %v", span, got, want)
		}
	}
}

func TestLevelsOutOfRangePanic(t *testing.T) {
	for name, misuse := range map[string]func(){
		"negative":     func() { NewLevels([]int32{-1}, 2) },
		"too large":    func() { NewLevels([]int32{2}, 2) },
		"few values":   func() { NewLevels(make([]int32, 8), 2).AddGathered(make([]float64, 8), make([]float64, 1), 0) },
		"few sums":     func() { NewLevels(make([]int32, 8), 2).AddScattered(make([]float64, 1), make([]float64, 8), 0) },
		"past the end": func() { NewLevels(make([]int32, 8), 2).AddGathered(make([]float64, 8), make([]float64, 2), 1) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			misuse()
		})
	}
}

func TestRoughLogisticSlopeAndInverseSqrtMatchTheirTwins(t *testing.T) {
	compareWithTwin(t, 1, 1e-5, 1e-40, func(rng *rand.Rand, n int) func([][]float64) {
		u, sign, exact := spread(rng, n), float64(1-2*rng.IntN(2)), make([]float64, n)
		return func(out [][]float64) {
			RoughLogisticSlope(out[0], u, sign)
			LogSigmoid.Apply(make([]float64, n), exact, u, sign)
			for i, want := range exact {
				if !near(out[0][i], want, 1e-5, 1e-40) {
					t.Fatalf("at %v: %v, want %v", u[i], out[0][i], want)
				}
			}
		}
	})
	compareWithTwin(t, 1, 0, 0, func(rng *rand.Rand, n int) func([][]float64) {
		u := spread(rng, n)
		Mul(u, u, u)
		return func(out [][]float64) { InverseSqrt(out[0], u) }
	})
}
