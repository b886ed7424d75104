package amh_test

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"github.com/gevreg/gevreg/pkg/amh"
)

// Estimate the mean of a Gamma distribution with shape 3.
func Example() {
	gamma := amh.Target{LogProb: func(x []float64) float64 {
		if x[0] <= 0 {
			return math.Inf(-1)
		}
		return 2*math.Log(x[0]) - x[0]
	}}
	chain, err := amh.New(gamma, amh.Settings{Start: []float64{2}, WarmUp: 1000, Rand: rand.New(rand.NewPCG(1, 2))})
	if err != nil {
		log.Fatal(err)
	}
	sum, n := 0.0, 0.0
	for n < 200_000 {
		adapting := chain.Adapting()
		if err := chain.Step(); err != nil {
			log.Fatal(err)
		}
		if !adapting {
			sum, n = sum+chain.Position()[0], n+1
		}
	}
	fmt.Printf("%.1f\n", sum/n)
	// Output: 3.0
}
