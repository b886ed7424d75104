package score

// This file states the hedge and the floor for whatever applies a fit in another language.

import "math"

// Adjustment takes a model's probability p to Times·p + Plus, kept between Least and Most.
type Adjustment struct{ Times, Plus, Least, Most float64 }

// Adjustment is that of an event's probability.
func (f *Fit) Adjustment(floor float64) Adjustment {
	h := f.hedge()
	return Adjustment{h.ofChange(1), h.of(event, 0), floored(h.of(event, math.Inf(-1)), floor), floored(h.of(event, math.Inf(1)), floor)}
}
