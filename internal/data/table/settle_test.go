package table

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEveryPlaceIsSettledOnce(t *testing.T) {
	t.Parallel()
	type embedded struct{ At Place }
	type result struct {
		embedded
		ByName       map[string]Fault
		Blocks       []*Block
		Shared, Also *Place
		None         *Place
		Lookalike    struct{ Line, Split int }
	}
	build := func(p Place) result {
		return result{embedded{p}, map[string]Fault{"a": {Place: p}}, []*Block{{Runs: []Run{{Place: p}}}}, &p, &p, nil, struct{ Line, Split int }{5, 2}}
	}
	got := build(Place{Line: 5, Split: 2})
	SettlePlaces(&got, []int64{0, 100})
	if diff := cmp.Diff(build(Place{Line: 105}), got, cmp.AllowUnexported(result{})); diff != "" {
		t.Error(diff)
	}
}
