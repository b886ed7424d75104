package exact_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

var (
	tables    = flag.Int("tables", 25, "the number of tables for each link in TestCalibration")
	tableRows = flag.Int("rows", 6000, "the number of rows in each")
)

const (
	calibrationSketch = 500
	// rankedDraws are far enough apart to be nearly independent, and give 100 possible ranks.
	rankedDraws = 99
)

// TestCalibration is simulation-based calibration (Talts et al. 2018): if parameters come from
// the prior, and a table from them, their ranks among right posterior draws are uniform.
func TestCalibration(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes many fits")
	}
	for _, link := range []gevmodel.Link{gevmodel.GEV, gevmodel.Logit} {
		t.Run(link.String(), func(t *testing.T) {
			family := design.Family{Link: link, InterceptSD: 2, SlopeSD: 0.5, ShapeSD: 0.3}
			bins, counts, passes := min(10, *tables/5), map[string][]float64{}, map[int]int{}
			var failed, whole int
			for i := range *tables {
				rows, truth := fromThePrior(rand.New(rand.NewPCG(uint64(i), uint64(link))), family)
				settings := sketchOf(calibrationSketch)
				settings.Seed = uint64(i)
				p := run(t, localEngine(t, rows), family, settings)
				if passes[p.Diagnostics.Passes]++; len(p.Diagnostics.Failures) > 0 {
					failed++
					t.Logf("table %d, of %.2f: %v", i, truth, p.Diagnostics.Failures)
				}
				if p.Diagnostics.Check.Sketches == 0 {
					whole++
				}
				for j, name := range p.Model.Parameters().Names {
					if counts[name] == nil {
						counts[name] = make([]float64, bins)
					}
					counts[name][rank(p, j, truth[j])*bins/(rankedDraws+1)]++
				}
			}
			for name, observed := range counts {
				chiSquared := stat.ChiSquare(observed, slices.Repeat([]float64{float64(*tables) / float64(bins)}, bins))
				p := distuv.ChiSquared{K: float64(bins - 1)}.Survival(chiSquared)
				if t.Logf("%s: ranks %v, p = %.3f", name, observed, p); p < 0.001 {
					t.Errorf("the ranks of %s are not uniform", name)
				}
			}
			if t.Logf("%d of %d fits exit 3; %d grew to the whole table; fits by passes: %v", failed, *tables, whole, passes); 20*failed > *tables {
				t.Error("over 5% of the fits exit 3")
			}
		})
	}
}

// fromThePrior draws again if a table has one class, which no fit accepts. Choosing by the table alone leaves ranks uniform.
func fromThePrior(rng *rand.Rand, family design.Family) (rows []row, truth []float64) {
	rows = normalRows(rng, *tableRows)
	x1, x2 := make([]float64, len(rows)), make([]float64, len(rows))
	for i, r := range rows {
		x1[i], x2[i] = r.x1, r.x2
	}
	mean1, sd1 := stat.PopMeanStdDev(x1, nil)
	mean2, sd2 := stat.PopMeanStdDev(x2, nil)
	for {
		b1, b2, xi := family.SlopeSD/sd1*rng.NormFloat64(), family.SlopeSD/sd2*rng.NormFloat64(), family.ShapeSD*rng.NormFloat64()
		b0 := family.InterceptSD*rng.NormFloat64() - b1*mean1 - b2*mean2
		events := drawOutcomes(rng, rows, func(x1, x2 float64) float64 {
			eta := b0 + b1*x1 + b2*x2
			if family.Link == gevmodel.Logit {
				return 1 / (1 + math.Exp(-eta))
			}
			return gev(eta, xi)
		})
		if events > 0 && events < len(rows) {
			return rows, []float64{b0, b1, b2, xi}
		}
	}
}

func rank(p *fitted.Posterior, parameter int, truth float64) (below int) {
	draws := slices.Concat(p.Draws.Parameter(parameter)...)
	for i := range rankedDraws {
		if draws[i*len(draws)/rankedDraws] < truth {
			below++
		}
	}
	return below
}
