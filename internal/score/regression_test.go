package score

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// textbook is the probability of an event, from the links' definitions.
func textbook(link gevmodel.Link, eta, xi, exposure float64) float64 {
	p := map[gevmodel.Link]float64{
		gevmodel.GEV: -math.Expm1(-math.Pow(max(1-xi*eta, 0), -1/xi)), gevmodel.Logit: 1 / (1 + math.Exp(-eta)),
		gevmodel.Probit: math.Erfc(-eta/math.Sqrt2) / 2, gevmodel.Cloglog: -math.Expm1(-math.Exp(eta)), gevmodel.Loglog: math.Exp(-math.Exp(-eta)),
	}[link]
	return 1 - math.Pow(1-p, exposure)
}

func sortedQuantile(values []float64, p float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	rank, fraction := math.Modf(p * float64(len(sorted)-1))
	return sorted[int(rank)]*(1-fraction) + fraction*sorted[min(int(rank)+1, len(sorted)-1)]
}

func bareFit(link gevmodel.Link, slopes int, events, nonEvents, kept float64) *Fit {
	fit := &Fit{Model: &design.Model{Spec: &design.Spec{NonEventsKept: kept}, Family: design.Family{Link: link}, Slopes: make([]design.Slope, slopes)}}
	fit.Data.Events, fit.Data.NonEvents = events, nonEvents
	return fit
}

func TestForecastsMatchAPlainLoop(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	normals := func(n int, sd float64) (values []float64) {
		for range n {
			values = append(values, sd*rng.NormFloat64())
		}
		return values
	}
	const n = 7
	rows := &gevmodel.Rows{
		Events: make([]float64, n), Columns: [][]float64{normals(n, 1)}, Offset: normals(n, 1), Exposure: []float64{1, 0, 2.5, 1, 1, 3, 1},
		Factors: []gevmodel.Factor{{Levels: 3, Codes: []uint16{0, 1, 2, 2, 1, 0, 1}}, {Levels: 2, Codes: []uint16{1, 1, 0, 1, 0, 0, 1}, Values: normals(n, 1)}},
	}
	for link := gevmodel.GEV; link <= gevmodel.Loglog; link++ {
		for _, draws := range []int{1, 2, 37, 400, 3000} {
			fit := bareFit(link, 4, 10, 45, 0.5) // a population of 100, with a base rate of 0.1
			for range 6 {
				fit.Draws = append(fit.Draws, record.Floats(normals(draws, 0.6)))
			}
			got, d := fit.forecaster().forecast(design.Encoded{Rows: rows}, true), fit.Draws
			for i := range n {
				p := make([]float64, draws)
				for k := range p {
					eta := d[0][k] + d[1][k]*rows.Columns[0][i] + rows.Offset[i] + []float64{0, d[2][k], d[3][k]}[rows.Factors[0].Codes[i]] +
						float64(rows.Factors[1].Codes[i])*rows.Factors[1].Values[i]*d[4][k]
					p[k] = (100*textbook(link, eta, d[5][k], rows.Exposure[i]) + 0.1) / 101
				}
				want := []float64{stat.Mean(p, nil), 1 - stat.Mean(p, nil), sortedQuantile(p, 0.025), sortedQuantile(p, 0.975)}
				for j, v := range []float64{got.event[i], got.nonEvent[i], got.lower[i], got.upper[i]} {
					if !(math.Abs(v-want[j]) < 1e-10) || math.Signbit(v) {
						t.Errorf("%v, %d draws, row %d, figure %d: got %v, want %v", link, draws, i, j, v, want[j])
					}
				}
			}
		}
	}
}

func TestANearlyCertainEventLeavesRoomForTheOther(t *testing.T) {
	fit := bareFit(gevmodel.Logit, 0, 1e22, 3e22, 1)
	fit.Draws = []record.Floats{{50}}
	got := fit.forecaster().forecast(design.Encoded{Rows: &gevmodel.Rows{Events: []float64{0}}}, false).nonEvent[0]
	if math.Abs(got/(math.Exp(-50)+0.75/4e22)-1) > 1e-12 {
		t.Errorf("got %v", got)
	}
}

func TestNoProbabilityPrintsAsCertain(t *testing.T) {
	rows := design.Encoded{Rows: &gevmodel.Rows{Events: make([]float64, 3), Offset: []float64{-1e6, 1e6, 0}, Exposure: []float64{1, 1, 0}}}
	for link := gevmodel.GEV; link <= gevmodel.Loglog; link++ {
		for _, weight := range []float64{1e-3, 1, 1e7, 1e15, 1e30, 1e305} {
			fit := bareFit(link, 0, weight, 9*weight, 1)
			fit.Draws = []record.Floats{{0, 0}, {-0.3, 0.3}}
			f := fit.forecaster().forecast(rows, true)
			for _, p := range slices.Concat(f.event, f.nonEvent, f.lower, f.upper) {
				if shown, err := strconv.ParseFloat(string((Predict{}).appendProbability(nil, p)), 64); err != nil || shown <= 0 || shown >= 1 {
					t.Errorf("%v, with weights of %v: %v prints as %v", link, weight, p, shown)
				}
			}
		}
	}
}

func TestIntervalsAreThoseOfSorting(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	shapes := []func() float64{
		rng.Float64,
		func() float64 { return math.Exp(0.05*rng.NormFloat64() - 5) },
		func() float64 { return math.Exp(6*rng.NormFloat64() - 40) },
		func() float64 { return 1 - 1e-11*rng.ExpFloat64() },
		func() float64 { return float64(rng.IntN(12)) / 11 },
		func() float64 { return float64(rng.IntN(40) / 39) },
		func() float64 { return 0.3 },
		func() float64 { return 0 },
	}
	for _, draws := range []int{1, 2, 3, 24, 41, 256, 400, 3000} {
		ends, values := newInterval(draws), make([]float64, draws)
		for range 200 { // each starts from the cuts that the last left
			draw := shapes[rng.IntN(len(shapes))]
			for k := range values {
				values[k] = draw()
			}
			lower, upper := ends.of(values, stat.Mean(values, nil))
			if low, high := sortedQuantile(values, 0.025), sortedQuantile(values, 0.975); !(math.Abs(lower-low) <= 1e-10*low && math.Abs(upper-high) <= 1e-10*high) {
				t.Fatalf("%d draws give %v to %v, want %v to %v", draws, lower, upper, low, high)
			}
		}
	}
}

func TestProbabilitiesAreSpeltAsStrconvDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		size := math.Pow10(-rng.IntN(25))
		tie := (float64(rng.IntN(1e6)) + 0.5) / 1e6 * size
		for _, p := range []float64{0, 5e-324, rng.Float64() * size, float64(rng.IntN(1000)) / 1000 * size, tie, math.Nextafter(tie, 0), size * (1 + 1e-6*rng.NormFloat64())} {
			if got, want := (Predict{}).appendProbability([]byte{','}, p), strconv.FormatFloat(p, 'g', 6, 64); p <= 0.9999 && string(got) != ","+want {
				t.Fatalf("%v is spelt %s, want %s", p, got, want)
			}
		}
	}
}
