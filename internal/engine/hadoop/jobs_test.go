package hadoop

// These tests run the engine and both tasks in this process, over many more ways of
// cutting a table than a cluster has time for. docker/test runs the same code on Hadoop.

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/store/site"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/engine/local"
	"github.com/gevreg/gevreg/internal/method/consensus"
	"github.com/gevreg/gevreg/internal/method/groups"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/task"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// save returns a folder of parts.
func save(t *testing.T, texts ...string) string {
	t.Helper()
	folder := t.TempDir()
	for i, text := range texts {
		check(t, os.WriteFile(filepath.Join(folder, fmt.Sprintf("part%04d", i)), []byte(text), 0o600))
	}
	return folder
}

func openTable(t *testing.T, folder string) *table.Table {
	t.Helper()
	inputs, err := store.Store{}.Inputs([]string{folder})
	check(t, err)
	opened, err := table.Open(inputs, table.Options{})
	check(t, err)
	t.Cleanup(opened.Close)
	return opened
}

// streaming is an engine whose jobs are fed, sorted and partitioned as Streaming would.
type streaming struct {
	*Engine
	jobs     []task.Job
	shuffled []int
}

func newStreaming(t *testing.T, splits int, source table.Source) *streaming {
	t.Helper()
	folder := t.TempDir()
	e := &Engine{
		Options: Options{Splits: splits, Say: func(string) {}}, table: source, install: &installation{Site: &site.Site{}},
		env: new(parallel.Env).OrDefault(), work: filepath.Join(folder, "work"), scratch: filepath.Join(folder, "scratch"),
	}
	e.files, _ = source.(*table.Table)
	s := &streaming{Engine: e}
	e.stream = s.stream
	return s
}

func (s *streaming) stream(_ *report, arguments []string) error {
	after := func(flag string) string {
		return strings.TrimPrefix(arguments[slices.Index(arguments, flag)+1], "file://")
	}
	var job task.Job
	text, err := os.ReadFile(filepath.Join(s.work, jobFile))
	indexes, indexErr := os.ReadFile(after("-input"))
	own := task.Task{Environment: task.Environment{Output: after("-output")}}
	if err := errors.Join(err, indexErr, json.Unmarshal(text, &job), os.Mkdir(own.Output, 0o700)); err != nil {
		return err
	}
	for _, argument := range arguments {
		if count, found := strings.CutPrefix(argument, "mapreduce.job.reduces="); found {
			own.Reduces, _ = strconv.Atoi(count)
		}
	}
	shuffles, size := make([][]string, own.Reduces), 0
	for partition, index := range slices.Backward(slices.Collect(bytes.Lines(indexes))) {
		var out bytes.Buffer
		if err = errors.Join(err, job.Map(own, bytes.NewReader(index), &out)); own.Reduces == 0 {
			err = errors.Join(err, os.WriteFile(partFile(own.Output, partition), out.Bytes(), 0o600))
			continue
		}
		for line := range strings.Lines(out.String()) {
			route, _, _ := strings.Cut(line, "\t")
			p := task.Partition(route, own.Reduces)
			shuffles[p], size = append(shuffles[p], line), size+len(line)
		}
	}
	for own.Partition = range shuffles {
		var out bytes.Buffer
		sorted := strings.Join(slices.Sorted(slices.Values(shuffles[own.Partition])), "")
		err = errors.Join(err, job.Reduce(own, strings.NewReader(sorted), &out), os.WriteFile(partFile(own.Output, own.Partition), out.Bytes(), 0o600))
	}
	s.jobs, s.shuffled = append(s.jobs, job), append(s.shuffled, size)
	return err
}

// rows has a missing cell in every tenth row.
func rows(from, to int, end string) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		x := fmt.Sprint(i * 37 % 101)
		if i%10 == 0 {
			x = "NA"
		}
		fmt.Fprintf(&text, "%d,%s%s", min(i%7, 1), x, end)
	}
	return text.String()
}

var splitCounts = []int{1, 3, 7, 100}

func surveyOf(engine round.Engine, formula string, perOutcome int) (*survey.Survey, error) {
	return survey.Run(engine, design.Request{Formula: formula}, design.Family{Link: gevmodel.Logit}, survey.Sampling{RowsPerOutcome: perOutcome})
}

func TestEveryRowIsCountedOnce(t *testing.T) {
	t.Parallel()
	folder := save(t, "", "\ufeffA title\r\n\r\ny,x\r\n"+rows(0, 30_000, "\r\n"), "y,x\n", "", "x;y\n3,5;1\n\n4;0", "y,x\n"+rows(30_000, 50_000, "\n")+"(20000 rows)\n")
	want, err := surveyOf(local.New(openTable(t, folder), nil), "y ~ x", 500)
	check(t, err)
	for _, splits := range splitCounts {
		s := newStreaming(t, splits, openTable(t, folder))
		got, err := surveyOf(s, "y ~ x", 500)
		check(t, err)
		if c := got.Census; c.Rows != 50_002 || c.Used != 45_002 || !slices.Equal(got.Notes, want.Notes) || (len(s.jobs[0].Splits) == 1) != (splits == 1) {
			t.Errorf("in %d splits: %+v, %q; want 45,002 of 50,002 rows, and %q", len(s.jobs[0].Splits), c, got.Notes, want.Notes)
		}
	}
}

func TestFaultsReadAsOnTheLocalEngine(t *testing.T) {
	t.Parallel()
	for _, bad := range []string{"1,forty\n", "1,2,3\n", "7,1\n", "1,\"2\"3\n", "1,Inf\n"} {
		folder := save(t, "y,x\n"+rows(0, 50, "\n"), "Title\ny,x\n"+rows(0, 20_000, "\n")+"\n"+bad+rows(0, 20_000, "\n")+bad)
		_, want := surveyOf(local.New(openTable(t, folder), nil), "y ~ x", 500)
		if want == nil || !strings.Contains(want.Error(), "part0001, line 20004") {
			t.Fatalf("%q gives %v on the local engine", bad, want)
		}
		for _, splits := range splitCounts {
			if _, got := surveyOf(newStreaming(t, splits, openTable(t, folder)), "y ~ x", 500); got == nil || got.Error() != want.Error() {
				t.Errorf("in %d splits, got %v; want %v", splits, got, want)
			}
		}
	}
}

func TestKeptBlocksKnowTheirLines(t *testing.T) {
	t.Parallel()
	folder := save(t, "y,x\n"+rows(0, 30_000, "\n")+"1,-1\n"+rows(0, 10_000, "\n"))
	s := newStreaming(t, 5, openTable(t, folder))
	_, err := surveyOf(s, "y ~ x", 500)
	check(t, err)
	if _, err := surveyOf(s, "y ~ sqrt(x)", 500); err == nil || !strings.Contains(err.Error(), "part0000, line 30002") || s.jobs[1].Table != nil {
		t.Errorf("got %v", err)
	}
}

func TestQuotedLineBreaksKeepFilesWhole(t *testing.T) {
	t.Parallel()
	s := newStreaming(t, 3, openTable(t, save(t, "y,x,note\n"+rows(0, 500, ",\"b"+strings.Repeat("\n1,5,c", 100)+"\nand so on\"\n"))))
	surveyed, err := surveyOf(s, "y ~ x", 500)
	check(t, err)
	if surveyed.Census.Rows != 500 || len(s.jobs) != 2 || len(s.jobs[0].Splits) != 3 || len(s.jobs[1].Splits) != 1 {
		t.Errorf("%+v", surveyed.Census)
	}
}

// A row's shard comes from its number, so equal shards show that splits number their rows as the table does.
func TestShardsDoNotDependOnSplits(t *testing.T) {
	t.Parallel()
	folder := save(t, "y,x\n"+rows(0, 20_000, "\n"), "y,x\n\n"+rows(20_000, 20_500, "\n"))
	shards := func(engine round.Engine) (counts [][2]float64) {
		surveyed, err := surveyOf(engine, "y ~ x", 500)
		check(t, err)
		posterior, err := consensus.Fit(engine, surveyed.Model, fitted.Settings{Seed: 1, Shards: 5, Iterations: 200, Keep: 0.8, Combine: consensus.Covariance})
		check(t, err)
		for _, shard := range posterior.Diagnostics.Shards {
			counts = append(counts, [2]float64{shard.Events, shard.NonEvents})
		}
		return counts
	}
	want := shards(local.New(openTable(t, folder), nil))
	for _, splits := range splitCounts {
		if diff := cmp.Diff(want, shards(newStreaming(t, splits, openTable(t, folder)))); diff != "" {
			t.Errorf("in %d splits: %s", splits, diff)
		}
	}
}

func TestTheTableIsParsedOnce(t *testing.T) {
	t.Parallel()
	folder := save(t, "y,x,z\n"+rows(0, 30_000, ",07\n"))
	s := newStreaming(t, 3, openTable(t, folder))
	surveyed, err := surveyOf(s, "y ~ x", 500)
	check(t, err)
	want, err := round.Run(local.New(openTable(t, folder), nil), survey.Measure{Spec: surveyed.Model.Spec})
	check(t, errors.Join(err, os.WriteFile(filepath.Join(folder, "part0000"), []byte("y,x,z\n"+rows(0, 29_000, ",07\n")), 0o600)))
	got, err := round.Run(s, survey.Measure{Spec: surveyed.Model.Spec})
	if check(t, err); got.Weight != want.Weight || !cmp.Equal(got.Means, want.Means, cmpopts.EquateApprox(1e-12, 0)) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	// Another column needs the text again, which has changed.
	if _, err := surveyOf(s, "y ~ x + z", 500); err == nil || notice.Of(err).Code != table.Changed {
		t.Errorf("got %v", err)
	}
}

func TestKeptColumnsServe(t *testing.T) {
	t.Parallel()
	kept := &dataSet{held: []table.Request{{Name: "number"}, {Name: "word"}, {Name: "code", AsText: true}}, numeric: []bool{true, false, false}}
	for request, want := range map[table.Request]bool{
		{Name: "number"}: true, {Name: "number", AsText: true}: false, {Name: "word", AsText: true}: true,
		{Name: "word", Verbatim: true}: false, {Name: "code"}: true, {Name: "other"}: false,
	} {
		if kept.serves([]table.Request{request}) != want {
			t.Errorf("%+v: want %v", request, want)
		}
	}
}

func TestTextNeedsNoReducer(t *testing.T) {
	t.Parallel()
	folder := save(t, "y,x\n"+rows(0, 30_000, "\n"))
	s := newStreaming(t, 4, openTable(t, folder))
	surveyed, err := surveyOf(s, "y ~ x", 500)
	check(t, err)
	var text strings.Builder
	plan := groups.Gather{Measure: survey.Measure{Spec: surveyed.Model.Spec}}
	moments, err := round.Write(s, plan, round.Output{Stream: &text})
	if check(t, err); moments.Weight != 27_000 || s.shuffled[1] != 0 || strings.Count(text.String(), plan.Info().Header) != 1 || strings.Count(text.String(), "\n") < 5 {
		t.Errorf("%v rows in %d bytes, with %d shuffled", moments.Weight, text.Len(), s.shuffled[1])
	}
}

func TestShuffleDoesNotGrowWithTheSplits(t *testing.T) {
	t.Parallel()
	const n, perOutcome = 300_000, 10_000
	var shuffled, sorted strings.Builder
	for i := range n {
		fmt.Fprintf(&shuffled, "%d,%d.5\n", min(i%11, 1), i*7919%100_003)
		fmt.Fprintf(&sorted, "%d,%d.5\n", min(i/(n/11), 1), i*7919%100_003)
	}
	var sent []int
	for _, c := range []struct {
		text         string
		splits, jobs int
	}{{shuffled.String(), 4, 1}, {shuffled.String(), 64, 1}, {sorted.String(), 64, 2}} {
		s := newStreaming(t, c.splits, openTable(t, save(t, "y,x\n"+c.text)))
		surveyed, err := surveyOf(s, "y ~ x", perOutcome)
		check(t, err)
		if sent = append(sent, slices.Max(s.shuffled)); surveyed.Subsample.Own.Len() != 2*perOutcome || len(s.jobs) != c.jobs || slices.Max(sent) > 2*sent[0] {
			t.Errorf("in %d splits, %d jobs sampled %d rows; bytes shuffled: %v", c.splits, len(s.jobs), surveyed.Subsample.Own.Len(), sent)
		}
	}
}

func TestSmallFilesShareAMap(t *testing.T) {
	t.Parallel()
	lengths := func(wanted int, files ...*file) (found []int) {
		for _, split := range gather(files, splitBytes(files, wanted)) {
			found = append(found, len(split.Files))
		}
		return found
	}
	small, large := &file{size: 100}, &file{size: 400 << 20}
	for name, c := range map[string]struct{ got, want []int }{
		"as many as asked":       {lengths(3, slices.Repeat([]*file{small}, 9)...), []int{3, 3, 3}},
		"by the cost of opening": {lengths(0, slices.Repeat([]*file{small}, 3000)...), []int{1500, 1500}},
		"parts near a split":     {lengths(0, large, small, large), []int{1, 2}},
		"stretches stand alone":  {lengths(0, small, &file{size: 2 * usualSplit, stretches: make([]table.Stretch, 2)}, small), []int{1, 1, 1, 1}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

func TestKeptSplitsShareAMap(t *testing.T) {
	t.Parallel()
	const third = usualBlocks / 3
	data := &dataSet{splits: make([]task.Split, 5), sizes: []int64{third, third, third, 2 * usualBlocks, 0}}
	if got, want := data.maps(), []string{"0 1 2 ", "3 ", "4 "}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	s := newStreaming(t, 4, openTable(t, save(t, "y,x\n"+rows(0, 30_000, "\n"))))
	surveyed, err := surveyOf(s, "y ~ x", 500)
	check(t, err)
	var texts [2]strings.Builder
	for i := range texts {
		_, err = round.Write(s, groups.Gather{Measure: survey.Measure{Spec: surveyed.Model.Spec}}, round.Output{Stream: &texts[i]})
		check(t, err)
		s.kept.sizes = make([]int64, 4)
	}
	if texts[0].String() != texts[1].String() || len(s.kept.maps()) != 1 {
		t.Error("sharing a map changed the result")
	}
}
