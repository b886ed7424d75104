package score

import "github.com/gevreg/gevreg/internal/base/notice"

// This file makes a down-sampled table stand for its population. If each non-event
// was kept with chance r, each that the table holds stands for 1/r of them.

// Weighting says how a table's rows were weighted.
type Weighting struct {
	// NonEventsKept is r. At 1 no row was weighted.
	NonEventsKept float64 `json:"non_events_kept"`
	// Assumed says that the table was taken to be a whole population, though the fitted one was not.
	Assumed bool `json:"-"`
}

// OwnWeighting is that of the table that was fitted.
func (f *Fit) OwnWeighting() Weighting { return Weighting{NonEventsKept: f.Model.Spec.Kept()} }

// weighting prefers what the user said, and otherwise takes any table but the fitted one to be whole.
func (f *Fit) weighting(choice Choice, recognised bool) Weighting {
	switch {
	case choice.NonEventsKept > 0:
		return Weighting{NonEventsKept: choice.NonEventsKept}
	case recognised:
		return f.OwnWeighting()
	}
	return Weighting{NonEventsKept: 1, Assumed: f.Model.Spec.Kept() < 1}
}

// notes tells of what was Assumed.
func (w Weighting) notes(code notice.Code) []*notice.Notice {
	if !w.Assumed {
		return nil
	}
	return []*notice.Notice{notice.New(code, "The fitted table was down-sampled, but this one is taken to be whole.")}
}

func outcomeWeights(kept float64) [2]float64 { return [2]float64{nonEvent: 1 / kept, event: 1} }

// inPopulation adds up the outcomes' parts of a sum.
func inPopulation(parts [2]float64, kept float64) float64 { return parts[event] + parts[nonEvent]/kept }
