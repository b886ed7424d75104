package gevreg_test

import (
	"bufio"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/gevreg/gevreg/pkg/gevmodel"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

// tall writes the table of that name in docs/performance.md, with 1,000,000 rows.
func tall(b *testing.B) string {
	path, rng := filepath.Join(b.TempDir(), "tall.csv"), rand.New(rand.NewPCG(1, 2))
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	out, line := bufio.NewWriter(file), []byte("y")
	for j := range 20 {
		line = strconv.AppendInt(append(line, ",x"...), int64(j+1), 10)
	}
	for range 1_000_000 + 1 {
		_, _ = out.Write(append(line, '\n')) // Flush reports a failure
		shared, eta := rng.NormFloat64(), -4.9
		line = append(line[:0], '0')
		for j := range 20 {
			x := 0.8*rng.NormFloat64() + 0.6*shared
			line, eta = strconv.AppendFloat(append(line, ','), x, 'f', 5, 64), eta+x*(-0.25+0.55*float64(j)/19)
		}
		if rng.Float64() < gevmodel.Logit.Prob(eta, 0) {
			line[0] = '1'
		}
	}
	if err := errors.Join(out.Flush(), file.Close()); err != nil {
		b.Fatal(err)
	}
	return path
}

// BenchmarkFiveFolds gives the time of five folds as a multiple of one fit's, which should be at most 4.
func BenchmarkFiveFolds(b *testing.B) {
	data := gevreg.Files(tall(b))
	for _, link := range []gevmodel.Link{gevmodel.Logit, gevmodel.GEV} {
		b.Run(link.String(), func(b *testing.B) {
			var fitting, validating time.Duration
			options := gevreg.FitOptions{Family: gevreg.Family{Link: link}}
			for b.Loop() {
				began := time.Now()
				_, fitErr := gevreg.Fit(b.Context(), data, "y ~ .", options)
				fitted := time.Now()
				_, err := gevreg.Validate(b.Context(), data, "y ~ .", gevreg.ValidateOptions{FitOptions: options})
				if fitting, validating = fitting+fitted.Sub(began), validating+time.Since(fitted); fitErr != nil || err != nil {
					b.Fatal(fitErr, err)
				}
			}
			b.ReportMetric(fitting.Seconds()/float64(b.N), "s/fit")
			b.ReportMetric(validating.Seconds()/fitting.Seconds(), "fits/validation")
		})
	}
}
