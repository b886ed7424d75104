package sampler

// This file says how far the estimate of ξ can be relied on.

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gevreg/gevreg/internal/diagnose"
	"github.com/gevreg/gevreg/internal/fitfile"
	"github.com/gevreg/gevreg/internal/words"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// rivalShare is the least share of the posterior that a second mode must have to
// matter. Much less would stay outside a 95% interval.
const rivalShare = 0.02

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
	if len(modes) > 0 && math.Abs(priorPull(p, modes[0].Anchor)) > strongPull {
		d.Warnings = append(d.Warnings, fmt.Sprintf(
			"The priors do much to set xi, and with it the slopes' sizes, as these rows say too little about the shape for %s. "+
				"The intervals can then lie far from what the data alone would give. To read the coefficients, fix the shape with --xi 0, or use --link logit.",
			words.Count(last, "coefficient")))
	}
	NoteWeakShape(p)
}

// strongPull is a shift, in posterior sds, that takes a 95% interval's coverage down to 83%.
const strongPull = 1

// priorPull measures how hard the coefficients' wide priors pull on ξ, in its posterior sds.
// The data fix the log hazard a and its slopes at the anchor, and in those coordinates the
// priors carry the Jacobian exp(−dξa), which favours a large ξ when events are rare. If that
// is raised to the power α, the derivative of E[ξ] by α is Cov(ξ, −dξa).
func priorPull(p *fitfile.Posterior, anchor gevmodel.Anchor) float64 {
	model, err := gevmodel.New(p.Model.Config())
	if err != nil {
		return 0
	}
	coordinates, parameters, d := model.At(anchor), p.Model.Parameters(), model.Dim()-1
	var shapes, logJacobians []float64
	for _, values := range slices.Concat(p.Draws...) {
		if phi := coordinates.Phi(parameters.Theta(values)); !math.IsInf(phi[0], 0) {
			shapes, logJacobians = append(shapes, phi[d]), append(logJacobians, -float64(d)*phi[d]*phi[0])
		}
	}
	return stat.Covariance(shapes, logJacobians, nil) / stat.StdDev(shapes, nil)
}

// NoteWeakShape says so if the data have not halved the prior's sd of ξ, or leave
// it so wide that the interval spans quite different links.
func NoteWeakShape(p *fitfile.Posterior) {
	const wide = 0.2
	if xi, family := p.Summary[len(p.Summary)-1], p.Model.Family; family.EstimatesXi() && xi.SD > min(family.ShapeSD/2, wide) {
		p.Diagnostics.Notes = append(p.Diagnostics.Notes, fmt.Sprintf(
			"The data say little about xi (sd %.2g, against %.2g in the prior). The coefficients' sizes depend on it, so they are less certain than the probabilities are; --xi fixes it at a value of your choice.",
			xi.SD, family.ShapeSD))
	}
}
