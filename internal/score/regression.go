package score

// This file finds each row's probability under every draw. The vector kernels run
// across the draws of one row, so nothing of the size rows × draws is ever held.

import (
	"cmp"
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/record"
	"github.com/gevreg/gevreg/internal/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

type regression struct {
	link  gevmodel.Link
	draws int
	// coefficients holds the draws of the intercept and of each slope, one list after another.
	coefficients  []float64
	xi, inverseXi []float64
	ones          []float64
}

func newRegression(f *Fit) *regression {
	r := &regression{link: f.Model.Family.Link, draws: len(f.Draws[0]), coefficients: slices.Concat(f.Draws[:1+len(f.Model.Slopes)]...)}
	r.ones = slices.Repeat([]float64{1}, r.draws)
	if r.link != gevmodel.GEV {
		return r
	}
	shapes := f.Draws[len(f.Draws)-1]
	if fixed := f.Model.Family.Xi; fixed != nil {
		shapes = slices.Repeat(record.Floats{*fixed}, r.draws)
	}
	for _, xi := range shapes {
		xi = cmp.Or(xi, 1e-30) // which gives the limit, cloglog, to rounding error
		r.xi, r.inverseXi = append(r.xi, xi), append(r.inverseXi, 1/xi)
	}
	return r
}

func (r *regression) hasComponents() bool { return false }

// rowDraws is one row under every draw. The slices that its methods return last until the next call.
type rowDraws struct {
	*regression
	// t is η or, under GEV and cloglog, the log hazard with the exposure in it.
	t        []float64
	exposure float64 // what is left to apply
	a, b     []float64
}

// each visits the rows in order.
func (r *regression) each(rows *gevmodel.Rows, visit func(i int, row *rowDraws)) {
	n, dense := r.draws, 1+len(rows.Columns)
	row := &rowDraws{regression: r, a: make([]float64, n), b: make([]float64, n)}
	etas, values := make([]float64, 4*n), make([]float64, 4*(1+dense))
	copy(values[4:], []float64{1, 1, 1, 1})
	for first := 0; first < rows.Len(); first += 4 {
		end := min(first+4, rows.Len())
		if rows.Offset != nil {
			copy(values, rows.Offset[first:end])
		}
		for j, column := range rows.Columns {
			for k, v := range column[first:end] {
				values[4*(j+2)+k] = v
			}
		}
		vec.LinearFour(etas, r.coefficients, values)
		for i := first; i < end; i++ {
			row.t = etas[(i-first)*n:][:n]
			row.addFactors(rows.Factors, i, dense)
			if row.exposure = 1; rows.Exposure != nil {
				row.exposure = rows.Exposure[i]
			}
			row.toLogHazard()
			visit(i, row)
		}
	}
}

func (r *rowDraws) addFactors(factors []gevmodel.Factor, i, firstSlope int) {
	for _, f := range factors {
		if code := int(f.Codes[i]); code > 0 {
			slopes := r.coefficients[(firstSlope+code-1)*r.draws:][:r.draws]
			if f.Values != nil {
				vec.Linear(r.a, slopes, f.Values[i:i+1], 0)
				slopes = r.a
			}
			vec.Add(r.t, r.t, slopes)
		}
		firstSlope += f.Levels - 1
	}
}

// toLogHazard gives each draw its own ξ by calling the kernel at ξ = 1: h = −ln(1 − ξη)·(1/ξ).
func (r *rowDraws) toLogHazard() {
	if r.link == gevmodel.GEV {
		vec.Mul(r.a, r.t, r.xi)
		vec.GEVLogHazard(r.t, nil, nil, r.a, 1)
		vec.Mul(r.t, r.t, r.inverseXi)
	}
	if (r.link == gevmodel.GEV || r.link == gevmodel.Cloglog) && r.exposure != 1 && r.exposure > 0 {
		vec.Linear(r.a, r.ones, []float64{math.Log(r.exposure)}, 0)
		vec.Add(r.t, r.t, r.a)
		r.exposure = 1
	}
}

// curves gives, for each link, the log probability of a non-event and of an event as curve(sign·t).
var curves = [...][2]struct {
	curve vec.Curve
	sign  float64
}{
	gevmodel.GEV:     {{vec.NegExp, 1}, {vec.LogCloglog, 1}},
	gevmodel.Cloglog: {{vec.NegExp, 1}, {vec.LogCloglog, 1}},
	gevmodel.Loglog:  {{vec.LogCloglog, -1}, {vec.NegExp, -1}},
	gevmodel.Logit:   {{vec.LogSigmoid, -1}, {vec.LogSigmoid, 1}},
	gevmodel.Probit:  {{vec.LogPhi, -1}, {vec.LogPhi, 1}},
}

// The outcomes, as indexes.
const (
	nonEvent = iota
	event
)

// probabilities returns the probability of one outcome under each draw.
func (r *rowDraws) probabilities(outcome int) []float64 {
	if r.exposure == 1 {
		own := curves[r.link][outcome]
		own.curve.Apply(r.a, nil, r.t, own.sign)
		vec.NegExp.Apply(r.b, nil, r.a, 1)
		vec.Linear(r.a, r.b, minusOne, 0)
		return r.a
	}
	none := curves[r.link][nonEvent]
	none.curve.Apply(r.a, nil, r.t, none.sign)
	for k, logQ := range r.a { // P = 1 − (1 − p)^E
		if logQ *= r.exposure; r.exposure == 0 {
			logQ = 0
		}
		if outcome == event {
			r.a[k] = 0 - math.Expm1(logQ)
		} else {
			r.a[k] = math.Exp(logQ)
		}
	}
	return r.a
}

var minusOne = []float64{-1}

func (r *regression) mean(values []float64) float64 {
	return vec.Dot(values, r.ones) / float64(r.draws)
}

func (r *regression) forecast(rows *gevmodel.Rows, withIntervals bool) forecast {
	n := rows.Len()
	f, ends := forecast{event: make([]float64, n), nonEvent: make([]float64, n)}, newInterval(r.draws)
	if withIntervals {
		f.lower, f.upper = make([]float64, n), make([]float64, n)
	}
	r.each(rows, func(i int, row *rowDraws) {
		p := row.probabilities(event)
		if f.event[i] = r.mean(p); withIntervals {
			f.lower[i], f.upper[i] = ends.of(p, f.event[i])
		}
		if f.nonEvent[i] = 1 - f.event[i]; f.nonEvent[i] < 1e-4 {
			f.nonEvent[i] = r.mean(row.probabilities(nonEvent))
		}
	})
	return f
}
