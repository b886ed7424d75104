package main

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"math"
	"os"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/internal/base/seed"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/pkg/gevmodel"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

type simulation struct {
	rows int
	link gevmodel.Link
	coef []float64
	xi   float64
	seed uint64
}

// paperStudy is the simulation of Wu and Qian (2017).
var paperStudy = simulation{rows: 100_000, coef: []float64{1, 2, 3, 4}, xi: 2}

func simulateCommand() *cli.Command {
	return &cli.Command{
		Name:      "simulate",
		Usage:     "write a simulated table as CSV, with standard normal predictors",
		UsageText: "gevreg simulate [flags] > FILE",
		Description: `Example:
  gevreg simulate --rows 100000 --coef 1,2,3,4 --xi 2 --seed 1 > rows.csv`,
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "rows", Value: paperStudy.rows, Usage: "write `N` rows"},
			&cli.StringSliceFlag{Name: "coef", Category: command.ModelFlags, DefaultText: "1,2,3,4", Usage: "the intercept and the slopes, as `NUMBERS` with commas between"},
			&cli.Float64Flag{Name: "xi", Category: command.ModelFlags, Value: paperStudy.xi, Usage: "the GEV link's `SHAPE`"},
			command.LinkFlag(), command.SeedFlag(),
		},
		Action: simulate,
	}
}

func simulate(c *cli.Context) error {
	flags := command.Read(c)
	s := simulation{rows: flags.Whole("rows"), link: flags.Link(), xi: c.Float64("xi"), seed: c.Uint64("seed")}
	var check option.Check
	option.Within(&check, "Rows", &s.rows, paperStudy.rows, 1, 1<<40)
	if c.IsSet("xi") {
		(&design.Family{Link: s.link, Xi: &s.xi}).Check(&check)
	}
	for _, text := range flags.List("coef") {
		value, ok := table.ParseNumber(text)
		if !ok || math.Abs(value) > 1e6 {
			flags.Reject(fmt.Sprintf("--coef needs numbers of up to a million with commas between, such as -3,0.5,1; it has %s", words.Quote(text)))
		}
		s.coef = append(s.coef, value)
	}
	if s.coef == nil {
		s.coef = paperStudy.coef
	}
	if err := cmp.Or(flags.Mistake(), check.Err()); err != nil {
		return err
	}
	return s.write(os.Stdout)
}

func (s simulation) batches() iter.Seq[*gevmodel.Rows] {
	return func(yield func(*gevmodel.Rows) bool) {
		const batchRows = 4096
		rng := seed.Seed(s.seed).Branch(seed.Simulating).Rand()
		for left := s.rows; left > 0 && yield(gevmodel.Simulate(rng, s.link, s.xi, s.coef, min(left, batchRows))); {
			left -= batchRows
		}
	}
}

// table holds the numbers that write gives, with their six decimals.
func (s simulation) table() gevreg.Table {
	columns := []gevreg.Column{{Name: "y"}}
	for j := 1; j < len(s.coef); j++ {
		columns = append(columns, gevreg.Column{Name: fmt.Sprint("x", j)})
	}
	for rows := range s.batches() {
		for j, values := range append([][]float64{rows.Events}, rows.Columns...) {
			for _, v := range values {
				columns[j].Numbers = append(columns[j].Numbers, math.Round(v*1e6)/1e6)
			}
		}
	}
	return gevreg.InMemory(columns...)
}

func (s simulation) write(w io.Writer) error {
	text := []byte("y")
	for j := 1; j < len(s.coef); j++ {
		text = fmt.Append(text, ",x", j)
	}
	text = append(text, '\n')
	for rows := range s.batches() {
		for i, y := range rows.Events {
			text = append(text, '0'+byte(y))
			for _, column := range rows.Columns {
				text = strconv.AppendFloat(append(text, ','), column[i], 'f', 6, 64)
			}
			text = append(text, '\n')
		}
		if _, err := w.Write(text); err != nil {
			return err
		}
		text = text[:0]
	}
	return nil
}
