package symmetric

// This file converts to and from the form in which matrices are stored and exported.

import (
	"slices"

	"gonum.org/v1/gonum/mat"
)

// ToRows returns a copy of a, by row.
func ToRows(a *mat.SymDense) [][]float64 {
	rows := make([][]float64, a.SymmetricDim())
	for i := range rows {
		rows[i] = mat.Row(nil, i, a)
	}
	return rows
}

// FromRows returns a copy of the rows' upper triangle, or false if they are not d by d.
func FromRows(rows [][]float64, d int) (*mat.SymDense, bool) {
	if d < 1 || len(rows) != d || slices.ContainsFunc(rows, func(row []float64) bool { return len(row) != d }) {
		return nil, false
	}
	return mat.NewSymDense(d, slices.Concat(rows...)), true
}
