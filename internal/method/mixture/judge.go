package mixture

// This file says how far to trust a mixture.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/numeric/symmetric"
)

const (
	// A component is nearly empty below either a share or a number of rows for each coefficient.
	leastShare, leastRowsPerCoefficient = 0.01, 3
	// widestShare is the widest 95% interval that still says something about a share.
	widestShare = 0.4
	// sameLevel is the level of the Wald test that two components have the same coefficients.
	sameLevel = 0.01
	// Starts within sameObjective nats have found the same fit, unless a share differs by
	// rivalShare. Any other fit within rivalObjective is nearly as good.
	sameObjective, rivalObjective, rivalShare = 0.5, 3, 0.1
	// priorBound is the ratio of a coefficient's sd to the prior's above which the prior is holding it.
	priorBound = 0.3
)

type judgement struct {
	*fitted.Mixture
	*fitted.MixtureDiagnostics
	doubts int
}

func (j *judgement) doubt(n *notice.Notice) {
	j.Warn(n)
	j.doubts++
}

func judge(m *fitted.Mixture) {
	j := &judgement{Mixture: m, MixtureDiagnostics: &m.Diagnostics}
	j.describeMethod()
	identified := true
	if m.Settings.Bound != fitted.UpperBound {
		identified = j.checkCount()
		j.checkComponents(identified)
		if identified {
			j.checkStarts()
		}
	}
	j.checkConvergence(identified)
	switch {
	case j.Failures != nil:
		j.Verdict = fitted.FailedVerdict
	case j.doubts > 0:
		j.Verdict = "Read the warnings before you use this fit."
	case m.Settings.Method == fitted.Variational:
		j.Verdict = fitted.Passed("the bound converged")
	default:
		j.Verdict = fitted.Passed("it converged on all the rows")
	}
}

func (j *judgement) describeMethod() {
	j.Objective, j.Measure, j.Criterion = "log posterior", "log-likelihood", "-BIC/2"
	if j.Settings.Method == fitted.Fisher {
		return
	}
	j.Objective, j.Measure, j.Criterion = "lower bound", "lower bound", "bound + ln K!"
	if j.Settings.Bound == fitted.UpperBound {
		j.Objective, j.Measure = "paper's objective", "paper's objective"
		j.doubt(notice.New(PaperObjective, "The paper's objective is no lower bound on the evidence, and its covariances are fixed, so neither the estimates nor the intervals can be relied on. Use it only for comparison."))
	} else if j.Settings.Membership == fitted.Constant {
		j.Warn(notice.New(NarrowIntervals, "Variational intervals are too narrow, often by 2 to 13 times.").With(j.Settings.Membership))
	} else {
		j.Warn(notice.New(NarrowIntervals, "Variational intervals are too narrow: read them as a floor on the uncertainty.").With(j.Settings.Membership))
		j.Note(notice.New(FeatureClusters, "With membership by features the components are mainly clusters of the predictors, which need not be the sources you have in mind."))
	}
	if j.Settings.SubsampleOnly && j.SubsampleRows > 0 {
		j.Warn(notice.New(SubsampleOnly,
			"On Hadoop, the variational method fits a subsample: %s of the %s rows.",
			words.Number(j.SubsampleRows), words.Number(j.Data.Used)))
	}
}

// checkCount reports whether the data need as many components as were fitted.
func (j *judgement) checkCount() (identified bool) {
	best := slices.MaxFunc(j.Comparison, func(a, b fitted.Candidate) int { return cmp.Compare(a.Score, b.Score) })
	switch fitted := len(j.Components); {
	case best.Components < fitted:
		j.doubt(notice.New(SharesNotIdentified, "The shares are not identified: the data are described as well by %s as by %d, allowing for their parameters, so the split between them means nothing.",
			words.Count(best.Components, "component"), fitted))
		return false
	case j.Settings.Auto && fitted == j.Settings.Components:
		j.doubt(notice.New(MoreComponents, "The best number of components is the largest tried, so more may be better."))
	}
	return true
}

func (j *judgement) checkComponents(identified bool) {
	total, d := j.Data.Events+j.Data.NonEvents, 1+len(j.Model.Slopes)
	empty := make([]bool, len(j.Components))
	for k, c := range j.Components {
		w := c.Weight
		switch empty[k] = k > 0 && (w.Mean < leastShare || w.Mean*total < float64(leastRowsPerCoefficient*d)); {
		case empty[k]:
			j.doubt(notice.New(EmptyComponent, "Component %d is nearly empty, with about %s (%.2g%%), so its coefficients mean little.",
				k+1, words.Count(math.Round(w.Mean*total), "row"), 100*w.Mean).With(strconv.Itoa(k)))
		case identified && w.Upper-w.Lower > widestShare:
			j.doubt(notice.New(WideShare, "The share of component %d is barely identified: it could be anything from %.0f%% to %.0f%%.", k+1, 100*w.Lower, 100*w.Upper))
		}
		if identified && !empty[k] {
			j.checkPrior(k)
		}
	}
	for k := range j.Components {
		for other := range k {
			if !empty[k] && j.alike(other, k) {
				j.doubt(notice.New(AlikeComponents, "Components %d and %d cannot be told apart by their coefficients, which differ by no more than chance would make them.", other+1, k+1))
			}
		}
	}
}

// alike makes the Wald test.
func (j *judgement) alike(a, b int) bool {
	first, second := j.Components[a].Standardised, j.Components[b].Standardised
	d, c := len(first), j.Covariance
	covariance := mat.NewSymDense(d, nil)
	for r := range d {
		for s := r; s < d; s++ {
			covariance.SetSym(r, s, c[a*d+r][a*d+s]+c[b*d+r][b*d+s]-c[a*d+r][b*d+s]-c[b*d+r][a*d+s])
		}
	}
	precision, ok := symmetric.Inverse(covariance)
	gap := mat.NewVecDense(d, floats.SubTo(make([]float64, d), first, second))
	return ok && distuv.ChiSquared{K: float64(d)}.Survival(mat.Inner(gap, precision, gap)) > sameLevel
}

// checkPrior names the coefficients that only the prior keeps finite. Variational sds are too small to show them.
func (j *judgement) checkPrior(k int) {
	if j.Settings.Method != fitted.Fisher {
		return
	}
	var held []string
	names := j.Names()
	for i, index := range j.Model.Parameters().Indexes {
		if at := k*len(names) + index; math.Sqrt(j.Covariance[at][at]) > priorBound*j.Settings.PriorSD {
			held = append(held, names[i])
		}
	}
	if held != nil {
		j.Note(notice.New(PriorBound,
			"In component %d the data barely bound %s, as under separation or collinearity, so the prior sets the size.", k+1, words.List(held)).With(held...))
	}
}

func (j *judgement) checkStarts() {
	best := slices.MaxFunc(j.Starts, func(a, b fitted.Start) int { return cmp.Compare(a.Objective, b.Objective) })
	agreeing := 0
	for _, s := range j.Starts {
		gap := best.Objective - s.Objective
		if s.Converged && gap < rivalObjective && floats.Distance(s.Weights, best.Weights, math.Inf(1)) > rivalShare {
			j.doubt(notice.New(RivalStarts, "The starts disagree: shares of %s fit almost as well as shares of %s.", percentages(s.Weights), percentages(best.Weights)))
			return
		}
		if s.Converged && gap < rivalObjective && gap >= sameObjective {
			j.doubt(notice.New(RivalStarts, "The starts disagree: other components fit almost as well, with a %s only %.1f lower. The intervals do not allow for them.", j.Objective, gap))
			return
		}
		if gap < sameObjective {
			agreeing++
		}
	}
	if agreeing == 1 && len(j.Starts) > 1 {
		j.doubt(notice.New(LoneStart, "The starts disagree: only 1 of %d found this fit, so a better one may exist.", len(j.Starts)))
	}
}

func percentages(shares []float64) string {
	var parts []string
	for _, share := range shares {
		parts = append(parts, fmt.Sprintf("%.0f%%", 100*share))
	}
	return words.List(parts)
}

// checkConvergence does not fail a mixture that is not identified, which has no one point to converge to.
func (j *judgement) checkConvergence(identified bool) {
	passes := words.Count(j.Iterations, "pass")
	switch {
	case j.Converged:
	case !identified:
		j.Note(notice.New(RidgeSearch, "The search stopped after %s, at one of many fits that are about equally good.", passes))
	case j.Settings.Bound == fitted.UpperBound:
		j.Fail(notice.New(NotConverged, "The paper's updates did not converge in %s, which is usual.", passes).With("bound"))
	default:
		limit := "passes"
		if j.SubsampleRows > 0 && !j.Settings.SubsampleOnly {
			limit = "subsample"
		}
		j.Fail(notice.New(NotConverged, "The fit did not converge in %s.", passes).With(limit))
	}
}
