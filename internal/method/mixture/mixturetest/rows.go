// Package mixturetest makes rows from known mixtures, for tests.
package mixturetest

import (
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/gevreg/gevreg/pkg/vbmix"
)

// Coefficients are those of Simulate's components, with the intercept first.
var Coefficients = [][]float64{{0.5, 3, -2, 1, 0}, {-1, -2, 1, 3, 2}, {1, 0, 3, -2, -3}}

// Shares gives Simulate's shares for each number of components.
var Shares = map[int][]float64{1: {1}, 2: {0.7, 0.3}, 3: {0.5, 0.3, 0.2}}

func sigmoid(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

// Simulate draws rows with four independent standard normal predictors.
func Simulate(rows, components int, seed uint64) vbmix.Data {
	rng, data := rand.New(rand.NewPCG(seed, uint64(components))), vbmix.Data{Columns: make([][]float64, 4)}
	for range rows {
		k := 0
		for u := rng.Float64(); k < components-1 && u > Shares[components][k]; k++ {
			u -= Shares[components][k]
		}
		eta := Coefficients[k][0]
		for j, w := range Coefficients[k][1:] {
			x := math.Round(1e4*rng.NormFloat64()) / 1e4
			data.Columns[j], eta = append(data.Columns[j], x), eta+w*x
		}
		data.Events = append(data.Events, rng.Float64() < sigmoid(eta))
	}
	return data
}

// Fixture is 1,000 rows made without random numbers, so that any language can make them.
// The values that tests expect of it come from codings that share nothing with this module.
func Fixture() vbmix.Data {
	data := vbmix.Data{Columns: make([][]float64, 2)}
	for i := 1; i <= 1000; i++ {
		a, b := 2*math.Sin(float64(i)), 2*math.Cos(1.7*float64(i))
		eta := 0.5 + 2*a - b
		if i%10 >= 7 {
			eta = -1 - a + 2*b
		}
		data.Columns[0], data.Columns[1] = append(data.Columns[0], a), append(data.Columns[1], b)
		data.Events = append(data.Events, (float64(31*i*i%1009)+0.5)/1009 < sigmoid(eta))
	}
	return data
}

// CSV writes the events as y, and the columns as x1, x2 and so on.
func CSV(data vbmix.Data) string {
	text := []byte("y")
	for j := range data.Columns {
		text = strconv.AppendInt(append(text, ",x"...), int64(j+1), 10)
	}
	for i, event := range data.Events {
		text = strconv.AppendBool(append(text, '\n'), event)
		for _, column := range data.Columns {
			text = strconv.AppendFloat(append(text, ','), column[i], 'g', -1, 64)
		}
	}
	return string(text) + "\n"
}
