package design

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/round/roundtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func firstBlock(t *testing.T, text string, s *Spec) *table.Block {
	for block, err := range roundtest.Open(t, text).Blocks(s.Columns, 1) {
		return must(block, err)
	}
	return nil
}

// saved completes a spec on a small table, and passes it through JSON as a fit does.
func saved(t *testing.T, text string, request Request) (*Spec, error) {
	s, err := Draft(request, roundtest.Open(t, text).Columns())
	if err != nil {
		return nil, err
	}
	if err := s.GuessTypes(t.Context(), roundtest.Open(t, text)); err != nil {
		return nil, err
	}
	block := firstBlock(t, text, s)
	profile, _, err := s.Profile(block)
	if err != nil {
		return nil, err
	}
	sample := &Sample{block, slices.Repeat([]float64{1}, block.Rows)}
	request.Plain = true // R's baselines
	if _, err := s.Complete(profile, request, sample); err != nil {
		return nil, err
	}
	var loaded Spec
	if err := json.Unmarshal(must(json.Marshal(s)), &loaded); err != nil {
		return nil, err
	}
	return &loaded, RawModel(&loaded, Family{}.WithDefaults()).Check()
}

// matrix lists the design's columns in the formula's order.
func matrix(s *Spec, rows Encoded) (columns [][]float64) {
	dense := slices.Clone(rows.Columns)
	for _, f := range rows.Factors {
		for level := 1; level < f.Levels; level++ {
			column := make([]float64, rows.Len())
			for i, code := range f.Codes {
				if int(code) == level {
					if column[i] = 1; f.Values != nil {
						column[i] = f.Values[i]
					}
				}
			}
			dense = append(dense, column)
		}
	}
	for _, slope := range s.features {
		columns = append(columns, dense[slope.Index-1])
	}
	return columns
}

// The fixture is from R 4.5's model.matrix, by testdata/matrices.R. Within a product of a
// basis and a factor, R orders the columns otherwise, so both sets are sorted.
func TestColumnsAreThoseOfR(t *testing.T) {
	text := string(must(os.ReadFile("testdata/rows.csv")))
	training := strings.Join(strings.SplitAfter(text, "\n")[:41], "")
	var matrices map[string][][]float64
	if err := json.Unmarshal(must(os.ReadFile("testdata/matrices.json")), &matrices); err != nil || len(matrices) < 30 {
		t.Fatal(len(matrices), err)
	}
	for formula, want := range matrices {
		s, err := saved(t, training, Request{Formula: formula})
		if err != nil {
			t.Errorf("%s: %v", formula, err)
			continue
		}
		got := matrix(s, must(s.Encode(firstBlock(t, text, s))))
		if strings.ContainsAny(formula, "*:") && slices.ContainsFunc(s.Variables, Variable.needsNumbers) {
			slices.SortFunc(got, slices.Compare)
			slices.SortFunc(want, slices.Compare)
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-10, 1e-10)); diff != "" {
			t.Errorf("%s: %.600s", formula, diff)
		}
	}
}

func TestMistakesAreShownInPlace(t *testing.T) {
	text := string(must(os.ReadFile("testdata/rows.csv")))
	for formula, want := range map[string]string{
		"y ~ x + ns(twon, 3)":            "did you mean \"town\"?\n  y ~ x + ns(twon, 3)\n             ^",
		"y ~ ns(x)":                      "either df or knots",
		"y ~ log(ns(x, 3))":              "make it a term of its own",
		"y ~ poly(k, 3)":                 "only 3 distinct values",
		"y ~ cut(x, c(0, 50))":           "do not cover",
		"y ~ ns(x, knots = 500)":         "strictly between",
		"y ~ ns(g, 2)":                   "is not a number",
		"y ~ lump(town)":                 "number of levels to keep",
		"y ~ I(g = 'a')":                 "write ==",
		"y ~ log(x)":                     "line 50",
		"y ~ x/z":                        "for the ratio write I(x/z); for what R means by the slash write x + x:z",
		"y ~ s(x, k = 5)":                "write ns(x, 4)",
		"y ~ interaction(g, k)":          "write factor(g) * factor(k)",
		"y ~ I(x - mean(x))":             "scale(x, scale = FALSE)",
		"y ~ factor(g, levels = c('b'))": `relevel(g, ref = "LEVEL")`,
		"y ~ relevel(g, 'd')":            `g has no level "d"`,
		"y ~ cbind(x, z)":                "only to the left",
		"y ~ I(x > 'abc')":               "which is not a number",
		"y ~ I(x < 2024-01-31)":          "a date goes in quotes",
	} {
		if _, err := saved(t, text, Request{Formula: formula}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", formula, err, want)
		}
	}
}

func TestWhereHidesFaultsInOtherRows(t *testing.T) {
	const text = "y,x,zone\n1,2,north\n0,3,north\n7,oops,south\n1,4,NA\n0,5,east\n"
	s := must(saved(t, text, Request{Formula: "y ~ log(x)", Where: `zone != "south"`}))
	if got := must(s.Encode(firstBlock(t, text, s))).Used; !slices.Equal(got, []int{0, 1, 4}) {
		t.Errorf("used rows %v", got)
	}
}
