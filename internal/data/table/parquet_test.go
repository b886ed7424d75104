package table_test

// The files in testdata/parquet are written by pyarrow and DuckDB, through write.py there.

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"github.com/gevreg/gevreg/internal/data/table"
	decoder "github.com/gevreg/gevreg/internal/data/table/parquet"
)

var read, inputs = table.ReadForTest, table.InputsForTest

var withParquet = table.Options{Parquet: decoder.Open}

func fixture(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", "parquet", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

var flatColumns = []string{"y", "double", "single", "flag", "town", "price", "wide", "id", "unsigned", "huge", "day", "moment", "swings", "nothing"}

func TestParquetReadsAsItsCSV(t *testing.T) {
	t.Parallel()
	want, _, err := read(inputs(fixture(t, "table.csv")), withParquet, flatColumns...)
	if err != nil || len(want) != 60 {
		t.Fatal(len(want), err)
	}
	for _, name := range []string{"arrow-snappy", "arrow-gzip-plain", "arrow-zstd-v2", "arrow-lz4-int96", "arrow-brotli-delta", "arrow-checksums", "duckdb-snappy", "duckdb-zstd-v2"} {
		got, rows, err := read(inputs(fixture(t, "no-rows.parquet"), fixture(t, name+".parquet")), withParquet, flatColumns...)
		if diff := cmp.Diff(want, got); err != nil || diff != "" || rows[59] != 60 {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestParquetKeepsLongIdentifiersApart(t *testing.T) {
	t.Parallel()
	spellings := func(name string) (texts []table.Text) {
		opened, err := table.Open(inputs(fixture(t, name)), withParquet)
		if err != nil {
			t.Fatal(err)
		}
		for block, err := range opened.Blocks([]table.Request{{Name: "id", Verbatim: true}, {Name: "huge", AsText: true}}, 1) {
			if err != nil {
				t.Fatal(err)
			}
			texts = append(block.Columns[0].Texts, block.Columns[1].Texts...)
		}
		return texts
	}
	if got := spellings("arrow-snappy.parquet"); len(got) < 100 || !cmp.Equal(spellings("table.csv"), got) {
		t.Error(got)
	}
}

func TestNestedColumnIsRefusedOnlyIfUsed(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"tags", "pair"} {
		if _, _, err := read(inputs(fixture(t, "duckdb-snappy.parquet")), withParquet, "y", name); err == nil || !strings.Contains(err.Error(), `"`+name+`" is nested`) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestDamagedParquetIsNeverAShorterTable(t *testing.T) {
	t.Parallel()
	whole := fixture(t, "arrow-checksums.parquet")
	want, _, _ := read(inputs(whole), withParquet, "y", "double")
	for size := len("PAR1."); size < len(whole); size += 97 {
		if _, _, err := read(inputs(whole[:size]), withParquet, "y"); err == nil || !strings.Contains(err.Error(), "cut off or damaged") {
			t.Fatalf("the first %d bytes gave %v", size, err)
		}
	}
	refused := 0
	for at := len("PAR1."); at < len(whole); at += 23 {
		damaged := []byte(whole)
		damaged[at] ^= 0x44
		got, _, err := read(inputs(string(damaged)), withParquet, "y", "double")
		if err != nil {
			refused++
		} else if !cmp.Equal(want, got) {
			t.Errorf("a change to byte %d altered the rows", at)
		}
	}
	if refused == 0 {
		t.Error("no change was noticed")
	}
}

type tallRow struct {
	N     int64    `parquet:"n"`
	X     *float64 `parquet:"x,optional"`
	Mixed string   `parquet:"mixed,dict"`
}

func tallParts(t testing.TB, from, to int) (asParquet, asCSV string) {
	var file, text bytes.Buffer
	w := parquet.NewGenericWriter[tallRow](&file, parquet.MaxRowsPerRowGroup(5000), parquet.PageBufferSize(3000))
	text.WriteString("mixed,n,x\n")
	for n := from; n < to; n++ {
		row, x := tallRow{N: int64(n), Mixed: "007"}, ""
		if n%7 != 0 {
			row.X, x = new(float64(n)/8), table.FormatNumber(float64(n)/8)
		}
		if n%11_000 == 10_999 {
			row.Mixed = "word"
		}
		if _, err := w.Write([]tallRow{row}); err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&text, "%s,%d,%s\n", row.Mixed, n, x)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String(), text.String()
}

func TestBlocksDoNotDependOnPagesGroupsOrFormats(t *testing.T) {
	t.Parallel()
	first, firstText := tallParts(t, 0, 9000)
	_, secondText := tallParts(t, 9000, 9500)
	third, thirdText := tallParts(t, 9500, 26_000)
	want, _, _ := read(inputs(firstText, secondText, thirdText), table.Options{Parquet: decoder.Open, Missing: []string{"12"}}, "n", "x", "mixed")
	got, _, err := read(inputs(first, secondText, third), table.Options{Parquet: decoder.Open, Missing: []string{"12"}}, "n", "x", "mixed")
	if err != nil || len(got) != 26_000 || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%d rows: %v", len(got), err)
	}
}

type countingFile struct {
	*strings.Reader
	fetched *int
}

func (f countingFile) Close() error { return nil }

func (f countingFile) ReadAt(p []byte, offset int64) (int, error) {
	*f.fetched += len(p)
	return f.Reader.ReadAt(p, offset)
}

func TestOnlyWantedColumnsAreFetched(t *testing.T) {
	t.Parallel()
	content, _ := tallParts(t, 0, 20_000)
	fetched := 0
	input := table.Input{Name: "tall", Open: func() (io.ReadCloser, error) { return countingFile{strings.NewReader(content), &fetched}, nil }}
	if rows, _, err := read([]table.Input{input}, withParquet, "mixed"); err != nil || len(rows) != 20_000 || fetched == 0 || fetched > len(content)/10 {
		t.Errorf("fetched %d of %d bytes: %v", fetched, len(content), err)
	}
}

func FuzzParquet(f *testing.F) {
	f.Add(fixture(f, "infinite.parquet"))
	f.Add(fixture(f, "duckdb-zstd-v2.parquet"))
	f.Add(fixture(f, "arrow-brotli-delta.parquet"))
	f.Fuzz(func(t *testing.T, content string) {
		for _, names := range [][]string{nil, flatColumns} {
			if rows, places, err := read(inputs(content), withParquet, names...); err == nil && len(rows) > 0 && places[len(rows)-1] < int64(len(rows)) {
				t.Errorf("row %d is placed at %d", len(rows), places[len(rows)-1])
			}
		}
	})
}

func TestDurationsAreDaysInAnyUnit(t *testing.T) {
	t.Parallel()
	columns := []string{"s", "ms", "us", "ns", "count"}
	for text, options := range map[string]table.Options{"1.5,1.5,1.5,1.5": withParquet, "129600,129600e3,129600e6,129600e9": {Parquet: decoder.Open, DurationCounts: true}} {
		want, _, _ := read(inputs("s,ms,us,ns,count\n"+text+",7\n,,,,8\n"), options, columns...)
		got, _, err := read(inputs(fixture(t, "durations.parquet")), options, columns...)
		if diff := cmp.Diff(want, got); err != nil || diff != "" || len(got) != 2 {
			t.Errorf("%v\n%s", err, diff)
		}
	}
}

func TestParquetIsCutBetweenRowGroups(t *testing.T) {
	t.Parallel()
	file, _ := tallParts(t, 0, 30_000)
	for _, wanted := range []int{2, 1000} {
		if splits, err := table.SameInSplits(t, withAll, int64(len(file)/wanted+1), file); splits < 2 || splits > wanted || err != nil {
			t.Errorf("%d splits for %d: %v", splits, wanted, err)
		}
	}
}
