package score

// This file finds the terms that raise a row's risk most above the typical row's.

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/model/design"
)

// MostReasons bounds the width of the output.
const MostReasons = 100

// Explanation divides a row's linear predictor, at the posterior means: Eta is Typical, the Reasons' contributions and the Rest.
type Explanation struct {
	// Reasons are the terms that raise it most, the greatest first. A term that lowers it is none.
	Reasons []Reason
	// Rest adds up all the other terms.
	Rest float64
	// Typical is the linear predictor of the population's mean row, with this row's offset.
	Typical, Eta float64
}

// Reason is how far one term lifts a row's linear predictor above the typical row's.
type Reason struct {
	Term         string
	Contribution float64
}

// leastContribution is above rounding error.
const leastContribution = 1e-10

// offer keeps a term if it is among the greatest so far. Ties go to the earlier.
func (e *Explanation) offer(r Reason) {
	e.Eta += r.Contribution
	at := len(e.Reasons)
	for at > 0 && e.Reasons[at-1].Contribution < r.Contribution {
		at--
	}
	if r.Contribution < leastContribution || at == cap(e.Reasons) {
		e.Rest += r.Contribution
		return
	}
	if last := len(e.Reasons) - 1; len(e.Reasons) == cap(e.Reasons) {
		e.Rest, e.Reasons = e.Rest+e.Reasons[last].Contribution, e.Reasons[:last]
	}
	e.Reasons = slices.Insert(e.Reasons, at, r)
}

type explainer struct {
	terms   []term
	typical float64
	reasons int
}

func (f *Fit) explainer(reasons int) *explainer {
	x := &explainer{terms: f.terms(), typical: f.Means[0]}
	for _, t := range x.terms {
		x.typical += t.typical
	}
	x.reasons = min(reasons, len(x.terms))
	return x
}

func (x *explainer) explain(rows design.Encoded) []*Explanation {
	n := rows.Len()
	all, space, values := make([]Explanation, n), make([]Reason, n*x.reasons), make([]float64, n)
	blank := func(i int) Explanation {
		e := Explanation{Reasons: space[i*x.reasons:][:0:x.reasons], Typical: x.typical}
		if rows.Offset != nil {
			e.Typical += rows.Offset[i]
		}
		e.Eta = e.Typical
		return e
	}
	pointers := make([]*Explanation, n)
	for i := range all {
		all[i], pointers[i] = blank(i), &all[i]
	}
	for _, t := range x.terms {
		t.contribute(values, rows)
		for i, v := range values {
			all[i].offer(Reason{t.name, v})
		}
	}
	for i := range all {
		if blend := rows.Blend(i); blend != nil {
			all[i] = blank(i)
			x.explainBlend(&all[i], design.Encoded{Rows: blend.Rows, Used: slices.Repeat(rows.Used[i:i+1], len(blend.Shares)), Groups: rows.Groups}, blend.Shares)
		}
	}
	return pointers
}

// explainBlend averages over the fitted levels. A term that varies with them is no reason, as the row has none of them.
func (x *explainer) explainBlend(e *Explanation, copies design.Encoded, shares []float64) {
	values := make([]float64, len(shares))
	for _, t := range x.terms {
		t.contribute(values, copies)
		if mean := floats.Dot(values, shares); floats.Min(values) < floats.Max(values) {
			e.Rest, e.Eta = e.Rest+mean, e.Eta+mean
		} else {
			e.offer(Reason{t.name, mean})
		}
	}
}
