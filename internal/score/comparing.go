package score

// This file holds the round that scores several fits on the same rows.

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/gevreg/gevreg/internal/design"
	"github.com/gevreg/gevreg/internal/record"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/table"
)

// Comparing is the round that adds up log predictive densities, and their differences.
type Comparing struct {
	Subjects []Subject `json:"subjects"`
	Floor    float64   `json:"floor,omitempty"`
}

// Densities sums each fit's log density over some observations.
type Densities struct {
	Rows         int64     `json:"rows"`
	Observations float64   `json:"observations"`
	Sums         []float64 `json:"sums"`
	// Squares[j][k] sums the squared difference between two fits.
	Squares [][]float64 `json:"squares"`
	// Impossible and Unreliable count rows. Without a floor, an impossible outcome adds 0 to Sums.
	Impossible []int64 `json:"impossible"`
	Unreliable []int64 `json:"unreliable"`
}

func newDensities(fits int) Densities {
	d := Densities{Sums: make([]float64, fits), Impossible: make([]int64, fits), Unreliable: make([]int64, fits)}
	for range fits {
		d.Squares = append(d.Squares, make([]float64, fits))
	}
	return d
}

func (d *Densities) add(next Densities) {
	d.Rows, d.Observations = d.Rows+next.Rows, d.Observations+next.Observations
	for j := range d.Sums {
		d.Sums[j], d.Impossible[j], d.Unreliable[j] = d.Sums[j]+next.Sums[j], d.Impossible[j]+next.Impossible[j], d.Unreliable[j]+next.Unreliable[j]
		for k := range d.Sums {
			d.Squares[j][k] += next.Squares[j][k]
		}
	}
}

// addRow takes the row's points under each fit, and working space for their logs.
func (d *Densities) addRow(counts [2]float64, points [][2]point, leftOut bool, floor float64, logs []float64) {
	d.Rows++
	for outcome, count := range counts {
		if count == 0 {
			continue
		}
		d.Observations += count
		for j := range points {
			p := points[j][outcome].plain
			if d.Impossible[j] += oneIf(p == 0); leftOut {
				p = points[j][outcome].leftOut
			}
			if logs[j] = math.Log(floored(p, floor)); math.IsInf(logs[j], -1) {
				logs[j] = 0
			}
			d.Sums[j] += count * logs[j]
			for k := range j {
				square := count * (logs[j] - logs[k]) * (logs[j] - logs[k])
				d.Squares[j][k], d.Squares[k][j] = d.Squares[j][k]+square, d.Squares[k][j]+square
			}
		}
	}
	for j := range points {
		d.Unreliable[j] += oneIf(leftOut && (points[j][event].unreliable || points[j][nonEvent].unreliable))
	}
}

// Compared describes the rows that every fit can score.
type Compared struct {
	Accounts []Account    `json:"accounts"`
	Sides    [2]Densities `json:"sides"`
	// LeftOut is the fitted side again, with each observation left out in turn.
	LeftOut Densities `json:"left_out"`
	// Uneven counts the rows that some fits can score, or would have fitted, and others not.
	Uneven int64 `json:"uneven"`
}

func (c Comparing) zero() Compared {
	n := len(c.Subjects)
	return Compared{Accounts: make([]Account, n), Sides: [2]Densities{newDensities(n), newDensities(n)}, LeftOut: newDensities(n)}
}

func (c *Compared) add(next Compared) error {
	for j := range c.Accounts {
		c.Accounts[j].add(next.Accounts[j])
	}
	for side := range c.Sides {
		c.Sides[side].add(next.Sides[side])
	}
	c.LeftOut.add(next.LeftOut)
	c.Uneven += next.Uneven
	return nil
}

// Info names the round.
func (c Comparing) Info() round.Info {
	var specs []*design.Spec
	for _, s := range c.Subjects {
		specs = append(specs, s.Judged, s.Fitted)
	}
	return round.Info{Name: "compare", Columns: design.Union(specs...), Numbered: slices.ContainsFunc(c.Subjects, Subject.numbered), Once: true}
}

// Map emits the split's sums.
func (c Comparing) Map(split *round.Split, emit func(int, Compared)) error {
	total, read := c.zero(), c.Info().Columns
	var models []*regression
	for _, s := range c.Subjects {
		models = append(models, newRegression(s.Fit))
	}
	err := round.Fold(split, func(block *table.Block) (Compared, error) {
		rows, points := make([]judged, len(models)), make([][][2]point, len(models))
		for j, s := range c.Subjects {
			var err error
			if rows[j], err = s.encode(block, read); err != nil {
				return Compared{}, err
			}
			points[j] = models[j].points(rows[j])
		}
		return c.align(block, rows, points)
	}, total.add)
	emit(split.Index, total)
	return err
}

// align walks the fits' rows in step.
func (c Comparing) align(block *table.Block, rows []judged, points [][][2]point) (Compared, error) {
	part, next := c.zero(), make([]int, len(rows))
	here, logs := make([][2]point, 0, len(rows)), make([]float64, len(rows))
	for j := range rows {
		part.Accounts[j] = rows[j].account
	}
	for row := range block.Rows {
		var counts [2]float64
		side, fittedBy := fitted, 0
		here = here[:0]
		for j, r := range rows {
			i := next[j]
			if i == len(r.Used) || r.Used[i] != row {
				continue
			}
			own := [2]float64{r.NonEvents[i], r.Events[i]}
			if len(here) > 0 && own != counts {
				return part, &table.Fault{Place: block.Place(row), Problem: fmt.Sprintf(
					"%s takes this row to have another outcome or weight than the fits before it; compare fits of one outcome", c.Subjects[j].Fit.Name)}
			}
			counts, here, fittedBy, next[j] = own, append(here, points[j][i]), fittedBy+r.sides[i], i+1
		}
		if fittedBy < len(here) {
			side = unfitted
		}
		if part.Uneven += oneIf(len(here)%len(rows) != 0 || fittedBy%len(rows) != 0); len(here) < len(rows) {
			continue
		}
		if part.Sides[side].addRow(counts, here, false, c.Floor, logs); side == fitted {
			part.LeftOut.addRow(counts, here, true, c.Floor, logs)
		}
	}
	return part, nil
}

// Reduce merges the sums.
func (c Comparing) Reduce(records iter.Seq2[record.Record[Compared], error]) (Compared, error) {
	total := c.zero()
	err := round.Each(records, total.add)
	return total, err
}
