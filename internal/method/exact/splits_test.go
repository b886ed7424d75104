package exact_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/round/roundtest"
	"github.com/gevreg/gevreg/internal/task"
)

func TestOrderAndSplitsDoNotMatter(t *testing.T) {
	t.Parallel()
	rows := simulate(30_000, walled)
	want := reference(t, rows)
	for name, order := range map[string]func(a, b row) int{
		"as made":      func(row, row) int { return 0 },
		"by outcome":   func(a, b row) int { return a.y - b.y },
		"by predictor": func(a, b row) int { return cmp.Compare(a.x1, b.x1) },
	} {
		source := roundtest.Open(t, csv(slices.SortedStableFunc(slices.Values(rows), order)))
		for _, splits := range []int{1, 7, 100} {
			if testing.Short() && splits != 7 {
				continue
			}
			t.Run(fmt.Sprint(name, " in ", splits), func(t *testing.T) {
				mustAgree(t, run(t, &roundtest.Engine{Source: source, Splits: splits, Load: task.Load}, design.Family{}, sketchOf(1500)), want)
			})
		}
	}
}

func TestSerialFormsChangeNothing(t *testing.T) {
	t.Parallel()
	rows := simulate(12_000, walled)
	want := run(t, localEngine(t, rows), design.Family{}, sketchOf(1000))
	got := run(t, &roundtest.Engine{Source: roundtest.Open(t, csv(rows)), Splits: 1, Load: task.Load}, design.Family{}, sketchOf(1000))
	if !slices.Equal(got.Summary, want.Summary) {
		t.Errorf("got %v, want %v", got.Summary, want.Summary)
	}
}

func TestRecordsDoNotGrowWithTheRows(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it needs a tall table")
	}
	shuffled := func(n int) []int {
		rows := simulate(n, func(x1, x2 float64) float64 { return gev(-0.3+x1-x2, 0.1) })
		engine := &roundtest.Engine{Source: roundtest.Open(t, csv(rows)), Splits: 1, Load: task.Load}
		run(t, engine, design.Family{}, sketchOf(1000))
		return engine.Shuffled
	}
	short, tall := shuffled(30_000), shuffled(300_000)
	for round := range 3 {
		if float64(tall[round]) > 1.25*float64(short[round]) {
			t.Errorf("round %d sends %d bytes, and %d for ten times the rows", round+1, short[round], tall[round])
		}
	}
}
