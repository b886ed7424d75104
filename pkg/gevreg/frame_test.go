package gevreg_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/parquet-go/parquet-go"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

func TestFrameOrdersLevelsAndKeepsNA(t *testing.T) {
	t.Parallel()
	type row struct {
		Y      bool   `parquet:"y"`
		Size   string `parquet:"size"`
		Answer string `parquet:"answer"`
	}
	var rows []row
	for i := range 630 {
		rows = append(rows, row{i%7 < 2, []string{"large", "medium", "small"}[i%3], []string{"yes", "no", "NA", "no", "yes"}[i%5]})
	}
	path := filepath.Join(t.TempDir(), "frame.parquet")
	if err := parquet.WriteFile(path, rows, parquet.KeyValueMetadata("gevreg.frame", `{"size": {"levels": ["tiny", "small", "medium", "large"], "ordered": true}}`)); err != nil {
		t.Fatal(err)
	}
	model, err := gevreg.Fit(t.Context(), gevreg.Files(path), "y ~ .", gevreg.FitOptions{Family: gevreg.Family{Xi: new(0.0)}})
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, estimate := range model.Estimates() {
		names = append(names, estimate.Name)
	}
	if diff := cmp.Diff([]string{"Intercept", "size[medium]", "size[large]", "answer[no]", "answer[yes]"}, names); diff != "" || model.Counts().Dropped != 0 {
		t.Error(diff, model.Counts())
	}
	text := filepath.Join(t.TempDir(), "third.csv")
	if err := os.WriteFile(text, []byte("size,answer\nsmall,NA\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	ofFrame, frameErr := model.Predict(t.Context(), gevreg.Files(path), gevreg.PredictOptions{})
	ofText, textErr := model.Predict(t.Context(), gevreg.Files(text), gevreg.PredictOptions{})
	if err := errors.Join(frameErr, textErr); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(ofFrame.P[2], ofText.P[0], cmpopts.EquateApprox(1e-12, 0)); diff != "" {
		t.Error("NA is another thing in CSV:", diff)
	}
	if _, err = gevreg.Fit(t.Context(), gevreg.Files(path), `y ~ I(size > "small")`, gevreg.FitOptions{}); err == nil || notice.Of(err).Code != "ranked-labels" {
		t.Error(err)
	}
}
