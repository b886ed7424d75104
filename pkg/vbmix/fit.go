package vbmix

// This file runs the starts.

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/seed"
)

var errBreakdown = errors.New("the computation lost its precision; centre and scale the predictors")

// Fit fits a mixture from each start, and keeps the one with the highest bound. It
// does not change data. The same data and settings give the same result.
func Fit(data Data, settings Settings) (*Result, error) {
	settings = settings.withDefaults()
	if err := cmp.Or(data.check(), settings.check(data)); err != nil {
		return nil, fmt.Errorf("vbmix: %w", err)
	}
	runs := make([]Run, settings.Starts)
	err := parallel.For(len(runs), settings.Workers, func(i int) error {
		p := newProblem(data, settings)
		start, err := p.start(i)
		switch {
		case err != nil:
		case settings.Method == UpperBound:
			runs[i], err = p.iterateUpper(start)
		default:
			runs[i], err = p.ascend(start)
		}
		return cmp.Or(settings.Context.Err(), err)
	})
	if err != nil {
		return nil, fmt.Errorf("vbmix: %w", err)
	}
	return &Result{slices.MaxFunc(runs, func(a, b Run) int { return cmp.Compare(a.Bound, b.Bound) }), runs}, nil
}

// problem is the data and settings, with the memory for one start's passes.
type problem struct {
	Settings
	data  Data
	d     int // the length of x
	total float64
	idle  chan *tile
}

func newProblem(data Data, settings Settings) *problem {
	p := &problem{Settings: settings, data: data, d: 1 + len(data.Columns)}
	p.Workers = (settings.Workers + settings.Starts - 1) / settings.Starts
	p.idle = make(chan *tile, p.Workers)
	for range p.Workers {
		p.idle <- &tile{}
	}
	p.total = p.sweep(1, func(t *tile, sums []float64) { sums[0] += t.sum(t.x.At(0)) })[0]
	return p
}

func (p *problem) start(index int) (state, error) {
	if p.From != nil {
		return p.stateOf(p.From)
	}
	s, rng := p.newState(), seed.Seed(p.Seed).Branch(index).Rand()
	for k := range p.Components {
		c := s.component(k)
		*c.logAlpha = math.Log(1 + p.total/float64(p.Components))
		for j := range p.d {
			c.root[j*p.d+j] = 0.1
			if p.Method != Features { // the spread keeps the sd of w'x near 2, however wide x is
				c.mean[j] = rng.NormFloat64() * min(1, 2/math.Sqrt(float64(p.d)))
			}
		}
	}
	if p.Method != Features {
		return s, nil
	}
	_, next, err := p.pass(s, p.labels(index, rng))
	return next, err
}

// labels alternates between giving rows to the nearest of a few random rows, and giving them out at random.
func (p *problem) labels(index int, rng *rand.Rand) func(row int) int {
	if index%2 == 1 {
		from := seed.Seed(rng.Uint64())
		return func(row int) int { return int(from.Branch(row).Uniform() * float64(p.Components)) }
	}
	centers := make([]int, 0, p.Components)
	for len(centers) < p.Components {
		if row := rng.IntN(len(p.data.Events)); !slices.Contains(centers, row) {
			centers = append(centers, row)
		}
	}
	return func(row int) (nearest int) {
		least := math.Inf(1)
		for k, center := range centers {
			distance := 0.0
			for _, column := range p.data.Columns {
				gap := column[row] - column[center]
				distance += gap * gap
			}
			if distance < least {
				nearest, least = k, distance
			}
		}
		return nearest
	}
}
