package fingerprint

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gevreg/gevreg/internal/data/table"
)

func TestACellCountsByItsValue(t *testing.T) {
	numbers := table.Column{Numbers: []float64{1, 0, math.NaN(), 2.5}}
	texts := table.Column{Codes: []uint16{1, 2, 0, 3}, Texts: []table.Text{{}, table.Cell("TRUE"), table.Cell("-0.0"), table.Cell("2.50")}}
	labels := table.Column{Codes: []uint16{1, 1, 1, 1}, Texts: []table.Text{{}, {Text: "north"}}}
	got := Hashes([]table.Column{numbers, labels}, 4)
	if !slices.Equal(got, Hashes([]table.Column{texts, labels}, 4)) || slices.Equal(got, Hashes([]table.Column{labels, numbers}, 4)) {
		t.Error("the hashes go by spelling, or not by column")
	}
	if text := Sum(got[0] + got[1] + got[2] + got[3]).String(); text != "5bbd4ff39ddc1529" {
		t.Errorf("the fingerprint is %s, and saved fits rely on its not changing", text)
	}
}

// printOf goes through JSON in blocks, as on a cluster. Every tenth value is an event.
func printOf(t *testing.T, values []float64) (total Print) {
	for block := range slices.Chunk(values, 7000) {
		var own, sent Print
		for i, hash := range Hashes([]table.Column{{Numbers: block}}, len(block)) {
			own.Add(hash, int(block[i])%10 == 0)
		}
		text, _ := json.Marshal(own)
		if err := json.Unmarshal(text, &sent); err != nil {
			t.Fatal(err)
		}
		total.Merge(sent)
	}
	return total
}

func TestOverlapCountsOnlyWhatChanceWouldNot(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, patterns := range []int{1e12, 200_000, 30_000, 3000, 20} {
		draw := func(n int) (values []float64) {
			for range n {
				values = append(values, float64(rng.IntN(patterns)))
			}
			return values
		}
		fitted := draw(30_000)
		saved := printOf(t, fitted)
		if fresh := printOf(t, draw(20_000)).Overlap(saved); fresh != 0 {
			t.Errorf("of %d patterns, fresh rows overlap by %v", patterns, fresh)
		}
		if mostly := printOf(t, append(draw(4000), fitted[:16_000]...)).Overlap(saved); patterns >= 200_000 && math.Abs(mostly-0.8) > 0.06 {
			t.Errorf("of %d patterns, the overlap is %v, want 0.8", patterns, mostly)
		}
		if slices.Reverse(fitted); printOf(t, fitted).Sum != saved.Sum || !printOf(t, fitted).Least[0].Equal(saved.Least[0]) {
			t.Error("the order of the rows matters")
		}
	}
}

func TestARowsHashOwesNothingToOtherRows(t *testing.T) {
	columns := make([]table.Column, 9)
	for j := range columns {
		columns[j].Numbers = []float64{math.Copysign(float64(j), -1), 1}
	}
	want := Hashes(columns, 2)[0]
	for j := range columns { // a missing cell takes its column off the quick path
		columns[j].Numbers[1], columns[j].Missing = math.NaN(), 1
		if got := Hashes(columns, 2)[0]; got != want {
			t.Errorf("with %d missing cells in the next row, the hash is %x, want %x", j+1, got, want)
		}
	}
}
