package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestElementwiseKernelsMatchTheirTwins(t *testing.T) {
	compareWithTwin(t, 8, 1e-14, 0, func(rng *rand.Rand, n int) func([][]float64) {
		a, b, positive, negative := spread(rng, n), spread(rng, n), spread(rng, n), make([]float64, n)
		for i, v := range positive {
			positive[i], negative[i] = math.Abs(v), -math.Abs(v)
		}
		return func(out [][]float64) {
			Sub(out[0], a, b)
			Div(out[1], a, b)
			Max(out[2], a, b)
			Fill(out[3], 2)
			AddProduct(out[3], positive, positive)
			SmallExp(out[4], negative)
			Log(out[5], positive)
			Sqrt(out[6], positive)
			copy(out[7], positive)
			Affine(out[7], out[7], 3, 1)
		}
	})
}

func wholeNumbers(rng *rand.Rand, rows, columns int) (c Columns) {
	c.Resize(rows, columns)
	for i := range c.Data {
		c.Data[i] = float64(rng.IntN(41) - 20)
	}
	return c
}

func TestMatrixProductsMatchPlainLoops(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for trial := range 200 {
		n, d := 1+rng.IntN(70), 1+trial%13
		a, b, root, center := wholeNumbers(rng, n, d), wholeNumbers(rng, n, d), wholeNumbers(rng, d, d).Data, wholeNumbers(rng, d, 1).Data
		gram, norms := make([]float64, d*d), make([]float64, n)
		for i := range n {
			for j := range d {
				rotated := 0.0
				for k := j; k < d; k++ {
					gram[j*d+k] += a.At(j)[i] * b.At(k)[i]
					rotated += root[j*d+k] * (a.At(k)[i] - center[k])
				}
				norms[i] += rotated * rotated
			}
		}
		for _, path := range Paths {
			gotGram, gotNorms := make([]float64, d*d), make([]float64, n)
			on(path, func() {
				AddGram(gotGram, a, b)
				AddSquaredNorms(gotNorms, make([]float64, n), a, root, center)
			})
			if !slices.Equal(gotGram, gram) || !slices.Equal(gotNorms, norms) {
				t.Fatalf("%s, %d by %d: %v and %v, want %v and %v", path.Name, n, d, gotGram, gotNorms, gram, norms)
			}
		}
	}
}

func TestSoftmaxSurvivesExtremeLogs(t *testing.T) {
	for _, path := range Paths {
		logs, sums := Columns{3, []float64{0, -5000, 900, math.Log(3), -5000, -900}}, make([]float64, 3)
		on(path, func() { Softmax(sums, make([]float64, 3), logs) })
		want := []float64{0.25, 0.5, 1, 0.75, 0.5, 0, math.Log(4), math.Ln2 - 5000, 900}
		for i, got := range append(logs.Data, sums...) {
			if !near(got, want[i], 1e-15, 0) {
				t.Errorf("%s, value %d: %v, want %v", path.Name, i, got, want[i])
			}
		}
	}
}

func TestNarrowMatchesWideColumns(t *testing.T) {
	// Small integers over powers of two are exact in single precision.
	rng := rand.New(rand.NewPCG(1, 2))
	integers := func(n int) (v []float64) {
		for range n {
			v = append(v, float64(rng.IntN(201)-100))
		}
		return v
	}
	for trial := range 50 {
		rows, columns := NarrowRows*(1+trial%5), 1+trial%7
		x, beta, w := Columns{rows, integers(rows * columns)}, integers(columns), integers(rows)
		scales, slopes, wantEta, wantSums := slices.Repeat([]float64{4}, columns), make([]float32, columns), make([]float64, rows+1), make([]float64, columns+1)
		for j, b := range beta {
			slopes[j], wantSums[j] = float32(4*b), Dot(x.At(j), w)/2
		}
		Linear(wantEta[:rows], x.Data, beta, 0.5)
		narrow := NewNarrow(make([]float32, rows*columns), x, scales)
		for _, path := range Paths {
			eta, sums := make([]float64, rows+1), make([]float64, columns+1)
			on(path, func() {
				narrow.Linear(eta, slopes, 0.5)
				narrow.AddDots(sums, w, make([]float32, rows))
				narrow.AddDots(sums, w, make([]float32, rows))
			})
			if !slices.Equal(eta, wantEta) || !slices.Equal(sums, wantSums) {
				t.Fatalf("%s, %d by %d: %v and %v, want %v and %v", path.Name, rows, columns, eta, sums, wantEta, wantSums)
			}
		}
	}
}
