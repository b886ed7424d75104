package command

// This file defines the flags that choose a model and a sampler.

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/method/consensus"
	"github.com/gevreg/gevreg/internal/method/fit"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// The headings under which help lists flags.
const (
	DataFlags    = "Data"
	ModelFlags   = "Model"
	SamplerFlags = "Sampler"
)

// LinkFlag chooses the link.
func LinkFlag() cli.Flag {
	return &cli.StringFlag{Name: "link", Category: ModelFlags, Value: "gev", Usage: "`LINK`: gev, logit, probit, cloglog or loglog"}
}

// Link reads LinkFlag.
func (f *Flags) Link() (link gevmodel.Link) {
	if err := link.UnmarshalText([]byte(f.String("link"))); err != nil {
		f.Reject("--link: " + err.Error())
	}
	return link
}

// PriorsFlag chooses the kind of priors.
func PriorsFlag() cli.Flag {
	return &cli.StringFlag{Name: "priors", Category: ModelFlags, Value: design.HazardPriors, Usage: "`KIND` of priors: hazard, or plain (normal, on the coefficients, scaled by means and sds)"}
}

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

// Family reads FamilyFlags. The sds that are not set are 0.
func (f *Flags) Family() design.Family {
	family := design.Family{Link: f.Link(), InterceptSD: f.Number("intercept-sd"), SlopeSD: f.Number("prior-sd"), ShapeSD: f.Number("shape-sd")}
	if f.IsSet("xi") {
		family.Xi = new(f.Float64("xi"))
	}
	return family
}

// SeedFlag sets the seed.
func SeedFlag() cli.Flag {
	return &cli.Uint64Flag{Name: "seed", Value: fit.DefaultSeed, Usage: "`N` fixes every random choice"}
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

// Chains reads ChainFlags. The settings that are not set are 0.
func (f *Flags) Chains() fitted.Settings {
	s := fitted.Settings{Seed: f.Uint64("seed"), Iterations: f.Whole("iterations"), Keep: f.Number("keep")}
	if err := s.Kernel.UnmarshalText([]byte(f.String("kernel"))); err != nil {
		f.Reject("--kernel: " + err.Error())
	}
	s.FromZero, s.Step = f.Choice("init", "mode", "zero") == "zero", f.Number("step")
	return s
}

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
