package table_test

// The files in testdata/xlsx and testdata/spark come from real writers, through write.py in each.

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
	decoder "github.com/gevreg/gevreg/internal/data/table/parquet"
	"github.com/gevreg/gevreg/internal/data/table/zipped"
)

var withAll = table.Options{Parquet: decoder.Open, Unzip: zipped.Open}

func workbook(t *testing.T, name string) string { return fixture(t, "../xlsx/"+name+".xlsx") }

// zipOf takes each name and then its content.
func zipOf(t *testing.T, members ...string) string {
	t.Helper()
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for pair := range slices.Chunk(members, 2) {
		member, err := w.Create(pair[0])
		if err == nil {
			_, err = io.WriteString(member, pair[1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return archive.String()
}

// edited changes a part of a workbook.
func edited(t *testing.T, book, part string, edit func(string) string) string {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(book), int64(len(book)))
	if err != nil {
		t.Fatal(err)
	}
	var members []string
	for _, f := range archive.File {
		r, _ := f.Open()
		content, _ := io.ReadAll(r)
		if members = append(members, f.Name, string(content)); strings.HasSuffix(f.Name, part) {
			members[len(members)-1] = edit(string(content))
		}
	}
	return zipOf(t, members...)
}

func sheetOf(t *testing.T, rows string) string {
	return edited(t, workbook(t, "xlsxwriter"), "sheet1.xml", func(string) string { return "<worksheet><sheetData>" + rows + "</sheetData></worksheet>" })
}

// copied is a sheet's text.
func copied(t *testing.T, file string, options table.Options) string {
	t.Helper()
	member, err := zipped.Open("book", strings.NewReader(file), int64(len(file)), options)
	if err != nil {
		t.Fatal(err)
	}
	sheet, err := member.Open()
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(sheet)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestCellsReadAsTheirValues(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"openpyxl", "openpyxl-1904", "openpyxl-iso", "xlsxwriter", "xlsxwriter-inline"} {
		rows, err := csv.NewReader(strings.NewReader(copied(t, workbook(t, name), withAll))).ReadAll()
		if err != nil || len(rows) < 26 {
			t.Fatal(name, len(rows), err)
		}
		for _, row := range rows[1:] {
			if row[0] != row[1] {
				t.Errorf("%s: got %q, want %q", name, row[0], row[1])
			}
		}
	}
}

func TestSheetWithNoReferencesOrWithPrefixes(t *testing.T) {
	t.Parallel()
	book := sheetOf(t, `<x:row><x:c t="str"><x:v>a_x000D_b</x:v></x:c><x:c/><x:c t="inlineStr"><x:is><x:t>東京</x:t><x:rPh><x:t>とうきょう</x:t></x:rPh></x:is></x:c></x:row>`+
		`<row r="3"><c><v>100000000000000101</v></c><c r="C3"><v>8.8999999999999996E-2</v></c></row><row><c t="str"><f>""</f><v></v></c><c r="C4"><v>1</v></c></row>`)
	if got, want := copied(t, book, withAll), "\"a b\",\"東京\"\n,\n100000000000000101,0.089\n,1\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWorkbooksAndZipsReadAsTheirCSV(t *testing.T) {
	t.Parallel()
	text, sheets := fixture(t, "../xlsx/table.csv"), workbook(t, "sheets")
	want, _, _ := read(inputs(text), withAll, "y", "x", "g")
	for name, c := range map[string]struct {
		file    string
		options table.Options
		line    int64
		notes   []notice.Code
	}{
		"a report":      {file: workbook(t, "report"), line: 5, notes: []notice.Code{table.HiddenRows, table.MergedCells, table.HiddenSheets, table.SkippedLines}},
		"a name":        {file: sheets, options: table.Options{Sheet: "all ROWS"}, line: 2},
		"a position":    {file: sheets, options: table.Options{Sheet: "1"}, line: 2},
		"text's flags":  {file: sheets, options: table.Options{Sheet: "1", Separator: ";", Quotes: table.QuotesNone, Encoding: "utf-16le", Decimal: ","}, line: 2},
		"totals":        {file: sheets, options: table.Options{Sheet: "Totals"}, line: 2, notes: []notice.Code{table.UnsavedFormula}},
		"a zip":         {file: zipOf(t, "a/", "", "a/t.csv", text, "__MACOSX/a/._t.csv", "x", "a/.DS_Store", "x", `a\Thumbs.db`, "x", "a/_SUCCESS", ""), line: 2},
		"with a readme": {file: zipOf(t, "README.txt", "x", "t.csv", text, "codes.pdf", "x"), line: 2, notes: []notice.Code{table.ChosenMember}},
		"a zipped book": {file: zipOf(t, "t.xlsx", sheets, "~$t.xlsx", "x"), options: table.Options{Sheet: "1"}, line: 2},
	} {
		c.options.Unzip = zipped.Open
		got, lines, err := read(inputs(c.file), c.options, "y", "x", "g")
		if diff := cmp.Diff(want, got); err != nil || diff != "" || lines[0] != c.line {
			t.Errorf("%s: %v\n%s", name, err, diff)
			continue
		}
		opened, _ := table.Open(inputs(c.file), c.options)
		var notes []notice.Code
		for _, note := range opened.Notes() {
			notes = append(notes, note.Code)
		}
		if !slices.Equal(slices.Sorted(slices.Values(notes)), slices.Sorted(slices.Values(c.notes))) {
			t.Errorf("%s has the notes %v", name, notes)
		}
	}
}

func TestMergedCellsFillTheirRows(t *testing.T) {
	t.Parallel()
	want, _, _ := read(inputs(fixture(t, "../xlsx/table.csv")), withAll, "y", "x", "g")
	got, _, err := read(inputs(workbook(t, "sheets")), table.Options{Unzip: zipped.Open, Sheet: "Merged"}, "y", "x", "g")
	slices.SortFunc(want, slices.Compare)
	slices.SortFunc(got, slices.Compare)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

// claiming is an archive whose last member says that it expands to a size.
func claiming(t *testing.T, size uint64, flags, method uint16, padding int, names ...string) string {
	t.Helper()
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, name := range names {
		member, err := w.CreateRaw(&zip.FileHeader{Name: name, Flags: flags, Method: method, UncompressedSize64: size, CompressedSize64: uint64(4 + padding)})
		if err != nil {
			t.Fatal(err)
		}
		_, _ = member.Write(append([]byte("PAR1"), make([]byte, padding)...))
	}
	_ = w.Close()
	return archive.String()
}

func TestBadWorkbooksAndZips(t *testing.T) {
	t.Parallel()
	text, report := fixture(t, "../xlsx/table.csv"), workbook(t, "report")
	var diagonal strings.Builder
	for row := range 60 {
		fmt.Fprintf(&diagonal, `<row r="%d">%s<c><v>1</v></c></row>`, 1_000_000+row, strings.Repeat("<c/>", row))
	}
	longText := edited(t, sheetOf(t, strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 1100)), "sharedStrings.xml", func(string) string {
		return `<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si><t>` + strings.Repeat("a", 1<<20) + "</t></si></sst>"
	})
	for _, c := range []struct{ file, sheet, want string }{
		{workbook(t, "sheets"), "", `5 sheets, "All rows", "Merged"`},
		{report, "Loans", `no sheet "Loans"; the sheets are "Blank", "Loans 2024", "Lookup"`},
		{report, "4", `no sheet "4"`},
		{report, "0", `no sheet "0"`},
		{report, "Blank", "is empty"},
		{sheetOf(t, ""), "", "no sheet of the workbook holds anything"},
		{workbook(t, "sheets"), "Formulas", "formula in cell B2"},
		{workbook(t, "formulas"), "", "formula in cell B2"},
		{report[:len(report)-30], "", "cut off or damaged"},
		{edited(t, report, "sheet2.xml", func(s string) string { return s[:strings.LastIndex(s, "<row ")] }), "", "cut off or damaged"},
		{edited(t, report, "sharedStrings.xml", func(string) string { return "" }), "", "the text of cell C1 is absent"},
		{sheetOf(t, `<row r="2000000"/>`), "", "cut off or damaged"},
		{sheetOf(t, diagonal.String()), "", "limit of 50,000,000 cells"},
		{longText, "", "limit of 1 GiB"},
		{claiming(t, 1<<40, 0, zip.Deflate, 0, "t.csv"), "", "200 times its size"},
		{claiming(t, 1<<63, 0, zip.Deflate, 0, "[Content_Types].xml", "xl/workbook.xml"), "", "200 times its size"},
		{claiming(t, 1<<30+1, 0, zip.Store, 6<<20, "[Content_Types].xml"), "", "limit of 1 GiB"},
		{claiming(t, 1<<30+1, 0, zip.Store, 6<<20, "t.parquet"), "", "limit of 1 GiB"},
		{claiming(t, 2, 0, zip.Store, 9, "t.csv"), "", "cut off or damaged"},
		{claiming(t, 4, 1, zip.Store, 0, "t.csv"), "", "a password"},
		{claiming(t, 4, 0, 9, 0, "t.csv"), "", "Deflate64"},
		{zipOf(t), "", "holds no table"},
		{zipOf(t, "train.csv", text, "test.csv", text), "", `2 files, "train.csv", "test.csv"`},
		{zipOf(t, "t.zip", zipOf(t, "t.csv", text)), "", "holds another"},
		{zipOf(t, "[Content_Types].xml", "", "xl/workbook.bin", ""), "", "xlsb"},
		{zipOf(t, "content.xml", "", "META-INF/manifest.xml", ""), "", "OpenDocument"},
	} {
		if _, _, err := read(inputs(c.file), table.Options{Parquet: decoder.Open, Unzip: zipped.Open, Sheet: c.sheet}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
