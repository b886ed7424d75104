package vbmix

// This file defines what goes in and what comes out.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
)

// Data is a table, by column. Every slice that is not nil has one element for each row.
type Data struct {
	Events  []bool
	Columns [][]float64 // the predictors, without a column for the intercept
	Counts  []float64   // frequencies: 3 is three copies of the row; nil means 1
	Offset  []float64   // added to every component's wₖ'x; may be nil
}

// Method is a model together with a bound.
type Method int

const (
	// LowerBound maximises the evidence lower bound of Jaakkola and Jordan (2000).
	// Shares do not depend on the predictors.
	LowerBound Method = iota
	// Features adds to LowerBound a normal distribution of the predictors in each
	// component, so that they inform a row's membership. Its prior is Normal-Wishart,
	// with mean 0 worth one row, scale I, and p + 2 degrees of freedom for p predictors.
	Features
	// UpperBound is the method of Gong, Zhao and Zheng, built on ln σ(z) ≤ ξz − H(ξ).
	// It fixes each covariance at I, and centres the prior on the mean of x. Its
	// objective is not a bound on the evidence, and it seldom converges. It is here
	// for comparison.
	UpperBound
)

// Settings controls a fit. A zero field takes its default.
type Settings struct {
	Components int // default 2
	Method     Method
	// PriorSD is s: by default 5, or 1 under Features. UpperBound always uses 1.
	PriorSD float64
	// Starts is the number of random starts, of which the best is kept: by default 6, or 1 under UpperBound.
	Starts int
	// From, unless nil, is the only start, and sets the number of components.
	From []Component
	Seed uint64
	// MaxPasses limits each start's passes over the rows: by default 3,000, or 300 under UpperBound.
	MaxPasses int
	// Tolerance is the change in the bound, in nats, below which a start has converged. The default is 1e-5.
	Tolerance float64
	// Plain turns off the extrapolation (SQUAREM), which saves about three passes in four.
	Plain bool
	// Workers is the number of goroutines, by default GOMAXPROCS. It does not affect the result.
	Workers int
	// Context, unless it is nil, ends the fit within a few passes once it is done.
	Context context.Context
}

// Component is one component's part of the approximate posterior.
type Component struct {
	// Share is the mean of πₖ, and Concentration its parameter in the Dirichlet distribution: 1 + the rows it holds.
	Share, Concentration float64
	// Mean and Covariance are those of wₖ, with the intercept first.
	Mean       []float64
	Covariance [][]float64
	// FeatureMean and FeatureCovariance describe the component's predictors, under
	// Features. The second is the inverse of the expected precision.
	FeatureMean       []float64
	FeatureCovariance [][]float64
}

// Run is the outcome of one start.
type Run struct {
	Components []Component // by falling share
	// Bound is the objective at Components. Trace holds it at the start and after each pass that was kept.
	Bound float64
	Trace []float64
	// Passes counts the updates, including extrapolations that were thrown away.
	Passes int
	// Converged is false if the start ran into MaxPasses.
	Converged bool
}

// Result is the start with the highest bound, and all the starts in order.
type Result struct {
	Run
	Starts []Run
}

func (s Settings) withDefaults() Settings {
	s.Components, s.Tolerance, s.Workers = cmp.Or(len(s.From), s.Components, 2), cmp.Or(s.Tolerance, 1e-5), cmp.Or(s.Workers, runtime.GOMAXPROCS(0))
	switch s.Method {
	case Features:
		s.PriorSD = cmp.Or(s.PriorSD, 1)
	case UpperBound:
		s.PriorSD, s.Starts, s.MaxPasses = 1, cmp.Or(s.Starts, 1), cmp.Or(s.MaxPasses, 300)
	}
	s.PriorSD, s.Starts, s.MaxPasses = cmp.Or(s.PriorSD, 5), cmp.Or(s.Starts, 6), cmp.Or(s.MaxPasses, 3000)
	s.Context = cmp.Or(s.Context, context.Background())
	if s.From != nil {
		s.Starts = 1
	}
	return s
}

func (s Settings) check(data Data) error {
	switch {
	case s.Method < LowerBound || s.Method > UpperBound:
		return fmt.Errorf("there is no method %d", s.Method)
	case min(s.Components, s.Starts, s.MaxPasses, s.Workers) < 1 || !(s.Tolerance > 0) || !(s.PriorSD > 0 && s.PriorSD < largest):
		return errors.New("a setting is negative or not finite")
	case s.Components > len(data.Events):
		return fmt.Errorf("%d rows cannot support %d components", len(data.Events), s.Components)
	case s.Method == Features && len(data.Columns) == 0:
		return errors.New("the method Features needs a predictor")
	}
	return nil
}

// largest keeps sums of squares finite.
const largest = 1e100

func (d Data) check() error {
	column := func(name string, values []float64, least float64) error {
		if len(values) != len(d.Events) {
			return fmt.Errorf("%s has %d values for %d rows", name, len(values), len(d.Events))
		}
		if i := slices.IndexFunc(values, func(v float64) bool { return !(v >= least && v <= largest) }); i >= 0 {
			return fmt.Errorf("%s[%d] is %v", name, i, values[i])
		}
		return nil
	}
	var failure error
	for j, values := range d.Columns {
		failure = cmp.Or(failure, column(fmt.Sprintf("Columns[%d]", j), values, -largest))
	}
	if d.Offset != nil {
		failure = cmp.Or(failure, column("Offset", d.Offset, -largest))
	}
	if d.Counts != nil {
		failure = cmp.Or(failure, column("Counts", d.Counts, 0))
		if !slices.ContainsFunc(d.Counts, func(count float64) bool { return count > 0 }) {
			failure = cmp.Or(failure, errors.New("every count is 0"))
		}
	}
	return failure
}
