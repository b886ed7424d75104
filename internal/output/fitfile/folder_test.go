package fitfile_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/output/fitfile"
)

const version2 = "../../../driver/gevreg/testdata/version2"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func asJSON(t *testing.T, v any) string {
	t.Helper()
	text, err := json.Marshal(v)
	must(t, err)
	return string(text)
}

// savedAgain opens a fit of version 2, and saves it in the present format.
func savedAgain(t *testing.T) (f *fitfile.Result, path string) {
	t.Helper()
	f, err := fitfile.Load(store.Store{}, version2+"/exposure")
	must(t, err)
	path = filepath.Join(t.TempDir(), "fit")
	must(t, f.Save(fitfile.Folder(store.Store{}, path, false)))
	return f, path
}

func TestAFitComesBackAsItWasSaved(t *testing.T) {
	t.Parallel()
	want, path := savedAgain(t)
	got, err := fitfile.Load(store.Store{}, path)
	must(t, err)
	if a, b := asJSON(t, got.Fit), asJSON(t, want.Fit); a != b || !reflect.DeepEqual(got.Fit.Draws, want.Fit.Draws) {
		t.Errorf("got %s\nwant %s, and the same draws", a, b)
	}
}

func TestASpecOfVersion2IsMigratedAndComesBack(t *testing.T) {
	t.Parallel()
	old, err := fitfile.LoadSpec(version2 + "/spec.json")
	must(t, err)
	variables := old.Model.Spec.Variables
	zone := variables[slices.IndexFunc(variables, func(v design.Variable) bool { return slices.Contains(v.Levels, "east") })]
	if old.Model.Family.Priors != design.PlainPriors || !floats.EqualApprox(zone.Shares, []float64{36.0 / 120, 45.0 / 120, 39.0 / 120}, 1e-12) {
		t.Errorf("the priors are %q, and the zones' shares %v", old.Model.Family.Priors, zone.Shares)
	}
	var text bytes.Buffer
	must(t, old.Write(&text))
	path := filepath.Join(t.TempDir(), "spec.json")
	must(t, os.WriteFile(path, text.Bytes(), 0o600))
	got, err := fitfile.LoadSpec(path)
	must(t, err)
	if a, b := asJSON(t, got.Model), asJSON(t, old.Model); a != b || got.FormatVersion != fitfile.FormatVersion {
		t.Errorf("version %d holds %s\nwant %s", got.FormatVersion, a, b)
	}
}

func TestDamageIsRefusedByName(t *testing.T) {
	t.Parallel()
	replace := func(old, with string) func(string) string {
		return func(text string) string { return strings.Replace(text, old, with, 1) }
	}
	half := func(text string) string { return text[:len(text)/2] }
	for _, c := range []struct {
		file   string
		damage func(string) string
		want   string
	}{
		{"model.json", half, "model.json: it is damaged"},
		{"model.json", replace("gevreg fit", "gevreg spec"), "not a gevreg fit"},
		{"model.json", replace(`"format_version": `, `"format_version": 9`), "newer gevreg"},
		{"model.json", replace(`"model":`, `"gone":`), "no model"},
		{"draws-3.csv", half, "draws-3.csv: it is damaged"},
		{"draws-3.csv", func(text string) string { return strings.ReplaceAll(text, ",-", ",") }, "not the draws"},
	} {
		_, path := savedAgain(t)
		text, err := os.ReadFile(filepath.Join(path, c.file))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(path, c.file), []byte(c.damage(string(text))), 0o600))
		if _, err := fitfile.Load(store.Store{}, path); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestOnlyAFitAndNothingElseIsOverwritten(t *testing.T) {
	t.Parallel()
	f, path := savedAgain(t)
	if f.Save(fitfile.Folder(store.Store{}, path, false)) == nil {
		t.Error("a fit was overwritten unasked")
	}
	must(t, f.Save(fitfile.Folder(store.Store{}, path, true)))
	notes := filepath.Join(path, "notes.txt")
	must(t, os.WriteFile(notes, nil, 0o600))
	if err := f.Save(fitfile.Folder(store.Store{}, path, true)); err == nil || !strings.Contains(err.Error(), "notes.txt") {
		t.Errorf("got %v, want an error that names the user's file", err)
	}
	_, err := os.Stat(notes)
	must(t, err)
}
