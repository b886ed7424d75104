package gevmodel

// This file looks for peaks whose slopes point another way. When ξ > 0 an event's log-likelihood is
// convex in the tail, so a fit can give up some events to explain others: either arm of a U, or an outlier.

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/parallel"
)

// leastTrialShape is large enough to part peaks that are one at a smaller ξ. Climbing rejoins them if need be.
const leastTrialShape = 1.65

// otherSlopes returns the fits, at one shape, that some other starts lead to and the scan did not.
// The starts are: all slopes negated; the column in which events are most spread, pushed each
// way; and the slopes of a fit without the most extreme events.
func (m *Model) otherSlopes(scan []shapeFit) []shapeFit {
	best := slices.MaxFunc(scan, func(a, b shapeFit) int { return cmp.Compare(a.evidence, b.evidence) })
	wanted := max(best.xi, leastTrialShape)
	trial := slices.MinFunc(scan, func(a, b shapeFit) int { return cmp.Compare(math.Abs(a.xi-wanted), math.Abs(b.xi-wanted)) })
	coordinates, phi := m.anchorFit(trial)
	slopes := coordinates.slopes(phi)
	none := make([]float64, len(slopes))
	type line struct{ from, direction []float64 }
	lines := []line{{none, floats.ScaleTo(slices.Clone(none), -1, slopes)}}
	if column, ok := m.mostSpreadColumn(); ok {
		for _, sign := range []float64{1, -1} {
			l := line{floats.ScaleTo(slices.Clone(none), 0.5, slopes), slices.Clone(none)}
			if l.from[column], l.direction[column] = 0, sign; sign*slopes[column] <= 0 || m.isFlat(trial, column) {
				lines = append(lines, l)
			}
		}
		if trimmed, ok := m.withoutExtremeEvents().fitAtZero(scanTolerance); ok {
			lines = append(lines, line{none, trimmed.beta[1:]})
		}
	}
	tolerance, rival := modeTolerance, noRival
	if m.freeXi { // then a climb follows
		tolerance, rival = scanTolerance, best.evidence
	}
	fits := make([]shapeFit, len(lines))
	_ = parallel.For(len(lines), m.config.Workers, func(i int) error { // a start that leads nowhere leaves a nil beta
		at := func(size float64) []float64 {
			moved := slices.Clone(phi)
			floats.AddScaledTo(coordinates.slopes(moved), lines[i].from, size, lines[i].direction)
			return coordinates.thetaAt(moved, trial.xi)[:m.coefficients()]
		}
		fits[i], _ = m.WithWorkers(1).fitShape(trial.xi, m.feasible(trial.xi, m.nearWall(trial.xi, at)), tolerance, rival)
		return nil
	})
	known := []shapeFit{trial}
	for _, fit := range fits {
		if fit.beta != nil && !slices.ContainsFunc(known, fit.isNear) {
			known = append(known, fit)
		}
	}
	if fits = known[1:]; m.freeXi && m.isWide() {
		below := scan[:slices.IndexFunc(scan, func(fit shapeFit) bool { return fit.xi == trial.xi })]
		_ = parallel.For(len(fits), m.config.Workers, func(i int) error { // no descent fails
			fits[i] = m.WithWorkers(1).descend(fits[i], below, rival)
			return nil
		})
	}
	return slices.DeleteFunc(fits, func(fit shapeFit) bool { return fit.beta == nil })
}

// descend carries a fit down through a scan's shapes while its evidence rises, which takes far fewer
// steps than a climb along the walls. If it joins the scan, it has nothing new, and the result has a nil beta.
func (m *Model) descend(fit shapeFit, scan []shapeFit, rival float64) shapeFit {
	for _, scanned := range slices.Backward(scan) {
		next, ok := m.fitShape(scanned.xi, m.carry(fit, scanned.xi), scanTolerance, rival)
		if !ok || next.evidence < fit.evidence {
			break
		}
		if fit = next; fit.isNear(scanned) {
			return shapeFit{}
		}
	}
	return fit
}

// isFlat reports whether a slope is within two sds of 0, as at the saddle between the arms of a U.
func (m *Model) isFlat(fit shapeFit, column int) bool {
	slope := fit.beta[1+column]
	return slope*slope < 4*fit.peak.Covariance().At(1+column, 1+column)
}

// isNear reports whether two fits at one shape are within two sds in every coefficient.
func (a shapeFit) isNear(b shapeFit) bool {
	covariance := b.peak.Covariance()
	for j, v := range a.beta {
		if gap := v - b.beta[j]; gap*gap > 4*covariance.At(j, j) {
			return false
		}
	}
	return true
}

// nearWall goes along a line of coefficients until nine tenths of the clearance are used up, or as near as a bisection comes.
func (m *Model) nearWall(xi float64, at func(size float64) []float64) []float64 {
	fixed := m.holdingShape(xi)
	least := fixed.Clearance(m.padded(at(0))) / 10
	low, high := 1e-15, 1e15
	for high > 1.05*low {
		if middle := math.Sqrt(low * high); fixed.Clearance(m.padded(at(middle))) > least {
			low = middle
		} else {
			high = middle
		}
	}
	return at(low)
}

// columnMoments returns the mean and the variance of each numeric column among the rows of one outcome.
func (m *Model) columnMoments(event bool) (means, variances []float64) {
	means, variances = make([]float64, m.columns), make([]float64, m.columns)
	total := 0.0
	for i := range m.tiles {
		t := &m.tiles[i]
		if t.event != event {
			continue
		}
		total += floats.Sum(t.weight)
		for j := range m.columns {
			for k, x := range t.column(j) {
				means[j], variances[j] = means[j]+t.weight[k]*x, variances[j]+t.weight[k]*x*x
			}
		}
	}
	for j := range means {
		means[j] /= total
		variances[j] = variances[j]/total - means[j]*means[j]
	}
	return means, variances
}

// mostSpreadColumn returns the numeric column whose variance among events is the greatest multiple of that among non-events.
func (m *Model) mostSpreadColumn() (column int, found bool) {
	_, events := m.columnMoments(true)
	_, others := m.columnMoments(false)
	greatest := 0.0
	for j, variance := range events {
		if ratio := variance / others[j]; ratio > greatest {
			column, greatest, found = j, ratio, true
		}
	}
	return column, found
}

// withoutExtremeEvents gives no weight to the events, three or one in a hundred, that lie farthest out in any numeric column.
func (m *Model) withoutExtremeEvents() *Model {
	means, variances := m.columnMoments(false)
	trimmed := *m
	trimmed.tiles = slices.Clone(m.tiles)
	type event struct {
		weight   *float64
		distance float64
	}
	var events []event
	for i := range trimmed.tiles {
		t := &trimmed.tiles[i]
		if !t.event {
			continue
		}
		t.weight = slices.Clone(t.weight)
		for k := range t.weight {
			e := event{weight: &t.weight[k]}
			for j, mean := range means {
				if gap := t.column(j)[k] - mean; variances[j] > 0 {
					e.distance = max(e.distance, gap*gap/variances[j])
				}
			}
			events = append(events, e)
		}
	}
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Compare(b.distance, a.distance) })
	for _, e := range events[:min(max(3, len(events)/100), len(events)/2)] {
		*e.weight = 0
	}
	return &trimmed
}
