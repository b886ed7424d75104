package table

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

func inputs(files ...string) (all []Input) {
	for i, text := range files {
		all = append(all, Input{Name: fmt.Sprint("part", i), Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }})
	}
	return all
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

// read returns the named columns, or all, as text, and the line of each row.
func read(files []Input, options Options, names ...string) (rows [][]string, lines []int64, err error) {
	table, err := Open(files, options)
	if err != nil {
		return nil, nil, err
	}
	if names == nil {
		names = table.Columns()
	}
	var requests []Request
	for _, name := range names {
		requests = append(requests, Request{Name: name})
	}
	for block, err := range table.Blocks(requests, 3) {
		if err != nil {
			return nil, nil, err
		}
		if len(rows)%BlockRows != 0 || block.Number(0) != int64(len(rows)) {
			return nil, nil, fmt.Errorf("a block starts at row %d, numbered %d", len(rows), block.Number(0))
		}
		rows = append(rows, spelled(block)...)
		for i := range block.Rows {
			lines = append(lines, block.Place(i).Line)
		}
	}
	return rows, lines, nil
}

func spelled(block *Block) [][]string {
	rows := make([][]string, block.Rows)
	for _, column := range block.Columns {
		coded := column.AsCodes()
		for i, code := range coded.Codes {
			rows[i] = append(rows[i], coded.Texts[code].Text)
		}
	}
	return rows
}

func TestEveryWayOfSavingReadsAlike(t *testing.T) {
	t.Parallel()
	const clean = "y,age,town\n1,30.5,Zürich\n0,,Bad Ems\n0,-2,Bern\n"
	want := [][]string{{"1", "30.5", "Zürich"}, {"0", "", "Bad Ems"}, {"0", "-2", "Bern"}}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	replaced := func(pairs ...string) []string { return []string{strings.NewReplacer(pairs...).Replace(clean)} }
	for name, files := range map[string][]string{
		"clean":          {clean},
		"no last end":    {strings.TrimSpace(clean)},
		"CRLF":           replaced("\n", "\r\n"),
		"CR":             replaced("\n", "\r"),
		"semicolons":     replaced(",", ";", ".", ","),
		"semicolon dots": replaced(",", ";"),
		"tab commas":     replaced(",", "\t", ".", ","),
		"pipes":          replaced(",", "|"),
		"spaces":         replaced(",", " , "),
		"trailing":       replaced("\n", ",\n"),
		"missing marks":  replaced(",,", `,\N,`),
		"exponent":       replaced("30.5", "+3.05E+01"),
		"quoted comma":   replaced("30.5", `"30,5"`),
		"aligned":        {"  y  age town\n  1 30.5 Zürich \n  0   NA \"Bad Ems\"\n  0   -2 Bern\n"},
		"BOM and titles": {"\ufeffPayers, late\nAll,,\n\n" + clean + "\n,,\n"},
		"rows trail":     {"y,age,town\n1,30.5,Zürich,\n0,,Bad Ems,\n0,-2,Bern,\n"},
		"R's row names":  {"\"y\" \"age\" \"town\"\n\"1\" 1 30.5 \"Zürich\"\n\"2\" 0 NA \"Bad Ems\"\n\"5\" 0 -2 \"Bern\"\n"},
		"Spark's quotes": {"note,y,age,town\n\"say \\\"a,b\\\"\",1,30.5,Zürich\n\"\\\\\",0,\"\",Bad Ems\n,0,-2,Bern\n"},
		"Hive's quotes":  {"note\x01y\x01age\x01town\n\"a\" b\x011\x0130.5\x01Zürich\n\"\x010\x01\x01Bad Ems\nc\x010\x01-2\x01Bern\n"},
		"Excel's sep":    {"sep=;\n" + strings.ReplaceAll(clean, ",", ";")},
		"split accents":  replaced("ü", "u\u0308"),
		"UTF-16":         {utf16},
		"gzip":           {gzipped(clean)},
		"joined":         {"\"y\",age,town\n1,30.5,Zürich\n\ufeff\"y\",age,town\n0,,Bad Ems\n0,-2,Bern\n"},
		"parts":          {"", "y,age,town\n1,30.5,Zürich", "y,age,town\n", gzipped("Town;Y;Age\nBad Ems;0;\nBern;0;-2\n"), "\n"},
	} {
		got, _, err := read(inputs(files...), Options{}, "y", "age", "town")
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestOptions(t *testing.T) {
	t.Parallel()
	want := [][]string{{"1", "1.234"}, {"0", ""}}
	for _, c := range []struct {
		text    string
		options Options
	}{
		{"1\x011.234\n0\x01\\N\n", Options{Columns: []string{"y", "x1"}}},
		{"x1,y\n1.234,1\n,0\n", Options{Columns: []string{"y", "x1"}}},
		{"1 1.234\n0 NA\n", Options{HeaderOptional: true}},
		{"y,x1\n1,1.234\n0,-999.0\n", Options{Missing: []string{"-999"}}},
		{"y\tx1\n1\t1,234\n0\t\n", Options{Decimal: ","}},
		{"y:x1\n1:1.234\n0:\n", Options{Separator: ":"}},
		{"Payers,late\n\ny,x1\n1,1.234\n0,\n", Options{Skip: 2}},
		{"y,x1,\xe9\n1,1.234,\xfc\n0,,\n", Options{Encoding: "windows-1252"}},
		{"y\tx1\tnote\n1\t1.234\t\"a\n0\t\t5\"\n", Options{Quotes: QuotesNone}},
	} {
		got, _, err := read(inputs(c.text), c.options, "y", "x1")
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", c.text, err, diff)
		}
	}
}

func TestFaultsGiveThePlace(t *testing.T) {
	t.Parallel()
	long := gzipped("y,x\n" + strings.Repeat("1,2\n", 100_000))
	for want, files := range map[string][]string{
		"part0, line 5: the row has 1 cell, but":          {"y,x\n1,\"a\nb\"\n\n1\n0,2\n"},
		"part0, line 2: the row has 3 cells":              {"y,x\n1,2,3\n0,2,3\n1,1,3\n"},
		"part0, line 3: a quote opens here":               {"y,x\n1,2\n0,\"3\n1,4\n"},
		`part0, line 2, column "x": text follows`:         {"y,x\n1,\"a\"b\n"},
		`part0, line 3, column "x": this is not UTF-8`:    {"y,x\n1,2\n1,Z\xfcrich\n"},
		"part0, line 1: the first line holds only number": {"1,2\n0,3\n"},
		`it lacks "x"; it adds "z"`:                       {"y,x\n1,2\n", "y,z\n1,2\n"},
		"part0, part1 is empty":                           {"", "\n\n"},
		"cut off or damaged":                              {long[:len(long)-20]},
		"part0, line 2: this row is longer":               {gzipped("y,x\n1," + strings.Repeat("9", 17<<20))},
		"part0, line 2: a pair of quotes joins 2 lines":   {"y\tx\tnote\n1\t2\t\"a\n0\t3\t5\"\n"},
		`part1, line 2, column "x": this is not UTF-8`:    {"y,x\n1,2\n", "y,x\n1,\x00\n"},
		"an ORC file":                         {"ORC\x0a\x06\x12\x04\x08\x03P\x00"},
		"it is JSON":                          {gzipped(`{"y":1,"x":2}`)},
		"more columns than the limit":         {gzipped("y" + strings.Repeat(",x", mostColumns) + "\n")},
		"the cells in use pass the limit":     {gzipped("y,x\n") + strings.Repeat(gzipped("1,"+strings.Repeat("a", 1<<20)+"\n"), 80)},
		"xlsx":                                {"PK\x03\x04..."},
		`columns 1 and 2 are both called "x"`: {"x,x\n1,2\n"},
	} {
		if _, _, err := read(inputs(files...), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRandomTablesWrittenByEncodingCSV(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "é", ",", ";", "\t", `"`, "\n", " ", "|", "7"}
	for trial := range 40 {
		want := make([][]string, rng.IntN(3*BlockRows>>(trial%8))+5)
		files := []string{}
		var wantLines []int64
		var text strings.Builder
		w, line := csv.NewWriter(&text), int64(0)
		w.Comma, w.UseCRLF = []rune{',', ';', '\t'}[trial%3], trial%2 == 0
		for i := range want {
			if i == 0 || rng.IntN(2000) == 0 {
				w.Flush()
				files, line = append(files, text.String()), 2
				text.Reset()
				_ = w.Write([]string{"n", "word", "mixed"})
			}
			word := "w"
			for range rng.IntN(4) {
				word += pieces[rng.IntN(len(pieces))]
			}
			want[i] = []string{FormatNumber(rng.NormFloat64()), word + "w", []string{"", "3", "x"}[rng.IntN(3)]}
			_ = w.Write(want[i])
			wantLines, line = append(wantLines, line), line+1+int64(strings.Count(word, "\n"))
		}
		w.Flush()
		got, lines, err := read(inputs(append(files, text.String())...), Options{})
		if err != nil || fmt.Sprintf("%q %v", got, lines) != fmt.Sprintf("%q %v", want, wantLines) {
			t.Fatalf("trial %d: %v\n%s%s", trial, err, cmp.Diff(want, got), cmp.Diff(wantLines, lines))
		}
	}
}

func TestOneColumnIsNotSplitAtAStraySpace(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"town\nBern\nBad Ems\n", "town\nBad Ems\nNew York\nLas Vegas\n", "town\nBern\na|b\n"} {
		if rows, _, err := read(inputs(text), Options{}, "town"); err != nil || len(rows) != strings.Count(text, "\n")-1 {
			t.Errorf("%q gave %q, %v", text, rows, err)
		}
	}
}

func TestDoubtfulMarksAreNotedOrFollowTheFirstFile(t *testing.T) {
	t.Parallel()
	table, err := Open(inputs("y;x\n1;9.071\n0;8.005\n"), Options{})
	if err != nil || len(table.Notes()) != 1 || !strings.Contains(table.Notes()[0].Text, `"9.071" in part0 could be a decimal or thousands`) {
		t.Errorf("%q, %v", table.Notes(), err)
	}
	rows, _, err := read(inputs("y\tx\n1\t2,5\n", "y\tx\n0\t1,250\n"), Options{}, "x")
	if err != nil || fmt.Sprint(rows) != "[[2.5] [1.25]]" {
		t.Errorf("%q, %v", rows, err)
	}
}

func TestEmptyRowsCanBeKept(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{"a,b\n1,2\n,\n\n3,4\n,\n,\n": "[2 3 5]", "a\n\n1\n\n\n2\n\n": "[2 3 4 5 6]"} {
		if _, lines, err := read(inputs(text), Options{KeepEmptyRows: true}); err != nil || fmt.Sprint(lines) != want {
			t.Errorf("%q gave lines %v, %v", text, lines, err)
		}
	}
}

func TestLongTextInAnUnusedColumnIsNotKept(t *testing.T) {
	t.Parallel()
	wide := gzipped("y,note,x\n") + strings.Repeat(gzipped("1,\""+strings.Repeat("a,", 1<<19)+"\",2\n"), 80)
	if rows, _, err := read(inputs(wide), Options{}, "x", "y"); err != nil || len(rows) != 80 || fmt.Sprint(rows[79]) != "[2 1]" {
		t.Errorf("%d rows, %v", len(rows), err)
	}
	if _, _, err := read(inputs(wide+gzipped("1,"+strings.Repeat("a", 999)+",2,3\n")), Options{}, "x"); err == nil || !strings.Contains(err.Error(), "line 82: the row has 4 cells") {
		t.Errorf("got %v for a ragged row", err)
	}
}

func TestNumbersAreExactlyThoseOfStrconv(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(3, 4))
	for range 100_000 {
		text := strconv.FormatFloat(rng.NormFloat64()*math.Pow(10, float64(rng.IntN(20)-6)), "fe"[rng.IntN(8)/7], rng.IntN(18), 64)
		want, _ := strconv.ParseFloat(text, 64)
		if got, ok := ParseNumber(text); !ok || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%s gave %v", text, got)
		}
	}
	for _, text := range []string{"", "-", ".", "Inf", "0x10", "1_000", "1e999", "1e", "1.2.3", "2024-01-02"} {
		if v, ok := ParseNumber(text); ok {
			t.Errorf("%q gave %v", text, v)
		}
	}
}

func TestLooksNumeric(t *testing.T) {
	t.Parallel()
	for want, texts := range map[bool][]string{
		true:  {"12", "$1,200.50", "12%", "1 234,5", "(45)", "−3", "-Inf", "3,50 €", "1'000", "1e999"},
		false: {"forty", "2024-01-02", "18-24", "3+", "A1", "1.2.3", "10:30", "-"},
	} {
		for _, text := range texts {
			if LooksNumeric(text) != want {
				t.Errorf("%q: want %v", text, want)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("y,x\n1,\"a\"\"\nb\"\n0,2\n")
	f.Add("title\n\ny;x\r\n1;2,5\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, options := range []Options{{}, {HeaderOptional: true}, {Columns: []string{"a", "b"}}, {KeepEmptyRows: true, Skip: 1}, {Quotes: QuotesBackslash}} {
			if rows, lines, err := read(inputs(text), options); err == nil && len(rows) > 0 && lines[len(rows)-1] < int64(len(rows)) {
				t.Errorf("row %d is on line %d", len(rows), lines[len(rows)-1])
			}
		}
	})
}

func TestVerbatimKeepsWhatTheModelDrops(t *testing.T) {
	t.Parallel()
	table, err := Open(inputs("y,x\n1,007\n0,NA\n0,\n1,-999\n"), Options{Missing: []string{"NA", "-999"}})
	if err != nil {
		t.Fatal(err)
	}
	var kept []string
	for block, err := range table.Blocks([]Request{{Name: "x", Verbatim: true}, {Name: "x"}}, 1) {
		if err != nil {
			t.Fatal(err)
		}
		for _, code := range block.Columns[0].Codes {
			kept = append(kept, block.Columns[0].Texts[code].Text)
		}
		if x := block.Columns[1]; x.Texts[x.Codes[0]].Number != 7 || x.Missing != 3 {
			t.Errorf("the ordinary column is %+v", x)
		}
	}
	if diff := cmp.Diff([]string{"007", "NA", "", "-999"}, kept); diff != "" {
		t.Error(diff)
	}
	if _, _, err := read(inputs("y,x\n1,2\n"), Options{}, "x", "X"); err == nil || !strings.Contains(err.Error(), "named twice") {
		t.Errorf("got %v for two requests of one column", err)
	}
}
