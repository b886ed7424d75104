package design

// This file encodes rows, and names the columns that result. In θ the terms of one
// column come first, as gevmodel's Columns, and the wider ones follow as its Factors.

import (
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

func joinProduct(parts []string) string { return strings.Join(parts, ":") }

// firstLevel is the first level of a variable that has a slope in the term.
func (t Term) firstLevel(variable int) int {
	if slices.Contains(t.WithBaseline, variable) {
		return 0
	}
	return 1
}

// width counts a term's columns. It saturates far above the limit on parameters.
func (s *Spec) width(t Term) int {
	width := 1
	for _, v := range t.Variables {
		if levels := s.Variables[v].Levels; levels != nil {
			width = min(width*(len(levels)-t.firstLevel(v)), 1<<20)
		}
	}
	return width
}

// slope is one column of the design.
type slope struct {
	name      string
	index     int  // in θ
	indicator bool // it has no numeric part
}

// slopes lists the columns in the formula's order. Within a term the first variable's levels vary fastest.
func (s *Spec) slopes() (slopes []slope) {
	narrow, wide := 1, 1
	for _, term := range s.Terms {
		if s.width(term) == 1 {
			wide++
		}
	}
	taken := map[string]bool{InterceptName: true, ShapeName: true}
	for _, term := range s.Terms {
		next := &wide
		if s.width(term) == 1 {
			next = &narrow
		}
		for k := range s.width(term) {
			column, parts, rest := slope{index: *next, indicator: true}, []string{}, k
			for place, i := range term.Variables {
				v := s.Variables[i]
				if v.Levels == nil {
					parts, column.indicator = append(parts, v.partName(term.part(place))), v.Expr.Is(isMissing)
					continue
				}
				levels := v.Levels[term.firstLevel(i):]
				parts, rest = append(parts, v.LevelName(levels[rest%len(levels)])), rest/len(levels)
			}
			for column.name = joinProduct(parts); taken[column.name]; {
				column.name = "`" + column.name + "`"
			}
			taken[column.name], slopes = true, append(slopes, column)
			*next++
		}
	}
	return slopes
}

// ColumnNames names the slopes in θ's order, and the baseline of each Factor that is one variable alone.
func (s *Spec) ColumnNames() (names, baselines []string) {
	names = make([]string, s.columnCount())
	for _, column := range s.slopes() {
		names[column.index-1] = column.name
	}
	for _, term := range s.Terms {
		switch v := s.Variables[term.Variables[0]]; {
		case s.width(term) == 1:
		case len(term.Variables) == 1:
			baselines = append(baselines, v.LevelName(v.Levels[0]))
		default:
			baselines = append(baselines, "")
		}
	}
	return names, baselines
}

// Encoded is the rows of a block that are used.
type Encoded struct {
	*gevmodel.Rows
	Used    []int // their places in the block
	Dropped int
	// Unseen counts the rows that had a level which the spec does not know.
	Unseen int

	blender *blender // nil unless some row is a Blend
}

// Encode applies a complete spec. The result may share the block's memory.
func (s *Spec) Encode(block *table.Block) (Encoded, error) {
	c, err := s.read(block)
	if err != nil {
		return Encoded{}, err
	}
	c.holdOut()
	known, strange, unseen := c.matchLevels()
	rows := &gevmodel.Rows{Offset: c.pick(c.offset), Exposure: c.pick(c.exposure)}
	rows.Events, rows.NonEvents = c.counts()
	numbers, levels := make([][][]float64, len(s.Variables)), make([][]uint16, len(s.Variables))
	for i, v := range s.Variables {
		switch {
		case v.Levels != nil:
			levels[i] = make([]uint16, len(c.used))
			for k, row := range c.used {
				levels[i][k] = uint16(max(known[i][c.variables[i].Codes[row]], 0))
			}
		case c.variables[i].Codes != nil:
			numbers[i] = [][]float64{v.filled(c.pick(c.column(v.Expr.Name)))}
		default:
			numbers[i] = v.columns(v.filled(c.pick(c.variables[i].Numbers)))
		}
	}
	for _, term := range s.Terms {
		s.addTerm(rows, term, numbers, levels)
	}
	encoded := Encoded{Rows: rows, Used: c.used, Dropped: block.Rows - len(c.used), Unseen: unseen}
	if unseen > 0 && s.Unseen == UnseenAverage {
		encoded.blender = &blender{s, strange, c.used, numbers, levels}
	}
	return encoded, c.failure
}

// counts gives zeros if the spec has no outcome.
func (c *cells) counts() (events, nonEvents []float64) {
	events, nonEvents = make([]float64, len(c.used)), make([]float64, len(c.used))
	if c.outcome == nil {
		return events, nonEvents
	}
	if c.trials != nil {
		for i, row := range c.used {
			events[i], nonEvents[i] = c.outcome.Numbers[row], c.trials[row]-c.outcome.Numbers[row]
		}
	} else {
		coded, outcome := c.outcome.AsCodes(), c.spec.Outcome
		into := make([][]float64, len(coded.Texts))
		for i, row := range c.used {
			code := coded.Codes[row]
			if into[code] == nil {
				event, known := outcome.classify(coded.Texts[code])
				if into[code] = nonEvents; event {
					into[code] = events
				} else if !known {
					c.fail(row, outcome.Expr.Label(), outcome.unknown(coded.Texts[code].Text))
				}
			}
			into[code][i] = 1
		}
	}
	if weights := c.pick(c.weights); weights != nil {
		vec.Mul(events, events, weights)
		vec.Mul(nonEvents, nonEvents, weights)
	}
	for i, exposure := range c.pick(c.exposure) {
		if exposure == 0 && events[i] > 0 {
			c.fail(c.used[i], c.spec.Exposure, noExposure())
		}
	}
	return events, nonEvents
}

func (s *Spec) addTerm(rows *gevmodel.Rows, term Term, numbers [][][]float64, levels [][]uint16) {
	var values []float64
	var codes []uint16
	stride := 1
	for place, v := range term.Variables {
		if levels[v] != nil {
			first := term.firstLevel(v)
			codes = crossLevels(codes, stride, levels[v], first)
			stride *= len(s.Variables[v].Levels) - first
		} else if values == nil {
			values = numbers[v][term.part(place)]
		} else {
			values = slices.Clone(values)
			vec.Mul(values, values, numbers[v][term.part(place)])
		}
	}
	switch {
	case codes == nil:
		rows.Columns = append(rows.Columns, values)
	case stride > 1:
		rows.Factors = append(rows.Factors, gevmodel.Factor{Levels: stride + 1, Codes: codes, Values: values})
	default: // one column is faster as numbers
		column := make([]float64, len(codes))
		for i, code := range codes {
			column[i] = float64(code)
		}
		if values != nil {
			vec.Mul(column, column, values)
		}
		rows.Columns = append(rows.Columns, column)
	}
}

// crossLevels adds a variable to joint codes that so far run from 1 to stride. A row
// at any level without a slope gets code 0.
func crossLevels(codes []uint16, stride int, levels []uint16, first int) []uint16 {
	if codes == nil {
		if first == 1 {
			return levels
		}
		codes = slices.Repeat([]uint16{1}, len(levels))
	}
	crossed := make([]uint16, len(levels))
	for i, level := range levels {
		if codes[i] > 0 && int(level) >= first {
			crossed[i] = codes[i] + uint16(stride*(int(level)-first))
		}
	}
	return crossed
}
