package design

// This file checks what a caller asks of the model.

import (
	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// LargestXi is far beyond any sensible shape.
const LargestXi = 20

// Check leaves the sds that are not set at 0, since only default priors yield to the data.
func (f *Family) Check(c *option.Check) {
	option.OneOf(c, "Priors", &f.Priors, HazardPriors, PlainPriors)
	if f.Link < gevmodel.GEV || f.Link > gevmodel.Loglog {
		c.Reject("<Link> cannot be %v", f.Link)
	}
	if f.Link != gevmodel.GEV {
		option.Unset(c, "Xi", f.Xi, "applies only to <Link> gev")
		option.Unset(c, "ShapeSD", f.ShapeSD, "applies only to <Link> gev")
	}
	option.Within(c, "InterceptSD", &f.InterceptSD, 0, 1e-6, 1e6)
	option.Within(c, "PriorSD", &f.SlopeSD, 0, 1e-6, 1e6)
	option.Within(c, "ShapeSD", &f.ShapeSD, 0, 1e-6, 1e6)
	option.Within(c, "GroupSD", &f.GroupSD, 0, 1e-6, 1e6)
	if f.Xi != nil {
		option.Within(c, "Xi", new(*f.Xi), 0, -LargestXi, LargestXi)
		option.Unset(c, "ShapeSD", f.ShapeSD, "has no effect when <Xi> fixes the shape")
	}
}

// CheckNonEventsKept accepts 0, for a table that is not down-sampled.
func CheckNonEventsKept(c *option.Check, share float64) {
	if share != 0 && !(share >= 1e-9 && share <= 1) {
		c.Reject("<NonEventsKept> must be a share above 0 and up to 1, such as 0.05 for one in 20, not %v", share)
	}
}
