package task

import (
	"bytes"
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/base/record"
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
