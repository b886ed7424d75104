package table

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/base/notice"
)

// loans returns n rows of town, late and age, each written by the format, and the sums of late and age.
func loans(n int, format string) (text string, late int, age float64) {
	var out strings.Builder
	for i := range n {
		y, x := i%3/2, 20.5+float64(i*37%41)
		fmt.Fprintf(&out, format+"\n", []string{"Bern", "Zug", "Chur", "Sion"}[i%4], y, x)
		late, age = late+y, age+x
	}
	return out.String(), late, age
}

func loanRows(n int, format string) string {
	text, _, _ := loans(n, format)
	return text
}

const (
	loanHeader = "town,late,age\n"
	loanRow    = "%s,%d,%g"
)

var loanRequests = []Request{{Name: "town"}, {Name: "late"}, {Name: "age"}}

// readLoans returns the rows and the notes, of files that can be read twice.
func readLoans(options Options, texts ...string) (rows [][]string, notes string, err error) {
	files := inputs(texts...)
	for i := range files {
		files[i].Path = files[i].Name
	}
	table, err := Open(files, options)
	if err != nil {
		return nil, "", err
	}
	for block, err := range table.Blocks(loanRequests, 1) {
		if err != nil {
			return nil, "", err
		}
		rows = append(rows, spelled(block)...)
	}
	for _, note := range table.Notes() {
		notes += note.Text + "\n"
	}
	return rows, notes, nil
}

// The footers and rules are as the named programs write them.
func TestLinesThatAreNoRowsAreReported(t *testing.T) {
	t.Parallel()
	for _, n := range []int{12, 300} {
		rows, late, age := loans(n, loanRow)
		clean, lateFirst := loanHeader+rows, "late,age,town\n"+loanRows(n, "%[2]d,%[3]g,%[1]s")
		sums := fmt.Sprintf(",%d,%g\n", late, age)
		boxed, edge := loanRows(n, "| %-4s | %4d | %g |"), "+------+------+------+\n"
		want, _, _ := readLoans(Options{}, clean)
		for name, c := range map[string]struct{ text, note string }{
			"psql":            {" town | late | age \n------+------+------\n" + loanRows(n, " %s | %4d | %g") + "(300 rows)\n\n", `"(300 rows)"`},
			"psql -A":         {"town|late|age\n" + loanRows(n, "%s|%d|%g") + "(300 rows)\nTime: 1.204 ms\n", "2 lines below"},
			"psql border 2":   {edge + "| town | late | age |\n" + edge + boxed + edge + "(300 rows)\n", "as a rule"},
			"sqlcmd":          {"town late age\n---- ---- ----\n" + loanRows(n, "%s %4d %g") + "\n(300 rows affected)\n\nCompletion time: 2024-01-31T08:00:00.12+01:00\n", "2 lines below"},
			"sqlcmd -s":       {loanHeader + "----,----,---\n" + rows + "\n(300 rows affected)\n", "line 2 of part0 as a rule"},
			"SQL*Plus":        {"\nTOWN LATE AGE\n---- ---- ---\n" + loanRows(4, "%s %d %g") + "\nTOWN LATE AGE\n---- ---- ---\n" + loanRows(n, "%s %d %g")[len(loanRows(4, loanRow)):] + "\n300 rows selected.\n", "rows selected"},
			"MySQL":           {edge + "| town | late | age |\n" + edge + boxed + edge + "300 rows in set (0.00 sec)\n", "rows in set"},
			"grid":            {edge + "| town | late | age |\n+======+======+======+\n" + strings.ReplaceAll(boxed, "\n", "\n"+edge), "rules between"},
			"Markdown":        {"| town | late | age |\n|:-----|-----:|----:|\n" + boxed, "as a rule"},
			"short Markdown":  {"|town|late|age|\n|-|-|-|\n" + boxed + "| **Total** " + strings.ReplaceAll(sums[:len(sums)-1], ",", "|") + "|\n", "**Total**"},
			"open Markdown":   {"town | late | age\n--- | --- | ---\n" + loanRows(n, "%s | %d | %g"), "as a rule"},
			"fence":           {"```csv\n" + clean + "```", "1 line above"},
			"sep":             {"sep=:\ntown:late:age\n" + loanRows(n, "%s:%d:%g"), "1 line above"},
			"source":          {clean + "Source: Bank, London, 2024", "Source: Bank"},
			"padded source":   {clean + ",,\nSource: our books,,\nAmounts are in euros,,\n", "2 lines below"},
			"prose":           {lateFirst + "Sum lent under rule 1: 500\nConfidential\n", "2 lines below"},
			"named figure":    {lateFirst + "Rows exported:,300,\n", "Rows exported"},
			"rows trail":      {loanHeader + loanRows(n, loanRow+",") + "Source: a, b, c\n", "Source: a"},
			"prose after gap": {clean + "\nFor internal use, not for sale\n", "internal use"},
			"total":           {clean + "Total" + sums, "Total,"},
			"total and more":  {clean + "-----\nSumme" + sums + "Average,0.3,40\n\nQuelle: Amt\n", "4 lines below"},
			"formatted total": {clean + fmt.Sprintf("Grand Total,,\"$%.2f\"\n", age), "Grand Total"},
			"total over late": {lateFirst + "Total,1,\n", "Total,1"},
			"pandas' margins": {clean + "All" + sums, "All,"},
			"means":           {clean + fmt.Sprintf("Mean,%.2f,%.2f\n", float64(late)/float64(n), age/float64(n)), "Mean,"},
			"bare sums":       {clean + sums, "1 line below"},
			"other label":     {clean + "All towns" + sums, "All towns"},
			"one bare sum":    {clean + fmt.Sprintf(",,%g\n", age), "1 line below"},
			"placeholders":    {"X1,Y,X2\n" + clean, "1 line above"},
			"pandas' numbers": {"0,1,2\n" + clean, "1 line above"},
			"groups":          {"Place,Loan,\n" + clean, "1 line above"},
			"units":           {loanHeader + ",0/1,years\n" + rows, "as units"},
			"one unit":        {loanHeader + ",,[a]\n" + rows, "as units"},
			"questions":       {loanHeader + "Where do you live?,Were you late?,How old are you?\n" + rows, "as a second header"},
			"joined":          {"X1,Y,X2\n" + loanHeader + "-,%,years\n" + loanRows(4, loanRow) + "X1,Y,X2\n" + loanHeader + "-,%,years\n" + rows[len(loanRows(4, loanRow)):], "as units"},
		} {
			for _, options := range []Options{{}, {KeepEmptyRows: true}, {Columns: []string{"town", "late", "age"}}} {
				got, notes, err := readLoans(options, c.text)
				if err != nil || fmt.Sprint(got) != fmt.Sprint(want) || !strings.Contains(notes, c.note) {
					t.Errorf("%s, of %d rows, with %v: %d rows, %v, %s", name, n, options.Columns, len(got), err, notes)
				}
			}
		}
	}
}

func TestRealRowsAreKept(t *testing.T) {
	t.Parallel()
	rows := loanRows(40, loanRow)
	for _, text := range []string{
		rows + "Average,1,33\n", rows + "All,0,21.5\n", rows + "Total Energies,1,50\n", rows + "Note: moved,1,33\n", rows + "Source,,\n", rows + "\nBad Ems,,\n",
		rows + ",1,9999\n", rows + "---,---,---\nZug,1,2\n", "Total,0,30\n" + rows + "Total,1,31\n", rows + "Total,0,30\nZug,0,1\nTotal,1,31\n",
		"# 1,0,30\n" + rows + "# 2,,\n", "Thun,NA,?\n" + rows, "Zug,tbd,open\n" + rows, "-,-,-\n" + rows, "Thun,,tbd\n" + rows, ",#DIV/0!,n.a.\n" + rows,
	} {
		if got, notes, err := readLoans(Options{KeepEmptyRows: true}, loanHeader+text); err != nil || len(got) != strings.Count(text, ",")/2 || notes != "" {
			t.Errorf("%q: %d rows, %v, %s", strings.Replace(text, rows, "...", 1), len(got), err, notes)
		}
	}
}

func TestARowThatIsCutOffIsNoFooter(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ header, format, last string }{
		{loanHeader, loanRow, "Bad Ems an der Lahn,1,30"},
		{loanHeader, loanRow, "Total,1,30"},
		{"late,age,town\n", "%[2]d,%[3]g,%[1]s", "NA,-30.5,Bern"},
		{"late age town\n", "%[2]d %[3]g %[1]s", "1 30.5 Bern"},
		{"|town|late|age|\n|---|---|---|\n", "|%s|%d|%g|", "|Zug|1|30||"},
	} {
		for cut := 2; cut <= strings.LastIndexAny(c.last[:len(c.last)-1], ", |"); cut++ {
			if got, notes, err := readLoans(Options{}, c.header+loanRows(40, c.format)+c.last[:cut]); err == nil {
				t.Errorf("%q: %d rows, %s", c.last[:cut], len(got), notes)
			}
		}
	}
}

func TestDoubtStopsUntilItIsSettled(t *testing.T) {
	t.Parallel()
	rows, late, _ := loans(40, loanRow)
	names := []string{"town", "late", "age"}
	for _, c := range []struct {
		text, says string
		options    Options
		rows       int
	}{
		{loanHeader + rows + "Total,1,30\n", `line 42: "Total,1,30" may be a total`, Options{Footer: new(0)}, 41},
		{loanHeader + rows + fmt.Sprintf(",%d,9999\n\nSource: us\n", late), "line 42", Options{Footer: new(2)}, 40},
		{loanHeader + rows + "Zug\n", "line 42: the row has 1 cell", Options{Footer: new(1)}, 40},
		{"Ort,Verzug,Alter\n" + loanHeader + rows, "line 1: this line and line 2", Options{Skip: 1}, 40},
		{loanHeader + "Ort,Verzug,Alter\n" + rows, "both look like the header", Options{Columns: names}, 40},
		{rows, `line 1: "Bern,0,20.5" looks like a row`, Options{Columns: names}, 40},
		{"sep=,\n" + rows, "line 2", Options{Columns: names}, 40},
		{"a,b,c\n" + strings.Repeat("a,e,f\ng,b,c\n", 4), "looks like a row", Options{Columns: names}, 9},
	} {
		if _, _, err := readLoans(Options{}, c.text); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("got %v, want %q", err, c.says)
		}
		if got, _, err := readLoans(c.options, c.text); err != nil || len(got) != c.rows {
			t.Errorf("%s: %d rows, %v", c.says, len(got), err)
		}
	}
	if _, _, err := readLoans(Options{Footer: new(41)}, loanHeader+rows); err == nil || notice.Of(err).Code != LongFooter {
		t.Errorf("got %v for a footer longer than the file", err)
	}
}

func TestAHeaderWithNumbersIsNotedUnlessTheyAreYears(t *testing.T) {
	t.Parallel()
	for header, notes := range map[string]int{"Thun,1,33\n": 1, "town,2023,2024\n": 0, "town,late,2\n": 0} {
		if table, err := Open(inputs(header+loanRows(40, loanRow)), Options{}); err != nil || len(table.Notes()) != notes {
			t.Errorf("%q: %v", header, err)
		}
	}
}

func TestTheEndOfALongFile(t *testing.T) {
	t.Parallel()
	const n = 25_000 // more than is read at once
	rows, late, age := loans(n, loanRow)
	sums := fmt.Sprintf(",%d,%.1f\n", late, age)
	for _, footer := range []string{sums, "Total" + sums + "\n(25000 rows)\n"} {
		text := loanHeader + rows + footer
		if got, notes, err := readLoans(Options{}, gzipped(text)); err != nil || len(got) != n || !strings.Contains(notes, "from line 25002") {
			t.Errorf("%q: %d rows, %v, %s", footer, len(got), err, notes)
		}
		if _, _, err := read(inputs(text), Options{}); err == nil || notice.Of(err).Code != MaybeTotal {
			t.Errorf("%q in a pipe, which cannot be added up: %v", footer, err)
		}
		if splits, err := sameInSplits(t, Options{}, 50_000, text); splits < 5 || err != nil {
			t.Errorf("%q in %d splits: %v", footer, splits, err)
		}
	}
}

func TestASortedColumnIsNoTotal(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for i := range 100_000 {
		fmt.Fprintln(&text, 10_000_000/(100_000-i)) // Zipf's law
	}
	if rows, _, err := read(inputs("size\n"+text.String()), Options{}); err != nil || len(rows) != 100_000 {
		t.Errorf("%d rows, %v", len(rows), err)
	}
}

func TestEachPartHasItsOwnLayout(t *testing.T) {
	t.Parallel()
	rows, late, age := loans(12, loanRow)
	counted := loanHeader + rows + "(12 rows)\n"
	got, notes, err := readLoans(Options{}, loanHeader+rows, loanHeader+",%,years\n"+rows+fmt.Sprintf("Total,%d,%g\n", late, age), counted, counted, counted, loanHeader+"(0 rows)\n")
	if err != nil || len(got) != 60 || !strings.Contains(notes, "line 2 of part1 as units") || !strings.Contains(notes, "Likewise in 2 more files: part4, part5.") {
		t.Errorf("%d rows, %v, %s", len(got), err, notes)
	}
}

func TestEscapesAreOneRuleForAllParts(t *testing.T) {
	t.Parallel()
	const escaped, unsure, doubled = loanHeader + `"a\"b\" c",0,1` + "\n", loanHeader + `"c:\\d,e",0,1` + "\n", loanHeader + `"a""b"" c",0,1` + "\n"
	if got, _, err := readLoans(Options{}, escaped, unsure, doubled); err != nil || fmt.Sprint(got) != `[[a"b" c 0 1] [c:\d,e 0 1] [a"b" c 0 1]]` {
		t.Errorf("%v, %v", got, err)
	}
	if got, _, err := readLoans(Options{}, unsure, doubled); err != nil || got[0][0] != `c:\\d,e` {
		t.Errorf("%v, %v", got, err)
	}
	late := loanHeader + loanRows(sampleRecords, loanRow) + unsure[len(loanHeader):]
	for _, parts := range [][]string{{unsure, escaped}, {loanHeader, escaped, late}} {
		if _, _, err := readLoans(Options{}, parts...); err == nil || notice.Of(err).Code != MixedEscapes {
			t.Errorf("got %v", err)
		}
		if got, _, err := readLoans(Options{Quotes: QuotesBackslash}, parts...); err != nil || !strings.Contains(fmt.Sprint(got), `c:\d,e`) {
			t.Error(err)
		}
	}
}

func BenchmarkReadNumbers(b *testing.B) {
	text := "y,a,b,c,d\n" + strings.Repeat("0,-0.12345,1.54321,-2.00001,0.98765\n", 500_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		table, _ := Open(inputs(text), Options{})
		for _, err := range table.Blocks([]Request{{Name: "y"}, {Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}}, 1) {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}
