package table

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestSinglePrecisionReadsAsItPrints(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(5, 6))
	for i := range 300_000 {
		v := float32(rng.NormFloat64() * math.Pow10(rng.IntN(16)-7))
		if i%3 == 0 {
			v = float32(math.Ldexp(float64(rng.IntN(1<<rng.IntN(24))), rng.IntN(60)-40))
		}
		if want, _ := strconv.ParseFloat(strconv.FormatFloat(float64(v), 'g', -1, 32), 64); Widen(v) != want {
			t.Fatalf("%v gave %v", v, Widen(v))
		}
	}
}
