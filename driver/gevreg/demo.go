package main

import (
	"bytes"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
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
	study := paperStudy
	study.seed = c.Uint64("seed")
	inputs := func() ([]table.Input, error) {
		fmt.Printf("Simulating %s from a GEV regression, and fitting them.\n\n", words.Count(study.rows, "row"))
		var text bytes.Buffer
		open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(text.Bytes())), nil }
		return []table.Input{{Name: "the simulated table", Open: open}}, study.write(&text)
	}
	return fitJob{
		source: source{inputs: inputs}, request: design.Request{Formula: "y ~ x1 + x2 + x3"},
		truth: append(study.coef, study.xi),
	}.run(command.Read(c))
}
