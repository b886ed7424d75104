package exact

// This file plans a sketch round from what the driver knows.

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/method/sampler"
	"github.com/gevreg/gevreg/internal/numeric/symmetric"
	"github.com/gevreg/gevreg/internal/round/priority"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

const (
	// Only the GEV link has walls, which few pilots would miss.
	smoothPilots, walledPilots = 16, 32
	// pilotSpread, in posterior sds, reaches past the tails and past the error in the
	// centre. Pilots at 1.4 sds missed the rows that make the walls.
	pilotSpread = 4
	// floorShare of a sketch's rows are spread evenly, in case the pilots misjudge a row.
	floorShare = 0.1
	// oversend is how many sketches' worth of rows the mappers should send in all. The
	// surplus lets the reducer fill the sketch when the estimate of the threshold is high.
	oversend = 1.5
)

// plan also returns the gaps of the subsample's rows.
func (f *fitter) plan(at gevmodel.Mode) (Sketching, []float64, error) {
	sub := f.survey.Subsample
	s := Sketching{Model: f.model, Rows: f.sketchRows}
	gaps, err := s.aim(f.config(), at, sub.Own, sub.Chances(sub.Own), f.survey.Census.Used, float64(s.Rows), f.seed.Branch(seed.Sketching).Branch(f.sketches))
	return s, gaps, err
}

// aim centres a plan on a mode, given a sample of a table's rows, whose gaps it returns.
// If the pilots would make over wildRows of the table wild, the worst of them are drawn in.
func (s *Sketching) aim(config gevmodel.Config, at gevmodel.Mode, rows *gevmodel.Rows, chances []float64, tableRows int64, wildRows float64, own seed.Seed) ([]float64, error) {
	s.Anchor, s.Center, s.Seed = at.Anchor, at.Phi, own.Branch(0)
	root, ok := symmetric.Root(at.Covariance)
	if !ok {
		return nil, sampler.ErrCollinear()
	}
	rng := own.Branch(1).Rand()
	pilots := smoothPilots
	if config.HasWalls() {
		pilots = walledPilots
	}
	next := rng.NormFloat64
	if len(at.Phi) >= manyParameters {
		// Normal draws would happen to move some levels far less than others, and too few of their rows would be kept.
		next = func() float64 { return float64(2*rng.IntN(2) - 1) }
	}
	for range pilots {
		s.Pilots = append(s.Pilots, floats.AddScaledTo(make([]float64, len(at.Phi)), at.Phi, pilotSpread, symmetric.Draw(root, next)))
	}
	model, err := gevmodel.New(config, rows)
	if err != nil {
		return nil, err
	}
	gaps, share := expansion{*s, config}.gaps(model), float64(s.Rows)/float64(tableRows)
	if expectedWild(gaps, chances) > wildRows {
		s.drawIn(model, chances, wildRows/8)
		gaps = expansion{*s, config}.gaps(model)
	}
	s.Floor = max(floorShare*share*threshold(gaps, chances, 0, (1-floorShare)*float64(s.Rows)), smallestSize)
	s.Threshold = threshold(gaps, chances, s.Floor, oversend*float64(s.Rows))
	return gaps, nil
}

// drawIn moves each pilot towards the centre until it makes at most some rows wild, or is about one sd away.
// Where few events leave ξ loose, a pilot can lie far behind the walls of a tall table. Its wild
// rows would overflow the sketch, and those that were left out would bias it.
func (s *Sketching) drawIn(sample *gevmodel.Model, chances []float64, wildRows float64) {
	const step, mostSteps = 0.8, 6
	anchored := sample.At(s.Anchor)
	for _, pilot := range s.Pilots {
		for i := 0; i < mostSteps && expectedWild(anchored.Remainders(s.Center, [][]float64{pilot}), chances) > wildRows; i++ {
			floats.Scale(step, pilot)
			floats.AddScaled(pilot, 1-step, s.Center)
		}
	}
}

func expectedWild(gaps, chances []float64) (rows float64) {
	for i, gap := range gaps {
		if !(gap < wildGap) {
			rows += 1 / chances[i]
		}
	}
	return rows
}

// smallestSize is below any gap that could matter, and above rounding error.
const smallestSize = 1e-18

// threshold finds, by bisection, the threshold at which the subsample expects the
// table to yield the given number of tame rows.
func threshold(gaps, chances []float64, floor, rows float64) float64 {
	low, high := smallestSize/2, wildGap*1e12
	for high > 1.01*low {
		middle, expected := math.Sqrt(low*high), 0.0
		for i, gap := range gaps {
			if gap < wildGap {
				expected += priority.Chance(max(gap, floor), middle) / chances[i]
			}
		}
		if expected > rows {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
