package score

// This file holds the round that scores several fits on the same rows.

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/record"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/round"
)

// Comparing is the round that adds up log predictive densities, and their differences.
type Comparing struct {
	Subjects []Subject `json:"subjects"`
	Floor    float64   `json:"floor,omitempty"`
	Costs    Costs     `json:"costs,omitzero"`
}

// LogSums sums each fit's log density over some observations.
type LogSums struct {
	Observations float64   `json:"observations"`
	Sums         []float64 `json:"sums"`
	// Squares[j][k] sums the squared difference between two fits.
	Squares [][]float64 `json:"squares"`
}

func newLogSums(fits int) LogSums {
	s := LogSums{Sums: make([]float64, fits)}
	for range fits {
		s.Squares = append(s.Squares, make([]float64, fits))
	}
	return s
}

// add counts each of the next observations with a weight. That scales its log density, and so its square twice.
func (s *LogSums) add(next LogSums, weight float64) {
	s.Observations += weight * next.Observations
	floats.AddScaled(s.Sums, weight, next.Sums)
	for j := range s.Squares {
		floats.AddScaled(s.Squares[j], weight*weight, next.Squares[j])
	}
}

// Densities keeps the outcomes apart, since their weights are not known until the table is.
type Densities struct {
	Rows     int64      `json:"rows"`
	Outcomes [2]LogSums `json:"outcomes"`
	// Unreliable counts rows, for each fit.
	Unreliable []int64 `json:"unreliable"`
}

func newDensities(fits int) Densities {
	return Densities{Outcomes: [2]LogSums{newLogSums(fits), newLogSums(fits)}, Unreliable: make([]int64, fits)}
}

func (d *Densities) add(next Densities) {
	d.Rows += next.Rows
	for outcome := range d.Outcomes {
		d.Outcomes[outcome].add(next.Outcomes[outcome], 1)
	}
	for j := range d.Unreliable {
		d.Unreliable[j] += next.Unreliable[j]
	}
}

// addRow takes the row's points under each fit, and working space for their logs.
func (d *Densities) addRow(counts [2]float64, points [][2]point, leftOut bool, floor float64, logs []float64) {
	d.Rows++
	for outcome, count := range counts {
		if count == 0 {
			continue
		}
		s := &d.Outcomes[outcome]
		s.Observations += count
		for j := range points {
			p := points[j][outcome].plain
			if leftOut {
				p = points[j][outcome].leftOut
			}
			logs[j] = math.Log(floored(p, floor))
			s.Sums[j] += count * logs[j]
			for k := range j {
				square := count * (logs[j] - logs[k]) * (logs[j] - logs[k])
				s.Squares[j][k], s.Squares[k][j] = s.Squares[j][k]+square, s.Squares[k][j]+square
			}
		}
	}
	for j := range points {
		d.Unreliable[j] += oneIf(leftOut && (points[j][event].unreliable || points[j][nonEvent].unreliable))
	}
}

func oneIf(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

// partlyFitted is a third side, of the rows that some fits would have fitted and others not.
const partlyFitted = 2

// Compared describes the rows that every fit can score.
type Compared struct {
	Accounts []Account    `json:"accounts"`
	Sides    [3]Densities `json:"sides"`
	// Scores has each fit's, by side.
	Scores [3][]Sums `json:"scores"`
	// LeftOut is the fitted side again, with each observation left out in turn.
	LeftOut Densities `json:"left_out"`
	// Uneven counts the rows that some fits can score, or would have fitted, and others not.
	Uneven int64 `json:"uneven"`
}

func (c Comparing) zero() Compared {
	n := len(c.Subjects)
	zero := Compared{Accounts: make([]Account, n), LeftOut: newDensities(n)}
	for side := range zero.Sides {
		zero.Sides[side] = newDensities(n)
		for range n {
			zero.Scores[side] = append(zero.Scores[side], newSums())
		}
	}
	return zero
}

func (c *Compared) add(next Compared) error {
	for j := range c.Accounts {
		c.Accounts[j].add(next.Accounts[j])
	}
	for side := range c.Sides {
		c.Sides[side].add(next.Sides[side])
		for j, sums := range next.Scores[side] {
			c.Scores[side][j].add(sums)
		}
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
	var models, finer []*regression
	for _, s := range c.Subjects {
		models, finer = append(models, newRegression(s.Fit)), append(finer, newRegression(cmp.Or(s.Fit.Finer, s.Fit)))
	}
	err := round.Fold(split, func(block *table.Block) (Compared, error) {
		rows, points := make([]judged, len(models)), make([][][2]point, len(models))
		for j, s := range c.Subjects {
			var err error
			if rows[j], err = s.encode(block, read); err != nil {
				return Compared{}, err
			}
			points[j] = models[j].points(rows[j])
			finer[j].leaveEachOut(rows[j], points[j])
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
		side, fittedBy := wasFitted, 0
		here = here[:0]
		for j, r := range rows {
			i := next[j]
			if i == len(r.Used) || r.Used[i] != row {
				continue
			}
			own := [2]float64{r.NonEvents[i], r.Events[i]}
			if len(here) > 0 && own != counts {
				return part, notice.New(OtherOutcome,
					"%s takes this row to have another outcome or weight than the fits before it", c.Subjects[j].Fit.Name).At(block.Place(row))
			}
			counts, here, fittedBy, next[j] = own, append(here, points[j][i]), fittedBy+r.sides[i], i+1
		}
		if fittedBy == 0 {
			side = unfitted
		} else if fittedBy < len(here) {
			side = partlyFitted
		}
		if part.Uneven += oneIf(len(here)%len(rows) != 0 || fittedBy%len(rows) != 0); len(here) < len(rows) {
			continue
		}
		if part.Sides[side].addRow(counts, here, false, c.Floor, logs); side == wasFitted {
			part.LeftOut.addRow(counts, here, true, c.Floor, logs)
		}
		for j, found := range here {
			p, sums := [2]float64{found[nonEvent].plain, found[event].plain}, &part.Scores[side][j]
			for outcome, count := range counts {
				if count == 0 { // so it has no point
					p[outcome] = max(1-p[1-outcome], leastProbability)
				}
			}
			sums.act(sums.addCounts(counts, p, c.Floor), c.Costs.threshold())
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
