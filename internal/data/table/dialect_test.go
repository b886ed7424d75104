package table

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

func choose[T any](rng *rand.Rand, options ...T) T { return options[rng.IntN(len(options))] }

// writeInRandomDialect returns a table's text, and the rows that it holds.
func writeInRandomDialect(rng *rand.Rand) (text string, rows [][]string) {
	separator, end, padding := choose(rng, ",", ";", "\t", "|", "\x01"), choose(rng, "\n", "\r\n"), choose(rng, "", "", " ")
	decimal, quoteAll, missing := choose(rng, ".", ","), rng.IntN(3) == 0, choose(rng, "", "NA", `\N`, "null")
	escape := strings.NewReplacer(`"`, `""`)
	if separator != "\x01" && missing != `\N` && rng.IntN(3) == 0 {
		escape = strings.NewReplacer(`"`, `\"`)
	}
	order, out := rng.Perm(4), strings.Builder{}
	line := func(cells ...string) {
		written := Pick(cells, order)
		for i, cell := range written {
			if quoteAll || strings.ContainsAny(cell, separator+`"`) {
				cell = `"` + escape.Replace(cell) + `"`
			}
			written[i] = padding + cell + padding
		}
		out.WriteString(strings.Join(written, separator) + end)
	}
	out.WriteString(choose(rng, "", "", "Late payers"+end+end, end))
	line(choose(rng, "y", "Y"), "x", "word", "n")
	for n := range 25 + rng.IntN(300) {
		row := []string{choose(rng, "0", "1"), FormatNumber(float64(rng.IntN(20001)-10000) / 100), "w" + choose(rng, "", "é", " b", ",", ";", "|", `"`) + "w", fmt.Sprint(n)}
		x := strings.Replace(row[1], ".", decimal, 1)
		if rng.IntN(10) == 0 {
			row[1], x = "", missing
		}
		line(row[0], x, row[2], row[3])
		if rows = append(rows, row); rng.IntN(30) == 0 {
			out.WriteString(choose(rng, "", strings.Repeat(separator, 3)) + end)
		}
	}
	return out.String(), rows
}

func TestRandomDialectsCutAtRandomPoints(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(7, 8))
	requests := []Request{{Name: "y"}, {Name: "x"}, {Name: "word"}, {Name: "n"}}
	packer, _ := zstd.NewWriter(nil)
	packings := []func(string) string{
		func(text string) string { return text }, func(text string) string { return "\ufeff" + text }, gzipped,
		func(text string) string { return string(packer.EncodeAll([]byte(text), nil)) },
		func(text string) string {
			wide, _ := unicode.UTF16(choose(rng, unicode.BigEndian, unicode.LittleEndian), unicode.UseBOM).NewEncoder().String(text)
			return wide
		},
	}
	for trial := range 200 {
		text, want := writeInRandomDialect(rng)
		collect := func(got [][]string, blocks iter.Seq2[*Block, error]) [][]string {
			for block, err := range blocks {
				if err != nil || block.Number(0) != int64(len(got)) {
					t.Fatalf("trial %d: %v\n%s", trial, err, text)
				}
				got = append(got, spelled(block)...)
			}
			return got
		}
		table, err := Open(inputs(choose(rng, packings...)(text)), Options{})
		if err != nil {
			t.Fatalf("trial %d: %v\n%s", trial, err, text)
		}
		split := throughJSON(t, table.Common()).Split(0, table.Inputs(), Stretch{})
		for _, got := range [][][]string{collect(nil, table.Blocks(requests, 2)), collect(nil, split.Blocks(requests, 1))} {
			if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
				t.Fatalf("trial %d: read %q from\n%s", trial, got, text)
			}
		}
	}
}
