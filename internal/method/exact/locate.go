package exact

// This file finds the mode to sample. The check cannot: in the wrong mode a
// sketch is as faithful as in the right one.

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/rowset"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/round/priority"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// scan is the modes of a weighted sample of the table, the largest first.
type scan struct {
	modes []gevmodel.Mode
	// doubt is the difference in log evidence that the sample cannot be trusted to get right.
	doubt float64
}

func (f *fitter) scan(rows ...*gevmodel.Rows) (scan, error) {
	f.env.Progress.Set("Finding the mode")
	model, err := gevmodel.New(f.config(), rows...)
	if err != nil {
		return scan{}, err
	}
	modes, err := model.Modes()
	return scan{modes, f.doubt()}, err
}

// doubt allows for a weight of w multiplying the noise in each of the d fitted parameters' share of the log-likelihood.
func (f *fitter) doubt() float64 {
	heaviest := 1 / slices.Min(f.survey.Subsample.Chances(f.survey.Subsample.Own))
	return 5 + 3*(heaviest-1)*math.Sqrt(float64(f.config().Dim()))
}

// firstCentre is the subsample's mode. It can be rough, as the scan after the first sketch is thorough.
//
// Many parameters can fit walls round the subsample's few non-events, which favours a large ξ. Much of the
// table is impossible there, and a sketch is useless. So unless that ξ is beyond doubt, it is held near 0.
func (f *fitter) firstCentre() (gevmodel.Mode, error) {
	const largeShape, heldShapeSD = 0.3, 0.01
	roughMode := func(config gevmodel.Config) (gevmodel.Mode, error) {
		model, err := gevmodel.New(config, f.survey.Subsample.Rows)
		if err != nil {
			return gevmodel.Mode{}, err
		}
		return model.RoughMode()
	}
	f.env.Progress.Set("Finding the mode")
	config := f.config()
	free, err := roughMode(config)
	if shape, estimated := config.ShapeIndex(); err != nil || !estimated || config.Dim() < manyParameters || free.Phi[shape] < largeShape {
		return free, err
	}
	config.Prior.ShapeSD, config.Prior.LogisticShape = heldShapeSD, false
	held, err := roughMode(config)
	if err == nil && free.LogEvidence > held.LogEvidence+f.doubt() {
		return free, nil
	}
	return held, err
}

// errWhole ends the search when a sketch round finds that the table needs no sketch.
var errWhole = errors.New("the table is small enough to sample whole")

// sketchAt makes one pass. It returns the sketch, and a function that scans ξ again
// on the subsample together with the kept rows, which include those that make the walls.
func (f *fitter) sketchAt(at gevmodel.Mode) (*sketch, func() (scan, error), error) {
	plan, gaps, err := f.plan(at)
	if err != nil {
		return nil, nil, err
	}
	f.sketches++
	f.env.Progress.Set("Sketching the rows")
	result, err := round.Run(f.data, plan)
	if err != nil {
		return nil, nil, err
	}
	if f.model, err = f.survey.Model.Measured(result.Moments); err != nil {
		return nil, nil, err
	}
	if f.whole = result.Distinct; f.whole != nil {
		return nil, nil, errWhole
	}
	s, err := newSketch(plan, result, at.Covariance, f.config())
	return s, func() (scan, error) {
		sub, inSketch := f.survey.Subsample, make([]float64, len(gaps))
		for i, gap := range gaps {
			if inSketch[i] = 1; gap < wildGap {
				inSketch[i] = priority.Chance(max(gap, plan.Floor), result.Sampled.Threshold)
			}
		}
		return f.scan(
			rowset.Inflated(sub.Own, pooledChances(sub.Chances(sub.Own), inSketch, true)),
			rowset.Inflated(s.Rows, pooledChances(s.Chances, sub.Chances(s.Rows), false)))
	}, err
}

// pooledChances weights one of two samples so that together they stand for the table
// once. A row that is certain to be in one is taken from that one alone.
func pooledChances(own, other []float64, winsTies bool) []float64 {
	pooled := make([]float64, len(own))
	for i := range own {
		switch {
		case own[i] == 1 && (other[i] < 1 || winsTies):
			pooled[i] = 1
		case other[i] == 1:
			pooled[i] = math.Inf(1)
		default:
			pooled[i] = own[i] + other[i]
		}
	}
	return pooled
}

// locate sketches the table at each mode that might be the largest.
func (f *fitter) locate(start gevmodel.Mode) error {
	for search := 0; f.sketches < mostSketches; search++ {
		s, rescan, err := f.sketchAt(start)
		if err != nil {
			return err
		}
		f.adopt(s)
		if search == 0 && s.offCentre() && f.sketches < mostSketches-1 {
			start = s.peak
			continue
		}
		if s.found && !f.model.Family.HasWalls() {
			return nil
		}
		scanned, err := rescan()
		if err != nil {
			return err
		}
		if !s.found { // the centre was too far off, or the sketch too small
			start, f.unexplored = scanned.modes[0], scanned.modes[:1]
			if search > 0 {
				f.grow()
			}
			continue
		}
		f.tried = append(f.tried, s.peak)
		if f.farApart(s.peak, start) && search == 0 { // the quadratics were made too far from here
			start = s.peak
			continue
		}
		f.tried = append(f.tried, start)
		if f.unexplored = f.leftBy(scanned); len(f.unexplored) == 0 {
			return nil
		}
		start = f.unexplored[0]
	}
	return nil
}

// farApart reports whether two modes differ by more than a sketch at one can see.
func (f *fitter) farApart(a, b gevmodel.Mode) bool {
	return f.distance(a, b) > max(0.5, 3*f.shapeSD(a))
}

// distance is the gap in ξ, or vast if some slope has opposite signs beyond any doubt. Smaller gaps in
// the slopes say nothing, as one of the modes may come from the subsample.
func (f *fitter) distance(a, b gevmodel.Mode) (gap float64) {
	const vast, doubt = 1e6, 2 // the doubt is in sds
	slopes := f.parameters.Block(design.SlopesName)
	for j := slopes.Start; j < slopes.End; j++ {
		sds := math.Sqrt(f.noise*a.Covariance.At(j, j)) + math.Sqrt(f.noise*b.Covariance.At(j, j))
		if a.Phi[j]*b.Phi[j] < 0 && math.Abs(a.Phi[j]-b.Phi[j]) > doubt*sds {
			gap += vast
		}
	}
	if shape, estimated := f.parameters.Shape(); estimated {
		gap += math.Abs(a.Phi[shape] - b.Phi[shape])
	}
	return gap
}

func (f *fitter) shapeSD(m gevmodel.Mode) float64 {
	if shape, estimated := f.parameters.Shape(); estimated {
		return math.Sqrt(m.Covariance.At(shape, shape))
	}
	return 0
}

// leftBy returns the scan's modes that could be the largest, and that no earlier sketch stands for.
func (f *fitter) leftBy(s scan) (modes []gevmodel.Mode) {
	for _, mode := range s.modes {
		standsFor := func(earlier gevmodel.Mode) bool {
			nearer := func(other gevmodel.Mode) bool { return f.distance(earlier, other) < f.distance(earlier, mode) }
			return !f.farApart(earlier, mode) && !slices.ContainsFunc(s.modes, nearer)
		}
		if mode.LogEvidence > s.modes[0].LogEvidence-s.doubt && !slices.ContainsFunc(f.tried, standsFor) {
			modes = append(modes, mode)
		}
	}
	return modes
}

// adopt lists a sketch whose peak was found, in place of any earlier one of the same peak.
func (f *fitter) adopt(s *sketch) {
	if !s.found {
		return
	}
	f.peaks = append(slices.DeleteFunc(f.peaks, func(earlier *sketch) bool {
		return !f.model.Family.HasWalls() || f.distance(earlier.peak, s.peak) <= 3*max(f.shapeSD(earlier.peak), f.shapeSD(s.peak))
	}), s)
	slices.SortStableFunc(f.peaks, func(a, b *sketch) int { return cmp.Compare(b.peak.LogEvidence, a.peak.LogEvidence) })
}
