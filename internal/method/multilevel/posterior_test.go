package multilevel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// moments is a weighted sample's, or a grid's.
type moments struct {
	total, squares float64 // of the weights
	first, second  []float64
}

func (m *moments) add(weight float64, values ...float64) {
	if m.first == nil {
		m.first, m.second = make([]float64, len(values)), make([]float64, len(values))
	}
	m.total, m.squares = m.total+weight, m.squares+weight*weight
	for k, v := range values {
		m.first[k], m.second[k] = m.first[k]+weight*v, m.second[k]+weight*v*v
	}
}

// compare allows four standard errors, of the draws and of a reference with the given ESS. An sd's is that of a kurtosis of 7.
func (m *moments) compare(t *testing.T, got []diagnose.Summary, ess float64) {
	t.Helper()
	for k, first := range m.first {
		mean, s := first/m.total, got[k]
		sd := math.Sqrt(m.second[k]/m.total - mean*mean)
		if !(math.Abs(s.Mean-mean) < 4*sd*math.Sqrt(1/s.ESSBulk+1/ess) && math.Abs(s.SD/sd-1) < 4*math.Sqrt(1.5/s.ESSTail+1.5/ess)) {
			t.Errorf("parameter %d: %+v, want mean %.4f and sd %.4f", k, s, mean, sd)
		}
	}
}

func logLikelihood(rows *gevmodel.Rows, i int, chance float64) (value float64) {
	if rows.Events[i] > 0 {
		value += rows.Events[i] * math.Log(chance)
	}
	if rows.NonEvents[i] > 0 {
		value += rows.NonEvents[i] * math.Log1p(-chance)
	}
	return value
}

// On a few rows, draws from the prior weighted by their likelihood give the posterior of every parameter.
func TestAgainstImportanceSampling(t *testing.T) {
	t.Parallel()
	for _, d := range designs {
		t.Run(d.name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, 2))
			p := d.problem(rng, 8, 3)
			simulate(rng, p, 2)
			p.Rows[0].Events[0], p.Rows[0].NonEvents[1] = 0.5, 1.25 // weights
			var want moments
			for range 60_000 * *effort {
				truth, chances := drawTruth(rng, p)
				sum := 0.0
				for i, chance := range chances {
					sum += logLikelihood(p.Rows[0], i, chance)
				}
				want.add(math.Exp(sum), truth...)
			}
			r, ess := mustSample(t, p, Settings{Seed: 1, ESS: 1500 * float64(*effort)}), want.total*want.total/want.squares
			if r.Status != Converged || ess < 1000 {
				t.Errorf("status %v, and the reference has an ESS of %.0f", r.Status, ess)
			}
			want.compare(t, summariesOf(r), ess)
		})
	}
}

// With one term and no column, the levels' integrals are independent. Some levels here have many events, and some none.
func TestAgainstQuadrature(t *testing.T) {
	t.Parallel()
	events, trials := []float64{0, 0, 0, 0, 1, 1, 2, 3, 9, 30, 0, 12}, []float64{2, 5, 30, 100, 3, 80, 9, 200, 20, 300, 1, 12}
	for link := gevmodel.GEV; link <= gevmodel.Loglog; link++ {
		t.Run(link.String(), func(t *testing.T) {
			p := design{link: link, bare: true, heldXi: 0.2}.problem(rand.New(rand.NewPCG(1, 2)), len(events), len(events))
			p.Config.Prior.SD[0], p.Terms[0].Coefficients[0].Scale = 3, 2.5
			rows := p.Rows[0]
			rows.Events, rows.NonEvents = events, floats.SubTo(rows.NonEvents, trials, events)
			// The grid is of the index, which is the intercept's plus the effect.
			index, likelihoods := floats.Span(make([]float64, 1200), -45, 35), make([][]float64, len(events))
			for j := range events {
				for _, v := range index {
					likelihoods[j] = append(likelihoods[j], math.Exp(logLikelihood(rows, j, chanceOf(p, j, []float64{0}, 0.2, v))))
				}
			}
			var want moments
			density := make([]float64, len(index))
			for _, theta := range floats.Span(make([]float64, 70), -9, 4.8) {
				middle := theta
				if link == gevmodel.GEV {
					middle = -math.Log1p(-0.2*theta) / 0.2
				}
				for _, sd := range floats.Span(make([]float64, 50), 0.2, 10) {
					for i, v := range index {
						density[i] = math.Exp(-(v-middle)*(v-middle)/(2*sd*sd)) / sd
					}
					weight := math.Exp(-theta*theta/18 - sd*sd/12.5)
					for _, likelihood := range likelihoods {
						weight *= floats.Dot(likelihood, density)
					}
					want.add(weight, theta, sd)
				}
			}
			want.compare(t, mustSample(t, p, Settings{Seed: 1, ESS: 3000 * float64(*effort)}).Summary, math.Inf(1))
		})
	}
}

// Rows without trials leave the priors: half-normal sds, and correlations of variance 1/(k + 1).
func TestWithoutDataThePosteriorIsThePrior(t *testing.T) {
	t.Parallel()
	p := design{link: gevmodel.Logit, bare: true, slopes: 2}.problem(rand.New(rand.NewPCG(1, 2)), 20, 5)
	term := &p.Terms[0]
	term.Coefficients = append(term.Coefficients, Coefficient{term.Coefficients[1].Values, 30})
	want := moments{total: 1, first: []float64{0}, second: []float64{0.7 * 0.7}}
	for _, c := range term.Coefficients {
		want.first, want.second = append(want.first, c.Scale*math.Sqrt(2/math.Pi)), append(want.second, c.Scale*c.Scale)
	}
	for range 6 {
		want.first, want.second = append(want.first, 0), append(want.second, 1./5)
	}
	want.compare(t, mustSample(t, p, Settings{Seed: 1, ESS: 3000}).Summary, math.Inf(1))
}

func warmed(t *testing.T, d design) *chain {
	t.Helper()
	rng := rand.New(rand.NewPCG(3, 4))
	p := d.problem(rng, 60, 4)
	simulate(rng, p, 3)
	m, err := newModel(p, parallel.Env{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	r := &run{model: m, settings: Settings{Chains: 1}.orDefault()}
	if err := r.warmUp(); err != nil {
		t.Fatal(err)
	}
	if far := m.blocks[0].typical != nil; far != (d.farMean != 0) {
		t.Errorf("the slope is taken to be far from 0: %v", far)
	}
	return r.chains[0]
}

// A wrong gradient would only slow the chains, so no test of the posterior would show it.
func TestGradientAgainstFiniteDifferences(t *testing.T) {
	t.Parallel()
	for _, d := range designs {
		c := warmed(t, d)
		c.standardise()
		c.differentiate(&c.here)
		got := slices.Clone(c.grad)
		want := fd.Gradient(nil, func(x []float64) float64 {
			copy(c.standard, x)
			c.visit(true)
			return c.logDensity(&c.there)
		}, slices.Clone(c.standard), &fd.Settings{Formula: fd.Central})
		if !floats.EqualApprox(got, want, 3e-4) {
			t.Errorf("%s:\n got %.4f\nwant %.4f", d.name, got, want)
		}
	}
}

func TestGibbsMovesAreFoundAndLeaveTheLikelihood(t *testing.T) {
	t.Parallel()
	// The first term stands in for the intercept, two columns constant within its levels, and x if it has that slope.
	directions := []int{3, 4, 4, 4, 4, 1, 1, 0, 1}
	for i, d := range designs {
		c, found := warmed(t, d), 0
		if len(c.shifts.trades) > 0 {
			found = len(c.shifts.trades[0].directions)
		}
		if found != directions[i] || d.nested && c.shifts.swaps[0].components != 4+1 {
			t.Errorf("%s: %d directions, and swaps %v", d.name, found, c.shifts.swaps)
		}
		c.shuffle(100)
		copy(c.there.natural, c.here.natural)
		if c.evaluate(&c.there, true); math.Abs(c.there.logLikelihood-c.here.logLikelihood) > 1e-9 || !floats.EqualApprox(c.there.score, c.here.score, 1e-7) {
			t.Errorf("%s: the log-likelihood went from %v to %v", d.name, c.here.logLikelihood, c.there.logLikelihood)
		}
	}
}
