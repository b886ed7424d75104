package identify

// This file finds exact linear relations among the columns and the intercept.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

const (
	// leastResidual is the share of a column's variance that earlier columns must leave unexplained. It is 1 − R², just above rounding error.
	leastResidual = 1e-11
	// leastCoefficient, in sds, is the smallest part that a column can have in a relation.
	leastCoefficient = 1e-6
)

// standardised returns zeros for a constant column.
func standardised(column []float64) []float64 {
	z, low, high := make([]float64, len(column)), floats.Min(column), floats.Max(column)
	if low < high {
		vec.Linear(z, column, []float64{1}, -floats.Sum(column)/float64(len(column)))
		floats.Scale(math.Sqrt(float64(len(z)))/floats.Norm(z, 2), z)
	}
	return z
}

// crossProducts returns the lower triangle of X'X, with X centred. Factors stay sparse.
func crossProducts(rows *gevmodel.Rows) [][]float64 {
	products, sums := make([][]float64, rows.Slopes()), make([]float64, rows.Slopes())
	for j := range products {
		products[j] = make([]float64, j+1)
	}
	var columns [][]float64
	for j, column := range rows.Columns {
		columns = append(columns, standardised(column))
		for k, earlier := range columns {
			products[j][k] = vec.Dot(columns[j], earlier)
		}
	}
	var indexes []int
	var values []float64
	for row := 0; row < rows.Len() && len(rows.Factors) > 0; row++ {
		indexes, values = indexes[:0], values[:0]
		first := len(columns)
		for _, f := range rows.Factors {
			if j, value := first+int(f.Codes[row])-1, f.Value(row); f.Codes[row] > 0 {
				indexes, values, sums[j] = append(indexes, j), append(values, value), sums[j]+value
				for k, column := range columns {
					products[j][k] += value * column[row]
				}
				for i, k := range indexes {
					products[j][k] += value * values[i]
				}
			}
			first += f.Levels - 1
		}
	}
	for j := range products {
		floats.AddScaled(products[j], -sums[j]/float64(rows.Len()), sums[:j+1])
	}
	return products
}

// collinear returns sets of columns, with overlapping relations joined. It builds the Cholesky factor L of the
// correlations a column at a time. One that leaves no residual is regressed on those kept: L'b = L⁻¹r.
func collinear(rows *gevmodel.Rows) (groups [][]int) {
	products := crossProducts(rows)
	var kept []int
	var factor [][]float64
	for j, row := range products {
		if !(row[j] > 0) { // a level that the sample lacks
			continue
		}
		solved := make([]float64, len(kept), len(kept)+1)
		for i, k := range kept {
			solved[i] = (row[k]/math.Sqrt(row[j])/math.Sqrt(products[k][k]) - vec.Dot(solved[:i], factor[i])) / factor[i][i]
		}
		if residual := 1 - vec.Dot(solved, solved); residual > leastResidual {
			kept, factor = append(kept, j), append(factor, append(solved, math.Sqrt(residual)))
			continue
		}
		group := []int{j}
		for i, k := range slices.Backward(kept) {
			solved[i] /= factor[i][i]
			if floats.AddScaled(solved[:i], -solved[i], factor[i][:i]); math.Abs(solved[i]) > leastCoefficient {
				group = append(group, k)
			}
		}
		groups = join(groups, group)
	}
	return groups
}

func join(groups [][]int, group []int) [][]int {
	slices.Sort(group)
	joined := slices.Clone(group)
	groups = slices.DeleteFunc(groups, func(other []int) bool {
		overlaps := slices.ContainsFunc(other, func(j int) bool { _, found := slices.BinarySearch(group, j); return found })
		if overlaps {
			joined = append(joined, other...)
		}
		return overlaps
	})
	slices.Sort(joined)
	return append(groups, slices.Compact(joined))
}
