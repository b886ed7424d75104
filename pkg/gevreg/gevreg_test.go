package gevreg_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gevreg/gevreg/pkg/gevreg"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func codeOf(err error) gevreg.Code {
	if n, ok := errors.AsType[*gevreg.Notice](err); ok {
		return n.Code
	}
	return ""
}

func writeLoans(t *testing.T) string {
	columns, text := loans().Columns, "default,debt,region\n"
	var rows strings.Builder
	for i, defaulted := range columns[0].Bools {
		fmt.Fprintf(&rows, "%v,%v,%s\n", defaulted, columns[1].Numbers[i], columns[2].Texts[i])
	}
	path := filepath.Join(t.TempDir(), "loans.csv")
	check(t, os.WriteFile(path, []byte(text+rows.String()), 0o600))
	return path
}

func TestFilesAndMemoryAgreeOnAnyNumberOfWorkers(t *testing.T) {
	t.Parallel()
	var statuses []string
	options := logit
	options.Run = gevreg.Run{Workers: 1, Progress: func(status string) { statuses = append(statuses, status) }}
	fromFile, err := gevreg.Fit(t.Context(), gevreg.Files(writeLoans(t)), "default ~ debt + region", options)
	check(t, err)
	if diff := cmp.Diff(model().Draws(), fromFile.Draws()); diff != "" {
		t.Error("the draws differ")
	}
	if !slices.Contains(statuses, "Sampling") {
		t.Errorf("the progress was %q", statuses)
	}
	own, err := fromFile.Evaluate(t.Context(), gevreg.Table{}, gevreg.EvaluateOptions{})
	if check(t, err); own.Rows.Kind != "held-out" {
		t.Errorf("its own table gave %+v", own.Rows)
	}
	if _, err := model().Evaluate(t.Context(), gevreg.Table{}, gevreg.EvaluateOptions{}); codeOf(err) != gevreg.NoOwnTable {
		t.Errorf("a fit from memory gave %v", err)
	}
}

func TestALoadedModelSavesTheSameFolder(t *testing.T) {
	t.Parallel()
	mixture, err := gevreg.Mix(t.Context(), loans(), "default ~ debt", gevreg.MixOptions{Components: 1})
	check(t, err)
	for _, m := range []*gevreg.Model{model(), mixture} {
		first, second := t.TempDir(), t.TempDir()
		check(t, m.Save(t.Context(), gevreg.Folder{Path: first}))
		check(t, must(gevreg.Load(t.Context(), first)).Save(t.Context(), gevreg.Folder{Path: second}))
		for _, file := range must(os.ReadDir(first)) {
			text := must(os.ReadFile(filepath.Join(second, file.Name())))
			if !bytes.Equal(must(os.ReadFile(filepath.Join(first, file.Name()))), text) {
				t.Errorf("%s differs", file.Name())
			}
			if file.Name() == "report.html" && !bytes.Contains(text, []byte("On the fitted rows")) {
				t.Error("the report has no calibration")
			}
		}
	}
}

func TestOneRowScoresAsInATable(t *testing.T) {
	t.Parallel()
	data := loans()
	data.Columns[1].Numbers[0], data.MissingIn = -999, map[string][]string{"debt": {"-999"}}
	m, err := gevreg.Fit(t.Context(), data, "default ~ ns(debt, 2) * region", gevreg.FitOptions{Design: gevreg.Design{KeepMissing: true}})
	check(t, err)
	debts, regions := []string{"0.5", " 1e-1 ", "NA", "-999", "2"}, []string{"north", " south", "north", "south", "west"}
	rules := gevreg.Scoring{Unseen: "average", Floor: 0.04}
	want, err := m.Predict(t.Context(), gevreg.InMemory(gevreg.Column{Name: "debt", Texts: debts}, gevreg.Column{Name: "region", Texts: regions}), gevreg.PredictOptions{Scoring: rules})
	check(t, err)
	scorer := must(m.Scorer(rules))
	var group sync.WaitGroup
	for i, number := range []float64{0.5, 0.1, math.NaN(), -999, 2} {
		group.Go(func() {
			for _, row := range []gevreg.Row{
				{Texts: map[string]string{"debt": debts[i], "region": regions[i]}},
				{Numbers: map[string]float64{"debt": number}, Texts: map[string]string{"region": regions[i]}},
			} {
				got, err := scorer.Score(row)
				if err != nil || math.Abs(got.P-want.P[i])+math.Abs(got.Lower-want.Lower[i])+math.Abs(got.Upper-want.Upper[i]) > 1e-12 || got.Unseen != (i == 4) {
					t.Errorf("%v gave %+v and %v, want %v", row, got, err, want.P[i])
				}
			}
		})
	}
	group.Wait()
	for want, row := range map[gevreg.Code]gevreg.Row{
		gevreg.AbsentColumn: {Numbers: map[string]float64{"debt": 1}},
		gevreg.NotScored:    {Numbers: map[string]float64{"debt": 1}, Texts: map[string]string{"region": ""}},
		"not-a-number":      {Numbers: map[string]float64{"debt": math.Inf(1)}, Texts: map[string]string{"region": "north"}},
	} {
		if _, err := scorer.Score(row); codeOf(err) != want {
			t.Errorf("%v gave %v, want the code %s", row, err, want)
		}
	}
}

func TestAFailedDiagnosticGivesTheModelAndAnError(t *testing.T) {
	t.Parallel()
	data, options := loans(), logit
	for i := 0; i < 5000; i += 15 {
		data.Columns[1].Numbers[i] = -999
	}
	options.Hint = func(n *gevreg.Notice) string { return "Mend " + n.Column + "." }
	m, err := gevreg.Fit(t.Context(), data, "default ~ debt", options)
	if m == nil || codeOf(err) != gevreg.FailedDiagnostic || !strings.HasSuffix(err.Error(), "Mend debt.") || strings.Contains(err.Error(), "--") {
		t.Fatalf("got %v and %v", m, err)
	}
	if n := m.Diagnostics()[0]; n.Kind != "failure" || n.Column != "debt" || !slices.Contains(n.Values, "-999") {
		t.Errorf("the diagnostic is %+v", n)
	}
	if _, err := m.Scorer(gevreg.Scoring{}); codeOf(err) != gevreg.FailedDiagnostic {
		t.Errorf("its scorer gave %v", err)
	}
	if found := must(m.Predict(t.Context(), data, gevreg.PredictOptions{})); found.Notices[0].Code != gevreg.FailedDiagnostic {
		t.Errorf("its predictions came with %q", found.Warnings)
	}
}

func TestInvalidOptionsAreNamed(t *testing.T) {
	t.Parallel()
	for want, options := range map[string]gevreg.FitOptions{
		"ESS must be between 100 and 100,000, not 5":  {Sampling: gevreg.Sampling{ESS: 5}},
		"Shards applies only to Method consensus":     {Sampling: gevreg.Sampling{Shards: 3}},
		"Holdout must be between 0 and 0.99, not NaN": {Design: gevreg.Design{Holdout: math.NaN()}},
		"Link cannot be Link(9)":                      {Family: gevreg.Family{Link: 9}},
	} {
		if _, err := gevreg.Fit(t.Context(), loans(), "default ~ debt", options); codeOf(err) != gevreg.InvalidOption || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEveryStageStopsWithItsContext(t *testing.T) {
	t.Parallel()
	for _, stage := range []string{"Reading", "Finding the mode", "Warming up", "Sampling"} {
		ctx, cancel := context.WithCancel(t.Context())
		options := gevreg.FitOptions{Run: gevreg.Run{Progress: func(status string) {
			if strings.HasPrefix(status, stage) {
				cancel()
			}
		}}}
		if m, err := gevreg.Fit(ctx, loans(), "default ~ debt", options); m != nil || !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled while %s, it gave %v", stage, err)
		}
		cancel()
	}
}

// The program can name nothing under internal, so it shows that the public types are enough.
func TestAProgramOutsideTheModuleBuilds(t *testing.T) {
	t.Parallel()
	folder, root := t.TempDir(), must(filepath.Abs("../.."))
	requirements := strings.Replace(string(must(os.ReadFile("../../go.mod"))), "module github.com/gevreg/gevreg", "module example.com/service", 1)
	for name, text := range map[string][]byte{
		"go.mod":  fmt.Appendf(nil, "%s\nrequire github.com/gevreg/gevreg v0.0.0\nreplace github.com/gevreg/gevreg => %q\n", requirements, root),
		"go.sum":  must(os.ReadFile("../../go.sum")),
		"main.go": must(os.ReadFile("testdata/service/main.go")),
	} {
		check(t, os.WriteFile(filepath.Join(folder, name), text, 0o600))
	}
	run := exec.CommandContext(t.Context(), "go", "run", ".", writeLoans(t), filepath.Join(folder, "fit"))
	run.Dir, run.Env = folder, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := run.CombinedOutput(); err != nil || string(out) != "held-out 0.4\n" {
		t.Errorf("%v\n%s", err, out)
	}
}

func BenchmarkScoreOneRow(b *testing.B) {
	const rows, predictors = 5000, 20
	rng, columns, row := rand.New(rand.NewPCG(3, 4)), []gevreg.Column{{Name: "y"}}, gevreg.Row{Numbers: map[string]float64{}}
	for j := range predictors {
		column := gevreg.Column{Name: fmt.Sprint("x", j)}
		for range rows {
			column.Numbers = append(column.Numbers, rng.NormFloat64())
		}
		columns, row.Numbers[column.Name] = append(columns, column), rng.NormFloat64()
	}
	for _, x := range columns[1].Numbers {
		columns[0].Bools = append(columns[0].Bools, rng.Float64() < 1/(1+math.Exp(2-x)))
	}
	scorer := must(must(gevreg.Fit(b.Context(), gevreg.InMemory(columns...), "y ~ .", gevreg.FitOptions{})).Scorer(gevreg.Scoring{}))
	for b.Loop() {
		_, err := scorer.Score(row)
		check(b, err)
	}
}

func TestAModelSharesNothingWithItsCaller(t *testing.T) {
	t.Parallel()
	data := loans()
	data.Missing, data.MissingIn = []string{"-1"}, map[string][]string{"debt": {"-999"}}
	data.Columns[1].Numbers[0], data.Columns[1].Numbers[1] = -999, 999
	fitted, _ := gevreg.Fit(t.Context(), data, "default ~ debt + region", gevreg.FitOptions{Family: logit.Family})
	if counts := fitted.Counts(); counts.Used != 4999 || counts.Dropped != 1 || counts.Events+counts.NonEvents != 4999 {
		t.Errorf("the counts are %+v", counts)
	}
	before := must(fitted.MarshalJSON())
	data.Missing[0], data.MissingIn["debt"][0], fitted.Diagnostics()[0].Values[0] = "2", "3", "4"
	if diff := cmp.Diff(string(before), string(must(fitted.MarshalJSON()))); diff != "" {
		t.Error(diff)
	}
}

func TestARowThatIsNotScoredHasNoNumbers(t *testing.T) {
	t.Parallel()
	scorer := must(model().Scorer(gevreg.Scoring{}))
	got, err := scorer.Score(gevreg.Row{Numbers: map[string]float64{"debt": math.NaN()}, Texts: map[string]string{"region": "north"}})
	if n, _ := errors.AsType[*gevreg.Notice](err); !math.IsNaN(got.P) || codeOf(err) != gevreg.NotScored || !slices.Equal(n.Values, []string{"debt"}) {
		t.Errorf("got %v and %v", got, err)
	}
}

func TestWrongCallsHaveCodes(t *testing.T) {
	t.Parallel()
	done, cancel := context.WithCancel(t.Context())
	cancel()
	_, stopped := gevreg.Fit(done, loans(), "default ~ debt", logit)
	_, noModel := gevreg.Compare(t.Context(), []*gevreg.Model{model(), nil}, loans(), gevreg.Judging{})
	got := []gevreg.Code{codeOf(stopped), codeOf(noModel), codeOf(model().Save(t.Context(), gevreg.Folder{}))}
	if want := []gevreg.Code{gevreg.Stopped, gevreg.InvalidOption, gevreg.InvalidOption}; !slices.Equal(got, want) || !errors.Is(stopped, context.Canceled) {
		t.Errorf("the codes are %v, want %v", got, want)
	}
}
