package task

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/base/version"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/engine/local"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/round/roundtest"
)

// doubling writes twice each x, and counts the rows.
type doubling struct{}

func (doubling) Info() round.Info {
	return round.Info{Name: "doubling", Columns: []table.Request{{Name: "x"}}, Header: "twice\n"}
}

func (doubling) Map(split *round.Split, emit func(int, int)) error {
	return round.Fold(split, func(block *table.Block) (text []byte, _ error) {
		for _, x := range block.Columns[0].Numbers {
			text = fmt.Appendf(text, "%.0f\n", 2*x)
		}
		return text, nil
	}, func(text []byte) error {
		emit(0, bytes.Count(text, []byte("\n")))
		_, err := split.Text.Write(text)
		return err
	})
}

func (doubling) Reduce(records iter.Seq2[record.Record[int], error]) (rows int, err error) {
	err = round.Each(records, func(n int) error { rows += n; return nil })
	return rows, err
}

func multiples(of, from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintln(&text, of*i)
	}
	return text.String()
}

func init() { loaders["doubling"] = round.Load[doubling] }

func TestTextComesInRowOrder(t *testing.T) {
	t.Parallel()
	const rows = 50_000
	text := "y,x\n" + strings.ReplaceAll("\n"+multiples(1, 0, rows), "\n", "\n0,")
	text = strings.TrimSuffix(text, "0,")
	for name, engine := range map[string]round.Engine{
		"local":     local.New(roundtest.Open(t, text), nil),
		"in splits": &roundtest.Engine{Source: roundtest.Open(t, text), Splits: 7, Load: Load},
	} {
		var out strings.Builder
		n, err := round.Write(engine, doubling{}, round.Output{Stream: &out})
		if err != nil || n != rows || out.String() != "twice\n"+multiples(2, 0, rows) {
			t.Errorf("%s: %d rows, %d bytes, %v", name, n, out.Len(), err)
		}
	}
}

func TestEachSplitsTextIsOnePart(t *testing.T) {
	t.Parallel()
	ends := []int{0, 40_000, 40_000, 40_010} // the second split is empty
	job := &Job{Release: version.String(), Round: "doubling", Plan: []byte("{}"), Layouts: []table.Layout{{Separator: ',', Decimal: '.', Names: []string{"x"}}}}
	for i := range ends[1:] {
		job.Splits = append(job.Splits, Split{Path: "/rows", Start: int64(i), Length: 1})
	}
	env := Environment{Maps: len(job.Splits), Reduces: 1 + len(job.Splits), Input: "/rows", Length: 1}
	var shuffle bytes.Buffer
	for env.Start = range job.Splits {
		if err := job.Map(env, nil, strings.NewReader(multiples(1, ends[env.Start], ends[env.Start+1])), &shuffle); err != nil {
			t.Fatal(err)
		}
	}
	inputs := make([]string, env.Reduces)
	for _, line := range slices.Sorted(strings.Lines(shuffle.String())) {
		route, _, _ := strings.Cut(line, "\t")
		inputs[Partition(route, env.Reduces)] += line
	}
	for part, input := range inputs {
		var out strings.Builder
		env.Partition = part
		if err := job.Reduce(env, nil, strings.NewReader(input), &out); err != nil {
			t.Fatal(err)
		}
		if part > 0 {
			if out.String() != "twice\n"+multiples(2, ends[part-1], ends[part]) {
				t.Errorf("part %d has the wrong %d bytes", part, out.Len())
			}
		} else if outcome, err := ReadOutcome(strings.NewReader(out.String())); err != nil || string(outcome.Result) != "40010" {
			t.Errorf("the outcome is %+v, %v", outcome, err)
		}
	}
}
