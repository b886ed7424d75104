package basis

// This file finds a weighted median without sorting.

import "slices"

// Median is the least value at or below which half of the weight lies. It needs at least one value.
func Median(values, weights []float64) float64 {
	values, weights = slices.Clone(values), slices.Clone(weights)
	wanted := 0.0
	for _, w := range weights {
		wanted += w / 2
	}
	for { // Hoare's selection, with the values equal to the pivot kept apart
		pivot, below, above := values[len(values)/2], 0, len(values)
		var lighter, equal float64
		for i := 0; i < above; {
			switch v, w := values[i], weights[i]; {
			case v < pivot:
				values[i], weights[i], values[below], weights[below] = values[below], weights[below], v, w
				i, below, lighter = i+1, below+1, lighter+w
			case v > pivot:
				above--
				values[i], weights[i], values[above], weights[above] = values[above], weights[above], v, w
			default:
				i, equal = i+1, equal+w
			}
		}
		switch {
		case wanted <= lighter && below > 0:
			values, weights = values[:below], weights[:below]
		case wanted > lighter+equal && above < len(values):
			values, weights, wanted = values[above:], weights[above:], wanted-lighter-equal
		default:
			return pivot
		}
	}
}
