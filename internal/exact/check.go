package exact

// This file decides, from the weights, whether a sketch's draws can stand for the posterior.

import (
	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/diagnose"
	"github.com/gevreg/gevreg/internal/fitfile"
	"github.com/gevreg/gevreg/internal/sampler"
	"github.com/gevreg/gevreg/internal/seed"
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
)

// checker samples one sketch, and remembers the log weights of its draws.
type checker struct {
	*fitter
	sketch     *sketch
	sample     *sampler.Sample
	result     *fitfile.Posterior
	logWeights map[place]float64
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
func (c *checker) run(firstAttempt bool) (faithful bool, err error) {
	goal, d := sampler.NewGoal(c.settings), &c.result.Diagnostics
	caps := goal
	goal.Most, goal.Work = caps.Most/3, caps.Work/3 // a bad sketch can mix badly, so it is checked well before the caps
	for quick := true; ; goal.Most, goal.Work = caps.Most, caps.Work {
		if err := c.converge(goal); err != nil {
			return false, err
		}
		if quick = quick && c.quickCheckPays(firstAttempt); quick {
			logWeights, err := c.weigh(c.extremes())
			if err != nil {
				return false, err
			}
			if d.Check, _ = c.measure(logWeights); d.Check.Error > hopelessError {
				return false, nil
			}
			quick = d.Check.Error < negligibleError && d.Check.Impossible == 0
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

func (c *checker) quickCheckPays(firstAttempt bool) bool {
	if c.settings.Check != CheckAuto {
		return c.settings.Check == CheckQuick
	}
	// Once a sketch has failed, a quick check is less likely to be the last, so it must save more.
	work := float64(c.survey.Census.Used) * float64(sampler.Chains*c.sample.Length())
	return work > quickCheckWork && firstAttempt || work > 10*quickCheckWork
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
		draws := resample(c.result.Draws, weights, c.seed.Branch(seed.Resampling).Rand())
		c.result.SetDraws(draws, draws.Summarise())
	}
	return check.Weighted, nil
}

// correctable smooths the weights, records Pareto k, and reports whether weighting can be trusted.
func correctable(check *fitfile.Check, weights []float64) bool {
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
