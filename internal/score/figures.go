package score

// This file gathers all that is said of some scored rows: the figures, the decision, and what is amiss.

import (
	"math"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
)

// Figures say how well a fit foretold some rows.
type Figures struct {
	Metrics
	Statistics
	// Decision is nil unless costs were given.
	Decision *Decision `json:"decision,omitempty"`
	ROC      *Curve    `json:"roc,omitempty"`
}

func (s *Sums) figures(rate, kept float64, costs Costs) Figures {
	l := s.Ranking.ladder(kept)
	f := Figures{Metrics: s.metrics(rate, kept, []float64{0.01, 0.05, 0.1}), Statistics: l.statistics(), ROC: l.roc()}
	if costs.Miss > 0 {
		f.Decision = costs.decide(s.Acted.counts(kept), f.Metrics)
	}
	return f
}

// Costs are those of not acting on an event, and of acting on a non-event. Both are 0, or neither.
type Costs struct {
	Miss  float64 `json:"cost_miss"`
	Alarm float64 `json:"cost_alarm"`
}

// threshold is the p above which acting is expected to cost less: p·Miss > (1 − p)·Alarm. It is NaN with no costs.
func (c Costs) threshold() float64 { return 1 / (1 + c.Miss/c.Alarm) }

// act counts a row if it lies above the threshold.
func (s *Sums) act(row Tally, threshold float64) {
	if c := row.counts(1); c.Expected > threshold*c.Observations {
		s.Acted = s.Acted.plus(row)
	}
}

// Decision is what acting on the rows whose p is above the Threshold would have cost.
type Decision struct {
	Costs
	Threshold float64 `json:"threshold"`
	// The events are Caught or Missed. The non-events are FalseAlarms or Cleared.
	Caught      float64 `json:"caught"`
	Missed      float64 `json:"missed"`
	FalseAlarms float64 `json:"false_alarms"`
	Cleared     float64 `json:"cleared"`
	Cost        float64 `json:"cost"`
	// The savings are over acting on every row, and on none.
	SavingOverAll  float64 `json:"saving_over_all"`
	SavingOverNone float64 `json:"saving_over_none"`
}

func (c Costs) decide(acted Counts, m Metrics) *Decision {
	left := func(all, some float64) float64 { // with no rounding error where nothing is left
		if all-some < 1e-9*all {
			return 0
		}
		return all - some
	}
	d := &Decision{Costs: c, Threshold: c.threshold(), Caught: acted.Observed, Missed: left(m.Observed, acted.Observed), FalseAlarms: acted.Observations - acted.Observed}
	d.Cleared, d.Cost = left(m.Observations-m.Observed, d.FalseAlarms), c.Miss*d.Missed+c.Alarm*d.FalseAlarms
	d.SavingOverAll, d.SavingOverNone = c.Alarm*d.Cleared-c.Miss*d.Missed, c.Miss*d.Caught-c.Alarm*d.FalseAlarms
	return d
}

// A figure draws a warning when it is over three standard errors from its ideal, and far enough from it to matter.
const (
	alarmingErrors = 3
	levelTolerance = 1.1
	slopeTolerance = 0.2
	// fewestSurplus keeps a handful of rows from raising the alarm.
	fewestSurplus = 5
)

// excludes reports whether an ideal is alarmingErrors away, going by the interval's nearer end.
func (v Interval) excludes(ideal Figure) bool {
	const stretch = alarmingErrors / normal95
	return ideal < v.Value-stretch*(v.Value-v.Lower) || ideal > v.Value+stretch*(v.Upper-v.Value)
}

// amiss gives the warnings that the figures call for.
func (f Figures) amiss() (warnings []*notice.Notice) {
	if ratio := f.ObservedOverExpected; ratio.excludes(1) && max(ratio.Value, 1/ratio.Value) > levelTolerance && math.Abs(f.Observed-f.Model.Expected) >= fewestSurplus {
		direction := "low"
		if ratio.Value < 1 {
			direction = "high"
		}
		warnings = append(warnings, notice.New(WrongLevel, "The probabilities are too %s for these rows: they expect %s, against %s observed. Do not use them as they are; fit again to rows like these.",
			direction, words.Count(math.Round(f.Model.Expected), "event"), words.Number(math.Round(f.Observed))).With(direction))
	}
	if f.Observed == 0 || f.Observed == f.Observations {
		return append(warnings, notice.New(OneOutcome, "Every row has the same outcome, so nothing can be said of the ranking."))
	}
	switch slope := f.Slope; {
	case f.AUC.Lower <= 0.5:
		warnings = append(warnings, notice.New(NoRanking, "The AUC is %.3f, from %.3f to %.3f, so these rows do not show that the model ranks better than chance.", f.AUC.Value, f.AUC.Lower, f.AUC.Upper))
	case !slope.excludes(1):
	case slope.Value < 1-slopeTolerance:
		warnings = append(warnings, notice.New(WrongSlope, "The calibration slope is %.2f, so the probabilities are too far apart. The model is overfitted, or these rows differ from the fitted ones.", slope.Value))
	case slope.Value > 1+slopeTolerance:
		warnings = append(warnings, notice.New(WrongSlope, "The calibration slope is %.2f, so the probabilities are too close together: they understate the highest risks, or overstate the lowest.", slope.Value))
	}
	return warnings
}

// leastOverlap is the share of fitted rows below which a table still counts as a fair test.
const leastOverlap = 0.05

// overlapWarnings tells of a table that is not the fitted one, but holds some of its rows.
func (f *Fit) overlapWarnings(a Account) []*notice.Notice {
	share := a.Print.Overlap(f.Data.Print)
	if share < leastOverlap || f.recognises(a) {
		return nil
	}
	return []*notice.Notice{notice.New(Overlapping, "About %.0f%% of these rows are among those that %s was fitted to, so the scores flatter it. Test it on rows that it never saw.",
		5*math.Round(20*share), f.Name).With(f.Name)}
}
