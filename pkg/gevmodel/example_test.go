package gevmodel_test

import (
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Simulate a table with intercept −2, slope 1 and shape 0.5, and find the posterior's mode.
func Example() {
	rows := gevmodel.Simulate(rand.New(rand.NewPCG(1, 2)), gevmodel.GEV, 0.5, []float64{-2, 1}, 200_000)
	model, err := gevmodel.New(gevmodel.Config{Prior: gevmodel.Prior{SD: []float64{10, 2.5}}}, rows)
	if err != nil {
		log.Fatal(err)
	}
	modes, err := model.Modes()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", modes[0].Theta)
	// Output: [-2.0 1.0 0.5]
}
