package table

import (
	"encoding/json"
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/base/notice"
)

const marked = "x,Region,a=b\n-999,NA,1\nNA,?,2\n3,,-999\n"

func withMissing(values ...string) (o Options) {
	for _, value := range values {
		o.AddMissing(value)
	}
	return o
}

func countMissing(t *testing.T, blocks iter.Seq2[*Block, error]) string {
	t.Helper()
	var counts []int
	for block, err := range blocks {
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range block.Columns {
			counts = append(counts, c.Missing)
		}
	}
	return fmt.Sprint(counts)
}

func throughJSON[T any](t *testing.T, sent T) (received T) {
	t.Helper()
	text, err := json.Marshal(sent)
	if err == nil {
		err = json.Unmarshal(text, &received)
	}
	if err != nil {
		t.Fatal(err)
	}
	return received
}

func TestMarksByColumnReachEveryRoute(t *testing.T) {
	t.Parallel()
	requests := []Request{{Name: "X"}, {Name: "region"}, {Name: "a=b"}}
	for _, c := range []struct{ given, saved, want string }{
		{"", "", "[1 3 0]"},
		{"region=", "", "[1 1 0]"},
		{"x=-999", "", "[2 3 0]"},
		{"x=-999,none", "", "[1 3 0]"},
		{"x=-999 X=3", "", "[3 3 0]"},
		{"? x=-999 `a=b`=1,2", "", "[1 2 2]"},
		{"x=3", "REGION= x=-999,3 gone=0", "[2 1 0]"},
		{"-999", "region=?", "[1 2 1]"},
	} {
		options := withMissing(strings.Fields(c.given)...)
		options.MissingLike(throughJSON(t, withMissing(strings.Fields(c.saved)...)))
		whole, err := Open(inputs(marked), options)
		if err != nil {
			t.Fatal(err)
		}
		bySpec, err := Open(inputs(marked), throughJSON(t, whole.SplitOptions()))
		if err != nil {
			t.Fatal(err)
		}
		for route, blocks := range map[string]iter.Seq2[*Block, error]{
			"file":  whole.Blocks(requests, 1),
			"spec":  bySpec.Blocks(requests, 1),
			"split": throughJSON(t, whole.Common()).Split(0, inputs(marked), Stretch{}).Blocks(requests, 1),
		} {
			if got := countMissing(t, blocks); got != c.want {
				t.Errorf("%q over %q by %s: %s missing, want %s", c.given, c.saved, route, got, c.want)
			}
		}
	}
}

func TestMarksForNoColumn(t *testing.T) {
	t.Parallel()
	for value, want := range map[string]string{"regoin=": `did you mean "Region"?`, "n=a": `no column "n"`, "=?": `no column ""`} {
		if _, err := Open(inputs(marked), withMissing(value)); err == nil || !strings.Contains(err.Error(), want) || notice.Of(err).Code != NoMarkedColumn {
			t.Errorf("%s: got %v, want %s", value, err, want)
		}
	}
}
