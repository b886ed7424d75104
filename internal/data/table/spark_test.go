package table_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/s2"
	"github.com/pierrec/lz4/v4"

	"github.com/gevreg/gevreg/internal/data/table"
)

func fromSpark(t *testing.T, name string) string { return fixture(t, "../spark/"+name) }

func packed(text string, through func(io.Writer) io.WriteCloser) string {
	var file bytes.Buffer
	w := through(&file)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return file.String()
}

func compressedTables(t *testing.T) map[string]string {
	text := fromSpark(t, "table.csv")
	return map[string]string{
		"deflate": fromSpark(t, "table.csv.deflate"), "Hadoop's Snappy": fromSpark(t, "table.csv.snappy"), "Hadoop's LZ4": fromSpark(t, "table.csv.lz4"),
		"lz4":    packed(text, func(w io.Writer) io.WriteCloser { return lz4.NewWriter(w) }),
		"Snappy": packed(text, func(w io.Writer) io.WriteCloser { return s2.NewWriter(w, s2.WriterSnappyCompat()) }),
	}
}

func TestSparksFilesReadAsTheirCSV(t *testing.T) {
	t.Parallel()
	want, _, _ := read(inputs(fromSpark(t, "table.csv")), withAll, "y", "x", "g")
	check := func(name string, want [][]string, files ...string) {
		got, _, err := read(inputs(files...), withAll, "y", "x", "g")
		if diff := cmp.Diff(want, got); err != nil || diff != "" || len(got) < 600 {
			t.Errorf("%s: %v\n%.500s", name, err, diff)
		}
	}
	for name, file := range compressedTables(t) {
		check(name, want, fromSpark(t, "empty.csv.deflate"), fromSpark(t, "empty.csv.snappy"), file, fromSpark(t, "empty.csv.lz4"))
		check(name+", joined", append(want[:600:600], want...), file+file)
	}
	check("joined after an empty part", want, fromSpark(t, "empty.csv.lz4")+fromSpark(t, "table.csv.lz4"))
	check("zipped", want, zipOf(t, "t.parquet", fromSpark(t, "lz4.parquet")))
	for _, name := range []string{"lz4", "lz4-v2", "fastparquet-lz4", "indexed"} {
		check(name, want, fromSpark(t, name+".parquet"))
	}
}

func TestCutOffCompressionIsAnError(t *testing.T) {
	t.Parallel()
	for name, file := range compressedTables(t) {
		if strings.HasPrefix(name, "Hadoop") { // these end in an empty block, whose loss is no loss
			file = strings.TrimSuffix(file, "\x00\x00\x00\x00")
		}
		for size, step := len(file)-1, 1; size > 10; size, step = size-step, 1+(len(file)-size)/12 {
			if _, _, err := read(inputs(file[:size]), withAll, "y"); err == nil || !strings.Contains(err.Error(), "cut off or damaged") {
				t.Errorf("%s: %d of %d bytes gave %v", name, size, len(file), err)
			}
		}
	}
	if _, _, err := read(inputs(strings.Repeat("\x00", 4096)), withAll); err == nil || errors.Is(err, table.ErrEmpty) {
		t.Errorf("a file of zeros gave %v", err)
	}
}

func TestTextIsNotTakenForCompression(t *testing.T) {
	t.Parallel()
	for text, encoding := range map[string]string{
		"x^2,y\n1,\xe9\n": "windows-1252", "x\x01y\n1\x01\xe9\n": "windows-1252", "x\x01k\x01y\n1\x012\x01é\n": "", "xڀ,y\n1,é\n": "",
		"\x00x\x00,\x00y\x00\n\x001\x00,\x00\xe9\x00\n": "utf-16be",
	} {
		if got, _, err := read(inputs(text), table.Options{Encoding: encoding}, "y"); err != nil || !cmp.Equal(got, [][]string{{"é"}}) {
			t.Errorf("%q gave %q, %v", text, got, err)
		}
	}
}

func TestDamagedLZ4PageIsAnError(t *testing.T) {
	t.Parallel()
	want, _, _ := read(inputs(fromSpark(t, "table.csv")), withAll, "y", "x")
	for name, hasChecksums := range map[string]bool{"../spark/lz4.parquet": true, "arrow-lz4-int96.parquet": false} {
		whole, refused := fixture(t, name), 0
		for at := len("PAR1."); at < 600; at += 3 {
			damaged := []byte(whole)
			damaged[at] ^= 0xf4
			got, _, err := read(inputs(string(damaged)), withAll, "y", map[bool]string{true: "x", false: "double"}[hasChecksums])
			if err != nil {
				refused++
			} else if hasChecksums && !cmp.Equal(want, got) {
				t.Errorf("a change to byte %d altered the rows", at)
			}
		}
		if refused == 0 {
			t.Errorf("no change to %s was noticed", name)
		}
	}
}
