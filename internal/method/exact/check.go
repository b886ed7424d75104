package exact

// This file decides, from the weights, whether a sketch's draws can stand for the posterior.

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/method/sampler"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
)

// Limits on sd(w)/mean(w), for the weights w = exp(exact − sketch).
const (
	// negligibleError lets a quick check end with the draws unweighted.
	negligibleError = 0.05
	// correctableError is the most that weighting is trusted to correct.
	correctableError = 0.3
	// hopelessError, in a quick check, makes a new sketch a better use of a pass than a full check.
	hopelessError = 1
)

const (
	// heavyWeight, as a multiple of the mean, is where Pareto k starts to mean something.
	heavyWeight = 3
	// weightingMargin is the surplus of draws that pays for weighting, so that it seldom costs another pass.
	weightingMargin = 1.25
	// quickCheckWork is the rows times draws at which a full check takes about a tenth of a second.
	quickCheckWork = 1e8
	// dearCheckWork is the rows times effective draws at which it takes far longer than a new sketch.
	dearCheckWork = 2e9
)

// checker samples one sketch, and remembers the log weights of its draws.
type checker struct {
	*fitter
	attempt    int
	sketch     *sketch
	sample     *sampler.Sample
	result     *fitted.Posterior
	logWeights map[place]float64
	slope      []float64 // of the log weight, at the mean of the first draws; not finite if that is impossible
}

func (c *checker) converge(goal sampler.Goal) error {
	draws, summary, err := c.sample.Converge(goal, c.model.Parameters().Values)
	if err == nil {
		c.result.SetDraws(draws, summary)
		c.result.Diagnostics.Samplers = c.sample.Describe()
	}
	return err
}

// run reports whether the sketch is faithful. If so, it has sampled until the
// weighted draws pass the diagnostics, or up to the cap.
func (c *checker) run() (faithful bool, err error) {
	goal, d := sampler.NewGoal(c.settings), &c.result.Diagnostics
	caps := goal
	goal.Most, goal.Work = caps.Most/3, caps.Work/3 // a bad sketch can mix badly, so it is checked well before the caps
	if c.fullCheckIsDear() {
		goal.Margin = weightingMargin
	}
	for quick := true; ; goal.Most, goal.Work = caps.Most, caps.Work {
		if err := c.converge(goal); err != nil {
			return false, err
		}
		if c.sample.Hopeless {
			d.Check = &fitted.Check{SketchRows: c.sketch.Rows.Len(), Sketches: c.sketches}
			return false, nil
		}
		if quick = quick && c.quickCheckPays(); quick {
			if quick, err = c.checkSome(); err != nil || !quick && c.newSketchPays() {
				return false, err
			}
		}
		if !quick {
			goal.Margin = weightingMargin
			if faithful, err := c.checkAll(goal); err != nil || !faithful {
				return false, err
			}
		}
		shortfall, length := d.Shortfall(goal.ESS), c.sample.Length()
		if shortfall <= 1 || c.sample.Spent(caps) {
			return true, nil
		}
		if err := c.sample.Extend(min(caps.Most, int(float64(length)*min(shortfall, 2)*weightingMargin)) - length); err != nil {
			return false, err
		}
	}
}

func (c *checker) work(draws int) float64 { return float64(c.survey.Census.Used) * float64(draws) }

func (c *checker) fullCheckIsDear() bool { return c.work(int(c.settings.ESS)) > dearCheckWork }

func (c *checker) quickCheckPays() bool {
	if c.settings.Check != CheckAuto {
		return c.settings.Check == CheckQuick
	}
	// Once a sketch has failed, a quick check is less likely to be the last, so it must save more.
	work := c.work(sampler.Chains * c.sample.Length())
	return work > quickCheckWork && c.attempt == 1 || work > 10*quickCheckWork
}

// newSketchPays reports whether, after a quick check has failed, a new sketch is a better use of a pass than a full check.
func (c *checker) newSketchPays() bool {
	return c.result.Diagnostics.Check.Error > hopelessError ||
		c.fullCheckIsDear() && c.attempt <= 2 && c.sketches < mostSketches
}

// checkSome weighs the extreme draws, and reports whether that settles the matter.
//
// A sketch's centre is found on a subsample, so its error grows as the root of the table's
// size. But across a narrow posterior that error is a plane. If the plane with the measured
// slope gives the extreme draws' log weights, it is trusted to give them all.
func (c *checker) checkSome() (passed bool, err error) {
	some := c.extremes()
	logWeights, err := c.weigh(some)
	if err != nil {
		return false, err
	}
	check, _ := c.measure(logWeights)
	if c.result.Diagnostics.Check = check; check.Impossible > 0 || check.Error > correctableError {
		return false, nil
	}
	if check.Error < negligibleError {
		return true, nil
	}
	plane := func(phi []float64) float64 { return floats.Dot(c.slope, phi) }
	floats.Sub(logWeights, c.each(some, plane))
	if check.Weighted = diagnose.Variation(diagnose.Weights(logWeights)) < negligibleError; check.Weighted {
		c.correct(diagnose.Weights(c.each(c.places(), plane)))
	}
	return check.Weighted, nil
}

func (c *checker) correct(weights []float64) {
	draws := resample(c.result.Draws, weights, c.seed.Branch(seed.Resampling).Rand())
	c.result.SetDraws(draws, draws.Summarise(c.env.Workers))
}

// checkAll weighs every draw and, if that can be trusted, resamples them.
func (c *checker) checkAll(goal sampler.Goal) (faithful bool, err error) {
	if err := c.converge(goal); err != nil {
		return false, err
	}
	logWeights, err := c.weigh(c.places())
	if err != nil {
		return false, err
	}
	check, weights := c.measure(logWeights)
	c.result.Diagnostics.Check = check
	if check.Weighted = correctable(check, weights); check.Weighted {
		c.correct(weights)
	}
	return check.Weighted, nil
}

// correctable smooths the weights, records Pareto k, and reports whether weighting can be trusted.
func correctable(check *fitted.Check, weights []float64) bool {
	if weights == nil {
		return false
	}
	heavy := 1/stat.Mean(weights, nil) > heavyWeight
	k, fitted := diagnose.Smooth(weights)
	if fitted {
		check.ParetoK = &k
	}
	return check.Error <= correctableError && !(heavy && k > diagnose.ParetoLimit)
}
