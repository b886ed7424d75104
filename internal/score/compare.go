package score

// This file ranks fits by their expected log predictive density.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/round"
)

// CompareDraws is the default for Compare, whose importance sampling needs more draws than a mean does.
const CompareDraws = 1000

// A difference under either of these is a tie. The standard error of a very small difference is itself unreliable.
const (
	leastDifference = 4
	leastErrors     = 2
)

// Comparison ranks fits, the best first.
type Comparison struct {
	Rows Basis `json:"rows"`
	// Method is "direct" for rows that were not fitted, and otherwise "psis-loo".
	Method string     `json:"method"`
	Fits   []Standing `json:"fits"`
	// Best names the fit that beats all the others, and is empty if none does.
	Best    string `json:"best"`
	Verdict string `json:"verdict"`
	notice.Remarks
}

// The methods of comparing.
const (
	Direct  = "direct"
	PSISLOO = "psis-loo"
)

// Standing is one fit's place.
type Standing struct {
	Fit  string `json:"fit"`
	ELPD Figure `json:"elpd"`
	// Difference and its standard error are from the first fit, with which it may be Tied.
	Difference Figure `json:"difference"`
	SE         Figure `json:"se"`
	Tied       bool   `json:"tied_with_first"`
	// Unreliable counts the rows whose Pareto k is too high.
	Unreliable int64 `json:"unreliable_rows"`

	index int
}

// Comparable refuses fits that show, without a look at the table, that their rows or outcomes differ.
func Comparable(fits []*Fit) error {
	first := fits[0]
	for _, other := range fits[1:] {
		a, b, both := first.Data, other.Data, first.Name+" and "+other.Name
		x, y := first.Model.Spec.Holdout, other.Model.Spec.Holdout
		switch {
		case (x == nil) != (y == nil) || x != nil && *x != *y:
			return notice.New(OtherHoldout, "%s did not hold out the same rows", both)
		case first.Model.Spec.Kept() != other.Model.Spec.Kept():
			return notice.New(OtherPopulation, "%s speak of different populations, as the shares of non-events kept are %v and %v", both, first.Model.Spec.Kept(), other.Model.Spec.Kept())
		case a.Used != b.Used || a.HeldOut != b.HeldOut:
			return notice.New(OtherRows, "%s were fitted to different rows (%s and %s)", both, words.Number(a.Used), words.Number(b.Used))
		case math.Abs(a.Events-b.Events)+math.Abs(a.NonEvents-b.NonEvents) > 1e-9*(a.Events+a.NonEvents):
			return notice.New(OtherOutcome, "%s have different outcomes (%s in %s, and %s in %s)",
				both, words.Count(a.Events, "event"), words.Number(a.Events+a.NonEvents), words.Number(b.Events), words.Number(b.Events+b.NonEvents))
		}
	}
	return nil
}

// Compare scores two or more Comparable fits in one pass.
func Compare(engine round.Engine, fits []*Fit, choice Choice) (*Comparison, error) {
	t, plan := engine.Table(), Comparing{Floor: choice.Floor}
	for _, fit := range fits {
		subject, err := newSubject(fit, engine, choice)
		if err != nil {
			return nil, err
		}
		plan.Subjects = append(plan.Subjects, subject)
	}
	found, err := round.Run(engine, plan)
	if err != nil {
		return nil, err
	}
	same := fits[0].recognises(found.Accounts[0])
	for j, fit := range fits {
		if fit.recognises(found.Accounts[j]) != same || same && found.Uneven > 0 && choice.Where == "" {
			return nil, notice.New(OtherRows, "the fits were not all fitted to the same rows of %s", t.Name())
		}
	}
	basis, err := plan.Subjects[0].basis(t.Label(), choice, found.Accounts[0], [2]int64{found.Sides[unfitted].Rows, found.Sides[wasFitted].Rows})
	if err != nil {
		return nil, err
	}
	c, sums := &Comparison{Rows: basis, Method: Direct, Remarks: notice.Remarks{Warnings: []string{}}}, newDensities(len(fits))
	c.Rows.Dropped = found.Accounts[0].Rows - basis.Scored - basis.Fitted
	for _, side := range basis.sides() {
		sums.add(found.Sides[side])
	}
	if basis.Kind == FittedRows {
		c.Method, sums = PSISLOO, found.LeftOut
	}
	c.rank(fits, sums)
	c.decide()
	return c, nil
}

// rank weights each non-event by 1/r. A difference is then a sum, over the N observations of the
// population, of z = weight × difference for those in the table and 0 for the rest. Its variance is
// estimated by Σz² − (Σz)²/N, which takes in the noise of the down-sampling.
func (c *Comparison) rank(fits []*Fit, found Densities) {
	sums := newLogSums(len(fits))
	for outcome, weight := range outcomeWeights(c.Rows.NonEventsKept) {
		sums.add(found.Outcomes[outcome], weight)
	}
	for j, fit := range fits {
		s := Standing{Fit: fit.Name, ELPD: Figure(sums.Sums[j]), Unreliable: found.Unreliable[j], index: j}
		if s.Unreliable > 0 {
			c.Warn(notice.New(HighParetoK, "Under %s, Pareto k is above %.2f in %s, so its score may be too high.",
				fit.Name, paretoLimit(len(fit.Draws[0])), words.Count(s.Unreliable, "row")).With(fit.Name))
		}
		c.Fits = append(c.Fits, s)
	}
	slices.SortStableFunc(c.Fits, func(a, b Standing) int { return cmp.Compare(b.ELPD, a.ELPD) })
	first, n := c.Fits[0], found.Outcomes[event].Observations+found.Outcomes[nonEvent].Observations
	for i := range c.Fits {
		s := &c.Fits[i]
		difference := float64(s.ELPD - first.ELPD)
		se := math.Sqrt(max(sums.Squares[first.index][s.index]-difference*difference/sums.Observations, 0) * n / max(n-1, 1))
		s.Difference, s.SE, s.Tied = Figure(difference), Figure(se), -difference < leastDifference || -difference < leastErrors*se
	}
}

func (c *Comparison) decide() {
	first, second := c.Fits[0], c.Fits[1]
	var tied []string
	for _, s := range c.Fits {
		if s.Tied {
			tied = append(tied, s.Fit)
		}
	}
	if len(tied) > 1 {
		c.Verdict = fmt.Sprintf("It is a tie between %s and %s: a difference under %d, or under %d standard errors, could be chance. Prefer the simpler.",
			strings.Join(tied[:len(tied)-1], ", "), tied[len(tied)-1], leastDifference, leastErrors)
		return
	}
	c.Best, c.Verdict = first.Fit, fmt.Sprintf("%s predicts best: it beats %s by %.1f, with a standard error of %.1f.", first.Fit, second.Fit, -second.Difference, second.SE)
}
