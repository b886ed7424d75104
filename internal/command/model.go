package command

// This file defines the flags that choose a model and a sampler.

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/consensus"
	"github.com/gevreg/gevreg/internal/design"
	"github.com/gevreg/gevreg/internal/fitfile"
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

// FamilyFlags choose the link and the priors. intercept and slopes say what those priors are on.
func FamilyFlags(defaults design.Family, intercept, slopes string) []cli.Flag {
	return []cli.Flag{
		LinkFlag(),
		&cli.Float64Flag{Name: "xi", Category: ModelFlags, DefaultText: "estimated", Usage: "fix the GEV shape at `VALUE`"},
		&cli.Float64Flag{Name: "intercept-sd", Category: ModelFlags, Value: defaults.InterceptSD, Usage: "prior `SD` of " + intercept},
		&cli.Float64Flag{Name: "prior-sd", Category: ModelFlags, Value: defaults.SlopeSD, Usage: "prior `SD` of " + slopes},
		&cli.Float64Flag{Name: "shape-sd", Category: ModelFlags, Value: defaults.ShapeSD, Usage: "prior `SD` of xi"},
	}
}

// Family reads FamilyFlags.
func (f *Flags) Family() design.Family {
	sd := func(name string) float64 { return f.Number(name, 1e-6, 1e6) }
	family := design.Family{Link: f.Link(), InterceptSD: sd("intercept-sd"), SlopeSD: sd("prior-sd"), ShapeSD: sd("shape-sd")}
	if f.IsSet("xi") {
		family.Xi = new(f.Number("xi", -LargestXi, LargestXi))
		f.Forbid("has no effect when --xi fixes the shape", "shape-sd")
	}
	return family
}

// SeedFlag sets the seed.
func SeedFlag() cli.Flag {
	return &cli.Uint64Flag{Name: "seed", Value: 1, Usage: "`N` fixes every random choice"}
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
func (f *Flags) Chains() fitfile.Settings {
	s := fitfile.Settings{Seed: f.Uint64("seed"), Iterations: f.Whole("iterations", 1, MostIterations), Keep: f.Keep()}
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

// Combine reads CombineFlag.
func (f *Flags) Combine() string { return f.Choice("combine", consensus.Combiners...) }
