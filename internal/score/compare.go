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

// LeaveOutDraws is the default for leaving rows out, as importance sampling needs more draws than a mean does.
const LeaveOutDraws = 1000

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
	// Figures is nil if the rows were fitted.
	Figures *Figures `json:"figures,omitempty"`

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
			return otherPopulation(first, other)
		case a.Used != b.Used || a.HeldOut != b.HeldOut:
			return notice.New(OtherRows, "%s were fitted to different rows (%s and %s)", both, words.Number(a.Used), words.Number(b.Used))
		case math.Abs(a.Events-b.Events)+math.Abs(a.NonEvents-b.NonEvents) > 1e-9*(a.Events+a.NonEvents):
			return notice.New(OtherOutcome, "%s have different outcomes (%s in %s, and %s in %s)",
				both, words.Count(a.Events, "event"), words.Number(a.Events+a.NonEvents), words.Number(b.Events), words.Number(b.Events+b.NonEvents))
		}
	}
	return nil
}

// Compare scores two or more fits on the rows that none was fitted to or, if all were fitted to the same ones, leaves each out in turn.
func Compare(engine round.Engine, fits []*Fit, choice Choice) (*Comparison, error) {
	t, plan := engine.Table(), Comparing{Floor: choice.Floor, Costs: choice.Costs}
	for _, fit := range fits {
		subject, err := newSubject(fit, engine, choice)
		if err != nil {
			return nil, err
		}
		plan.Subjects = append(plan.Subjects, subject)
	}
	found, owners, err := plan.run(engine)
	if err != nil {
		return nil, err
	}
	basis, err := plan.basis(t.Label(), choice, found, owners)
	if err != nil {
		return nil, err
	}
	c, sums, sides := &Comparison{Rows: basis, Method: Direct, Remarks: notice.Remarks{Warnings: []string{}}}, newDensities(len(fits)), basis.sides()
	if basis.Kind == NewRows {
		sides = append(sides, partlyFitted)
	}
	for _, side := range sides {
		sums.add(found.Sides[side])
	}
	if basis.Kind == FittedRows {
		c.Method, sums = PSISLOO, found.LeftOut
	}
	c.rank(fits, sums)
	c.decide()
	for i := 0; i < len(c.Fits) && c.Method == Direct; i++ {
		j, scores := c.Fits[i].index, newSums()
		for _, side := range sides {
			scores.add(found.Scores[side][j])
		}
		c.Fits[i].Figures = new(scores.figures(fits[j].baseRate(), basis.NonEventsKept, choice.Costs))
		c.Warn(fits[j].overlapWarnings(found.Accounts[j])...)
	}
	c.Note(basis.notes(TakenWhole)...)
	return c, nil
}

// run also lists the fits whose own table this is. If only some are, a second pass finds which rows those were fitted to.
func (c Comparing) run(engine round.Engine) (found Compared, owners []int, err error) {
	if found, err = round.Run(engine, c); err != nil {
		return found, nil, err
	}
	c.Subjects = slices.Clone(c.Subjects)
	for j, s := range c.Subjects {
		if s.Fit.recognises(found.Accounts[j]) {
			owners = append(owners, j)
		} else {
			c.Subjects[j].Fitted = nil
		}
	}
	if len(owners)%len(c.Subjects) != 0 {
		found, err = round.Run(engine, c)
	}
	return found, owners, err
}

// basis refuses a table on which no row is a fair test of every fit.
func (c Comparing) basis(name string, choice Choice, found Compared, owners []int) (Basis, error) {
	lead, fits := 0, make([]*Fit, len(c.Subjects))
	for j, s := range c.Subjects {
		fits[j] = s.Fit
	}
	if owners != nil && !choice.OwnTable {
		lead = owners[0]
	}
	b, err := c.Subjects[lead].basis(name, choice, found.Accounts[lead], [2]int64{found.Sides[unfitted].Rows, found.Sides[wasFitted].Rows + found.Sides[partlyFitted].Rows})
	if err != nil {
		return b, err
	}
	b.Dropped = found.Accounts[lead].Rows - b.Scored - b.Fitted
	for j, fit := range fits {
		owner := slices.Contains(owners, j)
		b.Unseen, b.New = max(b.Unseen, found.Accounts[j].Unseen), max(b.New, found.Accounts[j].New)
		if own := fit.weighting(choice, owner); owner && own.NonEventsKept != b.NonEventsKept {
			return b, otherPopulation(fits[lead], fit)
		} else if owners == nil {
			b.Assumed = b.Assumed || own.Assumed
		}
	}
	if b.Kind == FittedRows && (len(owners) < len(fits) || found.Sides[partlyFitted].Rows > 0 || found.Uneven > 0 && choice.Where == "" || Comparable(fits) != nil) {
		return b, notice.New(OtherRows, "the fits were not all fitted to the same rows, and %s has none that they all left out", name)
	}
	return b, nil
}

func otherPopulation(a, b *Fit) error {
	return notice.New(OtherPopulation, "%s and %s speak of different populations, as the shares of non-events kept are %v and %v", a.Name, b.Name, a.Model.Spec.Kept(), b.Model.Spec.Kept())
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
				fit.Name, paretoLimit(len(cmp.Or(fit.Finer, fit).Draws[0])), words.Count(s.Unreliable, "row")).With(fit.Name))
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
