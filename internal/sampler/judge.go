package sampler

// This file puts the diagnostics of a full-data sample into words.

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/diagnose"
	"github.com/gevreg/gevreg/internal/fitfile"
	"github.com/gevreg/gevreg/internal/words"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// rivalShare is the least share of the posterior that a second mode must have to
// matter. Much less would stay outside a 95% interval.
const rivalShare = 0.02

// JudgeMixing records a failure unless R-hat passes and the effective sample sizes reach ess.
func JudgeMixing(p *fitfile.Posterior, ess float64, advice string) {
	d, names := &p.Diagnostics, p.Model.Parameters().Names
	worst := func(is func(diagnose.Summary) bool) string { return names[slices.IndexFunc(p.Summary, is)] }
	var problem string
	switch {
	case d.Rhat > diagnose.RhatLimit:
		problem = fmt.Sprintf("The chains disagree: R-hat is %.3f for %s, above %v.", d.Rhat, worst(func(s diagnose.Summary) bool { return s.Rhat == d.Rhat }), diagnose.RhatLimit)
	case d.ESSBulk < ess:
		problem = fmt.Sprintf("The bulk ESS of %s is %s, below %s.", worst(func(s diagnose.Summary) bool { return s.ESSBulk == d.ESSBulk }), words.Number(int(d.ESSBulk)), words.Number(ess))
	case d.ESSTail < diagnose.TailShare*ess:
		problem = fmt.Sprintf("The tail ESS of %s is %s, below %s.", worst(func(s diagnose.Summary) bool { return s.ESSTail == d.ESSTail }), words.Number(int(d.ESSTail)), words.Number(int(diagnose.TailShare*ess)))
	default:
		return
	}
	d.Failures = append(d.Failures, problem+" "+advice)
}

// MixingAdvice is what to try when chains that ran to their cap have not mixed.
func MixingAdvice(p *fitfile.Posterior) string {
	if p.Model.Family.EstimatesXi() {
		return "Try a tighter prior (--shape-sd 0.3, --prior-sd 1), a fixed shape (--xi 0), or fewer predictors."
	}
	return "Try a tighter prior (--prior-sd 1), or fewer predictors."
}

// JudgeShape records the modes in ξ, and a failure if the chains, which began at the
// first, missed one that matters.
func JudgeShape(p *fitfile.Posterior, modes []gevmodel.Mode) {
	if !p.Model.Family.EstimatesXi() {
		return
	}
	d, last := &p.Diagnostics, len(p.Summary)-1
	drawn := slices.Sorted(slices.Values(slices.Concat(p.Draws.Parameter(last)...)))
	var evidence []float64
	for _, mode := range modes {
		evidence = append(evidence, mode.LogEvidence)
	}
	for i, mode := range modes {
		xi, share := mode.Theta[last], math.Exp(mode.LogEvidence-floats.LogSumExp(evidence))
		d.Modes = append(d.Modes, fitfile.Mode{Xi: xi, Share: share})
		visited := xi >= diagnose.Quantile(drawn, rivalShare/4) && xi <= diagnose.Quantile(drawn, 1-rivalShare/4)
		if i > 0 && share >= rivalShare && !visited {
			d.Failures = append(d.Failures, fmt.Sprintf(
				"Two shapes compete: the draws are near xi = %.2f, but about %.0f%% of the posterior lies near xi = %.2f. Fit each with --xi and compare them, or improve the formula.",
				p.Summary[last].Median, 100*share, xi))
		}
	}
	NoteWeakShape(p)
}

// NoteWeakShape says so if the data have not halved the prior's sd of ξ, or leave
// it so wide that the interval spans quite different links.
func NoteWeakShape(p *fitfile.Posterior) {
	const wide = 0.2
	if xi, family := p.Summary[len(p.Summary)-1], p.Model.Family; family.EstimatesXi() && xi.SD > min(family.ShapeSD/2, wide) {
		p.Diagnostics.Notes = append(p.Diagnostics.Notes, fmt.Sprintf(
			"The data say little about xi (sd %.2g, against %.2g in the prior). The coefficients' sizes depend on it, so they are less certain than the probabilities are; --xi 0 fixes it.",
			xi.SD, family.ShapeSD))
	}
}
