package sampler

// This file puts the chains' diagnostics into words.

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Judge records what is wrong with a posterior's draws.
type Judge struct {
	*fitted.Posterior
	Parameters design.Layout
}

// thresholdShape is a ξ at which the link is nearly a step: flat up to a wall, and 1 beyond it.
const thresholdShape = 1.5

// rootShape is a ξ below which the probability leaves 0 with an infinite slope, as a root does.
const rootShape = -1

// Mixing records a failure unless R-hat passes and the effective sample sizes reach ess.
// setLength says that the chains ran for as long as the user said, and not until they gave up.
func (j Judge) Mixing(ess float64, setLength bool) {
	var name, problem string
	worst := func(is func(diagnose.Summary) bool) string {
		name = j.Parameters.Names[slices.IndexFunc(j.Summary, is)]
		return name
	}
	d, cause := &j.Diagnostics, "other"
	switch {
	case d.Rhat > diagnose.RhatLimit:
		problem = fmt.Sprintf("The chains disagree: R-hat is %.3f for %s, above %v.", math.Ceil(1000*d.Rhat)/1000, worst(func(s diagnose.Summary) bool { return s.Rhat == d.Rhat }), diagnose.RhatLimit)
	case d.ESSBulk < ess:
		problem = fmt.Sprintf("The bulk ESS of %s is %s, below %s.", worst(func(s diagnose.Summary) bool { return s.ESSBulk == d.ESSBulk }), words.Number(int(d.ESSBulk)), words.Number(ess))
	case d.ESSTail < diagnose.TailShare*ess:
		problem = fmt.Sprintf("The tail ESS of %s is %s, below %s.", worst(func(s diagnose.Summary) bool { return s.ESSTail == d.ESSTail }), words.Number(int(d.ESSTail)), words.Number(int(diagnose.TailShare*ess)))
	default:
		return
	}
	switch shape, estimated := j.Parameters.Shape(); {
	case setLength:
		cause = "length"
	case estimated && j.Summary[shape].Median > thresholdShape:
		cause = "threshold"
		problem += fmt.Sprintf(" With xi near %.1f, the rows favour a threshold, past which the event is certain. Splines, such as ns(x, 4), will rank the rows better.", j.Summary[shape].Median)
	case estimated && j.Summary[shape].Median < rootShape:
		cause = "root"
		problem += fmt.Sprintf(" With xi near %.1f, the link is making up for a column with a long tail, such as an amount. Give that column a logarithm, as in log(x), or a spline.", j.Summary[shape].Median)
	case j.Pooling != nil:
		cause = "groups"
	case estimated:
		cause = "shape"
	}
	d.Fail(notice.New(PoorMixing, "%s", problem).With(name, cause))
}

// rivalShare is the least share of the posterior that a second mode must have to
// matter. Much less would stay outside a 95% interval.
const rivalShare = 0.02

// Modes records the modes, and a failure if the chains, which began at the first, missed one that matters.
func (j Judge) Modes(modes []gevmodel.Mode) {
	var evidence []float64
	for _, mode := range modes {
		evidence = append(evidence, mode.LogEvidence)
	}
	failed := false
	for i, mode := range modes {
		share := math.Exp(mode.LogEvidence - floats.LogSumExp(evidence))
		if shape, estimated := j.Parameters.Shape(); estimated {
			j.Diagnostics.Modes = append(j.Diagnostics.Modes, fitted.Mode{Xi: mode.Theta[shape], Share: share})
		}
		if i > 0 && share >= rivalShare && !failed {
			failed = j.Rival(mode, fmt.Sprintf("about %.0f%% of the posterior lies", 100*share))
		}
	}
}

// Rival records a failure, and reports it, unless the draws reach a mode. claim says what lies there.
func (j Judge) Rival(mode gevmodel.Mode, claim string) (failed bool) {
	values := j.Parameters.Values(mode.Theta)
	shape, estimated := j.Parameters.Shape()
	missed, reversed, farthest := 0, 0, 0.0
	for k := 1; k < len(values); k++ {
		drawn := slices.Sorted(slices.Values(slices.Concat(j.Draws.Parameter(k)...)))
		if values[k] >= diagnose.Quantile(drawn, rivalShare/4) && values[k] <= diagnose.Quantile(drawn, 1-rivalShare/4) {
			continue
		}
		s := j.Summary[k]
		if missed = k; (k != shape || !estimated) && values[k]*s.Median < 0 && math.Abs(s.Median) > farthest*s.SD {
			reversed, farthest = k, math.Abs(s.Median)/s.SD
		}
	}
	switch {
	case missed == 0:
		return false
	case estimated && missed == shape && farthest < 2:
		j.Diagnostics.Fail(notice.New(RivalShapes, "Two shapes compete: the draws are near xi = %.2f, but %s near xi = %.2f.",
			j.Summary[shape].Median, claim, values[shape]))
	default:
		k := cmp.Or(reversed, missed)
		j.Diagnostics.Fail(notice.New(RivalSlopes, "Two slopes compete: the draws of %s are near %.2g, but %s near %.2g. Its events may lie at both ends, or one may lie far from the rest. "+
			"Give its column a spline, such as ns(x, 4).",
			j.Parameters.Names[k], j.Summary[k].Median, claim, values[k]).With(j.Parameters.Names[k]))
	}
	return true
}

// Agreement words the chains' diagnostics, for a verdict.
func Agreement(d *fitted.Diagnostics) string {
	return fmt.Sprintf("%d chains agree (R-hat at most %.3f), with an effective sample size of at least %s", d.Chains, d.Rhat, words.Number(int(d.ESSBulk)))
}
