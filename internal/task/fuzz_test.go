package task

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/method/consensus"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// FuzzRecords gives gevreduce damaged streams. It must refuse them, or print only finite draws.
func FuzzRecords(f *testing.F) {
	silent, family := func(string, ...string) {}, VagueFamily
	family.Link = gevmodel.Logit
	mapper := Mapper{Family: family, Settings: fitted.Settings{Shards: 2, Iterations: 24, Keep: 0.9, Seed: 1}, Workers: 1, Remark: silent}
	var records bytes.Buffer
	if err := mapper.Run(strings.NewReader(strings.Repeat("0,1\n1,2\n0,3\n1,1\n", 20)), &records); err != nil {
		f.Fatal(err)
	}
	sorted := strings.Join(slices.Sorted(strings.Lines(records.String())), "")
	reduce := func(stream string, combine uint8, out io.Writer) error {
		reducer := Reducer{Settings: fitted.Settings{Combine: consensus.Combiners[int(combine)%len(consensus.Combiners)]}, Remark: silent}
		if err := reducer.Run(strings.NewReader(stream), out); err != nil && notice.Of(err).Code != notice.FailedDiagnostic {
			return err
		}
		return nil
	}
	if err := reduce(sorted, 0, io.Discard); err != nil {
		f.Fatal(err)
	}
	for combine := range consensus.Combiners {
		f.Add(sorted, uint8(combine))
	}
	f.Fuzz(func(t *testing.T, stream string, combine uint8) {
		var out strings.Builder
		err := reduce(stream, combine, &out)
		if _, draws, _ := strings.Cut(out.String(), "\n"); (err != nil) != (out.Len() == 0) || strings.Contains(draws, "NaN") || strings.Contains(draws, "Inf") {
			t.Errorf("it gave %v, and printed %q", err, out.String())
		}
	})
}
