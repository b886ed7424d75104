package main

import (
	"context"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

func specCommand() *cli.Command {
	return &cli.Command{
		Name:      "spec",
		Usage:     "write a formula, with the table's levels and priors, for gevmap --spec",
		UsageText: "gevreg spec --data PATH --formula FORMULA [--out FILE] [flags]",
		Description: `Example:
  gevreg spec --data loans.csv --formula 'default ~ . - id' --out spec.json
  cat loans.csv | gevmap --spec spec.json | sort | gevreduce --summary`,
		Flags:  slices.Concat(outputFlags("write to `FILE`, and not to standard output"), tableFlags(), designFlags()),
		Action: writeSpec,
	}
}

func writeSpec(c *cli.Context) error {
	flags := command.Read(c)
	data, options := readTable(flags), gevreg.SpecOptions{Design: readDesign(flags), Family: readFamily(flags), Run: readRun(flags), Path: c.String("out"), Overwrite: c.Bool("overwrite")}
	if options.Path == "" || options.Path == "-" {
		options.Path, options.Writer = "", os.Stdout
	}
	limitGarbage()
	remarks, err := start(flags, &options.Run, options.Path != "", func(ctx context.Context) (gevreg.Remarks, error) {
		return gevreg.WriteSpec(ctx, data, c.String("formula"), options)
	})
	remark(c, remarks)
	return err
}
