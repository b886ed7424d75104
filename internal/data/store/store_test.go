package store

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/base/notice"
)

var local Store

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inFolder makes files, each of which holds its own name, in a new current folder.
func inFolder(t *testing.T, names ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, name := range names {
		check(t, os.MkdirAll(filepath.Dir(name), 0o750))
		check(t, os.WriteFile(name, []byte(name), 0o600))
	}
}

func wantNames(t *testing.T, folder string, want ...string) {
	t.Helper()
	if got, err := local.At(folder).List(folder); err != nil || !slices.Equal(got, want) {
		t.Errorf("%s holds %q, %v; want %q", folder, got, err, want)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := local.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

// wantError takes part of a text, or a code.
func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) && notice.Of(err).Code != notice.Code(text) {
		t.Errorf("got %v; want %q", err, text)
	}
}

func writing(text string, failure error) func(io.Writer) error {
	return func(w io.Writer) error {
		if _, err := io.WriteString(w, text); err != nil {
			return err
		}
		return failure
	}
}

func TestInputs(t *testing.T) {
	inFolder(t, "parts/b", "parts/a", "parts/_SUCCESS", "parts/.a.crc", "odd [1].csv", "nested/inner/a", "bare/_SUCCESS")
	for path, want := range map[string][]string{"parts": {"parts/a", "parts/b"}, "p*/*": {"parts/a", "parts/b"}, "odd [1].csv": {"odd [1].csv"}} {
		found, err := local.Inputs([]string{path})
		check(t, err)
		var got []string
		for _, input := range found {
			got = append(got, filepath.ToSlash(input.Name))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s gives %q; want %q", path, got, want)
		}
	}
	for paths, want := range map[string]string{"none": "cannot read none", "nested": "holds a folder", "bare": "no part files", "parts ./parts/a": "named twice"} {
		_, err := local.Inputs(strings.Fields(paths))
		wantError(t, err, want)
	}
}

func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	inFolder(t, "out")
	wantError(t, local.CheckFile("out", false), string(Exists))
	bad := errors.New("a bad cell")
	if err := local.WriteFile("out", writing("half", bad)); err == nil || err.Error() != bad.Error() {
		t.Errorf("got %v; want the content's own error", err)
	}
	wantContent(t, "out", "out")
	check(t, local.WriteFile("out", writing("new", nil)))
	wantContent(t, "out", "new")
	wantNames(t, ".", "out")
}

func TestFailedWriteKeepsTheOldFolder(t *testing.T) {
	inFolder(t, "fit/old")
	folder := Folder{Path: "fit", Replaceable: func([]string) error { return nil }}
	wantError(t, folder.Check(), string(Exists))
	folder.Overwrite = true
	wantError(t, folder.Write([]File{{Name: "a", Write: writing("a", nil)}, {Name: "b", Write: writing("", io.ErrShortWrite)}}), "cannot write fit")
	wantNames(t, "fit", "old")
	check(t, folder.Write([]File{{Name: "a", Write: writing("a", nil)}}))
	wantNames(t, "fit", "a")
	wantNames(t, ".", "fit")
}

func TestInterruptedReplacementIsUndone(t *testing.T) {
	inFolder(t, ".fit.previous/old")
	local.Restore("fit")
	wantNames(t, "fit", "old")
}

func TestPartsReplaceOnlyTheirOwnKind(t *testing.T) {
	inFolder(t, "z", "a", "c", "data/part-00000.csv", "data/_SUCCESS")
	check(t, local.PartsAt("out", false).Adopt([]string{"z", "a"}))
	wantNames(t, "out", "_SUCCESS", partsMark, "part-00000.csv", "part-00001.csv")
	wantContent(t, "out/part-00000.csv", "z")
	wantError(t, local.PartsAt("out", false).Check(), string(Exists))
	check(t, local.PartsAt("out", true).Adopt([]string{"c"}))
	wantNames(t, "out", "_SUCCESS", partsMark, "part-00000.csv")
	wantError(t, local.PartsAt("data", true).Check(), "will not be replaced")
}
