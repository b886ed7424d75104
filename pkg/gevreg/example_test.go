package gevreg_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gevreg/gevreg/pkg/gevmodel"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

// loans makes 5,000 rows whose log odds of default are −3 + 0.8·debt, and 1 more in the south.
func loans() gevreg.Table {
	const rows = 5000
	rng := rand.New(rand.NewPCG(1, 2))
	defaulted, debt, region := make([]bool, rows), make([]float64, rows), make([]string, rows)
	for i := range rows {
		south := rng.IntN(2)
		debt[i], region[i] = rng.NormFloat64(), []string{"north", "south"}[south]
		defaulted[i] = rng.Float64() < 1/(1+math.Exp(3-0.8*debt[i]-float64(south)))
	}
	return gevreg.InMemory(gevreg.Column{Name: "default", Bools: defaulted}, gevreg.Column{Name: "debt", Numbers: debt}, gevreg.Column{Name: "region", Texts: region})
}

var (
	ctx   = context.Background()
	logit = gevreg.FitOptions{Family: gevreg.Family{Link: gevmodel.Logit}, Design: gevreg.Design{Holdout: 0.3}}
	model = sync.OnceValue(func() *gevreg.Model { return must(gevreg.Fit(ctx, loans(), "default ~ debt + region", logit)) })
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func ExampleFit() {
	options := gevreg.FitOptions{Family: gevreg.Family{Link: gevmodel.Logit}}
	model, err := gevreg.Fit(context.Background(), loans(), "default ~ debt + region", options) // or gevreg.Files("loans.csv")
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range model.Estimates() {
		fmt.Printf("%s %.0f\n", e.Name, e.Mean)
	}
	// Output:
	// Intercept -3
	// debt 1
	// region[south] 1
}

func ExampleNotice() {
	data := gevreg.InMemory(gevreg.Column{Name: "y", Numbers: []float64{0, 1, 0}}, gevreg.Column{Name: "x", Texts: []string{"1", "2", "tbd"}})
	_, err := gevreg.Fit(ctx, data, "y ~ as.numeric(x)", gevreg.FitOptions{})
	if n, ok := errors.AsType[*gevreg.Notice](err); ok {
		fmt.Println(n.Code, n.Column, n.Place.Line)
	}
	// Output: not-a-number x 3
}

func ExampleMix() {
	mixture, err := gevreg.Mix(ctx, loans(), "default ~ debt + region", gevreg.MixOptions{Auto: true, MaxComponents: 2})
	if err != nil {
		log.Fatal(err)
	}
	share := mixture.Estimates()[0]
	fmt.Println(mixture.IsMixture(), share.Component, share.Name, share.Mean) // the rows are of one population
	// Output: true 1 weight 1
}

func ExampleLoad() {
	folder := gevreg.Folder{Path: must(os.MkdirTemp("", "loans-fit"))}
	defer os.RemoveAll(folder.Path)
	if err := model().Save(ctx, folder); err != nil {
		fmt.Println(err)
	}
	loaded, err := gevreg.Load(ctx, folder.Path)
	fmt.Println(loaded.Estimates()[1] == model().Estimates()[1], err)
	// Output: true <nil>
}

func ExampleModel_Save() {
	folder := gevreg.Folder{Path: must(os.MkdirTemp("", "loans-fit")), Overwrite: true}
	defer os.RemoveAll(folder.Path)
	if err := model().Save(ctx, folder); err != nil {
		fmt.Println(err)
	}
	for _, file := range must(os.ReadDir(folder.Path))[4:] { // after the draws
		fmt.Println(file.Name())
	}
	// Output:
	// model.json
	// report.html
	// summary.csv
}

func applicants() gevreg.Table {
	return gevreg.InMemory(
		gevreg.Column{Name: "id", Texts: []string{"a", "b"}},
		gevreg.Column{Name: "debt", Numbers: []float64{2, math.NaN()}},
		gevreg.Column{Name: "region", Texts: []string{"south", "north"}})
}

func ExampleModel_Predict() {
	found, err := model().Predict(ctx, applicants(), gevreg.PredictOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n%s\n", found.P, found.Warnings[0])
	// Output:
	// [0.4 NaN]
	// p is empty in 1 of 2 rows, for a missing predictor
}

func ExampleModel_PredictCSV() {
	var text strings.Builder
	if _, err := model().PredictCSV(ctx, applicants(), gevreg.CSV{Writer: &text, Keep: []string{"id"}}, gevreg.PredictOptions{}); err != nil {
		log.Fatal(err)
	}
	lines := strings.Fields(text.String())
	fmt.Println(lines[0], lines[2])
	// Output: id,p,p_lower,p_upper,flags b,,,,missing:debt
}

func ExampleScorer() {
	scorer, err := model().Scorer(gevreg.Scoring{Unseen: "average"}) // once; goroutines can share it
	if err != nil {
		log.Fatal(err)
	}
	p, err := scorer.Score(gevreg.Row{Numbers: map[string]float64{"debt": 2}, Texts: map[string]string{"region": "east"}})
	fmt.Printf("%v %.1f %v %v\n", scorer.Columns(), p.P, p.Unseen, err)
	// Output: [debt region] 0.3 true <nil>
}

func ExampleModel_Evaluate() {
	found, err := model().Evaluate(ctx, loans(), gevreg.EvaluateOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(found.Rows.Kind, found.Model.AUC > 0.7, found.Model.LogLoss < found.BaseRate.LogLoss)
	// Output: held-out true true
}

func ExampleValidate() {
	options := gevreg.ValidateOptions{FitOptions: logit, Folds: 3, Costs: gevreg.Costs{CostMiss: 9, CostAlarm: 1}}
	found, err := gevreg.Validate(ctx, loans(), "default ~ debt + region", options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(found.Folds), found.Gini.Lower > 0.4, found.Decision.Threshold, found.Decision.SavingOverNone > 0)
	// Output: 3 true 0.1 true
}

func ExampleModel_Drift() {
	later := loans()
	for i := range later.Columns[1].Numbers {
		later.Columns[1].Numbers[i]++
	}
	found, err := model().Drift(ctx, later, gevreg.DriftOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(found.Drifted, found.Predictors[0].Name, found.Predictors[0].Past)
	// Output: true debt [psi]
}

func ExampleModel_Settings() {
	saved, err := model().Settings()
	if err != nil {
		log.Fatal(err)
	}
	again := must(gevreg.Fit(ctx, loans(), saved.Formula, saved.Options()))
	fmt.Println(saved.Family.Link, again.Estimates()[1] == model().Estimates()[1])
	// Output: logit true
}

func ExampleExplanation() {
	scorer := must(model().Scorer(gevreg.Scoring{Reasons: 2}))
	found := must(scorer.Score(gevreg.Row{Numbers: map[string]float64{"debt": 9}, Texts: map[string]string{"region": "south"}}))
	fmt.Println(found.Explanation.Reasons[0].Term, found.Explanation.Reasons[1].Term, found.Flags)
	// Output: debt region out-of-range:debt
}

func ExampleCompare() {
	simpler := must(gevreg.Fit(ctx, loans(), "default ~ region", logit))
	found, err := gevreg.Compare(ctx, []*gevreg.Model{simpler, model()}, loans(), gevreg.Judging{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(found.Best)
	// Output: fit 2
}

func ExampleModel_Effects() {
	found, err := model().Effects(ctx, loans(), gevreg.EffectsOptions{Curve: []string{"region"}})
	if err != nil {
		log.Fatal(err)
	}
	change := found.Predictors[0].Changes[0]
	fmt.Printf("from %s to %s: %+.1f\n", change.From, change.To, change.Mean)
	// Output: from north to south: +0.1
}

func ExampleModel_WriteSummary() {
	var text strings.Builder
	if err := model().WriteSummary(&text); err != nil {
		log.Fatal(err)
	}
	first, _, _ := strings.Cut(text.String(), "\n")
	fmt.Println(first, len(model().Draws()), len(model().Diagnostics()))
	// Output: Model    default ~ debt + region; logit link 4 0
}

func ExampleInspect() {
	found, err := gevreg.Inspect(ctx, applicants(), gevreg.Run{})
	if err != nil {
		log.Fatal(err)
	}
	for _, column := range found.Columns {
		fmt.Println(column.Name, column.Type, column.Missing)
	}
	// Output:
	// id label 0
	// debt number 1
	// region label 0
}

func ExampleWriteSpec() {
	folder := must(os.MkdirTemp("", "loans"))
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "rows.csv")
	_ = os.WriteFile(path, []byte("y,x\n0,1\n1,2\n0,3\n1,1\n"), 0o600)
	remarks, err := gevreg.WriteSpec(ctx, gevreg.Files(path), "y ~ x", gevreg.SpecOptions{Path: filepath.Join(folder, "spec.json"), Family: logit.Family})
	fmt.Println(remarks.Notes, err)
	// Output: [4 of 4 rows can be used, with 2 events.] <nil>
}
