package consensus_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/engine/local"
	"github.com/gevreg/gevreg/internal/method/fit"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/round/roundtest"
	"github.com/gevreg/gevreg/internal/task"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

func TestSerialFormsChangeNothing(t *testing.T) {
	rows := gevmodel.Simulate(rand.New(rand.NewPCG(1, 2)), gevmodel.GEV, 0.2, []float64{-1, 1}, 3000)
	var text strings.Builder
	text.WriteString("y,x,zone\n")
	for i, y := range rows.Events {
		fmt.Fprintf(&text, "%v,%v,%c\n", y, rows.Columns[0][i], 'a'+i%3)
	}
	source := roundtest.Open(t, text.String())
	summarise := func(engine round.Engine) []diagnose.Summary {
		settings := fitted.Settings{Method: fitted.Consensus, Seed: 1, Shards: 3, Iterations: 300, Keep: 0.8}
		result, err := fit.Run(engine, design.Request{Formula: "y ~ ."}, design.Family{}, settings)
		if err != nil {
			t.Fatal(err)
		}
		if engine.Passes() != 3 {
			t.Errorf("it took %d passes, want 3", engine.Passes())
		}
		return result.Summary
	}
	if got, want := summarise(&roundtest.Engine{Source: source, Splits: 1, Load: task.Load}), summarise(local.New(source, nil)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
