package design

// This file holds the choice of link and priors.

import (
	"cmp"

	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// The kinds of priors. docs/model.md describes them.
const (
	HazardPriors = "hazard"
	PlainPriors  = "plain"
)

// Family is the link and the priors. The zero value asks for every default, and a Model's has them filled in.
type Family struct {
	Link gevmodel.Link `json:"link"`
	Xi   *float64      `json:"xi,omitempty"` // if fixed
	// XiHeld says that ξ is fixed at 0 for want of events, and not by the user.
	XiHeld bool   `json:"xi_held,omitempty"`
	Priors string `json:"priors"`
	// LogHazard is where hazard priors are stated; see gevmodel.Prior.
	LogHazard *float64 `json:"log_hazard,omitempty"`
	// InterceptSD is for the predictor at the columns' centres. SlopeSD is for a level's
	// indicator, and for a change of one Scale in any other column.
	InterceptSD float64 `json:"intercept_sd"`
	SlopeSD     float64 `json:"prior_sd"`
	ShapeSD     float64 `json:"shape_sd"`
	// GroupSD is the scale of the half-normal prior on the sd of group-level effects. A model with none has none.
	GroupSD float64 `json:"group_sd,omitempty"`
}

// DefaultGroupSD is as wide as the prior on a level's slope.
const DefaultGroupSD = 2.5

// WithDefaults fills in the kind of priors and their sds.
func (f Family) WithDefaults() Family {
	f.Priors, f.InterceptSD, f.SlopeSD = cmp.Or(f.Priors, HazardPriors), cmp.Or(f.InterceptSD, 10), cmp.Or(f.SlopeSD, 2.5)
	if f.Priors == PlainPriors {
		f.ShapeSD = cmp.Or(f.ShapeSD, 1)
	}
	f.ShapeSD = cmp.Or(f.ShapeSD, 0.25)
	return f
}

// EstimatesXi reports whether ξ is a parameter.
func (f Family) EstimatesXi() bool { return f.Link == gevmodel.GEV && f.Xi == nil }

// HasWalls reports whether the link is GEV, with a ξ that is not fixed at 0.
func (f Family) HasWalls() bool { return f.Link == gevmodel.GEV && (f.Xi == nil || *f.Xi != 0) }
