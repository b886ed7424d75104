package table

// This file holds a Parquet page's values once they are decoded.

import "math"

// vector holds either numbers, which are NaN where null and never infinite, or texts, which are empty where null.
type vector struct {
	numbers []float64
	texts   [][]byte
}

func (v vector) len() int { return len(v.numbers) + len(v.texts) }

func (v vector) cut(n int) (head, tail vector) {
	if v.texts != nil {
		return vector{texts: v.texts[:n]}, vector{texts: v.texts[n:]}
	}
	return vector{numbers: v.numbers[:n]}, vector{numbers: v.numbers[n:]}
}

func (v vector) lookUp(indexes []int32) vector {
	if v.texts != nil {
		return vector{texts: each(indexes, func(i int32) []byte { return v.texts[i] })}
	}
	numbers := make([]float64, len(indexes))
	for row, i := range indexes {
		numbers[row] = v.numbers[i]
	}
	return vector{numbers: numbers}
}

// spread puts a null in each row whose definition level is 0.
func (v vector) spread(levels []byte) vector {
	if v.texts != nil {
		return vector{texts: withNulls(v.texts, levels, nil)}
	}
	return vector{numbers: withNulls(v.numbers, levels, math.NaN())}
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
