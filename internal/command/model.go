package command

// This file defines the flags that choose a model and a sampler.

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/method/consensus"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/pkg/amh"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// The headings under which help lists flags.
const (
	DataFlags    = "Data"
	ModelFlags   = "Model"
	SamplerFlags = "Sampler"
)

// Limits on what a user can ask for, far above any sensible value.
const (
	MostIterations = 1_000_000
	LargestXi      = 20
)

// LinkFlag chooses the link.
func LinkFlag() cli.Flag {
	return &cli.StringFlag{Name: "link", Category: ModelFlags, Value: "gev", Usage: "`LINK`: gev, logit, probit, cloglog or loglog"}
}

// Link reads LinkFlag, and rejects the flags about ξ under another link.
func (f *Flags) Link() (link gevmodel.Link) {
	if err := link.UnmarshalText([]byte(f.String("link"))); err != nil {
		f.Reject("--link: " + err.Error())
	}
	if link != gevmodel.GEV {
		f.Forbid("applies only to --link gev", "xi", "shape-sd")
	}
	return link
}

// PriorsFlag chooses the kind of priors.
func PriorsFlag() cli.Flag {
	return &cli.StringFlag{Name: "priors", Category: ModelFlags, Value: design.HazardPriors, Usage: "`KIND` of priors: hazard, or plain (normal, on the coefficients, scaled by means and sds)"}
}

// Priors reads PriorsFlag.
func (f *Flags) Priors() string { return f.Choice("priors", design.HazardPriors, design.PlainPriors) }

// FamilyFlags choose the link, the priors' sds and the down-sampling. intercept and slopes say what those priors are on.
func FamilyFlags(defaults design.Family, intercept, slopes string) []cli.Flag {
	shape, shapeSD := "estimated", fmt.Sprint(defaults.ShapeSD)
	if defaults.Priors == design.HazardPriors {
		shape, shapeSD = "estimated, or 0 if events are few", shapeSD+", or 1 with --priors plain"
	}
	return []cli.Flag{
		LinkFlag(),
		&cli.Float64Flag{Name: "xi", Category: ModelFlags, DefaultText: shape, Usage: "fix the GEV shape at `VALUE`"},
		&cli.Float64Flag{Name: "intercept-sd", Category: ModelFlags, Value: defaults.InterceptSD, Usage: "prior `SD` of " + intercept},
		&cli.Float64Flag{Name: "prior-sd", Category: ModelFlags, Value: defaults.SlopeSD, Usage: "prior `SD` of " + slopes},
		&cli.Float64Flag{Name: "shape-sd", Category: ModelFlags, DefaultText: shapeSD, Usage: "prior `SD` of xi, which is then estimated however few the events"},
		&cli.Float64Flag{Name: "non-events-kept", Category: DataFlags, DefaultText: "all", Usage: "the table holds every event, but only this random `SHARE` of the non-events"},
	}
}

// Family reads FamilyFlags into the given family.
func (f *Flags) Family(family design.Family) design.Family {
	family.Link = f.Link()
	for _, flag := range []struct {
		name string
		sd   *float64
	}{{"intercept-sd", &family.InterceptSD}, {"prior-sd", &family.SlopeSD}, {"shape-sd", &family.ShapeSD}} {
		if f.IsSet(flag.name) {
			*flag.sd = f.Number(flag.name, 1e-6, 1e6)
		}
	}
	if f.IsSet("xi") {
		family.Xi = new(f.Number("xi", -LargestXi, LargestXi))
		f.Forbid("has no effect when --xi fixes the shape", "shape-sd")
	}
	return family
}

// NonEventsKept returns 0 if the flag is not set.
func (f *Flags) NonEventsKept() float64 {
	share := f.Float64("non-events-kept")
	if f.IsSet("non-events-kept") && !(share >= 1e-9 && share <= 1) {
		f.Reject(fmt.Sprintf("--non-events-kept must be a share above 0 and up to 1, such as 0.05 for one in 20, not %v", share))
	}
	return share
}

// DefaultSeed is the value of --seed.
const DefaultSeed = 1

// SeedFlag sets the seed.
func SeedFlag() cli.Flag {
	return &cli.Uint64Flag{Name: "seed", Value: DefaultSeed, Usage: "`N` fixes every random choice"}
}

// ChainFlags choose how chains run.
func ChainFlags(iterationsDefault string) []cli.Flag {
	return []cli.Flag{
		SeedFlag(),
		&cli.IntFlag{Name: "iterations", Category: SamplerFlags, Value: consensus.DefaultIterations, DefaultText: iterationsDefault, Usage: "run each chain for exactly `G` iterations"},
		&cli.Float64Flag{Name: "keep", Category: SamplerFlags, Value: consensus.DefaultKeep, Usage: "`SHARE` of the iterations to keep; the rest are warm-up"},
		&cli.StringFlag{Name: "kernel", Category: SamplerFlags, Value: "auto", Usage: "`KERNEL`: auto, walk, independence or hamiltonian"},
		&cli.StringFlag{Name: "init", Category: SamplerFlags, Value: "mode", Usage: "start at `WHERE`: mode or zero"},
		&cli.Float64Flag{Name: "step", Category: SamplerFlags, DefaultText: "none", Usage: "with --kernel walk, use the paper's isotropic walk, of first `SIZE`"},
	}
}

// Chains reads ChainFlags.
func (f *Flags) Chains() fitted.Settings {
	s := fitted.Settings{Seed: f.Uint64("seed"), Iterations: f.Whole("iterations", 1, MostIterations), Keep: f.Keep()}
	if err := consensus.CheckKept(s.Iterations, s.Keep); err != nil {
		f.Reject(err.Error())
	}
	if err := s.Kernel.UnmarshalText([]byte(f.String("kernel"))); err != nil {
		f.Reject("--kernel: " + err.Error())
	}
	s.FromZero = f.Choice("init", "mode", "zero") == "zero"
	if s.Kernel != amh.Walk {
		f.Forbid("applies only to --kernel walk", "step")
	} else if f.IsSet("step") {
		s.Step = f.Number("step", 1e-12, 1e6)
	}
	return s
}

// Keep reads the share of iterations to keep.
func (f *Flags) Keep() float64 { return f.Number("keep", 1e-6, 1) }

// CombineFlag chooses the combiner.
func CombineFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "combine", Category: SamplerFlags, Value: consensus.Covariance,
		Usage: "combine shards by `RULE`: " + strings.Join(consensus.Combiners, ", "),
	}
}

// CorrectionFlag turns the correction of consensus off.
func CorrectionFlag() cli.Flag {
	return &cli.BoolFlag{Name: "no-correction", Category: SamplerFlags, DisableDefaultText: true, Usage: "give the answer of the --combine rule as it is, however far off"}
}

// Combine reads CombineFlag.
func (f *Flags) Combine() string { return f.Choice("combine", consensus.Combiners...) }
