package table

import (
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"testing"
)

func TestShortNumbersInALineAreWhatStrconvGives(t *testing.T) {
	const alphabet = "00112233445566778899...,,-/:\xb0\xae"
	rng, leading := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`^-?\d*\.?\d*`)
	for range 100_000 {
		line := make([]byte, rng.IntN(15))
		for i := range line {
			line[i] = alphabet[rng.IntN(len(alphabet))]
		}
		text := leading.Find(line)
		want, err := strconv.ParseFloat(string(text), 64)
		if got, end, ok := shortNumber(line, 0, '.'); ok != (err == nil) || ok && (end != len(text) || math.Float64bits(got) != math.Float64bits(want)) {
			t.Fatalf("%q gives %v up to %d (%v), want %q", line, got, end, ok, text)
		}
	}
}
