package score

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/pkg/gevmodel"
)

func (v Interval) numbers() []float64 {
	return []float64{float64(v.Value), float64(v.Lower), float64(v.Upper)}
}

func sumsOf(p, y, w []float64) *Sums {
	sums := newSums()
	for i := range p {
		sums.addCounts([2]float64{nonEvent: (1 - y[i]) * w[i], event: y[i] * w[i]}, [2]float64{nonEvent: 1 - p[i], event: p[i]}, 0)
	}
	return &sums
}

// The fixture is written by testdata/statistics.R, from the rows repeated by their weights.
func TestStatisticsAreThoseOfR(t *testing.T) {
	f := fixture[struct{ P, Y, W, AUC, KS, Slope, Intercept, Ratio, Quarter []float64 }](t, "statistics.json")
	byP, trials := map[float64][2]float64{}, newSums()
	for i, p := range f.P {
		byP[p] = [2]float64{byP[p][nonEvent] + (1-f.Y[i])*f.W[i], byP[p][event] + f.Y[i]*f.W[i]}
	}
	for p, counts := range byP {
		trials.addCounts(counts, [2]float64{1 - p, p}, 0)
	}
	for form, sums := range map[string]*Sums{"weights": sumsOf(f.P, f.Y, f.W), "trials": &trials} {
		s, quarter := sums.Ranking.ladder(1).statistics(), sums.Ranking.ladder(0.25).statistics()
		for name, pair := range map[string][2][]float64{
			"AUC": {s.AUC.numbers(), f.AUC}, "Gini": {s.Gini.numbers(), {2*f.AUC[0] - 1, 2*f.AUC[1] - 1, 2*f.AUC[2] - 1}}, "KS": {s.KS.numbers()[:1], f.KS},
			"slope": {s.Slope.numbers(), f.Slope}, "intercept": {s.Intercept.numbers(), f.Intercept}, "O/E": {s.ObservedOverExpected.numbers(), f.Ratio},
			"down-sampled AUC": {quarter.AUC.numbers(), f.AUC},
			"down-sampled":     {{float64(quarter.Slope.Value), float64(quarter.Intercept.Value), float64(quarter.ObservedOverExpected.Value)}, f.Quarter},
		} {
			if !floats.EqualApprox(pair[0], pair[1], 1e-6) {
				t.Errorf("with %s, %s is %v, want %v", form, name, pair[0], pair[1])
			}
		}
	}
}

// Each population is drawn, and then down-sampled. Its probabilities are true, so the slope and O/E are 1 and the intercept 0.
func TestIntervalsCoverUnderDownSampling(t *testing.T) {
	const tables, population, kept = 600, 4000, 0.03
	var p []float64
	for k := range 20 {
		p = append(p, gevmodel.Logit.Prob(-6+0.25*float64(k), 0))
	}
	whole, rng := newSums(), rand.New(rand.NewPCG(1, 2))
	for _, v := range p {
		whole.addCounts([2]float64{1 - v, v}, [2]float64{1 - v, v}, 0)
	}
	truth, covered := whole.Ranking.ladder(1).statistics(), map[string]float64{}
	for range tables {
		sums := newSums()
		for range population {
			v := p[rng.IntN(len(p))]
			if rng.Float64() < v {
				sums.addCounts([2]float64{event: 1}, [2]float64{1 - v, v}, 0)
			} else if rng.Float64() < kept {
				sums.addCounts([2]float64{nonEvent: 1}, [2]float64{1 - v, v}, 0)
			}
		}
		s := sums.Ranking.ladder(kept).statistics()
		for name, pair := range map[string][2]Interval{
			"AUC": {s.AUC, truth.AUC}, "KS": {s.KS, truth.KS}, "slope": {s.Slope, {Value: 1}}, "intercept": {s.Intercept, {}}, "O/E": {s.ObservedOverExpected, {Value: 1}},
		} {
			covered[name] += float64(oneIf(pair[0].Lower <= pair[1].Value && pair[1].Value <= pair[0].Upper)) / tables
		}
	}
	for name, share := range covered {
		if t.Logf("%s: %.3f", name, share); math.Abs(share-0.95) > 0.03 { // over three times the error of a share of 600
			t.Errorf("the interval of %s covers in %.3f of the tables", name, share)
		}
	}
}

func TestFiguresThatAreUndefined(t *testing.T) {
	isNaN := func(v Interval) bool { return math.IsNaN(float64(v.Value)) }
	ones := []float64{1, 1, 1, 1}
	parted := sumsOf([]float64{0.1, 0.2, 0.6, 0.7}, []float64{0, 0, 1, 1}, ones).Ranking.ladder(1).statistics()
	flat := sumsOf([]float64{0.2, 0.2, 0.2, 0.2}, []float64{0, 0, 1, 1}, ones).Ranking.ladder(1).statistics()
	none := sumsOf([]float64{0.1, 0.2, 0.6, 0.7}, []float64{0, 0, 0, 0}, ones).Ranking.ladder(1).statistics()
	if !isNaN(parted.Slope) || parted.KS.Value != 1 || !isNaN(flat.Slope) || math.Abs(float64(flat.Intercept.Value)-math.Log(4)) > 1e-6 {
		t.Errorf("got %+v and %+v", parted, flat)
	}
	if ratio := none.ObservedOverExpected; !isNaN(none.AUC) || !isNaN(none.Intercept) || ratio.Value != 0 || ratio.Lower > 1e-12 || !(ratio.Upper > 1) {
		t.Errorf("with no event got %+v", none)
	}
}
