package fit

// This file checks a fit's settings, and fills in the defaults that suit its method.

import (
	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/internal/method/consensus"
	"github.com/gevreg/gevreg/internal/method/exact"
	"github.com/gevreg/gevreg/internal/method/sampler"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/numeric/diagnose"
	"github.com/gevreg/gevreg/pkg/amh"
)

// The defaults that every method shares, and a limit far above any sensible number of iterations or draws.
const (
	DefaultSeed    = 1
	DefaultESS     = 1000
	MostIterations = 1_000_000
)

// Complete leaves at zero the settings that the method does not use.
func Complete(c *option.Check, s *fitted.Settings, hasGroups bool) {
	if hasGroups {
		const reason = "group-level effects, such as (1 | branch), have a method of their own"
		if s.Method != "" && s.Method != fitted.Groups {
			c.Reject("<Method> %s cannot fit this formula: %s; leave <Method> out", s.Method, reason)
		}
		option.Unset(c, "Iterations", s.Iterations, "does not apply, as "+reason+"; use <ESS>")
		option.Unset(c, "Kernel", s.Kernel, "does not apply, as "+reason)
		option.Unset(c, "FromZero", s.FromZero, "does not apply, as "+reason)
		s.Method = fitted.Groups
	} else {
		option.OneOf(c, "Method", &s.Method, Methods...)
	}
	if s.Kernel < amh.Auto || s.Kernel > amh.Hamiltonian {
		c.Reject("<Kernel> cannot be %v", s.Kernel)
	}
	if s.Kernel != amh.Walk {
		option.Unset(c, "Step", s.Step, "applies only to <Kernel> walk")
	}
	option.Within(c, "Step", &s.Step, 0, 1e-12, 1e6)
	if s.Method == fitted.Exact {
		const reason = "applies only to <Method> mcmc or consensus"
		option.Unset(c, "Iterations", s.Iterations, reason)
		option.Unset(c, "Keep", s.Keep, reason)
		option.Unset(c, "FromZero", s.FromZero, reason)
		option.Unset(c, "Step", s.Step, reason)
		option.Within(c, "SketchRows", &s.SketchRows, exact.DefaultSketchRows, 10, 1_000_000)
		option.OneOf(c, "Check", &s.Check, exact.Checks...)
	} else {
		option.Unset(c, "SketchRows", s.SketchRows, "applies only to <Method> exact")
		option.Unset(c, "Check", s.Check, "applies only to <Method> exact")
	}
	if s.Method == fitted.Consensus {
		option.Within(c, "Shards", &s.Shards, consensus.DefaultShards, 1, consensus.MostShards)
		option.OneOf(c, "Combine", &s.Combine, consensus.Combiners...)
		option.Unset(c, "ESS", s.ESS, "does not apply to <Method> consensus; use <Iterations>")
	} else {
		const reason = "applies only to <Method> consensus"
		option.Unset(c, "Shards", s.Shards, reason)
		option.Unset(c, "Combine", s.Combine, reason)
		option.Unset(c, "NoCorrection", s.Uncorrected, reason)
	}
	if s.Method != fitted.Consensus && s.Iterations == 0 {
		option.Unset(c, "Keep", s.Keep, "needs <Iterations>; without it the warm-up takes as long as it needs")
		option.Within(c, "ESS", &s.ESS, DefaultESS, 100, 100_000)
		return
	}
	option.Unset(c, "ESS", s.ESS, "cannot go with <Iterations>, which fixes the number of draws")
	option.Within(c, "Iterations", &s.Iterations, consensus.DefaultIterations, 1, MostIterations)
	option.Within(c, "Keep", &s.Keep, consensus.DefaultKeep, 1e-6, 1)
	if kept := s.Iterations - sampler.BurnIn(s.Iterations, s.Keep); kept < diagnose.FewestDraws {
		c.Reject("<Keep> %v of %d iterations leaves %d, and at least %d draws are needed; raise <Iterations> or <Keep>", s.Keep, s.Iterations, kept, diagnose.FewestDraws)
	}
}
