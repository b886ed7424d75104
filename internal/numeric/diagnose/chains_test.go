package diagnose

import (
	"math"
	"testing"
)

// series makes skewed AR(1) chains from the MINSTD generator, which is easy to repeat in
// another language. Chains differ by shift and spread; hold repeats values, as rejections do.
func series(chains, n int, phi, shift, spread float64, hold int) [][]float64 {
	state, out := 12345, make([][]float64, chains)
	for c := range out {
		x := 0.0
		for i := range n {
			if state = state * 48271 % 2147483647; i%hold == 0 {
				x = phi*x + (float64(state)/2147483647 - 0.5)
			}
			out[c] = append(out[c], math.Exp(x*(1+spread*float64(c))+shift*float64(c)))
		}
	}
	return out
}

func TestAgainstArviZ(t *testing.T) {
	// From arviz.rhat and arviz.ess, version 0.23.4.
	for i, c := range []struct {
		draws            [][]float64
		rhat, bulk, tail float64
	}{
		{series(4, 500, 0, 0, 0, 1), 1.00019038442, 1953.89029188, 1790.54673393},
		{series(4, 501, 0.9, 0, 0, 1), 1.04424961459, 131.12664583, 259.301615032},
		{series(4, 300, -0.6, 0, 0, 1), 0.998677318625, 3695.01749526, 981.940075356},
		{series(4, 200, 0.3, 0.2, 0, 1), 1.25748397005, 12.086496511, 52.9871683868},
		{series(2, 400, 0.3, 0, 2, 1), 1.24226263045, 525.56675904, 197.304499502},
		{series(3, 400, 0.5, 0, 0, 7), 1.0613428578, 51.5313533168, 102.643941542},
		{series(4, 9, 0.2, 0, 0, 1), 1.50313604577, 48.1647993062, 48.1647993062},
		{series(2, 100, 0.999, 3, 0, 1), 2.15994519801, 2.85013840096, 21.9471119392},
	} {
		s := Summarise(c.draws)
		if math.Abs(s.Rhat/c.rhat-1) > 1e-9 || math.Abs(s.ESSBulk/c.bulk-1) > 1e-9 || math.Abs(s.ESSTail/c.tail-1) > 1e-9 {
			t.Errorf("case %d: %+v, want %v, %v and %v", i, s, c.rhat, c.bulk, c.tail)
		}
	}
}

func TestChainsThatNeverMoveFailWithoutNaN(t *testing.T) {
	for _, other := range []float64{1, 2} {
		s := Summarise([][]float64{{1, 1, 1, 1}, {other, other, other, other}})
		if m := Worst([]Summary{s}); m.Rhat != stuckRhat || !(m.ESSBulk+m.ESSTail < 20) || !(m.Shortfall(10) > 1) {
			t.Errorf("%+v", s)
		}
	}
}

// An outlier or an infinity puts all the other draws in one place of the radix sort.
func TestSummariesDependOnlyOnRanksAndNotOnEarlierCalls(t *testing.T) {
	var reused Summariser
	for _, length := range []int{301, 40, 300} {
		draws := series(4, length, 0.3, 0, 0, 1)
		draws[1][7] = 50
		want := Summarise(draws)
		for _, outlier := range []float64{50, 1e4, 1e12, math.Inf(1)} {
			draws[1][7] = outlier
			got := reused.Summarise(draws)
			if got.Mean, got.SD = want.Mean, want.SD; got != want {
				t.Errorf("with %v among %d: %+v, want %+v", outlier, length, got, want)
			}
		}
	}
}
