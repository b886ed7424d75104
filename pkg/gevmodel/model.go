package gevmodel

// This file builds a model.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

// Config is all of a model but its data.
type Config struct {
	Link Link
	// FixedXi makes Xi the GEV link's shape, which is otherwise estimated.
	FixedXi bool
	Xi      float64
	Prior   Prior
	// NonEventsKept, r, is the chance with which each of a population's non-events is among the rows, all
	// its events being there. A row is then an event with probability p/(p + r(1 − p)). Zero means 1.
	NonEventsKept float64
	// Workers limits the goroutines that one evaluation uses; zero means
	// GOMAXPROCS. It never changes a result.
	Workers int
	// Context, unless it is nil, ends a search for modes soon after it is done.
	Context context.Context `json:"-"`
}

// EstimatesXi reports whether θ ends with ξ.
func (c Config) EstimatesXi() bool { return c.Link == GEV && !c.FixedXi }

// ShapeIndex returns the place of ξ in θ and in φ, if it is estimated.
func (c Config) ShapeIndex() (index int, estimated bool) { return len(c.Prior.SD), c.EstimatesXi() }

// HasWalls reports whether some parameters can make an outcome impossible.
func (c Config) HasWalls() bool { return c.Link == GEV && (!c.FixedXi || c.Xi != 0) }

// Dim returns the length of θ.
func (c Config) Dim() int {
	if c.EstimatesXi() {
		return len(c.Prior.SD) + 1
	}
	return len(c.Prior.SD)
}

// Intercept returns β₀, the predictor where every column is 0.
func (c Config) Intercept(theta []float64) float64 {
	return theta[0] - floats.Dot(c.Prior.Center, theta[1:1+len(c.Prior.Center)])
}

func (c Config) check() error {
	prior := c.Prior
	switch {
	case !c.Link.valid():
		return fmt.Errorf("unknown %v", c.Link)
	case len(prior.SD) == 0 || c.Dim() > math.MaxUint16:
		return fmt.Errorf("Prior.SD has %d values; it needs one for each coefficient, and there can be 1 to 65,534", len(prior.SD))
	case prior.Center != nil && len(prior.Center) != len(prior.SD)-1:
		return fmt.Errorf("Prior.Center has %d values for %d slopes", len(prior.Center), len(prior.SD)-1)
	case !vec.AllFinite(prior.Center) || !vec.AllFinite([]float64{c.Xi, prior.LogHazard}):
		return errors.New("Prior.Center, Prior.LogHazard and Xi must be finite")
	case !(c.NonEventsKept >= 0 && c.NonEventsKept <= 1):
		return errors.New("NonEventsKept must be between 0 and 1")
	case slices.Min(prior.SD) <= 0 || prior.ShapeSD < 0 || !vec.AllFinite(c.Precisions()) || slices.Min(c.Precisions()) <= 0:
		return errors.New("the prior's standard deviations and power must be positive and finite")
	}
	return nil
}

// Model is a likelihood and a prior. It is safe for concurrent use.
type Model struct {
	config    Config
	tiles     []tile
	space     *tileSpace
	rows      int
	dim       int
	columns   int // numeric predictors
	hasOffset bool
	freeXi    bool
	// Down-sampling adds oddsShift, −ln r, to the log odds. Under logit with no exposure that is only
	// etaShift, an offset, and oddsShift is 0.
	oddsShift, etaShift float64
	center              []float64 // never nil
	precisions          []float64
}

// New copies the batches, which must have the same columns, into a model. With no
// rows the posterior is the prior.
func New(config Config, batches ...*Rows) (*Model, error) {
	if err := config.check(); err != nil {
		return nil, fmt.Errorf("gevmodel: %w", err)
	}
	if config.Link == GEV && !config.HasWalls() {
		config.Link = Cloglog // the same, and faster
	}
	slopes := len(config.Prior.SD) - 1
	m := &Model{config: config, dim: config.Dim(), freeXi: config.EstimatesXi(), precisions: config.Precisions()}
	m.config.Workers = cmp.Or(config.Workers, runtime.GOMAXPROCS(0))
	m.center = make([]float64, slopes)
	copy(m.center, config.Prior.Center)
	batches = slices.DeleteFunc(slices.Clone(batches), func(b *Rows) bool { return b.Len() == 0 })
	for _, batch := range batches {
		if err := batch.check(); err != nil {
			return nil, fmt.Errorf("gevmodel: %w", err)
		}
		if batch.Slopes() != slopes {
			return nil, fmt.Errorf("gevmodel: the rows have %d coefficients, and Prior.SD has %d", batch.Slopes()+1, slopes+1)
		}
		if !batch.sameLayout(batches[0]) {
			return nil, errors.New("gevmodel: the batches have different columns")
		}
		m.columns, m.hasOffset = len(batch.Columns), batch.Offset != nil
	}
	m.oddsShift = -math.Log(cmp.Or(config.NonEventsKept, 1))
	if config.Link == Logit && len(batches) > 0 && batches[0].Exposure == nil {
		m.oddsShift, m.etaShift = 0, m.oddsShift
	}
	m.reserveTiles(batches)
	for _, batch := range batches {
		m.addTiles(batch, m.rows, true)
		m.addTiles(batch, m.rows, false)
		m.rows += batch.Len()
	}
	return m, nil
}

// Release lets a later New use the model's memory, which saves time when a table is modelled one
// batch after another. Neither the model nor anything that shares its rows may be used afterwards.
func (m *Model) Release() {
	spareSpace.Put(m.space)
	*m = Model{}
}

// WithWorkers returns the same model, sharing its rows, with another Config.Workers.
func (m *Model) WithWorkers(workers int) *Model {
	other := *m
	other.config.Workers = max(workers, 1)
	return &other
}

// Dim returns the length of θ.
func (m *Model) Dim() int { return m.dim }

// coefficients counts the intercept and the slopes. If ξ is estimated, this is its index.
func (m *Model) coefficients() int { return len(m.center) + 1 }

func (m *Model) denseColumns() int {
	if m.hasOffset {
		return m.columns + 1
	}
	return m.columns
}

// Shape returns the ξ of a θ or a φ, whether it is estimated or fixed.
func (m *Model) Shape(theta []float64) float64 {
	if m.freeXi {
		return theta[m.dim-1]
	}
	return m.config.Xi
}
