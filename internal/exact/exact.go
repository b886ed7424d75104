// Package exact finds the full-data posterior in a few passes. It samples a sketch
// of the likelihood, made of some rows and one quadratic for all the others, and then
// checks the draws against every row. docs/methods.md describes it.
package exact

// This file holds the driver's logic between the rounds.

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gevreg/gevreg/internal/design"
	"github.com/gevreg/gevreg/internal/diagnose"
	"github.com/gevreg/gevreg/internal/fitfile"
	"github.com/gevreg/gevreg/internal/mcmc"
	"github.com/gevreg/gevreg/internal/progress"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/rowset"
	"github.com/gevreg/gevreg/internal/sampler"
	"github.com/gevreg/gevreg/internal/seed"
	"github.com/gevreg/gevreg/internal/survey"
	"github.com/gevreg/gevreg/internal/words"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

const (
	// SubsampleRows is the size of the profile's subsample. With 5,000 rows the scan
	// over ξ chose the wrong mode two times in ten.
	SubsampleRows = 20_000
	// DefaultSketchRows is the size of the first sketch.
	DefaultSketchRows = 7000

	// mostAttempts bounds the sketches that are sampled and checked, each twice the size of the last.
	mostAttempts = 5
	// weightingMargin is the surplus of draws that pays for weighting, so that it seldom costs another pass.
	weightingMargin = 1.25
	// quickCheckWork is the rows times draws at which a full check takes about a tenth of a second.
	quickCheckWork = 1e8
)

// The values of --check.
const (
	CheckAuto  = "auto"
	CheckQuick = "quick"
	CheckFull  = "full"
)

// Checks lists them, with the default first.
var Checks = []string{CheckAuto, CheckQuick, CheckFull}

type fitter struct {
	data     round.Data
	survey   *survey.Survey
	settings fitfile.Settings
	seed     seed.Seed
	board    *progress.Board

	// model has the subsample's priors until the first sketch round gives the table's.
	model      *design.Model
	sketchRows int
	sketches   int
	whole      *gevmodel.Rows // the table's distinct rows, once known to be few

	peaks      []*sketch // one for each mode found, the largest first
	last       *sketch
	unexplored []gevmodel.Mode
}

// Fit samples the posterior.
func Fit(data round.Data, surveyed *survey.Survey, family design.Family, settings fitfile.Settings, board *progress.Board) (*fitfile.Posterior, error) {
	f, err := newFitter(data, surveyed, family, settings, board)
	if err != nil {
		return nil, err
	}
	if f.whole != nil {
		return f.sampleWhole()
	}
	first, err := f.scan(surveyed.Subsample.Weighted())
	if err != nil {
		return nil, err
	}
	return f.fitFrom(first.modes[0])
}

func newFitter(data round.Data, surveyed *survey.Survey, family design.Family, settings fitfile.Settings, board *progress.Board) (*fitter, error) {
	f := &fitter{data: data, survey: surveyed, settings: settings, seed: seed.Seed(settings.Seed), board: board, sketchRows: settings.SketchRows}
	if surveyed.Subsample.Whole() {
		tally := rowset.NewTally(f.sketchRows)
		tally.Add(surveyed.Subsample.Rows)
		f.whole = tally.Rows()
	}
	var err error
	f.model, err = design.NewModel(surveyed.Spec, family, design.Measure(surveyed.Subsample.Weighted()))
	return f, err
}

func (f *fitter) sampleWhole() (*fitfile.Posterior, error) {
	p, err := mcmc.Sample(f.model, []*gevmodel.Rows{f.whole}, f.settings, f.board)
	if err == nil {
		p.Diagnostics.Check = &fitfile.Check{SketchRows: f.whole.Len()}
	}
	return p, err
}

func (f *fitter) fitFrom(start gevmodel.Mode) (*fitfile.Posterior, error) {
	p, err := f.sketchAndSample(start)
	if errors.Is(err, errWhole) {
		return f.sampleWhole()
	}
	return p, err
}

func (f *fitter) sketchAndSample(start gevmodel.Mode) (*fitfile.Posterior, error) {
	if err := f.locate(start); err != nil {
		return nil, err
	}
	if len(f.peaks) == 0 && f.last.peak.Phi == nil {
		return nil, errors.New("no sketch of the table had a peak; raise --sketch-rows, or use --method mcmc")
	}
	for attempt := 1; ; attempt++ {
		s := f.last
		if len(f.peaks) > 0 {
			s = f.peaks[0]
		}
		p, positions, faithful, err := f.sample(s, attempt)
		if err != nil || faithful || attempt == mostAttempts {
			return f.judge(p, s, faithful), err
		}
		at := s.peak
		at.Phi, at.Covariance = moments(positions, s.peak.Covariance)
		f.sketchRows *= 2
		better, _, err := f.sketchAt(at)
		if err != nil {
			return nil, err
		}
		if better.peak.Phi == nil {
			return f.judge(p, s, false), nil
		}
		f.peaks = slices.DeleteFunc(f.peaks, func(other *sketch) bool { return other == s })
		f.adopt(better)
	}
}

// sample draws from a sketch and checks the draws. Unless the sketch proves unfaithful, it
// goes on until the weighted draws pass the diagnostics, or up to a cap.
func (f *fitter) sample(s *sketch, attempt int) (p *fitfile.Posterior, positions diagnose.Draws, faithful bool, err error) {
	target := &sampler.Posterior{
		Density: s.logPosterior, Theta: s.coordinates().Theta, Center: s.peak.Phi, Covariance: s.peak.Covariance,
		Zero: make([]float64, len(s.center)), Options: f.settings.Sampler,
	}
	sample, err := sampler.Start(target, f.seed.Branch(seed.Chains).Branch(attempt), -1, f.board)
	if err != nil {
		return nil, nil, false, err
	}
	c := &checker{fitter: f, sketch: s, logWeights: map[place]float64{}}
	goal, values := sampler.NewGoal(f.settings), f.model.Parameters().Values
	most := goal.Most
	goal.Margin, goal.Most = weightingMargin, most/3 // a bad sketch can mix badly, so check before the cap
	for p = (&fitfile.Posterior{Model: f.model}); ; {
		draws, summary, err := sample.Converge(goal, values)
		if err != nil {
			return nil, nil, false, err
		}
		c.positions, p.Diagnostics.Samplers = sample.Positions, sample.Describe()
		p.SetDraws(draws, summary)
		if faithful, err = c.check(p, attempt == 1); err != nil {
			return nil, nil, false, err
		}
		shortfall := p.Diagnostics.Shortfall(goal.ESS)
		if !faithful || shortfall <= 1 || sample.Length() >= most {
			return p, sample.Positions, faithful, nil
		}
		goal.Most = most
		if err := sample.Extend(min(most, int(float64(sample.Length())*min(shortfall, 2)*weightingMargin)) - sample.Length()); err != nil {
			return nil, nil, false, err
		}
	}
}

// check records how the sketch compares with all the rows, and resamples the draws if they need it.
func (c *checker) check(p *fitfile.Posterior, firstAttempt bool) (faithful bool, err error) {
	all, d := c.places(), &p.Diagnostics
	saves := float64(c.survey.Census.Used)*float64(len(all)) > quickCheckWork && firstAttempt
	if weighted := d.Check != nil && d.Check.Weighted; !weighted && (c.settings.Check == CheckQuick || c.settings.Check == CheckAuto && saves) {
		logWeights, err := c.weigh(c.extremes())
		if err != nil {
			return false, err
		}
		if d.Check, _ = c.measure(logWeights); d.Check.Error < negligibleError && d.Check.Impossible == 0 {
			return true, nil
		}
	}
	logWeights, err := c.weigh(all)
	if err != nil {
		return false, err
	}
	check, weights := c.measure(logWeights)
	if d.Check = check; !correctable(check, weights) {
		return false, nil
	}
	check.Weighted = true
	draws := resample(p.Draws, weights, c.seed.Branch(seed.Resampling).Rand())
	p.SetDraws(draws, draws.Summarise())
	return true, nil
}

// judge puts the outcome into words. p is nil after an error.
func (f *fitter) judge(p *fitfile.Posterior, sampled *sketch, faithful bool) *fitfile.Posterior {
	if p == nil {
		return nil
	}
	d := &p.Diagnostics
	if !faithful {
		d.Failures = append(d.Failures, fmt.Sprintf(
			"The last sketch, of %s, does not match all the rows well enough to correct: the estimated error is %.2g posterior sds. Try --sketch-rows %d, or --method mcmc.",
			words.Count(d.Check.SketchRows, "row"), d.Check.Error, min(max(4*f.sketchRows, DefaultSketchRows), 1_000_000)))
	}
	sampler.JudgeMixing(p, f.settings.ESS, sampler.MixingAdvice(p))
	modes := []gevmodel.Mode{sampled.peak}
	for _, other := range f.peaks {
		if other != sampled {
			modes = append(modes, other.peak)
		}
	}
	sampler.JudgeShape(p, modes)
	if f.model.Family.EstimatesXi() && len(f.unexplored) > 0 {
		rival := f.unexplored[0].Phi
		d.Failures = append(d.Failures, fmt.Sprintf(
			"The search for the best shape did not settle: there may be a better one near xi = %.2f. Fit it with --xi and compare, or use --method mcmc.", rival[len(rival)-1]))
	}
	d.Verdict = fmt.Sprintf("Trust this fit: it passed the check against all the rows, and %d chains agree (R-hat at most %.3f), with an effective sample size of at least %s.",
		d.Chains, d.Rhat, words.Number(int(d.ESSBulk)))
	return p
}
