package store

import (
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/gevreg/gevreg/internal/data/table"
)

func TestPipeIsReplayedFromMemoryAndDisk(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	want := strings.Repeat("0123456789abc", 1000)
	r := &replay{pipe: iotest.DataErrReader(iotest.HalfReader(strings.NewReader(want))), limit: 700}
	for _, size := range []int{5000, len(want), len(want) + 1} {
		got, err := io.ReadAll(io.LimitReader(io.NewSectionReader(r, 0, math.MaxInt64), int64(size)))
		if err != nil || string(got) != want[:min(size, len(want))] {
			t.Errorf("read %d bytes of %d: %v", len(got), size, err)
		}
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 || len(r.head) > 700 {
		t.Errorf("%d files are left, and %d bytes are in memory", len(left), len(r.head))
	}
}

func TestFileThatChangesBetweenPassesIsAnError(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "rows.csv")
	if err := os.WriteFile(path, []byte("y,x\n1,2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	inputs, err := local.Inputs([]string{path})
	if err != nil {
		t.Fatal(err)
	}
	opened, err := table.Open(inputs, table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	pass := func() (err error) {
		for _, err = range opened.Blocks(nil, 1) {
		}
		return err
	}
	if err := pass(); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte("y,x\n1,2\n0,3\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := pass(); err == nil || !strings.Contains(err.Error(), "rows.csv changed while") {
		t.Errorf("got %v", err)
	}
}

func TestPartitionOf(t *testing.T) {
	t.Parallel()
	want := []table.Partition{{Name: "at", Value: "10:30"}, {Name: "share", Value: "5%"}, {Name: "town"}}
	if diff := cmp.Diff(want, partitionOf("hdfs://master/a=1/rows/at=10%3A30/share=5%/town=__HIVE_DEFAULT_PARTITION__/part=0")); diff != "" {
		t.Error(diff)
	}
}
