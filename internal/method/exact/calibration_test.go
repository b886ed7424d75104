package exact_test

// These tests fit many tables whose parameters are known. scripts/calibrate runs them at length.

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gevreg/gevreg/internal/method/fit"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

var (
	tables    = flag.Int("tables", 25, "the number of tables for each case in TestCalibration and TestCoverage")
	tableRows = flag.Int("rows", 4000, "the number of rows in each")
)

const (
	calibrationSketch = 500
	significance      = 0.001
)

// TestCalibration is simulation-based calibration (Talts et al. 2018): if parameters come from
// the prior, and a table from them, their ranks among right posterior draws are uniform.
func TestCalibration(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it makes many fits")
	}
	for _, link := range []gevmodel.Link{gevmodel.GEV, gevmodel.Logit} {
		t.Run(link.String(), func(t *testing.T) {
			t.Parallel()
			family := design.Family{Link: link, LogHazard: new(-2.0), InterceptSD: 2, SlopeSD: 0.5, ShapeSD: 0.25}
			scores, narrowed, passes := map[string][]float64{}, map[string][]float64{}, map[int]int{}
			var failed, whole int
			for i := range *tables {
				rows, truth, columns := fromThePrior(rand.New(rand.NewPCG(uint64(i), uint64(link))), family)
				p := run(t, localEngine(t, rows), family, calibrationSettings(i))
				if passes[p.Diagnostics.Passes]++; len(p.Diagnostics.Failures) > 0 {
					failed++
					t.Logf("table %d, of %.2f: %v", i, truth, p.Diagnostics.Failures)
				}
				if p.Diagnostics.Check.Sketches == 0 {
					whole++
				}
				for j, want := range columns { // in a table taller than its subsample they are estimates
					if got := p.Model.Slopes[j]; math.Abs(got.Center-want.center) > 0.05 || math.Abs(got.PriorSD*want.scale/family.SlopeSD-1) > 0.05 {
						t.Errorf("table %d was drawn for %+v, and fitted with %+v", i, want, got)
					}
				}
				for j, name := range p.Model.Parameters().Names {
					draws, middle := slices.Concat(p.Draws.Parameter(j)...), p.Summary[j].Median
					scores[name] = append(scores[name], zScore(draws, truth[j]))
					narrowed[name] = append(narrowed[name], zScore(draws, middle+2*(truth[j]-middle)))
				}
			}
			caught := 0
			for name, z := range scores {
				if t.Logf("%s: z has mean %.2f and variance %.2f", name, stat.Mean(z, nil), stat.Variance(z, nil)); !standardNormal(z) {
					t.Errorf("the z-scores of %s are not standard normal", name)
				}
				if !standardNormal(narrowed[name]) {
					caught++
				}
			}
			if t.Logf("at half the width, %d of %d parameters fail", caught, len(scores)); caught == 0 {
				t.Error("posteriors of half the width would have passed")
			}
			if t.Logf("%d of %d fits exit 3; %d grew to the whole table; fits by passes: %v", failed, *tables, whole, passes); 20*failed > *tables {
				t.Error("over 5% of the fits exit 3")
			}
		})
	}
}

func calibrationSettings(table int) fitted.Settings {
	settings := sketchOf(calibrationSketch)
	settings.Seed, settings.ESS = uint64(table), 400
	return settings
}

// zScore is the normal quantile of the truth's rank, so it is standard normal however skewed the posterior is.
func zScore(draws []float64, truth float64) float64 {
	below := 0.5
	for _, draw := range draws {
		if draw < truth {
			below++
		}
	}
	return distuv.UnitNormal.Quantile(below / float64(len(draws)+1))
}

// standardNormal tests the mean and the variance, each in both directions.
func standardNormal(z []float64) bool {
	n := float64(len(z))
	mean, variance := stat.MeanVariance(z, nil)
	central := func(p float64) bool { return min(p, 1-p) > significance/2 }
	return central(distuv.UnitNormal.CDF(mean*math.Sqrt(n))) && central(distuv.ChiSquared{K: n - 1}.CDF((n-1)*variance))
}

// Each trial is one parameter's z-scores in 25 tables. A fit has three or four such chances to be caught.
func TestCalibrationHasPower(t *testing.T) {
	t.Parallel()
	const trials = 2000
	rng, draws := rand.New(rand.NewPCG(1, 2)), make([]float64, 400)
	for i := range draws {
		draws[i] = distuv.UnitNormal.Quantile((float64(i) + 0.5) / float64(len(draws)))
	}
	for _, c := range []struct{ width, bias, least, most float64 }{{1, 0, 0, 0.01}, {0.5, 0, 0.85, 1}, {2, 0, 0.5, 1}, {1, 1, 0.9, 1}} {
		caught, z := 0.0, make([]float64, 25)
		for range trials {
			for i := range z {
				z[i] = zScore(draws, (rng.NormFloat64()-c.bias)/c.width)
			}
			if !standardNormal(z) {
				caught += 1.0 / trials
			}
		}
		if t.Logf("%+v: %.3f are caught", c, caught); caught < c.least || caught > c.most+1e-9 {
			t.Errorf("%+v: the share caught is out of bounds", c)
		}
	}
}

type spread struct{ center, scale float64 }

// spreadOf follows docs/model.md.
func spreadOf(x []float64) spread {
	median := func(v []float64) float64 { return slices.Sorted(slices.Values(v))[(len(v)-1)/2] }
	center := median(x)
	var distances []float64
	for _, v := range x {
		if v != center {
			distances = append(distances, math.Abs(v-center))
		}
	}
	return spread{center, min(1.4826*median(distances), stat.PopStdDev(x, nil))}
}

// fromThePrior draws again if a table has one class, which no fit accepts. Choosing by the table alone leaves ranks uniform.
func fromThePrior(rng *rand.Rand, family design.Family) (rows []row, truth []float64, columns []spread) {
	rows = normalRows(rng, *tableRows)
	x1, x2 := make([]float64, len(rows)), make([]float64, len(rows))
	for i, r := range rows {
		x1[i], x2[i] = r.x1, r.x2
	}
	columns = []spread{spreadOf(x1), spreadOf(x2)}
	for {
		level, b1, b2 := family.InterceptSD*rng.NormFloat64(), family.SlopeSD/columns[0].scale*rng.NormFloat64(), family.SlopeSD/columns[1].scale*rng.NormFloat64()
		xi := distuv.Logistic{S: family.ShapeSD * math.Sqrt(3) / math.Pi}.Quantile(rng.Float64())
		if h0 := *family.LogHazard; family.Link == gevmodel.GEV {
			s := math.Exp(xi * h0)
			level, b1, b2 = (level-h0-(1-s)/xi)/s, b1/s, b2/s
		}
		truth = []float64{level - b1*columns[0].center - b2*columns[1].center, b1, b2, xi}
		if events := drawOutcomes(rng, rows, chanceUnder(family.Link, truth)); events > 0 && events < len(rows) {
			return rows, truth, columns
		}
	}
}

func chanceUnder(link gevmodel.Link, truth []float64) func(x1, x2 float64) float64 {
	return func(x1, x2 float64) float64 {
		eta := truth[0] + truth[1]*x1 + truth[2]*x2
		switch {
		case link == gevmodel.Logit:
			return 1 / (1 + math.Exp(-eta))
		case truth[3] == 0:
			return -math.Expm1(-math.Exp(eta))
		}
		return gev(eta, truth[3])
	}
}

// TestCoverage leaves to the data all that TestCalibration fixes: h₀, the priors' sds, and whether ξ is held.
func TestCoverage(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it makes many fits")
	}
	for _, c := range []struct {
		name  string
		link  gevmodel.Link
		truth []float64
		kept  float64
	}{
		{"about 45 events", gevmodel.GEV, []float64{math.Log(42 / float64(*tableRows)), 0.4, 0, 0}, 1},
		{"about 130 events", gevmodel.GEV, []float64{math.Log(120 / float64(*tableRows)), 0.4, 0, 0}, 1},
		{"down-sampled", gevmodel.GEV, []float64{-7, 1.5, 0, 0.2}, 0.05},
		{"down-sampled logit", gevmodel.Logit, []float64{-5, 1, 0}, 0.05},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			population, request := chanceUnder(c.link, c.truth), request
			if c.kept < 1 {
				request.NonEventsKept = c.kept
			}
			fits, covered, failed := make([]float64, len(c.truth)), make([]float64, len(c.truth)), 0
			for i := range *tables {
				rng, rows := rand.New(rand.NewPCG(uint64(i), 3)), make([]row, 0, *tableRows)
				for len(rows) < *tableRows {
					r := row{x1: rng.NormFloat64(), x2: rng.NormFloat64()}
					if rng.Float64() < population(r.x1, r.x2) {
						r.y = 1
					}
					if r.y == 1 || rng.Float64() < c.kept {
						rows = append(rows, r)
					}
				}
				result, err := fit.Run(localEngine(t, rows), request, design.Family{Link: c.link}, calibrationSettings(i))
				if err != nil {
					t.Fatal(err)
				}
				if len(result.Diagnostics.Failures) > 0 {
					failed++
					t.Logf("table %d: %v", i, result.Diagnostics.Failures)
				}
				for j, s := range result.Summary {
					if fits[j]++; s.Lower <= c.truth[j] && c.truth[j] <= s.Upper {
						covered[j]++
					}
				}
			}
			for j, n := range fits {
				text := fmt.Sprintf("parameter %d: %v of %v intervals hold %.2f", j, covered[j], n, c.truth[j])
				if t.Log(text); (distuv.Binomial{N: n, P: 0.95}).CDF(covered[j]) < significance {
					t.Error(text + ", which is too few")
				}
			}
			if 20*failed > *tables {
				t.Errorf("%d of %d fits exit 3", failed, *tables)
			}
		})
	}
}
