package gevreg_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/gevreg/gevreg/pkg/gevmodel"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

// style is one way to save a table. What is empty is as in the clean one.
type style struct {
	separator, date, amount, negative, missing string
	no, yes                                    string
	language                                   language.Tag
}

// save writes 9,000 rows. In the first block no day passes the 12th, no code has a leading zero, no cell is missing, and every flag is false.
func (s style) save(t *testing.T) gevreg.Table {
	rng, printer := rand.New(rand.NewPCG(1, 2)), message.NewPrinter(s.language)
	lines := []string{strings.Join([]string{"y", "opened", "amount", "code", "member"}, cmp.Or(s.separator, ","))}
	flags := []string{cmp.Or(s.no, "false"), cmp.Or(s.yes, "true")}
	for row := range 9000 {
		day, code, member, late := 1+rng.IntN(12), 10+rng.IntN(2), 0, row >= 8192
		if late {
			day, code, member = 1+rng.IntN(28), 9+rng.IntN(3), rng.IntN(2)
		}
		opened, amount, event := time.Date(2022+rng.IntN(3), time.Month(1+rng.IntN(12)), day, 0, 0, 0, 0, time.UTC), math.Round(3e5*rng.NormFloat64())/100, 0
		if rng.Float64() < 1/(1+math.Exp(1-amount/3000)) {
			event = 1
		}
		cell := fmt.Sprintf("%.2f", amount)
		switch {
		case late && row%50 == 0:
			cell = s.missing
		case s.amount != "" && amount < 0:
			cell = printer.Sprintf(s.negative, -amount)
		case s.amount != "":
			cell = printer.Sprintf(s.amount, amount)
		}
		cells := []string{flags[event], opened.Format(cmp.Or(s.date, time.DateOnly)), cell, fmt.Sprintf("%02d", code), flags[member]}
		lines = append(lines, `"`+strings.Join(cells, `"`+cmp.Or(s.separator, ",")+`"`)+`"`)
	}
	path := filepath.Join(t.TempDir(), "rows.csv")
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return gevreg.Files(path)
}

func TestMessyCopiesGiveTheCleanResult(t *testing.T) {
	t.Parallel()
	fit := func(data gevreg.Table) (*gevreg.Model, []float64) {
		m := must(gevreg.Fit(ctx, data, "y ~ amount + code + member + month(opened)", gevreg.FitOptions{
			Design: gevreg.Design{Where: `opened >= "2022-03-05" & opened <= "2024-07-01"`}, Family: gevreg.Family{Link: gevmodel.Logit}, Sampling: gevreg.Sampling{ESS: 100},
		}))
		var means []float64
		for _, e := range m.Estimates() {
			means = append(means, e.Mean)
		}
		return m, means
	}
	clean := style{}.save(t)
	cleanModel, want := fit(clean)
	if len(want) != 6 {
		t.Fatalf("the code needs two slopes: %v", cleanModel.Estimates())
	}
	same := func(a, b []float64) bool {
		return slices.EqualFunc(a, b, func(x, y float64) bool { return cmp.Compare(x, y) == 0 })
	}
	scoring := gevreg.PredictOptions{Scoring: gevreg.Scoring{Draws: 5}}
	scores, judged := must(cleanModel.Predict(ctx, clean, scoring)).P, must(cleanModel.Evaluate(ctx, clean, gevreg.EvaluateOptions{}))
	for _, s := range []style{
		{date: "1/2/2006 3:04 PM", amount: "$%.2f ", negative: "($%.2f)", missing: "#DIV/0!", no: "N", yes: "Y", language: language.English},
		{separator: ";", date: "02.01.2006", amount: "%.2f €", negative: "%.2f-", missing: "-", no: "FALSCH", yes: "WAHR", language: language.German},
		{separator: "\t", date: "02Jan2006", amount: "%.2f", negative: "−%.2f", missing: ".", no: "f", yes: "t", language: language.French},
	} {
		messy := s.save(t)
		model, got := fit(messy)
		if !same(got, want) {
			t.Errorf("%+v: the means are %v, want %v", s, got, want)
		}
		if !same(must(cleanModel.Predict(ctx, messy, scoring)).P, scores) || !same(must(model.Predict(ctx, clean, scoring)).P, scores) {
			t.Errorf("%+v: a fit of one copy scores the other differently", s)
		}
		if got := must(cleanModel.Evaluate(ctx, messy, gevreg.EvaluateOptions{})); got.Model != judged.Model {
			t.Errorf("%+v: judged as %+v, want %+v", s, got.Model, judged.Model)
		}
	}
}

func TestStoredTextIsALabelWhoseThousandsAreNotGuessed(t *testing.T) {
	t.Parallel()
	data := gevreg.InMemory(gevreg.Column{Name: "y", Numbers: []float64{0, 1, 0, 1}}, gevreg.Column{Name: "pay", Texts: []string{"900", "12.500", "12.500", "900"}})
	options := gevreg.FitOptions{Family: gevreg.Family{Link: gevmodel.Logit}, Sampling: gevreg.Sampling{ESS: 100}}
	if name := must(gevreg.Fit(ctx, data, "y ~ pay", options)).Estimates()[1].Name; name != "pay[900]" {
		t.Errorf("the slope is %s", name)
	}
	if _, err := gevreg.Fit(ctx, data, "y ~ as.numeric(pay)", options); err == nil || !strings.Contains(err.Error(), "a decimal or thousands") {
		t.Errorf("got %v", err)
	}
	data.Decimal, options.Where = ",", "pay == 12500"
	if used := must(gevreg.Fit(ctx, data, "y ~ 1", options)).Counts().Used; used != 2 {
		t.Errorf("%d rows hold 12,500", used)
	}
}
