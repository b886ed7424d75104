package groups

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/round/roundtest"
)

// Each split numbers its levels in its own order, and the text arrives in pieces of any size.
func TestSplitsAreJoinedAndMerged(t *testing.T) {
	t.Parallel()
	rng, want := rand.New(rand.NewPCG(1, 2)), map[string][2]float64{}
	var text bytes.Buffer
	var spec *design.Spec
	for split := range 3 {
		var lines strings.Builder
		for range 2000 {
			y, x, a, b := rng.IntN(2), rng.IntN(3), rng.IntN(5+split), []string{"p:q", "r"}[rng.IntN(2)]
			key := fmt.Sprint(a, " ", a, "\x00", b, " ", x)
			counts := want[key]
			counts[y]++
			want[key] = counts
			fmt.Fprintf(&lines, "%d,%d,%d,%s\n", y, x, a, b)
		}
		source := roundtest.Open(t, "y,x,a,b\n"+lines.String())
		draft, err := design.Draft(design.Request{Formula: "y ~ (1 | a) + (0 + x | a:b)"}, source.Columns())
		if err != nil {
			t.Fatal(err)
		}
		spec = design.RawModel(draft, design.Family{}).Spec
		text.WriteString(header)
		part := &round.Split{Blocks: source.Blocks(spec.Columns, 1), Env: parallel.Env{Workers: 1}, Text: &text}
		if err := (Gather{survey.Measure{Spec: spec}}).Map(part, func(int, design.Moments) {}); err != nil {
			t.Fatal(err)
		}
	}
	r := &receiver{pile: newPile(spec.Groups), numbers: make([][]int, 2)}
	if _, err := io.Copy(r, iotest.OneByteReader(&text)); err != nil {
		t.Fatal(err)
	}
	r.settle()
	rows, got := r.settled[0], map[string][2]float64{}
	for i := range rows.Len() {
		key := fmt.Sprint(r.dictionaries[0].keys[int(rows.Columns[0][i])], " ", r.dictionaries[1].keys[int(rows.Columns[1][i])], " ", rows.Columns[2][i])
		got[key] = [2]float64{rows.NonEvents[i], rows.Events[i]}
	}
	if !maps.Equal(got, want) || rows.Len() != len(want) {
		t.Errorf("%d rows: %v, want %v", rows.Len(), got, want)
	}
	var counted int64
	for _, n := range r.dictionaries[1].rows {
		counted += n
	}
	if r.memory = 1000; counted != 6000 || notice.Of(r.checkMemory()).Code != TooManyRows {
		t.Errorf("the levels have %d rows, or too little memory is not refused", counted)
	}
	r.levels = MostLevels
	if _, err := r.number(0, "one more"); notice.Of(err).Code != TooManyLevels {
		t.Error(err)
	}
}
