package main

import (
	"context"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

func predictCommand() *cli.Command {
	return &cli.Command{
		Name:      "predict",
		Usage:     "write each row's probability, with its 95% interval, as CSV",
		UsageText: "gevreg predict --fit DIR --data PATH [--keep COLUMN] [--out FILE] [flags]",
		Description: `Examples:
  gevreg predict --fit loans-fit --data applicants.csv --keep id --reasons 3 --out scores.csv
  gevreg predict --fit loans-fit --data hdfs:///applicants --engine hadoop --out hdfs:///scores`,
		Flags: slices.Concat([]cli.Flag{
			fitFlag(), drawsFlag(),
			&cli.StringSliceFlag{Name: "keep", Usage: "copy these `COLUMNS` to the output"},
			&cli.IntFlag{Name: "reasons", DefaultText: "none", Usage: "add the `N` terms that raise each row's risk most above the typical row's"},
			&cli.BoolFlag{Name: "component-probabilities", DisableDefaultText: true, Usage: "for a mixture, add each component's probability"},
		}, ruleFlags(), outputFlags("write to `FILE`, and not to standard output; on Hadoop, an hdfs:// address gets part files"), tableFlags()),
		Action: predict,
	}
}

func predict(c *cli.Context) error {
	flags := command.Read(c)
	flags.Require("fit", "data")
	data, options := readTable(flags), gevreg.PredictOptions{Scoring: readScoring(flags), Run: readRun(flags)}
	options.Reasons = flags.Whole("reasons")
	out := gevreg.CSV{Path: c.String("out"), Overwrite: c.Bool("overwrite"), Keep: c.StringSlice("keep"), ComponentProbabilities: c.Bool("component-probabilities")}
	if out.Path == "" || out.Path == "-" {
		out.Path, out.Writer, out.Exact = "", os.Stdout, command.CallerOf(c) != nil
	}
	model, err := loadModel(flags)
	if err != nil {
		return err
	}
	remarks, err := start(flags, &options.Run, out.Path != "", func(ctx context.Context) (gevreg.Remarks, error) {
		return model.PredictCSV(ctx, data, out, options)
	})
	if err == nil {
		remark(c, remarks)
	}
	return err
}
