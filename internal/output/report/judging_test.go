package report

import (
	"slices"
	"testing"

	"github.com/gevreg/gevreg/internal/score"
)

func TestRoundingMakesNothingCertain(t *testing.T) {
	got := append(pointCells(score.Estimate{Mean: 0.5, Lower: 2e-6, Upper: 0.99998}, false), percent(0.99975), percent(1-1e-15), percent(0), percent(1))
	if want := []string{"50", "0.00020", "99.9980", "99.975%", "99.999999999999901%", "0%", "100%"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
