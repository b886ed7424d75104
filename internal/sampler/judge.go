package sampler

// This file puts the chains' diagnostics into words.

import (
	"fmt"
	"slices"

	"github.com/gevreg/gevreg/internal/diagnose"
	"github.com/gevreg/gevreg/internal/fitfile"
	"github.com/gevreg/gevreg/internal/words"
)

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
