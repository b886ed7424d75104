package gevmodel

// This file finds each row's probability under every draw of a posterior. The vector kernels
// run across the draws of one row, so nothing of the size rows × draws is ever held.

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// Predictor applies posterior draws to rows. It is safe for concurrent use.
type Predictor struct {
	link  Link
	draws int
	// coefficients holds the draws of the intercept and of each slope, one list after another.
	coefficients  []float64
	xi, inverseXi []float64
	spare         sync.Pool // of *RowDraws
}

// NewPredictor copies one list of draws for each coefficient: the intercept where every column
// is 0, and then the slopes in the order of θ. Only the GEV link uses xi. It panics unless
// the lists have the same length, of at least 1.
func NewPredictor(link Link, coefficients [][]float64, xi []float64) *Predictor {
	p := &Predictor{link: link, draws: len(coefficients[0]), coefficients: slices.Concat(coefficients...)}
	if p.draws == 0 || link == GEV && len(xi) != p.draws || slices.ContainsFunc(coefficients, func(c []float64) bool { return len(c) != p.draws }) {
		panic("gevmodel: every parameter needs the same number of draws")
	}
	if link == GEV {
		for _, shape := range xi {
			shape = cmp.Or(shape, 1e-30) // which gives the limit, cloglog, to rounding error
			p.xi, p.inverseXi = append(p.xi, shape), append(p.inverseXi, 1/shape)
		}
	}
	return p
}

// RowDraws is one row under every draw.
type RowDraws struct {
	predictor *Predictor
	// t is η or, under GEV and cloglog, the log hazard with the exposure in it.
	t        []float64
	exposure float64 // what is left to apply

	etas, values, scratch []float64
	event, nonEvent       []float64
}

// rowsAtOnce is the number of rows that vec.LinearFour takes.
const rowsAtOnce = 4

func (p *Predictor) workspace() *RowDraws {
	if row, ok := p.spare.Get().(*RowDraws); ok {
		return row
	}
	n := p.draws
	return &RowDraws{
		predictor: p, etas: make([]float64, rowsAtOnce*n), values: make([]float64, rowsAtOnce*(1+len(p.coefficients)/n)),
		scratch: make([]float64, n), event: make([]float64, n), nonEvent: make([]float64, n),
	}
}

// Each visits the rows in order, and ignores their counts. A RowDraws, and the slices that it
// returns, last only until visit returns. The rows must have one slope for each of the predictor's.
func (p *Predictor) Each(rows *Rows, visit func(i int, row *RowDraws)) {
	row, n, dense := p.workspace(), p.draws, 1+len(rows.Columns)
	defer p.spare.Put(row)
	// Rows and draws trade places in the kernel: a row's offset, a 1 and its columns are the "coefficients".
	values := row.values[:rowsAtOnce*(1+dense)]
	clear(values)
	copy(values[rowsAtOnce:], ones[:rowsAtOnce])
	for first := 0; first < rows.Len(); first += rowsAtOnce {
		end := min(first+rowsAtOnce, rows.Len())
		if rows.Offset != nil {
			copy(values, rows.Offset[first:end])
		}
		for j, column := range rows.Columns {
			if own := (*[rowsAtOnce]float64)(values[rowsAtOnce*(j+2):]); end-first == rowsAtOnce {
				own[0], own[1], own[2], own[3] = column[first], column[first+1], column[first+2], column[first+3]
			} else {
				copy(own[:], column[first:end])
			}
		}
		vec.LinearFour(row.etas, p.coefficients, values)
		for i := first; i < end; i++ {
			row.t = row.etas[(i-first)*n:][:n]
			row.addFactors(rows.Factors, i, dense)
			if row.exposure = 1; rows.Exposure != nil {
				row.exposure = rows.Exposure[i]
			}
			row.toLogHazard()
			visit(i, row)
		}
	}
}

func (r *RowDraws) addFactors(factors []Factor, i, firstSlope int) {
	p := r.predictor
	for _, f := range factors {
		if code := int(f.Codes[i]); code > 0 {
			slopes := p.coefficients[(firstSlope+code-1)*p.draws:][:p.draws]
			if f.Values != nil {
				vec.Linear(r.scratch, slopes, f.Values[i:i+1], 0)
				slopes = r.scratch
			}
			vec.Add(r.t, r.t, slopes)
		}
		firstSlope += f.Levels - 1
	}
}

// toLogHazard gives each draw its own ξ by calling the kernel at ξ = 1: h = −ln(1 − ξη)·(1/ξ).
func (r *RowDraws) toLogHazard() {
	p := r.predictor
	if p.link == GEV {
		vec.Mul(r.scratch, r.t, p.xi)
		vec.GEVLogHazard(r.t, nil, nil, r.scratch, 1)
		vec.Mul(r.t, r.t, p.inverseXi)
	}
	if (p.link == GEV || p.link == Cloglog) && r.exposure != 1 && r.exposure > 0 {
		vec.Affine(r.t, r.t, 1, math.Log(r.exposure))
		r.exposure = 1
	}
}

// Shift adds a value, for each draw, to η or, under GEV, to the log hazard.
func (r *RowDraws) Shift(by []float64) { vec.Add(r.t, r.t, by) }

// ProbShifted is Prob after a Shift, and leaves the row as it was. It overwrites the values.
func (r *RowDraws) ProbShifted(event bool, by []float64) []float64 {
	vec.Add(by, r.t, by)
	shifted := *r
	shifted.t = by
	return shifted.Prob(event)
}

// Prob returns the probability of an event, or of a non-event, under each draw. Each
// keeps its digits where the other is near 1, and each has its own memory.
func (r *RowDraws) Prob(event bool) []float64 {
	curves := outcomes[r.predictor.link]
	own, dst := curves.nonEvent, r.nonEvent
	if event {
		own, dst = curves.event, r.event
	}
	switch {
	case r.exposure == 1 && event && len(dst) > nodes && interpolateEvent(r.predictor.link, dst, r.t):
	case r.exposure == 1 && own.curve == vec.LogSigmoid:
		vec.Logistic(dst, r.t, own.sign)
	case r.exposure == 0 && event:
		clear(dst)
	case r.exposure == 0:
		vec.Fill(dst, 1)
	case r.exposure == 1 && own.curve == vec.LogCloglog: // the other outcome's logarithm is far cheaper
		vec.NegExp.Apply(dst, nil, r.t, own.sign)
		vec.Complement(dst, dst)
	case r.exposure == 1:
		own.curve.Apply(dst, nil, r.t, own.sign)
		r.exponentiate(dst)
	default: // P = 1 − (1 − p)^E
		curves.nonEvent.curve.Apply(dst, nil, r.t, curves.nonEvent.sign)
		if vec.Affine(dst, dst, r.exposure, 0); event {
			vec.Complement(dst, dst)
		} else {
			r.exponentiate(dst)
		}
	}
	return dst
}

func (r *RowDraws) exponentiate(logs []float64) {
	vec.NegExp.Apply(r.scratch, nil, logs, 1)
	vec.Affine(logs, r.scratch, -1, 0)
}
