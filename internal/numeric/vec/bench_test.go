package vec

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// BenchmarkKernels times each kernel on arrays that fit the first-level cache.
func BenchmarkKernels(b *testing.B) {
	const n, columns = 480, 3
	rng := rand.New(rand.NewPCG(1, 2))
	x := make([]float64, n*columns)
	for i := range x {
		x[i] = rng.NormFloat64()
	}
	t, out, slope, other := x[:n], make([]float64, n), make([]float64, n), make([]float64, n)
	time := func(name string, kernel func()) {
		for _, path := range Paths {
			b.Run(name+"/"+path.Name, func(b *testing.B) {
				on(path, func() {
					for b.Loop() {
						kernel()
					}
				})
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/n, "ns/row")
			})
		}
	}
	time("Linear", func() { Linear(out, x, x[:columns], 1) })
	time("SumExp", func() { SumExp(t, 1) })
	time("Logistic", func() { Logistic(out, t, 1) })
	wide, betas, etas := make([]float64, 20*n), make([]float64, 4*21), make([]float64, 4*n)
	time("LinearFour/20", func() { LinearFour(etas, wide, betas) })
	time("Polynomial/12", func() { Polynomial(out, t, x[:13], 0.1, 0) })
	line, cells := append(make([]byte, 0, 300), strings.Repeat("-1.18465,0.58216,", 10)...), make([][]float64, 20)
	for j := range cells {
		cells[j] = make([]float64, 2*n)[8*j:] // in different cache sets
	}
	time("ShortCells/20", func() {
		for row := range n {
			ShortCells(cells, row, line, 0, ',', '.')
		}
	})
	time("PackOutside", func() { PackOutside(out, t, -1.8, 1.8) })
	below := make([]int64, RankedAtOnce)
	time("Ranks/24", func() { Ranks(below, t[:RankedAtOnce]) })
	time("Dot", func() { Dot(t, out) })
	time("GEVLogHazard", func() { GEVLogHazard(out, nil, nil, t, 0.3) })
	time("GEVLogHazard+slopes", func() { GEVLogHazard(out, slope, other, t, 0.3) })
	for curve, name := range []string{NegExp: "NegExp", LogCloglog: "LogCloglog", LogSigmoid: "LogSigmoid", LogPhi: "LogPhi"} {
		time(name, func() { Curve(curve).Apply(out, nil, t, 1) })
		time(fmt.Sprint(name, "+slope"), func() { Curve(curve).Apply(out, slope, t, 1) })
	}
}
