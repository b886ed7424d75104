package multilevel

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/progress"
	"github.com/gevreg/gevreg/internal/model/rowset"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

func simulated(d design, n, levels int) Problem {
	rng := rand.New(rand.NewPCG(5, 6))
	p := d.problem(rng, n, levels)
	simulate(rng, p, 2)
	return p
}

func TestResultDependsOnlyOnTheSeed(t *testing.T) {
	t.Parallel()
	p := simulated(design{link: gevmodel.GEV, slopes: 1, nested: true, crossed: true}, 300, 100)
	settings := Settings{Seed: 9, MostSweeps: 30}
	want := mustSample(t, p, settings)
	for _, workers := range []int{1, 7} {
		if got, err := Sample(p, settings, parallel.Env{Workers: workers}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%d workers give another result, or %v", workers, err)
		}
	}
	if settings.Seed++; reflect.DeepEqual(mustSample(t, p, settings).Draws, want.Draws) {
		t.Error("another seed gives the same draws")
	}
}

func TestRepeatedRowsInBatchesAreMerged(t *testing.T) {
	t.Parallel()
	p := simulated(design{link: gevmodel.Logit, slopes: 2, crossed: true, offset: true}, 40, 5)
	all := make([]int, 40)
	for i := range all {
		all[i] = i
	}
	half, twice := rowset.Take(p.Rows[0], all), Problem{Config: p.Config}
	for i := range all {
		half.Events[i], half.NonEvents[i] = half.Events[i]/2, half.NonEvents[i]/2
	}
	twice.Rows = []*gevmodel.Rows{rowset.Take(half, all[:7]), {}, rowset.Take(half, all[7:]), half}
	for _, term := range p.Terms {
		term.Level, term.Coefficients = slices.Repeat(term.Level, 2), slices.Clone(term.Coefficients)
		for k, c := range term.Coefficients {
			term.Coefficients[k].Values = slices.Concat(c.Values, c.Values)
		}
		twice.Terms = append(twice.Terms, term)
	}
	settings := Settings{MostSweeps: 10}
	if got := mustSample(t, twice, settings); got.Rows != 40 || !reflect.DeepEqual(got, mustSample(t, p, settings)) {
		t.Errorf("%d rows, or another result", got.Rows)
	}
}

func TestTheCapIsNotSuccess(t *testing.T) {
	t.Parallel()
	p := simulated(design{link: gevmodel.Logit, bare: true}, 100, 10)
	for want, settings := range map[Status]Settings{
		Converged:     {},
		GlobalsFailed: {MostSweeps: 20},
		LevelsFailed:  {MostSweeps: 1000, ESS: 100, LevelESS: 1e5},
	} {
		r := mustSample(t, p, settings)
		met := diagnose.Worst(r.Summary).ESSBulk >= 1000 && diagnose.Worst(r.Effects[0][0].Summary).ESSBulk >= 400
		if r.Status != want || want == Converged && !met || want != Converged && len(r.Draws[0]) != settings.MostSweeps {
			t.Errorf("status %v after %d sweeps, want %v", r.Status, len(r.Draws[0]), want)
		}
	}
}

// A level without rows is its sd times a standard normal, which holds only if each kept draw is paired with the right sd.
func TestKeptDrawsBelongToTheirGlobalsHoweverShortMemoryIs(t *testing.T) {
	t.Parallel()
	const levels = 200
	p := simulated(design{link: gevmodel.Logit, bare: true}, 10, 2)
	p.Terms[0].Levels = levels
	for _, memory := range []int64{0, 4 * levels * 2400, 4 * levels * 300} {
		r := mustSample(t, p, Settings{Memory: memory, ESS: 2500})
		short, kept := memory == 4*levels*300, len(r.Kept)
		if r.Status != Converged || (r.Judged < levels) != short || !short && kept != 400 || short && (kept > 300 || kept < 130) {
			t.Fatalf("memory %d: status %v, %d judged and %d kept", memory, r.Status, r.Judged, kept)
		}
		globals, effects := slices.Concat(r.Draws...), r.Effects[0][0]
		var z []float64
		for level := 2; level < levels; level++ {
			if !(effects.Summary[level].SD > 0) {
				t.Fatalf("memory %d: level %d has no summary", memory, level)
			}
			for i, at := range r.Kept {
				z = append(z, float64(effects.Draws[level*kept+i])/globals[at][1])
			}
		}
		if sd := stat.StdDev(z, nil); math.Abs(sd-1) > 0.02 {
			t.Errorf("memory %d: standardised effects have sd %.3f", memory, sd)
		}
	}
}

// The limit passes thousands of slow chains that agree, and fails one that is nearly an sd off.
func TestLevelRhatLimit(t *testing.T) {
	t.Parallel()
	const effects, length, correlation = 2000, 300, 0.5 // an ESS of 400
	rng, limit, largest := rand.New(rand.NewPCG(1, 2)), levelRhatLimit(effects, 4, 400), 0.0
	var summariser diagnose.Summariser
	draw := func(apart float64) float64 {
		chains := make([][]float64, 4)
		for c := range chains {
			for v := rng.NormFloat64(); len(chains[c]) < length; v = correlation*v + math.Sqrt(1-correlation*correlation)*rng.NormFloat64() {
				chains[c] = append(chains[c], v+apart*float64(c%2))
			}
		}
		return summariser.Summarise(chains).Rhat
	}
	for range effects {
		largest = max(largest, draw(0))
	}
	if apart := draw(0.9); largest < diagnose.RhatLimit || largest > limit || apart < limit {
		t.Errorf("the limit is %.3f, the largest of those that agree %.3f, and that of chains apart %.3f", limit, largest, apart)
	}
}

// Each of these is hard for some simpler sampler. The bounds are about twice the passes that it takes.
func TestHardTablesMixQuickly(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name          string
		levels, other int
		sd, strays    float64 // strays is the share of rows that break the nesting of the first term in the other
		passes        int
	}{
		{"an sd of 0", 500, 20, 0, 1, 14_000},
		{"few levels", 4, 2, 1, 0, 28_000},
		{"most levels without events", 300, 5, 3, 1, 22_000},
		{"nearly nested", 200, 10, 1.5, 0.02, 22_000},
	} {
		const n = 2000
		rng := rand.New(rand.NewPCG(1, 2))
		p := design{link: gevmodel.Logit, bare: true, crossed: true}.problem(rng, n, c.levels)
		p.Config.Prior.SD[0], p.Terms[1].Levels = 10, c.other
		effects := make([]float64, c.levels+c.other)
		for j := range effects {
			effects[j] = c.sd * rng.NormFloat64()
		}
		for i, level := range p.Terms[0].Level {
			other := int(level) % c.other
			if rng.Float64() < c.strays {
				other = rng.IntN(c.other)
			}
			p.Terms[1].Level[i], p.Rows[0].NonEvents[i] = int32(other), 1
			if rng.Float64()*(1+math.Exp(2-effects[level]-effects[c.levels+other])) < 1 {
				p.Rows[0].Events[i], p.Rows[0].NonEvents[i] = 1, 0
			}
		}
		for _, term := range p.Terms {
			term.Coefficients[0].Scale = 2.5
		}
		r, passes := mustSample(t, p, Settings{}), 0
		for _, chain := range r.Chains {
			passes += chain.Passes
		}
		if t.Logf("%s: %d passes", c.name, passes); r.Status != Converged || passes > c.passes {
			t.Errorf("%s: status %v", c.name, r.Status)
		}
	}
}

func TestCancellingEndsEveryStage(t *testing.T) {
	t.Parallel()
	p := simulated(design{link: gevmodel.GEV, crossed: true}, 100, 10)
	for _, stage := range []string{"Finding", "Warming", "Sampling"} {
		ctx, cancel := context.WithCancel(t.Context())
		board := &progress.Board{Notify: func(status string) {
			if strings.HasPrefix(status, stage) {
				cancel()
			}
		}}
		if _, err := Sample(p, Settings{}, parallel.Env{Context: ctx, Progress: board}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", stage, err)
		}
		cancel()
	}
}

func TestBadProblemsAreRefused(t *testing.T) {
	t.Parallel()
	for want, spoil := range map[string]func(p *Problem){
		"a row and a term":  func(p *Problem) { p.Terms = nil },
		"level below 3":     func(p *Problem) { p.Terms[0].Level[2] = 3 },
		"for each row":      func(p *Problem) { p.Terms[0].Level = p.Terms[0].Level[1:] },
		"no coefficient":    func(p *Problem) { p.Terms[0].Coefficients = nil },
		"positive scale":    func(p *Problem) { p.Terms[0].Coefficients[0].Scale = 0 },
		"a finite value":    func(p *Problem) { p.Terms[0].Coefficients[1].Values[0] = math.NaN() },
		"Events[1] is -1":   func(p *Problem) { p.Rows[0].Events[1] = -1 },
		"positive and fini": func(p *Problem) { p.Config.Prior.SD[0] = 0 },
	} {
		p := simulated(design{link: gevmodel.Logit, slopes: 1}, 12, 3)
		spoil(&p)
		if _, err := Sample(p, Settings{}, parallel.Env{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
