// Package exact finds the full-data posterior in a few passes. It samples a sketch
// of the likelihood, made of some rows and one quadratic for all the others, and then
// checks the draws against every row. docs/methods.md describes it.
package exact

// This file holds the driver's logic between the rounds.

import (
	"errors"
	"slices"
	"strconv"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/parallel"
	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/method/mcmc"
	"github.com/gevreg/gevreg/internal/method/sampler"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/model/rowset"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

const (
	// DefaultSketchRows is the size of the first sketch.
	DefaultSketchRows = 7000
	// rowsPerParameter enlarges that for a wide model, which would be all but sure to need a second.
	rowsPerParameter = 100

	// mostSketches bounds the sketch rounds, whether they look for the mode or follow a failed check.
	mostSketches = 6
)

// The kinds of check.
const (
	CheckAuto  = "auto"
	CheckQuick = "quick"
	CheckFull  = "full"
)

// Checks lists them, with the default first.
var Checks = []string{CheckAuto, CheckQuick, CheckFull}

type fitter struct {
	data       round.Data
	survey     *survey.Survey
	settings   fitted.Settings
	seed       seed.Seed
	env        parallel.Env
	parameters design.Layout
	noise      float64 // of the subsample

	// model has the subsample's moments until the first sketch round gives the table's.
	model      *design.Model
	sketchRows int
	sketches   int
	restarts   int
	whole      *gevmodel.Rows // the table's distinct rows, once known to be few

	peaks []*sketch // one for each mode found, the largest first
	// tried lists where sketches were centred or led, and unexplored the modes that still need one.
	tried, unexplored []gevmodel.Mode
}

// Fit samples the posterior.
func Fit(data round.Data, surveyed *survey.Survey, settings fitted.Settings) (*fitted.Posterior, error) {
	f := newFitter(data, surveyed, settings)
	if settings.SketchRows == DefaultSketchRows {
		f.sketchRows = max(f.sketchRows, f.tallSketchRows())
	}
	if f.whole != nil {
		return f.sampleWhole()
	}
	start, err := f.firstCentre()
	if err != nil {
		return nil, err
	}
	return f.fitFrom(start)
}

func newFitter(data round.Data, surveyed *survey.Survey, settings fitted.Settings) *fitter {
	f := &fitter{data: data, survey: surveyed, model: surveyed.Model, settings: settings, seed: seed.Seed(settings.Seed), env: data.Env(), sketchRows: settings.SketchRows}
	f.parameters, f.noise = f.model.Parameters(), surveyed.Subsample.Noise()
	if f.sketchRows == DefaultSketchRows {
		f.sketchRows = max(f.sketchRows, rowsPerParameter*len(f.parameters.Names))
	}
	if surveyed.Subsample.Whole {
		tally := rowset.NewTally(f.sketchRows)
		tally.Add(surveyed.Subsample.Own)
		f.whole = tally.Rows()
	}
	return f
}

// tallSketchRows sizes the first sketch of a tall table. Its centre comes from the subsample, and so is off by about
// √noise posterior sds. The sketch's error then goes as √(noise/rows), and is far larger where ξ is estimated.
func (f *fitter) tallSketchRows() int {
	const mostRows = 100_000
	rowsPerNoise := 500.0
	if f.model.Family.HasWalls() {
		rowsPerNoise = 2000
	}
	// Weights make noise too, in a table of any size. A sketch is kept to what costs little beside a pass.
	return int(min(rowsPerNoise*f.noise, float64(f.survey.Census.Used)/200, mostRows))
}

func (f *fitter) config() gevmodel.Config { return f.model.ConfigIn(f.env) }

func (f *fitter) sampleWhole() (*fitted.Posterior, error) {
	p, err := mcmc.Sample(f.model, []*gevmodel.Rows{f.whole}, f.settings, f.env)
	if err == nil {
		p.Diagnostics.Check = &fitted.Check{SketchRows: f.whole.Len()}
	}
	return p, err
}

func (f *fitter) fitFrom(start gevmodel.Mode) (*fitted.Posterior, error) {
	p, err := f.sketchAndSample(start)
	if errors.Is(err, errWhole) {
		return f.sampleWhole()
	}
	return p, err
}

func (f *fitter) sketchAndSample(start gevmodel.Mode) (*fitted.Posterior, error) {
	if err := f.locate(start); err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		s, err := f.promising()
		if err != nil {
			return nil, err
		}
		p, positions, faithful, err := f.sample(s, attempt)
		if err != nil {
			return nil, err
		}
		// A bad sketch can be what stops the chains, so they get a second chance.
		if unchecked := p.Diagnostics.Check.Checked == 0; faithful || f.sketches >= mostSketches || unchecked && attempt > 1 {
			return f.judge(p, s, faithful), nil
		}
		if err := f.improve(s, positions, p.Diagnostics.Rhat); err != nil {
			return nil, err
		}
	}
}

// best returns the sketch of the largest mode or, if no sketch had a peak, the subsample.
func (f *fitter) best() (*sketch, error) {
	if len(f.peaks) > 0 {
		return f.peaks[0], nil
	}
	scanned, err := f.scan(f.survey.Subsample.Rows)
	if err != nil {
		return nil, err
	}
	return plainSketch(f.survey.Subsample, f.model.Config(), scanned.modes[0])
}

// lostRhat marks chains whose mean says nothing about where the posterior is.
const lostRhat = 1.2

// largestGrowth bounds the rows to which sketches grow by themselves, and so the driver's memory.
const largestGrowth = 250_000

// grow doubles the sketch. If that has not helped, the posterior is too wide for quadratics, so it grows faster.
// With many parameters, promising sets the pace instead.
func (f *fitter) grow() {
	factor := 2
	if f.sketchRows > f.settings.SketchRows && len(f.parameters.Names) < manyParameters {
		factor = 4
	}
	f.sketchRows = min(factor*f.sketchRows, max(largestGrowth, f.settings.SketchRows))
}

// improve replaces a sketch that failed its check by a larger one, centred on its draws.
func (f *fitter) improve(failed *sketch, positions diagnose.Draws, rhat float64) error {
	f.peaks = slices.DeleteFunc(f.peaks, func(s *sketch) bool { return s == failed })
	f.grow()
	f.restarts++
	f.env.Progress = f.data.Env().Progress.Within("Starting again with more rows (try " + strconv.Itoa(f.restarts+1) + ")")
	at := failed.peak
	at.Phi, at.Covariance = moments(positions, at.Covariance)
	if rhat > lostRhat {
		scanned, err := f.scan(f.survey.Subsample.Rows)
		if err != nil {
			return err
		}
		at = scanned.modes[0]
	}
	return f.locate(at)
}

// sample draws from a sketch and checks the draws.
func (f *fitter) sample(s *sketch, attempt int) (p *fitted.Posterior, positions diagnose.Draws, faithful bool, err error) {
	sample, err := sampler.Start(s.target(f.config(), f.settings.Sampler), f.seed.Branch(seed.Chains).Branch(attempt), -1, f.env)
	if err != nil {
		return nil, nil, false, err
	}
	c := &checker{fitter: f, attempt: attempt, sketch: s, sample: sample, result: &fitted.Posterior{Model: f.model}, logWeights: map[place]float64{}}
	faithful, err = c.run()
	return c.result, sample.Positions, faithful, err
}

// judge puts the outcome into words.
func (f *fitter) judge(p *fitted.Posterior, sampled *sketch, faithful bool) *fitted.Posterior {
	d, judge := &p.Diagnostics, sampler.Judge{Posterior: p, Parameters: p.Model.Parameters()}
	if judge.Mixing(f.settings.ESS, false); !faithful && (d.Check.Checked > 0 || d.Failures == nil) {
		d.Fail(notice.New(RoughSketch,
			"The last sketch, of %s, does not match all the rows well enough to correct: the estimated error is %.2g posterior sds.",
			words.Count(d.Check.SketchRows, "row"), d.Check.Error).With(strconv.Itoa(min(max(4*f.sketchRows, DefaultSketchRows), 1_000_000))))
	}
	modes := []gevmodel.Mode{sampled.peak}
	for _, other := range f.peaks {
		if other != sampled {
			modes = append(modes, other.peak)
		}
	}
	if judge.Modes(modes); f.model.Family.HasWalls() && len(f.unexplored) > 0 {
		judge.Rival(f.unexplored[0], "the search did not settle, and there may be a better fit")
	}
	d.Verdict = fitted.Passed("the draws match all the rows, and " + sampler.Agreement(d))
	return p
}
