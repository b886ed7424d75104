package gevmodel

import "math/rand/v2"

// Simulate draws n rows with independent standard normal predictors, as in the
// study of Wu and Qian (2017). coef holds the intercept, then a slope for each
// predictor. Only the GEV link uses xi.
func Simulate(rng *rand.Rand, link Link, xi float64, coef []float64, n int) *Rows {
	rows := &Rows{Events: make([]float64, n), NonEvents: make([]float64, n), Columns: make([][]float64, len(coef)-1)}
	for j := range rows.Columns {
		rows.Columns[j] = make([]float64, n)
	}
	for i := range n {
		eta := coef[0]
		for j, column := range rows.Columns {
			column[i] = rng.NormFloat64()
			eta += coef[1+j] * column[i]
		}
		if rng.Float64() < link.Prob(eta, xi) {
			rows.Events[i] = 1
		} else {
			rows.NonEvents[i] = 1
		}
	}
	return rows
}
