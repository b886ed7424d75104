package design

// This file encodes rows.

import (
	"slices"

	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/numeric/vec"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Encoded is the rows of a block that are used.
type Encoded struct {
	*gevmodel.Rows
	Used    []int // their places in the block
	Dropped int
	// Unseen counts the rows that had a level which the spec does not know.
	Unseen int
	// Groups follows the spec's.
	Groups []Membership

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
	s.addTerms(rows, numbers, levels)
	encoded := Encoded{Rows: rows, Used: c.used, Dropped: block.Rows - len(c.used), Unseen: unseen}
	for i := range s.Groups {
		encoded.Groups = append(encoded.Groups, c.membership(&s.Groups[i], numbers, levels))
	}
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
	} else if !c.countZerosAndOnes(events, nonEvents) {
		coded, outcome := c.outcome.AsCodes(), c.spec.Outcome
		into := make([][]float64, len(coded.Texts))
		for i, row := range c.used {
			code := coded.Codes[row]
			if into[code] == nil {
				event, known := outcome.classify(coded.Texts[code])
				if into[code] = nonEvents; event {
					into[code] = events
				} else if !known {
					c.Reject(row, outcome.Expr.Label(), outcome.unknown(coded.Texts[code].Text))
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
			c.Reject(c.used[i], c.spec.Exposure, noExposure())
		}
	}
	return events, nonEvents
}

// countZerosAndOnes serves the usual outcome, in which 1 is the event and 0 is not. For any other it leaves zeros.
func (c *cells) countZerosAndOnes(events, nonEvents []float64) bool {
	isEvent, _ := c.spec.Outcome.classify(table.NumberCell(1))
	if alsoEvent, known := c.spec.Outcome.classify(table.NumberCell(0)); c.outcome.Codes != nil || !isEvent || alsoEvent || !known {
		return false
	}
	values := c.pick(c.outcome.Numbers)
	vec.Affine(nonEvents, values, -1, 1)
	vec.Mul(events, values, nonEvents)
	if low, high := vec.Range(events); low != 0 || high != 0 || c.outcome.Missing > 0 {
		clear(events)
		clear(nonEvents)
		return false
	}
	vec.Affine(events, nonEvents, -1, 1)
	return true
}

// addTerms adds each term whole. Its first feature has each variable's first level with a slope.
func (s *Spec) addTerms(rows *gevmodel.Rows, numbers [][][]float64, levels [][]uint16) {
	for rest := s.features; len(rest) > 0; rest = rest[rest[0].Width:] {
		s.addTerm(rows, rest[0].Operands, numbers, levels)
	}
}

func (s *Spec) addTerm(rows *gevmodel.Rows, first []Operand, numbers [][][]float64, levels [][]uint16) {
	var values []float64
	var codes []uint16
	stride := 1
	for _, o := range first {
		switch v := o.Variable; {
		case levels[v] != nil:
			codes = crossLevels(codes, stride, levels[v], o.Level)
			stride *= len(s.Variables[v].Levels) - o.Level
		case values == nil:
			values = numbers[v][o.Part]
		default:
			values = slices.Clone(values)
			vec.Mul(values, values, numbers[v][o.Part])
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
