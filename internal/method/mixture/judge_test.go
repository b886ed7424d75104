package mixture_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gevreg/gevreg/internal/method/mixture/mixturetest"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/pkg/vbmix"
)

func wantWarning(t *testing.T, m *fitted.Mixture, text string) {
	t.Helper()
	if d := m.Diagnostics; !warns(m, text) || d.Failures != nil {
		t.Errorf("want %q and no failure; got %q and %q", text, d.Warnings, d.Failures)
	}
}

func TestNearlyEmptyComponent(t *testing.T) {
	data := mixturetest.Simulate(100_000, 1, 8)
	for i := range 500 {
		data.Events[i] = !data.Events[i]
	}
	wantWarning(t, fit(t, engineOf(t, data), settings{Components: 2}), "Component 2 is nearly empty")
}

func features(components int) settings {
	return settings{Components: components, Method: fitted.Variational, Membership: fitted.Features}
}

func TestClustersWithOneRegression(t *testing.T) {
	data := mixturetest.Simulate(600, 1, 9)
	for i := range data.Events {
		data.Columns[3][i] += float64(10 * (i % 2))
		data.Events[i] = i%4 < 2
	}
	wantWarning(t, fit(t, engineOf(t, data), features(2)), "Components 1 and 2 cannot be told apart")
}

// Three clusters of one shape lie at the corners of a triangle, so any two can be joined.
func TestStartsDisagree(t *testing.T) {
	cloud, data := mixturetest.Simulate(150, 1, 10), vbmix.Data{Columns: make([][]float64, 2)}
	for corner := range 3 {
		sin, cos := math.Sincos(2 * math.Pi * float64(corner) / 3)
		for i := range cloud.Events {
			a, b := 12+cloud.Columns[0][i], cloud.Columns[1][i]
			data.Columns[0], data.Columns[1] = append(data.Columns[0], a*cos-b*sin), append(data.Columns[1], a*sin+b*cos)
		}
	}
	data.Events = slices.Repeat([]bool{true, false}, 225)
	data.Columns[0][0] += 3 // which breaks the tie
	wantWarning(t, fit(t, engineOf(t, data), features(2)), "The starts disagree")
}

func TestCoarseFeature(t *testing.T) {
	data := mixturetest.Simulate(600, 1, 11)
	for i, x := range data.Columns[1] {
		data.Columns[1][i] = max(x, 0.3)
	}
	wantWarning(t, fit(t, engineOf(t, data), features(2)), "x2 is far from normal")
}
