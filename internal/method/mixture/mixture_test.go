package mixture_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/engine/local"
	"github.com/gevreg/gevreg/internal/method/mixture"
	"github.com/gevreg/gevreg/internal/method/mixture/mixturetest"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/round/roundtest"
	"github.com/gevreg/gevreg/internal/task"
	"github.com/gevreg/gevreg/pkg/vbmix"
)

type settings = fitted.MixtureSettings

func engineOf(t *testing.T, data vbmix.Data) round.Engine {
	return local.New(roundtest.Open(t, mixturetest.CSV(data)), nil)
}

func fitRequest(t *testing.T, engine round.Engine, request design.Request, s settings) *fitted.Mixture {
	t.Helper()
	if s.Method == "" {
		s.Method = fitted.Fisher
	}
	if s.Membership == "" {
		s.Membership = fitted.Constant
	}
	_, onCluster := engine.(*roundtest.Engine)
	m, err := mixture.Fit(engine, request, mixture.Defaults(s, onCluster))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func fit(t *testing.T, engine round.Engine, s settings) *fitted.Mixture {
	t.Helper()
	return fitRequest(t, engine, design.Request{Formula: "y ~ ."}, s)
}

// estimates lists each component's weight and coefficients.
func estimates(m *fitted.Mixture) (all []fitted.Estimate) {
	for _, c := range m.Components {
		all = append(append(all, c.Weight), c.Coefficients...)
	}
	return all
}

func truth(components int) (all []float64) {
	for k, share := range mixturetest.Shares[components] {
		all = append(append(all, share), mixturetest.Coefficients[k]...)
	}
	return all
}

// distance is the largest gap between two fits, in the second's sds.
func distance(m, reference *fitted.Mixture) (largest float64) {
	got := estimates(m)
	for i, want := range estimates(reference) {
		largest = max(largest, math.Abs(got[i].Mean-want.Mean)/want.SD)
	}
	return largest
}

func within(t *testing.T, what string, got, limit float64) {
	t.Helper()
	if t.Logf("%s: %.3g", what, got); !(got <= limit) {
		t.Errorf("%s is %.3g, above %g", what, got, limit)
	}
}

func warns(m *fitted.Mixture, text string) bool {
	return strings.Contains(strings.Join(m.Diagnostics.Warnings, "\n"), text)
}

func TestSimulatedMixtures(t *testing.T) {
	for _, components := range []int{2, 3} {
		for rows, weightError := range map[int]float64{20_000: 0.04, 100_000: 0.025} {
			t.Run(fmt.Sprintf("%d components, %d rows", components, rows), func(t *testing.T) {
				engine := engineOf(t, mixturetest.Simulate(rows, components, 1))
				m := fit(t, engine, settings{Components: 4, Auto: true})
				if d := m.Diagnostics; len(m.Components) != components || !d.Converged || d.Warnings != nil {
					t.Fatalf("chose %d components: %+v", len(m.Components), d)
				}
				var weights, coefficients float64
				for k, c := range m.Components {
					weights = max(weights, math.Abs(c.Weight.Mean-mixturetest.Shares[components][k]))
					for j, e := range c.Coefficients {
						coefficients = max(coefficients, math.Abs(e.Mean-mixturetest.Coefficients[k][j])/e.SD)
					}
				}
				within(t, "the weights' error", weights, weightError)
				within(t, "the coefficients' error in sds", coefficients, 4.5)

				mode := fit(t, engine, settings{Components: components, SubsampleRows: 2 * rows, Starts: 4})
				within(t, "the default's distance from the mode", distance(m, mode), 0.1)
				variational := fit(t, engine, settings{Components: components, Method: fitted.Variational, Starts: 2, SubsampleRows: 5000})
				within(t, "the variational fit's distance", distance(variational, mode), 0.5)
				within(t, "the distance after four rounds", distance(fit(t, engine, settings{Components: components, SubsampleRows: 10_000, MaxPasses: 4}), mode), 0.1)
			})
		}
	}
}

func TestOnlyTheDefaultIntervalsCover(t *testing.T) {
	const tables = 30
	for _, components := range []int{2, 3} {
		coverage, want := map[string]float64{}, truth(components)
		tally := func(m *fitted.Mixture, tables int) {
			for i, e := range estimates(m) {
				if e.Lower <= want[i] && want[i] <= e.Upper {
					coverage[m.Settings.Method] += 1 / float64(tables*len(want))
				}
			}
		}
		for seed := range uint64(tables) {
			engine := engineOf(t, mixturetest.Simulate(20_000, components, 100+seed))
			tally(fit(t, engine, settings{Components: components, Seed: seed, Starts: 4}), tables)
			if seed < 5 { // which is enough to show so wide a miss
				tally(fit(t, engine, settings{Components: components, Seed: seed, Starts: 1, Method: fitted.Variational}), 5)
			}
		}
		if t.Logf("%d components: %.3v", components, coverage[fitted.Fisher]); coverage[fitted.Fisher] < 0.9 || coverage[fitted.Fisher] > 0.99 {
			t.Error("want a coverage of 0.90 to 0.99")
		}
		within(t, "the variational coverage", coverage[fitted.Variational], 0.7)
	}
}

func TestOneRegression(t *testing.T) {
	for seed, rows := range []int{500, 3000, 3000, 50_000} {
		engine := engineOf(t, mixturetest.Simulate(rows, 1, uint64(seed)))
		for _, method := range []string{fitted.Fisher, fitted.Variational} {
			if m := fit(t, engine, settings{Method: method, Components: 3, Auto: true, Starts: 2, SubsampleRows: 4000}); len(m.Components) != 1 {
				t.Errorf("%s chose %d components for %d rows", method, len(m.Components), rows)
			}
			m := fit(t, engine, settings{Method: method, Components: 2, Starts: 2, SubsampleRows: 4000})
			if !warns(m, "shares are not identified") || m.Diagnostics.Failures != nil {
				t.Errorf("%s on %d rows: %+v", method, rows, m.Diagnostics)
			}
		}
	}
}

func TestSerialisedRoundsAgreeWithLocalOnes(t *testing.T) {
	for _, components := range []int{2, 3} {
		data := mixturetest.Simulate(100_000, components, 2)
		cluster := &roundtest.Engine{Source: roundtest.Open(t, mixturetest.CSV(data)), Splits: 5, Load: task.Load}
		m := fit(t, cluster, settings{Components: components})
		if cluster.Passes() > 6 || !m.Diagnostics.Converged {
			t.Errorf("took %d passes: %+v", cluster.Passes(), m.Diagnostics)
		}
		within(t, "the distance", distance(m, fit(t, engineOf(t, data), settings{Components: components})), 0.1)
		within(t, "the largest shuffle after the profile, in bytes", float64(slices.Max(cluster.Shuffled[1:])), 200_000)
	}
}

func TestVariationalFitOnAClusterSaysThatItSubsamples(t *testing.T) {
	cluster := &roundtest.Engine{Source: roundtest.Open(t, mixturetest.CSV(mixturetest.Simulate(20_000, 2, 3))), Splits: 3, Load: task.Load}
	m := fit(t, cluster, settings{Components: 2, Method: fitted.Variational, SubsampleRows: 6000, Starts: 2})
	if cluster.Passes() != 1 || !warns(m, "fits a subsample: 6,000 of the 20,000 rows") {
		t.Errorf("took %d passes: %v", cluster.Passes(), m.Diagnostics.Warnings)
	}
	within(t, "the weight's error", math.Abs(m.Components[0].Weight.Mean-0.7), 0.05)
}

func TestUnitsChangeNothing(t *testing.T) {
	data := mixturetest.Simulate(30_000, 2, 4)
	want := fit(t, engineOf(t, data), settings{Components: 2})
	for i := range data.Events {
		data.Columns[0][i] *= 1e9
		data.Columns[1][i] += 1e6
	}
	for k, c := range fit(t, engineOf(t, data), settings{Components: 2}).Components {
		w := want.Components[k].Coefficients
		within(t, "the scaled slope's gap", math.Abs(1e9*c.Coefficients[1].Mean-w[1].Mean)/w[1].SD, 0.001)
		within(t, "the scaled sd's gap", math.Abs(1e9*c.Coefficients[1].SD/w[1].SD-1), 0.001)
		within(t, "the intercept's gap", math.Abs(c.Coefficients[0].Mean+1e6*c.Coefficients[2].Mean-w[0].Mean)/w[0].SD, 0.001)
	}
}

func TestWeightsAreCopies(t *testing.T) {
	data := mixturetest.Simulate(15_000, 2, 5)
	copies := vbmix.Data{Events: slices.Repeat(data.Events, 3)}
	for _, column := range data.Columns {
		copies.Columns = append(copies.Columns, slices.Repeat(column, 3))
	}
	data.Columns = append(data.Columns, slices.Repeat([]float64{3}, len(data.Events)))
	weighted := fitRequest(t, engineOf(t, data), design.Request{Formula: "y ~ .", Weights: "x5"}, settings{Components: 2})
	copied := fit(t, engineOf(t, copies), settings{Components: 2})
	within(t, "the distance", distance(weighted, copied), 0.01)
	within(t, "the sd's gap", math.Abs(weighted.Components[0].Weight.SD/copied.Components[0].Weight.SD-1), 0.01)
}

func TestSeparationInsideAComponent(t *testing.T) {
	data := mixturetest.Simulate(3000, 1, 6)
	for i := range 1000 {
		data.Events[i] = data.Columns[3][i] > 0
	}
	for _, method := range []string{fitted.Fisher, fitted.Variational} {
		m := fit(t, engineOf(t, data), settings{Components: 2, Method: method})
		if e := m.Components[1].Coefficients[4]; !m.Diagnostics.Converged || !(e.Lower > 0 && e.Upper < 50) {
			t.Errorf("%s: the separating slope is %+v: %+v", method, e, m.Diagnostics)
		}
		if notes := strings.Join(m.Diagnostics.Notes, ""); method == fitted.Fisher && !strings.Contains(notes, "In component 2 the data barely bound x4") {
			t.Errorf("the notes are %q", notes)
		}
	}
}
