package vec

// This file tells finite numbers from NaN and the infinities.

import "slices"

// IsFinite reports whether v is neither NaN nor infinite.
func IsFinite(v float64) bool { return v-v == 0 }

// AllFinite reports whether every value IsFinite.
func AllFinite(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return !IsFinite(v) })
}
