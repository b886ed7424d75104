package table

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/base/notice"
)

type seekableText struct{ *strings.Reader }

func (seekableText) Close() error { return nil }

// reading is all that a pass tells.
type reading struct {
	rows   [][]string
	places []notice.Place
	notes  []string
}

func (r *reading) add(t *Table, requests []Request) error {
	for block, err := range t.Blocks(requests, 1) {
		if err != nil {
			return err
		}
		r.rows = append(r.rows, spelled(block)...)
		for row := range block.Rows {
			r.places = append(r.places, block.Place(row))
		}
	}
	return nil
}

func (r *reading) finish(t *Table, err error) {
	if err != nil {
		*r = reading{notes: []string{err.Error()}}
		return
	}
	for _, note := range t.Notes() {
		r.notes = append(r.notes, note.Text)
	}
}

// sameInSplits requires splits of about each bytes to give the rows, places, notes and error of one pass, or else to fail with WholeFile.
func sameInSplits(t *testing.T, options Options, each int64, texts ...string) (splits int, err error) {
	t.Helper()
	files := inputs(texts...)
	for i, text := range texts {
		files[i].Path, files[i].Open = files[i].Name, func() (io.ReadCloser, error) { return seekableText{strings.NewReader(text)}, nil }
	}
	var want, got reading
	whole, _ := Open(files, options)
	driver, err := Open(files, options)
	if err != nil {
		t.Fatal(err)
	}
	var requests []Request
	for _, name := range whole.Columns() {
		requests = append(requests, Request{Name: name})
	}
	want.finish(whole, want.add(whole, requests))
	common := throughJSON(t, driver.Common())
	common.Options.Parquet = options.Parquet
	var linesBefore []int64
	for i := 0; i < len(files) && err == nil; i++ {
		var stretches []Stretch
		stretches, err = driver.Cut(files[i], int64(len(texts[i])), each)
		for lines := int64(0); len(stretches) > 0 && err == nil; stretches, splits = stretches[1:], splits+1 {
			split := common.Split(splits, files[i:i+1], stretches[0])
			err, linesBefore = got.add(split, requests), append(linesBefore, lines)
			found := throughJSON(t, split.Found())
			if SettlePlaces(&found, linesBefore); err == nil {
				err, lines = driver.Learn(found), lines+found.Lines
			}
		}
	}
	if SettlePlaces(&got.places, linesBefore); err != nil {
		failure := notice.Of(err)
		if SettlePlaces(&failure, linesBefore); failure.Code == WholeFile {
			return splits, err
		}
		err = failure
	}
	if got.finish(driver, err); !slices.EqualFunc(got.rows, want.rows, slices.Equal) || !slices.Equal(got.places, want.places) || !slices.Equal(got.notes, want.notes) {
		t.Errorf("in splits of %d bytes, %d rows and %q; whole, %d rows and %q", each, len(got.rows), got.notes, len(want.rows), want.notes)
	}
	return splits, err
}

func TestSplitsReadAsTheWholeFile(t *testing.T) {
	t.Parallel()
	// No cut falls in a file's last 32 KB, so long rows fill that.
	few, tail := loanRows(30, loanRow), loanRows(40, "%s"+strings.Repeat("x", 900)+",%d,%g")
	for name, text := range map[string]string{
		"title and mark":   "\ufeffA title\n\n" + loanHeader + ",0/1,years\n" + few + tail,
		"CRLF":             strings.ReplaceAll(loanHeader+few+"\n"+few+tail, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(loanHeader+few+tail, "\n", "\r"),
		"CR in a cell":     loanHeader + few + "Be\rrn,1,2\n" + tail,
		"joined by cat":    loanHeader + few + ",,\n\ufeff" + loanHeader + few + tail,
		"empty rows":       loanHeader + few + strings.Repeat(",,\n", 200) + few + tail + ",,\n",
		"empty to the end": loanHeader + few + strings.Repeat(",,"+strings.Repeat(" ", 100)+"\n", 330),
		"rule and footer":  loanHeader + few + few + "-----\n" + few + "-----\n" + tail + "\n(130 rows)\n",
		"ragged":           loanHeader + few + few + few + "Bern,1\n" + tail,
		"no last line end": loanHeader + few + strings.TrimSpace(tail),
	} {
		for each := int64(131); each < 1000; each += 37 {
			splits, err := sameInSplits(t, Options{KeepEmptyRows: each%2 == 0}, each, text)
			if splits < 2 || (err != nil) != (name == "ragged") {
				t.Errorf("%s, in %d splits: %v", name, splits, err)
			}
		}
	}
}

func TestQuotedLineBreaksAreNeverMisread(t *testing.T) {
	t.Parallel()
	text := loanHeader + loanRows(20, loanRow) + "\"a\nZug,1,2\nb\",1,2\n" + loanRows(40, "%s"+strings.Repeat("x", 900)+",%d,%g")
	start, refused := int64(strings.IndexByte(text, '"')), 0
	for each := start - 5; each < start+30; each++ {
		if _, err := sameInSplits(t, Options{}, each, text); err != nil {
			refused++
		}
	}
	if want := len("\"a\nZug,1,2\n"); refused != want {
		t.Errorf("%d cuts were refused, and %d lie within the record but not in its last line", refused, want)
	}
}

func TestEscapesAreJudgedAcrossSplits(t *testing.T) {
	t.Parallel()
	rows := loanRows(30_000, loanRow)
	escaped, unsure := loanHeader+`"a \"b\", c",1,2`+"\n"+loanRows(9, loanRow), loanHeader+rows+`"a\\b",1,2`+"\n"+rows
	if _, err := sameInSplits(t, Options{}, 100_000, unsure, escaped); err == nil || notice.Of(err).Code != MixedEscapes {
		t.Errorf("got %v", err)
	}
}

func TestOnlyPlainTextIsCut(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&text, "Bern,1,%d\n", i*7919)
	}
	for name, c := range map[string]struct {
		text    string
		options Options
	}{
		"gzip":    {text: gzipped(loanHeader + text.String())},
		"UTF-16":  {text: "\xff\xfe" + strings.Join(strings.Split(loanHeader+text.String(), ""), "\x00") + "\x00"},
		"Latin-1": {loanHeader + "Gen\xe8ve,1,2\n" + text.String(), Options{Encoding: "latin1"}},
	} {
		if splits, err := sameInSplits(t, c.options, 1000, c.text); splits != 1 || err != nil {
			t.Errorf("%s: %d splits, %v", name, splits, err)
		}
	}
}
