package score

// This file gives the figures that validators ask for, with 95% intervals. They come from the ranking's buckets.
// The intervals are for the sampling of the rows that were scored, and take the probabilities as given.

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gevreg/gevreg/internal/numeric/newton"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Interval is a figure, with the ends of its 95% confidence interval.
type Interval struct {
	Value Figure `json:"value"`
	Lower Figure `json:"lower"`
	Upper Figure `json:"upper"`
}

const normal95 = 1.959963984540054

var undefined = wald(math.NaN(), 0)

func wald(value, variance float64) Interval {
	margin := normal95 * math.Sqrt(variance)
	return Interval{Figure(value), Figure(value - margin), Figure(value + margin)}
}

func (v Interval) asShare() Interval { return Interval{v.Value, max(v.Lower, 0), min(v.Upper, 1)} }

// Statistics say how well probabilities rank, and whether they can be taken at their word.
type Statistics struct {
	AUC  Interval `json:"auc"`
	Gini Interval `json:"gini"`
	KS   Interval `json:"ks"`
	// Slope is that of a logistic regression on the log odds of p. Intercept is that of one whose slope is held at 1.
	Slope                Interval `json:"calibration_slope"`
	Intercept            Interval `json:"calibration_intercept"`
	ObservedOverExpected Interval `json:"observed_over_expected"`
}

// rung is a bucket, with the table's own counts by outcome.
type rung struct {
	counts     [2]float64
	p, logOdds float64
}

// ladder is the rungs from the most probable down. The table holds a share kept of its population's non-events.
type ladder struct {
	rungs []rung
	total [2]float64
	kept  float64
}

func (r Ranking) ladder(kept float64) ladder {
	l := ladder{kept: kept}
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(r))) {
		tally := r[key]
		c := tally.counts(kept)
		p := c.Expected / c.Observations
		logOdds := math.Log(p) - math.Log1p(-p)
		if p > 1-1e-9 { // which has lost its digits
			logOdds = math.Sinh(float64(key) / bucketsPerUnit)
		}
		l.rungs = append(l.rungs, rung{tally.Observations, p, logOdds})
		l.total = [2]float64{l.total[0] + tally.Observations[0], l.total[1] + tally.Observations[1]}
	}
	return l
}

func (l ladder) statistics() Statistics {
	s := Statistics{undefined, undefined, undefined, undefined, undefined, l.observedOverExpected()}
	if l.total[event] == 0 || l.total[nonEvent] == 0 {
		return s
	}
	s.AUC, s.KS, s.Intercept = l.auc(), l.ks(), l.recalibrate(1)
	if s.Gini = (Interval{2*s.AUC.Value - 1, 2*s.AUC.Lower - 1, 2*s.AUC.Upper - 1}); l.overlaps() {
		s.Slope = l.recalibrate(2)
	}
	return s
}

// auc has the variance of DeLong, DeLong and Clarke-Pearson (1988): that of each observation's share of the other
// outcome's which it beats. Down-sampling leaves the area as it is, and the variance goes by the rows that were kept.
func (l ladder) auc() Interval {
	placements := func(visit func(count, place [2]float64)) {
		var above [2]float64
		for _, r := range l.rungs {
			visit(r.counts, [2]float64{
				nonEvent: (above[event] + r.counts[event]/2) / l.total[event], event: 1 - (above[nonEvent]+r.counts[nonEvent]/2)/l.total[nonEvent],
			})
			above = [2]float64{above[0] + r.counts[0], above[1] + r.counts[1]}
		}
	}
	var area, variance float64
	placements(func(count, place [2]float64) { area += count[event] * place[event] / l.total[event] })
	placements(func(count, place [2]float64) {
		for outcome, n := range l.total {
			variance += count[outcome] * (place[outcome] - area) * (place[outcome] - area) / (n * (n - 1))
		}
	})
	if min(l.total[event], l.total[nonEvent]) <= 1 {
		variance = math.NaN()
	}
	return wald(area, variance).asShare()
}

// shares yields those of each outcome that lie at or above each rung.
func (l ladder) shares(yield func(nonEvents, events float64) bool) {
	var above [2]float64
	for _, r := range l.rungs {
		above = [2]float64{above[0] + r.counts[0], above[1] + r.counts[1]}
		if !yield(above[nonEvent]/l.total[nonEvent], above[event]/l.total[event]) {
			return
		}
	}
}

// ks is the widest gap between the outcomes' distributions of p. Its variance is that of the two shares at that place.
func (l ladder) ks() Interval {
	var gap, variance float64
	for a, b := range l.shares {
		if math.Abs(b-a) > gap {
			gap, variance = math.Abs(b-a), a*(1-a)/l.total[nonEvent]+b*(1-b)/l.total[event]
		}
	}
	return wald(gap, variance).asShare()
}

// Curve is a ROC curve: the shares of the non-events and of the events that lie above each of some thresholds.
type Curve struct {
	NonEvents []float64 `json:"non_events"`
	Events    []float64 `json:"events"`
}

// roc takes points about evenly along the curve. It is nil unless there are both outcomes.
func (l ladder) roc() *Curve {
	const step = 0.05
	if l.total[event] == 0 || l.total[nonEvent] == 0 {
		return nil
	}
	c, reached := &Curve{[]float64{0}, []float64{0}}, 0.0
	for a, b := range l.shares {
		if a+b >= min(reached+step, 2) {
			c.NonEvents, c.Events, reached = append(c.NonEvents, a), append(c.Events, b), a+b
		}
	}
	return c
}

// overlaps reports whether no threshold parts the outcomes. If one does, the slope is infinite.
func (l ladder) overlaps() bool {
	first, last := [2]int{-1, -1}, [2]int{}
	for i, r := range l.rungs {
		for outcome, count := range r.counts {
			if count > 0 && first[outcome] < 0 {
				first[outcome] = i
			}
			if count > 0 {
				last[outcome] = i
			}
		}
	}
	return first[event] < last[nonEvent] && first[nonEvent] < last[event]
}

// recalibrate fits logit P = a + b·logit p to the population (Cox 1958), and gives a if d is 1, which holds b at 1, or b if d is 2.
// The variance is H⁻¹ + H⁻¹VH⁻¹, where H is the information and V the variance that down-sampling adds to the score.
func (l ladder) recalibrate(d int) Interval {
	each := func(theta []float64, visit func(r rung, x [2]float64, eta float64)) {
		for _, r := range l.rungs {
			eta := theta[0] + r.logOdds
			if d == 2 {
				eta = theta[0] + theta[1]*r.logOdds
			}
			visit(r, [2]float64{1, r.logOdds}, eta)
		}
	}
	addOuter := func(m *mat.SymDense, weight float64, x [2]float64) {
		for i := range d {
			for j := i; j < d; j++ {
				m.SetSym(i, j, m.At(i, j)+weight*x[i]*x[j])
			}
		}
	}
	n := inPopulation(l.total, l.kept)
	start := []float64{math.Log(l.total[event] * l.kept / l.total[nonEvent]), 0}[:d]
	for _, r := range l.rungs {
		start[0] -= float64(2-d) * inPopulation(r.counts, l.kept) / n * r.logOdds
	}
	peak, ok := newton.Maximise(func(theta, grad []float64, hess *mat.SymDense) (sum float64) {
		if clear(grad); hess != nil {
			hess.Zero()
		}
		each(theta, func(r rung, x [2]float64, eta float64) {
			size, p := inPopulation(r.counts, l.kept), gevmodel.Logit.Prob(eta, 0)
			sum += r.counts[event]*eta - size*(max(eta, 0)+math.Log1p(math.Exp(-math.Abs(eta))))
			for i := range grad {
				grad[i] += (r.counts[event] - size*p) * x[i]
			}
			if hess != nil {
				addOuter(hess, -size*p*(1-p), x)
			}
		})
		return sum
	}, start, 1e-10)
	if !ok || peak.Promise > 1e-3 {
		return undefined
	}
	added, inverse := mat.NewSymDense(d, nil), peak.Covariance()
	each(peak.X, func(r rung, x [2]float64, eta float64) {
		p := gevmodel.Logit.Prob(eta, 0)
		addOuter(added, l.samplingVariance(r)*p*p, x)
	})
	row := mat.NewVecDense(d, mat.Row(nil, d-1, inverse))
	return wald(peak.X[d-1], inverse.At(d-1, d-1)+mat.Inner(row, added, row))
}

// samplingVariance is that of a rung's count of the population's non-events.
func (l ladder) samplingVariance(r rung) float64 {
	return r.counts[nonEvent] * (1 - l.kept) / (l.kept * l.kept)
}

// observedOverExpected divides Wilson's interval for the event rate by the mean of p. Under down-sampling
// the expected events are an estimate too, and their relative error is added in quadrature.
func (l ladder) observedOverExpected() Interval {
	const z2 = normal95 * normal95
	var expected, variance float64
	for _, r := range l.rungs {
		expected, variance = expected+inPopulation(r.counts, l.kept)*r.p, variance+l.samplingVariance(r)*r.p*r.p
	}
	observed, n := l.total[event], inPopulation(l.total, l.kept)
	root := math.Sqrt(z2*observed*(1-observed/n) + z2*z2/4)
	lower, upper := (observed+z2/2-root)/(1+z2/n), (observed+z2/2+root)/(1+z2/n)
	if margin := normal95 * math.Sqrt(variance) / expected; observed > 0 {
		lower, upper = observed*math.Exp(-math.Hypot(math.Log(lower/observed), margin)), observed*math.Exp(math.Hypot(math.Log(upper/observed), margin))
	}
	return Interval{Figure(observed / expected), Figure(max(lower, 0) / expected), Figure(upper / expected)}
}
