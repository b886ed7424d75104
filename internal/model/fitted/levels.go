package fitted

// This file defines a fit's group-level effects.

import "github.com/gevreg/gevreg/internal/numeric/diagnose"

// Pooling describes the group-level effects. Only what does not grow with the levels is stored as JSON.
type Pooling struct {
	// Groups follows the spec's.
	Groups []Levels `json:"groups"`
	// Kept places each of an effect's draws among the posterior's, whose chains are counted end to end.
	Kept []int `json:"kept_draws"`
	// Mixing is the worst among the Judged effects, whose R-hat may reach RhatLimit.
	diagnose.Mixing
	RhatLimit float64 `json:"rhat_limit"`
	Judged    int     `json:"effects_judged"`
}

// Levels holds one group's effects.
type Levels struct {
	Count int `json:"levels"`
	// PriorSDs are the scales of the half-normal priors on each coefficient's sd.
	PriorSDs []float64 `json:"prior_sds"`

	// Keys are in byte order. Events counts trials and weights.
	Keys   []string  `json:"-"`
	Rows   []int64   `json:"-"`
	Events []float64 `json:"-"`
	// Summary and Draws have an element for each coefficient. Draws holds those of one level after another.
	Summary [][]diagnose.Summary `json:"-"`
	Draws   [][]float32          `json:"-"`
}

// Effects counts them over all groups and coefficients.
func (p *Pooling) Effects() (n int) {
	for _, g := range p.Groups {
		n += g.Count * len(g.PriorSDs)
	}
	return n
}
