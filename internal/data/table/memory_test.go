package table

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gevreg/gevreg/internal/base/notice"
)

func collect(t testing.TB, source Source, requests ...Request) (blocks []*Block) {
	t.Helper()
	for block, err := range source.Blocks(requests, 2) {
		if err != nil {
			t.Fatal(err)
		}
		blocks = append(blocks, block)
	}
	return blocks
}

func TestMemoryReadsAsItsCSV(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	text.WriteString("x,town,late,flag\n")
	series := []Series{{Name: "x"}, {Name: " town"}, {Name: "late"}, {Name: "flag"}}
	for i := range 2*BlockRows + 5 {
		x := []float64{float64(i) / 7, math.NaN(), -999, 1e-9}[i%4]
		town, late := []string{"Oslo", " Bern ", "", "NA", "007", "Zu\u0308rich"}[i%6], fmt.Sprintf("0%d", i%3)
		if i == BlockRows+9 {
			x, late = math.Inf(-1), "word"
		}
		series[0].Numbers, series[1].Texts = append(series[0].Numbers, x), append(series[1].Texts, town)
		series[2].Texts, series[3].Bools = append(series[2].Texts, late), append(series[3].Bools, i%5 == 0)
		fmt.Fprintf(&text, "%s,%s,%s,%t\n", strings.TrimPrefix(FormatNumber(x), "NaN"), town, late, i%5 == 0)
	}
	options := withMissing("x=-999", "town=")
	file, err := Open(inputs(text.String()), options)
	if err != nil {
		t.Fatal(err)
	}
	memory, err := InMemory("rows", series, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, requests := range [][]Request{
		nil, {{Name: "flag"}, {Name: "X"}, {Name: "town"}, {Name: "late"}}, {{Name: "x", AsText: true}, {Name: "x", Verbatim: true}, {Name: "late", AsText: true}},
	} {
		want, got := collect(t, file, requests...), collect(t, memory, requests...)
		if diff := cmp.Diff(want, got, cmpopts.EquateNaNs(), cmpopts.IgnoreTypes(notice.Place{})); diff != "" {
			t.Errorf("%v: %s", requests, diff)
		}
		if place := got[1].Place(9).String(); place != "rows, row 8202" {
			t.Errorf("a row is at %s", place)
		}
	}
}

func TestMemoryRefuses(t *testing.T) {
	t.Parallel()
	one := []float64{1}
	for want, series := range map[string][]Series{
		"has 0 columns":                   nil,
		"column 2 has no name":            {{Name: "a", Numbers: one}, {Name: " ", Numbers: one}},
		"columns 1 and 2 are both called": {{Name: "a", Numbers: one}, {Name: "a", Numbers: one}},
		"set only one":                    {{Name: "a", Numbers: one, Bools: []bool{true}}},
		`"b" has 0 rows, but "a" has 1`:   {{Name: "a", Numbers: one}, {Name: "b"}},
		`there is no column "a"`:          {{Name: "b", Numbers: one}},
		`rows, row 2, column "a": `:       {{Name: "a", Texts: []string{"fine", "\xff"}}},
	} {
		memory, err := InMemory("rows", series, Options{})
		if err == nil {
			for _, err = range memory.Blocks([]Request{{Name: "a"}}, 1) {
			}
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
