package hadoop

// These tests run the engine's splits and both tasks in this process, over many more ways of
// cutting a table than a cluster has time for. docker/test runs the same code on Hadoop.

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/version"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/engine/local"
	"github.com/gevreg/gevreg/internal/method/consensus"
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

func openTable(t *testing.T, texts ...string) *table.Table {
	t.Helper()
	var inputs []table.Input
	for i, text := range texts {
		inputs = append(inputs, table.Input{Name: fmt.Sprint("/part", i), Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }})
	}
	opened, err := table.Open(inputs, table.Options{})
	check(t, err)
	return opened
}

// streaming is a round.Engine that feeds, sorts and partitions as Streaming does.
type streaming struct {
	t     *testing.T
	table *table.Table
	texts map[string]string
	data  *dataSet
}

func newStreaming(t *testing.T, splits int, texts ...string) *streaming {
	t.Helper()
	s := &streaming{t: t, table: openTable(t, texts...), texts: map[string]string{}}
	for i, text := range texts {
		s.texts[fmt.Sprint("/part", i)] = text
	}
	var files []*file
	for _, input := range s.table.Inputs() {
		if layout, err := s.table.Layout(input); !errors.Is(err, table.ErrEmpty) {
			check(t, err)
			files = append(files, &file{layout: layout, address: input.Name, size: int64(len(s.texts[input.Name])), packing: table.Plain})
		}
	}
	s.data = cut(files, splits)
	return s
}

func (s *streaming) Table() table.Source { return s.table }
func (s *streaming) Env() parallel.Env   { return new(parallel.Env).OrDefault() }
func (s *streaming) Passes() int         { return 0 }

// lines follows LineRecordReader: a line belongs to the split that holds the byte before it.
func (s *streaming) lines(split task.Split) io.Reader {
	var fed bytes.Buffer
	at := int64(0)
	for line := range strings.Lines(s.texts[split.Path]) {
		if before := max(at-1, 0); s.data.layouts == nil || before >= split.Start && before < split.Start+split.Length {
			fed.WriteString(strings.TrimRight(strings.TrimPrefix(line, "\ufeff"), "\r\n") + "\n")
		}
		at += int64(len(line))
	}
	return &fed
}

func (s *streaming) Run(job round.Job) (round.Data, error) {
	plan, err := job.Plan()
	check(s.t, err)
	shipped := &task.Job{Release: version.String(), Round: job.Info().Name, Plan: plan, Layouts: s.data.layouts, Splits: s.data.splits}
	env := task.Environment{Maps: len(shipped.Splits), Reduces: max(job.Info().Parts, 1)}
	shuffles := make([][]string, env.Reduces)
	for _, split := range slices.Backward(shipped.Splits) {
		var out bytes.Buffer
		in := s.lines(split)
		env.Input, env.Start, env.Length = "hdfs://master:8020"+split.Path, int(split.Start), int(split.Length)
		check(s.t, shipped.Map(env, nil, in, &out))
		if unread, _ := io.ReadAll(in); len(unread) > 0 {
			s.t.Errorf("a mapper left %d bytes unread", len(unread))
		}
		for line := range strings.Lines(out.String()) {
			route, _, _ := strings.Cut(line, "\t")
			p := task.Partition(route, env.Reduces)
			shuffles[p] = append(shuffles[p], line)
		}
	}
	made := &streaming{t: s.t, texts: map[string]string{}, data: partsOf("/made", env.Reduces)}
	for env.Partition = range shuffles {
		var out bytes.Buffer
		check(s.t, shipped.Reduce(env, nil, strings.NewReader(strings.Join(slices.Sorted(slices.Values(shuffles[env.Partition])), "")), &out))
		made.texts[made.data.splits[env.Partition].Path] = out.String()
	}
	outcome, err := task.ReadOutcome(strings.NewReader(made.texts[made.data.splits[0].Path]))
	check(s.t, err)
	if outcome.Failure != nil {
		return nil, outcome.Failure
	}
	return made, errors.Join(s.data.learn(outcome.Tallies), job.SetResult(outcome.Result))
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

var (
	request     = design.Request{Formula: "y ~ x"}
	splitCounts = []int{1, 2, 3, 7, 50, 400}
)

func TestEveryRowIsCountedOnce(t *testing.T) {
	t.Parallel()
	parts := []string{"", "\ufeffA title that is far longer than a split\r\n\r\ny,x\r\n" + rows(0, 100, "\r\n"), "y,x\n", "", "x;y\n3,5;1\n\n4;0", "y,x\n" + rows(100, 200, "\n")}
	for _, splits := range splitCounts {
		surveyed, err := survey.Run(newStreaming(t, splits, parts...), request, design.Family{Link: gevmodel.Logit}, survey.Sampling{RowsPerOutcome: survey.RowsPerOutcome})
		check(t, err)
		if c := surveyed.Census; c.Rows != 202 || c.Used != 182 || c.Incomplete != 20 {
			t.Errorf("in %d splits: %+v; want 182 of 202 rows", splits, c)
		}
	}
}

func TestFaultsReadAsOnTheLocalEngine(t *testing.T) {
	t.Parallel()
	for _, bad := range []string{"1,forty\n", "1,2,3\n", "7,1\n", "1,\"2\"3\n", "1,Inf\n"} {
		parts := []string{"y,x\n" + rows(0, 50, "\n"), "Title\ny,x\n" + rows(0, 100, "\n") + "\n" + bad + rows(0, 100, "\n") + bad}
		_, want := survey.Run(local.New(openTable(t, parts...), nil), request, design.Family{Link: gevmodel.Logit}, survey.Sampling{RowsPerOutcome: survey.RowsPerOutcome})
		if want == nil || !strings.Contains(want.Error(), "/part1, line 104") {
			t.Fatalf("%q gives %v on the local engine", bad, want)
		}
		for _, splits := range splitCounts {
			if _, got := survey.Run(newStreaming(t, splits, parts...), request, design.Family{Link: gevmodel.Logit}, survey.Sampling{RowsPerOutcome: survey.RowsPerOutcome}); got == nil || got.Error() != want.Error() {
				t.Errorf("in %d splits, got %v; want %v", splits, got, want)
			}
		}
	}
}

func TestQuotedLineBreaksAreNeverMisread(t *testing.T) {
	t.Parallel()
	text := "y,x,note\n" + rows(0, 20, ",a\n") + "1,2,\"b\n1,5,c\n0,6,d\"\n" + rows(20, 40, ",a\n")
	read, refused := 0, 0
	for splits := 1; splits < 60; splits++ {
		switch surveyed, err := survey.Run(newStreaming(t, splits, text), request, design.Family{Link: gevmodel.Logit}, survey.Sampling{RowsPerOutcome: survey.RowsPerOutcome}); {
		case err == nil && surveyed.Census.Rows == 41:
			read++
		case err != nil && strings.Contains(err.Error(), "/part0, line 22: a quoted cell runs past"):
			refused++
		default:
			t.Errorf("in %d splits: %+v, %v", splits, surveyed, err)
		}
	}
	if read == 0 || refused == 0 {
		t.Errorf("%d read and %d refused; want some of each", read, refused)
	}
}

// A row's shard comes from its number, so equal shards show that splits number their rows as the table does.
func TestShardsDoNotDependOnSplits(t *testing.T) {
	t.Parallel()
	parts := []string{"y,x\n" + rows(0, 300, "\n"), "y,x\n\n" + rows(300, 500, "\n")}
	shards := func(engine round.Engine) (counts [][2]float64) {
		surveyed, err := survey.Run(engine, request, design.Family{Link: gevmodel.Logit}, survey.Sampling{RowsPerOutcome: survey.RowsPerOutcome})
		check(t, err)
		posterior, err := consensus.Fit(engine, surveyed.Model, fitted.Settings{Seed: 1, Shards: 5, Iterations: 200, Keep: 0.8, Combine: consensus.Covariance})
		check(t, err)
		for _, shard := range posterior.Diagnostics.Shards {
			counts = append(counts, [2]float64{shard.Events, shard.NonEvents})
		}
		return counts
	}
	want := shards(local.New(openTable(t, parts...), nil))
	for _, splits := range splitCounts {
		if diff := cmp.Diff(want, shards(newStreaming(t, splits, parts...))); diff != "" {
			t.Errorf("in %d splits: %s", splits, diff)
		}
	}
}

func TestChangedTableIsNoticed(t *testing.T) {
	t.Parallel()
	s := newStreaming(t, 3, "y,x\n"+rows(0, 100, "\n"))
	surveyed, err := survey.Run(s, request, design.Family{Link: gevmodel.Logit}, survey.Sampling{RowsPerOutcome: survey.RowsPerOutcome})
	check(t, err)
	s.texts["/part0"] = strings.Replace(s.texts["/part0"], "1,37\n", "\n\n\n\n\n", 1)
	if _, err := round.Run(s, survey.Measure{Spec: surveyed.Model.Spec}); err == nil || !strings.Contains(err.Error(), "changed between two jobs") {
		t.Errorf("got %v", err)
	}
}

func TestCut(t *testing.T) {
	t.Parallel()
	lengths := func(wanted int, files ...*file) (found []int64) {
		for _, split := range cut(files, wanted).splits {
			found = append(found, split.Length)
		}
		return found
	}
	plain := func(size int64) *file { return &file{size: size, packing: table.Plain} }
	for name, c := range map[string]struct{ got, want []int64 }{
		"as many as asked":        {lengths(3, plain(1000)), []int64{334, 334, 332}},
		"a short tail is joined":  {lengths(0, plain(2*usualSplit+100)), []int64{usualSplit, usualSplit + 100}},
		"gzip stays whole":        {lengths(10, &file{size: 800, packing: table.Gzip}, plain(200)), []int64{800, 100, 100}},
		"so does bzip2":           {lengths(10, &file{size: 400, packing: table.Bzip2}, plain(600)), []int64{400, 400, 200}},
		"titles stay in split 0":  {lengths(10, &file{size: 100, packing: table.Plain, layout: table.Layout{Start: 57}}), []int64{60, 40}},
		"splits never span files": {lengths(1, plain(10), plain(20)), []int64{10, 20}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}
