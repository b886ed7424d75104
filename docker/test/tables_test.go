//go:build cluster

package test

// This file checks that Hadoop's splits and codecs never change what a table says.

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"
)

// localRunner reads as the cluster does, in a fraction of the time.
var localRunner = []string{"-D", "mapreduce.framework.name=local"}

// rows has a missing cell in every tenth row.
func rows(from, to int, end string) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		x := strconv.Itoa(i * 37 % 101)
		if i%10 == 0 {
			x = "NA"
		}
		fmt.Fprintf(&text, "%d,%s%s", min(i%7, 1), x, end)
	}
	return text.String()
}

func spec(data string) []string {
	return []string{"gevreg", "spec", "--data", data, "--formula", "y ~ x"}
}

func (s session) gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(text))
	s.check(err)
	s.check(w.Close())
	return packed.String()
}

func TestEveryRowIsCountedOnce(t *testing.T) {
	s := newSession(t)
	bzipped, err := os.ReadFile("testdata/ten-rows.csv.bz2") // nine are complete
	s.check(err)
	for name, text := range map[string]string{
		"part-0.csv":     "\ufeffMonthly extract\r\n\r\ny,x\r\n" + rows(0, 3000, "\r\n"),
		"part-1.csv":     "",
		"part-2.csv":     "y,x\n",
		"part-3.csv.gz":  s.gzipped("y,x\n" + rows(3000, 4000, "\n")),
		"part-4.csv.bz2": string(bzipped),
		"part-5.csv":     "y,x\n" + strings.TrimSpace(rows(4000, 6000, "\n")),
		"part-6.csv":     "y,x\r" + rows(6000, 7000, "\r"),
		"part-7":         s.gzipped("y,x\n" + rows(7000, 8000, "\n")),
		"_SUCCESS":       "",
	} {
		s.write("parts/"+name, text)
	}
	const census = "7,209 of 8,010 rows can be used"
	data := s.put("parts")
	s.says(s.run(spec(data)...), census)
	s.says(s.run(spec(data+"/part-[0-7]*")...), census)
	s.says(s.run(onHadoop(spec(data), "--splits", "5")...), census)
	for _, splits := range []string{"1", "60"} {
		s.says(s.run(onHadoop(spec("parts"), append(localRunner, "--splits", splits)...)...), census)
	}
}

// Hadoop's own reader loses rows of each of these, or misreads them.
func TestNoRowIsLost(t *testing.T) {
	s := newSession(t)
	s.write("long.csv", "y,x,note\n"+rows(0, 20_000, ",a\n")+"1,2,bare\rreturn\n"+rows(0, 1000, ","+strings.Repeat("long ", 100)+"\n"))
	r := s.run(onHadoop(spec(s.put("long.csv")), "--splits", "3", "-D", "mapreduce.input.linerecordreader.line.maxlength=200")...)
	s.says(r, "18,901 of 21,001 rows", "with 3 maps")

	// This is a whole stream, and then another as far as the mark of its first block.
	bzipped, err := os.ReadFile("testdata/ten-rows.csv.bz2")
	s.check(err)
	s.write("cut/part-0.csv", "y,x\n"+rows(0, 100, "\n"))
	s.write("cut/part-1.csv.bz2", string(bzipped)+string(bzipped[:10]))
	s.refused(s.try(onHadoop(spec(s.put("cut")))...), "part-1.csv.bz2", "cut off")
	s.leftNothing()
}

func TestManyParts(t *testing.T) {
	s := newSession(t)
	for part := range 21_000 {
		s.write(fmt.Sprintf("parts/part-%05d-0b7e6a52-8d5c-4f3a-9c1e-2f6d8a4b7c90-c000.csv", part), "y,x\n"+rows(10*part, 10*part+10, "\n"))
	}
	s.says(s.run(onHadoop(spec("parts"), append(localRunner, "--splits", "4", "--scratch", "/work")...)...), "189,000 of 210,000 rows", "with 4 maps")
}

func TestBadCellReadsAsOnTheLocalEngine(t *testing.T) {
	s := newSession(t)
	for name, bad := range map[string]string{"word.csv": "1,forty\n", "ragged.csv": "1,2,3\n"} {
		s.write(name, "Title\ny,x\n"+rows(0, 300_000, "\n")+"\n"+bad+rows(0, 200_000, "\n")+bad)
		data := s.put(name)
		want, got := s.try(fit(data, "fit")...), s.try(onHadoop(fit(data, "fit"), "--splits", "4")...)
		s.refused(got, name+", line 300004")
		if lastLine(got) != lastLine(want) || strings.Contains(got.stderr, "task failed") || len(jobs(got)) != 1 {
			t.Errorf("want one attempt and\n%s\ngot\n%s", want.stderr, got.stderr)
		}
	}
	s.leftNothing()
}

func TestWhatCannotBeSplit(t *testing.T) {
	s := newSession(t)
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\ufeffy,x\r\n" + rows(0, 1000, "\r\n"))) {
		wide = append(wide, byte(unit&0xff), byte(unit>>8))
	}
	s.write("wide.csv", string(wide))
	s.says(s.run(onHadoop(spec(s.put("wide.csv")), "--splits", "2")...), "with 1 map", "900 of 1,000 rows")

	// Each line inside the quotes would pass for a row.
	s.write("notes.csv", "y,x,note\n"+rows(0, 500, ",\""+strings.Repeat("\n1,5,a", 100)+"\nend\"\n"))
	s.says(s.run(onHadoop(spec(s.put("notes.csv")), "--splits", "3")...), "reading each file in one map", "450 of 500 rows")

	whole := s.gzipped("y,x\n" + rows(0, 500_000, "\n"))
	s.write("cut.csv.gz", whole[:len(whole)/2])
	s.refused(s.try(onHadoop(spec("cut.csv.gz"), localRunner...)...), "cut off")
}

func TestOddNamesStayText(t *testing.T) {
	s := newSession(t)
	const column = `a, "b" $(touch ran) reporter:status:x`
	names := []string{`a b,c 'd' "e" $(touch ran) [1]*%20#`, "${user.name} {x,y} Zürich"}
	for i, name := range names {
		s.write("odd/"+name, `y,"`+strings.ReplaceAll(column, `"`, `""`)+"\"\n"+rows(500*i, 500*i+500, "\n"))
	}
	s.run("hdfs", "dfs", "-put", "odd", s.home)
	out := s.home + "/" + names[0]
	r := s.run(onHadoop(fit(s.home+"/odd", out, "--link", "logit"), "--job-name", column)...)
	s.says(r, "900 used, 100 dropped", column)
	if strings.Contains(r.stderr, "copying") {
		t.Errorf("a file that the maps can read in place was copied:\n%s", r.stderr)
	}
	s.says(s.run("gevreg", "summary", "--fit", out), column)
	s.says(s.run(onHadoop(fit("odd", "fit", "--link", "logit"), localRunner...)...), "900 used, 100 dropped")
	if _, err := os.Stat(s.folder + "/ran"); err == nil {
		t.Error("a name was run as a command")
	}
}
