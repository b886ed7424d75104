package multilevel

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gevreg/gevreg/internal/base/seed"
)

var (
	tables = flag.Int("tables", 6, "for each design in the calibration")
	rows   = flag.Int("rows", 160, "in each of those tables")
	effort = flag.Int("effort", 1, "multiplies the draws on both sides of the comparisons with other integrals")
)

// If the truth is drawn from the prior, its rank among the posterior's draws is uniform (Talts et al. 2018).
// Ranks within one table are dependent, so each kind of parameter takes one from each.
func TestCalibration(t *testing.T) {
	t.Parallel()
	kinds := []string{"intercept", "last fixed parameter", "first sd", "last sd or correlation", "first effect", "last effect"}
	ranks, failed := make([][]float64, len(kinds)), 0
	for i, d := range designs {
		for table := range *tables {
			from := seed.Seed(7).Branch(i).Branch(table)
			rng := from.Rand()
			p := d.problem(rng, *rows, []int{4, *rows / 16, *rows / 4}[table%3])
			truth := simulate(rng, p, 1+table%2*4)
			r := mustSample(t, p, Settings{Seed: from.Branch(0), ESS: 150, LevelESS: 100})
			if r.Status != Converged {
				failed++
				t.Logf("%s, table %d: status %v", d.name, table, r.Status)
			}
			fixed, globals, lastTerm := p.Config.Dim(), len(r.Summary), r.Effects[len(r.Effects)-1]
			for kind, k := range []int{0, fixed - 1, fixed, globals - 1} {
				ranks[kind] = append(ranks[kind], rankOf(rng, truth[k], slices.Concat(r.Draws.Parameter(k)...)))
			}
			last := lastTerm[len(lastTerm)-1].Draws
			ranks[4] = append(ranks[4], rankOf(rng, float32(truth[globals]), r.Effects[0][0].Draws[:len(r.Kept)]))
			ranks[5] = append(ranks[5], rankOf(rng, float32(truth[len(truth)-1]), last[len(last)-len(r.Kept):]))
		}
	}
	n := float64(len(ranks[0]))
	if t.Logf("%d of %.0f fits failed their diagnostics", failed, n); float64(failed) > n/50 {
		t.Error("that is too many")
	}
	for kind, name := range kinds {
		var mean, square, covered float64
		for _, rank := range ranks[kind] {
			z := distuv.UnitNormal.Quantile(rank)
			if mean, square = mean+z/n, square+z*z/n; math.Abs(rank-0.5) < 0.475 {
				covered += 100 / n
			}
		}
		t.Logf("%s: normal scores of the ranks have mean %.3f and mean square %.3f; 95%% intervals cover %.1f%%", name, mean, square, covered)
		if math.Abs(mean) > 3.5/math.Sqrt(n) || math.Abs(square-1) > 3.5*math.Sqrt(2/n) {
			t.Errorf("%s is not calibrated", name)
		}
	}
}

func rankOf[T float32 | float64](rng *rand.Rand, truth T, draws []T) float64 {
	below := rng.Float64()
	for _, v := range draws {
		if v < truth {
			below++
		}
	}
	return below / float64(len(draws)+1)
}
