package main

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

func demoCommand() *cli.Command {
	return &cli.Command{
		Name:      "demo",
		Usage:     "simulate the table of Wu and Qian (2017), fit it, and show the truth beside the estimates",
		UsageText: "gevreg demo [flags]",
		Description: `Examples:
  gevreg demo
  gevreg demo --method consensus --out demo-fit`,
		Flags:  append(outputFlags("also save the fit in the folder `DIR`"), methodFlags()...),
		Action: demo,
	}
}

func demo(c *cli.Context) error {
	flags, study := command.Read(c), paperStudy
	options := gevreg.FitOptions{Design: gevreg.Design{Seed: readSeed(flags)}, Sampling: readSampling(flags), Run: readRun(flags), Folder: readFolder(flags)}
	study.seed = c.Uint64("seed")
	return fitAndSave(flags, &options.Run, append(study.coef, study.xi), func(ctx context.Context) (*gevreg.Model, error) {
		fmt.Printf("Simulating %s from a GEV regression, and fitting them.\n\n", words.Count(study.rows, "row"))
		return gevreg.Fit(ctx, study.table(), "y ~ x1 + x2 + x3", options)
	})
}
