package identify

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// sample has the columns a, b and c, and a factor g with levels 0 to 2.
func sample(n int, row func(rng *rand.Rand, a, b float64, g int) (c float64, event bool)) Sample {
	rng := rand.New(rand.NewPCG(1, 2))
	rows := &gevmodel.Rows{Columns: make([][]float64, 3), Factors: []gevmodel.Factor{{Levels: 3}}}
	for range n {
		a, b, g := rng.NormFloat64(), rng.NormFloat64(), rng.IntN(3)
		c, event := row(rng, a, b, g)
		for j, v := range []float64{1e9 * a, 1e6 + b, c} {
			rows.Columns[j] = append(rows.Columns[j], v)
		}
		rows.Factors[0].Codes = append(rows.Factors[0].Codes, uint16(g))
		count := map[bool]float64{event: 1}
		rows.Events, rows.NonEvents = append(rows.Events, count[true]), append(rows.NonEvents, count[false])
	}
	return Sample{rows, []string{"a", "b", "c", "g1", "g2"}, []string{"g0"}, true, true, nil}
}

func TestNotesNameTheRightColumns(t *testing.T) {
	coin := func(rng *rand.Rand) bool { return rng.IntN(3) == 0 }
	for want, row := range map[string]func(*rand.Rand, float64, float64, int) (float64, bool){
		"": func(rng *rand.Rand, a, b float64, _ int) (float64, bool) {
			return a + 1e-3*rng.NormFloat64(), b+0.3*rng.NormFloat64() > 0
		},
		"a, b and c are exactly collinear.":   func(rng *rand.Rand, a, b float64, _ int) (float64, bool) { return 3 + a - b/50, coin(rng) },
		"c, g1 and g2 are exactly collinear.": func(rng *rand.Rand, _, _ float64, g int) (float64, bool) { return float64(g), coin(rng) },
		"b separates":                         func(rng *rand.Rand, _, b float64, _ int) (float64, bool) { return rng.Float64(), b < 0.3 },
		"a and b together separate":           func(rng *rand.Rand, a, b float64, _ int) (float64, bool) { return rng.Float64(), a+2*b > 1 },
		"Only one outcome occurs in the rows of g0.": func(rng *rand.Rand, _, _ float64, g int) (float64, bool) {
			return rng.Float64(), g > 0 && coin(rng)
		},
	} {
		for _, n := range []int{100, 5000} {
			if notes := sample(n, row).Notes(); len(notes) != min(len(want), 1) || !strings.HasPrefix(strings.Trim(fmt.Sprint(notes), "[]"), want) {
				t.Errorf("%d rows gave %q, want %q", n, notes, want)
			}
		}
	}
}

func TestARareLevelInASampleProvesNothing(t *testing.T) {
	s := sample(90, func(rng *rand.Rand, _, _ float64, g int) (float64, bool) {
		return rng.Float64(), g == 2 || rng.IntN(2) == 0
	})
	whole := fmt.Sprint(s.Notes())
	if s.AllNonEvents = false; s.Notes() != nil || !strings.Contains(whole, "g2") {
		t.Errorf("the table gave %s, and the sample %q", whole, s.Notes())
	}
}

func TestTheTablesCountsOverruleTheSample(t *testing.T) {
	s := sample(3000, func(rng *rand.Rand, _, _ float64, g int) (float64, bool) {
		return rng.Float64(), g == 0 && rng.IntN(2) == 0
	})
	s.AllEvents, s.AllNonEvents = false, false
	for want, counted := range map[string]map[string]bool{
		"g1 and g2 in a sample of 3,000 rows": nil,
		"g1":                                  {"g1": true, "g2": false},
		"g1|g2 in a sample of 3,000 rows":     {"g1": true},
	} {
		s.OneOutcome = counted
		var got []string
		for _, note := range s.Notes() {
			names, _, _ := strings.Cut(strings.TrimPrefix(note.Text, "Only one outcome occurs in the rows of "), ".")
			got = append(got, names)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
