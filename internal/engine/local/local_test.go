package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/progress"
	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/round/roundtest"
)

const (
	rows       = 2*table.BlockRows + 100
	blockBytes = 8 * table.BlockRows // of one column
)

// text has two numeric columns, and one whose only word is in the last block.
func text(rows int) string {
	var b strings.Builder
	b.WriteString("a,b,code\n")
	for i := range rows - 1 {
		fmt.Fprintf(&b, "%d,%s,%d.0\n", i, []string{"1.50", "NA"}[i%2], i%3)
	}
	return b.String() + "0,0,word\n"
}

// watched notes the columns of each pass over a source.
type watched struct {
	table.Source
	passes []string
}

func (w *watched) Blocks(requests []table.Request, workers int) iter.Seq2[*table.Block, error] {
	var names []string
	for _, r := range requests {
		names = append(names, r.Name)
	}
	w.passes = append(w.passes, strings.Join(names, "+"))
	return w.Source.Blocks(requests, workers)
}

// ask reads names with spaces between; a trailing ' asks for text, and " for the cells verbatim.
func ask(names string) (requests []table.Request) {
	for name := range strings.FieldsSeq(names) {
		requests = append(requests, table.Request{Name: strings.Trim(name, `'"`), AsText: strings.HasSuffix(name, "'"), Verbatim: strings.HasSuffix(name, `"`)})
	}
	return requests
}

func itself(block *table.Block) (*table.Block, error) {
	own := *block
	own.Done = nil
	return &own, nil
}

func blocksOf(t *testing.T, data round.Data, names string) []*table.Block {
	t.Helper()
	blocks, err := round.Collect(data, ask(names), itself)
	if err != nil {
		t.Fatal(err)
	}
	return blocks
}

func TestColumnsAreParsedOnce(t *testing.T) {
	t.Parallel()
	rounds := []string{"a b", "b", "", "code a", "a code'", "code b'", `b b" a`}
	for name, c := range map[string]struct {
		budget int64
		passes string
	}{
		"in memory":      {math.MaxInt32, "a+b code code b b"},
		"partly on disk": {blockBytes / 2, "a+b code+a a+code code+b b+b+a"},
		"all on disk":    {-1, "a+b code+a a+code code+b b+b+a"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source := &watched{Source: roundtest.Open(t, text(rows))}
			engine := Within(workingMemory+c.budget, source, nil)
			defer engine.Close()
			for _, names := range rounds {
				want := blocksOf(t, New(source.Source, nil), names)
				for range 2 {
					got := blocksOf(t, engine, names)
					if !slices.EqualFunc(want, got, sameBlock) {
						t.Fatalf("%q: %s", names, cmp.Diff(want, got, cmpopts.EquateNaNs()))
					}
				}
				if engine.shelf.held > max(c.budget, 0) {
					t.Errorf("%q: it holds %d bytes", names, engine.shelf.held)
				}
			}
			if got := strings.Join(source.passes, " "); got != c.passes || engine.Passes() != 2*len(rounds) {
				t.Errorf("%d rounds read %s; want %s", engine.Passes(), got, c.passes)
			}
		})
	}
}

func sameBlock(a, b *table.Block) bool { return fmt.Sprint(*a) == fmt.Sprint(*b) }

// dealing sends each block to a part of its own, and emits the first row's number.
type dealing struct{ once bool }

func (d dealing) Info() round.Info {
	return round.Info{Name: "dealing", Columns: ask("a"), Parts: 3, Once: d.once}
}

func (dealing) Map(split *round.Split, emit func(int, int64)) error {
	return round.Fold(split, itself, func(block *table.Block) error {
		if emit(0, block.Number(0)); split.Route != nil {
			split.Route(2-int(block.Number(0))/table.BlockRows, block)
		}
		return nil
	})
}

func (dealing) Reduce(iter.Seq2[record.Record[int64], error]) (bool, error) { return true, nil }

func TestMadeDataKeepsItsPartsInOrder(t *testing.T) {
	t.Parallel()
	engine := New(roundtest.Open(t, text(rows)), &parallel.Env{Workers: 3})
	_, made, err := round.Make(engine, dealing{})
	if err != nil {
		t.Fatal(err)
	}
	if firsts, err := round.Collect(made, nil, func(b *table.Block) (int64, error) { return b.Number(0), nil }); fmt.Sprint(firsts, err) != "[16384 8192 0] <nil>" {
		t.Errorf("collected %v, %v", firsts, err)
	}
	var lines strings.Builder
	err = round.MapAll(&lines, made, routeless{})
	if got := strings.ReplaceAll(lines.String(), "000000000\tgevreg1\tdealing\t", ""); err != nil || got != "16384\n8192\n0\n" || engine.Passes() != 3 {
		t.Errorf("%d passes wrote %q, %v", engine.Passes(), got, err)
	}
}

type routeless struct{ dealing }

func (r routeless) Map(split *round.Split, emit func(int, int64)) error {
	split.Route = nil
	return r.dealing.Map(split, emit)
}

func TestSomePassesKeepNothing(t *testing.T) {
	t.Parallel()
	source, failure := &watched{Source: roundtest.Open(t, text(rows))}, errors.New("a bad cell")
	engine := New(source, nil)
	if _, err := round.Run(engine, dealing{once: true}); err != nil {
		t.Fatal(err)
	}
	engine.source = &watched{Source: roundtest.Open(t, text(rows)+"1,2\n")}
	if _, err := round.Collect(engine, ask("a"), func(*table.Block) (int, error) { return 0, failure }); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	if engine.shelf.columns != nil || engine.shelf.held != 0 {
		t.Errorf("it kept %d bytes", engine.shelf.held)
	}
}

func TestChangedTableIsNoticed(t *testing.T) {
	t.Parallel()
	for _, now := range []int{table.BlockRows, 2*table.BlockRows - 1, rows} {
		source := &watched{Source: roundtest.Open(t, text(2*table.BlockRows))}
		engine := New(source, nil)
		blocksOf(t, engine, "a")
		source.Source = roundtest.Open(t, text(now))
		if _, err := round.Collect(engine, ask("a b"), itself); !errors.Is(err, errChanged) {
			t.Errorf("with %d rows, got %v", now, err)
		}
	}
}

func TestCancellingStopsAPassOverKeptColumns(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	engine, worked := New(roundtest.Open(t, text(rows)), &parallel.Env{Context: ctx, Workers: 1}), 0
	blocksOf(t, engine, "a")
	_, err := round.Collect(engine, ask("a"), func(*table.Block) (int, error) { worked++; cancel(); return 0, nil })
	if !errors.Is(err, context.Canceled) || worked != 1 {
		t.Errorf("got %v after %d blocks", err, worked)
	}
}

func TestCancellingDoesNotWaitForASilentPipe(t *testing.T) {
	t.Parallel()
	silent, writer := io.Pipe()
	defer writer.Close()
	opened, err := table.Open([]table.Input{{Open: func() (io.ReadCloser, error) {
		return io.NopCloser(io.MultiReader(strings.NewReader(text(10*table.BlockRows)), silent)), nil
	}}}, table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	ctx, cancel := context.WithCancel(t.Context())
	board := &progress.Board{Notify: func(status string) {
		if status == "Reading: 8,192 rows" {
			go cancel()
		}
	}}
	if _, err := round.Collect(New(opened, &parallel.Env{Context: ctx, Workers: 1, Progress: board}), ask("a"), itself); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSpillThatFailsSaysWhatToDo(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir()+"/absent")
	if _, err := round.Collect(Within(0, roundtest.Open(t, text(10)), nil), ask("a"), itself); err == nil || !strings.Contains(err.Error(), "set TMPDIR") {
		t.Errorf("got %v", err)
	}
}
