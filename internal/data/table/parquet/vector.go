package parquet

// This file holds a Parquet page's values once they are decoded.

import (
	"math"

	"github.com/gevreg/gevreg/internal/data/table"
)

type vector = table.Vector

func cut(v vector, n int) (head, tail vector) {
	if v.Texts != nil {
		return vector{Texts: v.Texts[:n]}, vector{Texts: v.Texts[n:]}
	}
	return vector{Numbers: v.Numbers[:n]}, vector{Numbers: v.Numbers[n:]}
}

func lookUp(v vector, indexes []int32) vector {
	if v.Texts != nil {
		return vector{Texts: each(indexes, func(i int32) []byte { return v.Texts[i] })}
	}
	numbers := make([]float64, len(indexes))
	for row, i := range indexes {
		numbers[row] = v.Numbers[i]
	}
	return vector{Numbers: numbers}
}

// spread puts a null in each row whose definition level is 0.
func spread(v vector, levels []byte) vector {
	if v.Texts != nil {
		return vector{Texts: withNulls(v.Texts, levels, nil)}
	}
	return vector{Numbers: withNulls(v.Numbers, levels, math.NaN())}
}

func withNulls[T any](values []T, levels []byte, null T) []T {
	rows := make([]T, len(levels))
	for row, level := range levels {
		if rows[row] = null; level != 0 {
			rows[row], values = values[0], values[1:]
		}
	}
	return rows
}

func each[T, R any](values []T, convert func(T) R) []R {
	converted := make([]R, len(values))
	for i, v := range values {
		converted[i] = convert(v)
	}
	return converted
}
