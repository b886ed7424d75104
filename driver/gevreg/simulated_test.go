package main

// This file simulates the scripts' tables, whose true coefficients are known.

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"

	"github.com/rogpeppe/go-internal/testscript"
)

// A simulatedTable gives, for each row, the chance of an event and the cells after y.
type simulatedTable struct {
	header string
	row    func(rng *rand.Rand) (chance float64, cells []float64)
}

func logistic(eta float64) float64 { return 1 / (1 + math.Exp(-eta)) }

var simulatedTables = map[string]simulatedTable{
	"lognormal": {"amount,z", func(rng *rand.Rand) (float64, []float64) {
		amount, z := math.Exp(3*rng.NormFloat64()), rng.NormFloat64()
		return logistic(-1 - 1.5*amount + 0.5*z), []float64{amount, z}
	}},
	"sliver": {"x", func(rng *rand.Rand) (float64, []float64) {
		x := 100 * rng.Float64()
		return logistic(3 - 2*x), []float64{x}
	}},
	"coded": {"x,z", func(rng *rand.Rand) (float64, []float64) {
		x, z := rng.NormFloat64(), rng.NormFloat64()
		chance := logistic(-3 + 1.1*x + 0.5*z)
		if rng.Float64() < 0.07 {
			x = -999
		}
		return chance, []float64{x, z}
	}},
	"heavy": {"amount,z", func(rng *rand.Rand) (float64, []float64) {
		amount, z := math.Exp(3*rng.NormFloat64()), rng.NormFloat64()
		return logistic(-3.5 + 0.5*math.Log(amount) + 0.5*z), []float64{amount, z}
	}},
	"steep": {"x", func(rng *rand.Rand) (float64, []float64) {
		x := rng.NormFloat64()
		return logistic(40 * (x - 1)), []float64{x}
	}},
	// A tenth of its rows have no exposure, and the others under a year.
	"exposed": {"x,years", func(rng *rand.Rand) (float64, []float64) {
		x, years := rng.NormFloat64(), max(0, math.Round(110*rng.Float64()-10)/100)
		return -math.Expm1(-years * math.Exp(-2+0.5*x)), []float64{x, years}
	}},
	// Branch b has the intercept cos(b) and the slope sin(b)/2, whose sds are 0.71 and 0.35.
	"branches": {"x,branch,region", func(rng *rand.Rand) (float64, []float64) {
		x, branch := rng.NormFloat64(), float64(rng.IntN(40))
		return logistic(-1.5 + math.Cos(branch) + (0.5+math.Sin(branch)/2)*x), []float64{x, branch, math.Floor(branch / 5)}
	}},
	// Its events are certain past a threshold in a + b.
	"thresholds": {"a,b,c,d", func(rng *rand.Rand) (float64, []float64) {
		x := []float64{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}
		if x[0]+x[1] > 2 {
			return 1, x
		}
		return 0.05, x
	}},
}

// writeTable is "table KIND ROWS FILE".
func writeTable(ts *testscript.TestScript, args []string) {
	kind, rng := simulatedTables[args[0]], rand.New(rand.NewPCG(1, 2))
	text := []byte("y," + kind.header + "\n")
	for range int(scriptNumber(ts, args[1])) {
		chance, cells := kind.row(rng)
		if text = append(text, '0'); rng.Float64() < chance {
			text[len(text)-1] = '1'
		}
		for _, cell := range cells {
			text = fmt.Appendf(text, ",%.6g", cell)
		}
		text = append(text, '\n')
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), text, 0o600))
}
