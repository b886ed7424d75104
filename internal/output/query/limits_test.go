package query

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/score"
)

// madeUp is a fit of numeric columns, in which every draw is 0.
func madeUp(t *testing.T, formula string, columns []string, draws int) *score.Fit {
	t.Helper()
	spec, err := design.Draft(design.Request{Formula: formula}, columns)
	if err != nil {
		t.Fatal(err)
	}
	f := &score.Fit{Model: design.RawModel(spec, design.Family{})}
	f.Data.Events, f.Data.NonEvents = 1, 1
	f.Draws = slices.Repeat([]record.Floats{make([]float64, draws)}, len(f.Model.Parameters().Names))
	return f
}

func TestLimits(t *testing.T) {
	t.Parallel()
	columns := []string{"y"}
	for i := range 900 {
		columns = append(columns, "x"+strconv.Itoa(i))
	}
	pooled := madeUp(t, "y ~ x0 + (1 | x1)", columns, 400)
	pooled.Groups = []score.GroupDraws{{Keys: make([]string, 4996), Draws: make([]record.Singles, 1)}}
	for _, c := range []struct {
		fit    *score.Fit
		text   string
		values []string
	}{
		{pooled, "400 draws of 5,000 parameters make 2,000,000 numbers", []string{"200"}},
		{madeUp(t, "y ~ .", columns, 1), "columns at once", nil},
		{madeUp(t, "y ~ I("+strings.Join(columns[1:200], " + ")+")", columns, 1), "steps", nil},
	} {
		_, err := Write(c.fit, score.Rules{Unseen: design.UnseenError}, Target{Postgres, "t", "p"})
		if err == nil {
			t.Fatalf("want an error with %q", c.text)
		}
		if n := notice.Of(err); n.Code != TooLarge || !strings.Contains(n.Text, c.text) || !slices.Equal(n.Values, c.values) {
			t.Errorf("got %v %q, want %q %q", n, n.Values, c.text, c.values)
		}
	}
}
