package table

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gevreg/gevreg/internal/base/notice"
)

func TestEveryPlaceIsSettledOnce(t *testing.T) {
	t.Parallel()
	type embedded struct{ At notice.Place }
	type result struct {
		embedded
		ByName       map[string]notice.Notice
		Blocks       []*Block
		Shared, Also *notice.Place
		None         *notice.Place
		Lookalike    struct{ Line, Split int }
	}
	build := func(p notice.Place) result {
		return result{embedded{p}, map[string]notice.Notice{"a": {Place: p}}, []*Block{{Runs: []Run{{Place: p}}}}, &p, &p, nil, struct{ Line, Split int }{5, 2}}
	}
	got := build(notice.Place{Line: 5, Split: 2})
	SettlePlaces(&got, []int64{0, 100})
	if diff := cmp.Diff(build(notice.Place{Line: 105}), got, cmp.AllowUnexported(result{}, notice.Notice{})); diff != "" {
		t.Error(diff)
	}
}
