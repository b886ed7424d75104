package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     "write a fit as one SQL query, which adds each row's probability to a table",
		UsageText: "gevreg export --fit DIR --sql DIALECT --table NAME [--out FILE] [flags]",
		Description: `Example:
  gevreg export --fit loans-fit --sql postgres --table bank.applicants --out score.sql`,
		Flags: slices.Concat([]cli.Flag{
			fitFlag(),
			&cli.StringFlag{Name: "sql", Usage: "the `DIALECT`: duckdb, postgres, spark or sqlite"},
			&cli.StringFlag{Name: "table", Usage: "the `NAME` of the table or view to score, with any schema before it"},
			&cli.StringFlag{Name: "as", Value: "p", Usage: "the `NAME` of the column that is added"},
			drawsFlag(),
		}, ruleFlags(), outputFlags("write to `FILE`, and not to standard output")),
		Action: export,
	}
}

func export(c *cli.Context) error {
	flags := command.Read(c)
	flags.Require("fit", "sql", "table")
	options := gevreg.ExportOptions{SQL: c.String("sql"), Table: c.String("table"), As: flags.Text("as"), Scoring: readScoring(flags), Overwrite: c.Bool("overwrite")}
	if c.String("out") != "-" {
		options.Path = c.String("out")
	}
	model, err := loadModel(flags)
	if err != nil {
		return err
	}
	query, err := start(flags, &gevreg.Run{}, options.Path != "", func(ctx context.Context) (*gevreg.Query, error) { return model.Export(ctx, options) })
	if err != nil {
		return err
	}
	if remark(c, query.Remarks); options.Path == "" {
		_, err = fmt.Print(query.SQL)
	}
	return err
}
