package vec

// This file moves values between rows and the levels that they belong to.

// AddGathered adds values[levelᵢ] to dstᵢ.
func AddGathered(dst, values []float64, level []int32) {
	for i, at := range level[:len(dst)] {
		dst[i] += values[at]
	}
}

// AddScattered adds tᵢ to sums[levelᵢ].
func AddScattered(sums, t []float64, level []int32) {
	// Neighbours often share a level, and each would wait for the other's sum; so four stretches take turns.
	n := len(t) / 4
	for i := range n {
		sums[level[i]] += t[i]
		sums[level[i+n]] += t[i+n]
		sums[level[i+2*n]] += t[i+2*n]
		sums[level[i+3*n]] += t[i+3*n]
	}
	for i := 4 * n; i < len(t); i++ {
		sums[level[i]] += t[i]
	}
}
