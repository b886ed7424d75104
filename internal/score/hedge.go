package score

// This file keeps probabilities from certainty. The GEV link reaches exactly 0 and 1, and the
// other links round to them, but n observations cannot show that anything is so sure.

// hedge counts one more observation, at the base rate p̄, so that p becomes (n·p + p̄)/(n + 1).
// That keeps the order of rows, and the sum of probabilities whose mean is p̄.
type hedge struct {
	extra float64    // 1/(n + 1)
	rates [2]float64 // p̄, by outcome
}

// The bounds take over where weights make n so large that the hedge is lost to rounding.
// The upper one is the last number below 1 that 15 digits can show.
const (
	leastProbability = 1e-300
	mostProbability  = 1 - 1e-15
)

// hedge takes n and p̄ from the population that the fitted rows stand for.
func (f *Fit) hedge() hedge {
	events, nonEvents := f.Data.Events, f.Data.NonEvents/f.Model.Spec.Kept()
	n := events + nonEvents
	return hedge{1 / (n + 1), [2]float64{nonEvent: nonEvents / n, event: events / n}}
}

// baseRate is p̄, which a probability that equals it keeps.
func (f *Fit) baseRate() float64 {
	h := f.hedge()
	return h.of(event, h.rates[event])
}

func (h hedge) towards(rate, p float64) float64 {
	return min(max((1-h.extra)*p+h.extra*rate, leastProbability), mostProbability)
}

// of hedges an outcome's probability.
func (h hedge) of(outcome int, p float64) float64 { return h.towards(h.rates[outcome], p) }

// ofChange hedges a difference between probabilities, from which p̄ cancels.
func (h hedge) ofChange(change float64) float64 { return (1 - h.extra) * change }

func (h hedge) applyTowards(rate float64, probabilities []float64) {
	for i, p := range probabilities {
		probabilities[i] = h.towards(rate, p)
	}
}

// apply hedges the outcomes' probabilities in place.
func (h hedge) apply(f forecast) {
	for _, probabilities := range [...][]float64{f.event, f.lower, f.upper} {
		h.applyTowards(h.rates[event], probabilities)
	}
	h.applyTowards(h.rates[nonEvent], f.nonEvent)
}

// floored keeps a probability between floor and 1 − floor.
func floored(p, floor float64) float64 { return min(max(p, floor), 1-floor) }
