//go:build sql

package query_test

// This file tries the columns whose meaning comes from how the fitted Parquet file stored them.

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/pkg/gevmodel"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

type storedRow struct {
	Y        bool    `parquet:"y"`
	Category string  `parquet:"grade"`
	Text     string  `parquet:"amount"`
	Single   float32 `parquet:"a"`
	Days     float64 `parquet:"span"`
}

func TestEnginesReadColumnsAsTheyWereStored(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	singles := []float32{0, 0.1, 0.4, -0.7, 1, 1000, 0.001, 1048576.25, 16777216, 123456792}
	for range 90 {
		singles = append(singles, float32(r.NormFloat64()*math.Pow10(r.IntN(20)-10)))
	}
	var fitted []storedRow
	var rows []row
	for i := range 1000 {
		single, hours := singles[i%len(singles)], 5*(i%7)
		fitted = append(fitted, storedRow{r.IntN(9) < 1+i%5, strconv.Itoa(i % 5), strconv.Itoa(i % 3), single, float64(hours) / 24})
		rows = append(rows, row{"grade": fmt.Sprint(i%5, ".0"), "amount": fmt.Sprint(i%3, ".00"), "a": fmt.Sprint(float64(single)), "span": fmt.Sprint(hours, " hours")})
	}
	data := gevreg.Table{Paths: []string{filepath.Join(t.TempDir(), "rows.parquet")}}
	out := must(os.Create(data.Paths[0]))(t)
	check(t, parquet.Write(out, fitted, parquet.KeyValueMetadata(table.FrameKey, `{"grade": {"stored": "number"}, "span": {"stored": "duration"}}`)))
	check(t, out.Close())

	rows, scoring := rows[:len(singles)], gevreg.Scoring{Draws: 3}
	for _, terms := range []string{`(1 | grade) + I(amount == "1")`, `amount + I(grade == "2")`, "(1 | a) + I(a > 0.1)", "factor(span)"} {
		model, err := gevreg.Fit(t.Context(), data, "y ~ "+terms, gevreg.FitOptions{Family: gevreg.Family{Link: gevmodel.Logit}})
		check(t, err)
		want := must(model.Predict(t.Context(), data, gevreg.PredictOptions{Scoring: scoring}))(t).P[:len(rows)]
		eachEngine(t, func(t *testing.T, s *session) {
			s.create(t, "t", rows, true)
			hasSpan := terms == "factor(span)"
			if hasSpan && (s.dialect == "sqlite" || s.dialect == "spark") {
				_, err := model.Export(t.Context(), gevreg.ExportOptions{SQL: s.dialect, Table: "t"})
				fails(t, terms, "was fitted as durations")(result{Error: fmt.Sprint(err)})
				return
			}
			if !hasSpan {
				s.add(s.export(t, model, "t", scoring), agrees(t, terms, rows, want))
				return
			}
			s.must(t, "CREATE VIEW spans AS SELECT line, grade, amount, a, CAST(span AS INTERVAL) AS span FROM t")
			s.add(s.export(t, model, "spans", scoring), agrees(t, terms, rows, want))
			s.must(t, "CREATE VIEW counts AS SELECT line, line AS span FROM t")
			s.add(s.export(t, model, "counts", scoring), fails(t, terms, "a cell is not an interval"))
		})
	}
}
