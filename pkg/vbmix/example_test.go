package vbmix_test

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"github.com/gevreg/gevreg/pkg/vbmix"
)

func ExampleFit() {
	// In seven rows of ten the outcome follows a, and in the rest it goes against b.
	rng := rand.New(rand.NewPCG(1, 1))
	var a, b []float64
	var events []bool
	for i := range 20_000 {
		a, b = append(a, rng.NormFloat64()), append(b, rng.NormFloat64())
		eta := 4 * a[i]
		if i%10 >= 7 {
			eta = -4 * b[i]
		}
		events = append(events, rng.Float64() < 1/(1+math.Exp(-eta)))
	}
	result, err := vbmix.Fit(vbmix.Data{Events: events, Columns: [][]float64{a, b}}, vbmix.Settings{Components: 2, Starts: 2})
	if err != nil {
		log.Fatal(err)
	}
	first, second := result.Components[0], result.Components[1]
	fmt.Println("converged:", result.Converged)
	fmt.Printf("share %.1f, slope of a %.0f\n", first.Share, first.Mean[1])
	fmt.Printf("share %.1f, slope of b %.0f\n", second.Share, second.Mean[2])
	// Output:
	// converged: true
	// share 0.7, slope of a 4
	// share 0.3, slope of b -4
}
