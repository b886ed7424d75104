package score_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/engine/local"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/output/fitfile"
	"github.com/gevreg/gevreg/internal/output/report"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/score"
)

const stored = "../../driver/gevreg/testdata"

var storedFolders = []string{"version2/exposure", "version2/indicators", "mixture2/constant", "mixture2/features"}

// FuzzSavedFit damages a saved model. What loads must also print and score without a panic.
func FuzzSavedFit(f *testing.F) {
	for i, folder := range storedFolders {
		model, err := os.ReadFile(filepath.Join(stored, folder, "model.json"))
		if err != nil {
			f.Fatal(err)
		}
		f.Add(uint8(i), []byte(strings.Join(strings.Fields(string(model)), " ")))
	}
	scratch := f.TempDir()
	for _, folder := range storedFolders {
		if err := os.CopyFS(filepath.Join(scratch, folder), os.DirFS(filepath.Join(stored, folder))); err != nil {
			f.Fatal(err)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, model []byte) {
		folder := filepath.Join(scratch, storedFolders[int(which)%len(storedFolders)])
		if err := os.WriteFile(filepath.Join(folder, "model.json"), model, 0o600); err != nil {
			t.Fatal(err)
		}
		saved, err := fitfile.Load(store.Store{}, folder)
		if err != nil {
			return
		}
		var fit *score.Fit
		if saved.Mixture != nil {
			fit, _ = score.OfMixture(folder, saved.Mixture), report.MixtureText(io.Discard, saved.Mixture)
		} else {
			fit, _ = score.Thin(folder, saved.Fit, 4), report.Text(io.Discard, saved.Fit, nil)
		}
		const rows = "lapsed,age,zone,plan,years\nno,35,west,1,1\nyes,,east,2,2\n"
		opened, err := table.Open([]table.Input{{Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(rows)), nil }}}, table.Options{})
		if err != nil {
			t.Fatal(err)
		}
		plan, err := score.NewPredict(fit, opened, nil, score.Rules{Unseen: design.UnseenBaseline}, false)
		if err != nil {
			return
		}
		if counts, err := round.Write(local.New(opened, nil), plan, round.Output{Stream: io.Discard}); err == nil && counts.Rows != 2 {
			t.Errorf("scored %d rows of 2", counts.Rows)
		}
	})
}
